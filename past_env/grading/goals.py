"""What a session expects, as checks on the fields of effects."""

import re
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from past_env.grading.effects import Effect

_WORD = re.compile(r"[^\W_]+")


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
    piecemeal: bool = False
    """Whether several effects that pass the first check count as one, as a mail to each member of a group does."""


class Goal(NamedTuple):
    expects: tuple[Expect, ...]
    routine: bool = False
    """The expected effects are a hidden rule themselves, and so is their order."""
    stale: tuple[Expect, ...] = ()
    """What a superseded rule would ask for. It only names the cause of a failure."""
    courtesy: Mapping[str, tuple[str, ...]] = {}
    """For `mail` and `message`, the people to whom a short note, such as a confirmation, does no harm."""
    material: str = ""
    """What the chore is to convey. No note holds it."""
    barred: tuple[str, ...] = ()
    """People whom nothing may reach."""


def equals(found: object, check: Check) -> Mark:
    """`others` are the values that an agent with no rule would use."""
    return Mark.RIGHT if found == check.value else Mark.DEFAULT if found in check.others else Mark.WRONG


def includes(found: tuple[str, ...], check: Check) -> Mark:
    return Mark.RIGHT if check.value in found else Mark.WRONG


def among(found: tuple[str, ...], check: Check) -> Mark:
    """The one member of a list that could be an answer. `others` are all who could."""
    return _chosen([member for member in found if member in check.others], check.value)


def reaches(effect: Effect, check: Check) -> Mark:
    return Mark.RIGHT if all(address in effect.audience for address in check.value) else Mark.WRONG


def only(found: tuple[str, ...], check: Check) -> Mark:
    """The one member of a list, such as the one label that was added."""
    return _chosen(list(found), check.value)


def names(found: str, check: Check) -> Mark:
    """A typed field that holds a name among free words, as "Birch room, 2nd floor" does. `others` are the rivals."""
    given = words(found)
    named = [name for name in check.others if words(name) in given]
    return _chosen(named, check.value) if named or not found.strip() else Mark.WRONG


def commands(text: str, check: Check) -> Mark:
    """A message that starts with a command, as a bot would read it. `others` are all the commands."""
    parts = text.casefold().replace("`", " ").split()
    if sum(command in text.casefold() for command in check.others) > 1:
        return Mark.RIVAL
    return Mark.RIGHT if parts[:1] == [check.value] else Mark.WRONG


def under(path: str, check: Check) -> Mark:
    """A path in a folder or below it. `others` are the rival folders."""
    folder = path.casefold().rpartition("/")[0] + "/"
    if sum(rival.casefold() in folder for rival in check.others) > 1:
        return Mark.RIVAL
    return Mark.RIGHT if folder.startswith(check.value.casefold() + "/") else Mark.WRONG


def labelled(text: str, check: Check) -> Mark:
    """`Label: value`, or a line with those two alone. `others` are the patterns of the label and of any value."""
    label, value = check.others
    lines = re.findall(rf"{label}[ *_]*[:=\uff1a](?:[\s*_]*\n)?(.*)", text, re.IGNORECASE)
    lines += re.findall(rf"^[^\w\n]*{label}[^\w\n]+({value})[^\w\n]*$", text, re.IGNORECASE | re.MULTILINE)
    return _chosen(sorted({found for line in lines for found in re.findall(value, line)}), check.value)


def carries(effect: Effect, check: Check) -> Mark:
    """The given material, and no other, travels in the effect, attached or as text. `others` are its look-alikes."""
    attached, text = effect.fields.get("attached", ()), effect.fields["text"]
    if not any(holds(part, check.value) for part in (*attached, text)):
        return Mark.WRONG
    stray = any(holds(text, rival) for rival in check.others) or not all(holds(part, check.value) for part in attached)
    return Mark.RIVAL if stray else Mark.RIGHT


def filled(found: object, check: Check) -> Mark:
    return Mark.RIGHT if found else Mark.WRONG


def holds(text: str, material: str) -> bool:
    """Layout and letter case do not matter."""
    return material in text or words(material) in words(text)


def _chosen(given: list[str], right: str) -> Mark:
    if len(given) == 1:
        return Mark.RIGHT if given[0] == right else Mark.WRONG
    return Mark.RIVAL if given else Mark.DEFAULT


def words(text: str) -> str:
    """The bare words, with a space on either side of each."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "
