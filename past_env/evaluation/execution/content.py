"""A digest of what this version generates, so that stored work can tell whether it would come out the same."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from past_env.agents.scripted.keepers import Reference
from past_env.core.rng import digest
from past_env.envs.handles import state_digest, tools
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.families import known_families
from past_env.worlds.loading import load_world

_SAMPLED_SEEDS = 3


def content_digest(family: str, split: str = "train", seed: int = 0, background: str | None = None) -> str:
    """Of the tools, and of all that `reference` reads, does and earns in one chain."""
    env = make_chain(family=family, split=split, controls=True, background=background)
    played = [(one.opening, one.exchanges, one.verdict) for one in run_chain(env, Reference, seed)]
    return digest(tools(env), played, state_digest(env))


def family_digest(family: str, split: str, keywords: Mapping[str, Any] = {}) -> str:
    """Of a few chains, since one shows only some of a family's chores, and of the files that the keywords name."""
    files = [load_world(keywords[key]).digest for key in ("world", "background") if keywords.get(key)]
    if keywords.get("world"):
        return digest(files, tools(make_chain(world=keywords["world"])))
    generated = _generated(family, split, known_families()[family].write)
    return digest(generated, files) if files else generated


@cache
def _generated(family: str, split: str, written_by: object) -> str:
    return digest([content_digest(family, split, seed) for seed in range(_SAMPLED_SEEDS)])
