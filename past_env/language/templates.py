"""Sentence templates that can be filled in and read back."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from past_env.core import clock
from past_env.core.rng import Stream
from past_env.language.vocabulary import FACTORS, ZONES

# Spelled out here because the standard library's names follow the host's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DATE = rf"[A-Z][a-z]+day (?:[1-9]|[12]\d|3[01]) (?:{'|'.join(_MONTHS)}) 2\d\d\d"
_TRAIT = rf"(?:{'|'.join(trait for pair in FACTORS for trait in pair)}|about [\w -]+?)"
SLOT_PATTERNS = {
    "scope": r"Project \w+|every \w+|the \w+ team|the [\w-]+ routine|the \w+ \d\.\d release",
    "case": rf"{_TRAIT}(?:(?:, | and ){_TRAIT})*",
    "party": r"[^\s,]+ [^\s,]+",
    "zone": "|".join(ZONES),
    "title": r'[^"]+',
    "until": _DATE,
    **dict.fromkeys(("when", "start"), _DATE + r" at (?:[01]\d|2[0-3]):[0-5]\d"),
    "minutes": r"\d{1,3}",
}
SLOT = re.compile(r"\{(\w+)\}")
_PART_OF_A_SENTENCE = r"(?:(?![.!?] )[^\n])+?"

Reading = tuple[str, dict[str, str]]
"""The key of a phrasing that fits a text, and what fills its slots there."""


class Voice(NamedTuple):
    """Chooses among phrasings. The last third of every list is heard only when `unseen` is set."""

    stream: Stream | None = None
    unseen: bool = False
    grammar: str = ""
    """The folder of the edition's grammar."""
    casual: bool = False
    speaker: str = ""
    """The name of whoever speaks."""
    used: set[str] | None = None
    """The lines of the grammar that it has said, so that it does not repeat itself."""

    def pick(self, phrasings: Sequence[str]) -> str:
        if self.stream is None:
            return phrasings[0]
        cut, draw = len(phrasings) * 2 // 3, self.stream.random()
        return phrasings[cut + int(draw * (len(phrasings) - cut)) if self.unseen else int(draw * cut)]


PLAIN = Voice()


class Templates:
    """The ways to say each of several things, by key."""

    def __init__(self, phrasings: Mapping[str, Sequence[str]]) -> None:
        self.phrasings = phrasings

    def say(self, key: str, voice: Voice, /, **slots: object) -> str:
        return voice.pick(self.phrasings[key]).format_map(slots)

    def readings(self, text: str) -> list[Reading]:
        """Each key with a phrasing that is the whole text. A slot holds only what its name allows, such as a date."""
        index, readings = self._index, []
        for fragment, key, template in index.get(text[:3]) or index[""]:
            if fragment in text and (found := _pattern(template, within_text=False).fullmatch(text)):
                readings.append((key, found.groupdict()))
        return readings

    def find(self, text: str) -> Reading | None:
        """The first key with a phrasing that stands among the text's sentences. A slot holds any part of a sentence."""
        for fragment, key, template in self._entries:
            if fragment in text and (found := _pattern(template, within_text=True).search(text)):
                return key, found.groupdict()
        return None

    @cached_property
    def _entries(self) -> list[tuple[str, str, str]]:
        """Each template after its longest fixed words and its key. Those words rule most texts out quickly."""
        return [
            (max(SLOT.split(template)[::2], key=len), key, template)
            for key, templates in self.phrasings.items()
            for template in templates
        ]

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, str, str]]]:
        """The entries by their template's first letters, so that few patterns are tried."""
        index: dict[str, list[tuple[str, str, str]]] = {"": []}
        for entry in self._entries:
            start = entry[2][:3]
            index.setdefault("" if "{" in start else start, []).append(entry)
        return {start: entries + index[""] if start else entries for start, entries in index.items()}


def slots_of(template: str) -> list[str]:
    return SLOT.findall(template)


@lru_cache(maxsize=1024)
def _pattern(template: str, within_text: bool) -> re.Pattern[str]:
    parts = SLOT.split(template)
    parts[::2] = map(re.escape, parts[::2])
    if within_text:
        parts[1::2] = [f"(?P<{slot}>{_PART_OF_A_SENTENCE})" for slot in parts[1::2]]
        return re.compile(rf"(?:^|(?<=[.!?] )){''.join(parts)}(?=\s|$)", re.MULTILINE)
    parts[1::2] = [f"(?P<{slot}>{SLOT_PATTERNS.get(slot, '.+?')})" for slot in parts[1::2]]
    return re.compile("".join(parts))


def is_trait(text: str) -> bool:
    return re.fullmatch(_TRAIT, text) is not None


def day_words(day: int) -> str:
    """`Tuesday 3 March 2026`."""
    when = clock.to_date(day)
    return f"{clock.WEEKDAYS[clock.weekday(day)]} {when.day} {_MONTHS[when.month - 1]} {when.year}"


def time_words(wall: int) -> str:
    return f"{day_words(wall // clock.DAY)} at {clock.clock_text(wall)}"


def read_day(words: str) -> int:
    _, day, month, year = words.split()
    return clock.to_day(date(int(year), _MONTHS.index(month) + 1, 1)) + int(day) - 1


def read_time(words: str) -> int:
    day, _, time = words.partition(" at ")
    return read_day(day) * clock.DAY + int(time[:2]) * clock.HOUR + int(time[3:]) * clock.MINUTE
