"""One step: permission, validation, the tool, the clock, and the events that are due."""

from collections.abc import Mapping
from typing import NamedTuple

from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import ToolError, quoted, suggestion
from past_env.core.state import State, Transaction
from past_env.core.tool import Tool
from past_env.engine.access import offered
from past_env.engine.calls import Call, read_arguments, read_name
from past_env.engine.event_queue import fire
from past_env.engine.recovery import counted

LONGEST_OBSERVATION = 16_000
_new = tuple.__new__
"""A named tuple's own constructor takes three times as long, which shows at every step."""
_CUT = "\n[Cut here: the rest does not fit in one observation.]"
_SECONDS_OF_A_MISTAKE = 5
_WORKSPACE = ("read", "write")
_FAULTS = {
    "timeout": "{tool} timed out and did nothing. Try again.",
    "rate_limit": "{tool} is rate limited and did nothing. {retry}",
    "outage": "The service behind {tool} is down and did nothing. {retry}",
    "malformed": '{{"status": 200, "result": {{"{tool}": [{{"id": "\ufffd\ufffd',
}


class Outcome(NamedTuple):
    """The result of a step: the next state, what the agent reads, and the error's code if there was one."""

    state: State
    text: str
    error: str
    call: Call | None
    """The call as it was understood, if it was."""


def step(state: State, action: object, tools: Mapping[str, Tool] = TOOLS) -> Outcome:
    """The state after an action. This never raises: a mistake costs a step and changes no record."""
    tool = call = None
    error = ""
    seconds = _SECONDS_OF_A_MISTAKE
    limits = state.limits
    try:
        name, arguments = read_name(action)
        tool = tools.get(name) or _no_such_tool(name, tools)
        seconds = limits.latency.get(name, tool.seconds)
        if state.permissions.grants or name in limits.closed or limits.calls is not None:
            _require_access(state, tool)
        call = _new(Call, (name, read_arguments(arguments)))
        valid = tool.signature.validate(call.arguments)
        if state.faults:
            state, fault = _meet_fault(state, tool)
            if fault:
                raise fault
        transaction = Transaction(state, tools, name)
        text = tool.run(transaction, **valid)
        state = transaction.state
    except ToolError as mistake:
        error = mistake.code
        text = str(mistake) if error == "malformed" else f"Error: {mistake}"
    if tool and (error or state.failures.standing):
        state = state._replace(failures=counted(state.failures, tool, error))
    uses_a_call = tool is not None and tool.kind in _WORKSPACE and error != "denied"
    state = state.ticked(seconds, calls=1 if uses_a_call else 0)
    if state.events and not state.over:
        state, text = notify(state, text, tool.name if tool and not error else "", tools)
    if len(text) > LONGEST_OBSERVATION:
        text = _fitted(text, LONGEST_OBSERVATION)
    return _new(Outcome, (state, text, error, call))


def notify(state: State, text: str, called: str, tools: Mapping[str, Tool]) -> tuple[State, str]:
    """Fire the events that are due, and put their notifications under the text."""
    state, notifications = fire(state, called, tools)
    return state, with_notifications(text, notifications)


def with_notifications(text: str, notifications: list[str]) -> str:
    """The text with these notifications under it."""
    if not notifications:
        return text
    notices = "\n".join(f"Notification: {line}" for line in notifications)
    return with_footer(text, _fitted(notices, LONGEST_OBSERVATION // 5))


def with_footer(text: str, footer: str) -> str:
    """The text, cut if need be so that the whole footer fits under it in one observation."""
    return f"{_fitted(text, LONGEST_OBSERVATION - len(footer) - 2)}\n\n{footer}"


def garbled(tool: str) -> str:
    """What a `malformed` fault gives."""
    return _FAULTS["malformed"].format(tool=tool)


def _no_such_tool(name: str, tools: Mapping[str, Tool]) -> Tool:
    raise ToolError("unknown_tool", f"There is no tool {quoted(name)}. {suggestion(name, tools)}")


def _require_access(state: State, tool: Tool) -> None:
    if not offered(state, tool.name):
        raise ToolError("denied", f"{tool.name} is not permitted now. Use another tool, or finish.")
    if (limit := state.limits.calls) is not None and state.calls >= limit and tool.kind in _WORKSPACE:
        raise ToolError("denied", f"All {limit} workspace calls of this session are used up. Call finish.")


def _meet_fault(state: State, tool: Tool) -> tuple[State, ToolError | None]:
    """The error of the first fault that is in force for this tool, if any, and the state with that call counted."""
    for index, fault in enumerate(state.faults):
        if tool.name in fault.tools and (fault.calls or state.now < fault.until):
            faults = (*state.faults[:index], fault._replace(calls=max(0, fault.calls - 1)), *state.faults[index + 1 :])
            minutes = -((state.now - fault.until) // clock.MINUTE)
            retry = f"Wait {minutes} min and try again." if minutes > 0 else "Try again."
            message = _FAULTS[fault.kind].format(tool=tool.name, retry=retry)
            return state._replace(faults=faults), ToolError(fault.kind, message)
    return state, None


def _fitted(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - len(_CUT)] + _CUT
