"""The one generator of the apprentice suite. It turns seeds into sessions, as arrays of whole numbers.

    recipe = make_recipe("claims", "train", level=3)
    session = first_session(recipe, seeds)            # any number of seeds
    told = feedback(recipe, session, answers)         # what the user says
    reward = completion(session, answers)
    session = next_session(recipe, session)

The first axis of every array is the chain, and a chain's arrays do not depend on the other chains of its batch. Nothing
is changed in place, and a session holds all that the next one needs, so memory does not grow along a chain.

`session.cases` has the shape `[chains, cases, offers, attributes]`. Attribute `a` takes the values from 0 to
`SIZES[a] - 1`. An answer is a number below `dials.choices`. Under rules a case is one row (`offers` is 1), and the
answer stands for an approver or a folder. Under a taste the answer is one of the `dials.choices` offers.

An agent may see `session.cases` and the result of `feedback`, and nothing else. The cases are drawn without a look at
the policy. So they tell nothing about it, and every `variant` of a seed has the same cases under another policy.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from past_env.core.errors import UsageError, require_known
from past_env.families.apprentice import rules, taste
from past_env.families.apprentice.dials import TASTE_FAMILIES, Dials, read_dials
from past_env.families.apprentice.draws import Ints, Keys, below, derive, happens
from past_env.families.apprentice.policy import SIZES, Policy, follow_rules, follow_taste
from past_env.families.apprentice.policy_data import family_of, read_policy
from past_env.tasks.splits import SPLITS

UNTOLD = -1
"""In feedback, what the user did not say. As an answer, a case that was left undone or answered in two ways."""
_PRIOR_SAMPLE = 2048


class Recipe(NamedTuple):
    """All that decides a chain, apart from its seed and variant."""

    family: str
    split: str
    dials: Dials
    policy: Policy | None = None
    """The policy of every chain, if the user has fixed one."""

    def __hash__(self) -> int:
        """Recipes are keys of caches. A fixed policy is left out, since arrays have no hash."""
        return hash((self.family, self.split, self.dials))

    @property
    def is_taste(self) -> bool:
        return self.family in TASTE_FAMILIES

    @property
    def offers(self) -> int:
        """The rows of one case."""
        return self.dials.choices if self.is_taste else 1

    @property
    def unseen_shapes(self) -> bool:
        """Whether conditions have the shapes that `train` and `test` never have."""
        return self.split in ("ood-pairing", "ood")


class Session(NamedTuple):
    """One session of each chain in a batch."""

    number: int
    """Its place in the chain, from 0."""
    cases: NDArray[np.int8]
    """`[chains, cases, offers, attributes]`"""
    right: NDArray[np.int8]
    """`[chains, cases]`: the policy's answers, which the grade goes by."""
    wanted: NDArray[np.int8]
    """`[chains, cases]`: the same with the user's one-off overrides, which the feedback goes by."""
    drifted: NDArray[np.bool_]
    """`[chains]`: whether the policy differs from that of the session before."""
    policy: Policy
    former: Policy
    """The policy before its latest change, which drift may bring back."""
    public: Keys
    """The keys of the draws that all variants share."""
    hidden: Keys
    """The keys of the policy's draws."""


class Feedback(NamedTuple):
    """What the user says about a session's answers. What the kind of feedback leaves out is `UNTOLD`."""

    corrections: NDArray[np.int8]
    """`[chains, cases]`: the answer that the user wanted."""
    verdicts: NDArray[np.int8]
    """`[chains, cases]`: 1 where the user agrees, and 0 where not."""
    agreed: Ints
    """`[chains]`: with how many answers the user agrees."""


def make_recipe(family: str, split: str = "train", policy: object = None, **dials: Any) -> Recipe:
    """Check the keywords of a chain. `dials` are `level` and any other fields of `Dials`, and `policy` is data."""
    require_known("split", split, SPLITS)
    if policy is None:
        return Recipe(family, split, read_dials(family, dials))
    if family_of(policy) != family:
        raise UsageError(f"The policy is for {family_of(policy)}, not for {family}.")
    valid = read_dials(family, {**dials, "drift": dials.get("drift") or 0}, drawn=False)
    if valid.drift:
        raise UsageError("A policy that is given stays as it is, so it cannot drift. Leave out 'drift' or 'policy'.")
    return Recipe(family, split, valid, read_policy(policy, valid))


def first_session(recipe: Recipe, seeds: Sequence[int] | Ints, variant: int = 0) -> Session:
    """The first session of the chain of each seed. Seeds are below 2**64."""
    if variant and recipe.policy is not None:
        raise UsageError("A policy that is given has no variants, so it cannot be swapped for another.")
    public = derive(np.array(seeds, dtype=np.uint64), recipe.split, recipe.family)
    hidden = derive(public, "policy", variant)
    policy = _draw_policy(recipe, hidden)
    return _session(recipe, 0, np.zeros(len(public), bool), policy, policy, public, hidden)


def next_session(recipe: Recipe, session: Session) -> Session:
    """The session after this one. The caller stops at `dials.sessions`."""
    policy, former = session.policy, session.former
    drifted = happens(derive(session.public, "drift", session.number), recipe.dials.drift)
    if len(chains := np.flatnonzero(drifted)):
        changed = _drift(recipe, session.hidden[chains], policy.of(chains), former.of(chains), session.number + 1)
        policy = policy.replacing(chains, changed)
        drifted = _differ(policy, session.policy)
        chains = np.flatnonzero(drifted)
        former = former.replacing(chains, session.policy.of(chains))
    return _session(recipe, session.number + 1, drifted, policy, former, session.public, session.hidden)


def decide(recipe: Recipe, policy: Policy, cases: Ints) -> NDArray[np.int8]:
    """The policies' answers, `[chains, cases]`. Cases with a first axis of length 1 are put to every policy."""
    return follow_taste(policy, cases) if recipe.is_taste else follow_rules(policy, cases)


def feedback(recipe: Recipe, session: Session, answers: Ints) -> Feedback:
    """What the user says about the answers `[chains, cases]`."""
    agrees = answers == session.wanted
    untold = np.full(agrees.shape, UNTOLD, np.int8)
    corrections = session.wanted if recipe.dials.feedback == "corrections" else untold
    verdicts = untold if recipe.dials.feedback == "count" else agrees.astype(np.int8)
    return Feedback(corrections, verdicts, agrees.sum(axis=1))


def completion(session: Session, answers: Ints) -> NDArray[np.float64]:
    """The share of each chain's cases that were answered as its policy says."""
    shares: NDArray[np.float64] = (answers == session.right).mean(axis=1)
    return shares


def chance(recipe: Recipe, session: Session) -> NDArray[np.float64]:
    """For each chain, the completion that the best policy with no memory can expect in this session.

    Under rules all answers are equally likely. Under a taste an offer that stands out wins a little more often, so
    each case is put to a sample of tastes, and the likeliest offer counts. That is too slow to do at every step of
    training. A policy that is given can be memorised, so it has no chance: the result is NaN.
    """
    if recipe.policy is not None:
        return np.full(len(session.cases), np.nan)
    if not recipe.is_taste:
        return np.full(len(session.cases), 1 / recipe.dials.choices)
    tastes = _prior(recipe)
    wins = []
    for cases in session.cases:
        votes = follow_taste(tastes, cases[None])[..., None] == np.arange(recipe.offers)
        wins.append(votes.sum(axis=0).max(axis=1).sum())
    shares: NDArray[np.float64] = np.array(wins) / (_PRIOR_SAMPLE * recipe.dials.cases)
    return shares


def draw_cases(recipe: Recipe, keys: Keys, count: int) -> NDArray[np.int8]:
    """`count` cases for each key. Attributes are independent, and spread as evenly as can be over a case's offers."""
    sizes = SIZES[: recipe.dials.attributes]
    if not recipe.is_taste:
        return below(keys, sizes, count, 1, len(sizes)).astype(np.int8)
    columns, firsts, lengths = _columns(recipe.offers)
    drawn = firsts[: len(sizes)] + below(keys, lengths[: len(sizes)], count, len(sizes))
    return np.ascontiguousarray(columns.take(drawn, axis=0).swapaxes(2, 3))


def _session(
    recipe: Recipe, number: int, drifted: Ints, policy: Policy, former: Policy, public: Keys, hidden: Keys
) -> Session:
    dials = recipe.dials
    cases = draw_cases(recipe, derive(public, "cases", number), dials.cases)
    wanted = right = decide(recipe, policy, cases)
    if dials.overrides:
        overridden = happens(derive(public, "overrides", number), dials.overrides, dials.cases)
        shifts = 1 + below(derive(public, "whims", number), dials.choices - 1, dials.cases)
        wanted = np.where(overridden, (right + shifts) % dials.choices, right).astype(np.int8)
    return Session(number, cases, right, wanted, drifted, policy, former, public, hidden)


def _draw_policy(recipe: Recipe, keys: Keys) -> Policy:
    if recipe.policy is not None:
        return recipe.policy.of(np.zeros(len(keys), int))
    draw = taste.draw if recipe.is_taste else rules.draw
    return draw(keys, recipe.dials, recipe.unseen_shapes)


def _drift(recipe: Recipe, keys: Keys, policy: Policy, former: Policy, number: int) -> Policy:
    """Change every policy in one of three ways, which are equally likely.

    The former policy returns, if there is one. Or a term is dropped, unless one is missing already, in which case a
    new one is added. Otherwise a threshold or a value moves.
    """
    kind = taste if recipe.is_taste else rules
    present = np.asarray(policy.allowed.any(axis=2))
    way = below(derive(keys, "way", number), 3)
    term = np.where(present, 1 + below(derive(keys, "term", number), 2**20, present.shape[1]), 0).argmax(axis=1)
    returns = (way == 0) & _differ(policy, former)
    drops = (way == 1) & present.all(axis=1)
    adds = (way == 1) & ~drops
    moves = ~(returns | drops | adds)

    changed = policy.replacing(np.flatnonzero(returns), former.of(np.flatnonzero(returns)))
    changed.allowed[drops, term[drops]] = 0
    for change, chosen, terms in ((kind.add, adds, present.argmin(axis=1)), (kind.move, moves, term)):
        if len(chains := np.flatnonzero(chosen)):
            made = change(keys[chains], recipe.dials, recipe.unseen_shapes, policy.of(chains), terms[chains], number)
            changed = changed.replacing(chains, made)
    return changed


def _differ(one: Policy, other: Policy) -> NDArray[np.bool_]:
    return np.asarray((one.allowed != other.allowed).any(axis=(1, 2)) | (one.outcomes != other.outcomes).any(axis=1))


@lru_cache(maxsize=8)
def _prior(recipe: Recipe) -> Policy:
    return _draw_policy(recipe, derive(np.arange(_PRIOR_SAMPLE, dtype=np.uint64), "prior"))


@lru_cache(maxsize=8)
def _columns(offers: int) -> tuple[NDArray[np.int8], Ints, Ints]:
    """Every way to spread values evenly over the offers, and each attribute's first row and number of rows."""
    orders = np.array(list(permutations(range(offers))), np.int8)
    sizes = sorted(set(SIZES.tolist()))
    columns = np.concatenate([(orders + shift) % size for size in sizes for shift in range(size)])
    firsts = np.array([sum(size for size in sizes if size < own) for own in SIZES])
    return columns, firsts * len(orders), SIZES * len(orders)
