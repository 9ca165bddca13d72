"""Swapping the names and addresses of an imported world for made-up ones, in its fields and in its text."""

import re
from html import unescape
from typing import Any
from urllib.parse import quote, unquote

from past_env.worlds.importing.anonymize.words import NameWords
from past_env.worlds.importing.mime import header_text
from past_env.worlds.importing.records import LONGEST_LINE

_TOKEN = re.compile(
    r"(?P<escaped>(?<![\w.+'=%-])(?=[\w.+'=%-]*?%[0-9A-Fa-f]{2})[\w.+'=%-]++(?!@))"
    r"|(?P<encoded>=\?[\w*-]+\?[bqBQ]\?[^?\s]*\?=)"
    r"|(?P<entities>(?<![\w;])\w*+(?:&#?\w{2,8};\w*+)++)"
    r"|(?P<address>(?<![\w.+'=-])[\w.+'=-]++@[\w-]+(?:\.[\w-]+)*)"
    r"|(?P<host>(?<![\w.-])[\w-]++(?:\.[\w-]++)+)"
)
"""What is not running text: escapes in links, headers and HTML, mail addresses, and the names of hosts."""
_FIXED_KEYS = ("time", "start", "end", "modified", "skip", "timezone", "repeat", "response", "thread", "folder")
_NAME_KEYS = ("name", "sender_name")
_KEYED_BY_FILE_NAME = ("files", "attachments")
_MOST_PARTS = 16
"""How many parts of a host name or a link are tried, so that time stays linear in the text."""


class Anonymizer:
    """Gives each (name, address) a made-up one, and uses it wherever the real one stands."""

    def __init__(self, people: list[tuple[str, str]]) -> None:
        people = list(dict.fromkeys(people))
        self._words = NameWords(people)
        self._domains: dict[str, str] = {}
        self._addresses: dict[str, str] = {}
        self._used_addresses: set[str] = set()
        for name, address in people:
            if address:
                self._address(address, self._words.user_name(name))

    def swapped(self, value: Any, key: str = "") -> Any:
        """A world, or the part of one under `key`, with its names and addresses swapped."""
        if isinstance(value, dict) and key in _KEYED_BY_FILE_NAME:
            return self._files(value, LONGEST_LINE if key == "attachments" else None)
        if isinstance(value, dict):
            return {inner: self.swapped(item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [self.swapped(item, key) for item in value]
        if not isinstance(value, str) or key in _FIXED_KEYS:
            return value
        if key in _NAME_KEYS:
            return self._words.whole_name(value)[:LONGEST_LINE]
        if key in ("team", "role"):
            return self._text(value)[:LONGEST_LINE]
        if key == "labels":  # Labels are kept in small letters, which hides that "mark" was "Mark".
            return self._text(value.title()).lower()
        return self._addresses.get(value) or self._text(value)

    def _files(self, files: dict[str, Any], longest_name: int | None) -> dict[str, Any]:
        """Files under their swapped names. Two names that become the same one are told apart by a number."""
        swapped: dict[str, Any] = {}
        taken: set[str] = set()
        for name, content in files.items():
            new = self._text(name)[:longest_name]
            if new.casefold() in taken:
                new = f"{new[: LONGEST_LINE - 10]} {len(swapped) + 1}"
            taken.add(new.casefold())
            swapped[new] = self.swapped(content)
        return swapped

    def _text(self, text: str) -> str:
        pieces = []
        end = 0
        for token in _TOKEN.finditer(text):
            if (new := self._token(token[0], token.lastgroup)) is not None:
                pieces += [self._words.swap(text[end : token.start()]), new]
                end = token.end()
        return "".join([*pieces, self._words.swap(text[end:])])

    def _token(self, token: str, kind: str | None) -> str | None:
        """What replaces a match of `_TOKEN`, or None if it is to be treated as running text."""
        if kind == "address":
            start = self._start_of_address(token)
            return self._words.swap(token[:start]) + self._address(token[start:].lower())
        if kind == "host":
            labels = token.lower().split(".")[-_MOST_PARTS:]
            domains = (".".join(labels[start:]) for start in range(len(labels)))
            return next((self._domains[domain] for domain in domains if domain in self._domains), None)
        if kind == "escaped":  # In a link within a link, %40 is written %2540.
            plain = unquote(re.sub(r"%(?:25)+(?=[0-9A-Fa-f]{2})", "%", token))
        else:
            plain = unescape(token) if kind == "entities" else header_text(token)
        if len(plain) >= len(token) or (new := self._text(plain)) == plain:
            return None
        return quote(new, safe="+'=") if kind == "escaped" else new

    def _start_of_address(self, token: str) -> int:
        """Where the address begins. A quote or `email=` is legal in one, so it is cut off only before a known one."""
        starts = [0, *(found.end() for found in re.finditer(r"['=]", token))]
        known = (start for start in starts[-_MOST_PARTS:] if token[start:].lower() in self._addresses)
        return next(known, len(token) - len(token.lstrip("'")))

    def _address(self, real: str, user_name: str = "") -> str:
        """The made-up address. People who shared a domain still do, since that tells colleagues from outsiders."""
        if real not in self._addresses:
            domain = self._domains.setdefault(real.rpartition("@")[2], f"company{len(self._domains) + 1}.example")
            new = f"{user_name}@{domain}"
            if not user_name or new in self._used_addresses:
                new = f"{user_name or 'person'}.{len(self._used_addresses)}@{domain}"
            self._addresses[real] = new
            self._used_addresses.add(new)
        return self._addresses[real]
