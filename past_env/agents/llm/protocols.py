"""The ways to offer tools to a model and read its calls: the API's own tool calls, JSON in text, or short lines."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from past_env.agents.llm.compact import HOW_TO_CALL, line_calls, short_signature
from past_env.agents.llm.component import Schema
from past_env.agents.llm.replies import RESPONSE_ITEMS, Message, content_text, objects
from past_env.agents.llm.written_calls import written_calls
from past_env.apps import TOOLS
from past_env.engine.calls import Call, Garbled, as_data

REASONING_KEYS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", RESPONSE_ITEMS)
"""Where servers put a model's reasoning. Some refuse a conversation in which it is not sent back."""
_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)


class ParsedReply(NamedTuple):
    message: Message
    """The reply as it is sent back to the server in later requests."""
    calls: list[tuple[str, Call | Garbled]]
    """Each call, after its id."""
    text: str


class NativeProtocol:
    """Tools and calls travel in the API's own fields."""

    def offer(self, tools: list[Schema]) -> tuple[str, list[Schema] | None]:
        """What to add to the system prompt, and what to send as tools."""
        return "", tools

    def read(self, message: Message, turn: int, tools: Sequence[Schema] = ()) -> ParsedReply:
        """Servers differ in nearly every field, so the message is built anew. `turn` numbers calls with no id."""
        text, given = text_of(message), objects(message.get("tool_calls")) or objects([message.get("function_call")])
        actions = [as_data(tool_call) for tool_call in given] or written_calls(text, tools)
        ids: list[Any] = [tool_call.get("id") for tool_call in given]
        if not (ids and all(isinstance(key, str) and key for key in ids) and len(set(ids)) == len(ids)):
            ids = [f"call{turn:03}{index:02}" for index in range(len(actions))]
        calls = list(zip(ids, actions, strict=True))
        kept = {"role": "assistant", "content": text if given or not calls else ""}
        kept |= {key: message[key] for key in REASONING_KEYS if message.get(key) is not None}
        if not calls:
            return ParsedReply(kept, calls, text)
        tool_calls = [as_tool_call(key, action) for key, action in calls]
        for ours, theirs in zip(tool_calls, given, strict=False):
            if theirs.get("extra_content"):  # Gemini signs a call, and wants the signature back.
                ours["extra_content"] = theirs["extra_content"]
        return ParsedReply({**kept, "tool_calls": tool_calls}, calls, text)

    def results(self, results: list[tuple[str, str]]) -> list[Message]:
        """The messages that answer a reply's calls, given each call's id and result."""
        return [{"role": "tool", "tool_call_id": key, "content": text} for key, text in results]


class TextProtocol:
    """For a model with no tool calls: the tools are listed in the system prompt, and it writes calls as JSON."""

    def offer(self, tools: list[Schema]) -> tuple[str, list[Schema] | None]:
        how = 'To call a tool, write {"name": "tool_name", "arguments": {...}} on a line of its own. ? marks an option.'
        return "\n".join([how, *(_signature(tool["function"]) for tool in tools)]), None

    def read(self, message: Message, turn: int, tools: Sequence[Schema] = ()) -> ParsedReply:
        text = text_of(message).partition("\nResult:")[0]  # What follows a result that the model made up is void.
        calls = self._calls(text, tools)
        if given := [as_data(tool_call) for tool_call in objects(message.get("tool_calls"))]:
            # A server has taken the calls out of the text, or a script gave them as data.
            calls, text = given, "\n".join(filter(None, [text, *map(self._written, given)]))
        kept: Message = {"role": "assistant", "content": text}
        if RESPONSE_ITEMS in message:
            kept[RESPONSE_ITEMS] = message[RESPONSE_ITEMS]
        return ParsedReply(kept, [("", action) for action in calls], text)

    def results(self, results: list[tuple[str, str]]) -> list[Message]:
        return [{"role": "user", "content": "\n\n".join(f"Result: {text}" for _, text in results)}]

    def _calls(self, text: str, tools: Sequence[Schema]) -> list[Call | Garbled]:
        return written_calls(text, tools)

    def _written(self, action: Call | Garbled) -> str:
        return action.json() if isinstance(action, Call) else f"{action.name}(?)"


class CompactProtocol(TextProtocol):
    """The shortest prompt: a built-in tool is only its signature, and the model writes a call as a line of Python."""

    def offer(self, tools: list[Schema]) -> tuple[str, list[Schema] | None]:
        return "\n".join([HOW_TO_CALL, *(_compact_signature(tool["function"]) for tool in tools)]), None

    def _calls(self, text: str, tools: Sequence[Schema]) -> list[Call | Garbled]:
        return line_calls(text, tools) or written_calls(text, tools)

    def _written(self, action: Call | Garbled) -> str:
        return str(action) if isinstance(action, Call) else super()._written(action)


ToolProtocol = NativeProtocol | TextProtocol
PROTOCOLS: dict[str, ToolProtocol] = {"native": NativeProtocol(), "text": TextProtocol(), "compact": CompactProtocol()}


def text_of(message: Message) -> str:
    """What an assistant message says, without the model's thinking."""
    return _THINKING.sub("", content_text(message.get("content") or message.get("refusal"))).strip()


def as_tool_call(key: str, action: Call | Garbled) -> dict[str, Any]:
    """An action as an OpenAI tool call. Unreadable arguments are left out, since some servers refuse them."""
    name = re.sub(r"[^\w-]", "_", action.name or "unknown", flags=re.ASCII)[:64]
    arguments = json.dumps(action.arguments if isinstance(action, Call) else {}, ensure_ascii=False)
    return {"id": key, "type": "function", "function": {"name": name, "arguments": arguments}}


def _signature(function: Schema) -> str:
    """A tool on one line, such as `mail_read(id (the mail)): Read a mail.`"""
    arguments = []
    for name, schema in function["parameters"]["properties"].items():
        shown = name if name in function["parameters"].get("required", ()) else f"{name}?"
        hint = schema.get("description") or ", ".join(schema.get("enum", ()))
        arguments.append(f"{shown} ({hint})" if hint else shown)
    return f"{function['name']}({', '.join(arguments)}): {function['description']}"


def _compact_signature(function: Schema) -> str:
    """A family's or a user's tool keeps its description, since its name alone may say nothing."""
    built_in = TOOLS.get(function["name"])
    is_built_in = built_in is not None and built_in.signature.summary == function["description"]
    return short_signature(function) if is_built_in else _signature(function)
