"""What the rounds so far say about an agent's rating. Nothing here plays a chain.

The agent's share of `reference`'s gain is taken to fall with the level along a logistic curve, which passes one half at
the rating. How steeply it falls, and how much a round's gain scatters around it, are unknown too. All three are put
on a grid with flat priors, and the two that are not wanted are summed out.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from past_env.families.apprentice.dials import MAX_LEVEL

_RATINGS = np.linspace(-2, MAX_LEVEL + 3, 301)
"""The grid runs past both ends of the levels, since an agent may be off the scale."""
_WIDTHS = np.array([0.25, 0.4, 0.6, 1, 1.5, 2.5])
"""The levels over which the share falls from 0.5 to 0.27."""
_NOISES = np.array([0.03, 0.05, 0.08, 0.12])
"""The standard deviation of a round's gain, as a share of cases."""


class Round(NamedTuple):
    """The agent's and `reference`'s gains over chance on the same chains, as shares of cases."""

    level: int
    gain: float
    reference_gain: float


class Rating(NamedTuple):
    """The posterior's median, and its central 95%."""

    level: float
    low: float
    high: float


def rating_from(rounds: Iterable[Round]) -> Rating:
    ratings, widths, noises = np.ix_(_RATINGS, _WIDTHS, _NOISES)
    log_likelihood = np.zeros((len(_RATINGS), len(_WIDTHS), len(_NOISES)))
    for level, gain, reference_gain in rounds:
        expected = reference_gain / (1 + np.exp((level - ratings) / widths))
        # The curve stays between 0 and 1, so a gain beyond those ends says no more than one at them.
        error = min(max(gain, 0), reference_gain) - expected
        log_likelihood -= (error / noises) ** 2 / 2 + np.log(noises)
    mass = np.exp(log_likelihood - log_likelihood.max()).sum(axis=(1, 2)).cumsum()
    return Rating(*_RATINGS[np.searchsorted(mass / mass[-1], (0.5, 0.025, 0.975))].tolist())
