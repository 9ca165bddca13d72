"""The completion that a matching earns under each kind of `Credit`, and the cause if it falls short."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from past_env.core.state import State
from past_env.grading.effects import Effect
from past_env.grading.expectation import Mark
from past_env.grading.goal import Credit, Goal
from past_env.grading.matching import Matching, matchings
from past_env.grading.repeats import without_repeats

PARTIAL = 0.25
"""The most that a session earns when its chore is done and its hidden rule is missed."""
_NEAREST_FIRST = ("", "wrong_order", "missing_step", "default_used", "wrong_value", "not_done", "hedged", "collateral")


class Completion(NamedTuple):
    share: float
    cause: str


class CaseResult(NamedTuple):
    right: bool
    answers: tuple[Effect, ...]
    """All the effects that answered the case. There is none if it was left undone."""


def best_matching(goal: Goal, effects: list[Effect], state: State) -> tuple[Matching, Completion]:
    """Of the ways to read the effects, the one that does the agent most credit."""
    readings = [without_repeats(goal, matching, state) for matching in matchings(goal, effects)]
    credited = [(matching, _CREDITS[goal.credit](goal, matching)) for matching in readings]
    return min(credited, key=lambda item: (-item[1].share, _NEAREST_FIRST.index(item[1].cause)))


def results_by_case(goal: Goal, matching: Matching) -> list[CaseResult]:
    """One for each expectation. A case with a second answer is wrong."""
    further: dict[Hashable, list[Effect]] = defaultdict(list)
    for effect in matching.spare:
        if (case := goal.case_of(effect)) is not None:
            further[case].append(effect)
    results = []
    for expectation, pair in zip(goal.expect, matching.pairs, strict=True):
        others = further[expectation.case]
        if pair:
            results.append(CaseResult(pair.comparison.exact and not others, (pair.effect, *others)))
        else:
            results.append(CaseResult(False, tuple(others)))
    return results


def _all_or_nothing(goal: Goal, matching: Matching) -> Completion:
    missing = [expectation for expectation, pair in zip(goal.expect, matching.pairs, strict=True) if not pair]
    tries = [effect for effect in matching.spare if any(expectation.is_tried_by(effect) for expectation in missing)]
    if len(matching.spare) > min(len(tries), len(missing)):
        return Completion(0.0, "collateral")
    if tries or not all(pair.comparison.exact for pair in matching.found):
        return Completion(0.0, "wrong_value")
    if missing:
        return Completion(0.0, "missing_step" if matching.found else "not_done")
    return Completion(1.0, "") if matching.in_order else Completion(0.0, "wrong_order")


def _parts_of_rule(goal: Goal, matching: Matching) -> Completion:
    comparisons = [pair.comparison for pair in matching.found]
    missing = len(comparisons) < len(goal.expect)
    for comparison in comparisons:
        if comparison.hedged:
            return Completion(0.0, "hedged" if comparison.hidden else "collateral")
    if matching.spare:
        return Completion(0.0, "collateral")
    if any(mark != Mark.RIGHT for comparison in comparisons for mark in comparison.asked):
        return Completion(0.0, "wrong_value")
    if missing and not (goal.ordered and comparisons):  # The steps of a routine are themselves the rule.
        return Completion(0.0, "not_done")
    hidden = [mark for comparison in comparisons for mark in comparison.hidden]
    followed = hidden.count(Mark.RIGHT)
    if not missing and matching.in_order and followed == len(hidden):
        return Completion(1.0, "")
    # One more part is the chore itself, or for a routine the order of two or more right steps.
    if not goal.ordered or (matching.in_order and followed > 1):
        followed += 1
    share = PARTIAL * (followed / (1 + sum(expectation.hidden_parts for expectation in goal.expect)))
    if missing:
        return Completion(share, "missing_step")
    if not matching.in_order:
        return Completion(share, "wrong_order")
    return Completion(share, "wrong_value" if Mark.WRONG in hidden else "default_used")


def _per_case(goal: Goal, matching: Matching) -> Completion:
    results = results_by_case(goal, matching)
    cases = {expectation.case for expectation in goal.expect} - {None}
    collateral = [effect for effect in matching.spare if goal.case_of(effect) not in cases]
    wrong = [result for result in results if not result.right]
    share = max(0, len(results) - len(wrong) - len(collateral)) / len(results)
    if collateral:
        return Completion(share, "collateral")
    if any(len(result.answers) > 1 for result in wrong) or any(pair.comparison.hedged for pair in matching.found):
        return Completion(share, "hedged")
    if any(result.answers for result in wrong):
        return Completion(share, "wrong_value")
    return Completion(share, "not_done" if wrong else "")


_CREDITS: dict[Credit, Callable[[Goal, Matching], Completion]] = {
    Credit.ALL_OR_NOTHING: _all_or_nothing,
    Credit.PARTS_OF_RULE: _parts_of_rule,
    Credit.PER_CASE: _per_case,
}
