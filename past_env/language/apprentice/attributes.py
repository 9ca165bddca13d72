"""The attributes of a case: their values, the phrases that give them, and reading those phrases back."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from past_env.core.rng import Stream

Row = tuple[int, ...]
"""The value of each attribute of a case or an offer, as its place among the attribute's values."""
LOOKED_UP = (8, 9)
"""In every family these attributes are not stated in the case, which names a person or thing to look up."""
_REQUESTS = ("Please ", "Take ", "Expect ", "See ", "Keep ", "Whenever ")
_ALWAYS_CAPITAL = ("I ", "VAT ", "Legal ")


class Scale(NamedTuple):
    """The figures of a quantity. Its value `n` stands for the figures from `start + n * step`, up to the next."""

    start: int
    step: int
    unit: str
    """How a figure is written in a stated policy, such as `€{}`."""


class Attribute(NamedTuple):
    name: str
    """Its key in a policy that is given as data."""
    clause: str
    """How a stated policy speaks of it, such as `the receipt is {}`."""
    values: tuple[str, ...]
    phrasings: tuple[str, ...] = ()
    """For each value, phrases with `|` between them. Those after `||` are held out for `ood`."""
    scale: Scale | None = None

    def phrase(self, value: int, pick: float, unseen: bool, figure: object = None) -> str:
        """One phrase for the value, chosen by a number from 0 to 1. `figure` is a quantity's exact amount."""
        seen, held_out = self.phrasings[value].split("||")
        phrases = (held_out if unseen else seen).split("|")
        return phrases[int(pick * len(phrases))].format(self.values[value] if figure is None else figure)

    def figure(self, value: int) -> int:
        """The lowest figure of a quantity's value."""
        assert self.scale
        return self.scale.start + value * self.scale.step


class Job(NamedTuple):
    """A recurring job, as the user describes it."""

    family: str
    noun: str
    """What a case is called."""
    task: str
    """What to do, with slots for the number of cases and whatever else the family fills in."""
    attributes: tuple[Attribute, ...]
    lookups: tuple[str, str]
    """Where each of the looked-up attributes is found."""
    offer: str = ""
    """What one of a case's offers is called, if the policy is a taste."""


def choice(name: str, clause: str, values: str, phrasings: str = "") -> Attribute:
    """An attribute whose values, given with `|` between them, all fit into the same phrases."""
    names = tuple(values.split("|"))
    return Attribute(name, clause, names, (phrasings,) * len(names) if phrasings else ())


def either(name: str, clause: str, **phrasings: str) -> Attribute:
    """An attribute with phrases of its own for each value. An underscore in a value's name stands for a space."""
    return Attribute(name, clause, tuple(value.replace("_", " ") for value in phrasings), tuple(phrasings.values()))


def quantity(name: str, clause: str, size: int, scale: Scale, phrasings: str = "") -> Attribute:
    """An attribute whose `size` values are bands of a figure."""
    figures = "|".join(str(scale.start + value * scale.step) for value in range(size))
    return choice(name, clause, figures, phrasings)._replace(scale=scale)


def phrases(
    attributes: Sequence[Attribute], row: Row, picks: Sequence[float], unseen: bool, figures: dict[int, str]
) -> dict[int, str]:
    """By attribute, a phrase for each value of the row that a case states. `figures` has any exact amounts."""
    return {
        place: attributes[place].phrase(value, picks[place], unseen, figures.get(place))
        for place, value in enumerate(row)
        if attributes[place].phrasings
    }


def draw_picks(stream: Stream, row: Row) -> list[float]:
    """The numbers that choose a phrase for each attribute."""
    return [stream.random() for _ in row]


def sentences_by_name(
    stream: Stream, attributes: Sequence[Attribute], row: Row, unseen: bool, figure: str
) -> dict[str, str]:
    """A sentence for each value that a case states. `figure` is the exact amount of the first attribute."""
    by_place = phrases(attributes, row, draw_picks(stream, row), unseen, {0: figure})
    return {attributes[place].name: sentence for place, sentence in by_place.items()}


def paragraph(stream: Stream, sentences: dict[str, str], *themes: Sequence[str]) -> str:
    """The sentences about each theme's attributes, joined in pairs. The themes come in a random order."""
    written: list[str] = []
    for theme in stream.shuffled(themes):
        waiting = [sentences[name] for name in theme if name in sentences]
        while waiting:
            sentence = waiting.pop(0)
            if waiting and _can_join(sentence) and _can_join(waiting[0]):
                sentence = f"{sentence.removesuffix('.')}, and {_in_mid_sentence(waiting.pop(0))}"
            written.append(sentence)
    return " ".join(written)


def _can_join(sentence: str) -> bool:
    """Only plain statements read well with an "and" between them."""
    return sentence.endswith(".") and ", " not in sentence and not sentence.startswith(_REQUESTS)


def _in_mid_sentence(sentence: str) -> str:
    return sentence if sentence.startswith(_ALWAYS_CAPITAL) else sentence[0].lower() + sentence[1:]


def read_phrases(attributes: tuple[Attribute, ...], text: str) -> dict[int, int]:
    """By attribute, the values that the text states."""
    pattern, meanings = _reader(attributes)
    values = {}
    for found in pattern.finditer(text):
        place, value = meanings[(found.lastindex or 0) - 1]
        if scale := attributes[place].scale:
            value = (int(re.findall(r"\d+", found[0])[0]) - scale.start) // scale.step
        values[place] = value
    return values


@lru_cache(maxsize=4)
def _reader(attributes: tuple[Attribute, ...]) -> tuple[re.Pattern[str], list[tuple[int, int]]]:
    """A pattern with a group for each phrase, the longest first, and the attribute and value that each stands for.

    A phrase that is a sentence also matches as one half of a longer sentence.
    """
    meanings = {}
    for place, attribute in enumerate(attributes):
        for value, phrasings in enumerate(attribute.phrasings):
            slot = r"\d+(?:[.:,]\d+)?" if attribute.scale else re.escape(attribute.values[value])
            for phrase in re.split(r"\|+", phrasings):
                pattern = slot.join(map(re.escape, phrase.removesuffix(".").split("{}")))
                meanings[f"(?i:{pattern})[.,]" if phrase.endswith(".") else pattern] = place, value
    ordered = sorted(meanings, key=len, reverse=True)
    groups = "|".join(f"({phrase})" for phrase in ordered)
    return re.compile(rf"(?<![\w-])(?:{groups})(?!\w)"), [meanings[phrase] for phrase in ordered]
