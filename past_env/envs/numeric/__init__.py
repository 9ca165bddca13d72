"""The numeric view: the same chains, seen as arrays and acted on by pointing at rows."""

from past_env.envs.numeric.env import make_numeric

__all__ = ["make_numeric"]
