"""Pairing each expectation of a goal with an effect of its own."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from past_env.grading.effects import GROUP, Effect
from past_env.grading.expectation import Comparison, Expectation
from past_env.grading.goal import Goal

_MOST_READINGS = 500


class Pair(NamedTuple):
    effect: Effect
    comparison: Comparison


class Matching(NamedTuple):
    pairs: list[Pair | None]
    """One for each expectation, in the goal's order. None stands for one that has no effect."""
    spare: list[Effect]
    """The effects that are neither paired nor allowed."""
    in_order: bool
    """False if the goal is ordered, and the paired effects did not come in its order."""

    @property
    def found(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair]


def matchings(goal: Goal, effects: list[Effect]) -> Iterator[Matching]:
    """One matching for each way to read the effects. There are several only if a group was reached one by one."""
    for reading in islice(_readings(effects, [one for one in goal.expect if one.piecemeal]), _MOST_READINGS):
        yield _match(goal, reading)


def _readings(effects: list[Effect], piecemeal: Sequence[Expectation]) -> Iterator[list[Effect]]:
    if not piecemeal:
        yield effects
        return
    for grouped in piecemeal[0].groupings(effects):
        yield from _readings(grouped, piecemeal[1:])


def _match(goal: Goal, effects: list[Effect]) -> Matching:
    candidates = _candidates(goal, effects)
    allowed = {n for n, effect in enumerate(effects) if any(pattern.allows(effect) for pattern in goal.allow)}
    holders: dict[int, int] = {}
    # An effect that is allowed anyway is paired last, so that it leaves no other effect spare.
    _assign([[n for n in found if n not in allowed] for found in candidates], holders)
    if allowed:
        _assign([list(found) for found in candidates], holders)
    pairs: list[Pair | None] = [None] * len(candidates)
    steps: dict[int, list[Effect]] = {}
    for n, expected in holders.items():
        comparison = candidates[expected][n]
        pairs[expected] = Pair(effects[n], comparison)
        # Where several effects are exactly right for a step, any of them may stand for it in the order.
        right = [effects[other] for other, found in candidates[expected].items() if found.exact]
        steps[expected] = right if comparison.exact else [effects[n]]
    spare = [effect for n, effect in enumerate(effects) if n not in holders and n not in allowed]
    return Matching(pairs, spare, not goal.ordered or _in_order([steps[expected] for expected in sorted(steps)]))


def _candidates(goal: Goal, effects: list[Effect]) -> list[dict[int, Comparison]]:
    """For each expectation, the indices of the effects that it could be paired with: closest first, then oldest."""
    by_case: dict[Hashable, list[int]] = defaultdict(list)
    for n, effect in enumerate(effects):
        by_case[goal.case_of(effect)].append(n)
    candidates = []
    for expectation in goal.expect:
        compared = [(n, expectation.compare(effects[n])) for n in by_case[expectation.case]]
        possible = [(n, comparison) for n, comparison in compared if comparison is not None]
        candidates.append(dict(sorted(possible, key=lambda item: -item[1].closeness)))
    return candidates


def _assign(choices: list[list[int]], holders: dict[int, int]) -> None:
    """Extend `holders`, the expectation that holds each effect, to as many expectations as possible.

    Each takes its first free choice. If none is free, it takes one whose holder can move to another.
    """

    def place(expected: int, tried: set[int]) -> bool:
        for n in sorted(choices[expected], key=holders.__contains__):
            if n not in tried:
                tried.add(n)
                if n not in holders or place(holders[n], tried):
                    holders[n] = expected
                    return True
        return False

    for expected in sorted({*range(len(choices))} - {*holders.values()}):
        place(expected, set())


def _in_order(steps: list[list[Effect]]) -> bool:
    """Whether one effect can be chosen for each step, so that each begins after the one before it has ended."""
    now = -1
    for effects in steps:
        ends = [end for effect in effects for start, end in _spans(effect) if start > now]
        if not ends:
            return False
        now = min(ends)
    return True


def _spans(effect: Effect) -> list[tuple[int, int]]:
    """A group lasts from its first piece to its last. Any other effect may count at any one of its times."""
    if effect.kind == GROUP:
        return [(effect.times[0], effect.times[-1])]
    return [(time, time) for time in effect.times]
