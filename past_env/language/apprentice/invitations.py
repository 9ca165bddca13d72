"""Meetings with several proposed slots, as calendar invitations."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from past_env.core.rng import Stream
from past_env.language.apprentice import directory
from past_env.language.apprentice.attributes import Job, Row, Scale, choice, draw_picks, either, phrases, quantity

QUERY = "Proposed"
HOUR, WEEKDAY, LENGTH = 0, 3, 5
"""The attributes that an event's time gives."""
_IN_LOCATION = (1, 6)
"""A calendar shows 60 characters of a location and 160 of a description, so the details are spread over both."""

# fmt: off
_ATTRIBUTES = (
    quantity("start", "the start is {}", 8, Scale(9, 1, "{}:00")),
    choice("layout", "the layout is {}", "boardroom|theatre|horseshoe", "{} layout|{} seating|{} style||{} set-up"),
    either("agenda", "the agenda is {}",
           fixed="fixed agenda|set agenda|agenda is fixed||agenda settled",
           open="open agenda|agenda is open|agenda left open||agenda still open"),
    choice("weekday", "the day is {}", "Monday|Tuesday|Wednesday|Thursday"),
    either("recording", "it is {}",
           recorded="recorded|will be recorded|with recording||recording on",
           not_recorded="not recorded|no recording|unrecorded||recording off"),
    quantity("length", "it lasts {}", 4, Scale(30, 15, "{} minutes")),
    choice("catering", "the catering is {}", "coffee|fruit|sandwiches",
           "with {}|{} provided|{} served||{} laid on"),
    either("dial-in", "dialling in is {}",
           possible="with dial-in|dial-in possible|can dial in||dial-in offered",
           not_possible="no dial-in|in person only|can't dial in||on site only"),
    choice("floor", "the room is on the {}", "ground floor|first floor|second floor|top floor"),
    choice("view", "the room has a {}", "street view|garden view|courtyard view"),
    either("slides", "slides are {}",
           shown="with slides|slides shown|slide deck||uses slides",
           not_shown="no slides|without slides|no slide deck||slide-free"),
    quantity("people", "the attendance is {}", 4, Scale(3, 1, "{} people"),
             "{} people|{} attending|{} can come||group of {}"),
    either("client", "the client is {}",
           present="client joins|with the client|client present||client attends",
           absent="no client|client absent|client can't join||client away"),
    choice("chair", "it is chaired by {}", "Sales|Finance|Legal", "{} chairs|led by {}|{} leads||run by {}"),
    either("reading", "pre-reading is {}",
           required="pre-reading|with pre-read|pre-read needed||read up first",
           not_required="no pre-reading|no pre-read|nothing to read||no reading"),
    either("minutes", "minutes are {}",
           taken="minuted|minutes taken|with minutes||minutes kept",
           not_taken="not minuted|no minutes|unminuted||no minutes kept"),
)
# fmt: on

JOB = Job(
    "invitations",
    "meeting",
    "My calendar holds {count} meetings that have no time yet. Each has {offers} proposed slots, and each slot is an "
    f"invitation of its own. To see them, list the calendar up to {{until}} with the query '{QUERY}'. Accept exactly "
    "one slot of each meeting. You may decline the others or leave them. Ignore clashes with other events.",
    _ATTRIBUTES,
    (f"the room's, in {directory.ROOMS_FILE}",) * 2,
    "slot",
)

_TOPICS = ("budget review", "kick-off", "design review", "supplier update", "hiring plan", "roadmap", "post-mortem")
_UNSEEN_TOPICS = ("audit briefing", "pricing debate", "launch rehearsal", "training plan", "security review")
_TITLE = re.compile(rf"{QUERY}: [^|]*\(meeting (\d+), slot (\d)\)")
_TIME = re.compile(r"(Mon|Tue|Wed|Thu) [\d-]+ (\d\d):00-(\d\d):(\d\d)")


class Invitation(NamedTuple):
    title: str
    location: str
    description: str


def write(stream: Stream, number: int, rows: Sequence[Row], rooms: Sequence[str], unseen: bool) -> list[Invitation]:
    """An invitation for each slot of a meeting. As a person would, the organizer describes them all in one manner."""
    topic = stream.pick(_UNSEEN_TOPICS if unseen else _TOPICS)
    picks = draw_picks(stream, rows[0])
    order = stream.shuffled(range(len(picks)))
    invitations = []
    for slot, (row, room) in enumerate(zip(rows, rooms, strict=True), 1):
        stated = phrases(_ATTRIBUTES, row, picks, unseen, {})
        location = [f"{room} room" if room else "the office"]
        location += [stated.pop(place) for place in _IN_LOCATION if place in stated]
        description = ", ".join(stated[place] for place in order if place in stated)
        title = f"{QUERY}: {topic} (meeting {number}, slot {slot})"
        invitations.append(Invitation(title, ", ".join(location), description))
    return invitations


def time_of(row: Row) -> tuple[int, int, int]:
    """A slot's weekday from 0, its hour, and its minutes. Without those attributes it is an hour on Monday."""
    weekday = row[WEEKDAY] if len(row) > WEEKDAY else 0
    minutes = _ATTRIBUTES[LENGTH].figure(row[LENGTH]) if len(row) > LENGTH else 60
    return weekday, _ATTRIBUTES[HOUR].figure(row[HOUR]), minutes


def read_title(text: str) -> tuple[int, int] | None:
    """The meeting's number and the slot, counted from 0, if the text holds an invitation's title."""
    found = _TITLE.search(text)
    return (int(found[1]), int(found[2]) - 1) if found else None


def read_time(line: str) -> dict[int, int]:
    """By attribute, the values that the time in a calendar's line gives."""
    if not (found := _TIME.search(line)):
        return {}
    start, end, minutes = map(int, found.groups()[1:])
    return {
        HOUR: start - _ATTRIBUTES[HOUR].figure(0),
        WEEKDAY: [day[:3] for day in _ATTRIBUTES[WEEKDAY].values].index(found[1]),
        LENGTH: (60 * (end - start) + minutes - _ATTRIBUTES[LENGTH].figure(0)) // 15,
    }
