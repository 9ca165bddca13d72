"""The facts and chores that a written family adds to the phrasebook, so that the scripted baselines can read them."""

import re
from collections.abc import Callable, Generator, Iterable
from typing import Any

from past_env.core.errors import UsageError, quoted, require_known
from past_env.language.meanings import Rule
from past_env.language.templates import Voice
from past_env.language.vocabulary import TOPICS

_SLOT = re.compile(r"\{(\w+)\}")
_WITHIN_A_SENTENCE = r"(?:(?![.!?] )[^\n])+?"

Solving = Generator[Any, Any, None]
"""A solver at work."""

FACTS: dict[str, "Fact"] = {}
CHORES: dict[tuple[str, ...], "Chore"] = {}
ON_CHANGE: list[Callable[[], None]] = []
"""What has to be done when a fact is added."""


class _Phrased:
    """Several ways to say one thing. The last third of them are heard only in `ood-phrasing` and `ood`."""

    def __init__(self, phrasings: tuple[str, ...]) -> None:
        if not phrasings or not all(isinstance(text, str) for text in phrasings):
            raise UsageError(f"A {type(self).__name__} takes one or more phrasings, each as an argument of its own.")
        self.phrasings, self.slots = phrasings, {*_SLOT.findall(phrasings[0])}
        for text in phrasings:
            if sorted(_SLOT.findall(text)) != sorted(self.slots):
                raise UsageError(f"{quoted(text, 200)} should have the slots of the first phrasing, once each.")
        self._fragments = [(max(_SLOT.split(text)[::2], key=len), text) for text in phrasings]

    def say(self, voice: Voice, slots: dict[str, Any]) -> str:
        if slots.keys() != self.slots:
            raise UsageError(f"{quoted(self.phrasings[0], 200)} has the slots {sorted(self.slots)}, not {[*slots]}.")
        _require_within_a_sentence(slots.values())
        return voice.pick(self.phrasings).format_map(slots)

    def slots_in(self, text: str) -> dict[str, str] | None:
        for fragment, phrasing in self._fragments:
            if fragment in text:
                parts = _SLOT.split(phrasing)
                parts[::2] = map(re.escape, parts[::2])
                parts[1::2] = [f"(?P<{slot}>{_WITHIN_A_SENTENCE})" for slot in parts[1::2]]
                if found := re.search(rf"(?:^|(?<=[.!?] )){''.join(parts)}(?=\s|$)", text, re.MULTILINE):
                    return found.groupdict()
        return None


class Fact(_Phrased):
    """Something to remember. Each phrasing is one sentence with a `{value}`, and with a `{scope}` if it has one.

    `values` are those that an agent could guess, by default the colleagues' names. With a `topic`, the fact is a rule
    for the built-in chores, and takes that topic's values.
    """

    def __init__(self, *phrasings: str, values: Iterable[object] = (), topic: str | None = None) -> None:
        super().__init__(phrasings)
        if self.slots - {"scope"} != {"value"} or any(re.search(r"[.!?] |\n", text) for text in phrasings):
            raise UsageError(f"{quoted(phrasings[0], 200)}: a fact is one sentence with {{value}} and maybe {{scope}}.")
        if topic is not None:
            require_known("topic", topic, TOPICS)
        self.values, self.topic = tuple(map(str, values)), topic or phrasings[0]
        _require_within_a_sentence(self.values)
        FACTS[phrasings[0]] = self
        for changed in ON_CHANGE:
            changed()


class Chore(_Phrased):
    """A request, and how the scripted baselines carry it out: a generator `solve(agent, **slots)`."""

    def __init__(self, *phrasings: str, solve: Callable[..., Generator[Any, str, object]]) -> None:
        super().__init__(phrasings)
        self.solve = solve
        CHORES[phrasings] = self


def _require_within_a_sentence(values: Iterable[object]) -> None:
    for value in values:
        if re.search(r"[.!?]( |$)|\n", str(value)):
            raise UsageError(f"The baselines would read {quoted(value)} as ending a sentence. Leave out that stop.")


def fact_in(sentence: str) -> Rule | None:
    for fact in FACTS.values():
        if slots := fact.slots_in(sentence):
            return Rule(fact.topic, slots["value"], slots.get("scope", ""))
    return None


def chore_in(text: str) -> tuple[Chore, dict[str, str]] | None:
    return next(((chore, slots) for chore in CHORES.values() if (slots := chore.slots_in(text)) is not None), None)
