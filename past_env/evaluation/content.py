"""A digest of what this version generates, so that stored work can tell whether it would come out the same."""

from past_env.apps import TOOLS
from past_env.baselines.keepers import Reference
from past_env.core.streams import digest
from past_env.envs.chain import make_chain
from past_env.envs.handles import state_digest
from past_env.evaluation.runner import run_chain


def content_digest(family: str, split: str = "train", seed: int = 0) -> str:
    """Of the tools, and of all that `reference` reads, does and earns in one chain."""
    env = make_chain(family=family, split=split, controls=True)
    played = run_chain(env, Reference, seed)
    return digest([tool.schema() for tool in TOOLS.values()], played, state_digest(env))
