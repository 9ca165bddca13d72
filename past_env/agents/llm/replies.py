"""Reading a server's answer, from either API, as a chat message with its token counts."""

import json
import re
from typing import Any, NamedTuple

from past_env.agents.llm.faults import Cause, Fault, cause_of

Message = dict[str, Any]
"""One message in the format of chat completions, which is how conversations are kept for both APIs."""

RESPONSE_ITEMS = "response_items"
"""The key of an assistant message that holds the Responses API's own output, with the model's encrypted reasoning."""

_OUT_OF_TOKENS = re.compile(r"length|max_?(output_?|new_?)?tokens|context_window|token_limit", re.IGNORECASE)
_FILTERED = re.compile(r"filter|safety|recitation|prohibited|blocklist|spii|sensitive|guardrail|refusal", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"error|abort|cancel|fail|timeout|insufficient_system_resource", re.IGNORECASE)


class Tokens(NamedTuple):
    """What a server counted for one request. None stands for a count that it did not give."""

    input: int | None = None
    """This includes the cached tokens."""
    cached_input: int | None = None
    output: int | None = None
    """This includes the reasoning tokens."""


class Reply(NamedTuple):
    message: Message
    tokens: Tokens = Tokens()
    out_of_tokens: bool = False
    filtered: bool = False

    @property
    def cut_off(self) -> bool:
        return self.out_of_tokens or self.filtered


def read_answer(status: int, text: str) -> Reply | Fault:
    """The reply in an HTTP answer, or else what is wrong with it."""
    if status >= 300:
        return Fault(cause_of(status, text), status, text)
    try:
        data = sendable(json.loads(text, parse_constant=lambda name: None))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        return Fault(Cause.NOT_AN_API, status, text)
    if data.get("error"):
        return _fault_in_a_success(data["error"])
    if isinstance(data.get("output"), list):
        return _read_response(data)
    choices = objects(data.get("choices"))
    return _read_choice(choices[0], _tokens(data)) if choices else _fault_in_a_success(data)


def sendable(data: Any) -> Any:
    """A copy of JSON data with `?` for each half of a surrogate pair, which UTF-8 cannot encode."""
    return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))


def objects(value: object) -> list[dict[str, Any]]:
    """The JSON objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def content_text(content: object) -> str:
    """The text of a message's content, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text") or part.get("refusal") or "") for part in objects(content))


def items_text(items: list[dict[str, Any]]) -> str:
    """All that the model said in words, in the output of the Responses API."""
    return "\n\n".join(content_text(item.get("content")) for item in items if item.get("type") == "message")


def _read_choice(choice: dict[str, Any], tokens: Tokens) -> Reply | Fault:
    reason = f"{choice.get('finish_reason') or ''} {choice.get('native_finish_reason') or ''}".strip()
    if choice.get("error") or _BROKEN_OFF.search(reason) or "malformed" in reason.lower():
        return _fault_in_a_success(choice.get("error") or {"finish_reason": reason})
    reply = Reply(
        _object(choice.get("message")),
        tokens,
        out_of_tokens=bool(_OUT_OF_TOKENS.search(reason)),
        filtered=bool(_FILTERED.search(reason)),
    )
    return reply if reply.cut_off or isinstance(choice.get("message"), dict) else _fault_in_a_success(choice)


def _read_response(response: dict[str, Any]) -> Reply | Fault:
    status, items = response.get("status") or "completed", objects(response["output"])
    if status not in ("completed", "incomplete"):
        return _fault_in_a_success({"status": status})
    calls = [
        {"id": item.get("call_id"), "function": {"name": item.get("name"), "arguments": item.get("arguments")}}
        for item in items
        if item.get("type") == "function_call"
    ]
    message = {"role": "assistant", "content": items_text(items), "tool_calls": calls, RESPONSE_ITEMS: items}
    incomplete = any(part.get("status") == "incomplete" for part in (response, *items))
    filtered = bool(_FILTERED.search(str(response.get("incomplete_details"))))
    return Reply(message, _tokens(response), out_of_tokens=incomplete and not filtered, filtered=filtered)


def _fault_in_a_success(error: object) -> Fault:
    """A gateway that has already sent the status 200 may give the real one as the error's code."""
    code, text = _object(error).get("code"), json.dumps(error, ensure_ascii=False)
    status = code if isinstance(code, int) and 400 <= code < 600 else 200
    return Fault(cause_of(status, text), status, text)


def _tokens(answer: dict[str, Any]) -> Tokens:
    usage = _object(answer.get("usage"))
    details = _object(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
    read = _count(usage, "prompt_tokens", "input_tokens")
    cached = _count({**usage, **details}, "cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens")
    written, total = _count(usage, "completion_tokens", "output_tokens"), _count(usage, "total_tokens")
    if read is not None and cached is not None and cached > read:  # This server counts the two apart.
        read += cached
    if read is not None and total is not None:  # Gemini counts reasoning in the total alone.
        written = max(written or 0, total - read)
    return Tokens(read, cached, written)


def _count(usage: dict[str, Any], *names: str) -> int | None:
    return next((usage[name] for name in names if isinstance(usage.get(name), int) and usage[name] >= 0), None)


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
