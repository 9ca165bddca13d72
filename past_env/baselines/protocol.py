"""What an evaluated agent is, and what it is given."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from past_env.core.errors import UsageError
from past_env.engine.toolbox import Offer, toolbox


class Unavailable(Exception):
    """Raised by an agent for a failure that is not its own, such as an endpoint that is down. It is not scored."""


class NoAnswer(UsageError):
    """A server has never answered this process. Its address is wrong, unless it has answered another."""


class Context:
    """What an agent gets at the start of a session. Nothing in it tells the family, the arm or the world's seed."""

    def __init__(
        self, seed: int, make_home: Callable[[], Path], offers: tuple[Offer, ...] = (), member: int = 0
    ) -> None:
        self.seed = seed
        """For the agent's own randomness."""
        self.member = member
        """Whose turn it is, where several agents take turns in a stream."""
        self.feedback: tuple[dict[str, Any], ...] = ()
        """The training runs so far, for the agent of a study's feedback control."""
        self._make_home, self._offers = make_home, offers

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        """OpenAI function schemas, in the order of `tool_mask`."""
        return [tool.schema() for tool in toolbox(self._offers).values()]

    @cached_property
    def home(self) -> Path:
        """A folder for the agent's own memory. It is kept, emptied and restored exactly as the store is."""
        return self._make_home()


def offered(tools: list[dict[str, Any]], mask: Iterable[int]) -> list[dict[str, Any]]:
    """The schemas of the tools that a mask allows."""
    return [tool for tool, allowed in zip(tools, mask, strict=True) if allowed]


class Agent(Protocol):
    """It lives for one session. If it has a `close()`, that is called when the session ends."""

    def act(self, observation: dict[str, Any], /) -> Any: ...


Factory = Callable[..., Agent]
"""`make(context, **args)`, called anew for every session."""
