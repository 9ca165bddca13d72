"""Putting a display name in the order in which it is spoken: `Brandt, Ilka (Sales)` becomes `Ilka Brandt (Sales)`."""

import re
from functools import lru_cache

from past_env.worlds.importing.vocabulary import PARTICLES, SERVICE_WORDS, SUFFIXES, TITLES, folded, is_ordinary

_NOTE = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])|\s+(?:[-\u2013|/]|via|on behalf of)\s.*")
"""What a firm or a program adds to a name: `(Sales)`, `[EXT]`, `- Acme`, `via Tracker`."""


def split_notes(name: str) -> tuple[str, str]:
    """The name itself, and the notes in brackets or after a dash that came with it."""
    return _NOTE.sub("", name).strip("\"' "), " ".join(note.strip() for note in _NOTE.findall(name))


@lru_cache(maxsize=4096)
def natural_order(name: str) -> str:
    """Titles, the given name, the family name, and then any suffix or note."""
    bare, notes = split_notes(name)
    parts = [part.strip() for part in bare.split(",") if part.strip()]
    if len(parts) < 2:
        return name.strip(", ")
    titles = [part for part in parts[1:] if _only(part, TITLES)]
    suffixes = [part for part in parts[1:] if is_suffix(part)]
    family, *rest = [part for part in parts if part not in titles + suffixes] or parts
    if rest and is_inverted(family, rest[0]):
        family = f"{rest.pop(0)} {family}"
    return " ".join([*titles, ", ".join([family, *suffixes, *rest]), notes]).strip()


def is_suffix(text: str) -> bool:
    """Whether the text is nothing but degrees and the like: `Jr.`, `Ph.D.`, `MBA CPA`."""
    return _only(text, SUFFIXES)


def is_inverted(before: str, after: str) -> bool:
    """Whether the two sides of a comma are a family name and a given name, and not `Ilka Brandt, Head of Sales`."""
    given = [word for word in folded(after).split() if word not in PARTICLES and not _only(word, TITLES)]
    if SERVICE_WORDS.intersection(given):
        return False
    if len([word for word in before.split() if folded(word) not in PARTICLES and not is_suffix(word)]) < 2:
        return True
    is_abbreviation = after.isupper() and not before.isupper() and len(after.strip(".")) > 1
    return not is_abbreviation and not all(len(word) > 4 and is_ordinary(word) for word in given)


def _only(text: str, words: frozenset[str]) -> bool:
    return all(word in words for word in folded(text).replace(".", "").replace("-", " ").split())
