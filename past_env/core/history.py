"""Transcripts with an index of their words, so that a search of a thousand takes little longer than one of ten."""

from functools import reduce
from typing import NamedTuple

from past_env.core.folding import folded
from past_env.core.lazy import lazy
from past_env.core.records import Transcript

_BLOCK = 50
"""How many transcripts are indexed together. Only the last block is copied when one is added."""


class _Block(NamedTuple):
    holders: dict[str, int]
    """For each word, a bit for each transcript that has it."""
    words: str
    """The same words, each between two spaces."""
    found: dict[str, int]
    """The results of earlier searches."""

    def holding(self, part: str) -> int:
        if part not in self.found:
            words = self.words
            bits = end = 0
            while (place := words.find(part, end)) >= 0:
                end = words.index(" ", place)
                bits |= self.holders[words[words.rindex(" ", 0, place) + 1 : end]]
            self.found[part] = bits
        return self.found[part]

    def added(self, text: str, bit: int) -> "_Block":
        old = self.holders
        words = {*folded(text).split()}
        new = "".join([f"{word} " for word in words if word not in old])
        return _Block(old | {word: old.get(word, 0) | bit for word in words}, self.words + new, {})


class Index(NamedTuple):
    rows: dict[str, Transcript]
    blocks: tuple[_Block, ...]

    def holding(self, part: str) -> int:
        """A bit for each transcript that has this word or part of one."""
        return sum([block.holding(part) for block in self.blocks])

    def added(self, transcript: Transcript) -> "Index":
        place = len(self.rows)
        *full, last = self.blocks if place % _BLOCK else (*self.blocks, _Block({}, " ", {}))
        return Index(self.rows | {f"h{place + 1}": transcript}, (*full, last.added(transcript.text, 1 << place)))


class History(tuple[Transcript, ...]):
    """Transcripts that are indexed when first searched. To all other code they are a plain tuple."""

    inherited = Index({}, ())
    """The index of a shorter history that this one extends, so that only the newer transcripts need adding."""

    @lazy
    def indexed(self) -> Index:
        return reduce(Index.added, self[len(self.inherited.rows) :], self.inherited)


def appended(history: tuple[Transcript, ...], transcript: Transcript) -> History:
    """The history with one more transcript. It keeps whatever has been indexed."""
    longer = History((*history, transcript))
    if isinstance(history, History):
        longer.inherited = history.__dict__.get("indexed", history.inherited)
    return longer


def index_of(history: tuple[Transcript, ...]) -> Index:
    return (history if isinstance(history, History) else History(history)).indexed
