"""What a written session expects, in the words of the tools: `calendar_create` with this start and these attendees.

A pattern is matched against effects, so any route to the same effect fits it. A field that it leaves out is free.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from posixpath import basename
from typing import Any, NamedTuple

from past_env.apps.mail import FORWARDED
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
"""In place of a tool, for a pattern that is forbidden or allowed whichever tool is used."""
GROUP = "group"
"""The kind of an effect that stands for several, which between them reach all the people of one pattern."""
SENT = ("mail", "message", "post", "share")

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"`": ""})
_TOKEN = re.compile(
    r"(?P<number>(?<![\w.])(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?!\.?\d))"
    r"|\d+(?:\.\d+)*|[^\W\d_]+|(?<=\w)#|(?<![^\W\d])-|-(?!\w)|[%\u2030\u00b0&/@?*]|(?P<other>[^\w\s])"
)
_QUOTED = re.compile(rf"^[ \t]*>.*|^{FORWARDED}(?s:.*)", re.MULTILINE)


class Pattern(NamedTuple):
    tool: str
    fields: Mapping[str, Any]
    """People are tuples of addresses, times are instants, and wording is a tuple of phrases that have to occur."""

    def concerns(self, effect: Effect) -> bool:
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
        """Exactly these people are reached, and a series is made or cut only where that is asked for."""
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
        if fields.get("date", ()) not in (found.get("dropped", ()), found.get("day") or None):
            return False
        return all(_TESTS[name](effect, wanted) for name, wanted in fields.items() if name in _TESTS)

    def served(self, effect: Effect) -> frozenset[str]:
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
        if name == "lines":
            return all(_value(value) in _stated(effect, label, tuple(wanted)) for label, value in wanted.items())
        return name not in _TESTS or _TESTS[name](effect, wanted)

    def _reached(self, effect: Effect) -> set[str]:
        """A copy to the user makes no difference, unless the pattern names them."""
        if effect.kind not in SENT:
            return {*effect.audience}
        unnamed = {effect.fields.get("user")} - {*self.people, *self.fields.get("cc", ())}
        return {effect.fields["channel"]} if effect.kind == "post" else {*effect.audience} - unnamed


def is_private(effect: Effect) -> bool:
    return effect.kind in SENT and effect.audience == (effect.fields.get("user"),)


def line_values(text: str, label: str, labels: tuple[str, ...] = ()) -> set[str]:
    """What follows `Label:` on each line that has it, up to any of the other labels, spelled as `_value` does."""
    names = sorted({label, *labels}, key=lambda name: (-len(name), name))
    choice = "|".join(f"({re.escape(_unmarked(name).rstrip(': '))})" for name in names)
    start = re.compile(rf"(?<![^\W_])(?:{choice})[ _]*[:\uff1a]", re.IGNORECASE)
    pairs = (pair for line in text.splitlines() for pair in _labelled(_unmarked(line), start))
    return {_value(value) for index, value in pairs if names[index] == label}


def _labelled(line: str, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The first label on a line has to begin the line or a clause, or it is only the end of a longer label."""
    found: list[re.Match[str]] = []
    for match in start.finditer(line):
        before = line[max(0, match.start() - 40) : match.start()]
        stops = "" if match[0][0].islower() else r"|\.\s"  # "Max. amount" is one label.
        if found or re.search(rf"(?:^|^\W*(?:\d+[.)]|\[x\])|[,;:|(\[!?]|\s[-/]\s{stops})[\W_]*$", before):
            found.append(match)
    for match, end in zip(found, [*(later.start() for later in found[1:]), len(line)], strict=False):
        yield (match.lastindex or 1) - 1, line[match.end() : end]


def _unmarked(line: str) -> str:
    return re.sub(r"(?<!\w)\*([^\s*][^*]*)\*", r"\1", line.translate(_SIGNS).replace("**", ""))


def _value(text: str) -> str:
    """Its words, numbers and signs, with a space on either side of each. A value of plain words is as `words` gives."""
    text = unicodedata.normalize("NFC", _unmarked(text)).casefold().rstrip(" \t.,;|").removesuffix(" -")
    text = re.sub(r"^<(.*)>$", r"\1", text.removesuffix(" /").strip())
    text = re.sub(r"^\((\W?[\d.,]+)\)$", r"-\1", text)  # That is how accounts show a loss.
    tokens = []
    for found in _TOKEN.finditer(re.sub(r"\b0(?=\d:\d\d)", "", text)):
        if found["number"]:
            tokens.append(_number(found[0]))
        elif found[0] and (not found["other"] or unicodedata.category(found[0]) in ("Sm", "Sc", "Mn", "Mc")):
            tokens += [found[0]] * (found[0] != "\ufe0f")  # That only colours an emoji.
    return f" {' '.join(tokens or [sign for sign in text if unicodedata.category(sign) == 'So'])} "


def _number(text: str) -> str:
    """40.000 is left as it is, since to many it is forty thousand."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        return text
    whole, _, fraction = text.replace(",", "").partition(".")
    return f"{whole or 0}.{fraction.rstrip('0')}".rstrip(".")


def _stated(effect: Effect, label: str, labels: tuple[str, ...]) -> set[str]:
    """What is forwarded or quoted speaks only where the agent's own words do not."""
    text = effect.fields.get("body", effect.fields["text"])
    own = _QUOTED.sub("", text) if effect.kind in SENT else text
    return line_values(own, label, labels) or line_values(text, label, labels) or {_value("")}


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
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_alike(found[key], wanted[key]) for key in wanted)
    if isinstance(found, list | tuple) and isinstance(wanted, list | tuple | set | frozenset):
        return len(found) == len(wanted) and _among(found, wanted)
    return bool(found == wanted)


def _among(found: Any, wanted: Any) -> bool:
    """The members of a list are there in that order, and those of a set in any."""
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


def _lines(effect: Effect, wanted: Mapping[str, str]) -> bool:
    return all(_stated(effect, label, tuple(wanted)) == {_value(value)} for label, value in wanted.items())


def _said_by_line(text: str) -> list[str]:
    return [value for value in map(_value, text.splitlines()) if value.strip()]


_TESTS: dict[str, Callable[[Effect, Any], bool]] = {
    **{name: _is(name) for name in ("start", "attendees", "reminder", "response")},
    **dict.fromkeys(("title", "subject"), _has("text", slice(1))),
    **dict.fromkeys(("body", "description"), _has("body")),
    **dict.fromkeys(("text", "content"), _has("text")),
    "location": _has("location"),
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
    "exactly": lambda effect, text: _said_by_line(effect.fields["text"]) == _said_by_line(text),
}
