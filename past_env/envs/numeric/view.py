"""Text observations in and tool calls out, with arrays and pointers on the other side.

The view is given observations and nothing else, so it cannot know more than an agent that reads them.
"""

from array import array
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from past_env.apps import TOOLS
from past_env.engine.calls import Call, call
from past_env.envs.base import Observation
from past_env.envs.numeric.desk import Desk, Row
from past_env.envs.numeric.features import describe, describe_desk
from past_env.envs.numeric.layout import (
    ACTIONS,
    BIT,
    DRAFT_LIMIT,
    GLOBAL_BIT,
    GLOBAL_FEATURES,
    ROW_FEATURES,
    ROW_VERBS,
    ROWS,
    VERBS,
)
from past_env.envs.numeric.moves import DONE, call_for, carry_out

_WIDTH = len(ROW_VERBS)
_VERB_BYTES = [bytes(bits >> column & 1 for column in range(_WIDTH)) for bits in range(1 << _WIDTH)]
_MOMENTARY = GLOBAL_BIT["new_session"] | GLOBAL_BIT["error"]
_FAILED = ("Error:", '{"status"')
_NO_HISTORY = frozenset(("history_search", "history_read"))


class View:
    def __init__(self) -> None:
        self._desk = Desk("")
        self._words = array("Q", [0] * (ROWS + 1))
        """The features of each row as bits, and then the global ones."""
        self._mask = bytearray(ACTIONS)
        self._closed: frozenset[str] = frozenset()
        self._drafts = 0
        self._pending = ("finish", self._desk.rows[0])

    def observe(self, observation: Observation) -> None:
        """Take in the start of a session, or the result of the last call."""
        text, closed = observation["text"], _closed(observation["tool_mask"].tobytes())
        if observation["new_session"]:
            self._desk, self._drafts, self._closed = Desk(text), 0, closed
            self._desk.status = GLOBAL_BIT["new_session"]
            self._redraw()
            return
        (verb, row), failed = self._pending, text.startswith(_FAILED)
        if failed:
            self._desk.status |= GLOBAL_BIT["error"]
            row.marks |= BIT["failed"] * (verb in ROW_VERBS)
        else:
            self._carry_out(verb, row, text)
        if failed or closed != self._closed:
            self._closed = closed
            self._redraw()

    def act(self, action: int) -> Call | None:
        """The call to make, whose result is to be observed next. None if the world is left alone."""
        desk, made = self._desk, None
        desk.status &= ~_MOMENTARY
        if allowed := self._mask[action]:
            self._pending = self._decoded(action)
            made = call_for(*self._pending, desk)
        if made:
            return made
        if self._drafts == DRAFT_LIMIT:
            self._pending = ("finish", desk.rows[0])
            return call("finish")
        self._drafts += 1
        if allowed:
            self._carry_out(*self._pending, "")
        else:
            self._words[ROWS] &= ~_MOMENTARY
        return None

    def arrays(self) -> Observation:
        bits = np.unpackbits(np.frombuffer(self._words, np.uint8), bitorder="little").view(np.int8).reshape(-1, 64)
        return {"rows": bits[:ROWS, : len(ROW_FEATURES)].copy(), "globals": bits[ROWS, : len(GLOBAL_FEATURES)].copy()}

    def mask(self) -> NDArray[np.int8]:
        return np.frombuffer(self._mask.copy(), np.int8)

    def fingerprint(self) -> tuple[object, ...]:
        return vars(self._desk), self._drafts

    def _decoded(self, action: int) -> tuple[str, Row]:
        if action < len(VERBS):
            return VERBS[action], self._desk.rows[0]
        index, verb = divmod(action - len(VERBS), _WIDTH)
        return ROW_VERBS[verb], self._desk.rows[index]

    def _carry_out(self, verb: str, row: Row, text: str) -> None:
        """Redraw only the rows that the action can have changed. A test compares this with redrawing them all."""
        desk = self._desk
        before, stored = len(desk.rows), len(desk.stored)
        carry_out(verb, row, desk, text)
        if verb == "use" and row.kind == "rule" and not desk.chore.batch:
            topic = row.item.topic
            self._draw([n for n, other in enumerate(desk.rows) if other.kind == "rule" and other.item.topic == topic])
        elif verb in DONE and len(desk.stored) == stored:
            self._draw(range(before, len(desk.rows)))
        elif verb == "open" and len(desk.stored) == stored:
            self._draw([desk.rows.index(row), *range(before, len(desk.rows))])
        elif len(desk.rows) < before:
            self._redraw()
        else:
            self._draw(range(len(desk.rows)))

    def _redraw(self) -> None:
        self._words, self._mask = array("Q", bytes(8 * (ROWS + 1))), bytearray(ACTIONS)
        self._draw(range(len(self._desk.rows)))

    def _draw(self, indexes: range | list[int]) -> None:
        desk, words, mask = self._desk, self._words, self._mask
        for index in indexes:
            words[index], verbs = describe(desk.rows[index], desk)
            start = len(VERBS) + index * _WIDTH
            mask[start : start + _WIDTH] = _VERB_BYTES[verbs]
        words[ROWS], chore, status = describe_desk(desk), desk.chore, desk.status
        ready = chore.do is not None and not chore.batch and bool(desk.record or not chore.source)
        mask[: len(VERBS)] = (
            True,
            ready and not status & DONE["commit"],
            bool(chore.source) and not status & DONE["search"],
            not status & DONE["notes"],
            not status & DONE["skills"],
            not status & DONE["history"] and "history_search" not in self._closed,
        )
        if not self._closed <= _NO_HISTORY or ("history_read" in self._closed and status & DONE["history"]):
            for action in [action for action, allowed in enumerate(mask) if allowed]:
                made = call_for(*self._decoded(action), desk)
                mask[action] = not made or made.name not in self._closed


@lru_cache(maxsize=64)
def _closed(tool_mask: bytes) -> frozenset[str]:
    return frozenset(name for name, offered in zip(TOOLS, tool_mask, strict=True) if not offered)
