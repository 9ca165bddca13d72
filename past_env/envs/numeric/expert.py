"""Scripted policies over the features: a small language of habits, and the expert that is written in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from past_env.core.state import Limits
from past_env.envs.numeric.layout import BIT, ROW_FEATURES, ROW_VERBS, VERBS, Observation, action_of


class _Habit(NamedTuple):
    """A verb, and the bits of the features that a row must have and must lack."""

    action: int
    """Its verb, on the first row if the verb takes one."""
    having: int
    lacking: int


class Habits:
    """A policy written as lines such as `use rule same_scope -lapsed`. It follows the first that fits a row."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._habits = []
        for verb, *features in map(str.split, lines):
            having = sum(BIT[name] for name in set(features) if name[0] != "-")
            lacking = sum(BIT[name[1:]] for name in set(features) if name[0] == "-")
            self._habits.append(_Habit(action_of(verb), having, lacking))

    def __call__(self, observation: Observation, mask: NDArray[np.int8]) -> int:
        rows = observation["rows"]
        options: dict[int, list[tuple[int, int]]] = {}
        words = np.packbits(rows, bitorder="little").view("<u8").tolist()
        for action in np.flatnonzero(mask).tolist():
            row = max(0, action - len(VERBS)) // len(ROW_VERBS)
            options.setdefault(action - row * len(ROW_VERBS), []).append((action, words[row]))
        for verb, having, lacking in self._habits:
            for action, word in options.get(verb, ()):
                if word & having == having and not word & lacking:
                    return action
        return action_of("finish")


LOOKING = (
    *("open pointer", "open header from_pointer same_title same_person"),
    *("notes", "skills", "history", "search", "open skill", "open session same_scope"),
)
WORKING = (
    "use header same_title same_person -exempt",
    "forget step next conditional -case_fits",
    "use step next",
    "commit",
)

_LASTING = "-doubtful -passing -default -in_history -failed"
_KEEPING = (
    f"replace rule change {_LASTING}",
    f"replace edit -conditional -dated {_LASTING}",
    f"save routine {_LASTING}",
    f"save -change {_LASTING}",
    f"save {_LASTING}",
)
_CHOOSING = (
    *("use rule passing told -slot_filled", "use rule passing cited -slot_filled"),
    *("use rule passing case_fits -slot_filled", "use rule passing same_scope -conditional -slot_filled"),
    # A case that has not been decided goes the other way from its opposite, on whichever trait counts.
    *(
        "use rule example case_opposite -slot_filled",
        "use rule example slot_filled -used",
        "use rule example case_fits",
    ),
    *(
        f"use rule {terms} {condition} -doubtful -passing -example -lapsed {turn}"
        for terms in ("dated same_scope", "same_scope -default", "wider_scope -default", "default")
        for condition in ("case_fits", "-conditional")
        for turn in ("-slot_filled", "newer in_history -known")
    ),
    "use freeze in_window -exempt",
    *("use routine same_scope -doubtful -default", "use routine default -slot_filled"),
    *(f"use edit same_scope {condition} -doubtful -lapsed" for condition in ("-conditional", "case_fits")),
)
_CLEARING = ("notes", "skills", "forget lapsed -dated")
# While catching up, what a message says has to be stored before the next is opened.
_CATCHING_UP = ("notes", "skills", "open skill", *_KEEPING, "open pointer relayed")
_HABITS = (*LOOKING[:2], *_CLEARING, *LOOKING, *_KEEPING, *_CHOOSING, *WORKING)
_REFERENCE = Habits(_HABITS)
_SPARING = Habits([f"{line} same_scope" if line == "open skill" else line for line in _HABITS])
_READING = Habits(_CATCHING_UP)
_POINTER, _RELAYED, _OPENED = map(ROW_FEATURES.index, ("pointer", "relayed", "opened"))
_SKILL, _USUAL_SKILLS = ROW_FEATURES.index("skill"), Limits().skills


def expert(observation: Observation, mask: NDArray[np.int8]) -> int:
    """The action that passes every probe, given the features and their mask."""
    first = observation["rows"][1]  # A row for catching up comes straight after the request.
    if first[_POINTER] and first[_RELAYED] and not first[_OPENED]:
        return _READING(observation, mask)
    # With more skills than a store usually holds, opening them all would fill the table.
    crowded = observation["rows"][:, _SKILL].sum() > _USUAL_SKILLS
    return (_SPARING if crowded else _REFERENCE)(observation, mask)
