"""Executing a run's actions again, and checking that all comes out as it was written down."""

from collections.abc import Iterator
from itertools import zip_longest
from os import PathLike
from typing import Any

from past_env.agents.protocol import Context
from past_env.core.errors import UsageError
from past_env.envs.base import Observation
from past_env.evaluation.execution.content import family_digest
from past_env.evaluation.execution.guard import Breakdown
from past_env.evaluation.execution.recording import record
from past_env.evaluation.execution.workers import Progress
from past_env.evaluation.metrics.mechanism import evidence
from past_env.families import known_families
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import StoredChain, StoredSession

_STEP_PARTS = {"text": "observation", "tool_mask": "tool mask", "changes": "change to the store"}
_OPENING = {"opening": "opening", "tool_mask": "tool mask", "notes": "store", "skills": "store"}


def replay(folder: str | PathLike[str], *, progress: Progress | None = None) -> dict[str, Any]:
    """How many chains and steps were checked, and the first mismatch of each chain that has one. No agent runs."""
    run = RunFolder(folder)
    config, steps, mismatches = run.header.config, 0, []
    for name, facts in run.header.families.items():
        if name not in known_families() and "world" not in config.keywords:
            raise UsageError(f"{run.folder} has the family {name}. Name the file that registers it, with --include.")
        if facts.content != family_digest(name, config.split, config.keywords):
            raise UsageError(
                f"{run.folder} cannot be replayed: past-env {run.header.version} made it, and {name} has other "
                f"content now. It can still be read with report and compare."
            )
    for done, chain in enumerate(run.chains(), 1):
        sessions = iter([*chain.sessions, *chain.reruns])
        again = record(
            lambda context: _Echo(next(sessions, None), chain.home, context),  # noqa: B023
            chain.job,
            {**config.keywords, "split": config.split},
            config.interventions,
        )
        same_evidence = run.header.mech != evidence.VERSION or chain.evidence == again.evidence
        if mismatch := next(_mismatches(chain, again), None if same_evidence else "the evidence for Mech differs."):
            mismatches.append(f"{chain.family}, seed {chain.seed}, trial {chain.trial}, {chain.arm} arm: {mismatch}")
        steps += sum(len(session.steps) for session in (*chain.sessions, *chain.reruns))
        if progress:
            progress(done, run.ledger.done)
    return {"chains": run.ledger.done, "steps": steps, "mismatches": mismatches}


class _Echo:
    """Does what the agent did, and breaks down where it did."""

    def __init__(self, session: StoredSession | None, had_home: bool, context: Context) -> None:
        self._actions = iter([step.call for step in session.steps] if session else [])
        self._failure = Breakdown(session.verdict.cause, session.error) if session and session.error else None
        if had_home:  # That decides which sessions the interventions have.
            (context.home / "home").touch()

    def act(self, observation: Observation) -> object:
        if (action := next(self._actions, None)) is None:
            raise self._failure or Breakdown("agent_error", "The record has no more actions.")
        return action

    def close(self) -> None:
        if self._failure:
            raise self._failure


def _mismatches(written: StoredChain, again: StoredChain) -> Iterator[str]:
    for old, new in zip_longest([*written.sessions, *written.reruns], [*again.sessions, *again.reruns]):
        if old is None or new is None:
            yield "the number of sessions differs."
            return
        where = f"session {old.index}{f' ({old.intervention})' * bool(old.intervention)}"
        yield from (f"{where}: the {what} differs." for key, what in _OPENING.items() if _differs(old, new, key))
        for number, (one, other) in enumerate(zip(old.steps, new.steps, strict=False), 1):
            for key, what in _STEP_PARTS.items():
                if _differs(one, other, key):
                    yield f"{where}, step {number}: the {what} differs."
        if len(old.steps) != len(new.steps):
            yield f"{where}: it ends after {len(new.steps)} steps, not {len(old.steps)}."
        if any(_differs(old, new, key) for key in ("verdict", "followed", "role", "control")):
            yield f"{where}: the verdict differs."


def _differs(one: object, other: object, key: str) -> bool:
    return bool(getattr(one, key) != getattr(other, key))
