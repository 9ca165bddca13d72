"""The base of memory designs and mechanisms: what one may add to the prompt, the tools and the handling of calls."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, Protocol, TypeVar

from past_env.engine.calls import Call, Garbled, call
from past_env.language import tool_output

T = TypeVar("T")
Steps = Generator[Call | Garbled, str, T]
"""A generator that yields calls to the environment, each of which costs a step, and is sent their results."""
CallNext = Callable[[Call], Steps[str]]
"""Passes a call to the next component, or from the last one to the environment."""
Schema = dict[str, Any]
"""A tool as an OpenAI function schema."""

STORE_WRITES = ("memory_save", "memory_update", "memory_delete", "skill_write", "skill_patch", "skill_delete")
WHAT_TO_KEEP = (
    "rules, preferences, corrections, decisions and procedures, each with its exact values, what it applies to and any "
    "end date. Leave out hearsay, small talk and what held for this task alone"
)


class Session(Protocol):
    """What a component can see and do in the session that its agent is playing."""

    opening: str
    today: str
    """The session's date, as YYYY-MM-DD."""
    embedder: str
    """The name of the embedding model."""
    model_tools: list[str]
    """The names of the tools that the model has been given. It is empty while the system prompt is being written."""

    @property
    def home(self) -> Path:
        """The agent's folder, which is kept or emptied with the store."""

    def transcript(self) -> str:
        """The opening, and the model's calls and their results so far."""

    def ask_aside(self, task: str, material: str) -> str:
        """Ask the model something outside the conversation, with no tools. An answer that was cut off is empty."""

    def execute(self, action: Call) -> Steps[str]:
        """Make a call as the model would, through all the components."""

    def offers(self, tool: str) -> bool:
        """Whether the environment has this tool open now."""


class Component:
    """A memory design or a mechanism. Each method's default changes nothing."""

    instructions = ""
    """Fixed text for the system prompt."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def prompt_section(self) -> Steps[str]:
        """Text for the system prompt, worked out before the model's first turn."""
        yield from ()
        return ""

    def tools(self, offered: list[Schema]) -> list[Schema]:
        """The tools to give the model, in place of those offered."""
        return offered

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        """The result of one of the model's calls."""
        return (yield from call_next(action))

    def close(self) -> None:
        """Called when the session is over. The store is closed by then, but the home can still be written to."""

    def notes(self) -> Steps[dict[str, str]]:
        """The notes that the model would be shown, by id."""
        if not self.session.offers("memory_search"):
            return {}
        return tool_output.notes((yield from self.session.execute(call("memory_search"))))


def schema(name: str, description: str, required: int, /, **arguments: str) -> Schema:
    """A tool whose arguments are all text, given with their descriptions. The first `required` must be given."""
    properties = {argument: {"type": "string", "description": hint} for argument, hint in arguments.items()}
    parameters = {"type": "object", "properties": properties, "required": list(arguments)[:required]}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def without(tools: list[Schema], *names: str) -> list[Schema]:
    return [tool for tool in tools if tool["function"]["name"] not in names]


def text_argument(action: Call, name: str) -> str:
    """One argument of a call as text, which is empty if it was not given."""
    value = action.arguments.get(name)
    return "" if value is None else str(value).strip()


def section(title: str, text: str) -> str:
    """Text under a heading, for a prompt. With no text there is no heading."""
    return f"# {title}\n{text}" if text.strip() else ""


def list_items(answer: str) -> list[str]:
    """The items of a list that a model wrote."""
    lines = [line.strip().removeprefix("- ").removeprefix("* ") for line in answer.splitlines()]
    return [line for line in lines if line.strip(". ").lower() not in ("", "none", "nothing")]
