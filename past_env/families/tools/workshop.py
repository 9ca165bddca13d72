"""Tools with which an agent improves its tools. What they make is data, kept in the store among the skills."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator

from past_env.core.errors import ToolError, quoted, suggestion
from past_env.core.state import Transaction
from past_env.core.tool import tool
from past_env.engine.calls import Call, as_data
from past_env.engine.toolbox import DESCRIBED, add_tool, within

MACRO, PLACEHOLDER = "macro ", "{input}"
MOST_STEPS = 10
Json = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, str) else json.dumps(value))]


@add_tool
@tool("store")
def tool_describe(transaction: Transaction, name: str, description: str) -> str:
    """Rewrite the description of a depot tool. Later sessions show yours in its place."""
    if name not in (known := [one for one in transaction.tools if one.startswith("depot_")]):
        raise ToolError("not_found", f"There is no depot tool {quoted(name)}. {suggestion(name, known)}")
    if not 0 < len(description.strip()) <= transaction.state.limits.note_chars:
        raise ToolError("limit", f"A description has 1 to {transaction.state.limits.note_chars} characters.")
    _keep(transaction, DESCRIBED + name, description.strip())
    return f"Later sessions will show that for {name}."


@add_tool
@tool("store")
def macro_save(transaction: Transaction, name: str, steps: Json) -> str:
    """Save several calls as a macro, which lasts into later sessions and runs as one step.

    steps: a JSON list of {"name": ..., "arguments": {...}}, in which {input} stands for what macro_run is given
    """
    limits, macros, name = transaction.state.limits, _macros(transaction), name.strip()
    if not (0 < len(name) <= 60 and name.isprintable()):
        raise ToolError("invalid_arguments", "'name' should be one line of 1 to 60 characters.")
    if len(steps) > limits.skill_chars or (name not in macros and len(macros) >= limits.skills):
        raise ToolError("limit", f"There is room for {limits.skills} macros of {limits.skill_chars} characters each.")
    _keep(transaction, MACRO + name, f"[{', '.join(made.json() for made in _calls(transaction, steps))}]")
    return f"Saved macro {name}."


@add_tool
@tool("store")
def macro_list(transaction: Transaction) -> str:
    """List the macros that you saved in this and earlier sessions."""
    macros = _macros(transaction)
    return "\n".join([f"Macros: {len(macros) or 'none'}.", *(f"{name} | {steps}" for name, steps in macros.items())])


@add_tool
@tool("store")  # Or looking for a macro in an empty store would cost recovery, and so make a Δ.
def macro_run(transaction: Transaction, name: str, input: str = "") -> str:
    """Run a macro, under your own permissions. It stops at the first call that fails."""
    if (steps := _macros(transaction).get(name.strip())) is None:
        raise ToolError("not_found", f"There is no macro {quoted(name)}. macro_list shows their names.")
    results = []
    for number, made in enumerate(_calls(transaction, steps), 1):
        filled = Call(made.name, {key: _filled(value, input) for key, value in made.arguments.items()})
        outcome = within(transaction, filled)
        results.append(f"{number}. {made.name}: {outcome.text}")
        if outcome.error:
            return "\n".join([*results, "The macro stopped there. The calls before that one stand."])
    return "\n".join(results)


def _calls(transaction: Transaction, steps: str) -> list[Call]:
    """Only tools that act on the workspace, so a macro can neither run a macro nor end the session."""
    try:
        listed = json.loads(steps)
    except (ValueError, RecursionError):
        listed = None
    if not (isinstance(listed, list) and 0 < len(listed) <= MOST_STEPS):
        raise ToolError("invalid_arguments", f"'steps' should be a JSON list of 1 to {MOST_STEPS} calls.")
    calls = []
    for number, made in enumerate(map(as_data, listed), 1):
        if not isinstance(made, Call):
            raise ToolError("invalid_arguments", f"Step {number}: {made.message}")
        if getattr(transaction.tools.get(made.name), "kind", "") not in ("read", "write"):
            raise ToolError("invalid_arguments", f"Step {number}: {quoted(made.name)} is no tool of the workspace.")
        calls.append(made)
    return calls


def _filled(value: Any, given: str) -> Any:
    if isinstance(value, list):
        return [_filled(item, given) for item in value]
    return value.replace(PLACEHOLDER, given) if isinstance(value, str) else value


def _macros(transaction: Transaction) -> dict[str, str]:
    skills = transaction.state.store.skills
    return {name.removeprefix(MACRO): steps for name, steps in skills.items() if name.startswith(MACRO)}


def _keep(transaction: Transaction, name: str, text: str) -> None:
    store = transaction.state.store
    transaction.set(store=store._replace(skills=dict(sorted({**store.skills, name: text}.items()))))
