"""All that a learner is given in one round."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, Protocol, Self

import gymnasium as gym

from past_env.baselines.protocol import Factory
from past_env.core.errors import UsageError, require_known
from past_env.envs.numeric.env import NumericEnv
from past_env.evaluation.studies.folder import Study
from past_env.evaluation.studies.records import Attempt, Cost, Query, Result, Task
from past_env.evaluation.studies.tasks import Run, as_run, baited_chain, tasks_of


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
        self._counter = _Counter()

    def env(self, *, numeric: bool = False, **keywords: Any) -> gym.Env[Any, Any]:
        """The study's families on the train split. Its steps count towards the learner's cost."""
        require_known("split for training", keywords.get("split", "train"), ("train",))
        chain = baited_chain(**{"family": self._study.header.config.families, **self._keywords, **keywords})
        return _Counted(NumericEnv(chain) if numeric else chain, self._counter)

    def validate(self, agent: Factory | None = None) -> float:
        """One query: the mean validation score of the learner's agent as it is now, or of this factory."""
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
                scores.append(result.score)
            query.answer = round(fmean(sorted(scores)), 6)
            return query.answer
        finally:
            self._study.queries.append(query)


def total(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(**{name: sum(getattr(cost, name) for cost in listed) for name in Cost.model_fields})


class _Counter:
    """The forks of an env share it."""

    steps = 0

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _Counted(gym.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gym.Env[Any, Any], counter: _Counter) -> None:
        super().__init__(env)
        self._counter = counter

    def step(self, action: Any) -> Any:
        self._counter.steps += 1
        return self.env.step(action)
