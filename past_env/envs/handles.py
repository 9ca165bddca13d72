"""Functions that see through wrappers to the environment inside."""

import copy
from collections.abc import Mapping
from typing import Any, TypeVar

import gymnasium as gym

from past_env.core.errors import UsageError, quoted
from past_env.core.rng import digest
from past_env.core.state import State
from past_env.engine.events import read_event
from past_env.engine.toolbox import toolbox
from past_env.envs.base import BaseEnv
from past_env.envs.workspace import WorkspaceEnv

E = TypeVar("E", bound=gym.Env[Any, Any])


def tools(env: gym.Env[Any, Any]) -> list[dict[str, Any]]:
    """Every tool as an OpenAI function schema, in the order of `tool_mask`. In the tools suite, ask in each session."""
    return [tool.schema() for tool in toolbox(workspace_of(env)._offers).values()]


def fork(env: E) -> E:
    """An independent copy, wrappers included, that carries on exactly as the original would."""
    _ours(env)
    return copy.deepcopy(env)


def inject(env: gym.Env[Any, Any], event: Mapping[str, Any]) -> None:
    """Add an event to the running episode. With no trigger, it happens at the next step."""
    set_state(env, read_event(event, toolbox(workspace_of(env)._offers)).into(workspace_of(env)._state))


def set_state(env: gym.Env[Any, Any], state: State) -> None:
    workspace = workspace_of(env)
    workspace._latest = workspace._outcome._replace(state=state)


def state_digest(env: gym.Env[Any, Any]) -> str:
    """A digest of the running episode. Two with the same digest answer the same actions in the same way."""
    return digest(_ours(env)._fingerprint())


def workspace_of(env: gym.Env[Any, Any]) -> WorkspaceEnv:
    found: Any = _ours(env)
    while not isinstance(found, WorkspaceEnv):
        found = found._inner
    return found


def _ours(env: object) -> BaseEnv[Any]:
    found = getattr(env, "unwrapped", None)
    if not isinstance(found, BaseEnv):
        hint = " For a vector env, pass one of its envs." if isinstance(env, gym.vector.VectorEnv) else ""
        raise UsageError(f"{quoted(env)} is not an environment of past-env.{hint}")
    return found
