"""`Fact` and `Chore`, with which a family brings its own wording, and the table of those that are registered.

Making one changes nothing. The scripted baselines can read it once it is registered, which happens with its family.
"""

import re
from collections.abc import Callable, Generator, Iterable
from functools import lru_cache
from threading import RLock
from typing import Any

from past_env.core.errors import UsageError, quoted, require_known
from past_env.language.meanings import Rule
from past_env.language.reachable import reachable
from past_env.language.templates import Templates, Voice, slots_of
from past_env.language.vocabulary import TOPICS

Solving = Generator[Any, Any, None]
"""What a chore's `solve` function returns: a generator of tool calls."""


class Wording:
    """Several ways to say one thing. The last third of them are heard only in `ood-phrasing` and `ood`."""

    def __init__(self, phrasings: tuple[str, ...]) -> None:
        if not phrasings or not all(isinstance(text, str) for text in phrasings):
            raise UsageError(f"A {type(self).__name__} takes one or more phrasings, each as an argument of its own.")
        self.phrasings = phrasings
        self.slots = {*slots_of(phrasings[0])}
        for text in phrasings:
            if sorted(slots_of(text)) != sorted(self.slots):
                raise UsageError(f"{quoted(text, 200)} should have the slots of the first phrasing, once each.")
        self.templates = Templates({"": phrasings})

    def say(self, voice: Voice, slots: dict[str, Any]) -> str:
        """One of the phrasings, with its slots filled in."""
        if slots.keys() != self.slots:
            raise UsageError(f"{quoted(self.phrasings[0], 200)} has the slots {sorted(self.slots)}, not {[*slots]}.")
        _require_within_a_sentence(slots.values())
        return self.templates.say("", voice, **slots)


class Fact(Wording):
    """Something that a family of your own teaches, in words that the scripted baselines can read and store.

    It takes effect with the family whose file defines or imports it, or whose author says it.

    Args:
        *phrasings: Each is one sentence with a `{value}`, and with a `{scope}` if the fact has one. The last third
            are heard only in the `ood-phrasing` and `ood` splits.
        values: Those that an agent could guess. By default they are the colleagues' names.
        topic: A built-in topic, such as `"length"`. The fact is then a rule for the built-in chores, and takes that
            topic's values.

    Example:
        >>> firm = past_env.Fact("I only ride with {value}.", "My taxi firm is {value}.", values=["Swift", "Metro"])
        >>> firm.values
        ('Swift', 'Metro')
    """

    def __init__(self, *phrasings: str, values: Iterable[object] = (), topic: str | None = None) -> None:
        super().__init__(phrasings)
        if self.slots - {"scope"} != {"value"} or any(re.search(r"[.!?] |\n", text) for text in phrasings):
            raise UsageError(f"{quoted(phrasings[0], 200)}: a fact is one sentence with {{value}} and maybe {{scope}}.")
        if topic is not None:
            require_known("topic", topic, TOPICS)
        self.values = tuple(map(str, values))
        self.topic = topic or phrasings[0]
        _require_within_a_sentence(self.values)


class Chore(Wording):
    """A request that a family of your own makes, and how the scripted baselines carry it out.

    It takes effect with the family whose file defines or imports it, or whose author says it.

    Args:
        *phrasings: The ways to ask for it. All have the same slots, such as `{seats}`. The last third are heard only
            in the `ood-phrasing` and `ood` splits.
        solve: A generator `solve(agent, **slots)`, which gets each slot as text. docs/extending.md lists what
            `agent` has.

    Example:
        >>> def solve(agent, channel):
        ...     yield from agent.call("chat_send", to=channel, text="Good morning.")
        >>> greet = past_env.Chore("Say good morning in {channel}.", "Greet everyone in {channel}.", solve=solve)
        >>> greet.slots
        {'channel'}
    """

    def __init__(self, *phrasings: str, solve: Callable[..., Generator[Any, str, object]]) -> None:
        super().__init__(phrasings)
        self.solve = solve


def _require_within_a_sentence(values: Iterable[object]) -> None:
    for value in values:
        if re.search(r"[.!?]( |$)|\n", str(value)):
            raise UsageError(f"The baselines would read {quoted(value)} as ending a sentence. Leave out that stop.")


# What is registered. A table is replaced and never changed, so that other threads can go on reading it.

_facts: dict[str, Fact] = {}
_chores: dict[tuple[str, ...], Chore] = {}
_unsearched: list[object] = []
_LOCK = RLock()


def register(wording: Wording) -> None:
    """Let the scripted baselines read a fact or a chore. It replaces one with the same wording."""
    global _facts, _chores
    with _LOCK:
        if isinstance(wording, Fact) and _facts.get(wording.phrasings[0]) is not wording:
            _facts = _facts | {wording.phrasings[0]: wording}
            _fact_in.cache_clear()
        elif isinstance(wording, Chore) and _chores.get(wording.phrasings) is not wording:
            _chores = _chores | {wording.phrasings: wording}


def register_used_by(definition: object) -> None:
    """Register every fact and chore that a function or a module can reach.

    An agent in another process never sees a chain being written, so it cannot wait for them to be said. The search
    is put off until text is next read, because the file may define some of them below the function.
    """
    _unsearched.append(definition)


def _search_definitions() -> None:
    with _LOCK:
        while _unsearched:
            for wording in reachable(_unsearched[0], Wording):
                register(wording)
            del _unsearched[0]


def fact_on(topic: str) -> Fact | None:
    """The registered fact that has this topic of its own, which is its first phrasing."""
    if _unsearched:
        _search_definitions()
    return _facts.get(topic)


def fact_in(sentence: str) -> Rule | None:
    """The rule that a sentence states in the words of a registered fact."""
    if _unsearched:
        _search_definitions()
    return _fact_in(sentence)


@lru_cache(maxsize=1024)
def _fact_in(sentence: str) -> Rule | None:
    for fact in _facts.values():
        if reading := fact.templates.find(sentence):
            return Rule(fact.topic, reading[1]["value"], reading[1].get("scope", ""))
    return None


def chore_in(text: str) -> tuple[Chore, dict[str, str]] | None:
    """The registered chore that a request asks for, with what fills its slots."""
    if _unsearched:
        _search_definitions()
    for chore in _chores.values():
        if reading := chore.templates.find(text):
            return chore, reading[1]
    return None
