"""What a memory design or a mechanism can do around the model."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, Protocol, TypeVar

from past_env.engine.calls import Call, Garbled, call
from past_env.language import tool_output

T = TypeVar("T")
Play = Generator[Call | Garbled, str, T]
"""Yields calls to the environment, each of which costs a step, and is sent their results."""
Proceed = Callable[[Call], Play[str]]
Schema = dict[str, Any]

WRITES = ("memory_save", "memory_update", "memory_delete", "skill_write", "skill_patch", "skill_delete")
LASTING = (
    "rules, preferences, corrections, decisions and procedures, each with its exact values, what it applies to and any "
    "end date. Leave out hearsay, small talk and what held for this task alone"
)


class Host(Protocol):
    """The agent, as its parts see it."""

    opening: str
    today: str
    embedder: str
    in_hand: list[str]
    """The tools that the model has been given. There are none until the briefings are done."""

    @property
    def home(self) -> Path: ...

    def transcript(self) -> str:
        """This session so far."""

    def consult(self, task: str, material: str) -> str:
        """Ask the model something apart from the conversation, with no tools."""

    def carry_out(self, made: Call) -> Play[str]:
        """Make a call as the model would, through all the parts."""

    def may(self, tool: str) -> bool: ...


class Part:
    instructions = ""

    def __init__(self, host: Host) -> None:
        self.host = host

    def briefing(self) -> Play[str]:
        """Text for the system prompt, before the model's first turn."""
        yield from ()
        return ""

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return offered

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        """The result of one of the model's calls."""
        return (yield from proceed(made))

    def close(self) -> None:
        """The session is over, so only the home can still be written to."""

    def notes(self) -> Play[dict[str, str]]:
        """Those that the model would be shown, by id."""
        if not self.host.may("memory_search"):
            return {}
        return tool_output.notes((yield from self.host.carry_out(call("memory_search"))))


def schema(name: str, description: str, required: int, /, **arguments: str) -> Schema:
    """A tool whose arguments are all text. The first few are required."""
    properties = {argument: {"type": "string", "description": hint} for argument, hint in arguments.items()}
    parameters = {"type": "object", "properties": properties, "required": list(arguments)[:required]}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def without(tools: list[Schema], *names: str) -> list[Schema]:
    return [tool for tool in tools if tool["function"]["name"] not in names]


def text_argument(made: Call, name: str) -> str:
    value = made.arguments.get(name)
    return "" if value is None else str(value).strip()


def section(title: str, text: str) -> str:
    return f"# {title}\n{text}" if text.strip() else ""


def lines_of(answer: str) -> list[str]:
    """The items of a list that a model wrote."""
    lines = [line.strip().removeprefix("- ").removeprefix("* ") for line in answer.splitlines()]
    return [line for line in lines if line.strip(". ").lower() not in ("", "none", "nothing")]
