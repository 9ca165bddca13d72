"""What past cases say about a policy, and the tools that both of the reference's searches use.

Scores are logarithms of probabilities, as whole numbers of `BIT`s. Arrays of floats hold whole numbers only, small
enough that every sum is exact in any order. So a search takes the same path on every machine.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from past_env.agents.scripted.apprentice.notebook import Week
from past_env.core.rng import Stream
from past_env.language.apprentice.attributes import Attribute
from past_env.language.apprentice.briefing import Briefing

Array = NDArray[Any]
BIT = 8
_ODDS = np.array(
    [(1000, 917, 841, 771, 707, 648, 595, 545)[below % BIT] << 20 >> below // BIT for below in range(30 * BIT + 1)]
)
"""The relative probability of a candidate that scores so much below the best. It halves with each bit."""
_MOST_COUNTS = 24


class Conditions(NamedTuple):
    """Every condition on one attribute that a policy might have. The first always holds."""

    attributes: Array
    allowed: Array
    """`[conditions, 8]`: whether it holds for each value."""
    costs: Array
    """How surprising it would be to find it in a policy."""

    def on(self, rows: Array) -> Array:
        """Whether each holds for each row: `[..., attributes]` becomes `[conditions, ...]`."""
        return np.stack([allowed[rows[..., at]] for at, allowed in zip(self.attributes, self.allowed, strict=True)])


class Evidence:
    """Past cases, each with one answer that the user wanted, rejected, or only counted.

    A hypothesis is scored by its agreement with those answers. The agreements are first added up in groups: group 0 is
    weighted by how much each case tells, and each further group is a week of which only a count is known.
    """

    def __init__(self, weeks: Sequence[Week], briefing: Briefing) -> None:
        """`weeks` are the newest first."""
        wanted, rejected = (6 * BIT, -4 * BIT) if briefing.overrides else (9 * BIT, -7 * BIT)
        counted = [week for week in weeks if week.agreed is not None][:_MOST_COUNTS]
        cases = [case for week in weeks for case in week.cases]
        self.rows = np.array([case.rows for case in cases])
        self.answers = np.array([case.answer for case in cases])
        self.groups = np.zeros((len(cases), 1 + len(counted)), np.float32)
        self._counts: list[tuple[int, int]] = []
        first, strength = 0, 1000
        for week in weeks:
            place = slice(first, first + len(week.cases))
            if week.agreed is None:
                self.groups[place, 0] = [(wanted if c.wanted else rejected) * strength // 1000 for c in week.cases]
            elif len(self._counts) < len(counted):
                self._counts.append((week.agreed, max(1, 16 * BIT * strength // (1000 * (len(week.cases) + 4)))))
                self.groups[place, len(self._counts)] = 1
            first = place.stop
            if briefing.drift:
                strength = strength * _kept_each_week(briefing.attributes) // 100

    def score(self, totals: Array, full: int = 1) -> Array:
        """The score of the groups' totals `[groups, ...]`, where a case in full agreement counts as `full`."""
        totals = totals.astype(np.int32)
        score: Array = totals[0] if full == 1 else totals[0] // full
        for total, (agreed, weight) in zip(totals[1:], self._counts, strict=True):
            score -= weight * (total - agreed * full) ** 2 // full**2
        return score


class Problem(NamedTuple):
    """What a search is given."""

    evidence: Evidence
    conditions: Conditions
    choices: int
    cases: Array
    """The new cases, `[cases, offers, attributes]`."""


def sample(stream: Stream, scores: Array, heat: int = 100) -> int:
    """The flat index of one candidate, drawn as its score says. `heat` is a temperature in percent."""
    below = scores.max() - scores.ravel()
    close = np.flatnonzero(below <= (len(_ODDS) - 1) * heat // 100)
    cumulative = _ODDS[below[close] * 100 // heat].cumsum()
    return int(close[cumulative.searchsorted(int(stream.random() * int(cumulative[-1])), side="right")])


@lru_cache(maxsize=8)
def conditions_on(attributes: tuple[Attribute, ...]) -> Conditions:
    """One value or one threshold costs least. Several values, or a range, cost more."""
    found: list[tuple[int, tuple[int, ...], int]] = [(0, tuple(range(8)), 0)]
    for place, attribute in enumerate(attributes):
        size = len(attribute.values)
        if attribute.scale:
            sets = [tuple(range(low, high)) for low, high in combinations(range(size + 1), 2) if high - low < size]
            plain = [values for values in sets if values[0] == 0 or values[-1] == size - 1]
        else:
            sets = [values for count in range(1, size) for values in combinations(range(size), count)]
            plain = [values for values in sets if len(values) == 1]
        cost = _log(len(attributes) * len(plain))
        found += [(place, values, cost if values in plain else cost + 3 * BIT) for values in sets]
    return Conditions(
        np.array([place for place, _, _ in found]),
        np.array([[value in values for value in range(8)] for _, values, _ in found]),
        np.array([cost for _, _, cost in found], np.int32),
    )


def _kept_each_week(attributes: int) -> int:
    """The percentage of its weight that a case keeps each week, where the policy may change.

    A policy on few attributes can be learned from few cases, so old cases can fade sooner.
    """
    return min(88, 40 + 4 * attributes)


def _log(number: int) -> int:
    """The logarithm to base 2, in `BIT`s."""
    return int(number**BIT).bit_length() - 1
