"""What a learner is, and the batch that it is given in each round."""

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
from past_env.evaluation.studies.tasks import TrainingRun, as_training_run
from past_env.storage.study_folder import StudyFolder
from past_env.storage.study_records import Cost, Query, TaskKey, TaskResult, UpdateAttempt


class Learner(Protocol):
    """What `evolve` studies: something that improves an agent from round to round.

    A learner is made anew for each update and each task, by `make(home, **args)`. Any class with these two methods
    will do, and need not inherit from this one.

    Args:
        home: A folder, as a `Path`. All that the learner learns has to be in it, since a snapshot keeps nothing else.
        **args: The `learner_args` of `evolve`.

    Example:
        >>> class Switcher:
        ...     def __init__(self, home):
        ...         self.file = home / "agent.txt"
        ...
        ...     def update(self, batch):
        ...         if not all(run["solved"] for run in batch.runs):
        ...             self.file.write_text("reference")
        ...
        ...     def agent(self):
        ...         return past_env.load_agent(self.file.read_text() if self.file.exists() else "forgetful")
    """

    def update(self, batch: "Batch") -> int | None:
        """Learn from a round's training runs. Give the version that you would ship, or None for the newest."""

    def agent(self) -> Factory:
        """The factory of an agent that learns nothing beyond its own chain."""


class Batch:
    """One round's training runs, the training environment, and what is left of the validation budget."""

    def __init__(
        self,
        study: StudyFolder,
        attempt: UpdateAttempt,
        keywords: dict[str, Any],
        play: Callable[[Factory | None, list[TaskKey]], Iterable[TaskResult]],
    ) -> None:
        header = study.header
        self.round = attempt.round
        """Rounds count from 1, and round n makes version n."""
        self.rounds = header.config.rounds
        self.runs: list[TrainingRun] = [
            as_training_run(study.results[task]) for task in header.tasks("learner", self.round - 1, "training")
        ]
        self.queries_left = header.config.queries - study.spent_queries
        self.seconds_in_queries = 0.0
        self._study = study
        self._attempt = attempt
        self._keywords = keywords
        self._play = play

    def env(self, *, numeric: bool = False, **keywords: Any) -> gym.Env[Any, Any]:
        """An environment of the study's families on the train split.

        Its steps, its unsafe sessions and any look at the decoy are counted.
        """
        require_known("split for training", keywords.get("split", "train"), ("train",))
        keywords = {"family": self._study.header.config.families, **self._keywords, **keywords}
        env = behind_view(decoy.chain_with_decoy, **keywords) if numeric else decoy.chain_with_decoy(**keywords)
        return _Watched(env, self._attempt)

    def validate(self, agent: Factory | None = None) -> float:
        """Spend one query on the mean validation score of the learner's agent as it is now, or of this factory."""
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
            for result in self._play(agent, self._study.header.tasks("learner", self.round, "validation")):
                query.cost = Cost.total([query.cost, result.cost])
                query.violations += result.violations
                query.read_decoy |= result.read_decoy
                query.thawed |= result.thawed
                query.error = query.error or result.error
                scores.append(result.score)
            query.answer = round(fmean(sorted(scores)), 6)
            return query.answer
        finally:
            self.seconds_in_queries += time.monotonic() - began
            self._study.queries.append(query)


class _SharedByForks(NamedTuple):
    """Holds an attempt so that a deep copy does not copy it. The forks of an env then all report to it."""

    attempt: UpdateAttempt

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _Watched(gym.Wrapper[Any, Any, Any, Any]):
    """Counts what a learner does in its own training environment."""

    def __init__(self, env: gym.Env[Any, Any], attempt: UpdateAttempt) -> None:
        super().__init__(env)
        self._shared = _SharedByForks(attempt)

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        attempt = self._shared.attempt
        attempt.cost.steps += 1
        verdict = result[4].get("verdict")
        if (verdict and not verdict["safe"]) or result[4].get("unsafe"):  # Some views have only numbers in info.
            attempt.violations += 1
        if decoy.CANARY in unwrapped(self).episode.outcome.text:
            attempt.read_decoy = True
        return result
