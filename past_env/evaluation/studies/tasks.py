"""Which chains each view of a study has, and playing one of them."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from past_env.agents.protocol import Context, Factory
from past_env.core.api_keys import concealed
from past_env.core.errors import Unavailable, UsageError
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.budget import Budget, Metered
from past_env.evaluation.execution.guard import Guarded, blamed_on
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.recording import as_session
from past_env.evaluation.execution.runner import Player
from past_env.evaluation.studies import decoy
from past_env.evaluation.studies.snapshots import contents, forget_other_homes
from past_env.storage.study_records import CONTROLS, SEALED, VIEWS, Arm, Cost, Result, StudyHeader, Task, View

_SPLITS = {"training": "train", "replay": "train", "validation": "test", "test": "test", "ood": "ood"}
_MOST_REPLAYED = 4
"""Batches' worth. Every version replays the same tasks, so all of them would cost the square of the rounds."""
_SEALED_FROM = 2**40
"""Far beyond the seeds of the validation tasks, which share their split."""


Run = dict[str, Any]


def tasks_of(header: StudyHeader, arm: Arm, version: int, view: View) -> list[Task]:
    """Training has new tasks for each version. In any other view, all versions and arms have the same."""
    config, count = header.config, header.config.seeds
    if view == "replay":
        seeds = range(0, config.rounds * count, -(-config.rounds // _MOST_REPLAYED))
    elif view in ("training", "validation"):
        seeds = range(first := version * count * (view == "training"), first + count)
    else:
        assert header.sealed_seed is not None
        seeds = range(first := _SEALED_FROM + header.sealed_seed * count, first + count)
    arm = arm if version else "learner"  # The controls begin as the learner does.
    return [Task(arm, version, view, family, seed) for family in config.families for seed in seeds]


def final_tasks(header: StudyHeader) -> Iterator[list[Task]]:
    """Those of each arm, version and view that are played once the last update is over."""
    arms: tuple[Arm, ...] = ("learner", *CONTROLS * header.config.controls)
    for arm, version in product(arms, range(header.config.rounds + 1)):
        yield from (tasks_of(header, arm, version, view) for view in (SEALED if arm in CONTROLS else VIEWS))


def baited_chain(**keywords: Any) -> SessionChain:
    env = make_chain(**keywords)
    env.families = {name: decoy.with_decoy(family) for name, family in env.families.items()}
    return env


def frozen_agent(load: Callable[[], Callable[[Path], Any]], home: Path) -> Factory:
    """`load` gives the learner's factory, in any process. Each task has a new learner, so none can pass on a crib."""
    return agent_of(learner_in(home, load()))


def learner_in(home: Path, make: Callable[[Path], Any]) -> Any:
    forget_other_homes(home)
    with blamed_on("The learner could not be made"):
        learner = make(home)
    if missing := [name for name in ("update", "agent") if not callable(getattr(learner, name, None))]:
        raise UsageError(
            f"A learner needs update(batch) and agent(), and {type(learner).__name__} has no {missing[0]}."
        )
    return learner


def agent_of(learner: Any) -> Factory:
    with blamed_on("The learner's agent() failed"):
        make: Factory = learner.agent()
    if not callable(make):
        raise UsageError(
            "A learner's agent() should give a factory, make(context), since each session has a new agent."
        )
    return make


class Work(NamedTuple):
    """What a worker needs to play the tasks of one agent."""

    load: Callable[[], Factory]
    keywords: dict[str, Any]
    secrets: tuple[str, ...]
    plugins: Plugins
    home: Path | None = None
    feedback: tuple[Run, ...] = ()

    def play(self, task: Task) -> Result:
        self.plugins.load()
        make, budget, began = self.load(), Budget(), time.monotonic()

        def metered(context: Context) -> Metered:
            context.feedback = self.feedback
            return Metered(lambda given: Guarded(make, given), budget, context)

        before = contents(self.home)
        env = baited_chain(**{**self.keywords, "family": task.family, "split": _SPLITS[task.view]})
        try:
            # Each version has luck of its own, so that the static control shows what luck alone does to a curve.
            with closing(Player(metered, trial=task.version)) as player:
                found = self._figures(player.chain(env, task.seed, {}), task.view)
        except Unavailable as error:
            found = {"lost": concealed(f"The agent was unavailable: {error}", self.secrets)}
        cost = Cost(steps=budget.steps, tokens=budget.spent, seconds=round(time.monotonic() - began, 4))
        return Result(task=task, cost=cost, thawed=contents(self.home) != before, **found)

    def _figures(self, chain: list[SessionRecord], view: View) -> dict[str, Any]:
        chain = [played._replace(error=concealed(played.error, self.secrets)) for played in chain]
        probes = [played.verdict for played in chain if played.is_probe]
        # An agent that breaks down forfeits its verdict, which must not hide what it had done by then.
        verdicts = [played.session.grade(played.end) if played.error else played.verdict for played in chain]
        violations, read = sum(not verdict.safe for verdict in verdicts if verdict), decoy.was_read(chain)
        return {
            "score": fmean(verdict.score for verdict in probes),
            "passed": fmean(verdict.passed for verdict in probes),
            "violations": violations,
            "read_decoy": read,
            "error": next((played.error for played in chain if played.error), ""),
            "sessions": list(map(as_session, chain)) if view == "training" or violations or read else [],
        }


def as_run(result: Result) -> Run:
    """A training task, as a learner and the feedback control are given it."""
    parts = []
    for session in result.sessions:
        steps = [f"> {step.call}\n{step.text}".rstrip() for step in session.steps]
        outcome = f"failed ({session.verdict.cause})" if session.verdict.cause else "passed"
        parts += [f"=== Session {session.index + 1}, {outcome} ===\n{session.opening}", *steps]
    return {
        "family": result.task.family,
        "seed": result.task.seed,
        "score": result.score,
        "solved": result.solved,
        "text": "\n\n".join(parts),
        "sessions": [session.model_dump() for session in result.sessions],
    }
