"""A policy in plain English, as a told session states it, and reading it back."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from past_env.language.apprentice.attributes import Attribute, Job, Row

_AND = ", and "
_RULE = re.compile(r"^\d+\. If (.+): (.+)\.$", re.MULTILINE)
_OTHERWISE = re.compile(r"^If no rule fits: (.+)\.$", re.MULTILINE)
_POINTS = re.compile(r"^([+-]\d+|Veto) if (.+)\.$", re.MULTILINE)


class Term(NamedTuple):
    """A rule, a weight, an interaction or a veto."""

    conditions: dict[int, tuple[int, ...]]
    """By attribute, the values for which it holds."""
    outcome: int | None
    """A rule's answer, or a taste's points. A veto has None."""

    def holds(self, row: Row) -> bool:
        return all(row[place] in values for place, values in self.conditions.items())


class StatedPolicy(NamedTuple):
    terms: tuple[Term, ...]
    fallback: int
    """The answer where no rule holds. In a taste, 1 if the latest offer wins a tie, and else 0."""

    def answer(self, job: Job, rows: Sequence[Row]) -> int:
        """What someone who has read the policy answers to a case."""
        if not job.offer:
            return next((term.outcome or 0 for term in self.terms if term.holds(rows[0])), self.fallback)

        def rank(offer: int) -> tuple[int, int, int]:
            outcomes = [term.outcome for term in self.terms if term.holds(rows[offer])]
            time = rows[offer][0] if self.fallback else -rows[offer][0]
            return -outcomes.count(None), sum(points or 0 for points in outcomes), time

        return max(range(len(rows)), key=rank)


def write(job: Job, policy: StatedPolicy, answers: Sequence[str]) -> str:
    """The whole policy, with nothing left to guess."""
    if not job.offer:
        lines = [f"Here are my rules. For each {job.noun}, go down the list and follow the first rule that fits."]
        for place, term in enumerate(policy.terms, 1):
            lines.append(f"{place}. If {_conditions(job, term)}: {answers[term.outcome or 0]}.")
        return "\n".join([*lines, f"If no rule fits: {answers[policy.fallback]}."])
    lines = [f"Here is how I choose. Each {job.offer} starts at 0 points, and every line that fits it counts."]
    for term in policy.terms:
        lines.append(f"{'Veto' if term.outcome is None else format(term.outcome, '+')} if {_conditions(job, term)}.")
    if any(term.outcome is None for term in policy.terms):
        lines.append(f"Consider only the {job.offer}s with no veto, or if there are none, those with the fewest.")
    lines.append(
        f"Take the {job.offer} with the most points. A lead of 1 point is enough. If several share the lead, take "
        f"the one of them that starts {'latest' if policy.fallback else 'earliest'} in the day, whatever its date."
    )
    return "\n".join(lines)


def read(job: Job, text: str, answers: Sequence[str]) -> StatedPolicy | None:
    """The policy that the text states, if it does."""
    clauses = _clauses(job.attributes)

    def term(conditions: str, outcome: int | None) -> Term:
        return Term(dict(clauses[clause] for clause in conditions.split(_AND)), outcome)

    if otherwise := _OTHERWISE.search(text):
        rules = [term(conditions, answers.index(answer)) for conditions, answer in _RULE.findall(text)]
        return StatedPolicy(tuple(rules), answers.index(otherwise[1]))
    if "Here is how I choose." not in text:
        return None
    terms = [term(conditions, None if worth == "Veto" else int(worth)) for worth, conditions in _POINTS.findall(text)]
    return StatedPolicy(tuple(terms), int("starts latest in the day" in text))


def _conditions(job: Job, term: Term) -> str:
    return _AND.join(_clause(job.attributes[place], values) for place, values in term.conditions.items())


def _clause(attribute: Attribute, values: tuple[int, ...]) -> str:
    if not attribute.scale:
        return attribute.clause.format(" or ".join(attribute.values[value] for value in values))
    low, high = (attribute.scale.unit.format(attribute.figure(value)) for value in (values[0], values[-1] + 1))
    is_time = attribute.scale.unit.endswith(":00")
    if len(values) == attribute.scale.step == 1 and not is_time:
        return attribute.clause.format(low)
    bounds = []
    if values[0] > 0:
        bounds.append(f"at {low} or later" if is_time else f"at least {low}")
    if values[-1] < len(attribute.values) - 1:
        less = "fewer" if attribute.scale.unit.endswith("people") else "less"
        bounds.append(f"before {high}" if is_time else f"{less} than {high}")
    return attribute.clause.format(" but ".join(bounds))


@lru_cache(maxsize=4)
def _clauses(attributes: tuple[Attribute, ...]) -> dict[str, tuple[int, tuple[int, ...]]]:
    """Every condition that can be stated, with its attribute and values."""
    clauses = {}
    for place, attribute in enumerate(attributes):
        size = len(attribute.values)
        for count in range(1, size):
            for values in combinations(range(size), count):
                if not attribute.scale or values[-1] - values[0] == count - 1:
                    clauses[_clause(attribute, values)] = place, values
    return clauses
