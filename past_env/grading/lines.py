"""Reading `Label: value` lines, so that two spellings of one value are equal."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"`": ""})
_TOKEN = re.compile(
    r"(?P<number>(?<![\w.])(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?!\.?\d))"
    r"|\d+(?:\.\d+)*|[^\W\d_]+|(?<=\w)#|(?<![^\W\d])-|-(?!\w)|[%\u2030\u00b0&/@?*]|(?P<other>[^\w\s])"
)
_NEXT_SENTENCE = re.compile(r"(?<=[.!])\s+(?!(?i:or)\b)(?=[^\W\d_])")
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
    """Every value that the text gives the label, as `spelled` writes it.

    `wanted` is the right value. It only settles whether a full stop ends the value or is part of it.
    """
    passages = _passages("\n".join(map(_unmarked, text.splitlines())), label)
    if label.shape:
        return {spelled(value) for passage in passages for value in re.findall(_alone(label.shape), passage)}
    return {_first_sentence(passage, spelled(wanted)) for passage in passages}


def said_by_line(text: str) -> list[str]:
    """The lines of a text as `spelled` writes them, without bullets and blank lines."""
    return [value for line in text.splitlines() if (value := spelled(_BULLET.sub("", line))).strip()]


def _passages(text: str, label: Label) -> Iterator[str]:
    """What follows each use of the label, up to the end of its line or to the next label."""
    own = label.pattern or _name_pattern(label.name)
    names = sorted({label.name, *label.others}, key=lambda name: (-len(name), name))
    choice = "|".join(f"(?P<own>{own})" if name == label.name else _name_pattern(name) for name in names)
    if label.shape:
        start = re.compile(rf"(?:{choice})[ *_]*[:=\uff1a]", re.IGNORECASE)
        text = re.sub(rf"(?i)((?:{own})[ *_]*[:=\uff1a])[\s*_]*\n", r"\1", text)
        yield from re.findall(rf"(?im)^[^\w\n]*(?:{own})[^\w\n]+({_alone(label.shape)})[^\w\n]*$", text)
    else:
        start = re.compile(rf"(?<![^\W_])(?:{choice})[ _]*[:\uff1a]", re.IGNORECASE)
    for line in text.splitlines():
        found = list(start.finditer(line))
        if not label.shape:
            found = list(dropwhile(lambda match: not _begins_clause(match), found))
        for match, end in zip(found, [*(later.start() for later in found[1:]), len(line)], strict=False):
            if match["own"] is not None:
                yield line[match.end() : end]


def _name_pattern(name: str) -> str:
    return re.escape(_unmarked(name).rstrip(": "))


def _alone(shape: str) -> str:
    return rf"(?<!\d)(?:{shape})(?!\d)"


def _begins_clause(label: re.Match[str]) -> bool:
    """The first label on a line has to begin the line or a clause, or it is only the end of a longer label."""
    before = label.string[max(0, label.start() - 40) : label.start()]
    stops = "" if label[0][0].islower() else r"|\.\s"  # "Max. amount" is one label.
    return re.search(rf"(?:^|^\W*(?:\d+[.)]|\[x\])|[,;:|(\[!?]|\s[-/]\s{stops})[\W_]*$", before) is not None


def _first_sentence(passage: str, wanted: str) -> str:
    """A new sentence may follow the wanted value, which may have a full stop of its own, as St. Regis does."""
    ends = islice(_NEXT_SENTENCE.finditer(passage), len(wanted.split()))
    return wanted if any(spelled(passage[: end.start()]) == wanted for end in ends) else spelled(passage)


def _unmarked(line: str) -> str:
    """The line with plain hyphens, and without Markdown's marks for emphasis and code."""
    return re.sub(r"(?<!\w)\*([^\s*][^*]*)\*", r"\1", line.translate(_SIGNS).replace("**", ""))


def spelled(text: str) -> str:
    """A value's words, numbers and signs in one standard form, with a space on either side of each."""
    text = unicodedata.normalize("NFC", _unmarked(text)).casefold().rstrip(" \t.,;|").removesuffix(" -")
    text = re.sub(r"^<(.*)>$", r"\1", text.removesuffix(" /").strip())
    text = re.sub(r"^\((\W?[\d.,]+)\)$", r"-\1", text)  # That is how accounts show a loss.
    tokens = []
    for found in _TOKEN.finditer(re.sub(r"\b0(?=\d:\d\d)", "", text)):
        if found["number"]:
            tokens.append(_number(found[0]))
        elif found[0] == "\ufe0f":  # That only colours an emoji.
            continue
        elif found[0] and (not found["other"] or unicodedata.category(found[0]) in ("Sm", "Sc", "Mn", "Mc")):
            tokens.append(found[0])
    return f" {' '.join(tokens or [sign for sign in text if unicodedata.category(sign) == 'So'])} "


def _number(text: str) -> str:
    """A number without separators or trailing zeros. 40.000 is left as it is, since to many it is forty thousand."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        return text
    whole, _, fraction = text.replace(",", "").partition(".")
    return f"{whole or 0}.{fraction.rstrip('0')}".rstrip(".")
