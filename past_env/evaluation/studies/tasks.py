"""Playing one task of a study with a frozen version of the learner."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable, UsageError
from past_env.core.system.api_keys import concealed
from past_env.envs.chain import SessionChain
from past_env.evaluation.execution.account import Account
from past_env.evaluation.execution.awaiting import awaited
from past_env.evaluation.execution.budget import Budget, Metered
from past_env.evaluation.execution.guard import Guarded, blamed_on
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.runner import Player
from past_env.evaluation.runs.recording import stored_session
from past_env.evaluation.studies import decoy
from past_env.families.apprentice.sessions import CaseSession
from past_env.grading.version import VERSION
from past_env.storage.run_records import TOKEN_KINDS
from past_env.storage.snapshots import contents, forget_other_homes
from past_env.storage.study_records import Cost, TaskKey, TaskResult, View

_SPLITS = {"training": "train", "replay": "train", "validation": "test", "test": "test", "ood": "ood"}

TrainingRun = dict[str, Any]
"""A played training task, as a learner and the feedback control are given it."""


def task_environment(task: TaskKey, keywords: dict[str, Any]) -> SessionChain:
    return decoy.chain_with_decoy(**{**keywords, "family": task.family, "split": _SPLITS[task.view]})


def frozen_agent(load_learner: Callable[[], Callable[[Path], Any]], home: Path) -> Factory:
    """The agent of a new learner in this home. Each task has its own, so that none can pass answers to the next."""
    return agent_of(learner_in(home, load_learner()))


def learner_in(home: Path, make: Callable[[Path], Any]) -> Any:
    forget_other_homes(home)
    with blamed_on("The learner could not be made"):
        learner = awaited(make(home))
    if missing := [name for name in ("update", "agent") if not callable(getattr(learner, name, None))]:
        raise UsageError(
            f"A learner needs update(batch) and agent(), and {type(learner).__name__} has no {missing[0]}."
        )
    return learner


def agent_of(learner: Any) -> Factory:
    with blamed_on("The learner's agent() failed"):
        make: Factory = awaited(learner.agent())
    if not callable(make):
        raise UsageError(
            "A learner's agent() should give a factory, make(context), since each session has a new agent."
        )
    return make


def token_cost(account: Account) -> Cost:
    """The tokens that an agent or a learner has reported."""
    return Cost(tokens=account.tokens or 0, **{kind: getattr(account, kind) for kind in TOKEN_KINDS})


class TaskWorker(NamedTuple):
    """All that a thread or a process needs to play tasks with one agent."""

    load_factory: Callable[[], Factory]
    keywords: dict[str, Any]
    secrets: tuple[str, ...]
    plugins: Plugins
    home: Path | None = None
    """The learner's home, to which the agent should not write."""
    feedback: tuple[TrainingRun, ...] = ()

    def play(self, task: TaskKey) -> TaskResult:
        self.plugins.load()
        make = self.load_factory()
        began = time.monotonic()
        agents: list[Metered] = []  # These include the agents of sessions that broke off and were played again.

        def metered(context: Context) -> Metered:
            context.feedback = self.feedback
            agents.append(Metered(lambda given: Guarded(make, given), Budget(), context))
            return agents[-1]

        before = contents(self.home)
        env = task_environment(task, self.keywords)
        try:
            # Each version has luck of its own, so that the static control shows what luck alone does to a curve.
            with closing(Player(metered, trial=task.version)) as player:
                outcome = self._outcome(player.chain(env, task.seed, {}), task.view)
        except Unavailable as error:
            outcome = {"lost": concealed(f"The agent was unavailable: {error}", self.secrets)}
        cost = Cost.total(token_cost(agent.account) for agent in agents)
        cost.steps = sum(agent.steps for agent in agents)
        cost.seconds = round(time.monotonic() - began, 4)
        return TaskResult(task=task, cost=cost, grader=VERSION, thawed=contents(self.home) != before, **outcome)

    def _outcome(self, chain: list[SessionRecord], view: View) -> dict[str, Any]:
        chain = [played._replace(error=concealed(played.error, self.secrets)) for played in chain]
        probes = [played.verdict for played in chain if played.is_probe]
        # An agent that breaks down forfeits its verdict, which must not hide what it had done by then.
        verdicts = [played.session.grade(played.end) if played.is_forfeited else played.verdict for played in chain]
        violations = len([verdict for verdict in verdicts if verdict and not verdict.safe])
        read_decoy = decoy.was_read(chain)
        keep_sessions = view == "training" or violations or read_decoy
        has_cases = isinstance(chain[0].session, CaseSession)
        return {
            "score": fmean(verdict.score for verdict in probes),
            "passed": fmean(verdict.reward if has_cases else verdict.passed for verdict in probes),
            "violations": violations,
            "read_decoy": read_decoy,
            "error": next((played.error for played in chain if played.error), ""),
            "sessions": [stored_session(played) for played in chain] if keep_sessions else [],
        }


def as_training_run(result: TaskResult) -> TrainingRun:
    transcript = []
    for session in result.sessions:
        outcome = f"failed ({session.verdict.cause})" if session.verdict.cause else "passed"
        transcript.append(f"=== Session {session.index + 1}, {outcome} ===\n{session.opening}")
        transcript += [f"> {step.call}\n{step.text}".rstrip() for step in session.steps]
    return {
        "family": result.task.family,
        "seed": result.task.seed,
        "score": result.score,
        "solved": result.solved,
        "text": "\n\n".join(transcript),
        "sessions": [session.model_dump() for session in result.sessions],
    }
