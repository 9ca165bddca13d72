"""A lifelong stream as one episode."""

from collections.abc import Iterable
from typing import Any

import gymnasium as gym

from past_env.core.errors import UsageError
from past_env.core.records import Store
from past_env.envs.base import Info, Observation, Result
from past_env.envs.chain import SessionChain
from past_env.families import Family
from past_env.families.lifelong.options import Options, read_options, with_mix
from past_env.families.lifelong.stream import NAME, StreamSession, lifelong
from past_env.tasks.specs import PROBES, TEACHING, SessionSpec

_LEFT_OUT = "(What the history gave is not repeated here.)"
_RECENT = 6
_PASSES_FOR = {2: 3, 3: 5}
"""How many of the recent probes have to pass for each difficulty."""


class LifelongChain(SessionChain):
    """It adds to a chain what depends on the play so far: each agent's own store, and an adaptive difficulty."""

    _keywords = (*SessionChain._keywords, *Options.model_fields)

    def __init__(self, env: gym.Env[Any, Any], *, family: Any = None, **keywords: Any) -> None:
        own = {name: keywords.pop(name) for name in Options.model_fields if name in keywords}
        if family not in (None, NAME, [NAME], (NAME,)):
            own = with_mix(own, family)
        self._options = options = read_options(own)
        super().__init__(env, **keywords)
        settings, parts = self._inner._settings, options.agents if options.sharing == "private" else 1
        if settings.world:
            raise UsageError("A stream is generated, so it takes no world. Give that file as a background.")
        if any(0 < room < parts for room in (settings.limits.notes, settings.limits.skills)):
            raise UsageError(f"The store is too small to be divided among {parts} agents. Raise store_limits.")
        notes, skills = settings.limits.notes // parts, settings.limits.skills // parts + options.irrelevant_skills
        self._inner._settings = settings._replace(limits=settings.limits._replace(notes=notes, skills=skills))
        self._shelves: tuple[Store, ...] = ()
        self._recent: tuple[bool, ...] = ()

    def _chosen(self, family: str | Iterable[str] | None) -> dict[str, Family]:
        if family not in (None, NAME):
            raise UsageError("Choose a stream's families when it is made, with family= or mix=.")
        return {NAME: lifelong(self._options)}

    def _start(self, seed: int, options: dict[str, Any] | None) -> tuple[Observation, Info]:
        observation, info = super()._start(seed, options)
        self._shelves, self._recent = (self._taught,) * self._options.agents, ()
        return observation, info | {"agent": self._inner._session.member}

    def step(self, action: Any) -> Result:
        result = super().step(action)
        result[4]["agent"] = self._inner._session.member
        return result

    def _keep_store(self) -> None:
        # Transcripts that quoted each other would grow without end, and each would match every search.
        self._transcript = tuple(
            [(call, _LEFT_OUT if call and call.name.startswith("history_") else x) for call, x in self._transcript]
        )
        super()._keep_store()
        inner, shelf = self._inner, self._inner._session.shelf
        self._shelves = (*self._shelves[:shelf], self._taught, *self._shelves[shelf + 1 :])
        if self._options.adaptive and inner._index + 1 < len(inner._spec.sessions):
            self._adapt()

    def _store_for(self, session: SessionSpec) -> Store:
        self._taught = self._shelves[session.shelf]
        return super()._store_for(session)

    def _adapt(self) -> None:
        inner = self._inner
        ended, (following, *later) = inner._session, inner._spec.sessions[inner._index + 1 :]
        if ended.role in PROBES and (verdict := ended.grade(inner._state)):
            self._recent = (*self._recent, verdict.passed)[-_RECENT:]
        if isinstance(following, StreamSession) and following.role in TEACHING and not following.tags["anchor"]:
            level = max([1, *(level for level, passes in _PASSES_FOR.items() if sum(self._recent) >= passes)])
            sessions = (*inner._spec.sessions[: inner._index + 1], following.at(level), *later)
            inner._spec = inner._spec._replace(sessions=sessions)

    def _fingerprint(self) -> tuple[object, ...]:
        return *super()._fingerprint(), self._options, self._shelves, self._recent, self._inner._session.tags
