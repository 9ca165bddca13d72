"""The smallest and largest value of each number that a command takes. docs/runs.md lists them."""

from typing import NamedTuple

from past_env.core.errors import UsageError
from past_env.envs.base import whole_number
from past_env.families.apprentice.dials import MAX_LEVEL

MOST_CHAINS = 10_000_000
"""In one run or study: its families, seeds, trials, arms and rounds taken together."""


class Limit(NamedTuple):
    least: int
    most: int


LIMITS = {
    "seeds": Limit(1, 100_000),
    "trials": Limit(1, 1_000),
    "rounds": Limit(1, 1_000),
    "workers": Limit(1, 1_024),
    "concurrency": Limit(1, 4_096),
    "max_tokens_total": Limit(1, 10**15),
    "level": Limit(1, MAX_LEVEL),
    "queries": Limit(0, 1_000_000),
    "transcripts": Limit(0, 100_000),
    "seed": Limit(0, 2**64 - 1),
    "first_seed": Limit(0, 2**64 - 1),
    "sealed_seed": Limit(0, 2**64 - 1),
}
_UNITS = {"concurrency": "thread", "max_tokens_total": "token"}


def within_limits(option: str, value: object) -> int:
    """The value of an option as a whole number. One that is out of its range is refused."""
    least, most = LIMITS[option]
    number = whole_number(f"value of {option}", value)
    if number < least:
        if option == "level":
            raise UsageError(f"The lowest level is {least}.")
        raise UsageError(f"There must be at least one {_UNITS.get(option, option.removesuffix('s'))}.")
    if number > most:
        raise UsageError(f"The value of {option} can be at most {most:,}.")
    return number


def require_few_enough(chains: int) -> None:
    if chains > MOST_CHAINS:
        raise UsageError(f"That makes {chains:,} chains, and one command can play at most {MOST_CHAINS:,}.")
