"""How often an agent that knows the generator, but remembers nothing, can pass a probe."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from math import comb

from past_env.families import Family, build_chain, known_families
from past_env.tasks.specs import PROBES

VARIANTS = 200
_BATCH, _MOST, _DOUBT = 16, 1000, 0.02


def _leads(family: Family, seed: int, split: str) -> Iterator[int]:
    """After each further draw of the hidden rule: how many of the draws one answer suits, in any probe."""
    answers: Counter[object] = Counter()
    lead = 0
    for variant in count():
        for index, session in enumerate(build_chain(family, seed, split, variant).sessions):
            if session.role in PROBES:
                key = index, session.solution
                answers[key] += 1
                lead = max(lead, answers[key])
        yield lead


def share_above(limit: float, family: Family, seed: int, split: str) -> float | None:
    """The share of the draws that the best answer suits, or None if that is within the limit.

    Drawing stops once an answer at the limit would very likely have shown itself more often than any has.
    """
    for draws, lead in enumerate(islice(_leads(family, seed, split), _MOST), 1):
        if draws % _BATCH == 0:
            as_few = sum(comb(draws, k) * limit**k * (1 - limit) ** (draws - k) for k in range(lead + 1))
            if as_few < _DOUBT:
                return None
            if lead > 3 * limit * draws + _BATCH:
                break
    return lead / draws if lead > limit * draws else None


def chance(name: str, split: str, family: Family | None = None) -> float:
    """The best answer's share, over two seeds. It is the maximum of a sample, so it errs on the high side."""
    family = family or known_families()[name]
    return (
        max(chance(member, split) for member in family.members)
        if family.members
        else _chance(name, split, family.write)
    )


@cache
def _chance(name: str, split: str, written_by: object) -> float:
    """A user may register another family under the same name."""
    leads = [_leads(known_families()[name], seed, split) for seed in range(2)]
    return max(next(islice(found, VARIANTS - 1, None)) for found in leads) / VARIANTS
