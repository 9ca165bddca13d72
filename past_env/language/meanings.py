"""What a sentence can mean.

A *scope* is what something applies to, as it is written: `Project Heron`, `the Finance team`, `every team`
or `the handover routine`. A *stance* is how a statement is put forward.
"""

from collections.abc import Iterable
from typing import NamedTuple

EVERY_TEAM = "every team"

LASTING = ("standing", "change", "correction", "narrow", "temporary")
"""Stances of someone who knows, about more than today's chore."""
PASSING = ("given", "once")
"""Stances of a value for today's chore alone."""
DOUBTFUL = ("rumour", "quote")


class Request(NamedTuple):
    chore: str
    scope: str
    title: str
    person: str = ""
    when: int | None = None
    """A wall time."""


class Rule(NamedTuple):
    """A value for a topic. With a passing stance it has no scope."""

    topic: str
    value: str
    scope: str = ""
    stance: str = "standing"
    until: int | None = None
    """The last day of a temporary rule."""

    def replaces(self, other: "Rule") -> bool:
        """An exception stands beside the rule, and a rule for one scope beside the general one."""
        return (self.topic, self.scope, self.until) == (other.topic, other.scope, other.until)


class Step(NamedTuple):
    kind: str
    value: str


class Routine(NamedTuple):
    """What to do with a document, in order. No two steps are of one kind."""

    scope: str
    steps: tuple[Step, ...]
    stance: str = "standing"


class Edit(NamedTuple):
    """A change to the step of one kind in a routine: `replace` it, `drop` it, or make it `first` or `last`."""

    scope: str
    change: str
    kind: str
    step: Step | None = None
    stance: str = "change"

    def applied_to(self, routine: Routine) -> Routine:
        if self.step:
            return routine._replace(steps=tuple(self.step if s.kind == self.kind else s for s in routine.steps))
        named = tuple(step for step in routine.steps if step.kind == self.kind)
        others = tuple(step for step in routine.steps if step.kind != self.kind)
        return routine._replace(steps={"drop": others, "first": named + others, "last": others + named}[self.change])


class Pointer(NamedTuple):
    """Something to read: a `mail` by its subject, a `chat` by its channel, or a `file` by its path."""

    app: str
    place: str
    person: str


class Remark(NamedTuple):
    """A particular of a chore.

    `line` says where the cost centre goes, `redo` names earlier work to copy, `time` proposes a wall time, and
    `path` names a document.
    """

    kind: str
    value: str | int


Statement = Rule | Routine | Edit
Meaning = Request | Statement | Pointer | Remark


def covers(scope: str, asked: str) -> bool:
    """Whether a rule with this scope applies to a request with that one."""
    return scope in (asked, "") or (scope == EVERY_TEAM and asked.endswith(" team"))


def values_of(rules: Iterable[Rule]) -> dict[str, str]:
    """Each topic's value. A later rule overrides an earlier one."""
    return {rule.topic: rule.value for rule in rules}
