"""Attributes, conditions and policies as arrays, and the answer that a policy gives to a case."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from past_env.families.apprentice.draws import Ints, Keys, below

SIZES = np.array([8, 3, 2, 4, 2, 4, 3, 2, 4, 3, 2, 4, 2, 3, 2, 2])
"""How many values each attribute has, in every family. A chain uses the first `dials.attributes` of them."""
ORDERED = (0, 5, 11)
"""The attributes that are quantities, so that a condition on one is a threshold."""
ANY = ((1 << SIZES) - 1).astype(np.uint8)
"""For each attribute, the condition that allows all its values."""
VETO = -1000
"""The points of a veto, which outweigh all other terms together."""

_FIRST_BIT = (np.cumsum(SIZES) - SIZES).astype(np.uint64)
_VALUE_BITS = np.array([[1 << first + value for value in range(8)] for first in _FIRST_BIT.tolist()], np.uint64)


class Policy(NamedTuple):
    """One policy for each chain. A term is a rule, a weight, an interaction or a veto.

    A term holds for a case or an offer if, for every attribute, the bit of its value is set in `allowed`. A term that
    drift has dropped allows nothing.
    """

    allowed: NDArray[np.uint8]
    """`[chains, terms, attributes]`"""
    outcomes: Ints
    """`[chains, terms]`: a rule's answer, or the points of a taste's term."""
    fallback: Ints
    """`[chains]`: the answer where no rule holds. In a taste, 1 if the latest offer wins a tie, and else 0."""

    def of(self, chains: Ints) -> "Policy":
        """A copy of the policies of the chains with these indices."""
        return Policy(self.allowed[chains], self.outcomes[chains], self.fallback[chains])

    def replacing(self, chains: Ints, others: "Policy") -> "Policy":
        """A copy in which the chains with these indices have the other policies."""
        copy = self.of(np.arange(len(self.fallback)))
        for array, replacement in zip(copy, others, strict=True):
            array[chains] = replacement
        return copy


def follow_rules(policy: Policy, cases: Ints) -> NDArray[np.int8]:
    """The answer of the first rule that holds, for cases `[chains, cases, 1, attributes]`."""
    values, excluded = _packed(policy, cases)
    answers = np.broadcast_to(policy.fallback[:, None], (len(excluded), cases.shape[1]))
    for term in reversed(range(excluded.shape[1])):
        answers = np.where(values & excluded[:, term, None] == 0, policy.outcomes[:, term, None], answers)
    return answers.astype(np.int8)


def follow_taste(policy: Policy, cases: Ints) -> NDArray[np.int8]:
    """The offer with the most points, for cases `[chains, cases, offers, attributes]`.

    The offers of a case all differ in the first attribute, their time of day, which settles a tie.
    """
    values, excluded = _packed(policy, cases)
    points = np.zeros((len(excluded), values.shape[1]), np.int16)
    for term, worth in enumerate(policy.outcomes.T.astype(np.int16)):
        points += (values & excluded[:, term, None] == 0) * worth[:, None]
    lateness = cases[..., 0] * (2 * policy.fallback[:, None, None] - 1).astype(np.int8)
    ranks = points.reshape(lateness.shape).astype(np.int32) * int(SIZES[0]) + lateness
    best: NDArray[np.int8] = ranks.argmax(axis=2).astype(np.int8)
    return best


def _packed(policy: Policy, cases: Ints) -> tuple[Keys, Keys]:
    """Each offer's values and each term's excluded values as the bits of one word. A term holds if they share none."""
    count = cases.shape[-1]
    values = np.zeros(cases.shape[:-1], np.uint64)
    for attribute in range(count):
        values |= _VALUE_BITS[attribute].take(cases[..., attribute])
    excluded = (policy.allowed ^ ANY[:count]).astype(np.uint64) << _FIRST_BIT[:count]
    return values.reshape(len(cases), -1), excluded.sum(axis=2, dtype=np.uint64)


def draw_conditions(keys: Keys, attributes: Ints, unseen: bool) -> NDArray[np.uint8]:
    """A condition on each of these attributes, whose first axis is the chain's. `unseen` gives the shapes of `ood`."""
    menus, lengths = _menus(unseen)
    return menus[attributes, below(keys, lengths[attributes], *attributes.shape[1:])]


def other_conditions(keys: Keys, attributes: Ints, conditions: Ints, unseen: bool) -> NDArray[np.uint8]:
    """As `draw_conditions`, but each differs from the condition that it replaces."""
    menus, lengths = _menus(unseen)
    places = (menus[attributes] == conditions[..., None]).argmax(axis=-1)
    shifts = 1 + below(keys, lengths[attributes] - 1, *attributes.shape[1:])
    moved: NDArray[np.uint8] = menus[attributes, (places + shifts) % lengths[attributes]]
    return moved


@lru_cache(maxsize=2)
def _menus(unseen: bool) -> tuple[NDArray[np.uint8], Ints]:
    """The conditions that may be drawn for each attribute, padded with zeros, and how many there are."""
    menus = [_menu(int(size), attribute in ORDERED, unseen) for attribute, size in enumerate(SIZES)]
    lengths = np.array([len(menu) for menu in menus])
    return np.array([menu + [0] * (lengths.max() - len(menu)) for menu in menus], np.uint8), lengths


def _menu(size: int, ordered: bool, unseen: bool) -> list[int]:
    """Usual conditions are one value or one threshold. Unseen ones are either of two values, or a range."""

    def span(low: int, high: int) -> int:
        return (1 << high) - (1 << low)

    if ordered:
        least = size // 4
        if unseen:
            return [span(low, high) for low in range(1, size) for high in range(low + least, size)]
        thresholds = range(least, size - least + 1)
        return [span(0, at) for at in thresholds] + [span(at, size) for at in thresholds]
    if unseen and size > 2:
        return [1 << one | 1 << other for one in range(size) for other in range(one)]
    return [1 << value for value in range(size)]
