"""Which rule counts when several speak of one topic. Goals and scripted agents both go by this module.

From the strongest to the weakest:

1. a value that is given for this very chore
2. a temporary exception, while it lasts
3. a rule for this very scope
4. a rule for a wider scope, such as `every team`
5. a default that the workspace suggests

Of two rules with the same rank, the later counts.
"""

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
)
from past_env.language.vocabulary import FACTORS


def winning_values(rules: Iterable[Rule], scope: str = "") -> dict[str, str]:
    """Each topic's value, of rules that all apply to a chore for this scope."""
    winners: dict[str, Rule] = {}
    for rule in rules:
        if rule.topic not in winners or _rank(rule, scope) >= _rank(winners[rule.topic], scope):
            winners[rule.topic] = rule
    return {topic: rule.value for topic, rule in winners.items()}


def _rank(rule: Rule, scope: str) -> tuple[bool, ...]:
    return rule.stance in PASSING, rule.stance != DEFAULT, rule.until is not None, rule.scope == scope


def has_lapsed(until: int | None, today: int) -> bool:
    """Whether a statement with this last day is over. The last day itself still counts."""
    return until is not None and until < today


def given_values(meanings: Iterable[Meaning]) -> dict[str, str]:
    """The values that a request gives for its own chore."""
    return {said.topic: said.value for said in meanings if isinstance(said, Rule) and said.stance in PASSING}


def values_for(draft: Draft, known: list[Statement], today: int, zone: str) -> dict[str, str]:
    """Each topic's value for a chore, from all that is known: rules, decided examples, and freezes."""
    scope, topics = draft.request.scope, CHORES[draft.request.chore].topics
    rules = [rule for rule in known if isinstance(rule, Rule) and rule.topic in topics]
    binding = [rule for rule in rules if rule.stance != "example" and _binds(rule, draft, today)]
    examples = [rule for rule in rules if rule.stance == "example"]
    values = winning_values(binding, scope) | _induced(examples, draft.case)
    windows = [freeze.seen_from(zone) for freeze in known if isinstance(freeze, Freeze) and freeze.exempt != scope]
    if "start" in topics and (ends := [window.stop for window in windows if draft.start in window]):
        values["start"] = str(max(ends))
    return values


def routine_for(draft: Draft, known: list[Statement], today: int) -> Routine | None:
    """The steps for a chore: the last routine told for its scope, or else the default, with the edits that apply."""
    routine = None
    for statement in sorted(known, key=lambda statement: (statement.stance != DEFAULT, isinstance(statement, Edit))):
        if isinstance(statement, Routine) and statement.scope == draft.request.scope:
            routine = statement
        elif isinstance(statement, Edit) and routine and _binds(statement, draft, today):
            routine = statement.applied_to(routine)
    return routine and routine.for_case(draft.case)


def _binds(statement: Rule | Edit, draft: Draft, today: int) -> bool:
    live = not has_lapsed(statement.until, today)
    return live and covers(statement.scope, draft.request.scope) and fits(statement.case, draft.case)


def _induced(examples: list[Rule], case: Case) -> dict[str, str]:
    """Each topic's value for a case, by the one pair of traits that explains all the examples on that topic."""
    values: dict[str, str] = {}
    for topic in dict.fromkeys(example.topic for example in examples):
        for pair in FACTORS:
            seen = {(trait, e.value) for e in examples for trait in pair if e.topic == topic and trait in e.case}
            if len(seen) == len(dict(seen)):
                values.update((topic, value) for trait, value in seen if trait in case)
    return values
