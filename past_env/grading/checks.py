"""An expected effect as checks on its fields. Each check gives a mark, so a near miss can earn partial credit."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from past_env.core.folding import visible
from past_env.grading.effects import Effect
from past_env.grading.expectation import Comparison, Mark
from past_env.grading.lines import read_values
from past_env.grading.retractions import Mention, live_values
from past_env.grading.text import holds, mentions_of


class Check(NamedTuple):
    """One test of one field of an effect. If `field` is empty, the test is given the whole effect."""

    test: Callable[[Any, "Check"], Mark]
    field: str
    value: Any
    others: tuple[Any, ...] = ()
    """What the test needs besides the right value: its rivals, its defaults or its label."""
    hidden: bool = False
    """Whether the value comes from a remembered rule, and not from the request."""

    def mark(self, effect: Effect) -> Mark:
        found = effect.fields[self.field] if self.field else effect
        return self.test(found, self)


class Expect(NamedTuple):
    """An `Expectation`: one effect of this kind that passes every check, and reaches at most `audience` people."""

    kind: str
    checks: tuple[Check, ...]
    audience: int = 0
    piecemeal: bool = False
    """Whether all the effects that pass the first check count as one, which is as right as the worst of them."""
    case: Hashable = None

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind,)

    @property
    def hidden_parts(self) -> int:
        return len([check for check in self.checks if check.hidden])

    def is_tried_by(self, effect: Effect) -> bool:
        return effect.kind == self.kind

    def compare(self, effect: Effect) -> Comparison | None:
        if effect.kind != self.kind:
            return None
        return Comparison(
            asked=tuple([check.mark(effect) for check in self.checks if not check.hidden]),
            hidden=tuple([check.mark(effect) for check in self.checks if check.hidden]),
            too_many_people=len(effect.audience) > self.audience,
        )

    def groupings(self, effects: list[Effect]) -> Iterator[list[Effect]]:
        pieces = [e for e in effects if e.kind == self.kind and self.checks[0].mark(e) == Mark.RIGHT]
        audience = tuple(address for piece in pieces for address in piece.audience)  # Reached twice counts twice.
        worst = sorted(pieces, key=lambda piece: sum([check.mark(piece) for check in self.checks if check.field]))
        yield [piece._replace(audience=audience) for piece in worst[:1]] + [e for e in effects if e not in pieces]


def equals(found: object, check: Check) -> Mark:
    """The field is the value. `others` are the values that an agent with no rule would use."""
    if found == check.value:
        return Mark.RIGHT
    return Mark.DEFAULT if found in check.others else Mark.WRONG


def includes(found: tuple[str, ...], check: Check) -> Mark:
    """The value is a member of a list."""
    return Mark.RIGHT if check.value in found else Mark.WRONG


def among(found: tuple[str, ...], check: Check) -> Mark:
    """The value is the only candidate in a list. `others` are all the candidates."""
    return _chosen([member for member in found if member in check.others], check.value)


def reaches(effect: Effect, check: Check) -> Mark:
    """The effect reaches each of these addresses."""
    return Mark.RIGHT if all(address in effect.audience for address in check.value) else Mark.WRONG


def only(found: tuple[str, ...], check: Check) -> Mark:
    """The value is the only member of a list, such as the one label that was added."""
    return _chosen(list(found), check.value)


def names(found: str, check: Check) -> Mark:
    """A typed field that holds a name among free words, as "Birch room, 2nd floor" does. `others` are the rivals."""
    found = visible(found)
    named = live_values(found, mentions_of(check.others, found))
    return _chosen(named, check.value) if named or not found.strip() else Mark.WRONG


def commands(text: str, check: Check) -> Mark:
    """A message that starts with a command, as a bot would read it. `others` are all the commands."""
    text = visible(text).casefold().replace("`", " ")
    named = [Mention(name, *found.span()) for name in check.others for found in re.finditer(re.escape(name), text)]
    live = live_values(text, named)
    if len(live) > 1:
        return Mark.RIVAL
    return Mark.RIGHT if text.split()[:1] == live == [check.value] else Mark.WRONG


def under(path: str, check: Check) -> Mark:
    """A path in a folder or below it. `others` are the rival folders."""
    folder = path.casefold().rpartition("/")[0] + "/"
    if len([rival for rival in check.others if rival.casefold() in folder]) > 1:
        return Mark.RIVAL
    return Mark.RIGHT if folder.startswith(check.value.casefold() + "/") else Mark.WRONG


def labelled(text: str, check: Check) -> Mark:
    """A line `Label: value`. `others` holds the `lines.Label`."""
    (label,) = check.others
    return _chosen([value.strip() for value in read_values(text, label)], check.value)


def carries(effect: Effect, check: Check) -> Mark:
    """The given material, and no other, travels in the effect, attached or as text. `others` are its look-alikes."""
    attached, text = effect.fields.get("attached", ()), effect.fields["text"]
    if not any(holds(part, check.value) for part in (*attached, text)):
        return Mark.WRONG
    stray = any(holds(text, rival) for rival in check.others) or not all(holds(part, check.value) for part in attached)
    return Mark.RIVAL if stray else Mark.RIGHT


def points_to(text: str, check: Check) -> Mark:
    """The text puts forward this path, and none of `others`. A path that merely holds it is another path."""
    text = visible(text)
    whole = [
        mention
        for mention in mentions_of((check.value, *check.others), text)
        if not re.fullmatch(r"\w/", text[mention.start - 1 : mention.start + 1])
        and not re.match(r"[/-]\w|\.[a-z0-9]", text[mention.end : mention.end + 2])
    ]
    live = live_values(text, whole)
    if check.value not in live:
        return Mark.WRONG
    return Mark.RIVAL if len(live) > 1 else Mark.RIGHT


def filled(found: object, check: Check) -> Mark:
    """The field is not empty."""
    return Mark.RIGHT if found else Mark.WRONG


def _chosen(given: list[str], right: str) -> Mark:
    if len(given) == 1:
        return Mark.RIGHT if given[0] == right else Mark.WRONG
    return Mark.RIVAL if given else Mark.DEFAULT
