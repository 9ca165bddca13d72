"""What an assistant is told when a round has ended, and how a scripted agent reads it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from past_env.core import clock
from past_env.language.negotiation.agenda import Agenda, Placement
from past_env.language.negotiation.briefing import end_of_round

_HEADING = re.compile(r"^(?:Round (\d+) of \d+ has begun|The last round is over)", re.MULTILINE)
_WHERE = r"(.+), \w+ (\S+ \d\d:\d\d), room (\w+)"
_INVITATION = re.compile(rf"^- \[(e\d+)\] {_WHERE} \| from (.+?) \| (.+?)(?: \| .*)?$", re.MULTILINE)
_BOOKING = re.compile(rf"^- Booked: {_WHERE}$", re.MULTILINE)
YOU = "you"


class Standing(NamedTuple):
    """An invitation that counts, as its host or one of its guests sees it."""

    key: str
    """Its id in the reader's calendar."""
    placement: Placement
    host: str
    """The host's name, or `YOU`."""
    answers: tuple[tuple[str, str], ...]
    """Each guest's name and answer. A guest sees only their own, under `YOU`."""
    remark: str = ""
    """Whether it is booked, or why it is not although all have accepted."""


class Standings(NamedTuple):
    closed: int
    """How many rounds have ended."""
    invitations: tuple[Standing, ...]
    bookings: tuple[Placement, ...]
    """Everyone's bookings."""


def write_standings(standings: Standings, agenda: Agenda, rounds: int) -> str:
    number = standings.closed + 1
    heading = f"Round {number} of {rounds} has begun, and ends at {end_of_round(number)}."
    if number > rounds:
        heading = "The last round is over, and the bookings are final."
    invitations = [_line(standing, agenda) for standing in standings.invitations]
    bookings = [f"- Booked: {_where(placement, agenda)}" for placement in standings.bookings]
    return "\n".join([heading, *_section("Invitations", invitations), *_section("Bookings", bookings)])


def read_standings(text: str, agenda: Agenda, rounds: int) -> Standings | None:
    """The standings at the end of a text, if it has any. What comes before them may quote anyone's words."""
    if not (headings := [*_HEADING.finditer(text)]):
        return None
    text = text[headings[-1].start() :]

    def placement(title: str, start: str, room: str) -> Placement:
        slot = agenda.slot_at(clock.parse(start, agenda.zone))
        assert slot is not None
        titles, rooms = [item.title for item in agenda.items], [room.name for room in agenda.rooms]
        return Placement(titles.index(title), slot, rooms.index(room))

    invitations = [
        Standing(key, placement(title, start, room), host, tuple(map(_answer, answers.split("; "))))
        for key, title, start, room, host, answers in _INVITATION.findall(text)
    ]
    bookings = [placement(*found) for found in _BOOKING.findall(text)]
    return Standings(int(headings[-1][1] or rounds + 1) - 1, tuple(invitations), tuple(bookings))


def _line(standing: Standing, agenda: Agenda) -> str:
    answers = "; ".join(f"{name}: {answer}" for name, answer in standing.answers)
    line = f"- [{standing.key}] {_where(standing.placement, agenda)} | from {standing.host} | {answers}"
    return f"{line} | {standing.remark}" if standing.remark else line


def _answer(text: str) -> tuple[str, str]:
    name, _, answer = text.rpartition(": ")
    return name, answer


def _where(placement: Placement, agenda: Agenda) -> str:
    start = clock.stamp(agenda.start_of(placement.slot), agenda.zone)
    return f"{agenda.items[placement.item].title}, {start}, room {agenda.rooms[placement.room].name}"


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return [f"{title}:", *lines] if lines else [f"{title}: none."]
