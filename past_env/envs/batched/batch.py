"""Any number of chains, stepped at once. Both Gymnasium envs are thin covers on this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.rng import digest, number
from past_env.envs.base import read_options, whole_number
from past_env.envs.batched.cohort import Arrays, Cohort
from past_env.envs.batched.settings import Course, Settings
from past_env.families.apprentice.draws import Ints
from past_env.families.apprentice.generator import first_session

MAX_VARIANT = 2**32


class Batch:
    """It holds each env's present observation and info, and the cohorts that keep those up to date."""

    def __init__(self, settings: Settings, size: int, seed_type: type[np.integer[Any]] = np.int64) -> None:
        self.settings = settings
        self.ended = np.zeros(size, bool)
        """Which envs have played their chain to its end."""
        boxes = settings.layout.boxes()
        self._view = {name: np.zeros((size, *box.shape), box.dtype) for name, box in boxes.items()}
        self._info = {name: np.zeros(size, np.int64) for name in ("level", "invalid_action")}
        self._info["seed"] = np.zeros(size, seed_type)
        self._max_seed = int(np.iinfo(seed_type).max)
        self._cohorts: list[Cohort] = []
        self._courses = [settings.first_course] * size
        self._turns = [0] * size
        """For each env, the place of its chain's family among the recipes of its course."""
        self._mask_starts = np.arange(size) * settings.layout.actions

    @property
    def has_started(self) -> bool:
        return bool(self._cohorts)

    def observation(self) -> Arrays:
        return {name: array.copy() for name, array in self._view.items()}

    def info(self) -> Arrays:
        return {name: array.copy() for name, array in self._info.items()}

    def action_masks(self) -> NDArray[np.bool_]:
        self.require_started()
        return self._view["action_mask"].astype(bool)

    def expert_actions(self) -> NDArray[np.int64]:
        self.require_started()
        actions = np.empty(len(self.ended), np.int64)
        for cohort in self._cohorts:
            actions[cohort.envs] = cohort.expert_actions()
        return actions

    def reset(self, envs: Ints, seeds: Sequence[int | None], options: Mapping[str, Any] | None = None) -> None:
        """Begin a new chain in each of these envs. A seed of `None` stands for the successor of the env's last seed.

        Everything is checked before anything changes.
        """
        chosen = read_options(options, "level", "policy", "family", "variant")
        variant = _at_most("variant", chosen.get("variant", 0), MAX_VARIANT)
        present = {id(self._courses[env]): self._courses[env] for env in envs.tolist()}
        courses = {key: self.settings.changed(course, options or {}) for key, course in present.items()}
        groups: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for env, given_seed in zip(envs.tolist(), seeds, strict=True):
            key = id(self._courses[env])
            turn, seed = self._choose(env, courses[key], given_seed, chosen.get("family"))
            groups[key, turn][env] = seed
        sessions = {
            (key, turn): first_session(courses[key].recipes[turn], list(members.values()), variant)
            for (key, turn), members in groups.items()
        }

        self._release(envs)
        for (key, turn), members in groups.items():
            course, indices = courses[key], np.array(list(members))
            for env in members:
                self._courses[env] = course
                self._turns[env] = turn
            self._info["seed"][indices] = list(members.values())
            self._info["level"][indices] = course.level
            layout, persistence = self.settings.layout, self.settings.persistence
            self._cohorts.append(
                Cohort(course.recipes[turn], sessions[key, turn], indices, self._view, layout, persistence)
            )

    def step(self, actions: Ints) -> NDArray[np.float64]:
        """Step every chain that has not ended, and return the rewards. The actions have to be in the action space."""
        allowed = self._view["action_mask"].take(self._mask_starts + actions).view(bool)
        self._info["invalid_action"][:] = ~allowed
        rewards = np.zeros(len(actions))
        for cohort in self._cohorts:
            if cohort.is_over:
                continue
            earned = cohort.step(actions[cohort.envs], allowed[cohort.envs])
            if earned is not None:
                rewards[cohort.envs] = earned
                self.ended[cohort.envs] = cohort.is_over
        return rewards

    def fingerprint(self) -> tuple[object, ...]:
        self.require_started()
        arrays = [array.tobytes().hex() for array in (*self._view.values(), self._info["seed"])]
        return self.settings.layout, arrays, [cohort.fingerprint() for cohort in self._cohorts]

    def require_started(self) -> None:
        if not self.has_started:
            raise ResetNeeded("No episode is running. Call reset first.")

    def _choose(self, env: int, course: Course, seed: int | None, family: object) -> tuple[int, int]:
        """The place of an env's next family in the course, and its next seed.

        A seed picks its family, as in the text env. With no seed, the families take turns. Chains differ in length by
        family, so envs that began together then stay together, and their tasks can be generated in bulk for good.
        """
        names = [recipe.family for recipe in course.recipes]
        if family is not None:
            require_known("family of this env", family, names)

        def turn_of(seed: int) -> int:
            return number(self.settings.split, seed, "family") % len(names)

        if seed is not None:
            seed = _at_most("seed", seed, self._max_seed)
            return turn_of(seed) if family is None else names.index(str(family)), seed
        turn = (self._turns[env] + 1) % len(names) if family is None else names.index(str(family))
        first = int(digest(int(self._info["seed"][env]), "successor")[:16], 16) // 4
        return turn, next(seed for seed in count(first) if turn_of(seed) == turn)

    def _release(self, envs: Ints) -> None:
        """Take these envs out of their cohorts."""
        staying = np.ones(len(self.ended), bool)
        staying[envs] = False
        self._cohorts = [cohort for cohort in self._cohorts if staying[cohort.envs].any()]
        for cohort in self._cohorts:
            if not staying[cohort.envs].all():
                cohort.narrow(staying[cohort.envs])
        self.ended[envs] = False
        self._info["invalid_action"][envs] = 0


def _at_most(what: str, value: object, limit: int) -> int:
    if (checked := whole_number(what, value)) > limit:
        raise UsageError(f"The {what} should be at most {limit}, not {quoted(value)}.")
    return checked


def as_array(name: str, given: object) -> NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError:
        raise UsageError(f"{name} should be a flat list or array, not {quoted(given)}.") from None


def read_actions(actions: object, shape: tuple[int, ...], limit: int) -> NDArray[np.int64]:
    """The actions as a flat array, if they are whole numbers of this shape from 0 to `limit - 1`."""
    array = as_array("The actions", actions)
    if not shape:
        array = array.squeeze()  # A policy that was given a batch of one observation returns one action in a batch.
    if array.shape != shape or array.dtype.kind not in "iu":
        wanted = f"The actions should be {shape[0]} whole numbers" if shape else "An action should be a whole number"
        raise UsageError(f"{wanted}, not {array.dtype} of shape {array.shape}.")
    if array.min() < 0 or array.max() >= limit:
        outside = array[(array < 0) | (array >= limit)][0]
        raise UsageError(f"An action should be from 0 to {limit - 1}, not {outside}.")
    return array.astype(np.int64, copy=False).reshape(-1)
