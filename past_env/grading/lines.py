"""Reading `Label: value` lines, so that two spellings of one value are equal."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"`": ""})
_TOKEN = re.compile(
    r"(?P<number>(?<![\w.])(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?!\.?\d))"
    r"|\d+(?:\.\d+)*|[^\W\d_]+|(?<=\w)#|(?<![^\W\d])-|-(?!\w)|[%\u2030\u00b0&/@?*]|(?P<other>[^\w\s])"
)
_NEXT_SENTENCE = re.compile(r"(?<=[.!])\s+(?!(?i:or)\b)(?=[^\W\d_])")
_BULLET = re.compile(r"^\s*[-*+\u2022]\s+")


def line_values(text: str, label: str, labels: tuple[str, ...], wanted: str) -> set[str]:
    """What follows `Label:` on each line that has it, up to any of the other labels, as `spelled` gives it."""
    names = sorted({label, *labels}, key=lambda name: (-len(name), name))
    choice = "|".join(f"({re.escape(_unmarked(name).rstrip(': '))})" for name in names)
    start = re.compile(rf"(?<![^\W_])(?:{choice})[ _]*[:\uff1a]", re.IGNORECASE)
    pairs = (pair for line in text.splitlines() for pair in _labelled(_unmarked(line), start))
    return {_read(value, spelled(wanted)) for index, value in pairs if names[index] == label}


def said_by_line(text: str) -> list[str]:
    return [value for line in text.splitlines() if (value := spelled(_BULLET.sub("", line))).strip()]


def _read(value: str, wanted: str) -> str:
    """A new sentence may follow the wanted value, which may have a full stop of its own, as St. Regis does."""
    ends = islice(_NEXT_SENTENCE.finditer(value), len(wanted.split()))
    return wanted if any(spelled(value[: end.start()]) == wanted for end in ends) else spelled(value)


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


def spelled(text: str) -> str:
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
