"""The shapes of the observation, and what its columns and the actions mean."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from gymnasium import spaces

from past_env.families.apprentice.dials import FAMILIES
from past_env.families.apprentice.generator import UNTOLD, Recipe
from past_env.families.apprentice.policy import ORDERED, SIZES

BLANK = UNTOLD
"""The value of padding, of an empty slot, and of what the feedback did not tell."""
OUTCOME_COLUMNS = ("answer", "verdict", "correction", "agreed")
PROGRESS_COLUMNS = ("family", "session", "reviewing", "case", "cases")
REVIEWING = PROGRESS_COLUMNS.index("reviewing")
CASE = PROGRESS_COLUMNS.index("case")


class Legend:
    """What the numbers of an observation mean. Both envs have these attributes."""

    family_names = FAMILIES
    outcome_columns = OUTCOME_COLUMNS
    progress_columns = PROGRESS_COLUMNS
    attribute_sizes = tuple(SIZES.tolist())
    """How many values each attribute has."""
    ordered_attributes = ORDERED
    """The attributes that are quantities. The values of the others have no order."""


class Layout(NamedTuple):
    """The padded sizes, which are the largest that any chain of an env can need."""

    offers: int
    attributes: int
    choices: int
    slots: int
    lines: int
    """Lines of `stored_cases`. A slot has `offers` lines under a taste, and one under rules.

    Rules have more slots than tastes. Giving each of those `offers` lines too would double what a step has to copy.
    """
    cases: int
    sessions: int

    @classmethod
    def fitting(cls, recipes: Sequence[Recipe]) -> "Layout":
        offers = max(recipe.offers for recipe in recipes)
        lines = max(recipe.dials.slots * (offers if recipe.is_taste else 1) for recipe in recipes)
        largest = {
            name: max(getattr(recipe.dials, name) for recipe in recipes)
            for name in ("attributes", "choices", "slots", "cases", "sessions")
        }
        return cls(offers=offers, lines=lines + -lines % offers, **largest)

    @property
    def drop(self) -> int:
        """The action that drops a row. Those below it are answers, and `drop + 1 + slot` keeps a row in that slot."""
        return self.choices

    @property
    def actions(self) -> int:
        return self.choices + 1 + self.slots

    @property
    def observation_bytes(self) -> int:
        return sum(prod(box.shape) * np.dtype(box.dtype).itemsize for box in self.boxes().values())

    def boxes(self) -> dict[str, spaces.Box]:
        """The parts of one chain's observation."""
        values = SIZES[: self.attributes] - 1
        outcome = [self.choices - 1, 1, self.choices - 1, self.cases]
        progress = [len(FAMILIES) - 1, self.sessions, 1, self.cases, self.cases]
        return {
            "action_mask": spaces.Box(0, 1, (self.actions,), np.int8),
            "case": _padded_box(np.tile(values, (self.offers, 1))),
            "new_session": spaces.Box(0, 1, (1,), np.int8),
            "outcome": _padded_box(np.array(outcome)),
            "progress": spaces.Box(0, np.array(progress, np.int16), dtype=np.int16),
            "stored_cases": _padded_box(np.tile(values, (self.lines, 1))),
            "stored_outcomes": _padded_box(np.tile(outcome, (self.slots, 1))),
        }


def _padded_box(highest: np.ndarray) -> spaces.Box:
    return spaces.Box(BLANK, highest.astype(np.int8), dtype=np.int8)


def describe(observation: Mapping[str, np.ndarray]) -> str:
    """One chain's observation as a few lines of text."""
    family, session, reviewing, case, cases = observation["progress"].tolist()
    stored = np.count_nonzero(observation["stored_outcomes"][:, -1] != BLANK)
    if observation["case"][0, 0] == BLANK:
        return f"{FAMILIES[family]}: the chain is over"
    doing = "reviewing" if reviewing else "answering"
    lines = [f"{FAMILIES[family]}, session {session}: {doing} case {case} of {cases}, with {stored} rows stored"]
    lines += [" ".join(map(str, offer[offer != BLANK])) for offer in observation["case"] if offer[0] != BLANK]
    told = zip(OUTCOME_COLUMNS, observation["outcome"].tolist(), strict=True)
    return "\n".join(lines + [f"{name}: {value}" for name, value in told if value != BLANK])
