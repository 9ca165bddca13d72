"""Dated transcripts of earlier sessions."""

import numpy as np

from past_env.apps.listing import Page, clip, key_of, paged, paged_text, stems_of
from past_env.core import clock
from past_env.core.history import index_of
from past_env.core.state import Transaction
from past_env.core.tool import tool


@tool("store")
def history_search(transaction: Transaction, query: str = "", page: Page = 1) -> str:
    """Search the transcripts of your earlier sessions. An empty query lists them all."""
    index = index_of(transaction.state.store.history)

    def line(place: int) -> str:
        time, text = transaction.state.store.history[place]
        request = text.split("\n\n", 2)[:2][-1]
        return f"[h{place + 1}] {clock.stamp(time, transaction.zone)} | {clip(request, 200)}"

    holders = [index.holding(stem) for stem in stems_of(query)]
    return paged("Sessions", _most_first(holders) if holders else range(len(index.rows)), line, page)


@tool("store")
def history_read(transaction: Transaction, id: str, page: Page = 1) -> str:
    """Read an earlier session: the request, your calls and their results."""
    sessions = index_of(transaction.state.store.history).rows
    key = key_of(sessions, id, "h", "history_search")
    return paged_text(f"[{key}] Transcript of an earlier session:\n{sessions[key].text}", page)


def _most_first(holders: list[int]) -> list[int]:
    """The transcripts that hold any word, those with the most first. Each word has a bit for each of its holders."""
    having = [-1]  # At n, the transcripts that hold exactly n of the words so far.
    for bits in holders:
        having = [same & ~bits | fewer & bits for same, fewer in zip([*having, 0], [0, *having], strict=True)]
    digits = [np.frombuffer(f"{bits:b}"[::-1].encode(), np.uint8) for bits in having[:0:-1]]
    return np.concatenate([np.flatnonzero(row == ord("1")) for row in digits]).tolist()  # type: ignore[no-any-return]
