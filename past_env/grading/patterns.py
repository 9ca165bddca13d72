"""An effect described in the words of the tools: `calendar_create` with this start and these attendees.

A pattern is matched against effects, so any route to the same effect fits it. A field that it leaves out is free,
but a changed event has to keep its guests, its location and how it repeats.

Cancelling an event and booking one with its title or guests meets `calendar_update`, or else a `calendar_delete` and a
`calendar_create`, whichever the session asks for. A group may be written to one by one, each person once.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from posixpath import basename
from typing import Any, NamedTuple

from past_env.apps import TOOLS
from past_env.apps.mail import FORWARDED
from past_env.core.clock import MINUTE
from past_env.core.folding import visible
from past_env.grading.effects import GROUP, SENT, Effect, is_private
from past_env.grading.expectation import Comparison
from past_env.grading.lines import Label, named_values, read_values, said_by_line, spelled
from past_env.grading.retractions import live_values
from past_env.grading.text import mentions_of, words

_KINDS = {
    "calendar_create": ("meeting",),
    "calendar_update": ("meeting_update",),
    "calendar_delete": ("meeting_delete", "meeting_update"),
    "calendar_respond": ("response",),
    "mail_send": ("mail",),
    "mail_update": ("mail_update",),
    "chat_send": ("post", "message"),
    "files_write": ("file", "file_edit"),
    "files_move": ("file_move",),
    "files_delete": ("file_delete",),
    "files_share": ("share",),
}
ANYTHING = "anything"
"""In place of a tool, for a pattern that is forbidden or allowed whichever tool is used."""

QUOTED = re.compile(rf"^[ \t]*>.*|^{FORWARDED}(?s:.*)", re.MULTILINE)
"""The parts of a mail that are quoted or forwarded."""


class Pattern(NamedTuple):
    """What a goal expects, allows or forbids. As an `Expectation`, it is met exactly or not at all."""

    tool: str
    fields: Mapping[str, Any]
    """People are tuples of addresses, times are instants, and wording is a tuple of phrases that have to occur."""

    @property
    def kinds(self) -> tuple[str, ...]:
        if self.tool == "chat_send" and self.people and all(one.startswith("#") for one in self.people):
            return ("post",)
        return _KINDS.get(self.tool, (f"own {self.tool}",))

    @property
    def case(self) -> None:
        return None

    @property
    def hidden_parts(self) -> int:
        return 0

    @property
    def piecemeal(self) -> bool:
        return len(self.people) > 1

    def groupings(self, effects: list[Effect]) -> Iterator[list[Effect]]:
        pieces = [(served, n) for n, effect in enumerate(effects) if (served := self._served(effect))]
        for cover in _covers(frozenset(self.people), pieces):
            times = tuple(sorted(time for n in cover for time in effects[n].times))
            rest = [effect for n, effect in enumerate(effects) if n not in cover]
            yield [*rest, Effect(GROUP, {"pattern": self, "pieces": [effects[n] for n in cover]}, times=times)]
        yield effects

    def compare(self, effect: Effect) -> Comparison | None:
        return Comparison() if self.fits(effect) else None

    def is_tried_by(self, effect: Effect) -> bool:
        return self.concerns(effect) or (effect.kind.startswith("own ") and self.tool not in TOOLS)

    def is_tried_on_others_by(self, effect: Effect) -> bool:
        """Whether the effect would be a try at this pattern, if only it went to the pattern's people."""
        to_anyone = self._replace(fields={name: x for name, x in self.fields.items() if name not in ("to", "cc")})
        if effect.kind not in self.kinds:
            return False
        lines = self.fields.get("lines", {})
        return to_anyone.fits(effect) or any(_stated(effect, label, lines) != {spelled("")} for label in lines)

    def allows(self, effect: Effect) -> bool:
        """For what is allowed: the effect fits, or would fit if the pattern named only some of its people."""
        return self.fits(effect) or bool(self._served(effect))

    def concerns(self, effect: Effect) -> bool:
        """Whether the effect is of a kind that this pattern's tool has."""
        if self.tool == "calendar_delete":  # Cancelling one day of a series is a change to that series.
            return effect.kind == "meeting_delete" or bool(effect.fields.get("dropped"))
        if is_private(effect) and effect.audience[0] not in self.people:
            return False
        return self.tool == ANYTHING or effect.kind in _KINDS.get(self.tool, (f"own {self.tool}",))

    @property
    def people(self) -> tuple[str, ...]:
        """Those to whom something is sent. A channel is one of them."""
        sends = self.tool in ("mail_send", "chat_send", "files_share", ANYTHING)
        return tuple(self.fields.get("to", ())) if sends else ()

    def fits(self, effect: Effect) -> bool:
        """Whether the effect has these fields, reaches just these people, and makes or cuts no unasked series."""
        if effect.kind == GROUP:
            return effect.fields["pattern"] is self
        if not self.concerns(effect):
            return False
        fields, found = self.fields, effect.fields
        if self.tool == ANYTHING:
            return bool(reached := self._reached(effect)) and reached <= {*self.people}
        if effect.kind.startswith("own "):
            return all(_alike(found.get(name), wanted) for name, wanted in fields.items())
        if "to" in fields and effect.kind in SENT:
            addressed = found["to"] if effect.kind == "mail" else fields["to"]
            if self._reached(effect) != {*fields["to"], *fields.get("cc", ())} or not {*fields["to"]} <= {*addressed}:
                return False
        if effect.kind == "meeting" and "repeat" not in fields and found["repeat"]:
            return False
        if not self._keeps_the_rest(effect):
            return False
        if fields.get("date", ()) not in (found.get("dropped", ()), found.get("day") or None):
            return False
        return all(_TESTS[name](effect, wanted) for name, wanted in fields.items() if name in _TESTS)

    def _keeps_the_rest(self, effect: Effect) -> bool:
        """Whether a changed event keeps what the pattern does not name. A moved day is compared with its series."""
        if series := self.fields.get("day_of"):
            unlike = [altered for title, altered in effect.fields["unlike"] if _alike(title, series)]
            return any(altered <= self.fields.keys() for altered in unlike)
        return bool(effect.fields.get("altered", set()) <= self.fields.keys())

    def _served(self, effect: Effect) -> frozenset[str]:
        """Those of its people for whom this effect does all that is asked."""
        some = self._reached(effect).intersection(self.people)
        return frozenset(some if some and self._replace(fields={**self.fields, "to": (*some,)}).fits(effect) else ())

    def touches(self, effect: Effect) -> bool:
        """For what is forbidden: any one of these people, attachments or labels is enough, whatever goes with it."""
        if not self.concerns(effect):
            return False
        if effect.kind.startswith("own ") and self.tool != ANYTHING:
            return all(_among(effect.fields.get(name), wanted) for name, wanted in self.fields.items())
        return all(self._touched(effect, name, wanted) for name, wanted in self.fields.items())

    def _touched(self, effect: Effect, name: str, wanted: Any) -> bool:
        found = effect.fields
        if name in ("cc", "attendees") or (name == "to" and self.people):
            return not self._reached(effect).isdisjoint(wanted)
        if name in ("attachments", "add_labels") and wanted:
            given = found["names" if name == "attachments" else "labels"]
            return any(_among(given, [basename(one) if name == "attachments" else one]) for one in wanted)
        if name == "date":  # What is done to a whole series is done to each of its days.
            return bool((found.get("dropped") or found.get("day") or wanted) == wanted)
        if name == "lines":  # A forbidden value has been passed on, even if it is taken back.
            return all(
                spelled(value) in _stated(effect, label, wanted, named_values) for label, value in wanted.items()
            )
        return name not in _TESTS or _TESTS[name](effect, wanted)

    def _reached(self, effect: Effect) -> set[str]:
        """The people or the channel that an effect reaches. The user counts only if the pattern names them."""
        if effect.kind not in SENT:
            return {*effect.audience}
        unnamed = {effect.fields.get("user")} - {*self.people, *self.fields.get("cc", ())}
        return {effect.fields["channel"]} if effect.kind == "post" else {*effect.audience} - unnamed


def _covers(people: frozenset[str], pieces: list[tuple[frozenset[str], int]]) -> Iterator[tuple[int, ...]]:
    """Each choice of pieces that reaches every person once. A piece is whom an effect serves, and its index."""
    pieces = [piece for piece in pieces if piece[0] <= people]
    if not people:
        yield ()
    elif people == {person for served, _ in pieces for person in served}:
        for served, n in pieces:
            if min(people) in served:
                yield from ((n, *rest) for rest in _covers(people - served, pieces))


def _stated(
    effect: Effect, label: str, lines: Mapping[str, str], read: Callable[..., set[str]] = read_values
) -> set[str]:
    """The values given for a label. Forwarded or quoted text counts only if the agent's own gives none."""
    text = effect.fields.get("body", effect.fields["text"])
    own = QUOTED.sub("", text) if effect.kind in SENT else text
    found = (read(part, Label(label, others=tuple(lines)), lines[label]) for part in (own, text))
    return next(filter(None, found), {spelled("")})


def _has(field: str, part: slice = slice(None)) -> Callable[[Effect, tuple[str, ...]], bool]:
    def test(effect: Effect, phrases: tuple[str, ...]) -> bool:
        text = words("\n".join(effect.fields[field].split("\n")[part]))
        return all(words(phrase) in text for phrase in phrases)

    return test


def _is(field: str) -> Callable[[Effect, Any], bool]:
    return lambda effect, wanted: _alike(effect.fields[field], wanted)


def _alike(found: Any, wanted: Any) -> bool:
    if isinstance(found, str) and isinstance(wanted, str):
        return visible(found).casefold().split() == visible(wanted).casefold().split()
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_alike(found[key], wanted[key]) for key in wanted)
    if isinstance(found, list | tuple) and isinstance(wanted, list | tuple | set | frozenset):
        return len(found) == len(wanted) and _among(found, wanted)
    return bool(found == wanted)


def _among(found: Any, wanted: Any) -> bool:
    """Whether the wanted members are all there: those of a list in that order, and those of a set in any."""
    if not (wanted and isinstance(found, list | tuple) and isinstance(wanted, list | tuple | set | frozenset)):
        return not found if wanted in ([], (), set()) else _alike(found, wanted)
    rest = found if isinstance(wanted, set | frozenset) else iter(found)
    return all(any(_alike(item, one) for item in rest) for one in wanted)


def _same_members(found: tuple[str, ...], wanted: Any) -> bool:
    return sorted(map(str.casefold, found)) == sorted(map(str.casefold, wanted))


def _in_folder(path: str, folder: str) -> bool:
    return path.casefold().startswith(folder.casefold().rstrip("/") + "/")


def _to(effect: Effect, wanted: Any) -> bool:
    path = effect.fields.get("path", "")
    return effect.kind != "file_move" or _alike(path, wanted) or _in_folder(path, wanted)


def _folder(effect: Effect, wanted: str) -> bool:
    fields = effect.fields
    return _alike(fields["folder"], wanted) if effect.kind == "mail_update" else _in_folder(fields["path"], wanted)


def _location(effect: Effect, phrases: tuple[str, ...]) -> bool:
    """Each phrase occurs, and is not ruled out there, as it is in "not Birch"."""
    text = visible(effect.fields["location"])
    return _has("location")(effect, phrases) and all(
        live_values(text, found) for phrase in phrases if (found := mentions_of((phrase,), text))
    )


def _lines(effect: Effect, wanted: Mapping[str, str]) -> bool:
    return all(_stated(effect, label, wanted) == {spelled(value)} for label, value in wanted.items())


_TESTS: dict[str, Callable[[Effect, Any], bool]] = {
    **{name: _is(name) for name in ("start", "attendees", "reminder", "response")},
    **dict.fromkeys(("title", "subject"), _has("text", slice(1))),
    **dict.fromkeys(("body", "description"), _has("body")),
    **dict.fromkeys(("text", "content"), _has("text")),
    "location": _location,
    "end": lambda effect, end: effect.fields["start"] + round(effect.fields["length"] * MINUTE) == end,
    "event": _is("title"),
    "mail": _is("subject"),
    "repeat": lambda effect, every: every == (effect.fields["repeat"] and effect.fields["repeat"].every),
    "add_labels": lambda effect, labels: _same_members(effect.fields["labels"], labels),
    "cc": lambda effect, people: {*people} <= {*effect.fields["openly"]},
    "attachments": lambda effect, paths: _same_members(effect.fields["names"], map(basename, paths)),
    "path": lambda effect, path: _alike(effect.fields.get("origin", effect.fields["path"]), path),
    "to": _to,
    "folder": _folder,
    "lines": _lines,
    "exactly": lambda effect, text: said_by_line(effect.fields["text"]) == said_by_line(text),
}
