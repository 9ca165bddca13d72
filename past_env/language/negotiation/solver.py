"""The best settlement of a week, found exactly.

Meetings on different days never clash, unless they are the same meeting. So it is enough to find the best way to hold
each set of meetings on each day, and then to share the meetings out among the days by dynamic programming over sets.
"""

from collections.abc import Mapping
from typing import NamedTuple

from past_env.language.negotiation.agenda import DAYS, Agenda, Placement, day_of


class Settlement(NamedTuple):
    value: int
    placements: tuple[Placement, ...]


BySet = dict[int, Settlement]
"""The best settlement of each set of meetings. A set is a bit mask of their places in the agenda."""


def best_settlement(agenda: Agenda, values: Mapping[Placement, int]) -> Settlement:
    """Of the placements that have a value, those with no clash and the highest sum. A tie goes to the fewest."""
    week: BySet = {0: Settlement(0, ())}
    for day in range(len(DAYS)):
        today = _best_of_day(agenda, {one: value for one, value in values.items() if day_of(one.slot) == day})
        for earlier, so_far in [*week.items()]:
            for held, more in today.items():
                if not earlier & held:
                    _keep(week, earlier | held, so_far.value + more.value, so_far.placements + more.placements)
    return max(week.values(), key=lambda settlement: (settlement.value, -len(settlement.placements)))


def _best_of_day(agenda: Agenda, values: Mapping[Placement, int]) -> BySet:
    """A room holds one meeting a day and there are two rooms at most, so all the ways can be listed."""
    ways = [Settlement(0, ())]
    for room in range(len(agenda.rooms)):
        ways += [
            Settlement(way.value + value, (*way.placements, new))
            for new, value in values.items()
            if new.room == room and value > 0
            for way in ways
            if not agenda.clash(new, way.placements)
        ]
    best: BySet = {}
    for way in ways:
        _keep(best, sum(1 << placement.item for placement in way.placements), *way)
    return best


def _keep(best: BySet, held: int, value: int, placements: tuple[Placement, ...]) -> None:
    if held not in best or value > best[held].value:
        best[held] = Settlement(value, placements)
