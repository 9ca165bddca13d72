"""The text of each edition, which is kept as TOML files in the folders here.

A line of text may hold:

    {slot}          a value that the caller gives, such as a name
    [one|other]     a choice, which is drawn. An option may be empty, and choices may be nested
    [I have~I've]   a choice that goes by the speaker, with the formal option first and the casual one second
    @name           any line of the list with that name in words.toml

A file is read when it is first needed, and a line is parsed when it is first drawn.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from past_env.core.lazy import lazy
from past_env.language.vocabulary import VALUES

_MARK = re.compile(r"([\[\]|~]|@[a-z_]+)")


class Choice:
    """The options between brackets, or the lines of a list."""

    __slots__ = ("by_speaker", "options", "texts")

    def __init__(self, options: tuple["Parts", ...], by_speaker: bool = False) -> None:
        self.options = options
        self.by_speaker = by_speaker
        self.texts = tuple([_plain(option) for option in options])
        """Each option as a text, or None where it has choices of its own. Most have none, and so cost less."""


Parts = tuple[str | Choice, ...]
"""A parsed line. Its strings still hold their slots."""


class Grammar(dict[str, dict[str, Any]]):
    """One edition's files, each under its name without `.toml`. A file that the edition lacks is empty."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._parsed: dict[str, Parts] = {}

    def __missing__(self, name: str) -> dict[str, Any]:
        path = files(__package__) / self.folder / f"{name}.toml"
        self[name] = _frozen(tomllib.loads(path.read_text("utf-8"))) if path.is_file() else {}
        return self[name]

    @lazy
    def topic_values(self) -> dict[str, tuple[str, ...]]:
        """The values of each topic: those of the first edition, and then this one's further values."""
        further = self["firm"].get("further_values", {})
        return {topic: (*values, *further.get(topic, ())) for topic, values in VALUES.items()}

    def parts(self, line: str) -> Parts:
        if (parts := self._parsed.get(line)) is None:
            parts = self._parsed[line] = self._parse(line)
        return parts

    def expand(self, line: str, random: Callable[[], float], casual: bool = False) -> str:
        """The line with every choice made, and its slots still open. A line without choices draws nothing."""
        return _expanded(self._parsed.get(line) or self.parts(line), random, casual)

    def _parse(self, line: str) -> Parts:
        if re.fullmatch(r"@[a-z_]+", line):
            return (Choice(tuple(map(self.parts, self["words"][line[1:]]))),)
        parts, end = self._sequence(iter(_MARK.split(line)), ends="")
        assert not end
        return parts

    def _sequence(self, tokens: Iterator[str], ends: str) -> tuple[Parts, str]:
        """The parts up to the next of these marks, and that mark."""
        parts: list[str | Choice] = []
        for token in filter(None, tokens):
            if len(token) == 1 and token in ends:
                return tuple(parts), token
            if token == "[":
                parts.append(self._choice(tokens))
            elif token[0] == "@" and _MARK.fullmatch(token):
                parts += self.parts(token)
            else:
                parts.append(token)
        if ends:
            raise ValueError(f"A choice in the grammar {self.folder} is never closed: {parts}")
        return tuple(parts), ""

    def _choice(self, tokens: Iterator[str]) -> Choice:
        options: list[Parts] = []
        marks = ""
        while not marks.endswith("]"):
            option, mark = self._sequence(tokens, ends="|~]")
            options.append(option)
            marks += mark
        return Choice(tuple(options), by_speaker="~" in marks)


@cache
def load_grammar(folder: str) -> Grammar:
    return Grammar(folder)


def _expanded(parts: Parts, random: Callable[[], float], casual: bool) -> str:
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += part
        else:
            place = casual if part.by_speaker else int(random() * len(part.texts))
            text += part.texts[place] or _expanded(part.options[place], random, casual)
    return text


def _plain(parts: Parts) -> str | None:
    texts = [part for part in parts if isinstance(part, str)]
    return "".join(texts) if len(texts) == len(parts) else None


def _frozen(value: Any) -> Any:
    """The data with tuples for its arrays. Under a key, a text that ends in a line break stands for its lines."""
    if isinstance(value, dict):
        return {
            key: tuple(item.splitlines()) if isinstance(item, str) and item.endswith("\n") else _frozen(item)
            for key, item in value.items()
        }
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
