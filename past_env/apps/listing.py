"""Paging, searching and ids: what the apps have in common."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from past_env.core.errors import ToolError, quoted
from past_env.core.folding import folded
from past_env.core.signature import Number

T = TypeVar("T")
Page = Annotated[int, Field(ge=1, le=1_000_000), Number]

PAGE_CHARS = 10_000
_WORD = re.compile(r"[\w#@]+(?:[.'/-]\w+)*")
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
"""A run in a script where spaces do not set words apart: Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean."""
_MOST_WORDS = 32


def paged(what: str, items: Sequence[T], line: Callable[[T], str], page: int, size: int = 15) -> str:
    """One page of a list, under a heading that says how much there is."""
    if not items:
        return f"{what}: none."
    if page == 1 and len(items) <= size:
        return "\n".join([f"{what}: {len(items)}.", *map(line, items)])
    heading = f"{what}: {len(items)}{_position(page, -(-len(items) // size))}"
    return "\n".join([heading, *map(line, items[(page - 1) * size : page * size])])


def paged_text(text: str, page: int) -> str:
    """One page of a text, under a heading if there are several."""
    if len(text) <= PAGE_CHARS and page == 1:
        return text
    heading = f"Long text{_position(page, max(1, -(-len(text) // PAGE_CHARS)))}"
    return f"{heading}\n{text[(page - 1) * PAGE_CHARS : page * PAGE_CHARS]}"


def _position(page: int, pages: int) -> str:
    if page > pages:
        raise ToolError("not_found", f"There is no page {page}. The last is page {pages}.")
    if pages == 1:
        return "."
    return f", page {page} of {pages}." + (f" Pass page={page + 1} for more." if page < pages else "")


def clip(text: str, limit: int = 100) -> str:
    """Text as part of one line in a list, where a line break could pass for another entry."""
    if len(text) <= limit and text.isprintable():
        return text
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def words_of(query: str) -> list[str]:
    return _WORD.findall(folded(query))[:_MOST_WORDS]


def search(texts: Mapping[str, str], query: str) -> tuple[list[str], str]:
    """The keys whose text has every word, or failing that some word, and what to call that result."""
    first, *others = words_of(query) or [""]
    keys = [key for key, text in texts.items() if first in text]
    for word in others:
        keys = [key for key in keys if word in texts[key]]
    if keys:
        return keys[::-1], "Matches"
    closest = ranked(texts, query)
    return closest, "Partial matches" if closest else "Matches"


def stems_of(query: str) -> list[str]:
    """The parts of a query to search for.

    Words lose a plural s, and short ones count only if there is nothing else. A run in a script without spaces is
    taken as its pairs of neighbouring characters, so that it finds a text which has only some of its words.
    """
    pieces = _UNSPACED.split(folded(query))
    words = _WORD.findall(" ".join(pieces[::2]))[:_MOST_WORDS]
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in words]
    pairs = [run[n : n + 2] for run in pieces[1::2] for n in range(max(1, len(run[:_MOST_WORDS]) - 1))]
    return [stem for stem in stems if len(stem) > 2] + pairs[:_MOST_WORDS] or stems


def ranked(texts: Mapping[str, str], query: str) -> list[str]:
    """The keys whose text has some word of the query, those with the most first."""
    if not (stems := stems_of(query)):
        return list(texts)
    found = [key for stem in stems for key, text in texts.items() if stem in text]
    if len(stems) == 1:
        return found
    counts = Counter(found)
    return sorted((key for key in texts if key in counts), key=lambda key: -counts[key])


def key_of(rows: Mapping[str, object], id: str, prefix: str, finder: str) -> str:
    """The key that `m12`, `[M12]` or `12` stands for."""
    if id in rows:
        return id
    key = prefix + id.strip(" []").lower().removeprefix(prefix)
    if key not in rows:
        raise ToolError("not_found", f"Nothing has the id {quoted(id)}. {finder} shows ids such as {prefix}12.")
    return key
