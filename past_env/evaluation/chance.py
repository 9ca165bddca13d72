"""How often an agent that knows the generator, but remembers nothing, can pass a probe."""

from collections import Counter
from functools import cache

from past_env.families import FAMILIES, Family, write_script
from past_env.families.script import PROBES

VARIANTS = 200


def best_share(family: Family, seed: int, split: str, variants: int = VARIANTS) -> float:
    """Of the sampled draws of the hidden rule, the largest share that one outcome passes, in any probe.

    It is the maximum of a sample, so it errs on the high side.
    """
    answers: Counter[object] = Counter()
    for variant in range(variants):
        sessions = write_script(family, seed, split, variant).sessions
        answers.update(
            (index, session.goal.expects) for index, session in enumerate(sessions) if session.role in PROBES
        )
    return max(answers.values()) / variants


@cache
def chance(name: str, split: str) -> float:
    return max(best_share(FAMILIES[name], seed, split) for seed in range(2))
