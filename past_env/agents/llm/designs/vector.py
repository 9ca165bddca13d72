"""The `vector` design: facts are extracted from each session, and recalled by their likeness to the request."""

import re
import textwrap
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from past_env.agents.llm.component import (
    STORE_WRITES,
    WHAT_TO_KEEP,
    CallNext,
    Component,
    Schema,
    Steps,
    list_items,
    section,
    without,
)
from past_env.core.errors import UsageError, quoted
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.apprentice.briefing import read_feedback, read_opening

_EMBEDDING = Lock()
_LONGEST_FACT = 285
_DATED = re.compile(r"\d{4}-\d\d-\d\d\. ")


class Vector(Component):
    """The facts are dated notes in the store, so Mech can read them."""

    RECALLED = 8
    MOST_FACTS = 8
    EXTRACT = f"List this session's {WHAT_TO_KEEP}. Give one a line, in at most 280 characters, or else the word none."

    _read = 0
    """How much of the transcript has been through extraction."""

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return without(offered, *STORE_WRITES)

    def prompt_section(self) -> Steps[str]:
        embed = embedder(self.session.embedder)  # A model that cannot be loaded should show before anything is spent.
        if not (notes := [*(yield from self.notes()).values()]):
            return ""
        with _EMBEDDING:
            request, *others = embed([tool_output.body(self.session.opening), *notes])
        nearest = np.argsort(-(np.array(others) @ request), kind="stable")[: self.RECALLED]
        return section("Memories that may bear on this, oldest first", "\n".join(sorted(notes[n] for n in nearest)))

    def handle(self, action: Call, call_next: CallNext) -> Steps[str]:
        """The store closes with the session, so extraction comes before each `finish`."""
        if action.name == "finish" and self.session.offers("memory_save") and not self._awaits_feedback():
            transcript = self.session.transcript()
            fresh = transcript[self._read :]
            self._read = len(transcript)
            for fact in list_items(self.session.ask_aside(self.EXTRACT, fresh))[: self.MOST_FACTS]:
                for piece in textwrap.wrap(fact, _LONGEST_FACT):
                    yield from self._keep(f"{self.session.today}. {piece}", call_next)
        return (yield from call_next(action))

    def _awaits_feedback(self) -> bool:
        """In the apprentice suite the cases and the feedback teach only together, so they are extracted together."""
        return bool(read_opening(self.session.opening)) and not read_feedback(self.session.transcript())

    def _keep(self, note: str, call_next: CallNext) -> Steps[None]:
        """Save a note. In a full store it replaces the oldest extracted fact, since it may be a correction."""
        if (yield from call_next(call("memory_save", text=note))).startswith("Error: Memory is full"):
            dated = [(text, key) for key, text in (yield from self.notes()).items() if _DATED.match(text)]
            if dated:
                yield from call_next(call("memory_update", id=min(dated)[1], text=note))


def embedder(name: str) -> Callable[[list[str]], Any]:
    with _EMBEDDING:
        model = _model(name)
    return lambda texts: model.encode(texts, normalize_embeddings=True, show_progress_bar=False)


@cache
def _model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise UsageError(
            'The vector design needs an embedding model. Install: pip install "past-env[vector]"'
        ) from None
    try:
        return SentenceTransformer(name, device="cpu")
    except (OSError, ValueError) as error:
        raise UsageError(f"The embedder {quoted(name, 200)} cannot be loaded: {quoted(error, 200)}") from None
