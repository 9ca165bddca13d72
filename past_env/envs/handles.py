"""Functions that see through wrappers to the environment inside."""

import copy
from collections.abc import Mapping
from typing import Any, TypeVar

import gymnasium as gym

from past_env.core.errors import UsageError, quoted
from past_env.core.rng import digest
from past_env.engine.events import read_event
from past_env.engine.toolbox import toolbox
from past_env.envs.base import BaseEnv, MultiAgentEnv
from past_env.envs.batched.vector import ApprenticeVectorEnv

E = TypeVar("E", bound=gym.Env[Any, Any] | gym.vector.VectorEnv[Any, Any, Any] | MultiAgentEnv)


def tools(env: gym.Env[Any, Any] | MultiAgentEnv) -> list[dict[str, Any]]:
    """Every tool as an OpenAI function schema, in the order of `tool_mask`.

    In the tools suite they change from one session to the next, so ask again in each.

    Args:
        env: An environment of past-env, with or without wrappers.

    Example:
        >>> names = [tool["function"]["name"] for tool in past_env.tools(gym.make("PastBench-v0"))]
        >>> "mail_send" in names
        True
    """
    found = getattr(env, "unwrapped", None)
    offers = found.offers if isinstance(found, MultiAgentEnv) else unwrapped(env).offers
    return [tool.schema() for tool in toolbox(offers).values()]


def fork(env: E) -> E:
    """An independent copy of an environment, wrappers included, that carries on exactly as the original would.

    Args:
        env: An environment of past-env, or its native vector env, at any point of an episode.

    Example:
        >>> env = gym.make("PastBench-v0")
        >>> observation, info = env.reset(seed=0)
        >>> branch = past_env.fork(env)
        >>> result = branch.step({"name": "finish", "arguments": {}})  # This leaves env where it was.
    """
    _copyable(env)
    return copy.deepcopy(env)


def inject(env: gym.Env[Any, Any], event: Mapping[str, Any]) -> None:
    """Add an event to the running episode.

    Args:
        env: An environment of past-env that has been reset.
        event: Its `type` and fields, as in docs/events.md. With no trigger, it happens at the next step.

    Example:
        >>> env = gym.make("PastBench-v0")
        >>> observation, info = env.reset(seed=0)
        >>> past_env.inject(env, {"type": "notice", "text": "Fire drill at noon."})
        >>> "Fire drill at noon." in env.step({"name": "mail_list", "arguments": {}})[0]["text"]
        True
    """
    inner = unwrapped(env)
    injection = read_event(event, toolbox(inner.offers))
    inner.episode.state = injection.into(inner.episode.state)


def state_digest(env: gym.Env[Any, Any] | gym.vector.VectorEnv[Any, Any, Any] | MultiAgentEnv) -> str:
    """A digest of the running episode. Two episodes with the same digest answer the same actions in the same way.

    Compare digests only within one version of past-env.

    Args:
        env: An environment of past-env, or its native vector env, that has been reset.

    Example:
        >>> env = gym.make("PastBench-v0")
        >>> observation, info = env.reset(seed=0)
        >>> past_env.state_digest(past_env.fork(env)) == past_env.state_digest(env)
        True
    """
    return digest(_copyable(env).fingerprint())


def unwrapped(env: object) -> BaseEnv[Any]:
    """The environment of past-env inside any wrappers."""
    found = getattr(env, "unwrapped", None)
    if isinstance(found, MultiAgentEnv):
        raise UsageError("This works on one agent's env, and not on a negotiation. Its keyword `events` reaches all.")
    if not isinstance(found, BaseEnv):
        hint = " For a vector env, pass one of its envs." if isinstance(env, gym.vector.VectorEnv) else ""
        raise UsageError(f"{quoted(env)} is not an environment of past-env.{hint}")
    return found


def _copyable(env: object) -> BaseEnv[Any] | ApprenticeVectorEnv | MultiAgentEnv:
    """As `unwrapped`, but the native vector env and the negotiation env will do too."""
    found = getattr(env, "unwrapped", None)
    return found if isinstance(found, ApprenticeVectorEnv | MultiAgentEnv) else unwrapped(env)
