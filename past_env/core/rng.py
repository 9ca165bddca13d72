"""Random streams named by a stable digest, so that no draw shifts another."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from random import Random
from typing import TypeVar

T = TypeVar("T")
Name = tuple[str | int, ...]


def digest(*parts: object) -> str:
    """A digest of values whose `repr` is the same in every process: no sets, no default reprs."""
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def number(*parts: object) -> int:
    """A 32-bit number that depends on `parts` alone."""
    return int(digest(*parts)[:8], 16)


class Stream:
    """Draws built on `Random.random` alone, the one method whose sequence Python keeps across versions."""

    __slots__ = ("random",)

    def __init__(self, *name: str | int) -> None:
        self.random = Random(int(digest(*name), 16)).random

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def take(self, items: list[T]) -> T:
        """Remove one item from the list."""
        return items.pop(int(self.random() * len(items)))

    def some(self, items: Iterable[T], count: int) -> list[T]:
        """`count` different items, in random order."""
        pool, random = list(items), self.random
        return [pool.pop(int(random() * len(pool))) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.some(items, len(items))
