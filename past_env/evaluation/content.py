"""A digest of what this version generates, so that stored work can tell whether it would come out the same."""

from functools import cache

from past_env.apps import TOOLS
from past_env.baselines.keepers import Reference
from past_env.core.streams import digest
from past_env.envs.chain import make_chain
from past_env.envs.handles import state_digest
from past_env.evaluation.runner import run_chain

_SAMPLED_SEEDS = 3


def content_digest(family: str, split: str = "train", seed: int = 0) -> str:
    """Of the tools, and of all that `reference` reads, does and earns in one chain."""
    env = make_chain(family=family, split=split, controls=True)
    played = [(one.opening, one.exchanges, one.verdict) for one in run_chain(env, Reference, seed)]
    return digest([tool.schema() for tool in TOOLS.values()], played, state_digest(env))


@cache
def family_digest(family: str, split: str) -> str:
    """Of a few chains, since one shows only some of a family's chores."""
    return digest([content_digest(family, split, seed) for seed in range(_SAMPLED_SEEDS)])
