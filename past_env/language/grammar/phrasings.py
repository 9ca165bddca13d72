"""`GrammarTemplates`: lines of a grammar that carry a meaning, and so have to be read back as well as said."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import attrgetter

from past_env.core.lazy import lazy
from past_env.language.grammar import Grammar, Parts
from past_env.language.templates import SLOT, SLOT_PATTERNS, Reading, Templates, Voice

_WORD = r"[^\s,;:]+"
_NAME = f"{_WORD} {_WORD}"
_PATTERNS = SLOT_PATTERNS | {
    "value": _WORD,
    "name": _NAME,
    "person": _NAME,
    "names": rf"{_WORD}(?: {_WORD})?(?:(?:, | and ){_WORD}(?: {_WORD})?)*",
    "place": r'#[\w-]+|(?<=")[^"]+',
    "where": r"(?:the|your) [\w ]+?",
    "it": "it|the document",
}
"""What each slot can hold. These are narrow, since a line may begin or end with a slot."""
_TRIES = 4
_SHORT_WORD_WEIGHT = 20
"""Short words are common in all text, however rare they are in one table."""
_RANK = attrgetter("rank")


class GrammarTemplates(Templates):
    """Phrasings that are lines of a grammar. A slot stands once in a line, outside any choice."""

    def __init__(self, grammar: Grammar, phrasings: Mapping[str, Sequence[str]]) -> None:
        super().__init__(phrasings)
        self._grammar = grammar

    def say(self, key: str, voice: Voice, /, **slots: object) -> str:
        """A line that this voice has not used yet, if a few draws find one."""
        assert voice.stream is not None
        assert voice.used is not None
        for _ in range(_TRIES):
            if (line := voice.pick(self.phrasings[key])) not in voice.used:
                break
        voice.used.add(line)
        return self._grammar.expand(line, voice.stream.random, voice.casual).format_map(slots)

    def readings(self, text: str) -> list[Reading]:
        """Each key with a line that gives the whole text. Lines with more fixed words come first."""
        index, clues, unindexed = self._by_clue
        words = _words(text)
        lines = [*unindexed]
        for word in clues & words:
            for line in index[word]:
                if line.fixed <= words and line not in lines:
                    lines.append(line)
        if len(lines) > 1:
            lines.sort(key=_RANK)
        found = []
        for line in lines:
            if match := line.pattern.fullmatch(text):
                found.append((line.key, match.groupdict()))
        return found

    @lazy
    def _by_clue(self) -> tuple[dict[str, list["_Line"]], frozenset[str], list["_Line"]]:
        """Each line under its rarest clue, so that few patterns are compiled or tried. Also the clues, and the rest."""
        lines = [_Line(key, line, self._grammar.parts(line)) for key, lines in self.phrasings.items() for line in lines]
        counts = Counter(word for line in lines for clue in line.clues for word in clue)

        def commonness(clue: frozenset[str]) -> float:
            return sum(counts[word] * (_SHORT_WORD_WEIGHT if len(word) < 5 else 1) / len(word) for word in sorted(clue))

        index: dict[str, list[_Line]] = {}
        for line in lines:
            for word in min(line.clues, key=commonness, default=()):
                index.setdefault(word, []).append(line)
        return index, frozenset(index), [line for line in lines if not line.clues]


class _Line:
    """One line of a grammar, with what every text that it gives has in common."""

    def __init__(self, key: str, line: str, parts: Parts) -> None:
        self.key = key
        self.clues = _clues(parts, " ", " ")
        """Sets of words, of each of which every text has at least one."""
        self.fixed = frozenset([word for clue in self.clues if len(clue) == 1 for word in clue])
        self.rank = (-_count_of_fixed_words(parts), key, line)
        self._parts = parts

    @lazy
    def pattern(self) -> re.Pattern[str]:
        return re.compile(_pattern(self._parts))


@lru_cache(maxsize=4)
def _words(text: str) -> frozenset[str]:
    """The words of a text, each with the punctuation that touches it. Several tables are asked about each text."""
    return frozenset(text.split())


def _count_of_fixed_words(parts: Parts) -> int:
    text = "".join([part if isinstance(part, str) else "{}" for part in parts])
    return len([word for word in text.split() if "{" not in word])


def _clues(parts: Parts, before: str, after: str) -> list[frozenset[str]]:
    """Each fixed word, and for each choice a word of every option. `before` and `after` surround the parts."""
    texts = [before, *(part if isinstance(part, str) else "{}" for part in parts), after]
    clues = [frozenset([word]) for word in "".join(texts).split() if "{" not in word]
    for place, part in enumerate(parts, 1):
        if not isinstance(part, str):
            left, right = (" " if edge == " " else "{}" for edge in (texts[place - 1][-1], texts[place + 1][0]))
            options = [_clues(option, left, right) for option in part.options]
            if all(options):
                longest = [max(found, key=lambda clue: min(map(len, clue))) for found in options]
                clues.append(frozenset().union(*longest))
    return clues


def _pattern(parts: Parts) -> str:
    pattern = ""
    for part in parts:
        if isinstance(part, str):
            pieces = SLOT.split(part)
            pieces[::2] = map(re.escape, pieces[::2])
            pieces[1::2] = [f"(?P<{slot}>{_PATTERNS.get(slot, '.+?')})" for slot in pieces[1::2]]
            pattern += "".join(pieces)
        else:
            pattern += f"(?:{'|'.join(map(_pattern, part.options))})"
    return pattern
