"""The tools of one session: the built-in ones, and then those that a user or a family adds."""

import copy
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, wraps
from typing import Any, Literal, NamedTuple, TypeVar

from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import ToolError, UsageError, quoted, require_known
from past_env.core.records import Store
from past_env.core.state import Change, Transaction
from past_env.core.tool import Tool, tool
from past_env.engine.calls import Call
from past_env.engine.step import Outcome, step

F = TypeVar("F", bound=Callable[..., object])

OWN_TOOLS: dict[str, Tool] = {}
"""Every tool that can be added, by name."""

DESCRIBED = "tool "
"""How the name of a skill starts that holds an agent's own description of a tool."""


class Offer(NamedTuple):
    """An added tool as a session shows it, as plain data."""

    tool: str
    name: str = ""
    description: str = ""

    @property
    def shown(self) -> str:
        return self.name or self.tool


@lru_cache(maxsize=64)
def toolbox(offers: tuple[Offer, ...]) -> Mapping[str, Tool]:
    """The built-in tools and these added ones, by name, in the order of the mask."""
    return TOOLS | {offer.shown: _shown_as(offer) for offer in offers} if offers else TOOLS


def as_offered(
    added: tuple[Offer, ...], own: tuple[str, ...], instead: tuple[Offer, ...], store: Store
) -> tuple[Offer, ...]:
    """An env's `added` tools as one session shows them.

    The offers `instead` take the places of the family's `own` tools. A description that the agent has stored for a
    tool replaces the original.
    """
    replacing = dict(zip(own, instead, strict=False))
    offers = [replacing.get(offer.tool, offer) for offer in added]
    return tuple([o._replace(description=store.skills.get(DESCRIBED + o.shown, o.description)) for o in offers])


def _shown_as(offer: Offer) -> Tool:
    original = OWN_TOOLS[offer.tool]
    original.signature.schema()  # It is built once, and shared by the copies.
    signature = copy.copy(original.signature)
    signature.summary, signature.called = offer.description or signature.summary, offer.shown
    return original._replace(name=offer.shown, signature=signature)


class Workspace:
    """What a tool of your own can see and do."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self.refused = False
        """Whether a tool that it called has failed."""

    @property
    def now(self) -> str:
        """The simulated time, in ISO 8601."""
        return clock.iso(self._transaction.state.now, self._transaction.zone)

    def call(self, name: str, /, **arguments: Any) -> str:
        """Use another tool, under the agent's permissions. Gives what the agent would read, even if it is an error."""
        changes = len(self._transaction.state.journal)
        outcome = within(self._transaction, Call(name, arguments))
        if name in self._transaction.tools and self._transaction.tools[name].kind == "write":
            self.refused |= len(outcome.state.journal) == changes
        else:  # To look for something and not find it may be part of the work.
            self.refused |= outcome.error not in ("", "not_found")
        return outcome.text

    def done(self, name: str) -> list[dict[str, Any]]:
        """The arguments of each call of this `write` tool so far in the session."""
        return [
            {**change.after} for change in self._transaction.state.journal if (change.app, change.key) == ("own", name)
        ]


def record(transaction: Transaction, name: str, arguments: dict[str, Any]) -> None:
    """Make a call an effect, under the name that its tool was registered with."""
    transaction.set(journal=(*transaction.state.journal, Change("own", name, None, arguments)))


def _as_recorded(function: Callable[..., object], arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments with defaults filled in, and with sets sorted so that the state is the same in every process."""
    bound = inspect.signature(function).bind(None, **arguments)
    bound.apply_defaults()
    _, *named = bound.arguments.items()
    return {name: sorted(x, key=str) if isinstance(x, set | frozenset) else copy.deepcopy(x) for name, x in named}


def _only_reads(change: Change) -> bool:
    return bool(change.app == "mail" and change.before and change.before._replace(unread=False) == change.after)


def within(transaction: Transaction, made: Call) -> Outcome:
    """Make a call as part of another. It takes its time and counts against a call limit, but costs no step."""
    outcome = step(transaction.state._replace(steps=transaction.state.steps - 1), made, transaction.tools)
    transaction.state = outcome.state
    return outcome


def register_tool(kind: Literal["read", "write"]) -> Callable[[F], F]:
    """Make a tool of `function(workspace, **arguments)`, which returns what the agent reads.

    Its type hints and docstring are its schema, and a `ValueError` is the agent's mistake. A call of a `write` tool is
    an effect that a session can expect, unless it changes the workspace through other tools, or is refused by one.
    The function is returned as it was. Give it, or its name, to the `tools` keyword of an environment.

    Args:
        kind: `"write"` if a call changes something, and `"read"` if it only looks.

    Example:
        >>> @past_env.register_tool("write")
        ... def order_lunch(workspace, dish: str, portions: int = 1) -> str:
        ...     "Order lunch for the user."
        ...     return f"Ordered: {portions} x {dish}."
        >>> env = gym.make("PastWorkspace-v0", tools=[order_lunch])
        >>> observation, info = env.reset(seed=0)
        >>> env.step({"name": "order_lunch", "arguments": {"dish": "soup"}})[0]["text"]
        'Ordered: 1 x soup.'
    """
    require_known("kind of tool", kind, ("read", "write"))

    def register(function: F) -> F:
        @wraps(function)
        def run(transaction: Transaction, /, **arguments: Any) -> str:
            changes = len(transaction.state.journal)
            workspace = Workspace(transaction)
            given = _as_recorded(function, arguments)
            try:
                result = str(function(workspace, **arguments))
            except ValueError as error:
                raise ToolError("invalid_arguments", str(error)) from None
            failed = workspace.refused or result.startswith("Error:")
            if kind == "write" and not failed and all(map(_only_reads, transaction.state.journal[changes:])):
                record(transaction, function.__name__, given)
            return result

        add_tool(tool(kind)(run))
        return function

    return register


def add_tool(new: Tool) -> Tool:
    """Enter a tool in `OWN_TOOLS`. It replaces a user's earlier tool of that name, but never one of this package."""
    ours = new.name in OWN_TOOLS and OWN_TOOLS[new.name].run.__module__.startswith("past_env.")
    if ours or new.name in TOOLS or not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", new.name):
        raise UsageError(f"{quoted(new.name)} cannot name a tool. Use small letters, digits and _, and a new name.")
    if not new.signature.summary:
        raise UsageError(f"The tool {new.name} needs a docstring, which is what an agent is told of it.")
    if untyped := [name for name in new.signature.names if name not in new.run.__annotations__]:
        raise UsageError(f"The argument {untyped[0]!r} of the tool {new.name} needs a type hint.")
    OWN_TOOLS[new.name] = new
    toolbox.cache_clear()
    return new


def tool_names(given: Any) -> tuple[str, ...]:
    """The names of registered tools, given as names or functions, alone or in a list."""
    listed = [given] if isinstance(given, str | Tool) or callable(given) else given
    if not isinstance(listed, Iterable) or isinstance(listed, Mapping):
        raise UsageError(f"'tools' takes the names or functions of registered tools, not {quoted(given)}.")
    names: tuple[Any, ...] = tuple([getattr(one, "__name__", getattr(one, "name", one)) for one in listed])
    for name in names:
        require_known("added tool", name, OWN_TOOLS)
    return names
