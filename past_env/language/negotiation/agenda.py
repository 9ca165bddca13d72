"""The public terms of a negotiation: the week's slots, the meetings and the rooms, and how a slot is valued.

A *seat* is the number of one assistant and its user. A *slot* is one of the week's 25 hours, counted day by day.
"""

from collections.abc import Iterable
from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import DAY, HOUR

DAYS = clock.WEEKDAYS[:5]
HOURS = (9, 11, 13, 15, 17)
SLOTS = range(len(DAYS) * len(HOURS))

NEVER = -1
"""Stands for the points of a day or an hour at which a user does not meet."""
DAY_POINTS = (NEVER, 0, 1, 2, 3)
HOUR_POINTS = (NEVER, 1, 2, 3, 4)
"""Every user has these points for the days and for the hours, each in an order of their own."""
MOST_POINTS = max(DAY_POINTS) + max(HOUR_POINTS)
MISSED = -6
"""The points of a user who is booked for a time at which they cannot come."""
WASTED = 2
"""What a user loses for each offer of their assistant's that does not end as a booking."""

ACCEPTED, TENTATIVE, DECLINED, UNANSWERED = "accepted", "tentative", "declined", "not answered"


class Preferences(NamedTuple):
    """One user's points for each weekday and for each hour."""

    days: tuple[int, ...]
    hours: tuple[int, ...]

    def points(self, slot: int) -> int:
        """What a meeting in this slot is worth to the user. It is 0 only where they never meet."""
        day, hour = self.days[day_of(slot)], self.hours[slot % len(HOURS)]
        return 0 if NEVER in (day, hour) else day + hour


class Item(NamedTuple):
    """A meeting that has to be settled."""

    title: str
    seats: tuple[int, ...]


class Room(NamedTuple):
    name: str
    size: int
    free: tuple[int, ...]
    """The slots in which it can be booked."""


class Placement(NamedTuple):
    """A meeting in a slot and a room. The meeting and the room are given by their places in the agenda."""

    item: int
    slot: int
    room: int


class Agenda(NamedTuple):
    """What every assistant knows of one week."""

    monday: int
    zone: str
    items: tuple[Item, ...]
    rooms: tuple[Room, ...]
    busy: tuple[tuple[int, ...], ...]
    """For each seat, the slots that its user's calendar shows to colleagues as busy."""

    def start_of(self, slot: int) -> int:
        return clock.to_instant((self.monday + day_of(slot)) * DAY + HOURS[slot % len(HOURS)] * HOUR, self.zone)

    def slot_at(self, instant: int) -> int | None:
        """The slot that starts at this instant, if one does."""
        day, seconds = divmod(clock.to_wall(instant, self.zone) - self.monday * DAY, DAY)
        hour, rest = divmod(seconds, HOUR)
        if day not in range(len(DAYS)) or hour not in HOURS or rest:
            return None
        return day * len(HOURS) + HOURS.index(hour)

    def placements(self) -> list[Placement]:
        """Every placement whose room is free and large enough, and for which nobody is shown as busy."""
        return [
            Placement(number, slot, place)
            for number, item in enumerate(self.items)
            for place, room in enumerate(self.rooms)
            if len(item.seats) <= room.size
            for slot in room.free
            if not any(slot in self.busy[seat] for seat in item.seats)
        ]

    def clash(self, new: Placement, booked: Iterable[Placement]) -> str:
        """Why a placement cannot be booked beside these, or nothing if it can."""
        for other in booked:
            if other.item == new.item:
                return "the meeting is already booked through another invitation"
            if other.room == new.room and day_of(other.slot) == day_of(new.slot):
                return "the room is already booked on that day"
            if other.slot == new.slot and {*self.items[other.item].seats} & {*self.items[new.item].seats}:
                return "one of its people is already booked at that time"
        return ""


def day_of(slot: int) -> int:
    """The slot's weekday, with 0 for Monday."""
    return slot // len(HOURS)


def bar(number: int, rounds: int) -> int:
    """The fewest points for which a scripted assistant accepts a slot in the round with this number, counted from 1.

    Nothing can be answered before round 2. From there the bar falls, and in the last round any possible slot will do.
    """
    answering = max(number, 2)
    return 1 if answering >= rounds else MOST_POINTS - 1 - 4 * (answering - 2) // (rounds - 2)


def answer_for(points: int, least: int) -> str:
    """A scripted assistant's answer to a slot that is worth these points, when its bar is `least`."""
    if not points:
        return DECLINED
    return ACCEPTED if points >= least else TENTATIVE
