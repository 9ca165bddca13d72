"""The pool of names from which a cast is drawn."""

import json
import re
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.rng import Stream

FEWEST_NAMES = 24


class Pool(NamedTuple):
    """Names, each with its spelling in an address. No two share that spelling."""

    first: tuple[tuple[str, str], ...]
    last: tuple[tuple[str, str], ...]


@lru_cache(maxsize=8)
def pool(locale: str | None) -> Pool:
    """The default pool is checked in, because Faker's lists change between its releases."""
    names = from_faker(locale) if locale else json.loads((files(__package__) / "names.json").read_text("utf-8"))
    first, last = (tuple({_in_address(name): name for name in names[part]}.items()) for part in Pool._fields)
    if min(len(first), len(last)) < FEWEST_NAMES:
        raise UsageError(f"Faker has too few one-word names for the locale {quoted(locale)}. Try another.")
    return Pool(first, last)


def from_faker(locale: str, most: int = 300) -> dict[str, list[str]]:
    """Read from Faker's lists and sorted: its own draws depend on the hash seed in some locales."""
    from faker import Faker
    from faker.config import AVAILABLE_LOCALES

    require_known("locale", locale.replace("-", "_"), AVAILABLE_LOCALES)
    provider = next(found for found in Faker(locale).get_providers() if hasattr(found, "first_names"))
    names = {}
    for part in Pool._fields:
        lists = [getattr(provider, name) for name in dir(provider) if re.fullmatch(rf"(\w+_)?{part}_names\w*", name)]
        words = sorted({word for found in lists if not callable(found) for word in found if _is_word(word)})
        names[part] = sorted(Stream("names", locale, part).some(words, min(most, len(words))))
    return names


def _is_word(name: object) -> bool:
    return isinstance(name, str) and name.isalpha() and name.lower().isalpha() and len(name) < 14


def _in_address(name: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return plain if plain.isascii() else name.lower()
