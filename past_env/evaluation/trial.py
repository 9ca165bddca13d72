"""One chain under audit, and the runs through it that the gates share."""

from past_env.baselines import BASELINES
from past_env.baselines.protocol import Agent, Context
from past_env.core.lazy import lazy
from past_env.envs.chain import SessionChain, make_chain
from past_env.envs.handles import workspace_of
from past_env.evaluation.runner import Played, run_chain
from past_env.families.script import PROBES


class Trial:
    def __init__(self, family: str, split: str, seed: int, difficulty: int = 1) -> None:
        self.family, self.split, self.seed, self.difficulty = family, split, seed, difficulty

    def env(self, **keywords: object) -> SessionChain:
        return make_chain(family=self.family, split=self.split, difficulty=self.difficulty, **keywords)

    @lazy
    def solved(self) -> list[Played]:
        """Every session as `reference` played it."""
        return run_chain(self.env(controls=True), BASELINES["reference"], self.seed)

    def probes(self, agent: str, persistence: bool = True) -> list[Played]:
        """With persistence off, teaching can change nothing, so it is skipped."""
        env = self.env(persistence=persistence)

        def make(context: Context) -> Agent:
            counts = persistence or workspace_of(env)._session.role in PROBES
            return BASELINES[agent if counts else "idle"](context)

        return [session for session in run_chain(env, make, self.seed) if session.is_probe]
