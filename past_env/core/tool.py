"""A tool is a typed function whose docstring is its schema."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from past_env.core.signature import Signature

Kind = Literal["read", "write", "store", "session"]
"""`read` and `write` act on the workspace."""

_SECONDS = {"read": 10, "write": 30, "store": 5, "session": 0}


class Tool(NamedTuple):
    """Something that an agent can call. `seconds` is the simulated time that a call takes."""

    name: str
    kind: Kind
    seconds: int
    run: Callable[..., str]
    signature: Signature

    def schema(self) -> dict[str, Any]:
        """The tool in OpenAI's function format."""
        function = {"name": self.name, "description": self.signature.summary, "parameters": self.signature.schema()}
        return {"type": "function", "function": function}


def tool(kind: Kind) -> Callable[[Callable[..., str]], Tool]:
    """Make a tool of `function(transaction, **arguments)`, which returns what the agent reads."""
    return lambda run: Tool(run.__name__, kind, _SECONDS[kind], run, Signature(run, callable_as=run.__name__))
