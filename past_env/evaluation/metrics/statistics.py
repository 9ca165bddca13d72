"""Confidence intervals and significance tests. A seed is one sample, since its probes share what was learned."""

from collections.abc import Sequence
from math import comb, exp, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

IDLE_SCORE = 0.2
"""The score of a session in which the agent does nothing."""
_RESAMPLES = 2000
_BATCH = 100
"""How many resamples are held in memory at once."""
_PASS = 0.8
"""What passing adds to the score of doing nothing."""
_MISSABLE = log(10)
"""An outcome that is expected this many times in a run is absent from one run in ten."""
_Z = 1.96
_Z_POWER = 0.842
"""The normal quantile for a power of 80%."""
# The 97.5th percentile of Student's t, from one degree of freedom upwards.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


class Stratum(NamedTuple):
    """One family's samples, and its share of an estimate."""

    weight: float
    samples: Samples


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(strata: Sequence[Stratum], usual: tuple[float, float] = (0, _PASS), bound: float = 1.0) -> Estimate:
    """A weighted mean, with a 95% bootstrap interval that resamples each family's chains.

    Plain percentiles are too narrow for a few seeds, so they are widened as a t-interval is. A few chains can also
    miss a rare outcome altogether, so each side allows for some more at that end of the `usual` range.
    """
    mean = float(sum(weight * samples.mean() for weight, samples in strata))
    if any(len(samples) < 2 for _, samples in strata):
        return Estimate(mean, -bound, bound)
    draw = np.random.RandomState(0)  # Unlike a Generator's, its sequence is the same in every version of numpy.
    errors = sum((weight * _resampled(samples, draw) for weight, samples in strata), np.zeros(_RESAMPLES))
    spreads = np.quantile(errors, (0.025, 0.975)) * t_quantile(_freedom(strata)) / _Z
    below, above = _margin(strata, spreads, np.array([mean - usual[0], usual[1] - mean])).tolist()
    return Estimate(mean, max(-bound, mean - below), min(bound, mean + above))


def detectable(strata: Sequence[Stratum]) -> float | None:
    """The smallest Δ whose interval would lie above 0 four times in five, if any would.

    A run with no gain may have no spread either, so each family is given at least the variance that it would have if
    that Δ came from whole chains being learned.
    """
    if any(len(samples) < 2 for _, samples in strata):
        return None
    gains = np.linspace(0, _PASS, 801)
    floor = gains * (_PASS - gains)
    error = np.sqrt(sum(w**2 * np.maximum(samples.var(ddof=1), floor) / len(samples) for w, samples in strata))
    t = t_quantile(sum(len(samples) - 1 for _, samples in strata))
    found = gains[gains - _margin(strata, t * error, gains) > _Z_POWER * error]
    return float(found[0]) if len(found) else None


def _margin(strata: Sequence[Stratum], spread: Any, room: Any) -> Any:
    """The width of one side of an interval. `room` is the distance to that end of the usual range.

    As in Wilson's interval, the variance is what it would be if the truth lay at that side's end.
    """
    missable = _MISSABLE * sum(weight**2 / len(samples) for weight, samples in strata)
    room = np.maximum(room, _PASS / 2)
    linear = missable * room - spread**2 / room
    return (linear + np.sqrt(linear**2 + 4 * (1 + missable) * spread**2)) / (2 * (1 + missable))


def _resampled(samples: Samples, draw: np.random.RandomState) -> Samples:
    count = len(samples)
    centred = (samples - samples.mean()) * sqrt(count / (count - 1))
    batches = (draw.randint(count, size=(_BATCH, count), dtype=np.int32) for _ in range(_RESAMPLES // _BATCH))
    return np.concatenate([centred[picks].mean(axis=1) for picks in batches])


def _freedom(strata: Sequence[Stratum]) -> int:
    """The degrees of freedom of a weighted mean, after Welch and Satterthwaite."""
    parts = [(weight**2 * float(samples.var(ddof=1)) / len(samples), len(samples) - 1) for weight, samples in strata]
    if (total := sum(part for part, _ in parts)) < 1e-18:
        return sum(freedom for _, freedom in parts)
    return int(total**2 / sum(part**2 / freedom for part, freedom in parts) + 1e-9)


def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t."""
    return _T[freedom - 1] if freedom <= len(_T) else 1.96 + 2.372 / freedom + 3.07 / freedom**2


def pass_hat(k: int, passes: int, trials: int) -> float:
    """The unbiased estimate of pass^k: the chance that k trials of one probe all pass."""
    return comb(passes, k) / comb(trials, k)


def luck(rate: float, chance: float, chains: int) -> float:
    """At most how likely this many chains are to pass at this rate by chance (Hoeffding's bound)."""
    if rate <= chance:
        return 1.0
    divergence = rate * log(rate / chance) + ((1 - rate) * log((1 - rate) / (1 - chance)) if rate < 1 else 0)
    return exp(-chains * divergence)
