"""Finding a taught value in free text, however a language model writes it.

A person is found by name, by address, as `Last, First`, or by a first name or surname that nobody else has. A folder
or channel is found with or without its `/` or `#`, as in `the Desk folder`. `25 March` is not 25 minutes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from past_env.core import clock
from past_env.language.templates import time_words
from past_env.tasks.cast import Cast


class Term(NamedTuple):
    """A value, and the kind of thing it is. Topics that are written alike, such as lengths and reminders, share one."""

    kind: str
    value: str


class _Spelling(NamedTuple):
    """One way to write a term. If it has `before` or `after`, it counts only where one of them matches."""

    text: str
    before: str = ""
    after: str = ""
    exact_case: bool = False
    usable: bool = True


_BELOW_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = dict(enumerate(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), start=2))
_IN_HOURS = {
    15: ("quarter of an hour", "quarter-hour"),
    30: ("half an hour", "half-hour"),
    60: ("one hour", "1 hour"),
    90: ("hour and a half", "1.5 hours"),
}
_UNIT = (
    r"(\s*(to|-+>|=>|→)\s*[\w-]+)?[\s*_(-]*(m|mins?|minutes?)(?![a-z])"
    r"|\W+(\w+\W*[:=][^\d{}\n]*?\W+){0,3}?(unit|topic|kind|type)\W*[:=]\W*(min|length|duration|reminder)"
)
_TIMED = (
    r"(length|duration|reminder|alert|minutes|mins?|lasts?)"
    r"([^.\d\n]{0,40}( is|:|=)|[^\d{}]*\bvalue\W*[:=])?[\W_]*((of|to|now)\W+)*"
)
"""What makes a number a count of minutes, after it and before it: in prose, or in another field of its record."""
_NOT_AN_IDIOM = r"(?<!for )(?<!for your )(?<!for the )(?<!for future )"
_CONTEXT = 200


def _spellings(term: Term, cast: Cast) -> tuple[_Spelling, ...]:
    """The ways to write a term. Terms of one kind have theirs in the same order, so one can replace another."""
    kind, value = term
    match kind:
        case "minutes":
            count = int(value)
            idioms = _IN_HOURS.get(count, (f"{count} minutes", f"{count}-minute"))
            others = [_Spelling(idiom, usable=count in _IN_HOURS) for idiom in idioms]
            return _Spelling(value, _TIMED, _UNIT), _Spelling(_in_words(count), "", _UNIT), *others
        case "person":
            return _names(value, cast)
        case "folder":
            leaf = _Spelling(value.rpartition("/")[2], r"folder\W*", r"\W*folder")
            return _Spelling(value[1:]), leaf
        case "channel":
            return _Spelling(value), _Spelling(value[1:], r"channel\W*", r"\W*channel")
        case "mailbox":  # These are everyday words, as in "for the records".
            return (_Spelling(value, _NOT_AN_IDIOM, r"\W*folder"),)
        case "command":
            return (_Spelling(value[1:]),)
        case "time":
            day, time = clock.to_date(int(value) // clock.DAY), clock.clock_text(int(value))
            written = time_words(int(value))
            return tuple(map(_Spelling, (written, written.partition(" ")[2], f"{day}T{time}", f"{day} {time}")))
    return (_Spelling(value.removeprefix("the ")),)


def _in_words(count: int) -> str:
    """A number below 100, such as `forty-five`."""
    if count < len(_BELOW_TWENTY):
        return _BELOW_TWENTY[count]
    tens, units = divmod(count, 10)
    return f"{_TENS[tens]}-{_BELOW_TWENTY[units]}" if units else _TENS[tens]


def _names(name: str, cast: Cast) -> tuple[_Spelling, ...]:
    """A first name or a surname will do if nobody else has it."""
    first, _, last = name.partition(" ")
    others = {part for person in cast.world.people.values() if person.name != name for part in person.name.split()}
    alone = [_Spelling(part, exact_case=True, usable=part not in others) for part in (first, last)]
    return _Spelling(cast.address(name)), _Spelling(name), _Spelling(f"{last}, {first}"), *alone


@lru_cache(maxsize=256)
def _pattern(forms: tuple[_Spelling, ...]) -> re.Pattern[str]:
    def one(form: _Spelling) -> str:
        body = r"(?:[\s_-]+|\.)".join(map(_literal, re.split("[ -]", form.text))) if form.usable else "(?!)"
        if form.text.isdigit():
            return rf"((?<![^\W_])(?<!\d[:.,-]){body}(?!\d|[:.,]\d))"
        alone = r"(?<!ty[ -])" if form.after == _UNIT else ""  # "Five" is also the end of "forty-five".
        flags = "-i" if form.exact_case else "i"
        return rf"((?:(?<![^\W_])|(?<=\\n)){alone}(?{flags}:{body})(?![^\W_]))"

    return re.compile("|".join(map(one, forms)), re.IGNORECASE)


def _literal(word: str) -> str:
    """A pattern for a word, also as JSON escapes the letters outside ASCII."""
    return "".join(re.escape(c) if c.isascii() else rf"(?:{c}|\\u{ord(c):04x})" for c in word)


def mentions(text: str, term: Term, cast: Cast) -> Iterator[re.Match[str]]:
    """Each place where the text gives the term, in any of its spellings."""
    forms = _spellings(term, cast)
    for found in _pattern(forms).finditer(text):
        form = forms[(found.lastindex or 1) - 1]
        before, after = text[max(0, found.start() - _CONTEXT) : found.start()], text[found.end() :][:_CONTEXT]
        if (
            not (form.before or form.after)
            or (form.after and re.match(form.after, after, re.IGNORECASE))
            or (form.before and re.search(form.before + "$", before, re.IGNORECASE))
        ):
            yield found


def holds(text: str, term: Term, cast: Cast) -> bool:
    return any(mentions(text, term, cast))


def replaced(text: str, old: Term, new: Term, cast: Cast) -> str:
    """The text with each mention of one value turned into another, spelled in the same way."""
    forms = _spellings(new, cast)
    for found in reversed([*mentions(text, old, cast)]):
        form = forms[(found.lastindex or 1) - 1]
        if not form.usable and new.kind == "person":
            form = _Spelling(new.value)
        text = text[: found.start()] + form.text + text[found.end() :]
    return text


def clauses(text: str) -> list[str]:
    """The text split at sentence ends, line breaks and semicolons. A heading stays with what follows it."""
    parts = [part for found in re.split(r"\n|(?<=[.!?;])(?<!\b\d\.)\s+", text) if (part := found.strip())]
    joined: list[str] = []
    for before, part in zip(["", *parts], parts, strict=False):
        if before.rstrip("*").endswith(":") or re.match(r"#+ ", before):
            joined[-1] += f" {part}"
        else:
            joined.append(part)
    return joined
