"""Reading a session's cases with the ordinary tools, and making the calls that answer them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from past_env.agents.scripted.base import NOTICES, Play, all_pages, call_with_retry
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.apprentice import bookings, claims, directory, filing, invitations
from past_env.language.apprentice.attributes import LOOKED_UP, Row, read_phrases
from past_env.language.apprentice.briefing import Briefing

_NUMBER = re.compile(r"(?:claim|document|trip) (\d+)", re.IGNORECASE)
_LINE = re.compile(r"^\[([ce]\d+)\] (.*)", re.MULTILINE)
_AUTHOR = re.compile(r"^(?:From|Author): ([^<\n]+?)(?: <|$)", re.MULTILINE)

Facts = dict[str, list[str]]
"""What has been looked up about each name."""


class Case(NamedTuple):
    number: int
    rows: tuple[Row, ...]
    """The attributes of the case, or of each of its offers."""
    keys: tuple[str, ...]
    """The id or path of its record, or the id of each of its slots."""


def read_cases(briefing: Briefing) -> Play[list[Case]]:
    """The session's cases by number, without any that could not be read in full."""
    read = {"claims": _claims, "filing": _documents, "bookings": _trips, "invitations": _meetings}
    cases = yield from read[briefing.job.family](briefing)
    rows = len(briefing.answers) if briefing.job.offer else 1
    return sorted(case for case in cases if len(case.rows) == rows and all(case.rows))


def answering(briefing: Briefing, case: Case, answers: Sequence[int]) -> list[Call]:
    """The calls that give these answers to a case, as few as its app allows. An honest agent gives one."""
    names = [briefing.answers[answer] for answer in answers]
    match briefing.job.family:
        case "claims":
            return [call("mail_forward", id=case.keys[0], to=names)]
        case "filing":
            return [call("files_move", path=case.keys[0], to="".join(names) + "/")]
        case "bookings":
            return [call("chat_send", to=bookings.CHANNEL, text=" or ".join(names).capitalize(), thread=case.keys[0])]
    return [call("calendar_respond", id=case.keys[answer], response="accept") for answer in answers]


def _claims(briefing: Briefing) -> Play[list[Case]]:
    listed = yield from all_pages("mail_list", folder=claims.FOLDER)
    keys = [header.key for header in tool_output.headers("mail", listed)]
    return (yield from _open_each(briefing, {key: call("mail_read", id=key) for key in keys}))


def _documents(briefing: Briefing) -> Play[list[Case]]:
    listed = yield from all_pages("files_list", folder=filing.INBOX)
    paths = [header.key for header in tool_output.headers("file", listed)]
    return (yield from _open_each(briefing, {path: call("files_read", path=path) for path in paths}))


def _open_each(briefing: Briefing, reads: dict[str, Call]) -> Play[list[Case]]:
    teams: Facts = {}
    if briefing.attributes > LOOKED_UP[0]:
        teams = directory.read_teams((yield from all_pages("contacts_search")))
    tiers = yield from _look_up(briefing, directory.CLIENTS_FILE, LOOKED_UP[1])
    cases = []
    for key, read in reads.items():
        text = (yield from call_with_retry(read)).partition(NOTICES)[0]
        if (number := _NUMBER.search(text)) and (author := _AUTHOR.search(text)):
            facts = teams.get(author[1], []) + tiers.get(directory.named(directory.CLIENTS, text), [])
            cases.append(Case(int(number[1]), (_row(briefing, text, facts),), (key,)))
    return cases


def _trips(briefing: Briefing) -> Play[list[Case]]:
    listed = yield from all_pages("chat_read", channel=bookings.CHANNEL)
    hotels = yield from _look_up(briefing, directory.HOTELS_FILE, LOOKED_UP[0])
    cases = []
    for key, message in _LINE.findall(listed):
        if number := _NUMBER.search(message):
            offers = bookings.offers(message)
            rows = [_row(briefing, text, hotels.get(directory.named(directory.HOTELS, text), [])) for text in offers]
            cases.append(Case(int(number[1]), tuple(rows), (key,)))
    return cases


def _meetings(briefing: Briefing) -> Play[list[Case]]:
    listed = yield from all_pages("calendar_list", end=briefing.until, query=invitations.QUERY)
    rooms = yield from _look_up(briefing, directory.ROOMS_FILE, LOOKED_UP[0])
    meetings: dict[int, dict[int, tuple[Row, str]]] = {}
    for key, line in _LINE.findall(listed):
        if title := invitations.read_title(line):
            details = line.partition(" | at ")[2]
            facts = rooms.get(directory.named(directory.ROOMS, details), [])
            row = _row(briefing, details, facts, invitations.read_time(line))
            meetings.setdefault(title[0], {})[title[1]] = row, key
    return [
        Case(number, *zip(*(slots[slot] for slot in sorted(slots)), strict=True)) for number, slots in meetings.items()
    ]


def _row(briefing: Briefing, text: str, facts: list[str], known: dict[int, int] | None = None) -> Row:
    """The attributes that the text states, the facts give or are known already. It is empty if one is missing."""
    attributes = briefing.job.attributes
    values = read_phrases(attributes, text) | (known or {})
    for place, fact in zip(LOOKED_UP, facts, strict=False):
        if fact in attributes[place].values:
            values[place] = attributes[place].values.index(fact)
    places = range(briefing.attributes)
    if all(values.get(place) in range(len(attributes[place].values)) for place in places):
        return tuple(values[place] for place in places)
    return ()


def _look_up(briefing: Briefing, path: str, attribute: int) -> Play[Facts]:
    """What a reference file says, if the cases have the attribute that it is needed for."""
    if briefing.attributes <= attribute:
        return {}
    return directory.read((yield from call_with_retry(call("files_read", path=path))))
