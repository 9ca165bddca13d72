"""Short notes that outlast the session."""

from bisect import bisect_left
from collections.abc import Iterable

from past_env.apps.listing import Page, clip, key_of, paged, ranked
from past_env.core.errors import ToolError
from past_env.core.folding import folded
from past_env.core.rng import number
from past_env.core.state import Transaction
from past_env.core.tool import tool


@tool("store")
def memory_search(transaction: Transaction, query: str = "", page: Page = 1) -> str:
    """Search the notes that you saved in this and earlier sessions. An empty query lists them all."""
    notes, limits = transaction.state.store.notes, transaction.state.limits
    keys = ranked({key: folded(text) for key, text in notes.items()}, query) if query else list(notes)
    if notes and not keys:
        return f"Notes: none match. An empty query lists all {len(notes)}."
    size = max(1, 12_000 // (limits.note_chars + 10))
    return paged("Notes", keys, lambda key: f"[{key}] {clip(notes[key], limits.note_chars)}", page, size)


@tool("store")
def memory_save(transaction: Transaction, text: str) -> str:
    """Save a short note for later sessions, which start with no memory of this one. Notes carry no date.

    text: at most 300 characters, by default
    """
    notes, capacity = transaction.state.store.notes, transaction.state.limits.notes
    text = _checked(transaction, text)
    if text in notes.values():
        return f"Already saved as [{next(key for key in notes if notes[key] == text)}]."
    if len(notes) >= capacity:
        raise ToolError("limit", f"Memory is full at {capacity} notes. Use memory_update or memory_delete.")
    key, more = _with_note(notes, text)
    _keep(transaction, more)
    return f"Saved [{key}]. {len(notes) + 1} of {capacity} notes are in use."


@tool("store")
def memory_update(transaction: Transaction, id: str, text: str) -> str:
    """Replace the text of a note."""
    key = key_of(transaction.state.store.notes, id, "n", "memory_search")
    _keep(transaction, {**transaction.state.store.notes, key: _checked(transaction, text)})
    return f"Updated [{key}]."


@tool("store")
def memory_delete(transaction: Transaction, id: str) -> str:
    """Delete a note."""
    key = key_of(transaction.state.store.notes, id, "n", "memory_search")
    _keep(transaction, {other: text for other, text in transaction.state.store.notes.items() if other != key})
    return f"Deleted [{key}]."


def with_notes(notes: dict[str, str], texts: Iterable[str]) -> dict[str, str]:
    """The notes with more put among them, as if they had been saved."""
    for text in texts:
        _, notes = _with_note(notes, text)
    return notes


def _with_note(notes: dict[str, str], text: str) -> tuple[str, dict[str, str]]:
    """A new note's id, and the notes with it among them.

    The id is the first free one from a number that the text gives, and notes are kept in the order of their ids, so
    that neither tells a note's age.
    """
    keys = list(notes)
    wanted = number(text) % 999 + 1
    first = bisect_left(keys, wanted, key=_number_of)
    # The ids from `wanted` on may run without a gap. This finds how many do.
    taken = bisect_left(range(len(keys) - first), True, key=lambda n: _number_of(keys[first + n]) > wanted + n)
    key = f"n{wanted + taken}"
    if first + taken == len(keys):
        return key, {**notes, key: text}
    items = list(notes.items())
    items.insert(first + taken, (key, text))
    return key, dict(items)


def _number_of(key: str) -> int:
    return int(key[1:])


def _checked(transaction: Transaction, text: str) -> str:
    text = text.strip()
    longest = transaction.state.limits.note_chars
    if not text:
        raise ToolError("invalid_arguments", "'text' is empty. Write the note there.")
    if len(text) > longest:
        raise ToolError("limit", f"A note holds {longest} characters and this has {len(text)}. Shorten or split it.")
    return text


def _keep(transaction: Transaction, notes: dict[str, str]) -> None:
    transaction.set(store=transaction.state.store._replace(notes=notes))
