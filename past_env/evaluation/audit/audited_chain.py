"""One chain under audit, and the runs through it that the gates share."""

from collections.abc import Mapping
from typing import Any

from past_env.agents import BASELINES
from past_env.agents.protocol import Agent, Context
from past_env.core.lazy import lazy
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import run_chain
from past_env.families import known_families
from past_env.language.editions import DEFAULT_EDITION
from past_env.tasks.specs import PROBES


class AuditedChain:
    """The chain of one family, split and seed."""

    def __init__(
        self,
        family: str,
        split: str,
        seed: int,
        difficulty: int = 1,
        background: str | None = None,
        edition: int = DEFAULT_EDITION,
    ) -> None:
        self.family, self.split, self.seed = family, split, seed
        self.edition, self.difficulty = edition, difficulty
        self._keywords = {"family": family, "split": split, "difficulty": difficulty, "background": background}

    @property
    def exempt(self) -> Mapping[str, str]:
        return known_families()[self.family].exempt

    def env(self, **keywords: object) -> SessionChain:
        return make_chain(edition=self.edition, **self._keywords, **keywords)

    @lazy
    def solved(self) -> list[SessionRecord]:
        """Every session as `reference` played it."""
        return run_chain(self.env(controls=True), BASELINES["reference"], self.seed)

    def probes(self, agent: str, persistence: bool = True, variant: int = 0) -> list[SessionRecord]:
        """The probes as this baseline plays them. With persistence off teaching can change nothing, so it idles."""
        env = self.env(persistence=persistence)

        def make(context: Context) -> Agent:
            counts = persistence or env.episode.session.role in PROBES
            return BASELINES[agent if counts else "idle"](context)

        return [session for session in run_chain(env, make, self.seed, variant=variant) if session.is_probe]


class AuditedLevel:
    """The chains of the first `seeds` seeds of a family that is graded by cost, in one split and at one level."""

    def __init__(self, chain: AuditedChain, seeds: int, level: int) -> None:
        self.chain, self.seeds, self.level = chain, seeds, level
        self._played: dict[object, list[SessionRecord]] = {}

    def play(self, agent: str, seed: int, variant: int = 0, **keywords: Any) -> list[SessionRecord]:
        """A chain as this baseline plays it. It is played once, however many gates ask for it."""
        key = agent, seed, variant, *keywords.items()
        if key not in self._played:
            env = self.chain.env(level=self.level, **keywords)
            self._played[key] = run_chain(env, BASELINES[agent], seed, variant=variant)
        return self._played[key]
