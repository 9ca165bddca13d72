"""Events as data: checking them when they are given, and putting them in a state."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from past_env.apps import TOOLS
from past_env.apps.files import clean_path
from past_env.core.errors import ToolError, UsageError, require_known
from past_env.core.signature import Signature
from past_env.core.state import Event, State
from past_env.engine.access import grants, tools_matching
from past_env.engine.calls import read_arguments
from past_env.engine.event_handlers import INJECTABLE, Positive, moment

_SIGNATURES = {type: Signature(handler) for type, handler in INJECTABLE.items()}


def _triggers(_: None, at_step: Positive | None = None, at_time: str = "", after_tool: str = "") -> None:
    """The keys that say when an event happens."""


_TRIGGERS = Signature(_triggers)


class Injection(NamedTuple):
    """A checked event that has no world yet, so its time is still text."""

    event: Event
    at_time: str

    def into(self, state: State) -> State:
        """The state with this event waiting in it."""
        return with_events(state, [self])

    def timed(self, state: State) -> Event:
        """The event, with its time read in this state's zone and counted from its present."""
        try:
            at_time = moment(self.at_time, state.now, state.world.zone) if self.at_time else None
        except ToolError as error:
            raise UsageError(f"Bad {self.event.type} event: {error}") from None
        return self.event._replace(at_time=at_time)

    def passing(self) -> "Injection":
        """The event as part of one session: it counts steps from there, and neither it nor its permissions last."""
        type = "passing permission" if self.event.type == "permission" else self.event.type
        return self._replace(event=self.event._replace(type=type, injected=False))


def with_events(state: State, injections: Iterable[Injection]) -> State:
    """The state with these events waiting in it."""
    return state._replace(events=(*state.events, *(injection.timed(state) for injection in injections)))


def read_event(data: object, tools: Collection[str] = TOOLS) -> Injection:
    """Check an event that a user gives as a dict."""
    if not isinstance(data, Mapping):
        raise UsageError('An event is a dict, such as {"type": "notice", "text": "Fire drill at noon."}.')
    type = data.get("type")
    require_known("event type", type, INJECTABLE)
    try:
        given = read_arguments({k: v.isoformat() if hasattr(v, "isoformat") else v for k, v in data.items()})
        type = given.pop("type")
        when = _TRIGGERS.validate({key: given.pop(key) for key in _TRIGGERS.names if given.get(key) is not None})
        fields = _SIGNATURES[type].validate(given)
        _check(type, {**fields, **when}, tools)
    except (ToolError, UsageError) as error:
        raise UsageError(f"Bad {type} event: {error}") from None
    event = Event(type, fields, when.get("at_step"), after_tool=when.get("after_tool") or None, injected=True)
    return Injection(event, when.get("at_time", ""))


def _check(type: str, fields: dict[str, Any], tools: Collection[str]) -> None:
    """Raise for any mistake in an event that can be found before there is a world."""
    if len(fields.keys() & _TRIGGERS.names) > 1:
        raise UsageError("Give one of at_step, at_time and after_tool, not several.")
    if "after_tool" in fields:
        require_known("tool", fields["after_tool"], tools)
    for key in fields.keys() & {"at_time", "start", "end"}:
        moment(fields[key], 0, "UTC")
    for pattern in fields.get("tool", ()):
        tools_matching(pattern, tools)
    if type == "permission" and not grants(fields.get("deny", ()) + fields.get("allow", ()), True, tools):
        raise UsageError("Give 'deny' or 'allow'.")
    if type == "calendar" and fields.get("action") != "cancel" and "start" not in fields:
        raise UsageError("'start' is missing.")
    if type == "file":
        clean_path(fields["path"])
