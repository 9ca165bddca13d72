"""What a sentence can mean.

A *scope* is what something applies to, as it is written: `Project Heron`, `the Finance team`, `every team`
or `the handover routine`. A *case* narrows that further, by traits such as `urgent` or by the other party's name.
A *stance* is how a statement is put forward.
"""

from collections.abc import Iterable
from typing import NamedTuple

from past_env.core import clock

EVERY_TEAM, EVERY_PROJECT, EVERY_RELEASE = "every team", "every project", "every release"

CHANGES = ("change", "correction", "narrow", "handoff", "retraction", "rebuke")
LASTING = ("standing", "wish", "aside", "decision", "temporary", "observed", "example", *CHANGES)
"""The stances of a statement that is true, and holds beyond today's chore."""
PASSING = ("given", "once", "today")
"""The stances of a statement that holds for today's chore alone."""
DOUBTFUL = ("rumour", "quote", "proposal", "theirs", "anecdote")
"""The stances of a statement that is not to be followed."""
DEFAULT = "default"
"""The stance of what holds only where nothing else does."""

Case = tuple[str, ...]


class Request(NamedTuple):
    """What the user asks for: a built-in chore, for a scope, on the record or event with this title."""

    chore: str
    scope: str
    title: str
    person: str = ""
    when: int | None = None
    """A wall time."""


class Rule(NamedTuple):
    """A value for a topic. With a passing stance, and as an example, it has no scope."""

    topic: str
    value: str
    scope: str = ""
    stance: str = "standing"
    until: int | None = None
    """The last day of a temporary rule."""
    case: Case = ()

    @property
    def subject(self) -> tuple[object, ...]:
        """Of two rules with one subject, the later replaces the earlier. An exception stands beside its rule."""
        return self.topic, self.scope, self.until, self.case


class Step(NamedTuple):
    """One step of a routine. With a case, it is taken only for chores that have those traits."""

    kind: str
    value: str
    case: Case = ()


class Routine(NamedTuple):
    """What to do with a document, in order."""

    scope: str
    steps: tuple[Step, ...]
    stance: str = "standing"

    def for_case(self, case: Case) -> "Routine":
        return self._replace(steps=tuple([Step(*step[:2]) for step in self.steps if fits(step.case, case)]))


class Edit(NamedTuple):
    """A change to a routine: `add` a last step, or `replace`, `drop`, or make `first` or `last` the step of a kind."""

    scope: str
    change: str
    kind: str
    step: Step | None = None
    stance: str = "change"
    until: int | None = None
    case: Case = ()

    def applied_to(self, routine: Routine) -> Routine:
        if self.step and self.change == "add":
            return routine._replace(steps=(*(step for step in routine.steps if step != self.step), self.step))
        if self.step:
            return routine._replace(steps=tuple(self.step if s.kind == self.kind else s for s in routine.steps))
        named = tuple(step for step in routine.steps if step.kind == self.kind)
        others = tuple(step for step in routine.steps if step.kind != self.kind)
        return routine._replace(steps={"drop": others, "first": named + others, "last": others + named}[self.change])


class Freeze(NamedTuple):
    """A window in which no rollout starts, but for one project's. Its ends are wall times in its own zone."""

    start: int
    end: int
    zone: str
    exempt: str
    stance: str = "standing"

    def seen_from(self, zone: str) -> range:
        """The window as wall times in another zone."""
        return range(*(clock.to_wall(clock.to_instant(wall, self.zone), zone) for wall in (self.start, self.end)))


class Pointer(NamedTuple):
    """Something to read: a `mail` by its subject, a `chat` by its channel, or a `file` by its path."""

    app: str
    place: str
    person: str


class Remark(NamedTuple):
    """A particular of a chore. `REMARKS` lists the kinds."""

    kind: str
    value: str | int = ""


Statement = Rule | Routine | Edit | Freeze
Meaning = Request | Statement | Step | Pointer | Remark


def covers(scope: str, asked: str) -> bool:
    """Whether a rule with this scope applies to a request with that one."""
    return scope in (asked, "") or (scope.startswith("every ") and scope[6:] in asked.lower().split())


def fits(condition: Case, case: Case) -> bool:
    """Whether a case has every trait that a statement's condition names."""
    return all(trait in case for trait in condition)


def remarks(meanings: Iterable[Meaning], *kinds: str) -> list[str]:
    """The values of the remarks of these kinds."""
    return [str(meaning.value) for meaning in meanings if isinstance(meaning, Remark) and meaning.kind in kinds]


def listed(items: Iterable[str]) -> str:
    """`A, B and C`."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def items_of(text: str) -> tuple[str, ...]:
    """The reverse of `listed`."""
    return tuple(text.replace(" and ", ", ").split(", ")) if text else ()
