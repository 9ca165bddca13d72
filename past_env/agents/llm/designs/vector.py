"""Facts are extracted without the model's asking, and recalled by their likeness to the request."""

import re
import textwrap
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from past_env.agents.llm.parts import LASTING, WRITES, Part, Play, Proceed, Schema, lines_of, section, without
from past_env.core.errors import UsageError, quoted
from past_env.engine.calls import Call, call
from past_env.language import tool_output

_EMBEDDING = Lock()
_LONGEST_FACT, _DATED = 285, re.compile(r"\d{4}-\d\d-\d\d\. ")


class Vector(Part):
    """The facts are dated notes in the store, so Mech can read them."""

    RECALLED, MOST_FACTS = 8, 8
    EXTRACT = f"List this session's {LASTING}. Give one a line, in at most 280 characters, or else the word none."

    _read = 0
    """How much of the transcript has been through extraction."""

    def tools(self, offered: list[Schema]) -> list[Schema]:
        return without(offered, *WRITES)

    def briefing(self) -> Play[str]:
        embed = embedder(self.host.embedder)  # A model that cannot be loaded should show before anything is spent.
        if not (notes := [*(yield from self.notes()).values()]):
            return ""
        with _EMBEDDING:
            request, *others = embed([tool_output.body(self.host.opening), *notes])
        nearest = np.argsort(-(np.array(others) @ request), kind="stable")[: self.RECALLED]
        return section("Memories that may bear on this, oldest first", "\n".join(sorted(notes[n] for n in nearest)))

    def handle(self, made: Call, proceed: Proceed) -> Play[str]:
        """The store closes with the session, so extraction comes before each `finish`."""
        if made.name == "finish" and self.host.may("memory_save"):
            transcript = self.host.transcript()
            fresh, self._read = transcript[self._read :], len(transcript)
            for fact in lines_of(self.host.consult(self.EXTRACT, fresh))[: self.MOST_FACTS]:
                for piece in textwrap.wrap(fact, _LONGEST_FACT):
                    yield from self._keep(f"{self.host.today}. {piece}", proceed)
        return (yield from proceed(made))

    def _keep(self, note: str, proceed: Proceed) -> Play[None]:
        """In a full store it takes the place of the oldest extracted fact, since the newest may be a correction."""
        if (yield from proceed(call("memory_save", text=note))).startswith("Error: Memory is full"):
            dated = [(text, key) for key, text in (yield from self.notes()).items() if _DATED.match(text)]
            if dated:
                yield from proceed(call("memory_update", id=min(dated)[1], text=note))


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
