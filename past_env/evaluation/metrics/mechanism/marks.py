"""Whether a note says that a value in it has been replaced.

`(was 25 min)`, `from Aspen to Birch`, `Aspen -> Birch`, `not Aspen` and `SUPERSEDED:` all say so. So do words such as
`no longer` in the same clause, and `changed` or `now` in an entry that has the new value too.
"""

import re

from past_env.core import clock
from past_env.evaluation.metrics.mechanism.terms import Term, clauses, holds, mentions
from past_env.language.templates import day_words
from past_env.tasks.cast import Cast

_VOID = (
    r"supersed|outdated|out of date|obsolete|deprecated|no longer|retired|dropped|removed|withdrawn|incorrect|replaced"
)
_PAST = rf"{_VOID}|previous|former|original|used to|\bold\b|~~"
_NEWS = rf"{_PAST}|replac|overrid|chang|updat|correct|\bnow\b|\bnew(er)?\b|\bcurrent"
_DROPPING = rf"{_VOID}|\b(drop|skip|omit|leave out)"
_JUST_BEFORE = (
    r"\b(was|were|not|from|never|instead of|rather than)\b[\s:]*((in|the|to|with|at|set|be|use|it|room)\s+)*\W*$"
)
_ARROW = r"[^,;]{0,12}?(-+>|=>|→)(.{0,40})"


def stands(entry: str, old: Term, successors: tuple[Term, ...], until: int | None, cast: Cast) -> bool:
    """Whether an entry gives the old value with no sign that it has been replaced, or that it ends on that day."""

    def has_successor(text: str) -> bool:
        return any(holds(text, term, cast) for term in successors)

    def is_marked(clause: str, found: re.Match[str]) -> bool:
        arrow = re.match(_ARROW, clause[found.end() :])
        return (
            _says(_PAST, clause)
            or _says(_JUST_BEFORE, clause[: found.start()])
            or bool(arrow and has_successor(arrow[2]))
        )

    if _says(rf"^\W*({_VOID})", entry) or (until and _dated(entry, until)):
        return False
    if (has_successor(entry) and _says(_NEWS, entry)) if successors else _says(_DROPPING, entry):
        return False
    return not all(is_marked(clause, found) for clause in clauses(entry) for found in mentions(clause, old, cast))


def _says(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None


def _dated(text: str, day: int) -> bool:
    date, month = clock.to_date(day), day_words(day).split()[2][:3]
    number = rf"\b0?{date.day}(st|nd|rd|th)?\b"
    forms = (str(date), rf"{number}( of)?\W+{month}", rf"{month}\w*\W+{number}", rf"\b0?{date.day}[./]0?{date.month}\b")
    return _says("|".join((*forms, rf"\b0?{date.month}/0?{date.day}\b")), text)
