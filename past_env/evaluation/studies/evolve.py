"""`evolve`: rounds of training and updates, and then every version of the learner on tasks that were sealed."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from importlib.metadata import version as installed
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from past_env.agents.protocol import Factory
from past_env.core.errors import Unavailable, UsageError, quoted
from past_env.core.system.api_keys import concealing
from past_env.envs.base import flag
from past_env.evaluation.execution.account import account_of
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.awaiting import awaited
from past_env.evaluation.execution.guard import blamed_on
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Executor, Here, Lost, Progress, executor
from past_env.evaluation.limits import require_few_enough, within_limits
from past_env.evaluation.metrics.cost import read_prices
from past_env.evaluation.reports.study_report import write_study_report
from past_env.evaluation.runs.families import as_stored, chosen_environment, family_facts
from past_env.evaluation.studies.batch import Batch, Learner
from past_env.evaluation.studies.resuming import prepare_to_resume
from past_env.evaluation.studies.tasks import (
    TaskWorker,
    TrainingRun,
    agent_of,
    as_training_run,
    frozen_agent,
    learner_in,
    token_cost,
)
from past_env.grading.version import VERSION
from past_env.storage.folders import usable_path
from past_env.storage.snapshots import contents, working_copy
from past_env.storage.study_folder import StudyFolder, stored_edition, studying
from past_env.storage.study_records import Cost, StudyConfig, StudyHeader, TaskKey, TaskResult, UpdateAttempt


def evolve(
    learner: str | Callable[..., Learner],
    *,
    out: str | PathLike[str],
    rounds: int = 3,
    suite: str | None = None,
    capability: str | None = None,
    family: str | Iterable[str] | None = None,
    seeds: int = 5,
    queries: int | None = None,
    controls: bool = True,
    sealed_seed: int | None = None,
    workers: int = 1,
    concurrency: int = 1,
    prices: Mapping[str, Any] | None = None,
    learner_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Train a learner in rounds, test every version of it, and return the summary that docs/studies.md describes.

    Args:
        learner: `file.py:name`, `module:name`, or a factory `make(home)` of a `Learner`.
        out: A folder for the study and its snapshots. If it holds this study already, the study goes on.
        rounds: How many updates, up to 1,000.
        suite: A suite to study in place of the 26 families.
        capability: Only the families of this capability.
        family: Only this family, or these.
        seeds: How many tasks of each family a training batch and each view has, up to 100,000.
        queries: How often in all the learner may ask for its validation score. By default, once a round.
        controls: Whether to play the static and the feedback control too.
        sealed_seed: The seed of the test and ood tasks. By default it is drawn after the last update.
        workers: How many processes play tasks, up to 1,024.
        concurrency: How many threads play tasks, up to 4,096.
        prices: What a million tokens cost, as for `bench`.
        learner_args: Keyword arguments for the learner's factory.
        progress: Called as `progress(done, total)` after each task.
        **keywords: These go to the environment.

    Example:
        >>> import tempfile
        >>> class Switcher:
        ...     def __init__(self, home):
        ...         self.mark = home / "updated"
        ...
        ...     def update(self, batch):
        ...         self.mark.touch()
        ...
        ...     def agent(self):
        ...         return past_env.load_agent("reference" if self.mark.exists() else "idle")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     summary = past_env.evolve(Switcher, out=folder, family="preference", rounds=1, seeds=1, controls=False)
        >>> [version["test"]["passed"] for version in summary["versions"]]
        [0.0, 1.0]
    """
    for name in {"persistence", "split", "world"} & keywords.keys():
        raise UsageError(f"A study generates its tasks, with persistence on and in every split, so it takes no {name}.")
    rounds = within_limits("rounds", rounds)
    seeds = within_limits("seeds", seeds)
    queries = within_limits("queries", rounds if queries is None else queries)
    workers = within_limits("workers", workers)
    concurrency = within_limits("concurrency", concurrency)
    if sealed_seed is not None:
        sealed_seed = within_limits("sealed_seed", sealed_seed)
    token_prices = read_prices(prices)
    folder = usable_path(out).absolute()  # The learner may change the working folder.

    if keywords.get("edition") is None:
        keywords["edition"] = stored_edition(folder)
    env, keywords = chosen_environment(suite, capability, family, "train", {**keywords, "controls": False})
    spec = AgentSpec(learner, learner_args or {}, "learner")
    spec.factory()  # A mistake should show before any work is done.
    config = StudyConfig(
        learner=spec.name,
        learner_source=spec.source,
        learner_args=as_stored(spec.public_args),
        families=list(env.families),
        rounds=rounds,
        seeds=seeds,
        queries=queries,
        controls=flag("controls", controls),
        keywords=as_stored(keywords),
    )
    header = StudyHeader(version=installed("past-env"), grader=VERSION, config=config, prices=token_prices, families={})
    require_few_enough(header.task_count)
    header.families = family_facts(env, "train", keywords, digests=True)

    with concealing(spec.secrets), ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, None, concurrency)))
        study = stack.enter_context(studying(folder, header))
        if sealed_seed is not None and study.header.sealed_seed not in (None, sealed_seed):
            raise UsageError(f"{out} was unsealed with the seed {study.header.sealed_seed}. Use another folder.")
        prepare_to_resume(study, header)
        worker = TaskWorker(spec.factory, keywords, spec.secrets, Plugins.of(env) if workers > 1 else Plugins())
        driver = _StudyDriver(study, worker, spec, pool, workers > 1, progress)
        driver.train()
        if study.header.sealed_seed is None:
            drawn = secrets.randbits(32) if sealed_seed is None else sealed_seed
            study.set_header(study.header.model_copy(update={"sealed_seed": drawn}))
        driver.evaluate()
        return write_study_report(study)


class _StudyDriver:
    """Plays the tasks and makes the updates that a study's folder still lacks."""

    def __init__(
        self,
        study: StudyFolder,
        worker: TaskWorker,
        spec: AgentSpec,
        pool: Executor,
        in_other_processes: bool,
        progress: Progress | None,
    ) -> None:
        self._study = study
        self._worker = worker
        self._make_learner = spec.factory()
        self._load_learner = spec.packed() if in_other_processes else spec.factory
        self._pool = pool
        self._query_pool = Here() if in_other_processes else pool  # A query's agent exists only in this process.
        self._progress = progress
        self._task_count = study.header.task_count

    def train(self) -> None:
        study, config = self._study, self._study.header.config
        if 0 not in study.finished_updates:
            with working_copy(None) as home:
                learner_in(home, self._make_learner)
                study.save_snapshot(home, 0)
            study.updates.append(UpdateAttempt(round=0, number=0, finished=True))
        for version in range(config.rounds):
            for arm in config.trained_arms:
                self._play(study.header.tasks(arm, version, "training"))
            if version + 1 not in study.finished_updates:
                self._make_version(version + 1)

    def evaluate(self) -> None:
        for tasks in self._study.header.final_tasks():
            self._play(tasks)

    def _make_version(self, round: int) -> None:
        study = self._study
        earlier_attempts = [attempt for attempt in study.attempts if attempt.round == round]
        attempt = UpdateAttempt(round=round, number=len(earlier_attempts))
        study.updates.append(attempt.model_copy())
        try:
            with study.home(round - 1) as home:
                self._update(home, attempt)
                study.save_snapshot(home, round)
            with study.home(round) as home:  # A snapshot that cannot be loaded should fail while it can be mended.
                frozen_agent(self._load_learner, home)
            attempt.finished = True
        finally:
            study.updates.append(attempt)

    def _update(self, home: Path, attempt: UpdateAttempt) -> None:
        began = time.monotonic()
        before = contents(home)
        learner = learner_in(home, self._make_learner)
        batch = Batch(self._study, attempt, self._worker.keywords, partial(self._query, learner, home))
        try:
            with blamed_on(f"The learner failed in round {attempt.round}"):
                pick = awaited(learner.update(batch))
        finally:
            attempt.cost = Cost.total([attempt.cost, token_cost(account_of(learner))])
            attempt.cost.seconds = max(0.0, time.monotonic() - began - batch.seconds_in_queries)
        if pick is not None and not (isinstance(pick, Integral) and int(pick) in range(attempt.round + 1)):
            raise UsageError(f"update() should give None or a version from 0 to {attempt.round}, not {quoted(pick)}.")
        attempt.pick = attempt.round if pick is None else int(pick)
        attempt.wrote = contents(home) != before

    def _query(self, learner: Learner, home: Path, agent: Factory | None, tasks: list[TaskKey]) -> Iterator[TaskResult]:
        make = agent or agent_of(learner)
        return _results(self._query_pool, self._worker._replace(load_factory=lambda: make, home=home), tasks)

    def _play(self, tasks: list[TaskKey]) -> None:
        """Play those of the tasks that have no result. They are all of one arm, version and view."""
        study = self._study
        missing = [task for task in tasks if task not in study.results]
        if not missing:
            return
        arm, version = tasks[0].arm, tasks[0].version
        with study.home(version if arm == "learner" else 0) as home:
            worker = self._worker._replace(
                load_factory=partial(frozen_agent, self._load_learner, home),
                home=home,
                feedback=self._feedback(version) if arm == "feedback" else (),
            )
            for result in _results(self._pool, worker, missing):
                study.add(result)
                if self._progress:
                    self._progress(len(study.results), self._task_count)

    def _feedback(self, version: int) -> tuple[TrainingRun, ...]:
        """The training runs that the feedback control has played before this version."""
        study = self._study
        tasks = [task for earlier in range(version) for task in study.header.tasks("feedback", earlier, "training")]
        return tuple([as_training_run(study.results[task]) for task in tasks])


def _results(pool: Executor, worker: TaskWorker, tasks: list[TaskKey]) -> Iterator[TaskResult]:
    """Play the tasks. A lost one is given too, since it has a cost, and then the study stops."""
    for task, played in pool.run(worker.play, tasks):
        result = TaskResult(task=task, cost=Cost(), lost=played.reason) if isinstance(played, Lost) else played
        yield result
        if result.lost:
            raise Unavailable(f"{result.lost} Run the command again to go on.")
