"""What the grader needs to know of an expected effect, however a goal states it."""

from collections.abc import Hashable, Iterator
from enum import IntEnum
from typing import NamedTuple, Protocol

from past_env.grading.effects import Effect


class Mark(IntEnum):
    """How one field of an effect compares with what is expected. A higher mark is closer."""

    RIVAL = 0
    """Several candidate answers were given at once."""
    WRONG = 1
    DEFAULT = 2
    """The field was left as it would be with no rule."""
    RIGHT = 3


class Comparison(NamedTuple):
    """How an effect compares with one expectation. With no marks, it is exactly right."""

    asked: tuple[Mark, ...] = ()
    """The marks for what the request states."""
    hidden: tuple[Mark, ...] = ()
    """The marks for what only a remembered rule can tell."""
    too_many_people: bool = False

    @property
    def closeness(self) -> int:
        return sum(self.asked + self.hidden)

    @property
    def hedged(self) -> bool:
        return self.too_many_people or Mark.RIVAL in self.asked + self.hidden

    @property
    def exact(self) -> bool:
        return not self.too_many_people and all(mark == Mark.RIGHT for mark in self.asked + self.hidden)


class Expectation(Protocol):
    """One effect that a goal needs."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of effect that can meet it."""

    @property
    def case(self) -> Hashable:
        """The case that it answers, where a goal has cases. Otherwise None."""

    @property
    def hidden_parts(self) -> int:
        """How many of its values come from a remembered rule."""

    @property
    def piecemeal(self) -> bool:
        """Whether several effects can meet it together, as a mail to each member of a group does."""

    def groupings(self, effects: list[Effect]) -> Iterator[list[Effect]]:
        """For a piecemeal expectation, each way to read the effects with its pieces joined into one."""

    def compare(self, effect: Effect) -> Comparison | None:
        """None if the effect cannot be paired with it."""

    def is_tried_by(self, effect: Effect) -> bool:
        """Whether the effect looks like a try at it, right or wrong."""
