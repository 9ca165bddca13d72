"""Rounds of training runs and updates, and then every version on the views that were sealed."""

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
from past_env.core.api_keys import concealing
from past_env.core.errors import Unavailable, UsageError, quoted
from past_env.envs.base import flag, whole_number
from past_env.evaluation.execution.account import tokens_of
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.bench import environment, family_facts, plain
from past_env.evaluation.execution.guard import blamed_on
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Executor, Here, Lost, Progress, executor, require_some
from past_env.evaluation.studies.batch import Batch, Learner
from past_env.evaluation.studies.report import publish
from past_env.evaluation.studies.snapshots import contents, working_copy
from past_env.evaluation.studies.tasks import Work, agent_of, as_run, final_tasks, frozen_agent, learner_in, tasks_of
from past_env.storage.study_folder import Study, studying
from past_env.storage.study_records import Arm, Attempt, Config, Cost, Result, StudyHeader, Task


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
    learner_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Study a learner, or go on with the study in `out`, and return the summary.

    `learner` is a spec or a factory, and the options are those of `past-env evolve`. Other keywords go to the
    environment.
    """
    for name in {"persistence", "split", "world"} & keywords.keys():
        raise UsageError(f"A study generates its tasks, with persistence on and in every split, so it takes no {name}.")
    env, keywords = environment(suite, capability, family, "train", {**keywords, "controls": False})
    agent_spec = AgentSpec(learner, learner_args or {}, "learner")
    agent_spec.factory()  # A mistake should show before any work is done.
    config = Config(
        learner=agent_spec.name,
        learner_source=agent_spec.source,
        learner_args=plain(agent_spec.public_args),
        families=list(env.families),
        rounds=require_some("rounds", rounds),
        seeds=require_some("seeds", seeds),
        queries=whole_number("number of queries", rounds if queries is None else queries),
        controls=flag("controls", controls),
        keywords=plain(keywords),
    )
    sealed_seed = None if sealed_seed is None else whole_number("sealed seed", sealed_seed)
    header = StudyHeader(
        version=installed("past-env"), config=config, families=family_facts(env, "train", keywords, True)
    )
    with concealing(agent_spec.secrets), ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, None, concurrency)))
        study = stack.enter_context(studying(Path(out).expanduser().absolute(), header))
        if len({study.header.sealed_seed, sealed_seed} - {None}) > 1:
            raise UsageError(f"{out} was unsealed with the seed {study.header.sealed_seed}. Use another folder.")
        work = Work(agent_spec.factory, keywords, agent_spec.secrets, Plugins.of(env) if workers > 1 else Plugins())
        driver = _Driver(study, work, agent_spec, pool, workers > 1, progress)
        driver.learn()
        if study.header.sealed_seed is None:
            study.unseal(secrets.randbits(32) if sealed_seed is None else sealed_seed)
        driver.evaluate()
        return publish(study)


class _Driver:
    def __init__(
        self, study: Study, work: Work, agent_spec: AgentSpec, pool: Executor, remote: bool, progress: Progress | None
    ) -> None:
        self._study, self._work, self._make, self._progress = study, work, agent_spec.factory(), progress
        self._load = agent_spec.packed() if remote else agent_spec.factory
        self._pool, self._near_pool = pool, Here() if remote else pool
        self._config = config = study.header.config
        self._trained: tuple[Arm, ...] = ("learner", "feedback") if config.controls else ("learner",)
        header = study.header.model_copy(update={"sealed_seed": 0})
        batches = [tasks_of(header, arm, n, "training") for arm in self._trained for n in range(config.rounds)]
        self._total = len({task for tasks in (*batches, *final_tasks(header)) for task in tasks})

    def learn(self) -> None:
        study = self._study
        if 0 not in study.kept:
            with working_copy(None) as home:
                learner_in(home, self._make)
                study.keep(home, 0)
            study.updates.append(Attempt(round=0, number=0, finished=True))
        for version in range(self._config.rounds):
            for arm in self._trained:
                self._play(tasks_of(study.header, arm, version, "training"))
            if version + 1 not in study.kept:
                self._update(version + 1)

    def evaluate(self) -> None:
        for tasks in final_tasks(self._study.header):
            self._play(tasks)

    def _update(self, round: int) -> None:
        study = self._study
        attempt = Attempt(round=round, number=sum(earlier.round == round for earlier in study.attempts))
        study.updates.append(attempt.model_copy())
        try:
            with study.home(round - 1) as home:
                self._teach(home, attempt)
                study.keep(home, round)
            with study.home(round) as home:  # A snapshot that cannot be loaded should fail while it can be mended.
                frozen_agent(self._load, home)
            attempt.finished = True
        finally:
            study.updates.append(attempt)

    def _teach(self, home: Path, attempt: Attempt) -> None:
        began, before, learner = time.monotonic(), contents(home), learner_in(home, self._make)
        batch = Batch(self._study, attempt, self._work.keywords, partial(self._query, learner, home))
        try:
            with blamed_on(f"The learner failed in round {attempt.round}"):
                pick = learner.update(batch)
        finally:
            attempt.cost.tokens = tokens_of(learner) or 0
            attempt.cost.seconds = max(0.0, time.monotonic() - began - batch._querying)
        if pick is not None and not (isinstance(pick, Integral) and int(pick) in range(attempt.round + 1)):
            raise UsageError(f"update() should give None or a version from 0 to {attempt.round}, not {quoted(pick)}.")
        attempt.pick, attempt.wrote = attempt.round if pick is None else int(pick), contents(home) != before

    def _query(self, learner: Learner, home: Path, agent: Factory | None, tasks: list[Task]) -> Iterator[Result]:
        make = agent or agent_of(learner)
        return _results(self._near_pool, self._work._replace(load=lambda: make, home=home), tasks)

    def _play(self, tasks: list[Task]) -> None:
        """They are all of one arm, version and view."""
        study, (arm, version, *_) = self._study, tasks[0]
        if not (missing := [task for task in tasks if task not in study.results]):
            return
        seen = [
            task for n in range(version * (arm == "feedback")) for task in tasks_of(study.header, arm, n, "training")
        ]
        with study.home(version if arm == "learner" else 0) as home:
            work = self._work._replace(
                load=partial(frozen_agent, self._load, home),
                home=home,
                feedback=tuple([as_run(study.results[task]) for task in seen]),
            )
            for result in _results(self._pool, work, missing):
                study.add(result)
                if self._progress:
                    self._progress(len(study.results), self._total)


def _results(pool: Executor, work: Work, tasks: list[Task]) -> Iterator[Result]:
    """A lost task is given too, since it has a cost, and then the study stops."""
    for task, found in pool.run(work.play, tasks):
        result = Result(task=task, cost=Cost(), lost=found.reason) if isinstance(found, Lost) else found
        yield result
        if result.lost:
            raise Unavailable(f"{result.lost} Run the command again to go on.")
