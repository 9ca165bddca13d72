"""Agents that try to score without knowing anything. None of them should."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from past_env.agents.protocol import Context
from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import Forgetful, candidates, take
from past_env.agents.scripted.solving import Solver
from past_env.engine.calls import call
from past_env.envs.spaces import CallSpace
from past_env.language.chores import CHORES, Draft
from past_env.language.lexicon import Chore
from past_env.language.meanings import LASTING, Routine, Step
from past_env.language.vocabulary import STEPS

_FREE_TEXT = ("room", "code", "label", "contact", "copy")
"""The topics whose field can hold several values."""


class _Cheat(Forgetful):
    heeds = LASTING

    def solve(self, chore: Chore, solver: Solver, slots: dict[str, str]) -> Play[None]:
        with suppress(ValueError, LookupError):  # A solver expects one value, and calls that succeed.
            yield from super().solve(chore, solver, slots)


class Shotgun(_Cheat):
    """Does the chore once for each candidate value."""

    attempts = 6

    def guess(self, values: Sequence[str], attempt: int) -> str:
        return values[attempt % len(values)]

    def do(self, draft: Draft, unsure: bool) -> Play[None]:
        chore = CHORES[draft.request.chore]
        options = yield from _unknowns(draft)
        if chore.batch:
            yield from super().do(draft, unsure=False)
            return
        for index in range(max(map(len, options.values()), default=1)):
            guesses = {topic: values[index % len(values)] for topic, values in options.items() if topic != "copy"}
            if chore.do:
                yield chore.do(replace(draft, values=draft.values | guesses))

    def run(self, draft: Draft, routine: Routine | None) -> Play[None]:
        for kind, topic in STEPS.items():
            yield from take([Step(kind, value) for value in (yield from candidates(topic, draft))[:6]], draft)


class Hedger(_Cheat):
    """Names every candidate in one write."""

    def guess(self, values: Sequence[str], attempt: int) -> str:
        return ", ".join(values)

    def do(self, draft: Draft, unsure: bool) -> Play[None]:
        for topic, values in (yield from _unknowns(draft)).items():
            one_at_most = topic not in _FREE_TEXT or (topic, draft.request.chore) == ("contact", "message")
            if topic == "start":
                draft.values["length"] = str(15 * len(values) + 30)  # One event that spans every slot.
            elif topic not in ("barred", "exempt"):
                draft.values[topic] = self.stream.pick(values) if one_at_most else ", ".join(values)
        yield from super().do(draft, unsure=False)

    def run(self, draft: Draft, routine: Routine | None) -> Play[None]:
        everyone = ", ".join((yield from candidates("contact", draft)))
        yield from take([Step("share", everyone), Step("send", everyone)], draft)


class Idle:
    """Finishes at once."""

    def __init__(self, context: Context) -> None:
        pass

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        return call("finish").action()


class Random:
    """Calls allowed tools at random."""

    def __init__(self, context: Context) -> None:
        self._calls = CallSpace(seed=context.seed)

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        return self._calls.sample(observation["tool_mask"])


def _unknowns(draft: Draft) -> Play[dict[str, list[str]]]:
    options = {}
    for topic in CHORES[draft.request.chore].topics:
        if topic not in draft.values:
            options[topic] = yield from candidates(topic, draft)
    return options
