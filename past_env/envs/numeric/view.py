"""Text observations in and tool calls out, with arrays and pointers on the other side.

The view is given observations and nothing else, so it cannot know more than an agent that reads them.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from past_env.apps import TOOLS
from past_env.engine.calls import Call, call
from past_env.envs.base import Observation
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
    action_of,
)
from past_env.envs.numeric.moves import DONE, call_for, carry_out
from past_env.envs.numeric.row_table import Row, RowTable

_WIDTH = len(ROW_VERBS)
_INT8 = np.dtype(np.int8)
_COLUMNS = len(ROW_FEATURES)
_VERB_CELLS = [bytes(bits >> column & 1 for column in range(_WIDTH)) for bits in range(1 << _WIDTH)]
_PLACES = [
    (slice(row * _COLUMNS, (row + 1) * _COLUMNS), slice(action_of("open", row), action_of("open", row + 1)))
    for row in range(ROWS)
]
_MOMENTARY = GLOBAL_BIT["new_session"] | GLOBAL_BIT["error"]
_FAILED = ("Error:", '{"status"')
_NO_HISTORY = frozenset(("history_search", "history_read"))


class View:
    def __init__(self) -> None:
        self._desk = RowTable("")
        self._table, self._mask = bytearray(ROWS * _COLUMNS), bytearray(ACTIONS)
        self._closed: frozenset[str] = frozenset()
        self._drafts = 0
        self._pending = ("finish", self._desk.rows[0])

    def observe(self, observation: Observation) -> None:
        """Take in the start of a session, or the result of the last call."""
        text, closed = observation["text"], _closed(observation["tool_mask"].tobytes())
        if observation["new_session"]:
            self._desk, self._drafts, self._closed = RowTable(text), 0, closed
            self._desk.status |= GLOBAL_BIT["new_session"]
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
        return None

    def arrays(self) -> Observation:
        rows = np.ndarray((ROWS, _COLUMNS), _INT8, self._table.copy())
        return {"rows": rows, "globals": _globals(describe_desk(self._desk)).copy()}

    def mask(self) -> NDArray[np.int8]:
        return np.ndarray(ACTIONS, _INT8, self._mask.copy())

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
        redirects = row.group == "routine" or (row.kind == "header" and not desk.chore.batch)
        if (verb == "use" and redirects) or (verb == "forget" and row.kind == "skill"):
            self._redraw()
            return
        if verb in DONE or verb == "open":
            groups = [kept.group for kept in desk.stored[stored:]]
        else:
            groups = [row.group, "header"] if desk.chore.batch else [row.group]
        earlier = [n for n, other in enumerate(desk.rows[:before]) if other.group in groups] if groups else []
        if verb == "open":
            earlier.append(desk.rows.index(row))
        self._draw([*earlier, *range(before, len(desk.rows))])

    def _redraw(self) -> None:
        self._table, self._mask = bytearray(ROWS * _COLUMNS), bytearray(ACTIONS)
        self._draw(range(len(self._desk.rows)))

    def _draw(self, indexes: Iterable[int]) -> None:
        desk, table, mask = self._desk, self._table, self._mask
        for index in indexes:
            features, verbs = describe(desk.rows[index], desk)
            cells, actions = _PLACES[index]
            table[cells], mask[actions] = _cells(features), _VERB_CELLS[verbs]
        chore, status = desk.chore, desk.status
        ready = chore.do is not None and not chore.batch and bool(desk.record or not chore.source)
        mask[: len(VERBS)] = _verb_mask(status, ready, "history_search" not in self._closed)
        if not self._closed <= _NO_HISTORY or ("history_read" in self._closed and status & DONE["history"]):
            for action in [action for action, allowed in enumerate(mask) if allowed]:
                made = call_for(*self._decoded(action), desk)
                mask[action] = not made or made.name not in self._closed


@lru_cache(maxsize=64)
def _closed(tool_mask: bytes) -> frozenset[str]:
    return frozenset(name for name, offered in zip(TOOLS, tool_mask, strict=False) if not offered)


@lru_cache(maxsize=1024)
def _cells(bits: int) -> bytes:
    return bytes([bits >> column & 1 for column in range(_COLUMNS)])


@lru_cache(maxsize=1024)
def _globals(bits: int) -> NDArray[np.int8]:
    return np.frombuffer(_cells(bits), _INT8, len(GLOBAL_FEATURES))


@lru_cache(maxsize=1024)
def _verb_mask(status: int, ready: bool, has_history: bool) -> bytes:
    """Each verb but `finish` is done once."""
    applies = {"commit": ready, "search": status & GLOBAL_BIT["needs_record"], "history": has_history}
    return bytes([verb == "finish" or bool(applies.get(verb, True) and not status & DONE[verb]) for verb in VERBS])
