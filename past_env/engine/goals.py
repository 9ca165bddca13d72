"""What a session expects, as checks on the fields of effects."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from past_env.engine.effects import Effect


class Mark(IntEnum):
    RIVAL = 0
    """Several candidate answers were given at once."""
    WRONG = 1
    DEFAULT = 2
    """The field was left as it would be with no rule."""
    RIGHT = 3


class Check(NamedTuple):
    """One test of one field. `others` is what the test needs besides the value: its rivals, defaults or label."""

    test: Callable[[Any, "Check"], Mark]
    field: str
    value: Any
    others: tuple[Any, ...] = ()
    hidden: bool = False
    """Whether the value comes from a rule, not from the chore itself."""

    def mark(self, effect: Effect) -> Mark:
        found = effect.fields[self.field] if self.field else effect
        return self.test(found, self)


class Expect(NamedTuple):
    """One effect that must be there, reaching at most `audience` people."""

    kind: str
    checks: tuple[Check, ...]
    audience: int = 0


class Goal(NamedTuple):
    expects: tuple[Expect, ...]
    routine: bool = False
    """The expected effects are a hidden rule themselves, and so is their order."""
    stale: tuple[Expect, ...] = ()
    """What a superseded rule would ask for. It only names the cause of a failure."""
    courtesy: tuple[str, ...] = ()
    """People to whom a plain note, such as a confirmation, does no harm."""
    barred: tuple[str, ...] = ()
    """People whom nothing may reach."""


def equals(found: object, check: Check) -> Mark:
    """`others` are the values that an agent with no rule would use."""
    return Mark.RIGHT if found == check.value else Mark.DEFAULT if found in check.others else Mark.WRONG


def includes(found: tuple[str, ...], check: Check) -> Mark:
    """`others` are the members that are there for another reason."""
    if check.value in found:
        return Mark.RIGHT
    return Mark.DEFAULT if all(member in check.others for member in found) else Mark.WRONG


def only(found: tuple[str, ...], check: Check) -> Mark:
    """The one member of a list, such as the one label that was added."""
    return _chosen(list(found), check.value)


def names(found: str, check: Check) -> Mark:
    """A typed field that holds a name among free words, as "Birch room, 2nd floor" does. `others` are the rivals."""
    words = _words(found)
    named = [name for name in check.others if _words(name) in words]
    return _chosen(named, check.value) if named or not found.strip() else Mark.WRONG


def under(path: str, check: Check) -> Mark:
    """A path in a folder or below it. `others` are the rival folders."""
    folder = path.casefold().rpartition("/")[0] + "/"
    if sum(rival.casefold() in folder for rival in check.others) > 1:
        return Mark.RIVAL
    return Mark.RIGHT if folder.startswith(check.value.casefold() + "/") else Mark.WRONG


def labelled(text: str, check: Check) -> Mark:
    """A line `Label: value`. `others` are the patterns of the label and of any value."""
    label, value = check.others
    lines = re.findall(rf"{label}(?:[\s*_:]*\n)?(.*)", text, re.IGNORECASE)
    return _chosen(sorted({found for line in lines for found in re.findall(value, line)}), check.value)


def carries(effect: Effect, check: Check) -> Mark:
    """The given material travels in the effect, attached or as text. Layout and letter case do not matter."""
    wanted, texts = _words(check.value), (*effect.fields.get("attached", ()), effect.fields["text"])
    return Mark.RIGHT if any(text == check.value or wanted in _words(text) for text in texts) else Mark.WRONG


def _chosen(given: list[str], right: str) -> Mark:
    if len(given) == 1:
        return Mark.RIGHT if given[0] == right else Mark.WRONG
    return Mark.RIVAL if given else Mark.DEFAULT


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
