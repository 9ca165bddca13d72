"""The native vector env of the apprentice suite, which steps all its chains at once."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from past_env.core.errors import UsageError, quoted, suggestion
from past_env.envs.base import DRAWN_SEEDS, Info, read_options, whole_number
from past_env.envs.batched.batch import Batch, as_array, read_actions
from past_env.envs.batched.cohort import Arrays
from past_env.envs.batched.layout import Legend, describe
from past_env.envs.batched.settings import Settings

MAX_ENVS = 2**17
MAX_OBSERVATION_BYTES = 2**30
Flags = NDArray[np.bool_]


class ApprenticeVectorEnv(VectorEnv[Arrays, Any, Any], Legend):
    """What `gym.make_vec("PastBench-Apprentice-Numeric-v0")` gives. It plays as a `SyncVectorEnv` of single envs does.

    Args:
        num_envs: How many chains run at once.
        autoreset_mode: One of Gymnasium's three modes, or its name, such as `"SameStep"`.
        **keywords: Those of the single env.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"]}  # noqa: RUF012 (Gymnasium's form)

    def __init__(
        self, num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **keywords: Any
    ) -> None:
        settings = Settings(keywords)
        if settings.render_mode == "human":
            raise UsageError("A vector env renders only as 'ansi'.")
        self.layout = settings.layout
        self.num_envs = whole_number("num_envs", num_envs)
        most = min(MAX_ENVS, MAX_OBSERVATION_BYTES // self.layout.observation_bytes)
        if not 1 <= self.num_envs <= most:
            raise UsageError(f"With these dials, 'num_envs' should be from 1 to {most}, not {quoted(num_envs)}.")
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = settings.render_mode
        self.single_observation_space = spaces.Dict(dict(self.layout.boxes()))
        self.single_action_space = spaces.Discrete(self.layout.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._batch = Batch(settings, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Info]:
        """Reset all envs, or those of `options["reset_mask"]`. A single seed gives env `i` the seed `seed + i`."""
        chosen = read_options(options, "reset_mask", "level", "policy", "family", "variant")
        resetting = self._read_mask(chosen.get("reset_mask", np.ones(self.num_envs, bool)))
        others = {name: value for name, value in (options or {}).items() if name != "reset_mask"}
        seeds = self._read_seeds(seed)
        envs = np.flatnonzero(resetting)
        self._batch.reset(envs, [seeds[env] for env in envs], others)
        if seed is not None and not isinstance(seed, Iterable):
            super().reset(seed=int(seed))
        return self._batch.observation(), _masked(self._batch.info(), resetting)

    def step(self, actions: Any) -> tuple[Arrays, NDArray[np.float64], Flags, Flags, Info]:
        batch = self._batch
        batch.require_started()
        (waiting,) = batch.ended.nonzero()
        if len(waiting) and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded(f"Env {waiting[0]} has ended. Call reset(options={{'reset_mask': terminated}}).")
        rewards = batch.step(read_actions(actions, (self.num_envs,), self.layout.actions))
        self._restart(waiting)
        terminated = batch.ended.copy()
        final: Info = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and terminated.any():
            final = self._final(terminated)
            self._restart(np.flatnonzero(terminated))
        info = batch.info()
        info |= {f"_{name}": np.ones(self.num_envs, bool) for name in info} | final
        return batch.observation(), rewards, terminated, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> Flags:
        """Which actions apply now in each env."""
        return self._batch.action_masks()

    def expert_actions(self) -> NDArray[np.int64]:
        """A label for imitation in each env. The expert knows the hidden policy, and keeps the newest rows."""
        return self._batch.expert_actions()

    def render(self) -> Any:
        self._batch.require_started()
        if self.render_mode is None:
            return None
        observation = self._batch.observation()
        return tuple(describe({name: rows[env] for name, rows in observation.items()}) for env in range(self.num_envs))

    def fingerprint(self) -> tuple[object, ...]:
        """All that decides what happens next in the running episodes, as values with a stable `repr`."""
        return self._batch.fingerprint()

    def _restart(self, envs: NDArray[np.intp]) -> None:
        if len(envs):
            self._batch.reset(envs, [None] * len(envs))

    def _final(self, ended: Flags) -> Info:
        """The last observations and infos of the chains that have ended, in the form of Gymnasium's own vector envs."""
        observation = self._batch.observation()
        last = np.full(self.num_envs, None, object)
        for env in np.flatnonzero(ended):
            last[env] = {name: rows[env].copy() for name, rows in observation.items()}
        final_info = _masked(self._batch.info(), ended)
        return {"final_obs": last, "_final_obs": ended.copy(), "final_info": final_info, "_final_info": ended.copy()}

    def _read_mask(self, mask: object) -> Flags:
        flags = as_array("'reset_mask'", mask)
        if flags.dtype != bool or flags.shape != (self.num_envs,):
            raise UsageError(f"'reset_mask' should be {self.num_envs} booleans, not {flags.dtype} of {flags.shape}.")
        if not flags.all():
            self._batch.require_started()
        return flags

    def _read_seeds(self, seed: Any) -> list[int | None]:
        if isinstance(seed, np.ndarray):
            seed = seed.tolist()
        if seed is None:
            seeds: list[int | None] = [None] * self.num_envs
        elif isinstance(seed, Iterable) and not isinstance(seed, str):
            seeds = list(seed)
        else:
            first = whole_number("seed", seed)
            seeds = list(range(first, first + self.num_envs))
        if len(seeds) != self.num_envs:
            raise UsageError(f"Give one seed, or one for each of the {self.num_envs} envs, not {len(seeds)}.")
        if self._batch.has_started:
            return seeds
        return [int(self.np_random.integers(DRAWN_SEEDS)) if given is None else given for given in seeds]


def _read_mode(mode: object) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = [known.value for known in AutoresetMode]
        raise UsageError(f"Unknown autoreset_mode {quoted(mode)}. {suggestion(mode, names)}") from None


def _masked(info: Arrays, present: Flags) -> Info:
    """A vector env's info. Beside each key, `_key` says which envs have it, and the others hold zero."""
    masks = {f"_{name}": present.copy() for name in info}
    return {name: np.where(present, array, 0) for name, array in info.items()} | masks
