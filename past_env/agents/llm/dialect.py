"""Writing a request in the form that a model's server wants: chat completions, or OpenAI's Responses API."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from past_env.agents.llm.component import Schema
from past_env.agents.llm.replies import RESPONSE_ITEMS, Message, items_text

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
"""The names of the limit on a reply's length."""
NEEDS_RESPONSES = re.compile(
    r"/responses\b|\bresponses['\"`]?[ _-](api|endpoint)|unsupported_api_for_model"
    r"|chat.?completions?\b.{0,20}(not work with|not supported (for|by|with)) (the specified|this) model",
    re.IGNORECASE,
)
_NEEDS_NEWER_LIMIT = re.compile(
    r"max_completion_tokens|unsupported.{0,20}max_tokens|max_tokens.{0,10}not supported", re.I
)
_ABOUT_A_VALUE = re.compile(r"too (large|big|high)|at most|exceed|less than|greater than|<=", re.IGNORECASE)
_NO_ENCRYPTION = re.compile(r"encrypted.content.{0,20}not supported|\binclude\b", re.IGNORECASE)


class Dialect(NamedTuple):
    """How to write requests for one model. It begins as the commonest form, and follows the server's refusals."""

    responses: bool = False
    max_completion_tokens: bool = False
    """Whether chat completions need that name in place of `max_tokens`."""
    encrypted_reasoning: bool = True
    """Whether to ask the Responses API for reasoning to send back. Models that do not reason may refuse."""

    @property
    def path(self) -> str:
        return "/responses" if self.responses else "/chat/completions"

    def body(self, fields: dict[str, Any], messages: list[Message], tools: list[Schema] | None) -> dict[str, Any]:
        """The request for a conversation. `fields` are the model's name and the user's settings."""
        if self.responses:
            return self._responses_body(fields, messages, tools)
        body = {**fields, "messages": messages}
        if self.max_completion_tokens and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if tools:
            body["tools"] = tools
        return body

    def corrected(self, refusal: str, fields: dict[str, Any], may_change_api: bool) -> "Dialect":
        """The dialect that a refusal asks for, or this one if it asks for none."""
        if self.responses:
            return self._replace(encrypted_reasoning=False) if _NO_ENCRYPTION.search(refusal) else self
        if may_change_api and NEEDS_RESPONSES.search(refusal):
            return self._replace(responses=True)
        if "max_tokens" in fields and _NEEDS_NEWER_LIMIT.search(refusal) and not _ABOUT_A_VALUE.search(refusal):
            return self._replace(max_completion_tokens=True)
        return self

    def _responses_body(
        self, fields: dict[str, Any], messages: list[Message], tools: list[Schema] | None
    ) -> dict[str, Any]:
        # Nothing is stored on the server, so a request can be repeated, and no state can pass between sessions.
        body: dict[str, Any] = {"store": False}
        if self.encrypted_reasoning:
            body["include"] = ["reasoning.encrypted_content"]
        body |= {"max_output_tokens" if name in TOKEN_LIMITS else name: value for name, value in fields.items()}
        if "reasoning_effort" in body:
            body["reasoning"] = {"effort": body.pop("reasoning_effort"), **body.get("reasoning", {})}
        body["input"] = [item for message in messages for item in _as_items(message)]
        if tools:  # This API makes schemas strict by default, and then every optional argument is required.
            body["tools"] = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
        return body


def _as_items(message: Message) -> Iterator[dict[str, Any]]:
    """A chat message as input of the Responses API."""
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        return
    calls = [
        {"type": "function_call", "call_id": call["id"], **call["function"]} for call in message.get("tool_calls", ())
    ]
    items = message.get(RESPONSE_ITEMS, [])
    calls_in_items = [item for item in items if item.get("type") == "function_call"]
    if items and len(calls_in_items) == len(calls) and items_text(items).strip() == message["content"]:
        # OpenAI wants each piece of reasoning followed by the very item that it led to.
        for item in items:
            yield {**item, **calls.pop(0)} if item.get("type") == "function_call" else item
        return
    # The message is not what the server sent: its calls were read from its text, or some text was left out.
    yield from (item for item in items if item.get("type") == "reasoning")
    if message["content"] or not calls:
        yield {"role": message["role"], "content": message["content"]}
    yield from calls
