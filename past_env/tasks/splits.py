"""The splits, the chores that the generator draws from, and what is held out of training."""

from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from past_env.core.rng import Stream
from past_env.language.chores import CHORES
from past_env.language.vocabulary import TOPICS

SPLITS = ("train", "test", "ood-phrasing", "ood-pairing", "ood")

DRAWN_CHORES = (
    *("book", "book-asked", "move", "cancel", "accept", "decline", "forward", "send", "reply", "sort", "refile"),
    *("write", "save", "file", "share", "post", "announce", "message", "routine", "routine-asked"),
    *("circulate", "circulate-share", "circulate-forward", "batch-file", "batch-mail", "batch-delete"),
    *("rollout", "rollout-asked", "rollout-with"),
)
"""Released seeds depend on this list and its order. A chore that is not here is given only where a family names it."""

HELD_OUT = (("code", "book"), ("code", "book-asked"), ("copy", "book-asked"), ("copy", "reply"))
"""Pairs of topic and chore that only `ood-pairing` and `ood` have. There, every chore has one."""
HELD_OUT_STEP = "share"
"""The kind of step that opens a routine, and that is edited, in those two splits and in no other."""
HELD_OUT_CHORES = ("circulate-forward", "batch-delete", "rollout-with")
"""Of the chores that serve one kind of rule, those that only those two splits have."""

Names = tuple[str, ...]


class TopicsAndChores(NamedTuple):
    """What a chain is about: two or three topics, and a near and a far chore that depend on them."""

    topics: tuple[str, ...]
    pivot: str
    """A topic on which both chores depend, so that a change to it shows in both probes."""
    near: str
    far: str


def draw_topics_and_chores(
    stream: Stream, pivots: Names, held_out: bool, fewest: int, chores: Names
) -> TopicsAndChores:
    """The pivot is drawn first and then the chores, so that meetings, with their many topics, do not crowd out mail."""
    return stream.pick(stream.pick(stream.pick(_choices(pivots, held_out, fewest, chores))))


@cache
def _choices(pivots: tuple[str, ...], held_out: bool, fewest: int, chores: Names) -> list[list[list[TopicsAndChores]]]:
    """Every choice, grouped by its pivot and then by its two chores."""
    found: dict[str, dict[tuple[str, str], list[TopicsAndChores]]] = {}
    for topics in (*combinations(TOPICS, 2), *combinations(TOPICS, 3)):
        used = {name: {*chore.topics} & {*topics} for name, chore in CHORES.items()}
        fitting = [name for name in chores if len(used[name]) >= fewest and is_held_out(topics, name) == held_out]
        for near, far in permutations(fitting, 2):
            for pivot in pivots:
                if pivot in used[near] & used[far] and len(used[near] | used[far]) == len(topics):
                    found.setdefault(pivot, {}).setdefault((near, far), []).append(
                        TopicsAndChores(topics, pivot, near, far)
                    )
    return [list(by_chores.values()) for by_chores in found.values()]


def is_held_out(topics: tuple[str, ...], chore: str) -> bool:
    return chore in HELD_OUT_CHORES or any((topic, chore) in HELD_OUT for topic in topics)
