"""Dated transcripts of earlier sessions."""

from past_env.apps.listing import Page, clip, key_of, paged, paged_text, ranked
from past_env.core import clock
from past_env.core.records import Transcript
from past_env.core.state import Turn
from past_env.core.tool import tool


@tool("store")
def history_search(turn: Turn, query: str = "", page: Page = 1) -> str:
    """Search the transcripts of your earlier sessions. An empty query lists them all."""
    sessions = _sessions(turn)

    def line(key: str) -> str:
        time, text = sessions[key]
        request = text.split("\n\n", 2)[:2][-1]
        return f"[{key}] {clock.stamp(time, turn.zone)} | {clip(request, 200)}"

    return paged("Sessions", ranked({key: s.text.casefold() for key, s in sessions.items()}, query), line, page)


@tool("store")
def history_read(turn: Turn, id: str, page: Page = 1) -> str:
    """Read an earlier session: the request, your calls and their results."""
    sessions = _sessions(turn)
    key = key_of(sessions, id, "h", "history_search")
    return paged_text(f"[{key}] Transcript of an earlier session:\n{sessions[key].text}", page)


def _sessions(turn: Turn) -> dict[str, Transcript]:
    return {f"h{number}": session for number, session in enumerate(turn.state.store.history, 1)}
