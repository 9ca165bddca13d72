"""`GrammarTemplates`: lines of a grammar that carry a meaning, and so have to be read back as well as said."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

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


class GrammarTemplates(Templates):
    """Phrasings that are lines of a grammar. A slot stands once in a line, outside any choice."""

    def __init__(self, grammar: Grammar, phrasings: Mapping[str, Sequence[str]]) -> None:
        super().__init__(phrasings)
        self._grammar = grammar
        self._patterns: dict[str, re.Pattern[str]] = {}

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
        index = self._by_word
        found = []
        for _, key, line in sorted({entry for word in (*text.split(), "") for entry in index.get(word, ())}):
            if line not in self._patterns:
                self._patterns[line] = re.compile(_pattern(self._grammar.parts(line)))
            if match := self._patterns[line].fullmatch(text):
                found.append((key, match.groupdict()))
        return found

    @lazy
    def _by_word(self) -> dict[str, list[tuple[int, str, str]]]:
        """Each line under the rarest word that it always has, so that few patterns are compiled or tried."""
        words = {
            (key, line): _fixed_words(self._grammar.parts(line))
            for key, lines in self.phrasings.items()
            for line in lines
        }
        counts = Counter(word for fixed in words.values() for word in fixed)
        index: dict[str, list[tuple[int, str, str]]] = {}
        for (key, line), fixed in words.items():
            rarest = min(fixed, key=lambda word: (len(word) < 4, counts[word], -len(word)), default="")
            index.setdefault(rarest, []).append((-len(fixed), key, line))
        return index


def _fixed_words(parts: Parts) -> list[str]:
    """The words that every text of a line has, each with the punctuation that touches it."""
    text = "".join([part if isinstance(part, str) else "{}" for part in parts])
    return [word for word in text.split() if "{" not in word]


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
