"""From paired chains to a row of the summary."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance
from typing import Any, NamedTuple

# The 97.5th percentile of Student's t, from one degree of freedom upwards.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


class Pair(NamedTuple):
    """The mean probe score and pass rate of one seed's chain, in each arm."""

    on: float
    off: float
    pass_on: float
    pass_off: float


class Stratum(NamedTuple):
    """One family's pairs, and its share of a row."""

    weight: float
    pairs: Sequence[Pair]


def row(strata: Sequence[Stratum]) -> dict[str, Any]:
    on, off, pass_on, pass_off = (
        sum(weight * fmean(pair[field] for pair in pairs) for weight, pairs in strata) for field in range(4)
    )
    delta, margin = on - off, _margin(strata)
    figures = {"on": on, "off": off, "delta": delta, "ci": 0.0, "pass_on": pass_on, "pass_off": pass_off}
    interval = [_rounded(max(-1.0, delta - margin)), _rounded(min(1.0, delta + margin))]
    return {name: interval if name == "ci" else _rounded(figure) for name, figure in figures.items()}


def _margin(strata: Sequence[Stratum]) -> float:
    """Half of a 95% t-interval for Δ. A chain is one sample, since its probes share what was learned."""
    if any(len(pairs) < 2 for _, pairs in strata):
        return 2.0
    parts = [(weight**2 * variance(p.on - p.off for p in pairs) / len(pairs), len(pairs)) for weight, pairs in strata]
    total = sum(part for part, _ in parts)
    if total < 1e-18:
        return 0.0
    freedom = total**2 / sum(part**2 / (count - 1) for part, count in parts)  # Welch and Satterthwaite
    return t_quantile(int(freedom + 1e-9)) * sqrt(total)


def t_quantile(freedom: int) -> float:
    return _T[freedom - 1] if freedom <= len(_T) else 1.96 + 2.372 / freedom + 3.07 / freedom**2


def _rounded(figure: float) -> float:
    return round(figure, 6) + 0.0  # Adding zero turns -0.0 into 0.0.
