"""Reading an action, in any of the shapes that agents send, as a call."""

import json
import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from past_env.core.errors import ToolError

LARGEST_ACTION = 256 * 1024
DEEPEST_ACTION = 32
_SHAPE = 'Send {"name": "tool_name", "arguments": {...}}.'
_quote, _encode = json.encoder.encode_basestring, json.JSONEncoder(ensure_ascii=False).encode


class Call(NamedTuple):
    """A tool's name, and its arguments as plain JSON data."""

    name: str
    arguments: dict[str, Any]

    def action(self) -> dict[str, Any]:
        return {"name": self.name, "arguments": {**self.arguments}}

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={_encode(value)}' for key, value in self.arguments.items())})"

    def json(self) -> str:
        """The action as `json.dumps` writes it, but quicker for text, which most arguments are."""
        name, arguments = self
        fields = [f"{_quote(k)}: {_quote(v) if type(v) is str else _encode(v)}" for k, v in arguments.items()]
        return f'{{"name": {_quote(name)}, "arguments": {{{", ".join(fields)}}}}}'


class Garbled(NamedTuple):
    """An action that cannot be read, as plain data. A step refuses it just as it would the original."""

    name: str | None
    code: str
    message: str
    text: str
    """What it looked like."""

    def __str__(self) -> str:
        return self.text


def call(name: str, /, **arguments: Any) -> Call:
    return Call(name, arguments)


def as_data(action: object) -> Call | Garbled:
    """Any action in a form that can be stored or sent to another process, and that has the same effect."""
    name = None
    try:
        name, arguments = read_name(action)
        return Call(name, read_arguments(arguments))
    except ToolError as mistake:
        if isinstance(action, Garbled):
            return action
        text = action[:LARGEST_ACTION] if isinstance(action, str) else reprlib.repr(action)
        return Garbled(name, mistake.code, str(mistake), text)


def read_name(action: object) -> tuple[str, object]:
    """The tool that an action names, and its arguments as they came."""
    if not isinstance(action, dict):
        if isinstance(action, Call):
            return action
        if isinstance(action, Garbled):
            if action.name is None:
                raise ToolError(action.code, action.message)
            return action.name, action
        action = _as_mapping(action, "The action")
    if "function" in action and "name" not in action:
        action = _as_mapping(action["function"], "'function'")
    name = action.get("name")
    if not isinstance(name, str):
        raise ToolError("invalid_action", f"The action names no tool. {_SHAPE}")
    # Arguments under another key would be dropped without a word, and the call made without them.
    if "arguments" not in action and any(key not in ("name", "id", "type") for key in action):
        raise ToolError("invalid_action", f"The arguments belong under 'arguments'. {_SHAPE}")
    return name.strip(), action.get("arguments")


def read_arguments(arguments: object) -> dict[str, Any]:
    """A tool's arguments as plain JSON data within the limits."""
    if not isinstance(arguments, dict):
        if isinstance(arguments, Garbled):
            raise ToolError(arguments.code, arguments.message)
        if arguments is None or (isinstance(arguments, str) and arguments.strip() in ("", "null")):
            return {}
        arguments = _as_mapping(arguments, "'arguments'")
    plain = _flat(arguments) if arguments else {}
    return _Reader().plain(arguments, 2) if plain is None else plain


def _flat(arguments: dict[Any, Any]) -> dict[str, Any] | None:
    """A copy, if all values are ASCII text or lists of it, as in most calls. Such calls need no closer look."""
    plain, texts = {**arguments}, [*arguments]
    for key, value in arguments.items():
        if type(value) is list:
            plain[key] = value.copy()
            texts += value
        else:
            texts.append(value)
    try:
        whole = " ".join(texts)
    except TypeError:
        return None
    return plain if whole.isascii() and len(whole) < LARGEST_ACTION // 2 else None


class _Reader:
    """Copies a value as JSON data, and stops as soon as it is too large or too deep."""

    size = 0

    def plain(self, value: object, depth: int) -> Any:
        self.size += _bytes(value) + 1 if isinstance(value, str) else 1
        if self.size > LARGEST_ACTION:
            raise _too_large()
        if isinstance(value, str):
            return str(value)
        if isinstance(value, dict | list | tuple):
            if depth > DEEPEST_ACTION:
                raise _too_deep()
            if not isinstance(value, dict):
                return [self.plain(item, depth + 1) for item in value]
            if not all(isinstance(key, str) for key in value):
                raise ToolError("invalid_action", "The names of arguments must be text.")
            return {self.plain(key, depth): self.plain(item, depth + 1) for key, item in value.items()}
        if isinstance(value, np.number | np.bool_):
            value = value.item()
        if value is None or (isinstance(value, int | float) and abs(value) < 1e18):
            return value
        kind = "a number that is out of range" if isinstance(value, int | float) else type(value).__name__
        raise ToolError("invalid_action", f"Arguments hold text, numbers, true, false and lists, not {kind}.")


def _bytes(text: str) -> int:
    if text.isascii():
        return len(text)
    try:
        return len(text.encode())
    except UnicodeEncodeError:
        raise ToolError("invalid_action", "The text holds half of a surrogate pair. Send whole characters.") from None


def _as_mapping(value: object, what: str) -> dict[Any, Any]:
    for _ in range(2):  # Some servers encode twice.
        if isinstance(value, str | bytes):
            value = _decoded(value, what)
    if isinstance(value, Mapping):
        return dict(value)
    # The objects of the openai client, known by their attributes so that it need not be imported.
    fields = {name: getattr(value, name) for name in ("function", "name", "arguments") if hasattr(value, name)}
    if not fields:
        raise ToolError("invalid_action", f"{what} should be a JSON object. {_SHAPE}")
    return fields


def _decoded(text: str | bytes, what: str) -> object:
    if len(text) > LARGEST_ACTION:
        raise _too_large()
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        where = f" at character {error.pos}" if isinstance(error, json.JSONDecodeError) else ""
        raise ToolError("invalid_action", f"{what} is not valid JSON{where}. {_SHAPE}") from None


def _too_large() -> ToolError:
    return ToolError("limit", f"An action is at most {LARGEST_ACTION // 1024} KiB. Send less at a time.")


def _too_deep() -> ToolError:
    return ToolError("limit", f"An action is at most {DEEPEST_ACTION} levels deep. Arguments are flat values or lists.")
