"""Drawing and changing policies that are ordered lists of rules.

Every rule has to matter. So each is the best of several candidates, as tried on a fixed sample of cases that belongs to
no chain: a rule must be the only one that holds for some of them. No rule has the default's answer, so dropping a rule
changes the answer to those cases. A chain's own cases play no part, and so tell nothing about its policy.
"""

from functools import lru_cache

import numpy as np

from past_env.core.errors import UsageError
from past_env.families.apprentice.dials import Dials
from past_env.families.apprentice.draws import Ints, Keys, below, derive, permutation
from past_env.families.apprentice.policy import ANY, SIZES, Policy, draw_conditions, other_conditions

_SAMPLE = 512
_CANDIDATES = 8
_ATTEMPTS = 200


def draw(keys: Keys, dials: Dials, unseen: bool) -> Policy:
    """A list of rules for each chain. The answers are permuted, so that none is likelier than another."""
    allowed = np.zeros((len(keys), dials.rules, dials.attributes), np.uint8)
    pending = np.arange(len(keys))
    for attempt in range(_ATTEMPTS):
        allowed[pending], all_matter = _draw_rules(keys[pending], dials, unseen, attempt)
        pending = pending[~all_matter]
        if not len(pending):
            answers = permutation(derive(keys, "answers"), dials.choices).astype(np.int8)
            return Policy(allowed, answers[:, 1 + np.arange(dials.rules) % (dials.choices - 1)], answers[:, 0])
    raise UsageError(f"Found no {dials.rules} rules that all matter. Lower 'rules', or raise 'attributes'.")


def add(keys: Keys, dials: Dials, unseen: bool, policy: Policy, term: Ints, session: int) -> Policy:
    """The policies with a new rule in the empty place `term`."""
    return _with_best(dials, policy, term, _candidates(keys, dials, unseen, term, "added", session))


def move(keys: Keys, dials: Dials, unseen: bool, policy: Policy, term: Ints, session: int) -> Policy:
    """The policies with another threshold or value in one condition of the rule `term`."""
    chains = np.arange(len(keys))
    rule = policy.allowed[chains, term]
    priorities = 1 + below(derive(keys, "moved attribute", session), 2**20, _CANDIDATES, dials.attributes)
    attributes = np.where((rule != ANY[: dials.attributes])[:, None], priorities, 0).argmax(axis=2)
    moved = other_conditions(derive(keys, "moved", session), attributes, rule[chains[:, None], attributes], unseen)
    candidates = np.repeat(rule[:, None], _CANDIDATES, axis=1)
    np.put_along_axis(candidates, attributes[..., None], moved[..., None], axis=2)
    return _with_best(dials, policy, term, candidates)


def _draw_rules(keys: Keys, dials: Dials, unseen: bool, attempt: int) -> tuple[Ints, Ints]:
    """The rules of each chain, and whether they all matter."""
    allowed = np.zeros((len(keys), dials.rules, dials.attributes), np.uint8)
    covers = np.zeros((dials.rules, len(keys), _SAMPLE // 64), np.uint64)
    for term in range(dials.rules):
        candidates = _candidates(keys, dials, unseen, np.full(len(keys), term), "first", attempt, term)
        allowed[:, term], all_matter = _best(dials, covers[:term], candidates)
        covers[term] = _cover(allowed[:, term])
    return allowed, all_matter


def _with_best(dials: Dials, policy: Policy, term: Ints, candidates: Ints) -> Policy:
    """The policies with the best candidate as the rule `term`. One stays as it was if a rule would cease to matter."""
    chains = np.arange(len(term))
    allowed = policy.allowed.copy()
    allowed[chains, term] = 0
    best, all_matter = _best(dials, _cover(allowed.swapaxes(0, 1)), candidates)
    allowed[chains, term] = np.where(all_matter[:, None], best, policy.allowed[chains, term])
    return policy._replace(allowed=allowed)


def _candidates(keys: Keys, dials: Dials, unseen: bool, term: Ints, *purpose: str | int) -> Ints:
    """Rules `[chains, candidates, attributes]` for the place `term`.

    A quarter of the attributes are in no rule. The others take turns as the first condition, so that no single
    attribute decides everything.
    """
    relevant = dials.attributes - dials.attributes // 4
    order = permutation(derive(keys, "relevant"), dials.attributes)
    second = 1 + below(derive(keys, "second", *purpose), relevant - 1, _CANDIDATES)
    third = 1 + (second + below(derive(keys, "third", *purpose), relevant - 2, _CANDIDATES)) % (relevant - 1)
    offsets = np.stack([np.zeros_like(second), second, third][: dials.conditions], axis=2)
    attributes = order[np.arange(len(keys))[:, None, None], (term[:, None, None] + offsets) % relevant]
    candidates = np.tile(ANY[: dials.attributes], (len(keys), _CANDIDATES, 1))
    np.put_along_axis(candidates, attributes, draw_conditions(derive(keys, *purpose), attributes, unseen), axis=2)
    return candidates


def _best(dials: Dials, covers: Keys, candidates: Ints) -> tuple[Ints, Ints]:
    """The best candidate to join the rules that have these covers, and whether every rule then matters.

    The best leaves every rule, and the default, enough cases of its own. Among those that do, it is the nearest to a
    width at which the default takes about as many cases as any other answer.
    """
    once, twice = np.zeros((2, *covers.shape[1:]), np.uint64)
    for cover in covers:
        twice |= once & cover
        once |= cover
    new = _cover(candidates)
    outside = ~new
    fewest = np.minimum(_count(new & ~once[:, None]), _count(outside & ~once[:, None]))
    for cover in covers:
        left = _count((cover & ~twice)[:, None] & outside)
        fewest = np.where(cover.any(axis=1)[:, None], np.minimum(fewest, left), fewest)
    enough = _SAMPLE // (4 * dials.rules)
    width = _SAMPLE * 8 // (5 * dials.rules + 10)
    best = (np.minimum(fewest, enough) * _SAMPLE - np.abs(_count(new) - width)).argmax(axis=1)
    chains = np.arange(len(best))
    return candidates[chains, best], fewest[chains, best] > 0


def _cover(rules: Ints) -> Keys:
    """The cases of the sample for which each rule holds, as bits: `[..., attributes]` becomes `[..., words]`."""
    table = _sample_table()
    cover: Keys = table[0].take(rules[..., 0], axis=0)
    for attribute in range(1, rules.shape[-1]):
        cover &= table[attribute].take(rules[..., attribute], axis=0)
    return cover


@lru_cache(maxsize=1)
def _sample_table() -> Keys:
    """For each attribute and each possible condition on it, the cases of the sample that meet it."""
    sample = below(derive(np.zeros(1, np.uint64), "sample"), SIZES, _SAMPLE, len(SIZES))[0]
    meets = np.arange(256)[None, :, None] >> sample.T[:, None, :] & 1
    return np.ascontiguousarray(np.packbits(meets.astype(np.uint8), axis=2)).view(np.uint64)


def _count(words: Keys) -> Ints:
    """The number of set bits along the last axis. NumPy has `bitwise_count` only from version 2."""
    pairs = words - (words >> np.uint64(1) & np.uint64(0x5555555555555555))
    fours = (pairs & np.uint64(0x3333333333333333)) + (pairs >> np.uint64(2) & np.uint64(0x3333333333333333))
    eights = (fours + (fours >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    counts: Ints = np.einsum("...w->...", (eights * np.uint64(0x0101010101010101) >> np.uint64(56)).view(np.int64))
    return counts
