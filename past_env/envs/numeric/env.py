"""A chain behind the numeric view."""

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
from past_env.envs.numeric.view import View
from past_env.families import FAMILIES


class NumericEnv(BaseEnv[Any]):
    """It only translates: every step that touches the world is a step of the chain inside."""

    row_features, global_features = layout.ROW_FEATURES, layout.GLOBAL_FEATURES
    verbs, row_verbs = layout.VERBS, layout.ROW_VERBS
    _changing = ("chain", "_view")

    def __init__(self, chain: SessionChain) -> None:
        added = [name for name in chain.families if name not in FAMILIES and name != "lifelong"]
        if added or chain.offers:
            raise UsageError("The numeric view reads only the built-in families, with the built-in tools.")
        self.chain, self._view, self.render_mode = chain, View(), chain.render_mode
        rows = spaces.MultiBinary((layout.ROWS, len(layout.ROW_FEATURES)))
        self.observation_space = spaces.Dict({"rows": rows, "globals": spaces.MultiBinary(len(layout.GLOBAL_FEATURES))})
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
        observation, self._unchanged = self.chain.reset(seed=self._reseed(seed), options=options)
        self._view.observe(observation)
        return self._view.arrays(), {**self._unchanged, "call": "", "action_mask": self._view.mask()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._unchanged is None:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        view = self._view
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
        info["call"], info["action_mask"] = made.json(), view.mask()
        return view.arrays(), reward, terminated, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions apply now, as MaskablePPO asks for them."""
        return self._view.mask().view(np.bool_)

    def render(self) -> Any:
        return self.chain.render()

    def fingerprint(self) -> tuple[object, ...]:
        return self.chain.fingerprint(), self._view.fingerprint()


def make_numeric(**keywords: Any) -> NumericEnv:
    return NumericEnv(make_chain(**keywords))
