"""The token view's own tokenizer, whose ids are frozen because checkpoints depend on them.

Id 0 is padding. Each word in words.txt has its line number as its id. Any other word is hashed to the upper half of the
ids, so it gets the same id wherever it occurs, and never that of a listed word. Never change a line of the list.
scripts/make_vocabulary.py adds a new edition's words at its end, which leaves every other word's id as it was.
"""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

SIZE = 2**14
_FIRST_HASHED = SIZE // 2
_WORD = re.compile(r"\w+|[^\w\s]")


@cache
def _ids() -> dict[str, int]:
    words = (files("past_env.envs.numeric") / "words.txt").read_text(encoding="utf-8").split()
    return {word: number for number, word in enumerate(words, start=1)}


def split(text: str) -> list[str]:
    """The words, numbers and punctuation marks of a text, in lower case."""
    return _WORD.findall(text.lower())


def _hashed(word: str) -> int:
    return _FIRST_HASHED + zlib.crc32(word.encode(errors="replace")) % (SIZE - _FIRST_HASHED)


class WordTokenizer:
    """One id for each word, number or punctuation mark."""

    def __len__(self) -> int:
        return SIZE

    def encode(self, text: str) -> list[int]:
        ids = _ids()
        return [ids.get(word) or _hashed(word) for word in split(text)]

    def decode(self, ids: Iterable[int]) -> str:
        """The words again, without padding. A hashed word shows as its id, such as `<9041>`."""
        words = ["", *_ids()]
        return " ".join(words[token] if token < len(words) else f"<{token}>" for token in ids if token)
