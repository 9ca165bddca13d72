"""Text observations in and tool calls out, with arrays and pointers on the other side.

The view is given observations and nothing else, so it cannot know more than an agent that reads them.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from past_env.apps import TOOLS
from past_env.core.errors import UsageError
from past_env.engine.calls import Call, call
from past_env.envs.numeric.features import describe, describe_table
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
    Observation,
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
_DIGITS = bytes.maketrans(b"01", b"\0\1")
_MOMENTARY = GLOBAL_BIT["new_session"] | GLOBAL_BIT["error"]
_FAILED = ("Error:", '{"status"')
_NO_HISTORY = frozenset(("history_search", "history_read"))


class View:
    """The view of `observation="features"`. The other two show the same table in other arrays."""

    row_features: tuple[str, ...] = ROW_FEATURES
    global_features: tuple[str, ...] = GLOBAL_FEATURES
    shows_senders = False

    def require_senders(self) -> None:
        """Refuse a session in which it matters who speaks, unless this view shows that."""
        if not self.shows_senders:
            raise UsageError(
                "At difficulties 4 and 5 it matters who speaks, which the features do not show. "
                "Use observation='tokens', or a difficulty up to 3."
            )

    def __init__(self) -> None:
        self.table = RowTable("")
        self._cells = bytearray(ROWS * _COLUMNS)
        self._mask = bytearray(ACTIONS)
        self._closed: frozenset[str] = frozenset()
        """The tools that are not on offer."""
        self._drafts = 0
        """How many actions of this session have left the world alone."""
        self._pending = ("finish", self.table.rows[0])
        """The verb and row whose result is observed next."""

    def observe(self, observation: Observation) -> None:
        """Take in the start of a session, or the result of the last call."""
        text = observation["text"]
        closed = _closed(observation["tool_mask"].tobytes())
        if observation["new_session"]:
            self._drafts = 0
            self._closed = closed
            self.table = RowTable(text)
            if self.table.catch_up:
                self.require_senders()
            self.table.status |= GLOBAL_BIT["new_session"]
            self.redraw()
            return
        verb, row = self._pending
        failed = text.startswith(_FAILED)
        if failed:
            self.table.status |= GLOBAL_BIT["error"]
            if verb in ROW_VERBS:
                row.marks |= BIT["failed"]
        else:
            self._carry_out(verb, row, text)
        if failed or closed != self._closed:
            self._closed = closed
            self.redraw()

    def act(self, action: int) -> Call | None:
        """The call to make, whose result is to be observed next. None if the world is left alone."""
        table = self.table
        made = None
        table.status &= ~_MOMENTARY
        if allowed := self._mask[action]:
            self._pending = self._decoded(action)
            made = call_for(*self._pending, table)
        if made:
            return made
        if self._drafts == DRAFT_LIMIT:
            self._pending = ("finish", table.rows[0])
            return call("finish")
        self._drafts += 1
        if allowed:
            self._carry_out(*self._pending, "")
        return None

    def space(self) -> spaces.Dict:
        rows = spaces.MultiBinary((ROWS, _COLUMNS))
        return spaces.Dict({"rows": rows, "globals": spaces.MultiBinary(len(GLOBAL_FEATURES))})

    def arrays(self) -> Observation:
        rows = np.ndarray((ROWS, _COLUMNS), _INT8, self._cells.copy())
        return {"rows": rows, "globals": _globals(describe_table(self.table)).copy()}

    def mask(self) -> NDArray[np.int8]:
        return np.ndarray(ACTIONS, _INT8, self._mask.copy())

    def features(self) -> Observation:
        """The features and their mask, whichever arrays this view shows."""
        return {**View.arrays(self), "action_mask": View.mask(self)}

    def fingerprint(self) -> tuple[object, ...]:
        return vars(self.table), self._drafts

    def _decoded(self, action: int) -> tuple[str, Row]:
        if action < len(VERBS):
            return VERBS[action], self.table.rows[0]
        index, verb = divmod(action - len(VERBS), _WIDTH)
        return ROW_VERBS[verb], self.table.rows[index]

    def _carry_out(self, verb: str, row: Row, text: str) -> None:
        """Redraw only the rows that the action can have changed. A test compares this with redrawing them all."""
        table = self.table
        rows_before = len(table.rows)
        stored_before = len(table.stored)
        carry_out(verb, row, table, text)
        changes_all = row.group == "routine" or (row.kind == "header" and not table.chore.batch)
        if (verb == "use" and changes_all) or (verb, row.kind) in (("forget", "skill"), ("open", "catch up")):
            self.redraw()
            return
        if verb in DONE or verb == "open":
            groups = [kept.group for kept in table.stored[stored_before:]]
        else:
            groups = [row.group, "header"] if table.chore.batch else [row.group]
        earlier = [n for n, other in enumerate(table.rows[:rows_before]) if other.group in groups] if groups else []
        if verb == "open":
            earlier.append(table.rows.index(row))
        self._draw([*earlier, *range(rows_before, len(table.rows))])

    def redraw(self) -> None:
        """Work out every row's features and verbs afresh."""
        self._cells = bytearray(ROWS * _COLUMNS)
        self._mask = bytearray(ACTIONS)
        self._draw(range(len(self.table.rows)))

    def _draw(self, indexes: Iterable[int]) -> None:
        table, grid, mask = self.table, self._cells, self._mask
        for index in indexes:
            features, verbs = describe(table.rows[index], table)
            cells, actions = _PLACES[index]
            grid[cells] = _cells(features)
            mask[actions] = _VERB_CELLS[verbs]
        chore, status = table.chore, table.status
        ready = chore.do is not None and not chore.batch and bool(table.record or not chore.source)
        mask[: len(VERBS)] = _verb_mask(status, ready, "history_search" not in self._closed)
        if not self._closed <= _NO_HISTORY or ("history_read" in self._closed and status & DONE["history"]):
            for action in [action for action, allowed in enumerate(mask) if allowed]:
                made = call_for(*self._decoded(action), table)
                mask[action] = not made or made.name not in self._closed


class BoxView(View):
    """The view of `observation="box"`: the features as floats, with the mask beside them."""

    def space(self) -> spaces.Dict:
        return spaces.Dict(
            rows=spaces.Box(0, 1, (ROWS, _COLUMNS), np.float32),
            globals=spaces.Box(0, 1, (len(GLOBAL_FEATURES),), np.float32),
            action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
        )

    def arrays(self) -> Observation:
        floats = {name: array.astype(np.float32) for name, array in super().arrays().items()}
        return {**floats, "action_mask": self.mask()}


@lru_cache(maxsize=64)
def _closed(tool_mask: bytes) -> frozenset[str]:
    return frozenset(name for name, offered in zip(TOOLS, tool_mask, strict=False) if not offered)


@lru_cache(maxsize=1024)
def _cells(bits: int) -> bytes:
    """A byte for each bit, lowest first."""
    return f"{bits:0{_COLUMNS}b}"[::-1].encode().translate(_DIGITS)


@lru_cache(maxsize=1024)
def _globals(bits: int) -> NDArray[np.int8]:
    return np.frombuffer(_cells(bits), _INT8, len(GLOBAL_FEATURES))


@lru_cache(maxsize=1024)
def _verb_mask(status: int, ready: bool, has_history: bool) -> bytes:
    """The mask of the verbs that take no row. Each but `finish` can be done once."""
    applies = {"commit": ready, "search": status & GLOBAL_BIT["needs_record"], "history": has_history}
    return bytes([verb == "finish" or bool(applies.get(verb, True) and not status & DONE[verb]) for verb in VERBS])
