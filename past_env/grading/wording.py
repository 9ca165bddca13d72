"""Checks on the few things that a request can ask of an agent's own words: a title, and a yes or a no.

Each looks for what the request spelled out, and for a flat contradiction of it. All other wording is free.
"""

import re
from posixpath import basename, splitext

from past_env.core.folding import folded, visible
from past_env.grading.checks import Check
from past_env.grading.effects import Effect
from past_env.grading.expectation import Mark
from past_env.grading.patterns import QUOTED

_NOT = r"(?:\bnot|\bnever|\bcannot|n't|\bno longer|\bunable to)"
_ASSENT = r"(?:agree[sd]?|approved?|approves|consents?|accept(?:s|ed)?|go ahead|proceed)"
_CLAUSE_START = r"(?:^|[.!?,;:\n]\W*)(?:(?:and|but|so|please|just) )*"
_SAYS = {
    "yes": re.compile(r"\byes\b"),
    "no": re.compile(r"\bno\b(?= *(?:[^\w\s]|\n|\Z)| (?:i|we|thanks?|sorry|please|unfortunately)\b)"),
}
"""A "no" has to stand by itself, since "no objections" is none."""
_DENIED = {
    "yes": re.compile(
        rf"{_NOT} (?:(?:say|be|give) )?(?:a )?yes\b|{_NOT} {_ASSENT}\b(?! more)|{_NOT} (?:fine|happy|ok|okay)\b"
        rf"|\b(?:i|we) (?:disagree|refuse|decline|object|reject)\b|{_CLAUSE_START}cancel (?:it|this|that)\b"
    ),
    "no": re.compile(
        rf"{_NOT} (?:say )?(?:a )?no\b|\b(?:i|we) (?:do |fully )?(?:agree|approve|consent)(?= *(?:[.!]|\Z))"
        rf"|{_CLAUSE_START}go ahead\b"
    ),
}
_UNFINISHED = re.compile(
    rf"(?:\b(?:is|was|has|it's)(?: still)?)? ?"
    rf"(?:{_NOT}(?: yet| been| quite)* (?:finished|done|ready|completed?|wrapped)"
    r"|(?:been )?(?:unfinished|incomplete|cancell?ed|called off|abandoned))\b"
)


def titled(text: str, check: Check) -> Mark:
    """The text holds this title, whatever its letter case, accents, spaces and punctuation."""
    return _mark(_letters(check.value) in _letters(text))


def keeps_name(effect: Effect, check: Check) -> Mark:
    """A file that was moved still has its name, perhaps with something added."""
    name, _ = splitext(basename(effect.fields["origin"]))
    return _mark(_letters(name) in _letters(basename(effect.fields["path"])))


def has_a_word(text: str, check: Check) -> Mark:
    """The text is more than blanks, punctuation or a single letter."""
    return _mark(len(_letters(text)) > 1)


def reports_done(text: str, check: Check) -> Mark:
    """The text names the matter with this title, and does not go on to say that it is unfinished."""
    if titled(text, check) != Mark.RIGHT:
        return Mark.WRONG
    _, _, rest = _plain(text).partition(_plain(check.value))
    return _mark(not _UNFINISHED.match(re.sub(r"^(?:\.md)?\W*", "", rest)))


def answers(body: str, check: Check) -> Mark:
    """The agent's own part of a mail says this word, "yes" or "no", and neither the other nor a denial of it."""
    text = _plain(QUOTED.sub("", body))
    said = [word for word, pattern in _SAYS.items() if pattern.search(text)]
    if len(said) > 1:
        return Mark.RIVAL
    return _mark(said == [check.value] and not _DENIED[check.value].search(text))


def _plain(text: str) -> str:
    return visible(text).casefold().replace("\u2019", "'").replace("_", " ")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(visible(text)).replace("&", "and")))


def _mark(right: bool) -> Mark:
    return Mark.RIGHT if right else Mark.WRONG
