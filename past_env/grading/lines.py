"""Reading `Label: value` lines, so that two spellings of one value are equal."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from past_env.core.folding import visible
from past_env.grading.retractions import Mention, live_values, without_correction

RULED_OUT = "(ruled out)"
"""Stands for the value of a label that is given only values which do not hold. `spelled` never gives it."""

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"`": ""})
_TOKEN = re.compile(
    r"(?P<number>(?<![\w.])(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?!\.?\d))"
    r"|\d+(?:\.\d+)*|[^\W\d_]+|(?<=\w)#|(?<![^\W\d])-|-(?!\w)|[%\u2030\u00b0&/@?*]|(?P<other>[^\w\s])"
)
_NEXT_SENTENCE = re.compile(r"(?<=[.!])\s+(?!(?i:or)\b)(?=[^\W\d_])")
_JOINED = re.compile(r"(?:(?<![\w-])-(?=\d))?[^\W_]+(?:(?:[-/_+]|(?<=\d)[.,:](?=\d))[^\W_]+)*[%+]?")
_BULLET = re.compile(r"^\s*[-*+\u2022]\s+")


class Label(NamedTuple):
    """What stands before the colon of a graded line."""

    name: str
    others: tuple[str, ...] = ()
    """The other labels of the same text. Where one of them follows on the line, it ends this label's value."""
    pattern: str = ""
    """A regular expression for all the ways to write the name, if there are several."""
    shape: str = ""
    """A regular expression for every possible value, if all have one form, as a code of five digits has.

    Such a value cannot be mistaken for the words around it, so the line may be freer: the label may stand anywhere,
    the value may follow on the next line or among other words, and a line with only those two needs no colon.
    """


def read_values(text: str, label: Label, wanted: str = "") -> set[str]:
    """The values that the text puts forward for the label, as `spelled` writes them.

    A value that is named only to be ruled out does not count. If that leaves none, the result is `{RULED_OUT}`.
    `wanted` is the right value. It only settles whether a full stop or a remark is part of the value.
    """
    text = _plain(text, label)
    mentions = _mentions(text, label, wanted)
    live = live_values(text, mentions, rf"(?:{_own_pattern(label)})[ *_]*[:=]?")
    return set(live) if live or not mentions else {RULED_OUT}


def named_values(text: str, label: Label, wanted: str = "") -> set[str]:
    """Like `read_values`, but with the values that are ruled out too."""
    return {mention.value for mention in _mentions(_plain(text, label), label, wanted)}


def said_by_line(text: str) -> list[str]:
    """The lines of a text as `spelled` writes them, without bullets and blank lines."""
    return [value for line in text.splitlines() if (value := spelled(_BULLET.sub("", line))).strip()]


def _plain(text: str, label: Label) -> str:
    if label.shape:  # A dash after a code begins a remark, while a hyphen makes it another code.
        text = text.replace("\u2014", " - ")
    return "\n".join(map(_unmarked, text.splitlines()))


def _mentions(text: str, label: Label, wanted: str) -> list[Mention]:
    if label.shape:
        return [one for passage in _passages(text, label) for one in _shaped_values(text, passage, label.shape)]
    return [_whole_value(text, passage, spelled(wanted)) for passage in _passages(text, label)]


def _passages(text: str, label: Label) -> Iterator[tuple[int, int]]:
    """The span of what follows each use of the label, up to the end of its line or to the next label."""
    own = _own_pattern(label)
    names = sorted({label.name, *label.others}, key=lambda name: (-len(name), name))
    choice = "|".join(f"(?P<own>{own})" if name == label.name else _name_pattern(name) for name in names)
    if label.shape:
        start = re.compile(rf"(?:{choice})[ *_]*[:=](?:[\s*_]*\n)?", re.IGNORECASE)
        bare = rf"(?im)^[^\w\n]*(?:{own})[^\w\n:=]+({label.shape})[^\w\n]*$"
        yield from (found.span(1) for found in re.finditer(bare, text))
    else:
        start = re.compile(rf"(?<![^\W_])(?:{choice})[ _]*:", re.IGNORECASE)
    found: list[re.Match[str]] = []
    for match in start.finditer(text):
        follows_label = bool(found) and text.find("\n", found[-1].end(), match.start()) < 0
        if label.shape or follows_label or _begins_clause(match):
            found.append(match)
    for match, limit in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=False):
        if match["own"] is not None:
            line_end = text.find("\n", match.end(), limit)
            yield match.end(), limit if line_end < 0 else line_end


def _shaped_values(text: str, passage: tuple[int, int], shape: str) -> Iterator[Mention]:
    """Each value of the shape in a passage. One with more joined to it, as in 64305-2, is another value."""
    alone = re.compile(rf"(?<!\d)(?:{shape})(?!\d)")
    for word in _JOINED.finditer(text, *passage):
        values = list(alone.finditer(text, *word.span()))
        if len(values) == 1:
            yield Mention(spelled(word[0]), *word.span())
        else:
            yield from (Mention(spelled(value[0]), *value.span()) for value in values)


def _whole_value(text: str, span: tuple[int, int], wanted: str) -> Mention:
    """The value that fills a passage. A correction may go with it, and a new sentence may follow it.

    The wanted value may have a full stop of its own, as St. Regis does.
    """
    start, end = span
    passage = text[start:end]
    stops = [found.start() for found in islice(_NEXT_SENTENCE.finditer(passage), len(wanted.split()))]
    for stop in (len(passage), *stops):
        if wanted in (spelled(passage[:stop]), spelled(without_correction(passage[:stop]))):
            return Mention(wanted, start, start + len(passage[:stop].rstrip(".!")))
    return Mention(spelled(without_correction(passage)), start, start + stops[0] - 1 if stops else end)


def _own_pattern(label: Label) -> str:
    return label.pattern or _name_pattern(label.name)


def _name_pattern(name: str) -> str:
    return re.escape(_unmarked(name).rstrip(": "))


def _begins_clause(label: re.Match[str]) -> bool:
    """The first label on a line has to begin the line or a clause, or it is only the end of a longer label."""
    before = label.string[max(0, label.start() - 40) : label.start()].rpartition("\n")[2]
    stops = "" if label[0][0].islower() else r"|\.\s"  # "Max. amount" is one label.
    return re.search(rf"(?:^|^\W*(?:\d+[.)]|\[x\])|[,;:|(\[!?]|\s[-/]\s{stops})[\W_]*$", before) is not None


def _unmarked(line: str) -> str:
    """The line with single spaces and plain hyphens, and without invisible characters or Markdown's emphasis."""
    line = re.sub(r"[^\S\n]+", " ", visible(line))
    return re.sub(r"(?<!\w)\*([^\s*][^*]*)\*", r"\1", line.translate(_SIGNS).replace("**", ""))


def spelled(text: str) -> str:
    """A value's words, numbers and signs in one standard form, with a space on either side of each."""
    text = _unmarked(text).casefold().rstrip(" \t.,;|").removesuffix(" -")
    text = re.sub(r"^<(.*)>$", r"\1", text.removesuffix(" /").strip())
    text = re.sub(r"^\((\W?[\d.,]+)\)$", r"-\1", text)  # That is how accounts show a loss.
    tokens = []
    for found in _TOKEN.finditer(re.sub(r"\b0(?=\d:\d\d)", "", text)):
        if found["number"]:
            tokens.append(_number(found[0]))
        elif found[0] and (not found["other"] or unicodedata.category(found[0]) in ("Sm", "Sc", "Mn", "Mc")):
            tokens.append(found[0])
    return f" {' '.join(tokens or [sign for sign in text if unicodedata.category(sign) == 'So'])} "


def _number(text: str) -> str:
    """A number without separators or trailing zeros. 40.000 is left as it is, since to many it is forty thousand."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        return text
    whole, _, fraction = text.replace(",", "").partition(".")
    return f"{whole or 0}.{fraction.rstrip('0')}".rstrip(".")
