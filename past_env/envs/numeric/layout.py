"""What each column and each action means. Checkpoints depend on all of it, so it is frozen with the ids.

A feature is one visible attribute or one comparison. docs/numeric.md says what each one is.
"""

from numbers import Integral
from typing import Any

import numpy as np

from past_env.core.errors import UsageError, quoted

Observation = dict[str, Any]

ROWS = 64
DRAFT_LIMIT = 60
"""So many actions in a session may leave the world alone. The next one that would is `finish`."""

VERBS = ("finish", "commit", "search", "notes", "skills", "history")
ROW_VERBS = ("open", "save", "replace", "forget", "use")
ACTIONS = len(VERBS) + ROWS * len(ROW_VERBS)

ROW_FEATURES = (
    # What the row is
    *("request", "pointer", "header", "skill", "session", "rule", "routine", "edit", "freeze", "step"),
    # Where it was found
    *("told", "relayed", "in_notes", "in_skills", "in_history", "from_pointer", "mail"),
    # How it is put
    *("doubtful", "passing", "change", "default", "example", "dated", "conditional"),
    # Compared with the request
    *("lapsed", "same_scope", "wider_scope", "case_fits", "case_opposite", "same_title", "same_person", "cited"),
    # Compared with the store and the draft
    *("known", "contradicts", "in_draft", "slot_filled", "newer", "in_window", "exempt", "next"),
    # What has been done with it
    *("opened", "stored", "used", "gone", "failed"),
    # What it is about
    *("length", "room", "reminder", "code", "folder", "channel", "label", "mailbox", "contact", "copy"),
    *("barred", "exemption", "start", "file", "share", "send", "post", "message", "command"),
)
GLOBAL_FEATURES = (
    *("new_session", "error", "answered", "table_full"),
    *("is_routine", "is_batch", "needs_record", "cites", "has_record", "has_plan", "plan_done"),
    *("committed", "searched", "listed_notes", "listed_skills", "listed_history"),
)

BIT = {name: 1 << column for column, name in enumerate(ROW_FEATURES)}
GLOBAL_BIT = {name: 1 << column for column, name in enumerate(GLOBAL_FEATURES)}
IN_STORE = BIT["stored"] | BIT["in_notes"] | BIT["in_skills"]
"""A statement with any of these features is in a note or a skill."""
OPEN, SAVE, REPLACE, FORGET, USE = (1 << column for column in range(len(ROW_VERBS)))


def action_of(verb: str, row: int = 0) -> int:
    """The number of the action that applies this verb, to this row if it takes one."""
    return VERBS.index(verb) if verb in VERBS else len(VERBS) + row * len(ROW_VERBS) + ROW_VERBS.index(verb)


def checked_action(action: Any) -> int:
    """The action as an int. A policy may give a NumPy integer, or an array or tensor of one element."""
    if hasattr(action, "item") and (isinstance(action, np.integer) or np.prod(action.shape) == 1):
        action = action.item()
    if not isinstance(action, Integral) or isinstance(action, bool) or not 0 <= int(action) < ACTIONS:
        raise UsageError(f"An action is a whole number from 0 to {ACTIONS - 1}, not {quoted(action)}.")
    return int(action)
