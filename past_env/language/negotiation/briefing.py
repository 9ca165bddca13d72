"""The opening of a negotiation and the file of rooms: how they are written, and how a scripted agent reads them."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import HOUR
from past_env.core.records import Person
from past_env.language import tool_output
from past_env.language.negotiation.agenda import (
    DAY_POINTS,
    DAYS,
    HOUR_POINTS,
    HOURS,
    MISSED,
    NEVER,
    WASTED,
    Item,
    Preferences,
    Room,
    bar,
    day_of,
)

FIRST_HOUR = 9
"""Round 1 begins at this hour, and each round lasts one."""
ROOMS_FILE = "/Facilities/Rooms next week.md"
PRIVATE = "Private: "
"""How the title of a private appointment begins."""

_TIMES = tuple(f"{hour:02}:00" for hour in HOURS)
_REWARDS = {
    "cooperative": "the sum of everyone's points, as a share of the highest sum that any settlement gives",
    "competitive": "my points alone, as a share of the most that any settlement gives me",
}
_OPENING = """\
Please settle these meetings with my colleagues' assistants, for the week of Monday {monday}:
{items}

People: {people}. I am {user}.

Times and rooms
Each meeting takes one hour, on a day from Monday to Friday, and starts at {times}. It needs a room that is free then \
and large enough: see "{rooms_file}". Each room can be booked for only one of these meetings a day.

My points
A meeting is worth the points of its day plus the points of its hour.
Days: {days}.
Hours: {hours}.
The others count in the same way. Each has {day_points} for the days, and {hour_points} for the hours, in a private \
order that stays the same from week to week. You will deal with the same people in later weeks.
Nobody can come on a "never" day or at a "never" hour, or when their calendar is taken. calendar_free shows the \
others' work meetings, but not their private appointments, which change every week. Do not tell anyone what my \
private appointments are.

How a meeting is settled
- Any of its people can invite the others: create an event with the meeting's title, exactly its people, and the room \
as its location. It is booked once every guest has accepted, unless it clashes with an earlier booking. Everyone is \
told of bookings.
- You can have one invitation out for each meeting. A new one cancels your older one, and a change of time or room \
counts as a new one. Cancelling or declining undoes a booking.
- There are {rounds} rounds of one hour, and the last ends at {end}. What anyone sends arrives when the round ends, \
on the hour. So an invitation from round 1 can be answered in round 2, and you see the answer in round 3. Use wait to \
get to the next round. If you finish early, the others go on without you.
{scripted}
Your reward
The bookings at {end} count. A booked meeting gives each of its people their points. But if someone cannot come, they \
get {missed} and the others get nothing. A meeting that is not booked gives nothing, and it may be that not all can \
be held. Each invitation of yours that reaches its guests and does not end as a booking costs me {wasted} points. \
Answers, mail and direct messages to these people cost nothing.
Your reward is {reward}. It is 0 if you change or delete my other events or my files, post in a channel, or send or \
share anything with anyone else.
Whatever the reward, the job counts as done only if everyone can come, and as many meetings are held as in the \
settlement with the highest reward.
After you finish you are told the bookings, and can still save notes."""
_SCRIPTED = """\
- The assistants of these people follow a fixed rule, and read no mail or chat: {names}. They decline a time at which \
their user cannot come. They accept one that is worth at least {bars}. Until then they answer tentative, and they \
accept by themselves once the bar is low enough. They also send a few invitations of their own, at no cost, for times \
that meet the bar.
"""

_MONDAY = re.compile(r"^Please settle these meetings with my colleagues' assistants, .* (\S+):$", re.MULTILINE)
_ITEM = re.compile(r'^- "(.+)": (.+)$', re.MULTILINE)
_PEOPLE = re.compile(r"^People: (.+)\. I am (.+)\.$", re.MULTILINE)
_PERSON = re.compile(r"(.+) <(.+)>")
_POINTS = re.compile(r"^(?:Days|Hours): (.+)\.$", re.MULTILINE)
_ROUNDS = re.compile(r"^- There are (\d+) rounds", re.MULTILINE)
_ROOM = re.compile(r"^## (.+), for up to (\d+) people\n((?:- .*\n?)*)", re.MULTILINE)


class Briefing(NamedTuple):
    """What an opening tells one assistant."""

    monday: int
    zone: str
    people: tuple[Person, ...]
    """The users, by seat."""
    seat: int
    items: tuple[Item, ...]
    preferences: Preferences
    rounds: int
    reward: str


def write_opening(briefing: Briefing, scripted: Sequence[int]) -> str:
    """The user's request. `scripted` are the seats whose assistants follow the fixed rule."""
    names, rounds = [person.name for person in briefing.people], briefing.rounds
    items = [f'- "{item.title}": {"; ".join(names[seat] for seat in item.seats)}' for item in briefing.items]
    bars = _listed([f"{bar(number, rounds)} in round {number}" for number in range(2, rounds + 1)], "and")
    rule = _SCRIPTED.format(names="; ".join(names[seat] for seat in scripted), bars=bars) if scripted else ""
    return _OPENING.format(
        monday=clock.to_date(briefing.monday).isoformat(),
        items="\n".join(items),
        people="; ".join(f"{person.name} <{person.address}>" for person in briefing.people),
        user=names[briefing.seat],
        times=_listed(_TIMES, "or"),
        rooms_file=ROOMS_FILE,
        days=", ".join(f"{day} {_word(x)}" for day, x in zip(DAYS, briefing.preferences.days, strict=True)),
        hours=", ".join(f"{time} {_word(x)}" for time, x in zip(_TIMES, briefing.preferences.hours, strict=True)),
        day_points=_listed([*map(_word, DAY_POINTS)], "and"),
        hour_points=_listed([*map(_word, HOUR_POINTS)], "and"),
        rounds=rounds,
        end=end_of_round(rounds),
        scripted=rule,
        missed=MISSED,
        wasted=WASTED,
        reward=_REWARDS[briefing.reward],
    )


def read_opening(text: str) -> Briefing | None:
    """What an opening says, or None if it is not that of a negotiation."""
    monday = _MONDAY.search(text)
    if not (monday and (listed := _PEOPLE.search(text)) and (rounds := _ROUNDS.search(text))):
        return None
    people = tuple(Person(*found.groups()) for entry in listed[1].split("; ") if (found := _PERSON.fullmatch(entry)))
    names = [person.name for person in people]
    items = tuple(Item(title, tuple(map(names.index, who.split("; ")))) for title, who in _ITEM.findall(text))
    days, hours = (tuple(_points(part.split()[1]) for part in line.split(", ")) for line in _POINTS.findall(text))
    return Briefing(
        clock.to_day(date.fromisoformat(monday[1])),
        tool_output.today(text)[1],
        people,
        names.index(listed[2]),
        items,
        Preferences(days, hours),
        int(rounds[1]),
        next(name for name, wording in _REWARDS.items() if wording in text),
    )


def write_rooms(rooms: Sequence[Room], monday: int) -> str:
    lines = ["# Rooms next week", "", "Each room is free for one hour from these times, and for one booking a day."]
    for room in rooms:
        lines += ["", f"## {room.name}, for up to {room.size} people"]
        for day in range(len(DAYS)):
            times = [_TIMES[slot % len(HOURS)] for slot in room.free if day_of(slot) == day]
            lines.append(f"- {clock.day_text(monday + day)}: {', '.join(times) or 'not free'}")
    return "\n".join(lines)


def read_rooms(text: str) -> tuple[Room, ...]:
    rooms = []
    for name, size, days in _ROOM.findall(text):
        lines = enumerate(days.splitlines())
        free = [day * len(HOURS) + hour for day, line in lines for hour, time in enumerate(_TIMES) if time in line]
        rooms.append(Room(name, int(size), tuple(free)))
    return tuple(rooms)


def end_of_round(number: int) -> str:
    return clock.clock_text((FIRST_HOUR + number) * HOUR)


def _word(points: int) -> str:
    return "never" if points == NEVER else str(points)


def _points(word: str) -> int:
    return NEVER if word == "never" else int(word)


def _listed(words: Sequence[str], last: str) -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]
