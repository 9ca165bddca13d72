"""Learning an ordered list of rules, by annealed Gibbs sampling.

A step takes one rule out, scores every pair of conditions with every answer in its place, and draws one. The answers to
new cases are a vote among the lists that the search visits once it has cooled.
"""

from typing import NamedTuple

import numpy as np

from past_env.agents.scripted.apprentice.evidence import BIT, Array, Conditions, Evidence, Problem, sample
from past_env.core.rng import Stream

_ROUNDS = 4
_STEPS = 200
"""In each round."""
_HOTTEST = 260
_COOLEST = 100
_RULE_COST = 2 * BIT
_MOST_RULES = 32
_NEVER = 2**20


class Rule(NamedTuple):
    answer: int
    conditions: tuple[int, ...]
    """Three places in `Conditions`, of which 0 always holds."""


class RuleSearch:
    """One list of rules, which `step` changes."""

    def __init__(self, evidence: Evidence, conditions: Conditions, choices: int, stream: Stream) -> None:
        self.rules: list[Rule] = []
        self.default = 0
        self._evidence, self._conditions, self._choices, self._stream = evidence, conditions, choices, stream
        self._holds = conditions.on(evidence.rows[:, 0])
        self._features = np.ascontiguousarray(self._holds.T, np.float32)
        are_pairs = np.triu(conditions.attributes[:, None] != conditions.attributes)
        are_pairs[0] = True  # A pair with the condition that always holds is a single condition.
        self._pairs = np.nonzero(are_pairs)
        self._flat_pairs = self._pairs[0] * len(conditions.costs) + self._pairs[1]
        self._pair_costs = _RULE_COST + conditions.costs[self._pairs[0]] + conditions.costs[self._pairs[1]]

    def answers(self, holds: Array, rules: list[Rule]) -> Array:
        """What these rules and the default answer to cases, given which conditions hold for them."""
        answers = np.full(holds.shape[1], self.default)
        for answer, (first, second, third) in reversed(rules):
            answers[holds[first] & holds[second] & holds[third]] = answer
        return answers

    def score(self) -> int:
        costs = sum(_RULE_COST + int(self._conditions.costs[list(rule.conditions)].sum()) for rule in self.rules)
        return int(self._scores(self.answers(self._holds, self.rules)[None])[0]) - costs

    def step(self, heat: int) -> None:
        stream = self._stream
        kind = stream.random()
        if kind < 0.04:
            self._redraw_default(heat)
        elif kind < 0.3 or not self.rules:
            if len(self.rules) < _MOST_RULES:
                self._draw_rule(stream.between(0, len(self.rules)), 0, heat)
        else:
            place = stream.between(0, len(self.rules) - 1)
            rule = self.rules.pop(place)
            if kind < 0.55:
                self._draw_place(rule, heat)
            elif kind < 0.75 or all(rule.conditions):
                self._draw_rule(place, stream.pick([kept for kept in rule.conditions if kept]), heat)
            else:
                self._draw_rule(place, 0, heat)

    def _scores(self, answers: Array) -> Array:
        """The score of each row of answers to the past cases."""
        agreement = (answers == self._evidence.answers).astype(np.float32)
        return self._evidence.score((agreement @ self._evidence.groups).T)

    def _redraw_default(self, heat: int) -> None:
        self.default = -1
        answers = self.answers(self._holds, self.rules)
        candidates = np.where(answers < 0, np.arange(self._choices)[:, None], answers)
        self.default = sample(self._stream, self._scores(candidates), heat)

    def _draw_place(self, rule: Rule, heat: int) -> None:
        """Put the rule back, anywhere in the list."""
        covers = np.array([self._cover(other) for other in (*self.rules, rule)])
        deciding = np.vstack([covers[:-1], np.ones_like(covers[0])]).argmax(axis=0)
        reached = covers[-1] & (deciding >= np.arange(len(covers))[:, None])
        candidates = np.where(reached, rule.answer, self.answers(self._holds, self.rules))
        self.rules.insert(sample(self._stream, self._scores(candidates), heat), rule)

    def _draw_rule(self, place: int, kept: int, heat: int) -> None:
        """Put a rule with the condition `kept` and up to two more at this place, or none."""
        evidence = self._evidence
        reached = self._holds[kept].copy()
        for rule in self.rules[:place]:
            reached &= ~self._cover(rule)
        agrees = self.answers(self._holds, self.rules) == evidence.answers
        without = agrees.astype(np.float32) @ evidence.groups
        totals = np.empty((len(without), self._choices, len(self._flat_pairs)), np.float32)
        for group, weights in enumerate(evidence.groups.T):
            counting = reached & (weights != 0)
            lost = without[group] - self._pair_totals(counting & agrees, weights)
            for answer in range(self._choices):
                totals[group, answer] = lost + self._pair_totals(counting & (evidence.answers == answer), weights)
        costs = self._pair_costs + self._conditions.costs[kept]
        if kept:
            repeats = (self._conditions.attributes == self._conditions.attributes[kept]) & (self._conditions.costs > 0)
            costs = costs + _NEVER * (repeats[self._pairs[0]] | repeats[self._pairs[1]])
        else:
            costs[0] = _NEVER
        scores = np.append(evidence.score(totals) - costs, evidence.score(without[:, None]))
        answer, pair = divmod(sample(self._stream, scores, heat), len(self._flat_pairs))
        if answer < self._choices:
            self.rules.insert(place, Rule(answer, (kept, int(self._pairs[0][pair]), int(self._pairs[1][pair]))))

    def _pair_totals(self, cases: Array, weights: Array) -> Array:
        """For each pair of conditions, the weight of those of these cases for which both hold."""
        features = self._features[cases]
        totals: Array = ((features.T * weights[cases]) @ features).take(self._flat_pairs)
        return totals

    def _cover(self, rule: Rule) -> Array:
        first, second, third = rule.conditions
        cover: Array = self._holds[first] & self._holds[second] & self._holds[third]
        return cover


def learn_rules(problem: Problem, start: list[int], effort: float, stream: Stream) -> tuple[Array, list[int]]:
    """Votes `[cases, choices]` on the new cases, and the best list found, as numbers that can be the next `start`."""
    evidence, conditions, choices, cases = problem
    search = RuleSearch(evidence, conditions, choices, stream)
    search.default = start[0] if start else stream.between(0, choices - 1)
    search.rules = [Rule(start[at], tuple(start[at + 1 : at + 4])) for at in range(1, len(start), 4)]
    holds = conditions.on(cases[:, 0])
    votes = np.zeros((len(cases), choices), int)
    best_score, best_default, best_rules = search.score(), search.default, list(search.rules)
    steps = max(1, round(_STEPS * effort))
    for _ in range(_ROUNDS):
        for step in range(steps):
            heat = max(_COOLEST, _HOTTEST - 2 * (_HOTTEST - _COOLEST) * step // steps)
            search.step(heat)
            if (heat == _COOLEST and step % 4 == 0) or step == steps - 1:
                votes[np.arange(len(cases)), search.answers(holds, search.rules)] += 1
                if (score := search.score()) > best_score:
                    best_score, best_default, best_rules = score, search.default, list(search.rules)
        search.default, search.rules = best_default, list(best_rules)
    return votes, [best_default, *(number for rule in best_rules for number in (rule.answer, *rule.conditions))]
