"""Which rules go with which chores, and which of those pairs are held out of training."""

from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from past_env.core.rng import Stream
from past_env.language.chores import CHORES
from past_env.language.vocabulary import TOPICS

HELD_OUT = (("code", "book"), ("code", "book-asked"), ("copy", "book-asked"), ("copy", "reply"))
"""Pairs of topic and chore that only `ood-pairing` and `ood` have. There, every chore has one."""
HELD_OUT_STEP = "share"
"""The kind of step that opens a routine, and that is edited, in those two splits and in no other."""
HELD_OUT_CHORES = ("circulate-forward", "batch-delete", "rollout-with")
"""Of the chores that serve one kind of rule, those that only those two splits have."""

Names = tuple[str, ...]


class Pairing(NamedTuple):
    """Two chores that each depend on at least two of the topics, and both on the pivot."""

    topics: tuple[str, ...]
    pivot: str
    near: str
    far: str


def draw_pairing(stream: Stream, pivots: tuple[str, ...], held_out: bool, fewest: int, chores: Names) -> Pairing:
    """The pivot is drawn first and then the chores, so that meetings, with their many topics, do not crowd out mail."""
    return stream.pick(stream.pick(stream.pick(_pairings(pivots, held_out, fewest, chores))))


@cache
def _pairings(pivots: tuple[str, ...], held_out: bool, fewest: int, chores: Names) -> list[list[list[Pairing]]]:
    found: dict[str, dict[tuple[str, str], list[Pairing]]] = {}
    for topics in (*combinations(TOPICS, 2), *combinations(TOPICS, 3)):
        used = {name: {*chore.topics} & {*topics} for name, chore in CHORES.items()}
        fitting = [name for name in chores if len(used[name]) >= fewest and is_held_out(topics, name) == held_out]
        for near, far in permutations(fitting, 2):
            for pivot in pivots:
                if pivot in used[near] & used[far] and len(used[near] | used[far]) == len(topics):
                    found.setdefault(pivot, {}).setdefault((near, far), []).append(Pairing(topics, pivot, near, far))
    return [list(by_chores.values()) for by_chores in found.values()]


def is_held_out(topics: tuple[str, ...], chore: str) -> bool:
    return chore in HELD_OUT_CHORES or any((topic, chore) in HELD_OUT for topic in topics)
