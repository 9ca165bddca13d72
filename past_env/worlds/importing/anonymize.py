"""Swapping the names and addresses of an imported world for made-up ones, in its fields and in its text."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any
from urllib.parse import quote, unquote

from past_env.core.rng import Stream
from past_env.tasks.names import pool

_PLAIN = re.compile(
    r"(?P<address>(?<![\w.+'=-])[\w.+'=-]++@[\w-]+(?:\.[\w-]+)*)|(?P<host>(?<![\w.-])[\w-]+(?:\.[\w-]+)+)|[^\W\d_]+"
)
_TOKEN = re.compile(rf"(?P<escaped>(?<![\w.+'=%-])(?=[\w.+'=%-]*?%(?:25)*+40)[\w.+'=%-]++)|{_PLAIN.pattern}")
"""In a link the @ is written %40, or %2540 in a link within a link."""
_WORD = re.compile(r"[^\W\d_]{2,}")
_NO_NAMES = frozenset({"the", "of", "and", "for", "via", "from", "team", "no", "reply", "noreply", "dr", "mr", "ms"})
_FIXED = ("time", "start", "end", "modified", "skip", "timezone", "repeat", "response", "thread")
_NAMED_BY_KEY = ("files", "attachments")


class Anonymizer:
    """New names are dealt out in order of appearance, so that none can be worked back to the old one."""

    def __init__(self, people: list[dict[str, str]], other_names: Iterable[str]) -> None:
        real = [(person["email"], _name_words(person)) for person in people]
        real += [("", _name_words({"email": "", "name": name})) for name in other_names]
        taken = {word.casefold() for _, words in real for word in words}
        supplies = [
            _supply(Stream("anonymize").shuffled([name for _, name in part if name.isascii()]), taken)
            for part in pool(None)
        ]
        self._words: dict[str, str] = {}
        self._handles: dict[str, str] = {}
        """A whole name written as one word."""
        self._domains: dict[str, str] = {}
        self._addresses: dict[str, str] = {}
        self._used: set[str] = set()
        for address, words in real:
            for place, word in enumerate(map(str.casefold, words)):
                if word not in self._words:
                    self._words[word] = next(supplies[place > 0])
            new = [self._words[word.casefold()] for word in words[:3]]
            if address:
                self._address(address, ".".join(new).lower())
            if len(new) > 1:
                self._handles.setdefault("".join(words[:3]).casefold(), "".join(new))

    def swapped(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            by_key = key in _NAMED_BY_KEY
            return {
                self._text(k, True) if by_key else k: self.swapped(x, "" if by_key else k) for k, x in value.items()
            }
        if isinstance(value, list):
            return [self.swapped(item, key) for item in value]
        return self._text(value, key in ("name", "labels")) if isinstance(value, str) and key not in _FIXED else value

    def _text(self, text: str, any_case: bool) -> str:
        """In prose, a word in small letters is left, or every "will" and "may" would go."""

        def word(found: re.Match[str]) -> str:
            new = self._words.get(found[0].casefold()) if any_case or not found[0].islower() else None
            return new or self._handles.get(found[0].casefold(), found[0])

        def token(found: re.Match[str]) -> str:
            if found.lastgroup == "escaped":
                return quote(_PLAIN.sub(token, unquote(re.sub(r"%(?:25)+(?=\w\w)", "%", found[0]))), safe="+'=")
            if found["address"]:
                start = self._start_of(found[0])
                return _PLAIN.sub(token, found[0][:start]) + self._address(found[0][start:].lower())
            if not found["host"]:
                return word(found)
            labels = found[0].lower().split(".")
            known = (self._domains.get(".".join(labels[start:])) for start in range(len(labels))[-16:])
            handle = self._handles.get("".join(labels)) if found[0].islower() else None
            return next(filter(None, known), handle) or _WORD.sub(word, found[0])

        return _TOKEN.sub(token, text)

    def _start_of(self, text: str) -> int:
        """A quote or `email=` before an address could be part of it. It is not, if the rest is someone who is known."""
        starts = [0, *(found.end() for found in re.finditer(r"['=]", text))]
        known = (n for n in starts[-16:] if text[n:].lower() in self._addresses)
        return next(known, len(text) - len(text.lstrip("'")))

    def _address(self, old: str, name: str = "") -> str:
        """People who shared a domain still do, since that is how colleagues are told from outsiders."""
        if old not in self._addresses:
            domain = self._domains.setdefault(old.rpartition("@")[2], f"company{len(self._domains) + 1}.example")
            new = f"{name}@{domain}"
            self._addresses[old] = (
                new if name and new not in self._used else f"{name or 'person'}{len(self._used)}@{domain}"
            )
            self._used.add(self._addresses[old])
        return self._addresses[old]


def _name_words(person: dict[str, str]) -> list[str]:
    """With no name, an address such as ana.ruiz@ gives one away."""
    local = person["email"].partition("@")[0]
    words = _WORD.findall(person.get("name") or local * bool(re.fullmatch(r"[^\W\d_]+[._][^\W\d_]+", local)))
    return [word for word in words if word.casefold() not in _NO_NAMES]


def _supply(names: list[str], taken: set[str]) -> Iterator[str]:
    """When the names run out, they come round again with a number."""
    for turn in count():
        for name in (f"{name}{turn + 1}" if turn else name for name in names):
            if name.casefold() not in taken:
                taken.add(name.casefold())
                yield name
