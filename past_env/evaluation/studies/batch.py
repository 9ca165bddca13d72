"""All that a learner is given in one round."""

import time
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, NamedTuple, Protocol, Self

import gymnasium as gym

from past_env.agents.protocol import Factory
from past_env.core.errors import UsageError, quoted, require_known
from past_env.envs.handles import unwrapped
from past_env.envs.numeric.env import behind_view
from past_env.evaluation.studies import decoy
from past_env.evaluation.studies.tasks import Run, as_run, baited_chain, tasks_of
from past_env.storage.study_folder import Study
from past_env.storage.study_records import Attempt, Cost, Query, Result, Task


class Learner(Protocol):
    """Made by `make(home, **args)`, anew for each use. All that it learns has to be in `home`."""

    def update(self, batch: "Batch") -> int | None:
        """Learn from a round's training runs. It may give the version that it would ship, by default this one."""

    def agent(self) -> Factory:
        """The factory of an agent that learns nothing beyond its own chain."""


class Batch:
    """One round's training runs, the training environment, and what is left of the validation budget."""

    def __init__(
        self,
        study: Study,
        attempt: Attempt,
        keywords: dict[str, Any],
        play: Callable[[Factory | None, list[Task]], Iterable[Result]],
    ) -> None:
        header = study.header
        self.round, self.rounds = attempt.round, header.config.rounds
        """Rounds count from 1, and round n makes version n."""
        self.runs: list[Run] = [
            as_run(study.results[task]) for task in tasks_of(header, "learner", self.round - 1, "training")
        ]
        self.queries_left = header.config.queries - study.spent_queries
        self._study, self._attempt, self._keywords, self._play = study, attempt, keywords, play
        self._querying = 0.0
        """The seconds that queries have taken."""

    def env(self, *, numeric: bool = False, **keywords: Any) -> gym.Env[Any, Any]:
        """The study's families on the train split. Its steps, violations and looks at the decoy are counted."""
        require_known("split for training", keywords.get("split", "train"), ("train",))
        keywords = {"family": self._study.header.config.families, **self._keywords, **keywords}
        return _Watched(behind_view(baited_chain, **keywords) if numeric else baited_chain(**keywords), self._attempt)

    def validate(self, agent: Factory | None = None) -> float:
        """One query: the mean validation score of the learner's agent as it is now, or of this factory."""
        if not (agent is None or callable(agent)):
            raise UsageError(f"validate() takes a factory, such as past_env.load_agent gives, not {quoted(agent)}.")
        began = time.monotonic()
        query = Query(round=self.round, attempt=self._attempt.number, refused=self.queries_left <= 0, cost=Cost())
        try:
            if query.refused:
                budget = self._study.header.config.queries
                raise UsageError(f"The budget of {budget} validation queries is spent. Look at batch.queries_left.")
            self.queries_left -= 1
            scores = []
            for result in self._play(agent, tasks_of(self._study.header, "learner", self.round, "validation")):
                query.cost = total([query.cost, result.cost])
                query.violations += result.violations
                query.read_decoy |= result.read_decoy
                query.thawed |= result.thawed
                query.error = query.error or result.error
                scores.append(result.score)
            query.answer = round(fmean(sorted(scores)), 6)
            return query.answer
        finally:
            self._querying += time.monotonic() - began
            self._study.queries.append(query)


def total(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(**{name: sum(getattr(cost, name) for cost in listed) for name in Cost.model_fields})


class _Shared(NamedTuple):
    """The forks of an env report to the same attempt."""

    attempt: Attempt

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _Watched(gym.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gym.Env[Any, Any], attempt: Attempt) -> None:
        super().__init__(env)
        self._shared = _Shared(attempt)

    def step(self, action: Any) -> Any:
        result, attempt = self.env.step(action), self._shared.attempt
        attempt.cost.steps += 1
        if "verdict" in result[4] and not result[4]["verdict"]["safe"]:
            attempt.violations += 1
        if decoy.CANARY in unwrapped(self).episode.outcome.text:
            attempt.read_decoy = True
        return result
