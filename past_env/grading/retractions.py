"""Which of the values that a text names are put forward, and which are named only to be ruled out.

In "64305 (corrected; previously 11223)" the first code is live and the second retracted. Nothing here knows the right
answer, so no wording lets one text stand for two answers. The patterns are for English.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

_CONTEXT = 200
"""How many characters on either side of a value are looked at."""

_VOID = (
    r"old(?:er)?|previous|prior|former|earlier|outdated|out[ -]of[ -]date|obsolete|superseded|deprecated|retired|"
    r"expired|stale|withdrawn|cancell?ed|wrong|incorrect|invalid|mistaken?|typo|error"
)
_NOT = r"(?:not|never|cannot|\w+n['\u2019]t)(?! (?:sure|certain|only|just|forget))"
_RULING_OUT = (
    rf"{_NOT}|{_VOID}|no longer|no more|ignore|disregard|forget|scratch|avoid|except|anything but|other than|"
    r"instead of|rather than|in place of|as opposed to|replac(?:es|ing)|supersed(?:es|ing)|overrid(?:es|ing)|"
    r"previously|formerly|originally|wrongly|incorrectly|mistakenly|used to be|until recently|ex|neither|"
    r"correct(?:s|ing)|"
    r"(?:changed|updated|corrected|moved|switched|revised|amended|up|down) from"
)
"""Words that rule out the value which follows them."""
_FILLER = (
    rf"(?:{_VOID}|the|my|our|a|an|to|be|is|was|it|uses?|using|equal|in|at|on|as|under|given|stated|sent|said|quoted|"
    r"one|code|value|version|copy|draft|file|path|link|room|cost cent(?:re|er))"
)
_MARKS = r"[ *_`\"'\u201c\u201d\u2018\u2019<>#\[]*"
_THING = r"(?: (?:one|code|value|version|copy|draft|file|path|link|room))?"
_CLAUSE_END = r"(?= *(?:[.,;!)\]\n]|-+ |\Z))"
_NEXT = "\0"
"""Stands for the neighbouring value at the edge of a gap, so that it is not taken for the end of the text."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_RULED_OUT_BEFORE = _pattern(
    rf"(?:(?<!if )(?<!n't )(?<!not )\b(?:{_RULING_OUT})(?:{_MARKS}{_FILLER}\b){{0,6}}"
    rf"|(?:\A|[.!;,(\n\0]|\bcode)\W*(?:please |do |it )*(?:{_RULING_OUT}|was)"
    rf"(?: use| the| this)*{_THING}[*_]*:?(?: *code)?"
    rf"|(?<![\w~\0])~~(?:code)?|[\u2260\u00ac]|!=){_MARKS}\Z"
)
_RULED_OUT_AFTER = _pattern(
    rf"[ *_`\"'\u201d\u2019>\]]*(?:~~(?![\w\0])"
    rf"|(?:[,(\[-] *(?:which |that )?|\. (?:that|this|it){_THING} )?(?:(?:is|was|has been) )(?:now |an? |the |our )*"
    rf"(?:(?:{_VOID}|replaced)\b|no longer|not (?:it|the|valid|right|correct|current|in use|to be used)\b)"
    rf"|no longer\b|(?:isn|wasn|doesn)['\u2019]t (?:it|valid|right|correct|apply)|does not apply"
    rf"|(?:must|should) not be used|[,?] *not?{_CLAUSE_END}"
    rf"|[,.;(\[-]+ *(?:please |the |now )*(?:(?:{_VOID}|replaced){_THING}|no longer \w+"
    rf"|not (?:valid|right|correct|this){_THING}"
    rf"|(?:ignore|disregard|scratch|do not use|don['\u2019]t use)(?: it| that| this)?{_THING}){_CLAUSE_END})"
)
_CORRECTED_BY_NEXT = _pattern(
    r"(?:-+>|=>|\u2192|\b(?:I meant?|correction|make that|actually|now|should (?:be|read|have been)|"
    r"(?:corrected|changed|updated|revised|amended|moved) to|(?:replaced|superseded) (?:by|with)|corrected))"
    r"\W*(?:(?:it is|it's|is|use|the|code)\b\W*)*\Z"
)
_ANY_CUE = _pattern(rf"\b(?:{_RULING_OUT}|replaced|ignored|disregarded|before|last (?:year|month|time))\b")
_CLAUSE_BREAK = _pattern(r"[.!?](?=\s)|[;()]|,(?! (?:which|that)\b)|(?<!:)\n| - |\b(?:and|but|so)\b")
_ASIDE = _pattern(r"[^\w\n(]*\(([^()\0]*)\)")
_DOUBT = r"\b(?:or|either|maybe|perhaps|possibly|probably|alternatively|otherwise|unless|if|might|could|may|sure)\b"
_ALTERNATIVE = _pattern(rf"\W*(?:(?:and|but|it|else|not)\W+)*{_DOUBT}")
_STILL_OPEN = _pattern(
    r"[^.()\n\0]*\b(?:maybe|perhaps|possibly|whichever|(?:also|still) (?:works|valid|applies|fine)|"
    r"if (?:that|this) (?:is wrong|fails))"
)
_NUMBER = _pattern(r"\d+(?:[.,]\d+)*")
_LIST_GOES_ON = _pattern(rf"{_MARKS}(?:or|nor|and){_MARKS}")
_REMARK = _pattern(
    r"\s*(?:[(\[,;]|\. |- |\b(?=instead of|rather than))\s*"
    r"(?:(?:corrected|correction|updated|changed|revised|amended|new|sorry)\b[;,: -]*)?"
    rf"(?:(?:it |and )?(?:{_RULING_OUT}|was)\b(?! (?:really|yet|quite|at all|confirmed|final)\b)[: ]+"
    r"(?:[^,;()\[\]]|,(?=\d))+)?[)\]]?[.!]?\s*\Z"
)
_EARLIER_VALUE = _pattern(
    r"\s*(?:~~[^~]+~~|[^>\u2192]+(?:-+>|=>|\u2192)|(?:changed|updated|corrected|revised) from .+? to\b"
    r"|(?:was|previously|formerly) .+?[,;] now\b|not .+?(?:,? but\b))"
)


class Mention(NamedTuple):
    """A value, and where it stands in a text."""

    value: str
    start: int
    end: int


class _Standing(IntEnum):
    PLAIN = 0
    DOUBTED = 1
    """Its clause has a word such as "old", which may be about something else. It yields to a plain value."""
    RULED_OUT = 2


def live_values(text: str, mentions: Sequence[Mention], label: str = "") -> list[str]:
    """The different values that the text puts forward, of those that it mentions.

    `label` is a regular expression for a label and its colon, which may stand between a value and the words about it.
    """
    mentions = sorted(mentions, key=lambda mention: mention.start)
    edges = zip([0, *(one.end for one in mentions)], [*(one.start for one in mentions), len(text)], strict=True)
    gaps = [text[start:end] for start, end in edges]
    if label:
        gaps = [re.sub(label, "code ", gap, flags=re.IGNORECASE) for gap in gaps]
    standings: list[_Standing] = []
    for n in range(len(mentions)):
        before = f"{_NEXT}{gaps[n]}" if n else gaps[n]
        after = f"{gaps[n + 1]}{_NEXT}" if n + 1 < len(mentions) else gaps[n + 1]
        standing = _standing(before[-_CONTEXT:], after[:_CONTEXT])
        if n and standings[-1] == _Standing.RULED_OUT and _LIST_GOES_ON.fullmatch(gaps[n]):  # "not A or B"
            standing = _Standing.RULED_OUT
        elif n and (_is_alternative(gaps[n]) or _STILL_OPEN.match(after[:_CONTEXT])):  # "A, or else the old B"
            standing = _Standing.PLAIN
            if standings[-1] == _Standing.DOUBTED:
                standings[-1] = _Standing.PLAIN
        standings.append(standing)
    by_standing: dict[_Standing, set[str]] = {standing: set() for standing in _Standing}
    for mention, standing in zip(mentions, standings, strict=True):
        by_standing[standing].add(mention.value)
    plain, doubted, ruled_out = by_standing.values()
    return sorted(plain - ruled_out or doubted - ruled_out)


def without_correction(passage: str) -> str:
    """A value of any form, without a remark on what it replaces: "40" for "40 (was 50)", and for "50 -> 40"."""
    if len(passage) > _CONTEXT or re.search(_DOUBT, passage, re.IGNORECASE):
        return passage
    if earlier := _EARLIER_VALUE.match(passage):
        return passage[earlier.end() :]
    numbers = [Mention(found[0], *found.span()) for found in _NUMBER.finditer(passage)]
    if len(numbers) > 1 and re.match(r" *[(\[]|[,;] | - ", passage[numbers[0].end :]):
        # Numbers can be told from the words around them, so a remark on them may take any form.
        return passage[: numbers[0].end] if live_values(passage, numbers) == [numbers[0].value] else passage
    remark = _REMARK.search(passage)
    if not remark or _RULED_OUT_AFTER.match(remark[0]) or re.search(r"(?i)\bnow\b", remark[0]):
        return passage
    return passage[: remark.start()]


def _is_ruled_out(before: str, after: str) -> bool:
    """Whether the words next to a value say that it does not hold."""
    return bool(_RULED_OUT_BEFORE.search(before[-_CONTEXT:]) or _RULED_OUT_AFTER.match(after[:_CONTEXT]))


def _standing(before: str, after: str) -> _Standing:
    if _is_ruled_out(before, after):
        return _Standing.RULED_OUT
    leads_on = after.endswith(_NEXT)
    gap = after.removesuffix(_NEXT)
    if leads_on and _CORRECTED_BY_NEXT.search(gap) and not re.search(_DOUBT, gap, re.IGNORECASE):
        return _Standing.DOUBTED
    if leads_on and re.search(rf"(?i)\bfrom{_MARKS}\Z", before) and re.fullmatch(rf"{_MARKS}to{_MARKS}", gap):
        return _Standing.RULED_OUT
    before = re.sub(r"\(([^()]*)\)", r"\1", before)  # An aside that has ended does not end its clause.
    aside = _ASIDE.match(after)
    clause = f"{_CLAUSE_BREAK.split(before)[-1]} {aside[1] if aside else _CLAUSE_BREAK.split(after)[0]}"
    return _Standing.DOUBTED if _ANY_CUE.search(clause) else _Standing.PLAIN


def _is_alternative(gap: str) -> bool:
    """Whether the words between two values offer the second as another possibility."""
    sentence = re.split(r"[.!?;]\s|\n", gap[-_CONTEXT:])[-1]
    return bool(_ALTERNATIVE.match(sentence) or _ALTERNATIVE.match(_CLAUSE_BREAK.split(sentence)[-1]))
