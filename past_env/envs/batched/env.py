"""One chain of the apprentice suite as a Gymnasium env of arrays."""

from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from past_env.core.errors import UsageError
from past_env.envs.base import DRAWN_SEEDS, BaseEnv, Info, Observation, Result
from past_env.envs.batched.batch import Batch, read_actions
from past_env.envs.batched.layout import Legend, describe
from past_env.envs.batched.settings import Settings


class ApprenticeArrayEnv(BaseEnv[Any], Legend):
    """`PastBench-Apprentice-Numeric-v0`. Its keywords, observation and actions are in docs/apprentice-arrays.md."""

    _changing = ("_batch",)

    def __init__(self, **keywords: Any) -> None:
        settings = Settings(keywords)
        self._batch = Batch(settings, 1, np.uint64)  # Minari draws seeds of 64 bits.
        self.layout = settings.layout
        self.render_mode = settings.render_mode
        self.observation_space = spaces.Dict(dict(self.layout.boxes()))
        self.action_space = spaces.Discrete(self.layout.actions)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        if seed is None and not self._batch.has_started:
            self._batch.reset(np.arange(1), [int(self.np_random.integers(DRAWN_SEEDS))], options)
        else:
            self._batch.reset(np.arange(1), [seed], options)
        if seed is not None:
            self._reseed(seed)
        return self._show()

    def step(self, action: Any) -> Result:
        if not self._batch.has_started or self._batch.ended[0]:
            raise ResetNeeded("No episode is running. Call reset before the next step.")
        rewards = self._batch.step(read_actions(action, (), self.layout.actions))
        observation, info = self._show()
        return observation, rewards.item(), self._batch.ended.item(), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions apply now, as MaskablePPO asks for them."""
        mask: NDArray[np.bool_] = self._batch.action_masks()[0]
        return mask

    def expert_action(self) -> int:
        """A label for imitation. The expert knows the hidden policy, and keeps the newest rows."""
        return int(self._batch.expert_actions()[0])

    def render(self) -> Any:
        self._batch.require_started()
        text = describe(self._observation())
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def fingerprint(self) -> tuple[object, ...]:
        return self._batch.fingerprint()

    @property
    def episode(self) -> NoReturn:
        raise _NoWorkspace

    @property
    def offers(self) -> NoReturn:
        raise _NoWorkspace

    def _show(self) -> tuple[Observation, Info]:
        if self.render_mode == "human":
            self.render()
        return self._observation(), {name: array.item() for name, array in self._batch.info().items()}

    def _observation(self) -> Observation:
        return {name: array[0] for name, array in self._batch.observation().items()}


class _NoWorkspace(UsageError, AttributeError):
    """It is an AttributeError too, so that a library can look through the env's attributes."""

    def __str__(self) -> str:
        return "PastBench-Apprentice-Numeric-v0 has no workspace, tools or events. Use PastBench-Apprentice-v0."
