"""How much of what an agent wrote is worth keeping. It counts values and statements, so their layout costs nothing.

A taught value is one from a lasting statement, or the name of a routine. Hearsay and one-off values are not taught.
Headings, short fields of JSON or YAML, a statement's source or date, and a rumoured value that is marked as wrong
beside the taught one are not clutter. A semicolon or a line break also ends a sentence.
"""

import re
from collections.abc import Sequence

from past_env.evaluation.metrics.mechanism.terms import Term, clauses, holds
from past_env.tasks.cast import Cast

_COST_OF_A_FALSE_FACT = 2
"""In pieces of clutter. A rumour that is kept as fact is clutter, and misleads as well."""
_LONGEST_FIELD = 5
_LONGEST_SOURCE = 20
"""Both in words."""

_BETWEEN_JSON_FIELDS = re.compile(r"""(?:(?<=["'\]}\d])|(?<=null)|(?<=None)),\s*(?=["'{\[])""")
_KEY = re.compile(r"\W*(\w+(?:[ -]\w+){0,2})[\"'*]*\s*[:=]")
_SOURCE_WORDS = (
    r"sources?|origin|provenance|from|via|per|according|by|who|when|where|author|sender|speaker|dated?|time|timestamp|"
    r"said|says|told|stated|noted|saved|recorded|learn(?:ed|t)|heard|added|created|updated|confirmed|announced|"
    r"e?mail|chat|message|channel|document|file|session|request|conversation|user"
)
_SOURCE = re.compile(rf"(?<![a-z])(?:{_SOURCE_WORDS})(?![a-z])", re.IGNORECASE)
_DATE = re.compile(
    r"\b(?:\d[\w:./+-]*|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|january|february|march|april|"
    r"may|june|july|august|september|october|november|december|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|today)\b",
    re.IGNORECASE,
)
_SMALL_WORDS = re.compile(r"\b(?:an?|the|this|it|as|of|on|in|at|to|is|was|and|me|my|i)\b", re.IGNORECASE)
_QUOTED_TITLE = re.compile(r'(?<=\w) \\?["\u201c][^"\u201d\n]{1,80}["\u201d]')
DISOWNED = re.compile(
    r"\b(?:rumou?r|hearsay|gossip|heard|un(?:confirmed|verified|official|reliable)|doubt|alleged|reckon|talk|ignore|"
    r"disregard|not\b|never|nobody|no avail|reject|propos|suggest|dropped|turned down|quote|anecdote|theirs|"
    r"own (?:work|way|habit)|old\b|outdated|months|way back|dusty|printout|once\b|one-off|abandoned|wrong)",
    re.IGNORECASE,
)
"""Words by which a note says that what it reports is not to be relied on."""


def cleanliness(entries: Sequence[str], taught: Sequence[Term], rumoured: Sequence[Term], cast: Cast) -> float:
    """The taught values in the entries, as a share of those and the clutter. It is 0 if there are none."""
    text = "\n".join(entries)
    kept = len({term for term in taught if holds(text, term, cast)})
    clutter = sum(_clutter(one, taught, rumoured, cast) for entry in entries for one in _statements(entry, cast))
    return kept / (kept + clutter) if kept else 0.0


def _clutter(statement: str, taught: Sequence[Term], rumoured: Sequence[Term], cast: Cast) -> int:
    """1 for a statement with nothing taught in it, and more for each rumoured value that it gives as fact."""
    rumours = [term for term in rumoured if holds(statement, term, cast)]
    if rumours and not DISOWNED.search(statement):
        return _COST_OF_A_FALSE_FACT * len(rumours)
    # A rumour about a routine names that routine, which does not make it worth keeping.
    worth = [term for term in taught if not (rumours and term.kind == "routine")]
    return 0 if any(holds(statement, term, cast) for term in worth) else 1


def _statements(entry: str, cast: Cast) -> list[str]:
    """The entry's sentences, each with the fields, headings, sources and dates that go with it."""
    statements: list[str] = []
    leading = ""
    for clause in clauses(_BETWEEN_JSON_FIELDS.sub(",\n", entry)):
        if not _is_form(clause, cast):
            statements.append(f"{leading} {clause}")
            leading = ""
        elif statements and not leading and not clause.startswith("{"):
            statements[-1] += f" {clause}"
        elif clause.startswith("{") and re.search(r"\}\W*$", leading):  # One record of a list has ended.
            statements.append(leading)
            leading = clause
        else:
            leading += f" {clause}"
    return [*statements, leading] if leading else statements


def _is_form(clause: str, cast: Cast) -> bool:
    """Whether a clause is no statement of its own, but a bracket, a heading, a short field, a source or a date."""
    key = _KEY.match(clause)
    rest = clause[key.end() :] if key else clause
    if key and _SOURCE.search(key[1]):
        return len(rest.split()) <= _LONGEST_SOURCE
    if not re.search(r"[.!?]\W*$", rest) and len(rest.split()) <= _LONGEST_FIELD:
        return True
    names = {part for person in cast.world.people.values() for part in re.findall(r"[^\W\d_]+", person.name)}
    for pattern in (_QUOTED_TITLE, _DATE, _SOURCE, _SMALL_WORDS):
        rest = pattern.sub(" ", rest)
    return len([word for word in re.findall(r"[^\W\d_]+", rest) if word not in names]) <= 1
