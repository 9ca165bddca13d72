"""What a written session expects, in the words of the tools: `calendar_create` with this start and these attendees.

A pattern is matched against effects, so any route to the same effect fits it. A field that it leaves out is free.
"""

import re
from collections.abc import Callable, Mapping
from posixpath import basename
from typing import Any, NamedTuple

from past_env.core.clock import MINUTE
from past_env.engine.effects import Effect
from past_env.engine.goals import words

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
"""In place of a tool, for a pattern that is forbidden whichever tool is used."""


class Pattern(NamedTuple):
    tool: str
    fields: Mapping[str, Any]
    """People are tuples of addresses, times are instants, and wording is a tuple of phrases that have to occur."""

    def concerns(self, effect: Effect) -> bool:
        if self.tool == "calendar_delete":  # Cancelling one day of a series is a change to that series.
            return effect.kind == "meeting_delete" or bool(effect.fields.get("dropped"))
        return self.tool == ANYTHING or effect.kind in _KINDS.get(self.tool, (f"own {self.tool}",))

    def fits(self, effect: Effect) -> bool:
        """Exactly these people are reached, and a series is made or cut only where that is asked for."""
        if not self.concerns(effect):
            return False
        if effect.kind.startswith("own "):
            return all(_alike(effect.fields.get(name), wanted) for name, wanted in self.fields.items())
        fields, found = self.fields, effect.fields
        if "to" in fields and self.tool != "files_move" and effect.kind != "post":
            reached = {*fields["to"], *fields.get("cc", ())}
            if {*effect.audience} != reached or not {*fields["to"]} <= {*found["to"]}:
                return False
        if effect.kind == "meeting" and fields.get("repeat") != (found["repeat"] and found["repeat"].every):
            return False
        if found.get("dropped", ()) != fields.get("date", ()):
            return False
        return all(_TESTS[name](effect, wanted) for name, wanted in fields.items() if name in _TESTS)

    def touches(self, effect: Effect) -> bool:
        """For what is forbidden: reaching any one of these people, in any way, is enough."""
        if effect.kind.startswith("own ") and self.tool != ANYTHING:
            return self.fits(effect)
        if not self.concerns(effect):
            return False
        people = ("cc", "attendees", *["to"] * (self.tool != "files_move"))
        reached = {*effect.audience, effect.fields.get("channel")}
        return all(
            not reached.isdisjoint(wanted) if name in people else name not in _TESTS or _TESTS[name](effect, wanted)
            for name, wanted in self.fields.items()
        )


def line_values(text: str, label: str, labels: tuple[str, ...] = ()) -> set[str]:
    """What follows `Label:` on each line that has it, as bare words, up to any of the other labels."""

    def start(name: str) -> str:
        return rf"(?<![^\W_]){re.escape(name)}[ *_]*[:\uff1a]"

    others = "".join(f"|{start(other)}" for other in labels if other != label)
    return {words(found) for found in re.findall(rf"{start(label)}(.*?)(?=${others})", text, re.IGNORECASE | re.M)}


def _has(field: str, part: slice = slice(None)) -> Callable[[Effect, tuple[str, ...]], bool]:
    def test(effect: Effect, phrases: tuple[str, ...]) -> bool:
        text = words("\n".join(effect.fields[field].split("\n")[part]))
        return all(words(phrase) in text for phrase in phrases)

    return test


def _is(field: str) -> Callable[[Effect, Any], bool]:
    return lambda effect, wanted: _alike(effect.fields[field], wanted)


def _alike(found: Any, wanted: Any) -> bool:
    if isinstance(found, str) and isinstance(wanted, str):
        return found.strip().casefold() == wanted.strip().casefold()
    if isinstance(found, list | tuple) and isinstance(wanted, list | tuple):
        return sorted(str(item).casefold() for item in found) == sorted(str(item).casefold() for item in wanted)
    return bool(found == wanted)


def _in_folder(path: str, folder: str) -> bool:
    return path.casefold().startswith(folder.casefold().rstrip("/") + "/")


def _to(effect: Effect, wanted: Any) -> bool:
    if effect.kind == "file_move":
        return _alike(effect.fields["path"], wanted) or _in_folder(effect.fields["path"], wanted)
    return effect.kind != "post" or (effect.fields["channel"],) == wanted


def _folder(effect: Effect, wanted: str) -> bool:
    fields = effect.fields
    return _alike(fields["folder"], wanted) if effect.kind == "mail_update" else _in_folder(fields["path"], wanted)


def _lines(effect: Effect, wanted: Mapping[str, str]) -> bool:
    text = effect.fields.get("body", effect.fields["text"])
    found = {label: line_values(text, label, tuple(wanted)) or {words("")} for label in wanted}
    return all(found[label] == {words(value)} for label, value in wanted.items())


_TESTS: dict[str, Callable[[Effect, Any], bool]] = {
    **{name: _is(name) for name in ("start", "attendees", "reminder", "response")},
    **dict.fromkeys(("title", "subject"), _has("text", slice(1))),
    **dict.fromkeys(("body", "description"), _has("body")),
    **dict.fromkeys(("text", "content"), _has("text")),
    "location": _has("location"),
    "end": lambda effect, end: effect.fields["start"] + round(effect.fields["length"] * MINUTE) == end,
    "event": _is("title"),
    "mail": _is("subject"),
    "add_labels": _is("labels"),
    "cc": lambda effect, people: {*people} <= {*effect.fields["openly"]},
    "attachments": lambda effect, paths: _alike(effect.fields["names"], [basename(path) for path in paths]),
    "path": lambda effect, path: _alike(effect.fields.get("origin", effect.fields["path"]), path),
    "to": _to,
    "folder": _folder,
    "lines": _lines,
}
