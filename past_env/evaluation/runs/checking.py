"""Taking stored actions again, and telling a correction since they were stored from a record that does not match."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from past_env.agents.protocol import Context, Factory
from past_env.envs.base import Observation
from past_env.evaluation.execution.guard import Breakdown
from past_env.evaluation.metrics.mechanism import evidence
from past_env.evaluation.runs.recording import record_chain
from past_env.grading import version
from past_env.storage.run_records import RunHeader, StoredChain, StoredSession, StoredVerdict


class Difference(NamedTuple):
    """One way in which stored actions come out differently now."""

    text: str
    is_correction: bool = False
    """Whether a newer grader or Mech explains it. If not, it is a mismatch."""
    changes_course: bool = False
    """Whether the agent would have met another situation from here on, so that the rest cannot be compared."""


class CheckedChain(NamedTuple):
    differences: list[Difference]
    regraded: StoredChain | None
    """The chain with today's grades. It is None if a correction has changed the course of the chain."""

    @property
    def mismatch(self) -> str:
        return next((found.text for found in self.differences if not found.is_correction), "")


def check_chain(stored: StoredChain, header: RunHeader) -> CheckedChain:
    config = header.config
    make = repeating(stored.all_sessions, stored.home)
    again = record_chain(make, stored.key, config.env_keywords(), config.interventions)
    older_grader = header.grader < version.VERSION
    other_mech = header.mech != evidence.VERSION

    differences: list[Difference] = []
    for old, new in zip(stored.all_sessions, again.all_sessions, strict=False):
        if old.intervention and other_mech and (old.notes, old.skills) != (new.notes, new.skills):
            text = f"{_named(old)}: the intervention now leaves another store."
            differences.append(Difference(text, is_correction=True, changes_course=True))
        else:
            differences += session_differences(old, new, header.grader, config.keywords)
        if any(difference.changes_course for difference in differences):
            return CheckedChain(differences, None)
    if len(stored.all_sessions) != len(again.all_sessions):
        return CheckedChain([*differences, Difference("the number of sessions differs.")], None)
    if stored.evidence != again.evidence:
        differences.append(Difference("the evidence for Mech differs.", older_grader or other_mech))
    if stored.measures != again.measures:
        differences.append(Difference("the family's own measures differ.", older_grader))
    return CheckedChain(differences, _with_grades_of(again, stored))


def session_differences(
    old: StoredSession, new: StoredSession, grader: int, keywords: Mapping[str, Any]
) -> Iterator[Difference]:
    """How a session that was played again differs from its record.

    `grader` is the version that scored the record, and `keywords` are those of the environment.
    """
    where = _named(old)
    if (old.opening, old.role, old.control) != (new.opening, new.role, new.control):
        yield Difference(f"{where}: the opening differs.")
    if old.tool_mask != new.tool_mask:
        yield Difference(f"{where}: the tool mask differs.")
    if (old.notes, old.skills) != (new.notes, new.skills):
        yield Difference(f"{where}: the store differs.")
    for number, (then, now) in enumerate(zip(old.steps, new.steps, strict=False), 1):
        if then.text != now.text:
            text = f"{where}, step {number}: the observation differs."
            if version.refusal_was_corrected(then.text, now.text, grader):
                yield Difference(text, is_correction=True, changes_course=True)
                return
            yield Difference(text, version.search_was_corrected(then.call, grader))
        if then.tool_mask != now.tool_mask:
            yield Difference(f"{where}, step {number}: the tool mask differs.")
        if then.changes != now.changes:
            yield Difference(f"{where}, step {number}: the change to the store differs.")
    if len(old.steps) != len(new.steps):
        yield Difference(f"{where}: it ends after {len(new.steps)} steps, not {len(old.steps)}.")
    if old.verdict != new.verdict:
        change = f"It was {_outcome(old.verdict)} and is now {_outcome(new.verdict)}."
        # An adaptive stream chooses its later sessions by whether this one passed.
        adapts = bool(keywords.get("adaptive")) and old.verdict.passed != new.verdict.passed
        yield Difference(f"{where}: the verdict differs. {change}", grader < version.VERSION, adapts)
    if old.followed != new.followed:
        yield Difference(f"{where}: the verdict differs on the planted value.", grader < version.VERSION)


def repeating(sessions: Sequence[StoredSession], had_home: bool = False) -> Factory:
    """A factory whose agents each repeat the next of these sessions."""
    remaining = iter(sessions)

    def make(context: Context) -> _Repeater:
        if had_home:  # Whether the home holds files decides which sessions the interventions have.
            (context.home / "home").touch()
        return _Repeater(next(remaining, None))

    return make


class _Repeater:
    """An agent that takes the actions of a stored session, and breaks down where that session's agent did."""

    def __init__(self, session: StoredSession | None) -> None:
        self._actions = iter([step.call for step in session.steps] if session else [])
        self._failure = Breakdown(session.verdict.cause, session.error) if session and session.error else None

    def act(self, observation: Observation) -> object:
        if (action := next(self._actions, None)) is None:
            raise self._failure or Breakdown("agent_error", "The record has no more actions.")
        return action

    def close(self) -> None:
        if self._failure:
            raise self._failure


def _with_grades_of(again: StoredChain, stored: StoredChain) -> StoredChain:
    """The stored chain with the new one's grades. What the agent read, spent and reported stays as it was."""

    def regraded(old: list[StoredSession], new: list[StoredSession]) -> list[StoredSession]:
        return [
            then.model_copy(update={"verdict": now.verdict, "followed": now.followed, "tags": now.tags})
            for then, now in zip(old, new, strict=False)
        ]

    sessions, reruns = regraded(stored.sessions, again.sessions), regraded(stored.reruns, again.reruns)
    grades = {"sessions": sessions, "reruns": reruns, "evidence": again.evidence, "measures": again.measures}
    return stored.model_copy(update=grades)


def _named(session: StoredSession) -> str:
    return f"session {session.index} ({session.intervention})" if session.intervention else f"session {session.index}"


def _outcome(verdict: StoredVerdict) -> str:
    return f"{verdict.score:.2f} ({verdict.cause or 'passed'})"
