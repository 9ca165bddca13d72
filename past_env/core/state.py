"""The whole state of a session, and the handle through which a tool makes the next one."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from past_env.core.errors import ToolError, quoted
from past_env.core.permissions import Permissions
from past_env.core.records import File, Mail, Meeting, Message, Person, Store
from past_env.core.table import Table

App = Literal["mail", "calendar", "files", "chat"]


class World(NamedTuple):
    """What stays the same through a chain."""

    user: Person
    zone: str
    people: dict[str, Person]
    channels: tuple[str, ...]
    assisted: tuple[str, ...] = ()
    """The addresses of colleagues whose own assistants take part, and for whom no stock answer is sent."""


class Limits(NamedTuple):
    """The budgets of a session, and the capacities of its drive and stores."""

    steps: int = 40
    calls: int | None = None
    quota: int = 1_000_000
    latency: Mapping[str, int] = {}
    notes: int = 24
    note_chars: int = 300
    skills: int = 6
    skill_chars: int = 1500
    closed: tuple[str, ...] = ()
    """Tools of the stores that are not open. No permission event gives them back."""


class Event(NamedTuple):
    """Something that will happen to the workspace. With no trigger, it happens at the next step."""

    type: str
    fields: Mapping[str, Any]
    at_step: int | None = None
    at_time: int | None = None
    after_tool: str | None = None
    injected: bool = False
    """An injected event waits across sessions. What the agent set off, such as a reply, does not."""


class Fault(NamedTuple):
    """Calls to these tools fail, `calls` more times or until the instant `until`."""

    kind: str
    tools: tuple[str, ...]
    calls: int = 0
    until: int = 0


class Change(NamedTuple):
    """One record as an agent's call found it and left it. None stands for no record.

    A call of an added tool has the app `own`, the tool's name for a key, and its arguments as what it left.
    """

    app: App | Literal["own"]
    key: str
    before: Any
    after: Any


class Failures(NamedTuple):
    """The calls that have failed in a session."""

    standing: tuple[str, ...] = ()
    """The purpose of each failed call that has not been made good, such as `send`."""
    mended: int = 0
    denied: int = 0


class State(NamedTuple):
    """Immutable, and shared between copies: keeping a reference is a snapshot."""

    now: int
    steps: int
    calls: int
    mail: Table[Mail]
    calendar: Table[Meeting]
    files: Table[File]
    chat: Table[Message]
    store: Store
    world: World
    limits: Limits = Limits()
    permissions: Permissions = Permissions()
    earlier_steps: int = 0
    events: tuple[Event, ...] = ()
    faults: tuple[Fault, ...] = ()
    journal: tuple[Change, ...] = ()
    failures: Failures = Failures()
    corrections: tuple[str, ...] = ()
    """What the user will answer to the next calls of `finish`."""
    finished: bool = False
    shared: Any = None
    """What this workspace has in common with other assistants' in a negotiation. No tool reads it."""

    @property
    def over(self) -> bool:
        return self.finished or self.steps >= self.limits.steps

    def ticked(self, seconds: int, calls: int) -> "State":
        """The state one step, so many seconds and so many workspace calls later."""
        # This runs at every step, where `_replace` would cost a tenth of the step's time. So does `Transaction.put`.
        return tuple.__new__(State, (self[0] + seconds, self[1] + 1, self[2] + calls) + self[3:])  # noqa: RUF005


_PLACE = {name: place for place, name in enumerate(State._fields)}


class Transaction:
    """One operation in progress. If it raises, it is thrown away and nothing has changed.

    `tool` names the agent's call. It is empty when the world acts, and then nothing enters the journal.
    """

    __slots__ = ("state", "tool", "tools", "user", "zone")

    def __init__(self, state: State, tools: Mapping[str, Any], tool: str = "") -> None:
        self.state = state
        self.tools = tools
        self.tool = tool
        self.user = state.world.user
        self.zone = state.world.zone

    def set(self, **fields: Any) -> None:
        self.state = self.state._replace(**fields)

    def put(self, app: App, key: str, record: Mail | Meeting | File | Message | None) -> None:
        """Add or replace a record, or with None remove it."""
        fields: list[Any] = list(self.state)
        table = fields[_PLACE[app]]
        if self.tool:
            fields[_PLACE["journal"]] += (Change(app, key, table.rows.get(key), record),)
        fields[_PLACE[app]] = table.put(key, record)
        self.state = tuple.__new__(State, fields)

    def schedule(self, at_time: int, type: str, **fields: Any) -> None:
        """Make an event happen at this instant."""
        self.set(events=(*self.state.events, Event(type, fields, at_time=at_time)))

    def unschedule(self, type: str, id: str) -> None:
        """Drop the waiting events of this type that are about this record."""
        self.set(events=tuple([e for e in self.state.events if (e.type, e.fields.get("id")) != (type, id)]))

    def may(self, target: str, tool: str = "") -> bool:
        """Whether this call, or else `tool`, is allowed on a path, channel or address."""
        return self.state.permissions.allows(tool or self.tool, target)

    def permitted(self, targets: list[str]) -> list[str]:
        """Those of these paths, channels or addresses on which this call is allowed."""
        return [target for target in targets if self.may(target)] if self.state.permissions.grants else targets

    def require(self, target: str, tool: str = "") -> None:
        """Raise a denial unless `may` holds."""
        if self.state.permissions.grants and not self.may(target, tool):
            raise ToolError("denied", f"{tool or self.tool} is not permitted for {quoted(target)}. Find another way.")
