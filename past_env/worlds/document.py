"""A YAML or JSON file as plain data, within limits, and the line on which any part of it stands.

Every YAML scalar stays text, since only its key can tell whether `10:30`, `no` or `2026-03-02` is meant as more.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from past_env.core.errors import UsageError, quoted
from past_env.core.system.text import decoded
from past_env.tasks.entries.schema import Place

LARGEST_FILE = 50_000_000
MOST_VALUES = 2_500_000
DEEPEST = 32
_NULLS = ("", "~", "null", "Null", "NULL")
_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|map|seq)")
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HASHED_WORD = re.compile(r"[ \t,]*(#+[^\s#]\S*)")
_COLON = re.compile(r"[ \t]*:")
_FILE_NAME = re.compile(r"^\S*/|\.\w+$")
_BREAKS = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_QUOTE_IT = "If this is text with a colon, a # or a bracket in it, put it in quotes."


class Document:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, _text_of(path)
        try:
            self.data = self._json() if path.suffix.lower() == ".json" else _Builder(self).document()
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            since = error.context_mark.line if error.context_mark else line
            begun = f", in what begins on line {since + 1}" if since != line else ""
            tab = "\t" in "".join(_BREAKS.split(self.text, line + 1)[line : line + 1])
            advice = "Indent with spaces, not tabs." if tab else _QUOTE_IT
            raise self.fault(line + 1, f"{error.problem}{begun}. {advice}") from None
        except yaml.reader.ReaderError as error:
            line = self.text.encode()[: error.position].count(b"\n") + 1
            raise self.fault(line, "this has a control character. Is it a text file?") from None

    def fault(self, where: int | Place, message: str) -> UsageError:
        return UsageError(f"{self.path}, line {where if isinstance(where, int) else self._line(where)}: {message}")

    def _json(self) -> Any:
        def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            if len(found := dict(pairs)) < len(pairs):
                _Builder(self).document()  # That names the key and its line.
            return found

        if sum(map(re.sub(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"', "", self.text).count, ",:[{")) > MOST_VALUES:
            raise self.fault(1, f"a world file holds at most {MOST_VALUES:,} values.")
        try:
            data = json.loads(self.text, object_pairs_hook=mapping, parse_int=str, parse_float=str, parse_constant=str)
            json.dumps(data, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise self.fault(error.lineno, f"this is not JSON: {error.msg}.") from None
        except RecursionError:
            raise self.fault(1, f"a world file is at most {DEEPEST} levels deep.") from None
        except UnicodeEncodeError:
            raise self.fault(1, "some text holds half of a surrogate pair.") from None
        return data

    def _line(self, place: Place) -> int:
        """The line of a place, or of its deepest part that the file has. It parses again, since few are asked for."""
        events: Iterator[Any] = yaml.parse(self.text, _LOADER)
        line = 0
        with suppress(yaml.YAMLError, StopIteration):
            node: Any = next(event for event in events if isinstance(event, yaml.NodeEvent))
            for part in place:
                if isinstance(node, yaml.SequenceStartEvent) and isinstance(part, int):
                    for _ in range(part):
                        _skip(next(events), events)
                    line = (node := next(events)).start_mark.line
                elif isinstance(node, yaml.MappingStartEvent) and isinstance(part, str):
                    while isinstance(key := next(events), yaml.ScalarEvent) and key.value != part:
                        _skip(next(events), events)
                    if not isinstance(key, yaml.ScalarEvent):
                        break
                    line, node = _line_of(key) - 1, next(events)
        return line + 1


def _skip(first: Any, events: Iterator[Any]) -> None:
    depth = int(isinstance(first, yaml.CollectionStartEvent))
    while depth:
        event = next(events)
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _text_of(path: Path) -> str:
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE // 10**6} MB, which is the limit for a world file.")
    return decoded(data)


class _Builder:
    """Counts what an alias stands for each time that it is used, so that no small file becomes a large world."""

    def __init__(self, document: Document) -> None:
        self._fault, self._events = document.fault, yaml.parse(document.text, _LOADER)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = self._characters = 0
        self._text = document.text
        self._hashed = {n: line for n, line in enumerate(_lines(self._text)) if "#" in line}

    @cached_property
    def _all_lines(self) -> list[str]:
        return _BREAKS.split(self._text)

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if (value := self._node(event, 0)) is not None and found is not None:
                    raise self._fault(_line_of(event), "a second document begins here. Take the --- line away.")
                found = value if found is None else found
        return found

    def _node(self, event: Any, depth: int, under: object = "") -> Any:
        before = self._values, self._characters
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._fault(_line_of(event), f"*{event.anchor} refers to no anchor. {_QUOTE_IT}")
            value, values, characters = self._anchors[event.anchor]
            self._count(event, values, characters)
            return value
        if event.tag and not _TAGS.fullmatch(event.tag):
            raise self._fault(_line_of(event), f"a world file takes no tag such as {quoted(event.tag)}. {_QUOTE_IT}")
        if depth > DEEPEST:
            raise self._fault(_line_of(event), f"a world file is at most {DEEPEST} levels deep.")
        self._count(event, 1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else self._plain(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, depth + 1) for item in self._items()]
        else:
            value = self._mapping(depth + 1, bool(event.flow_style), under)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before[0], self._characters - before[1]
        return value

    def _plain(self, event: Any) -> str | None:
        end = event.end_mark
        if end.line in self._hashed and (found := _HASHED_WORD.match(self._hashed[end.line], end.column)):
            advice = "Put the text in quotes, or a space after the #."
            raise self._fault(end.line + 1, f"YAML takes {quoted(found[1])} for a comment. {advice}")
        return None if event.value in _NULLS else str(event.value)

    def _mapping(self, depth: int, braced: bool, under: object) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        unquoted = False
        for event in self._items():
            key = self._node(event, depth)
            value = self._node(given := next(self._events), depth, key)
            if not isinstance(key, str):
                raise self._fault(_line_of(event), f"a key should be a word. {_QUOTE_IT}")
            if braced and unquoted and self._is_rest_of_text(event, value, under):
                advice = "Put the text in quotes, or each key on a line of its own."
                raise self._fault(_line_of(event), f"the comma before {quoted(key)} makes it a new key. {advice}")
            unquoted = value is not None and isinstance(given, yaml.ScalarEvent) and not given.style
            if key in own:
                raise self._fault(_line_of(event), f"the key {quoted(key)} is here twice. Join the two, or drop one.")
            others = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(other, dict) for other in others):
                for other in others:
                    merged = other | merged
            else:
                own[key] = value
        return merged | own

    def _is_rest_of_text(self, key: Any, value: Any, under: object) -> bool:
        """Between braces, a comma ends a value. What follows has no colon, or should name a file and does not."""
        end = key.end_mark
        if value is None and not _COLON.match(self._all_lines[end.line], end.column):
            return True
        plain = isinstance(key, yaml.ScalarEvent) and not key.style
        return plain and under in ("files", "attachments") and not _FILE_NAME.search(key.value)

    def _items(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MOST_VALUES or self._characters > LARGEST_FILE:
            limits = f"{MOST_VALUES:,} values and {LARGEST_FILE // 10**6} MB"
            raise self._fault(_line_of(event), f"with its aliases spelled out, a world file holds at most {limits}.")


def _lines(text: str) -> Iterator[str]:
    start = 0
    for found in _BREAKS.finditer(text) if "#" in text else ():
        yield text[start : found.start()]
        start = found.end()
    yield text[start:]
