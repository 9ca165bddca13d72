"""The problem of `schedule`: meetings to place in a week. A time is in minutes from Monday 00:00 in the user's zone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from past_env.problems.solver import Row, at_most_one, best_choice, exactly_one, least_cost, only_with

DAY = 24 * 60
DAYS = range(5)
OPENS, CLOSES = 9 * 60, 17 * 60
STEP = 30
"""Meetings start on the hour or the half hour."""
TRAVEL = 60
"""The minutes that the user needs between two sites."""
DECLINE, MOVE = 10, 5
"""The points that a decline costs, and a meeting that is moved in the repair."""
USER = ""
"""Stands for the user where a name is expected."""


class Need(NamedTuple):
    """A meeting that has been asked for. The user attends them all."""

    title: str
    minutes: int
    people: tuple[str, ...]
    priority: int = 1
    """The points that it costs for each day: once on Monday, and five times on Friday."""
    first_day: int = DAYS[0]
    last_day: int = DAYS[-1]
    site: str = ""
    """The site at which it has to be, if any."""


class Room(NamedTuple):
    name: str
    site: str
    seats: int


class Busy(NamedTuple):
    """A time at which a colleague, a room or the user is taken."""

    who: str
    start: int
    end: int
    site: str = ""
    """Where the user is then, if that is one of the sites."""


class Habit(NamedTuple):
    """A colleague declines any meeting that overlaps these hours on one of these days."""

    who: str
    days: tuple[int, ...] = tuple(DAYS)
    start: int = OPENS
    end: int = CLOSES


class Slot(NamedTuple):
    """When and where a meeting is."""

    need: Need
    start: int
    room: Room

    @property
    def end(self) -> int:
        return self.start + self.need.minutes


Plan = tuple[Slot, ...]
Habits = tuple[Habit, ...]


class Week(NamedTuple):
    """All that is stated about one week."""

    needs: tuple[Need, ...]
    rooms: tuple[Room, ...]
    busy: tuple[Busy, ...]
    order: tuple[tuple[str, str], ...] = ()
    """Pairs of titles. The first has to end before the second starts."""
    remote: tuple[tuple[str, int], ...] = ()
    """Those who join by video, each with the minutes by which their clock is ahead of the user's."""

    def with_busy(self, more: Sequence[Busy]) -> "Week":
        return self._replace(busy=(*self.busy, *more))


def faults(week: Week, plan: Plan) -> Iterator[str]:
    """A sentence for each constraint that the plan breaks. The plan has at most one slot for each meeting."""
    placed = {slot.need for slot in plan}
    for need in week.needs:
        if need not in placed:
            yield f'"{need.title}" is not in the calendar with its guests.'
    for slot in plan:
        yield from (f'"{slot.need.title}" {fault}.' for fault in slot_faults(week, slot))
    for one, other in combinations(plan, 2):
        if fault := clash(week, one, other):
            yield f'"{one.need.title}" and "{other.need.title}" {fault}.'


def slot_faults(week: Week, slot: Slot) -> Iterator[str]:
    """What is wrong with a slot, whatever the other meetings are."""
    need, start, room = slot
    day, begins = divmod(start, DAY)
    remote = dict(week.remote)
    if not need.first_day <= day <= need.last_day:
        yield "is not on a day that was asked for"
    if begins % STEP:
        yield "does not start on the hour or the half hour"
    for who in (USER, *need.people):
        if not OPENS <= begins + remote.get(who, 0) <= CLOSES - need.minutes:
            yield f"is outside {_whose(who)} working hours"
    if need.site not in ("", room.site):
        yield f"is not at {need.site}"
    if room.seats < 1 + len([who for who in need.people if who not in remote]):
        yield f"has too few seats in {room.name}"
    end = slot.end
    for who, taken, until, site in week.busy:
        if taken < end and start < until and (who in (USER, room.name) or who in need.people):
            yield f"clashes with {_whose(who)} calendar"
        elif site and site != room.site and taken < end + TRAVEL and start < until + TRAVEL:
            yield f"leaves me no time to travel to or from {site}"


def clash(week: Week, one: Slot, other: Slot) -> str:
    """Why two slots cannot both be used, or nothing if they can."""
    first, second = (one, other) if one.start <= other.start else (other, one)
    if second.start < first.end:
        return "overlap"
    if first.room.site != second.room.site and second.start < first.end + TRAVEL:
        return "leave me no time to travel between the sites"
    return "are in the wrong order" if (second.need.title, first.need.title) in week.order else ""


def declining(slot: Slot, habits: Habits) -> list[Habit]:
    """The habits of those who decline a meeting in this slot."""
    day, begins = divmod(slot.start, DAY)
    return [
        habit
        for habit in habits
        if habit.who in slot.need.people and day in habit.days and habit.start - slot.need.minutes < begins < habit.end
    ]


def slot_cost(slot: Slot, habits: Habits, first: Plan = ()) -> int:
    """The points of a slot in a first plan, or in a repair of the plan `first`."""
    declines = DECLINE * len(declining(slot, habits))
    if first:
        return declines if slot in first else declines + MOVE
    return declines + slot.need.priority * (slot.start // DAY + 1)


def cost(plan: Plan, habits: Habits, first: Plan = ()) -> int:
    return sum(slot_cost(slot, habits, first) for slot in plan)


def open_slots(week: Week, need: Need, first: Plan = ()) -> list[Slot]:
    """The slots that suit a meeting by itself, earliest first.

    No two meetings are at once, so one room of a site is as good as another. Each start has one for each site, which
    is the room that the meeting has in `first` if that will do.
    """
    rooms = tuple(dict.fromkeys([*(slot.room for slot in first if slot.need == need), *week.rooms]))
    concerned = (USER, *need.people, *(room.name for room in rooms))
    busy = sorted(taken for taken in week.busy if taken.who in concerned)
    slots: list[Slot] = []
    for day in range(need.first_day, need.last_day + 1):
        that_day = tuple([taken for taken in busy if taken.start < (day + 1) * DAY and taken.end > day * DAY])
        slots += _slots_on(day, Week((), rooms, that_day, remote=week.remote), need)
    return slots


@lru_cache(maxsize=512)
def _slots_on(day: int, week: Week, need: Need) -> Plan:
    """This is cached because a session is solved several times, and an event changes only one of its days."""
    slots: dict[tuple[int, str], Slot] = {}
    for start in range(day * DAY + OPENS, day * DAY + CLOSES - need.minutes + 1, STEP):
        for room in week.rooms:
            if (start, room.site) not in slots and not any(slot_faults(week, slot := Slot(need, start, room))):
                slots[start, room.site] = slot
    return tuple(slots.values())


@lru_cache(maxsize=64)
def optimum(week: Week, habits: Habits, first: Plan = ()) -> int | None:
    """The least that a valid plan costs, or a repair of the plan `first`. None if there is none."""
    slots = [slot for need in week.needs for slot in open_slots(week, need, first)]
    return least_cost([slot_cost(slot, habits, first) for slot in slots], list(_rows(week, slots)))


def best_plan(week: Week, habits: Habits, first: Plan = ()) -> Plan | None:
    """A plan that costs the optimum."""
    slots = [slot for need in week.needs for slot in open_slots(week, need, first)]
    costs = [slot_cost(slot, habits, first) for slot in slots]
    chosen = best_choice(costs, list(_rows(week, slots)), most=len(week.needs))
    return None if chosen is None else tuple([slots[place] for place in chosen])


def _rows(week: Week, slots: Sequence[Slot]) -> Iterator[Row]:
    of = {need.title: [n for n, slot in enumerate(slots) if slot.need == need] for need in week.needs}
    yield from map(exactly_one, of.values())

    during: dict[int, list[int]] = {}
    for place, slot in enumerate(slots):
        for time in range(slot.start, slot.end, STEP):
            during.setdefault(time, []).append(place)
    for time, places in during.items():
        yield at_most_one(places)
        for site in dict.fromkeys(slots[place].room.site for place in places):
            here = [place for place in places if slots[place].room.site == site]
            for later in range(time + STEP, time + TRAVEL + 1, STEP):
                if elsewhere := [place for place in during.get(later, ()) if slots[place].room.site != site]:
                    yield at_most_one(here + elsewhere)

    for earlier, following in week.order:
        for time in dict.fromkeys(slots[place].start for place in of[following]):
            begun = [place for place in of[following] if slots[place].start <= time]
            yield only_with(begun, [place for place in of[earlier] if slots[place].end <= time])


def _whose(who: str) -> str:
    return "my" if who == USER else f"{who}'s"
