"""Comparing texts by their words, so that layout, punctuation and letter case do not matter."""

import re
from collections.abc import Iterable

from past_env.core.folding import visible
from past_env.grading.retractions import Mention

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> str:
    """The words of a text in small letters, with a space on either side of each."""
    return f" {' '.join(_WORD.findall(visible(text).casefold()))} "


def holds(text: str, material: str) -> bool:
    """Whether the words of `material` occur in the text, in one run."""
    return material in text or words(material) in words(text)


def named_in(text: str, names: Iterable[str]) -> list[int]:
    """The places of those names whose words occur in the text, such as rooms in a location, in the text's order."""
    said = words(text)
    found = sorted((said.find(words(name)), place) for place, name in enumerate(names))
    return [place for start, place in found if start >= 0]


def mentions_of(phrases: tuple[str, ...], text: str) -> list[Mention]:
    """Each place where the words of one of the phrases occur in a `visible` text, with any slash that leads them."""
    return [
        Mention(phrase, *found.span())
        for phrase in phrases
        if words(phrase).strip()
        for found in re.finditer(rf"/?(?<![^\W_]){_run_of(phrase)}(?![^\W_])", text, re.IGNORECASE)
    ]


def _run_of(phrase: str) -> str:
    return r"[\W_]+".join(_WORD.findall(visible(phrase)))
