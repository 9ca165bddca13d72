"""Choosing each next level from the rounds so far, and when to stop."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from past_env.core.errors import UsageError
from past_env.evaluation.rating.posterior import Rating, Round, rating_from
from past_env.families.apprentice.dials import DEFAULT_LEVEL, MAX_LEVEL

LEAST_GAIN = 0.2
"""A level is used only where `reference` gains this much over chance."""
_NARROW = 1.0
"""The width of an interval, in levels, at which no more rounds are played."""
_LONGEST_STRIDE = 3
_SPARE_DRAWS = MAX_LEVEL
"""How many times `reference` may gain too little before the search gives up."""

Gain = Callable[[int, int], float]
"""Plays the chains of a level and a draw, and gives the gain over chance. Each level's draws count from 0, so that
two agents meet the same chains wherever they visit the same level."""


class Search(NamedTuple):
    rounds: list[Round]
    rating: Rating
    top: int
    """The highest level that is not known to be too hard for `reference`."""

    def in_words(self, level: float) -> str:
        """A rating or an end of its interval. Nothing is claimed of levels beyond those that were played."""
        highest = max(played.level for played in self.rounds)
        if level < 1:
            return "below 1"
        return f"above {highest}" if level > highest else f"{level:.1f}"


def search(agent: Gain, reference: Gain, most_rounds: int) -> Search:
    """`reference` plays each round first, so that the agent spends nothing on a level that tells nothing."""
    rounds: list[Round] = []
    level, top = DEFAULT_LEVEL, MAX_LEVEL
    draws: Counter[int] = Counter()
    while True:
        draw = draws[level]
        draws[level] += 1
        highest = max((played.level for played in rounds), default=0)
        if (reference_gain := reference(level, draw)) >= LEAST_GAIN:
            rounds.append(Round(level, agent(level, draw), reference_gain))
            highest = max(highest, level)
        elif level > highest:  # At a level that has served before, it was only a hard draw.
            top = level - 1
        if not top:
            raise UsageError(f"With these keywords reference gains less than {LEAST_GAIN} even at level 1.")
        if rounds:
            found = Search(rounds, rating_from(rounds), top)
            if len(rounds) == most_rounds or _is_settled(found) or draws.total() - len(rounds) >= _SPARE_DRAWS:
                return found
            level = _next_level(found.rating, highest)
        level = min(level, top)


def _next_level(rating: Rating, highest: int) -> int:
    """The level nearest to the rating tells the most, but a rating above all that was played needs one above it."""
    if rating.level > highest:
        return min(max(round(rating.level), highest + 1), highest + _LONGEST_STRIDE)
    return max(1, round(rating.level))


def _is_settled(found: Search) -> bool:
    """One round never settles it, and a rating beyond an end has to be borne out at that end."""
    levels = {played.level for played in found.rounds}
    level, low, high = found.rating
    if len(found.rounds) < 2:
        return False
    if level < 1:
        return 1 in levels and (high < 1 or high - low <= _NARROW)
    if level > max(levels):
        return found.top in levels and (low > found.top or high - low <= _NARROW)
    return high - low <= _NARROW
