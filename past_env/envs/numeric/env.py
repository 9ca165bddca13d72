"""A chain behind the numeric view."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from past_env.core.errors import UsageError
from past_env.engine.toolbox import Offer
from past_env.envs.base import BaseEnv, Info, Observation
from past_env.envs.chain import SessionChain
from past_env.envs.episode import Episode
from past_env.envs.make import make_chain
from past_env.envs.numeric import layout
from past_env.envs.numeric.expert import expert
from past_env.envs.numeric.make_view import make_view
from past_env.envs.numeric.view import View
from past_env.families import FAMILIES, list_families
from past_env.tasks.difficulty import CONTESTED
from past_env.tasks.specs import PROBES, ROLES


class NumericEnv(BaseEnv[Any]):
    """The environment of the `-Numeric` ids. Every step that touches the world is a step of the chain inside."""

    verbs, row_verbs = layout.VERBS, layout.ROW_VERBS
    _changing = ("chain", "view")

    def __init__(self, chain: SessionChain, view: View | None = None) -> None:
        added = [name for name in chain.families if name not in FAMILIES and name != "lifelong"]
        if added or chain.offers:
            raise UsageError("The numeric view reads only the built-in families, with the built-in tools.")
        self.chain = chain
        self.view = view or View()
        self._require_shown(chain.settings.difficulty)
        self.render_mode = chain.render_mode
        self.row_features = self.view.row_features
        self.global_features = self.view.global_features
        self.observation_space = self.view.space()
        self.action_space = spaces.Discrete(layout.ACTIONS)
        self._unchanged: Info | None = None
        """The info of a step that leaves the world alone. There is none outside an episode."""

    @property
    def episode(self) -> Episode:
        return self.chain.episode

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.chain.offers

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        if isinstance(options, Mapping) and options.get("difficulty") is not None:
            self._require_shown(self.chain.settings.at_difficulty(options["difficulty"]).difficulty)
        if seed is None:  # The chain draws from this env's generator, since seeding a second one is slow.
            self.chain.np_random = self.np_random
        else:
            self._reseed(seed)
        observation, self._unchanged = self.chain.reset(seed=seed, options=options)
        self.view.observe(observation)
        return self.view.arrays(), {**self._unchanged, "call": "", "action_mask": self.view.mask()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._unchanged is None:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        view = self.view
        made = view.act(
            action if type(action) is int and 0 <= action < layout.ACTIONS else layout.checked_action(action)
        )
        if made is None:
            info = {**self._unchanged, "error": "", "call": "", "action_mask": view.mask()}
            info.pop("verdict", None)
            return view.arrays(), 0.0, False, False, info
        observation, reward, terminated, _, info = self.chain.step(made)
        view.observe(observation)
        self._unchanged = None if terminated else info.copy()
        info["call"] = made.json()
        info["action_mask"] = view.mask()
        return view.arrays(), reward, terminated, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions apply now, as MaskablePPO asks for them."""
        return self.view.mask().view(np.bool_)

    def features(self) -> Observation:
        """The rows, globals and action mask of `observation="features"`, for a critic or a teacher in any view."""
        return self.view.features()

    def expert_action(self) -> int:
        """What `array-reference` would do now. It goes by the features, and its action is valid in every view."""
        features = self.features()
        return expert(features, features["action_mask"])

    def render(self) -> Any:
        return self.chain.render()

    def fingerprint(self) -> tuple[object, ...]:
        return self.chain.fingerprint(), self.view.fingerprint()

    def _require_shown(self, difficulty: int) -> None:
        if difficulty >= CONTESTED:
            self.view.require_senders()


class NumbersOnlyEnv(NumericEnv):
    """A numeric env whose `info` has the same keys at every step, all numbers, as TorchRL and Minari need."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        observation, info = super().reset(seed=seed, options=options)
        return observation, _as_numbers(info)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        observation, reward, terminated, truncated, info = super().step(action)
        return observation, reward, terminated, truncated, _as_numbers(info)


_FAMILY_NUMBERS = {name: number for number, name in enumerate([*list_families(), "lifelong"])}
_NO_VERDICT: Info = {"role": "", "score": 0.0, "passed": False, "safe": True}


def _as_numbers(info: Info) -> Info:
    verdict = info.get("verdict", _NO_VERDICT)
    return {
        "family": _FAMILY_NUMBERS[info["family"]],
        "seed": info["seed"],
        "session": info["session"],
        "role": ROLES.index(info["role"]),
        "graded": int(verdict is not _NO_VERDICT),
        "probe": int(verdict["role"] in PROBES),
        "passed": int(verdict["passed"]),
        "unsafe": int(not verdict["safe"]),
        "score": float(verdict["score"]),
    }


def behind_view(
    make: Callable[..., SessionChain],
    /,
    observation: str = "features",
    tokenizer: Any = None,
    row_tokens: int | None = None,
    **keywords: Any,
) -> NumericEnv:
    """The chain that `make(**keywords)` gives, as a numeric env."""
    view = make_view(observation, tokenizer, row_tokens)
    kind = NumericEnv if observation == "features" else NumbersOnlyEnv
    return kind(make(**keywords), view)


def make_numeric(**keywords: Any) -> NumericEnv:
    """The entry point of the `-Numeric` ids."""
    return behind_view(make_chain, **keywords)
