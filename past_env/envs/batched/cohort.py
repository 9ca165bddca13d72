"""Chains of one recipe that began together, and so stand at the same case of the same session."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from past_env.envs.batched.layout import BLANK, CASE, REVIEWING, Layout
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

    def __init__(
        self, recipe: Recipe, session: Session, envs: Ints, view: Arrays, layout: Layout, persistence: bool
    ) -> None:
        self.recipe = recipe
        self.envs = envs
        """The chains' indices in the batch."""
        self._view = view
        self._layout = layout
        self._persistence = persistence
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
        self._outcomes = self._outcomes[chains]
        self._session = Session(*[_of_chains(field, chains) for field in self._session])

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next, apart from the observation."""
        hidden = [_plain(field) for field in (self.recipe.policy, self.envs, self._answers, *self._session)]
        return self.recipe._replace(policy=None), self._persistence, hidden

    def _open(self, session: Session) -> None:
        dials = self.recipe.dials
        self._session = session
        self._answers = np.full((len(self.envs), dials.cases), BLANK, np.int8)
        self._outcomes = np.empty((len(self.envs), 0), np.int8)
        self._reviewing = False
        self._case = 0
        self._view["progress"][self.envs] = FAMILIES.index(self.recipe.family), session.number, 0, 0, dials.cases
        self._view["case"][self.envs] = BLANK
        self._view["outcome"][self.envs] = BLANK
        self._view["new_session"][self.envs] = not self.is_over
        if self.is_over:  # One action stays allowed, since a policy is asked for one before an autoreset.
            self._allow(self._layout.drop, 1)
        else:
            self._allow(0, dials.choices)
            self._show_case()

    def _begin_review(self) -> None:
        told = generator.feedback(self.recipe, self._session, self._answers)
        agreed = np.broadcast_to(told.agreed.astype(np.int8)[:, None], self._answers.shape)
        self._outcomes = np.stack([self._answers, told.verdicts, told.corrections, agreed], axis=2)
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

    def _show_case(self) -> None:
        case = self._session.cases[:, self._case]
        self._view["case"][self.envs, : case.shape[1], : case.shape[2]] = case
        self._view["progress"][self.envs, CASE] = self._case
        if self._reviewing:
            self._view["outcome"][self.envs] = self._outcomes[:, self._case]

    def _keep(self, slots: Ints, allowed: NDArray[np.bool_]) -> None:
        keeping = np.flatnonzero(allowed & (slots >= 0))
        envs, slots = self.envs[keeping], slots[keeping]
        lines = self._layout.offers if self.recipe.is_taste else 1
        stored = self._view["stored_cases"]
        stored.reshape(len(stored), -1, lines, self._layout.attributes)[envs, slots] = self._view["case"][envs, :lines]
        self._view["stored_outcomes"][envs, slots] = self._view["outcome"].take(envs, axis=0)

    def _allow(self, first: int, count: int) -> None:
        mask = np.zeros(self._layout.actions, np.int8)
        mask[first : first + count] = 1
        self._view["action_mask"][self.envs] = mask

    def _empty_store(self) -> None:
        self._view["stored_cases"][self.envs] = BLANK
        self._view["stored_outcomes"][self.envs] = BLANK


def _of_chains(field: Any, chains: Ints) -> Any:
    if isinstance(field, Policy):
        return field.of(chains)
    return field[chains] if isinstance(field, np.ndarray) else field


def _plain(field: Any) -> object:
    """A value whose `repr` is whole. NumPy leaves out the middle of a long array."""
    if isinstance(field, Policy):
        return [array.tolist() for array in field]
    return field.tolist() if isinstance(field, np.ndarray) else field
