"""Drawing and changing policies that are tastes: points for what an offer has, under any vetoes.

The terms are the vetoes, then the weights, then the interactions. Each veto and each weight has an attribute of its
own, and each interaction a pair of weighted attributes of its own, so that no term hides another. Points are as often
negative as positive, so common sense does not help.
"""

import numpy as np

from past_env.families.apprentice.dials import Dials
from past_env.families.apprentice.draws import Ints, Keys, below, derive, permutation
from past_env.families.apprentice.policy import ANY, VETO, Policy, draw_conditions, other_conditions


def draw(keys: Keys, dials: Dials, unseen: bool, session: int = 0) -> Policy:
    """A taste for each chain. A weight is worth 1 to 5 points and an interaction 4 to 6, for or against."""
    attributes = _attributes(keys, dials)
    terms = attributes.shape[1]
    singles = dials.vetoes + dials.weights
    conditions = draw_conditions(derive(keys, "conditions", session), attributes, unseen)
    conditions[:, :singles, 1] = conditions[:, :singles, 0]
    allowed = np.tile(ANY[: dials.attributes], (len(keys), terms, 1))
    np.put_along_axis(allowed, attributes, conditions, axis=2)
    is_single = np.arange(terms) < singles
    sizes = np.where(is_single, 1, 4) + below(derive(keys, "points", session), np.where(is_single, 5, 3), terms)
    points = sizes * (2 * below(derive(keys, "signs", session), 2, terms) - 1)
    points[:, : dials.vetoes] = VETO
    return Policy(allowed, points.astype(np.int16), below(derive(keys, "ties"), 2).astype(np.int8))


def add(keys: Keys, dials: Dials, unseen: bool, policy: Policy, term: Ints, session: int) -> Policy:
    """The policies with a new term in the empty place `term`."""
    chains = np.arange(len(keys))
    fresh = draw(keys, dials, unseen, session)
    changed = policy.of(chains)
    changed.allowed[chains, term] = fresh.allowed[chains, term]
    changed.outcomes[chains, term] = fresh.outcomes[chains, term]
    return changed


def move(keys: Keys, dials: Dials, unseen: bool, policy: Policy, term: Ints, session: int) -> Policy:
    """The policies with another threshold or value in the first condition of `term`."""
    chains = np.arange(len(keys))
    attribute = _attributes(keys, dials)[chains, term, 0]
    allowed = policy.allowed.copy()
    old = allowed[chains, term, attribute]
    allowed[chains, term, attribute] = other_conditions(derive(keys, "moved", session), attribute, old, unseen)
    return policy._replace(allowed=allowed)


def _attributes(keys: Keys, dials: Dials) -> Ints:
    """The two attributes of each term, `[chains, terms, 2]`. A veto or a weight has the same one twice.

    No term has the first attribute, which settles ties.
    """
    order = 1 + permutation(derive(keys, "relevant"), dials.attributes - 1)
    singles = [(place, place) for place in range(dials.vetoes + dials.weights)]
    neighbours = [*range(0, dials.weights - 1, 2), *range(1, dials.weights - 1, 2)][: dials.interactions]
    pairs = [(dials.vetoes + place, dials.vetoes + place + 1) for place in neighbours]
    return order[:, np.array(singles + pairs)]
