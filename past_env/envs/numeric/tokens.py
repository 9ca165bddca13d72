"""The view of `observation="tokens"`: the same rows and actions as the features, with each row as its words.

Nothing here may tell a policy what a row means or how it compares with another. The features' mask does: it offers
`replace` only for a statement that contradicts a note, for example. So this view has a mask of its own, which goes only
by where a row was found and by what has been done with it. An offered action that turns out not to apply does nothing.
"""

import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from past_env.core.errors import UsageError, quoted
from past_env.engine.calls import Call
from past_env.envs.numeric import layout
from past_env.envs.numeric.features import describe_table
from past_env.envs.numeric.layout import (
    ACTIONS,
    BIT,
    FORGET,
    OPEN,
    REPLACE,
    ROW_VERBS,
    ROWS,
    SAVE,
    USE,
    VERBS,
    Observation,
)
from past_env.envs.numeric.moves import DONE
from past_env.envs.numeric.row_table import Row
from past_env.envs.numeric.tokenizer import WordTokenizer
from past_env.envs.numeric.view import View
from past_env.envs.numeric.wording import row_text

ROW_TOKENS = 224
MOST_ROW_TOKENS = 4096
MARKS = (*(f"chose_{verb}" for verb in ROW_VERBS), "gone", "failed")
"""The columns of `"marks"`: the verbs that the policy has chosen for a row, and two things that can come of them."""
GLOBALS = tuple(
    name for name in layout.GLOBAL_FEATURES if name not in ("is_routine", "is_batch", "needs_record", "cites")
)
"""The global features but those that are read off the request."""

_GONE, _FAILED = 1 << MARKS.index("gone"), 1 << MARKS.index("failed")
_GLOBAL_BITS = np.array([layout.GLOBAL_BIT[name] for name in GLOBALS])
_BITS = np.unpackbits(np.arange(1 << len(MARKS), dtype=np.uint8)[:, None], axis=1, bitorder="little").view(np.int8)
"""At each number, its bits."""
_COMMIT, _SEARCH = VERBS.index("commit"), VERBS.index("search")


class TokenView(View):
    row_features = MARKS
    global_features = GLOBALS
    shows_senders = True

    def __init__(self, tokenizer: Any = None, row_tokens: int | None = None) -> None:
        super().__init__()
        self.tokenizer = WordTokenizer() if tokenizer is None else tokenizer
        self._vocabulary_size = _vocabulary_size(self.tokenizer)
        self._row_tokens = ROW_TOKENS if row_tokens is None else _checked_row_tokens(row_tokens)
        self._encoded: dict[str, NDArray[np.int32]] = {}
        """The ids of each text of this session."""

    def observe(self, observation: Observation) -> None:
        if observation["new_session"]:
            self._encoded = {}
        super().observe(observation)

    def act(self, action: int) -> Call | None:
        index, verb = divmod(action - len(VERBS), len(ROW_VERBS))
        rows = self.table.rows
        if 0 <= index < len(rows):
            rows[index].chosen |= _offered(rows[index]) & 1 << verb
        elif action == _SEARCH and not self._mask[action]:
            self.table.status |= DONE["search"]  # There is nothing to look for, so the search finds nothing.
        return super().act(action)

    def space(self) -> spaces.Dict:
        return spaces.Dict(
            rows=spaces.Box(0, self._vocabulary_size - 1, (ROWS, self._row_tokens), np.int32),
            lengths=spaces.Box(0, self._row_tokens, (ROWS,), np.int32),
            marks=spaces.Box(0, 1, (ROWS, len(MARKS)), np.float32),
            globals=spaces.Box(0, 1, (len(GLOBALS),), np.float32),
            action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
        )

    def arrays(self) -> Observation:
        table = self.table
        rows = np.zeros((ROWS, self._row_tokens), np.int32)
        lengths = np.zeros(ROWS, np.int32)
        for index, row in enumerate(table.rows):
            ids = self._ids(row_text(row, table))
            rows[index, : len(ids)] = ids
            lengths[index] = len(ids)
        marks = np.zeros((ROWS, len(MARKS)), np.float32)
        marks[: len(table.rows)] = _BITS[[_marks(row) for row in table.rows], : len(MARKS)]
        flags = (_GLOBAL_BITS & describe_table(table) != 0).astype(np.float32)
        return {"rows": rows, "lengths": lengths, "marks": marks, "globals": flags, "action_mask": self.mask()}

    def mask(self) -> NDArray[np.int8]:
        mask = np.zeros(ACTIONS, np.int8)
        mask[: len(VERBS)] = self._mask[: len(VERBS)]
        for action in (_COMMIT, _SEARCH):  # Whether these apply depends on the kind of request.
            mask[action] = not self.table.status & DONE[VERBS[action]]
        offered = _BITS[[_offered(row) for row in self.table.rows], : len(ROW_VERBS)].ravel()
        mask[len(VERBS) : len(VERBS) + len(offered)] = offered
        return mask

    def _ids(self, text: str) -> NDArray[np.int32]:
        if text not in self._encoded:
            encoded = self.tokenizer.encode(text)
            ids = np.asarray(getattr(encoded, "ids", encoded))[: self._row_tokens]
            if ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() >= self._vocabulary_size:
                limit = self._vocabulary_size - 1
                raise UsageError(f"The tokenizer should give ids from 0 to {limit}, not {quoted(encoded)}.")
            self._encoded[text] = ids.astype(np.int32)
        return self._encoded[text]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copies share the tokenizer, which may be large."""
        memo[id(self.tokenizer)] = self.tokenizer
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


def _checked_row_tokens(count: object) -> int:
    if not isinstance(count, Integral) or isinstance(count, bool) or not 1 <= int(count) <= MOST_ROW_TOKENS:
        raise UsageError(f"row_tokens should be a whole number from 1 to {MOST_ROW_TOKENS}, not {quoted(count)}.")
    return int(count)


def _vocabulary_size(tokenizer: Any) -> int:
    """A tokenizer of transformers has a length, and one of the tokenizers library a method in its place."""
    if hasattr(tokenizer, "encode") and not isinstance(tokenizer, str):
        if hasattr(tokenizer, "__len__"):
            return len(tokenizer)
        if hasattr(tokenizer, "get_vocab_size"):
            return int(tokenizer.get_vocab_size())
    raise UsageError(f"A tokenizer is an object with encode(text) and a len(), not {quoted(tokenizer)}.")


def _marks(row: Row) -> int:
    marks = row.chosen
    if row.marks & BIT["gone"]:
        marks |= _GONE
    if row.marks & BIT["failed"]:
        marks |= _FAILED
    return marks


def _offered(row: Row) -> int:
    """The verbs of a row, as bits. All statements are alike here, whatever they say."""
    if row.kind in ("request", "line") or row.marks & BIT["gone"]:
        return 0
    opening = 0 if row.marks & BIT["opened"] else OPEN
    match row.kind:
        case "pointer" | "catch up" | "session":
            return opening
        case "skill":
            return opening | FORGET
        case "header":
            return opening if row.marks & BIT["from_pointer"] else opening | USE
        case "step":
            return USE | FORGET
    if not row.marks & layout.IN_STORE:
        return SAVE | REPLACE | USE
    return FORGET | USE if row.is_note else USE
