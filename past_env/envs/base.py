"""What all the environments do alike: seeds, options and cheap copies."""

import copy
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self, TypeVar

import gymnasium as gym

from past_env.core.errors import UsageError, quoted, require_known
from past_env.engine.toolbox import Offer
from past_env.envs.episode import Episode

Observation = dict[str, Any]
Info = dict[str, Any]
Result = tuple[Observation, float, bool, bool, Info]
Action = TypeVar("Action")
DRAWN_SEEDS = 2**63
"""The seeds that an env draws for itself are below this, so that they fit a signed integer."""


class BaseEnv(gym.Env[Observation, Action]):
    """The base of every single environment of past-env."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own form)

    _changing: tuple[str, ...] = ()
    """The attributes that are changed in place. All others are replaced, so copies can share them."""

    def _reseed(self, seed: int | None) -> int:
        """The seed of the next world."""
        if seed is None:
            return int(self.np_random.integers(DRAWN_SEEDS))
        super().reset(seed=whole_number("seed", seed))
        return int(seed)

    @property
    def episode(self) -> Episode:
        """The chain in play. Before the first reset this raises `ResetNeeded`."""
        raise NotImplementedError

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The tools beyond the built-in ones, as the open session shows them."""
        raise NotImplementedError

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next in this episode, as values with a stable `repr`."""
        return self.episode.fingerprint()

    def restore(self, earlier: Self) -> None:
        """Go back to where a copy was taken."""
        self.__dict__.update(copy.deepcopy(earlier).__dict__)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        # A subclass from outside may hold anything, so all that it has added is copied in full.
        ours = type(self).__module__.startswith("past_env.")
        for name in ("_np_random", "action_space", *self._changing) if ours else self.__dict__:
            if name in self.__dict__:
                twin.__dict__[name] = copy.deepcopy(self.__dict__[name], memo)
        return twin


class MultiAgentEnv:
    """The base of an environment with several assistants, by which `fork`, `tools` and `state_digest` know it."""

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The tools beyond the built-in ones, which are the same for every assistant."""
        raise NotImplementedError

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next in this episode, as values with a stable `repr`."""
        raise NotImplementedError


def whole_number(what: str, value: object) -> int:
    """The value as an int, if it is a whole number from 0. `what` names it in the error."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 0:
        raise UsageError(f"The {what} should be a whole number from 0, not {quoted(value)}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    """Only True and False are taken, since the text "False" would otherwise count as true."""
    if value not in (True, False):
        raise UsageError(f"{name!r} should be True or False, not {quoted(value)}.")
    return bool(value)


def read_options(options: Mapping[str, Any] | None, *known: str) -> dict[str, Any]:
    """The options of a reset, checked against the known names, without those that are None."""
    if not isinstance(options, Mapping | None):
        raise UsageError(f"The options should be a dict with any of: {', '.join(known)}.")
    ours = {name: value for name, value in (options or {}).items() if name != "minari_autoseed"}  # Minari passes it on.
    for name in ours:
        require_known("option", name, known)
    return {name: value for name, value in ours.items() if value is not None}
