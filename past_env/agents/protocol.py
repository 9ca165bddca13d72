"""What an evaluated agent is, and what it is given."""

from collections.abc import Callable, Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from past_env.apps import TOOLS
from past_env.core.errors import UsageError


class NoAnswer(UsageError):
    """A server has never answered this process. Its address is wrong, unless it has answered another."""


class Context:
    """What an agent's factory is given at the start of a session. Nothing in it tells the family, the arm or the seed.

    `bench` makes one for each session. Make your own to use a built-in agent as the expert in a loop of yours.

    Args:
        seed: For the agent's own randomness.
        home: A folder for the agent's own memory, or a function that makes one. By default a temporary folder.
        tools: The session's tools, from `past_env.tools(env)`. By default the built-in ones.
        member: Whose turn it is, where several agents take turns in a stream.

    Example:
        >>> env = gym.make("PastBench-Update-v0")
        >>> observation, info = env.reset(seed=0)
        >>> expert = past_env.load_agent("reference")(past_env.Context(tools=past_env.tools(env)))
        >>> observation, reward, terminated, truncated, info = env.step(expert.act(observation))
    """

    def __init__(
        self,
        seed: int = 0,
        home: str | PathLike[str] | Callable[[], Path] | None = None,
        tools: list[dict[str, Any]] | None = None,
        member: int = 0,
    ) -> None:
        self.seed, self.member = seed, member
        self.feedback: tuple[dict[str, Any], ...] = ()
        """The training runs so far, for the agent of a study's feedback control."""
        self._home, self._tools = home, tools

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        """OpenAI function schemas, in the order of `tool_mask`."""
        return [tool.schema() for tool in TOOLS.values()] if self._tools is None else self._tools

    @cached_property
    def home(self) -> Path:
        """A folder for the agent's own memory. `bench` keeps, empties and restores it exactly as it does the store."""
        if self._home is None:
            self._scratch = TemporaryDirectory(prefix="past-env-")
            return Path(self._scratch.name)
        return self._home() if callable(self._home) else Path(self._home)


def offered(tools: list[dict[str, Any]], mask: Iterable[int]) -> list[dict[str, Any]]:
    """The schemas of the tools that a mask allows."""
    return [tool for tool, allowed in zip(tools, mask, strict=True) if allowed]


class Agent(Protocol):
    """It lives for one session. If it has a `close()`, that is called when the session ends."""

    def act(self, observation: dict[str, Any], /) -> Any: ...


Factory = Callable[..., Agent]
"""`make(context, **args)`, called anew for every session."""
