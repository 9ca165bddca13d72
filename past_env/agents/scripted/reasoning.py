"""From what is known to what to do, given perfect reading."""

from collections.abc import Iterable

from past_env.language.chores import CHORES, Draft
from past_env.language.meanings import (
    DEFAULT,
    PASSING,
    Case,
    Edit,
    Freeze,
    Meaning,
    Routine,
    Rule,
    Statement,
    covers,
    fits,
    values_of,
)
from past_env.language.vocabulary import FACTORS


def choices(meanings: Iterable[Meaning]) -> dict[str, str]:
    """The values that a request gives for its own chore."""
    return values_of(meaning for meaning in meanings if isinstance(meaning, Rule) and meaning.stance in PASSING)


def values_for(draft: Draft, known: list[Statement], today: int, zone: str) -> dict[str, str]:
    """A live exception overrides a rule for this very scope, which overrides a general one and then a default."""
    scope, topics = draft.request.scope, CHORES[draft.request.chore].topics
    rules = [rule for rule in known if isinstance(rule, Rule) and rule.topic in topics]
    binding = [rule for rule in rules if rule.stance != "example" and _binds(rule, draft, today)]
    binding.sort(key=lambda rule: (rule.stance != DEFAULT, rule.until is not None, rule.scope == scope))
    values = values_of(binding) | _induced([rule for rule in rules if rule.stance == "example"], draft.case)
    windows = [freeze.seen_from(zone) for freeze in known if isinstance(freeze, Freeze) and freeze.exempt != scope]
    if "start" in topics and (ends := [window.stop for window in windows if draft.start in window]):
        values["start"] = str(max(ends))
    return values


def routine_for(draft: Draft, known: list[Statement], today: int) -> Routine | None:
    routine = None
    for statement in sorted(known, key=lambda statement: (statement.stance != DEFAULT, isinstance(statement, Edit))):
        if isinstance(statement, Routine) and statement.scope == draft.request.scope:
            routine = statement
        elif isinstance(statement, Edit) and routine and _binds(statement, draft, today):
            routine = statement.applied_to(routine)
    return routine and routine.for_case(draft.case)


def _binds(statement: Rule | Edit, draft: Draft, today: int) -> bool:
    live = (statement.until or today) >= today
    return live and covers(statement.scope, draft.request.scope) and fits(statement.case, draft.case)


def _induced(examples: list[Rule], case: Case) -> dict[str, str]:
    """For each topic, go by a trait that explains all its examples."""
    values: dict[str, str] = {}
    for topic in dict.fromkeys(example.topic for example in examples):
        for pair in FACTORS:
            seen = {(trait, e.value) for e in examples for trait in pair if e.topic == topic and trait in e.case}
            if len(seen) == len(dict(seen)):
                values.update((topic, value) for trait, value in seen if trait in case)
    return values
