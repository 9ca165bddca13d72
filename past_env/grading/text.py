"""Comparing texts by their words, so that layout, punctuation and letter case do not matter."""

import re

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> str:
    """The words of a text in small letters, with a space on either side of each."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def holds(text: str, material: str) -> bool:
    """Whether the words of `material` occur in the text, in one run."""
    return material in text or words(material) in words(text)
