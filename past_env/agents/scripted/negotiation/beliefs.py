"""What an assistant has seen of one colleague's points, how it keeps that in a note, and what it makes of it.

All weights are whole numbers, so that every machine makes the same choices.
"""

import re
from functools import cache
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from past_env.language.negotiation.agenda import DAY_POINTS, DAYS, HOUR_POINTS, HOURS, MOST_POINTS, NEVER, SLOTS, day_of

_CODE = re.compile(r"\b(\d)(\d)(\d)\b")
_SURPRISE = 4
"""A decline that preferences do not explain makes them 2**4 times less likely, as it needs an appointment."""
_MOST_SURPRISES = 5


class Seen(NamedTuple):
    """What a colleague's answers have shown of one slot."""

    least: int = 0
    most: int = MOST_POINTS
    declines: int = 0
    """In how many weeks it was declined."""


class Outlook(NamedTuple):
    """For each slot, in thousandths: the chance that the colleague ever meets then, and their points if they do."""

    chance: list[int]
    points: list[int]
    spread: list[int]
    """How far those points are expected to be from their mean."""


class Belief:
    """All that has been seen of one colleague."""

    def __init__(self, seen: list[Seen] | None = None) -> None:
        self.seen = seen or [Seen()] * len(SLOTS)
        self.declined: set[int] = set()
        """The slots that they have declined this week."""
        self.possible: set[int] = set()
        """The slots that they have shown they can make this week."""

    @classmethod
    def from_note(cls, text: str) -> Self:
        seen = [Seen(*map(int, code)) for code in _CODE.findall(text.partition(": ")[2])]
        return cls(seen if len(seen) == len(SLOTS) else None)

    def note(self, address: str) -> str:
        codes = ["".join(map(str, seen)) for seen in self.seen]
        days = [f"{day[:3]} {' '.join(codes[n * len(HOURS) : (n + 1) * len(HOURS)])}" for n, day in enumerate(DAYS)]
        return f"{address} by hour (least points, most points, declines): {'; '.join(days)}"

    def saw_points(self, slot: int, least: int = 1, most: int = MOST_POINTS) -> None:
        seen = self.seen[slot]
        self.seen[slot] = Seen(max(seen.least, least), min(seen.most, most))
        self.possible.add(slot)

    def saw_decline(self, slot: int) -> None:
        seen = self.seen[slot]
        if slot not in self.declined and not seen.least:
            self.seen[slot] = seen._replace(declines=min(9, seen.declines + 1))
        self.declined.add(slot)

    def outlook(self) -> Outlook:
        """Weigh every order of the days and hours by how well it explains what has been seen."""
        table = _all_points()
        surprises = np.zeros(table.shape[1], np.int64)
        for points, seen in zip(table, self.seen, strict=True):
            if seen.least:
                surprises += 2 * ((points < seen.least) | (points > seen.most))
            elif seen.declines:
                surprises += seen.declines * (points > 0)
        surprises -= surprises.min()
        kept = surprises < _MOST_SURPRISES
        weights, table = 1 << (_SURPRISE * (_MOST_SURPRISES - 1 - surprises[kept])), table[:, kept].astype(np.int64)
        meets = (table > 0) @ weights
        points = 1000 * (table @ weights) // np.maximum(1, meets)
        spread = (np.abs(1000 * table - points[:, None]) * (table > 0)) @ weights // np.maximum(1, meets)
        return Outlook((1000 * meets // weights.sum()).tolist(), points.tolist(), spread.tolist())


@cache
def _all_points() -> NDArray[np.int8]:
    """`[slot, preferences]`: the points of each slot under all 14,400 orders of the days and the hours."""
    days = np.array([*permutations(DAY_POINTS)]).T[[day_of(slot) for slot in SLOTS], :, None]
    hours = np.array([*permutations(HOUR_POINTS)]).T[[slot % len(HOURS) for slot in SLOTS], None, :]
    return np.where((days == NEVER) | (hours == NEVER), 0, days + hours).reshape(len(SLOTS), -1).astype(np.int8)
