"""Text reduced to what a reader would take it for, so that two ways of typing it compare as equal."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
"""The characters that take no room. They are listed, since each Python has its own version of Unicode's categories."""
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f]")
"""Those of the Latin, Greek and Cyrillic scripts, and the optional vowel signs of Hebrew and Arabic."""
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th", "\u2019": "'"}
)
"""Letters that Unicode does not take apart into a base and an accent, and the curly apostrophe."""


def visible(text: str) -> str:
    """The text without invisible characters, with accents joined to their letters and full-width ASCII made plain."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_FULL_WIDTH))


def folded(text: str) -> str:
    """The text as a search sees it: in small letters, and without accents or invisible characters."""
    if text.isascii():
        return text.lower()
    # Most such texts are ASCII but for a line with a name in it, and the same line recurs in many records.
    return "\n".join([line.lower() if line.isascii() else _folded_line(line) for line in text.split("\n")])


@lru_cache(maxsize=128)
def _folded_line(line: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", visible(line)).casefold())
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))
