"""Chains of one recipe that began together, and so stand at the same case of the same session."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from past_env.envs.batched.layout import BLANK, CASE, OUTCOME_COLUMNS, REVIEWING, Layout
from past_env.families.apprentice import generator
from past_env.families.apprentice.dials import FAMILIES
from past_env.families.apprentice.draws import Ints
from past_env.families.apprentice.generator import Recipe, Session
from past_env.families.apprentice.policy import Policy

Arrays = dict[str, NDArray[Any]]


class Cohort:
    """It steps its chains, and writes what they see into their places in the batch's observation.

    In a session a chain first answers each case. Then it reviews them: it sees each case again with its outcome, and
    keeps that row in a slot or drops it. The reward comes with the last review, when nothing more can be stored.
    The store exists only in the observation, so it cannot hold anything that a policy has not seen.
    """

    _session: Session
    _answers: Ints
    """`[chains, cases]`"""
    _cases: Ints
    """`[cases, chains]`, each case as one item of bytes."""
    _outcomes: Ints
    """The same for the outcomes, once the review has begun."""

    def __init__(
        self, recipe: Recipe, session: Session, envs: Ints, view: Arrays, layout: Layout, persistence: bool
    ) -> None:
        self.recipe = recipe
        self.envs = envs
        """The chains' indices in the batch."""
        self._view = view
        self._layout = layout
        self._persistence = persistence
        self._lines = layout.offers if recipe.is_taste else 1
        """The lines that a case takes, in `case` and in `stored_cases`."""
        view["case"][envs] = BLANK
        self._empty_store()
        self._open(session)

    @property
    def is_over(self) -> bool:
        return self._session.number == self.recipe.dials.sessions

    def step(self, actions: Ints, allowed: NDArray[np.bool_]) -> NDArray[np.float64] | None:
        """Take each chain's action, or none where its mask forbids it. Return the rewards if that ends the session."""
        if self._reviewing:
            self._keep(actions - (self._layout.drop + 1), allowed)
        else:
            self._answers[:, self._case] = np.where(allowed, actions, BLANK)
        if self._case == 0:
            self._view["new_session"][self.envs] = 0
        self._case += 1
        if self._case < self.recipe.dials.cases:
            self._show_case()
        elif self._reviewing:
            return self._close()
        else:
            self._begin_review()
        return None

    def expert_actions(self) -> Ints:
        """The hidden policy's answers, and in a review the slot that keeps the newest rows."""
        dials, first_slot = self.recipe.dials, self._layout.drop + 1
        if self.is_over:
            return np.full(len(self.envs), self._layout.drop)
        if not self._reviewing:
            return self._session.right[:, self._case]
        empty = self._view["stored_outcomes"][self.envs, : dials.slots, -1] == BLANK
        oldest = (self._session.number * dials.cases + self._case) % dials.slots
        return first_slot + np.where(empty.any(axis=1), empty.argmax(axis=1), oldest)

    def narrow(self, staying: NDArray[np.bool_]) -> None:
        """Let go of the other chains, which are being reset."""
        chains = np.flatnonzero(staying)
        self.envs = self.envs[chains]
        self._answers = self._answers[chains]
        self._cases = self._cases[:, chains]
        self._outcomes = self._outcomes[:, chains]
        self._session = Session(*[_of_chains(field, chains) for field in self._session])

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next, apart from the observation."""
        hidden = [_plain(field) for field in (self.recipe.policy, self.envs, self._answers, *self._session)]
        return self.recipe._replace(policy=None), self._persistence, hidden

    def _open(self, session: Session) -> None:
        dials = self.recipe.dials
        self._session = session
        self._answers = np.full((len(self.envs), dials.cases), BLANK, np.int8)
        self._cases = self._padded(session.cases)
        self._outcomes = np.empty((0, len(self.envs)))
        self._reviewing = False
        self._case = 0
        self._view["progress"][self.envs] = FAMILIES.index(self.recipe.family), session.number, 0, 0, dials.cases
        self._view["outcome"][self.envs] = BLANK
        self._view["new_session"][self.envs] = not self.is_over
        if self.is_over:  # One action stays allowed, since a policy is asked for one before an autoreset.
            self._allow(self._layout.drop, 1)
            self._view["case"][self.envs] = BLANK
        else:
            self._allow(0, dials.choices)
            self._show_case()

    def _begin_review(self) -> None:
        told = generator.feedback(self.recipe, self._session, self._answers)
        agreed = np.broadcast_to(told.agreed.astype(np.int8)[:, None], self._answers.shape)
        outcomes = np.stack([self._answers, told.verdicts, told.corrections, agreed], axis=2)
        self._outcomes = _items(outcomes, len(OUTCOME_COLUMNS)).reshape(self._answers.shape).T
        self._reviewing = True
        self._case = 0
        self._view["progress"][self.envs, REVIEWING] = 1
        self._allow(self._layout.drop, 1 + self.recipe.dials.slots)
        self._show_case()

    def _close(self) -> NDArray[np.float64]:
        rewards = generator.completion(self._session, self._answers)
        if not self._persistence:
            self._empty_store()
        if self._session.number + 1 < self.recipe.dials.sessions:
            self._open(generator.next_session(self.recipe, self._session))
        else:
            self._open(self._session._replace(number=self.recipe.dials.sessions))
        return rewards

    def _padded(self, cases: Ints) -> Ints:
        """The cases as items, each padded to the lines that it takes in the observation."""
        chains, count, offers, attributes = cases.shape
        if (offers, attributes) != (self._lines, self._layout.attributes):
            padding = [(0, 0), (0, 0), (0, self._lines - offers), (0, self._layout.attributes - attributes)]
            cases = np.pad(cases, padding, constant_values=BLANK)
        return _items(cases, self._lines * self._layout.attributes).reshape(chains, count).T

    def _show_case(self) -> None:
        shown = _items(self._view["case"], self._cases.itemsize).reshape(len(self._view["case"]), -1)
        shown[:, 0][self.envs] = self._cases[self._case]
        self._view["progress"][:, CASE][self.envs] = self._case
        if self._reviewing:
            _items(self._view["outcome"], self._outcomes.itemsize)[self.envs] = self._outcomes[self._case]

    def _keep(self, slots: Ints, allowed: NDArray[np.bool_]) -> None:
        (keeping,) = (allowed & (slots >= 0)).nonzero()
        envs, slots = self.envs[keeping], slots[keeping]
        for name, rows, places in (
            ("stored_cases", self._cases, self._layout.lines // self._lines),
            ("stored_outcomes", self._outcomes, self._layout.slots),
        ):
            _items(self._view[name], rows.itemsize)[envs * places + slots] = rows[self._case][keeping]

    def _allow(self, first: int, count: int) -> None:
        mask = np.zeros(self._layout.actions, np.int8)
        mask[first : first + count] = 1
        self._view["action_mask"][self.envs] = mask

    def _empty_store(self) -> None:
        self._view["stored_cases"][self.envs] = BLANK
        self._view["stored_outcomes"][self.envs] = BLANK


def _items(array: Ints, size: int) -> Ints:
    """A flat view in which every `size` bytes are one item. NumPy scatters these far faster than rows of numbers."""
    return array.reshape(-1).view(_item_type(size))


@cache
def _item_type(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))


def _of_chains(field: Any, chains: Ints) -> Any:
    if isinstance(field, Policy):
        return field.of(chains)
    return field[chains] if isinstance(field, np.ndarray) else field


def _plain(field: Any) -> object:
    """A value whose `repr` is whole. NumPy leaves out the middle of a long array."""
    if isinstance(field, Policy):
        return [array.tolist() for array in field]
    return field.tolist() if isinstance(field, np.ndarray) else field
