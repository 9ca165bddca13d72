"""Drawing the weeks of `schedule`. A valid plan is drawn first, and the constraints are drawn around it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from past_env.core.rng import Stream
from past_env.language.plans.schedule import TEXT
from past_env.problems.week import (
    CLOSES,
    DAY,
    DAYS,
    OPENS,
    STEP,
    USER,
    Busy,
    Habit,
    Need,
    Plan,
    Room,
    Slot,
    Week,
    clash,
    optimum,
    slot_faults,
)


class Level(NamedTuple):
    meetings: int
    colleagues: int
    remote: int
    """How many of the colleagues work in another time zone."""
    sites: int
    orders: int
    """How many pairs of meetings have to be in order."""
    taken: float
    """The share of the week in which a colleague is busy."""
    events: int


LEVELS = {
    1: Level(meetings=6, colleagues=4, remote=0, sites=1, orders=1, taken=0.3, events=1),
    2: Level(meetings=8, colleagues=5, remote=1, sites=1, orders=2, taken=0.3, events=1),
    3: Level(meetings=10, colleagues=6, remote=1, sites=2, orders=4, taken=0.35, events=2),
    4: Level(meetings=12, colleagues=7, remote=2, sites=2, orders=5, taken=0.35, events=2),
    5: Level(meetings=15, colleagues=8, remote=2, sites=2, orders=7, taken=0.35, events=3),
}
_LENGTHS = (30, 60, 60, 60, 90, 90, 120)
_APPOINTMENTS = 6
_ROOMS_TAKEN = 0.25
_HOURS = ((9, 11), (9, 12), (11, 13), (11, 14), (12, 15), (13, 15), (14, 17), (15, 17))
"""The hours of habits. They cover the day evenly, so that no time is safe without experience."""
_NO_WEEK = Week((), (), ())


def draw_rooms(stream: Stream, level: Level) -> tuple[Room, ...]:
    """A small and a large room at each site."""
    names = stream.shuffled(TEXT["rooms"])
    sites = stream.some(TEXT["sites"], level.sites)
    return tuple([Room(names.pop(), site, seats) for site in sites for seats in (stream.between(2, 3), 6)])


def draw_habit(stream: Stream, who: str) -> Habit:
    """Two days of the week, or some hours of every day."""
    if stream.random() < 0.4:
        return Habit(who, days=tuple(sorted(stream.some(DAYS, 2))))
    start, end = stream.pick(_HOURS)
    return Habit(who, start=start * 60, end=end * 60)


def draw_week(
    stream: Stream, level: Level, people: Sequence[str], rooms: tuple[Room, ...], remote: tuple[tuple[str, int], ...]
) -> tuple[Week, Plan]:
    """A week, and the valid plan that was planted in it."""
    week = Week((), rooms, (), remote=remote)
    slots: list[Slot] = []
    for title in stream.some(TEXT["meetings"], level.meetings):
        slots.append(_plant(stream, week, slots, title, people))
    busy = list(_appointments(stream, week, slots))
    for who in people:
        used = [slot for slot in slots if who in slot.need.people]
        busy += _taken(stream, who, used, level.taken, dict(remote).get(who, 0))
    for room in rooms:
        busy += _taken(stream, room.name, [slot for slot in slots if slot.room == room], _ROOMS_TAKEN)
    plan = tuple([slot._replace(need=_narrowed(stream, slot, level)) for slot in slots])
    titles = [slot.need.title for slot in sorted(plan, key=lambda slot: slot.start)]
    close = [(titles[one], titles[other]) for one, other in combinations(range(len(titles)), 2) if other - one <= 3]
    order = tuple(sorted(stream.some(close, level.orders)))
    return week._replace(needs=tuple([slot.need for slot in plan]), busy=tuple(busy), order=order), plan


def draw_events(stream: Stream, week: Week, plan: Plan, count: int) -> tuple[Busy, ...]:
    """Up to `count` events. Each breaks another meeting of this plan, and together they leave a valid plan."""
    events: list[Busy] = []
    for slot in stream.shuffled(plan):
        if len(events) < count and not any(slot_faults(week.with_busy(events), slot)):
            for event in _events_against(stream, slot, with_room=bool(events)):
                if optimum(week.with_busy([*events, event]), habits=(), first=plan) is not None:
                    events.append(event)
                    break
    return tuple(events)


def _events_against(stream: Stream, slot: Slot, with_room: bool) -> list[Busy]:
    """A guest is away for the day, or the user is called away. Another room is an easy repair, so it is never first."""
    opens = slot.start // DAY * DAY + OPENS
    closes = opens + CLOSES - OPENS
    events = [
        Busy(stream.pick(slot.need.people), opens, closes),
        Busy(USER, max(opens, slot.start - STEP), min(closes, slot.end + STEP)),
    ]
    return stream.shuffled([*events, Busy(slot.room.name, opens, closes)] if with_room else events)


def _free_slots(need: Need, rooms: Sequence[Room], planted: Sequence[Slot]) -> list[Slot]:
    starts = [day * DAY + time for day in DAYS for time in range(OPENS, CLOSES - need.minutes + 1, STEP)]
    slots = [Slot(need, start, room) for start in starts for room in rooms]
    by_day = {day: [other for other in planted if other.start // DAY == day] for day in DAYS}
    return [slot for slot in slots if not any(clash(_NO_WEEK, slot, other) for other in by_day[slot.start // DAY])]


def _plant(stream: Stream, week: Week, planted: Sequence[Slot], title: str, people: Sequence[str]) -> Slot:
    """A meeting at a free time, with guests who are at work then, in a room that holds them."""
    large = week.rooms[1::2]
    need = Need(title, stream.pick(_LENGTHS), ())
    slot = stream.pick(_free_slots(need, large, planted) or _free_slots(need._replace(minutes=STEP), large, planted))

    def fits(guests: Sequence[str], room: Room) -> bool:
        return not any(slot_faults(week, Slot(slot.need._replace(people=tuple(guests)), slot.start, room)))

    guests = sorted(stream.some([who for who in people if fits([who], slot.room)], stream.pick((1, 2, 2, 3))))
    room = stream.pick([room for room in week.rooms if room.site == slot.room.site and fits(guests, room)])
    return Slot(slot.need._replace(people=tuple(guests)), slot.start, room)


def _appointments(stream: Stream, week: Week, planted: Sequence[Slot]) -> Iterator[Busy]:
    """What is in the user's calendar already. Two in three are at a site, and the others are calls."""
    slots = [*planted]
    for _ in range(_APPOINTMENTS):
        if free := _free_slots(Need("", stream.pick(_LENGTHS), ()), week.rooms[1::2], slots):
            slots.append(slot := stream.pick(free))
            yield Busy(USER, slot.start, slot.end, slot.room.site if stream.between(0, 2) else "")


def _taken(stream: Stream, who: str, used: Sequence[Slot], share: float, ahead: int = 0) -> list[Busy]:
    """Blocks of busy time that keep clear of the planted slots, in the hours that overlap the user's."""
    hours = range(max(OPENS, OPENS - ahead), min(CLOSES, CLOSES - ahead), STEP)
    times = [day * DAY + time for day in DAYS for time in hours]
    free = [time for time in times if not any(slot.start <= time < slot.end for slot in used)]
    blocks, left = [], round(share * len(times))
    while left > 0 and free:
        start = end = stream.pick(free)
        longest = stream.between(3, 8) * STEP
        while end in free and end - start < longest:
            free.remove(end)
            end, left = end + STEP, left - 1
        blocks.append(Busy(who, start, end))
    return blocks


def _narrowed(stream: Stream, slot: Slot, level: Level) -> Need:
    """The meeting with a priority, and with limits that its planted slot meets."""
    day, need = slot.start // DAY, slot.need._replace(priority=stream.between(1, 3))
    if stream.random() < 0.6:
        need = need._replace(last_day=min(DAYS[-1], day + stream.pick((0, 0, 1))))
    if stream.random() < 0.25:
        need = need._replace(first_day=max(DAYS[0], day - stream.between(0, 2)))
    if level.sites > 1 and stream.random() < 0.6:
        need = need._replace(site=slot.room.site)
    return need
