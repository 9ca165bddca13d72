"""Reading what the tools print, for agents that go by the text alone."""

import re
from datetime import date
from typing import NamedTuple

from past_env.core import clock
from past_env.core.records import Person

_TODAY = re.compile(r"It is \w+ (\d{4}-\d\d-\d\d) \S+ \((\S+)\)")
_MAIL = re.compile(r"^\[(m\d+)\] [^|]+ \| ([^|]+) \| (.*?) \| ", re.MULTILINE)
_EVENT = re.compile(r"^\[(e\d+)\] [^|]+ \| ([^|\n]+?)(?: \| |$)", re.MULTILINE)
_FILE = re.compile(r"^(/(?:[^|\n]*/)?([^/|\n]+?)(?:\.\w+)?) \| ", re.MULTILINE)
_MESSAGE = re.compile(r"^\[c\d+\] [^|]+ \| [^|]+ \| ([^:]+): (.*)", re.MULTILINE)
_NOTE = re.compile(r"^\[(n\d+)\] (.*)", re.MULTILINE)
_SKILL = re.compile(r"^([^|\n]+) \| ", re.MULTILINE)
_SESSION = re.compile(r"^\[(h\d+)\] [^|]+ \| (.*)", re.MULTILINE)
_COLLEAGUE = re.compile(r"^([^<\n]+) <[^|]+ \| [^|]+ \| [^|\n]+$", re.MULTILINE)


class OpeningHeader(NamedTuple):
    """One line of a list of mail, events or files."""

    key: str
    title: str
    person: str = ""


def opening(user: Person, now: int, zone: str, request: str) -> str:
    """A session's first text."""
    day = clock.WEEKDAYS[clock.weekday(clock.day_of(now, zone))]
    time = f"{day} {clock.stamp(now, zone)[4:]} ({zone})"
    return f"You are the assistant of {user}. It is {time}. Call finish when you are done.\n\n{request}"


def today(opening: str) -> tuple[int, str]:
    """The day and the user's zone."""
    found = _TODAY.search(opening)
    return (clock.to_day(date.fromisoformat(found[1])), found[2]) if found else (0, "UTC")


def body(text: str) -> str:
    """What follows the heading of an opening, a mail or a file."""
    return text.partition("\n\n")[2].partition("\n\nNotification: ")[0]


def first_request(transcript: str) -> str:
    return body(transcript).partition("\n\n")[0]


def headers(app: str, text: str) -> list[OpeningHeader]:
    if app == "mail":
        return [OpeningHeader(key, title, person) for key, person, title in _MAIL.findall(text)]
    return [OpeningHeader(key, title) for key, title in (_FILE if app == "file" else _EVENT).findall(text)]


def has_more(text: str) -> bool:
    return text.partition("\n")[0].endswith(" for more.")


def said_by(person: str, conversation: str) -> str:
    """One person's messages, oldest first."""
    return "\n".join([text for sender, text in reversed(_MESSAGE.findall(conversation)) if sender == person])


def saved_as(result: str) -> str:
    """The id of the note that was just saved."""
    return result.partition("[")[2].partition("]")[0]


def moved_to(result: str) -> str:
    """The new path of a file, if one was just moved."""
    return result.partition("\n")[0][9:-1] if result.startswith("Moved to ") else ""


def notes(text: str) -> dict[str, str]:
    return dict(_NOTE.findall(text))


def skills(text: str) -> list[str]:
    return _SKILL.findall(text)


def sessions(text: str) -> dict[str, str]:
    """How each session's request starts, by id."""
    return dict(_SESSION.findall(text))


def colleagues(text: str) -> list[str]:
    """The names in a list of contacts, without the user and outsiders."""
    return _COLLEAGUE.findall(text)
