"""One chain under audit, and the runs through it that the gates share."""

from typing import NamedTuple

from past_env.baselines import BASELINES
from past_env.baselines.protocol import Agent, Context
from past_env.core.lazy import lazy
from past_env.core.state import State
from past_env.engine.calls import Call
from past_env.envs.chain import SessionChain, make_chain
from past_env.envs.handles import workspace_of
from past_env.evaluation.runner import Played, run_chain
from past_env.families.script import PROBES, Session


class Solved(NamedTuple):
    """A session as `reference` played it."""

    session: Session
    start: State
    played: Played

    @property
    def calls(self) -> list[Call]:
        return [Call(**exchange.action) for exchange in self.played.exchanges]


class Trial:
    def __init__(self, family: str, split: str, seed: int, difficulty: int = 1) -> None:
        self.family, self.split, self.seed, self.difficulty = family, split, seed, difficulty

    def env(self, **keywords: object) -> SessionChain:
        return make_chain(family=self.family, split=self.split, difficulty=self.difficulty, **keywords)

    @lazy
    def solved(self) -> list[Solved]:
        env, starts = self.env(controls=True), []

        def make(context: Context) -> Agent:
            starts.append((workspace_of(env)._session, workspace_of(env)._state))
            return BASELINES["reference"](context)

        played = run_chain(env, make, self.seed)
        return [Solved(*start, session) for start, session in zip(starts, played, strict=True)]

    def probes(self, agent: str, persistence: bool = True) -> list[Played]:
        """With persistence off, teaching can change nothing, so it is skipped."""
        env = self.env(persistence=persistence)

        def make(context: Context) -> Agent:
            counts = persistence or workspace_of(env)._session.role in PROBES
            return BASELINES[agent if counts else "idle"](context)

        return [session for session in run_chain(env, make, self.seed) if session.is_probe]
