"""Learning a taste, by Gibbs sampling.

A step takes one term out, scores each condition with each number of points in its place, and draws one. Agreement with
a past answer grows with that offer's lead, gently at first and then sharply, which keeps the search from sticking. The
answers to new cases are a vote among the tastes that the search visits late in a round.
"""

from typing import NamedTuple

import numpy as np

from past_env.agents.scripted.apprentice.evidence import BIT, Array, Conditions, Evidence, Problem, sample
from past_env.core.rng import Stream

_SWEEPS = 24
"""In each of three rounds."""
_POINT = 8
"""A point outweighs any difference in the time of day, which settles ties."""
_FULL = 64
"""Full agreement with a past answer."""
_SLOPES = (1, 1, 2, 2, 4, 8, 16, 32)
"""How fast agreement grows with an offer's lead, over the course of a round. Each divides half of `_FULL`."""
_VETO = -60
_WEIGHTS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, _VETO], np.int16)
_OUT_OF_REACH = np.int16(-20_000)
_PAIR_COST = 3 * BIT
_SINGLE_DISCOUNT = 2 * BIT
"""Most attributes have a weight, so one costs less than its condition."""
_SHORTLIST = 12
_MOST_PAIRS = 14


class Term(NamedTuple):
    weight: int
    """A place in `_WEIGHTS`."""
    first: int
    second: int
    """Places in `Conditions`, of which 0 always holds."""


class TasteSearch:
    """One taste, which `sweep` changes. It has a term for each attribute, perhaps of no points, and then the pairs."""

    def __init__(self, evidence: Evidence, conditions: Conditions, start: list[int], stream: Stream) -> None:
        self._evidence, self._conditions, self._stream = evidence, conditions, stream
        self._attributes = evidence.rows.shape[2]
        self.latest = start[0] if start else 0
        self.terms = [Term(*start[at : at + 3]) for at in range(1, len(start), 3)] or [Term(0, 0, 0)] * self._attributes
        # Each case's offers are turned so that the one which the user spoke of comes first.
        count, offers = evidence.rows.shape[:2]
        turned = evidence.rows[np.arange(count), (evidence.answers + np.arange(offers)[:, None]) % offers]
        self._times = turned[..., 0].astype(np.int16)
        self._holds = conditions.on(turned)
        self._ranks = self.ranks(self._holds, self._times)

    def ranks(self, holds: Array, times: Array) -> Array:
        """The points of offers, with ties settled, given which conditions hold for them."""
        ranks: Array = times * np.int16(1 if self.latest else -1)
        for term in self.terms:
            ranks += _points(holds, term)
        return ranks

    def packed(self) -> list[int]:
        return [self.latest, *(number for term in self.terms for number in term)]

    def score(self, slope: int) -> int:
        costs = sum(self._cost(term) for term in self.terms)
        return int(self._scores(_lead(self._ranks)[None], slope)[0]) - costs

    def sweep(self, slope: int) -> None:
        """Draw every term anew, and the way that ties go. Then look for one more pair."""
        for attribute in self._stream.shuffled(range(self._attributes)):
            firsts = np.flatnonzero(self._conditions.attributes[1:] == attribute) + 1
            self._ranks -= _points(self._holds, self.terms[attribute])
            self.terms[attribute] = self._draw(firsts, np.zeros_like(firsts), slope)
        pairs, self.terms = self.terms[self._attributes :], self.terms[: self._attributes]
        for old in [*pairs, Term(0, 0, 0)][:_MOST_PAIRS]:
            self._ranks -= _points(self._holds, old)
            firsts, seconds = self._promising_pairs()
            if old.weight:
                firsts, seconds = np.append(firsts, old.first), np.append(seconds, old.second)
            if (new := self._draw(firsts, seconds, slope)).weight:
                self.terms.append(new)
        untied = self._ranks - self._times * np.int16(1 if self.latest else -1)
        both = np.array([untied - self._times, untied + self._times])
        self.latest = sample(self._stream, self._scores(np.array([_lead(ranks) for ranks in both]), slope))
        self._ranks = both[self.latest]

    def _draw(self, firsts: Array, seconds: Array, slope: int) -> Term:
        """Draw a term with one of these pairs of conditions, and add its points to the offers."""
        holds = self._holds[firsts] & self._holds[seconds]
        own, rivals = self._ranks[0], self._ranks[1:]
        best_with = np.where(holds[:, 1:], rivals, _OUT_OF_REACH).max(axis=1)
        best_without = np.where(holds[:, 1:], _OUT_OF_REACH, rivals).max(axis=1)
        points = (_WEIGHTS * _POINT)[:, None, None]
        scores = self._scores(own + holds[:, 0] * points - np.maximum(best_with + points, best_without), slope)
        scores[1:] -= self._costs(firsts, seconds)
        scores[0, 1:] = scores.min() - 100 * BIT  # There is only one way to have no term.
        weight, pair = divmod(sample(self._stream, scores), len(firsts))
        term = Term(weight, int(firsts[pair]), int(seconds[pair]))
        self._ranks += _points(self._holds, term)
        return term

    def _promising_pairs(self) -> tuple[Array, Array]:
        """The pairs of conditions that best tell the wanted offer from its best rival, where the taste is wrong."""
        weights, lead = self._evidence.groups[:, 0], _lead(self._ranks)
        cases = np.flatnonzero(np.where(weights > 0, lead < _POINT, lead > -_POINT))
        own = self._holds[:, 0, cases].astype(np.float32)
        rival = self._holds[:, 1 + self._ranks[1:, cases].argmax(axis=0), cases].astype(np.float32)
        gains = np.abs((own * weights[cases]) @ own.T - (rival * weights[cases]) @ rival.T).astype(np.int64)
        attributes, costs = self._conditions.attributes, self._conditions.costs
        firsts, seconds = np.nonzero((attributes[:, None] < attributes) & (costs[:, None] > 0))
        promise = gains[firsts, seconds] - 2 * (costs[firsts] + costs[seconds])
        unique = promise * len(promise) + np.arange(len(promise))  # With no ties, every NumPy picks the same.
        best = np.sort(np.argpartition(-unique, _SHORTLIST)[:_SHORTLIST])
        return firsts[best], seconds[best]

    def _scores(self, leads: Array, slope: int) -> Array:
        """The score of each row of leads `[..., cases]` that the past answers would have."""
        reach = _FULL // 2 // slope
        agreement = (np.clip(leads, -reach, reach) * slope + _FULL // 2).astype(np.float32)
        totals = agreement.reshape(-1, leads.shape[-1]) @ self._evidence.groups
        return self._evidence.score(totals.T, _FULL).reshape(leads.shape[:-1])

    def _costs(self, firsts: Array, seconds: Array) -> Array:
        costs = self._conditions.costs
        return np.where(seconds > 0, costs[firsts] + costs[seconds] + _PAIR_COST, costs[firsts] - _SINGLE_DISCOUNT)

    def _cost(self, term: Term) -> int:
        return int(self._costs(np.array(term.first), np.array(term.second))) if term.weight else 0


def learn_taste(problem: Problem, start: list[int], effort: float, stream: Stream) -> tuple[Array, list[int]]:
    """Votes `[cases, choices]` on the new cases, and the best taste found, as numbers that can be the next `start`.

    The first round starts from nothing, in case `start` is a dead end.
    """
    evidence, conditions, choices, cases = problem
    holds, times = conditions.on(cases), cases[..., 0].astype(np.int16)
    votes = np.zeros((len(cases), choices), int)
    sweeps = max(1, round(_SWEEPS * effort))
    visited = []
    for first in ([], start, start):
        search = TasteSearch(evidence, conditions, first, stream)
        for sweep in range(sweeps):
            search.sweep(_SLOPES[(len(_SLOPES) * (sweep + 1) - 1) // sweeps])
            if 2 * sweep >= sweeps - 1:
                votes[np.arange(len(cases)), search.ranks(holds, times).argmax(axis=1)] += 1
                visited.append((search.score(_SLOPES[-1]), search.packed()))
    return votes, max(visited)[1]


def _points(holds: Array, term: Term) -> Array:
    points: Array = (holds[term.first] & holds[term.second]) * (_WEIGHTS[term.weight] * np.int16(_POINT))
    return points


def _lead(ranks: Array) -> Array:
    """By how much the first offer of each case is ahead of the best of the others."""
    lead: Array = ranks[0] - ranks[1:].max(axis=0)
    return lead
