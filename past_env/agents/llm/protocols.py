"""How tools are offered to a model, and how its calls are read: natively, or as JSON in plain text."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from past_env.agents.llm.endpoint import Message
from past_env.agents.llm.parts import Schema
from past_env.engine.calls import Call, Garbled, as_data

_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)
_REASONING = ("reasoning_content", "reasoning", "reasoning_details")
_MOST_BRACES = 200


class Turn(NamedTuple):
    message: Message
    """As it goes back to the server."""
    calls: list[tuple[str, Call | Garbled]]
    """Each with its id."""
    text: str


class Native:
    def offer(self, tools: list[Schema]) -> tuple[str, list[Schema] | None]:
        """What to add to the system prompt, and what to send as tools."""
        return "", tools

    def read(self, message: Message, number: int) -> Turn:
        """Servers differ in nearly every field, so the message is built anew."""
        text, given = text_of(message), message.get("tool_calls")
        given = [made for made in given if isinstance(made, dict)] if isinstance(given, list) else []
        # A server with no parser for its model leaves the calls in the text.
        actions = [as_data(made) for made in given] or list(_written_calls(text))
        ids = [made.get("id") for made in given]
        if not (ids and all(isinstance(key, str) and key for key in ids) and len({*ids}) == len(ids)):
            ids = [f"call{number:03}{index:02}" for index in range(len(actions))]
        calls = [(str(key), action) for key, action in zip(ids, actions, strict=True)]
        kept: Message = {"role": "assistant", "content": text if given or not calls else ""}
        kept |= {key: message[key] for key in _REASONING if message.get(key)}
        repeated = [as_tool_call(*made) for made in calls]
        for ours, theirs in zip(repeated, given, strict=False):  # Some servers sign a call, and want that back.
            ours |= {"extra_content": theirs["extra_content"]} if theirs.get("extra_content") else {}
        return Turn(kept | ({"tool_calls": repeated} if calls else {}), calls, text)

    def results(self, results: list[tuple[str, str]]) -> list[Message]:
        return [{"role": "tool", "tool_call_id": key, "content": text} for key, text in results]


class Text:
    def offer(self, tools: list[Schema]) -> tuple[str, list[Schema] | None]:
        how = 'To call a tool, write {"name": "tool_name", "arguments": {...}} on a line of its own. ? marks an option.'
        return "\n".join([how, *(_line(tool["function"]) for tool in tools)]), None

    def read(self, message: Message, number: int) -> Turn:
        text = text_of(message).partition("\nResult:")[0]  # What follows a result that it made up is void.
        return Turn({"role": "assistant", "content": text}, [("", made) for made in _written_calls(text)], text)

    def results(self, results: list[tuple[str, str]]) -> list[Message]:
        return [{"role": "user", "content": "\n\n".join(f"Result: {text}" for _, text in results)}]


def text_of(message: Message) -> str:
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    text = _THINKING.sub("", content).strip() if isinstance(content, str) else ""
    return text.encode(errors="replace").decode()  # Half a surrogate pair could not be sent back.


def as_tool_call(key: str, action: Call | Garbled) -> dict[str, Any]:
    """Arguments that were cut off are not repeated, since some servers then refuse every later request."""
    name = re.sub(r"[^\w-]", "_", action.name or "unknown", flags=re.ASCII)[:64]
    arguments = json.dumps(action.arguments if isinstance(action, Call) else {}, ensure_ascii=False)
    return {"id": key, "type": "function", "function": {"name": name, "arguments": arguments}}


def _written_calls(text: str) -> Iterator[Call | Garbled]:
    """Whatever fences or tags are around them."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for start in [found.start() for found in re.finditer(r'\{\s*"', text)][:_MOST_BRACES]:
        if start < end:
            continue
        try:
            value, stop = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            if re.match(r'\{\s*"name"', text[start:]):
                yield as_data(text[start:])
                return
            continue
        if "name" in value:
            end = stop
            yield as_data({"arguments" if key == "parameters" else key: item for key, item in value.items()})


def _line(function: Schema) -> str:
    properties, required = function["parameters"]["properties"], function["parameters"].get("required", ())
    hints = {
        name: schema.get("description") or ", ".join(schema.get("enum", ())) for name, schema in properties.items()
    }
    names = [name + "?" * (name not in required) + f" ({hint})" * bool(hint) for name, hint in hints.items()]
    return f"{function['name']}({', '.join(names)}): {function['description']}"
