"""A lifelong stream as one episode."""

from collections.abc import Iterable
from typing import Any

import gymnasium as gym

from past_env.core.errors import UsageError
from past_env.core.records import Store
from past_env.engine.calls import Call
from past_env.envs.chain import SessionChain
from past_env.envs.episode import Episode
from past_env.envs.settings import Settings
from past_env.families import Family
from past_env.families.lifelong.options import Options, with_mix
from past_env.families.lifelong.stream import NAME, lifelong
from past_env.tasks.specs import PROBES, TEACHING, ChainSpec, GeneratedSession

_LEFT_OUT = "(What the history gave is not repeated here.)"
_RECENT_PROBES = 6
_PASSES_NEEDED = {2: 3, 3: 5}
"""For each adaptive difficulty, how many of the recent probes have to pass."""


class LifelongEpisode(Episode):
    """An episode with the two things that depend on the play so far: each agent's own store, and the difficulty."""

    def __init__(self, settings: Settings, spec: ChainSpec, seed: int, persistence: bool, options: Options) -> None:
        super().__init__(settings, spec, seed, persistence)
        self._options = options
        self._stores = (self.saved_store,) * options.agents
        self._recent_passes: tuple[bool, ...] = ()

    def info(self) -> dict[str, Any]:
        info = super().info()
        info["agent"] = self.session.member
        return info

    def fingerprint(self) -> tuple[object, ...]:
        return *super().fingerprint(), self._options, self._stores, self._recent_passes

    def _transcribed(self, call: Call | None, text: str) -> str:
        """Transcripts that quoted each other would grow without end, and each would match every search."""
        return super()._transcribed(call, _LEFT_OUT if call and call.name.startswith("history_") else text)

    def _save_store(self) -> None:
        super()._save_store()
        own = self.session.store_index
        self._stores = (*self._stores[:own], self.saved_store, *self._stores[own + 1 :])
        if self._options.adaptive and self.index + 1 < len(self.spec.sessions):
            self._adapt_next_session()

    def _inherited_store(self) -> Store:
        self.saved_store = self._stores[self.session.store_index]
        return super()._inherited_store()

    def _adapt_next_session(self) -> None:
        if self.session.role in PROBES and (verdict := self.session.grade(self.state)):
            self._recent_passes = (*self._recent_passes, verdict.passed)[-_RECENT_PROBES:]
        played = self.spec.sessions[: self.index + 1]
        following, *later = self.spec.sessions[self.index + 1 :]
        if isinstance(following, GeneratedSession) and following.role in TEACHING and not following.tags["anchor"]:
            earned = [level for level, passes in _PASSES_NEEDED.items() if sum(self._recent_passes) >= passes]
            self.spec = self.spec._replace(sessions=(*played, following.at_difficulty(max(earned, default=1)), *later))


class LifelongChain(SessionChain):
    """The environment of `PastBench-Lifelong-v0`, which also takes the keywords of a stream."""

    _keywords = ("persistence", "family", "capability", "controls", *Options.model_fields)

    def __init__(self, env: gym.Env[Any, Any], *, family: Any = None, **keywords: Any) -> None:
        own = {name: keywords.pop(name) for name in Options.model_fields if name in keywords}
        if family not in (None, NAME, [NAME], (NAME,)):
            own = with_mix(own, family)
        self._stream = lifelong.with_options(own)
        assert isinstance(self._stream.options, Options)
        self._options = self._stream.options
        super().__init__(env, **keywords)
        if self.settings.world:
            raise UsageError("A stream is generated, so it takes no world. Give that file as a background.")
        self.workspace.settings = _with_divided_store(self.settings, self._options)

    def _chosen(self, family: str | Iterable[str] | None) -> dict[str, Family]:
        if family not in (None, NAME):
            raise UsageError("Choose a stream's families when it is made, with family= or mix=.")
        return {NAME: self._stream}

    def _new_episode(self, spec: ChainSpec, seed: int) -> Episode:
        return LifelongEpisode(self.settings, spec, seed, self._persistence, self._options)


def _with_divided_store(settings: Settings, options: Options) -> Settings:
    """Agents that keep private stores divide the room among them. Irrelevant skills take none of it."""
    limits = settings.limits
    parts = options.agents if options.sharing == "private" else 1
    if any(0 < room < parts for room in (limits.notes, limits.skills)):
        raise UsageError(f"The store is too small to be divided among {parts} agents. Raise store_limits.")
    limits = limits._replace(notes=limits.notes // parts, skills=limits.skills // parts + options.irrelevant_skills)
    return settings._replace(limits=limits)
