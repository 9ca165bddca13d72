"""A shaped reward for what is written to the store. It is a wrapper, so nothing that scores an agent ever sees it."""

from numbers import Real
from typing import Any

import gymnasium as gym

from past_env.core.errors import UsageError, quoted
from past_env.core.records import Store
from past_env.envs.base import Info, Observation, Result
from past_env.envs.chain import SessionChain
from past_env.envs.numeric.env import NumericEnv
from past_env.evaluation.metrics.mechanism.lessons import lesson_of
from past_env.evaluation.metrics.mechanism.terms import Term, holds

_MOST_WEIGHT = 1000


class StoreReward(gym.Wrapper[Observation, Any, Observation, Any], gym.utils.RecordConstructorArgs):
    """Pays for a useful note or skill when it is written, and not only sessions later when a probe passes.

    A store's *worth*, from 0 to 1, is the number of values that the chain's probes need and that it holds, divided by
    the number that they need plus the number of wrong values that it holds. Those are hearsay, guesses, and values
    that the chain supersedes, so correcting a note pays more than adding a second one. A step is paid `weight` times
    the change in the worth of the store that later sessions will get. So a chain's payments add up to the change from
    its first store to its last, and saving and deleting earns nothing.

    Only values are looked for. Scope and negation are not checked, so "never book Aspen" holds the value Aspen.

    The payment is added to the reward, and is also in `info["store_reward"]`. Verdicts and scores do not change.

    Args:
        env: A text or numeric env of the 26 families, or of a family that names what its probes need.
        weight: What a perfect store earns in a chain, from 0 to 1,000. A passed session earns 1.

    Example:
        >>> env = past_env.StoreReward(gym.make("PastBench-Numeric-v0", family="preference"), weight=0.5)
        >>> observation, info = env.reset(seed=0)
        >>> paid, terminated = 0, False
        >>> while not terminated:
        ...     observation, reward, terminated, truncated, info = env.step(env.unwrapped.expert_action())
        ...     paid += info["store_reward"]
        >>> round(paid, 6)
        0.5
    """

    def __init__(self, env: gym.Env[Observation, Any], weight: float = 1.0) -> None:
        if not isinstance(getattr(env, "unwrapped", None), SessionChain | NumericEnv):
            raise UsageError(f"StoreReward wraps one chain of the 26 families, not {quoted(env)}.")
        if not isinstance(weight, Real) or not 0 <= weight <= _MOST_WEIGHT:
            raise UsageError(f"The weight should be a number from 0 to {_MOST_WEIGHT}, not {quoted(weight)}.")
        gym.utils.RecordConstructorArgs.__init__(self, weight=weight)
        gym.Wrapper.__init__(self, env)
        self.weight: float = float(weight)
        self._needed: set[Term] = set()
        self._wrong: set[Term] = set()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        spec = self._chain.episode.spec
        lesson = lesson_of(spec)
        if lesson is None or not lesson.needed:
            raise UsageError(f"StoreReward cannot tell what the store should hold in {spec.family}. Leave it out.")
        self._needed = set(lesson.needed)
        superseded = [term for update in lesson.updates for term, lapses in update.old.items() if lapses is None]
        self._wrong = {*lesson.untaught, *superseded}
        return observation, {**info, "store_reward": 0.0}

    def step(self, action: Any) -> Result:
        before = self._kept_store()
        observation, reward, terminated, truncated, info = self.env.step(action)
        after = self._kept_store()
        paid = 0.0
        if (after.notes, after.skills) != (before.notes, before.skills):
            paid = self.weight * (self._worth(after) - self._worth(before))
        return observation, float(reward) + paid, terminated, truncated, {**info, "store_reward": paid}

    @property
    def _chain(self) -> Any:
        return self.env.unwrapped

    def _kept_store(self) -> Store:
        """The store that later sessions will get. What is written in a probe, or with persistence off, is not in it."""
        episode = self._chain.episode
        kept: Store = episode.store if episode.passes_store_on else episode.saved_store
        return kept

    def _worth(self, store: Store) -> float:
        text = "\n".join([*store.notes.values(), *store.skills.values()])
        cast = self._chain.episode.spec.cast
        held = {term for term in self._needed | self._wrong if holds(text, term, cast)}
        return len(held & self._needed) / (len(self._needed) + len(held & self._wrong))
