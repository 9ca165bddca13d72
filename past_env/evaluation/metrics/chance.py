"""How often an agent that knows the generator, but remembers nothing, can pass a probe."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from math import comb

from past_env.families import Family, build_chain, known_families
from past_env.families.apprentice import generator
from past_env.families.apprentice.jobs import Options
from past_env.language.editions import DEFAULT_EDITION
from past_env.tasks.specs import PROBES

VARIANTS = 200
"""How many draws of the hidden rule a family's chance is estimated from."""
_CASES = 300
"""How many cases the chance of an apprentice family is estimated from."""
_BATCH = 16
_MOST_DRAWS = 1000
_DOUBT = 0.02
"""How often `share_above` may overlook an answer that is just at its limit."""


def _best_answer_counts(family: Family, seed: int, split: str, edition: int) -> Iterator[int]:
    """After each further draw of the hidden rule: how many of the draws one answer suits, in any probe."""
    answers: Counter[object] = Counter()
    best = 0
    for variant in count():
        for index, session in enumerate(build_chain(family, seed, split, variant, edition=edition).sessions):
            if session.role in PROBES:
                key = index, session.solution
                answers[key] += 1
                best = max(best, answers[key])
        yield best


def share_above(limit: float, family: Family, seed: int, split: str, edition: int = DEFAULT_EDITION) -> float | None:
    """The share of the draws that the best answer suits, or None if that is within the limit.

    Drawing stops once an answer at the limit would very likely have shown itself more often than any has.
    """
    for draws, best in enumerate(islice(_best_answer_counts(family, seed, split, edition), _MOST_DRAWS), 1):
        if draws % _BATCH == 0:
            as_few = sum(comb(draws, k) * limit**k * (1 - limit) ** (draws - k) for k in range(best + 1))
            if as_few < _DOUBT:
                return None
            if best > 3 * limit * draws + _BATCH:
                break
    return best / draws if best > limit * draws else None


def chance(name: str, split: str, family: Family | None = None, edition: int = DEFAULT_EDITION) -> float:
    """The share of the hidden rule's draws that the best fixed answer suits, over two seeds.

    It is the maximum of a sample, so it errs on the high side. A stream has the highest chance of its families.
    In the apprentice suite it is a share of cases.
    """
    family = family or known_families()[name]
    if isinstance(family.options, Options):
        return chance_of_cases(family.options.recipe(name, split))
    if family.members:
        return max(chance(member, split, edition=edition) for member in family.members)
    return _chance(name, split, edition, family.write)


@cache
def chance_of_cases(recipe: generator.Recipe) -> float:
    """The share of cases that the best policy with no memory can expect."""
    sample = generator.first_session(recipe, range(-(-_CASES // recipe.dials.cases)))
    return float(generator.chance(recipe, sample).mean())


@cache
def _chance(name: str, split: str, edition: int, definition: object) -> float:
    """`definition` is part of the cache's key, since a user may register another family under the same name."""
    counts = [_best_answer_counts(known_families()[name], seed, split, edition) for seed in range(2)]
    return max(next(islice(found, VARIANTS - 1, None)) for found in counts) / VARIANTS
