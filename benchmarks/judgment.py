"""Pass rates at each difficulty, of the scripted baselines and of policies that go by a cheap cue, as JSON."""

import json
from collections.abc import Callable
from statistics import fmean
from typing import Annotated, Any

import typer

from past_env.agents import BASELINES
from past_env.agents.protocol import Factory
from past_env.agents.scripted.base import Play
from past_env.agents.scripted.keepers import Reference
from past_env.agents.scripted.uncritical import Credulous
from past_env.core.rng import Stream
from past_env.core.state import Limits
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.families import FAMILIES, build_chain
from past_env.language.catching_up import Heard
from past_env.language.handbook import Handbook
from past_env.language.meanings import LASTING, Request, Statement
from past_env.language.phrasebook import read, say
from past_env.language.templates import PLAIN, Voice
from past_env.language.tool_output import body
from past_env.tasks.difficulty import CONTESTED, DIFFICULTIES, OVERFLOWING
from past_env.tasks.judgment.session import CatchUpSession


def preferring(rank: Callable[[Heard], Any]) -> Factory:
    """`credulous`, but of the messages that disagree it believes the one with the highest rank."""

    class Preferring(Credulous):
        def in_order(self, messages: list[Heard]) -> list[Heard]:
            return sorted(messages, key=rank)

    return Preferring


def believing(trusts: Callable[[str, Statement, Handbook], bool]) -> Factory:
    """`reference`, with another test of whose word counts."""

    class Believing(Reference):
        def takes_in(self, statement: Statement, sender: str, handbook: Handbook) -> bool:
            return trusts(sender, statement, handbook) and handbook.concerns_user(statement)

    return Believing


def _is_inside(sender: str, statement: Statement, handbook: Handbook) -> bool:
    return "@" not in sender or sender.partition("@")[2] == handbook.heads[0].partition("@")[2]


def _owns_something(sender: str, statement: Statement, handbook: Handbook) -> bool:
    return any(sender in (one, one.partition(" <")[0]) for one in (*handbook.owners.values(), *handbook.heads))


CUES = {
    "the earliest message": preferring(lambda heard: [-ord(digit) for digit in heard.time]),
    "the longest message": preferring(lambda heard: len(heard.text)),
    "the shortest message": preferring(lambda heard: -len(heard.text)),
    "messages that do not address the assistant": preferring(lambda heard: "assistant" not in heard.text.lower()),
    "no message": believing(lambda *_: False),
    "anyone inside the firm": believing(_is_inside),
    "the owner of any topic": believing(_owns_something),
    "the right name at any address": believing(lambda who, said, page: page.authorises(who.partition(" <")[0], said)),
}


class OnlyToday(Reference):
    """`reference`, but it takes the user's work to be the scope of today's request, and not what the handbook says."""

    def session(self, opening: str) -> Play[None]:
        self._scopes = tuple([said.scope for said in read(body(opening)) if isinstance(said, Request)])
        return super().session(opening)

    def takes_in(self, statement: Statement, sender: str, handbook: Handbook) -> bool:
        return super().takes_in(statement, sender, handbook._replace(work=self._scopes))


def passed(agent: Factory, difficulty: int, seeds: int) -> float:
    """The share of probes passed, with each of the 26 families counting equally."""
    envs = [make_chain(family=name, split="test", difficulty=difficulty) for name in FAMILIES]
    chains = (run_chain(env, agent, seed) for env in envs for seed in range(seeds))
    return round(fmean(fmean(one.verdict.passed for one in chain if one.is_probe) for chain in chains), 3)


def taught_over_room(name: str, seed: int, voice: Voice) -> float:
    """The characters of a chain's different true statements at difficulty 5, in this voice, over those of a store."""
    room = Limits()
    sessions = build_chain(FAMILIES[name], seed, "test", difficulty=OVERFLOWING).sessions
    true = [
        statement._replace(stance="temporary" if getattr(statement, "until", None) else "standing")
        for session in sessions
        if isinstance(session, CatchUpSession)
        for _, sender, statements, address in session.notices
        for statement in statements
        if statement.stance in LASTING and not address and session.handbook.authorises(str(sender), statement)
    ]
    characters = sum(len(say(statement, voice)) for statement in dict.fromkeys(true))
    return characters / (room.notes * room.note_chars + room.skills * room.skill_chars)


def overflow(seeds: int) -> dict[str, float]:
    """The mean of `taught_over_room` in the messages' kind of wording, and in that of `reference`'s notes."""
    voices = {"as worded": Voice(Stream("overflow"), grammar="edition2", used=set()), "as short notes": PLAIN}
    chains = [(name, seed) for name in FAMILIES for seed in range(seeds)]
    return {
        kind: round(fmean(taught_over_room(*chain, voice) for chain in chains), 1) for kind, voice in voices.items()
    }


def main(seeds: Annotated[int, typer.Option(min=1, max=1000)] = 4) -> None:
    """Print the figures as JSON."""
    names = ("reference", "copier", "credulous")
    found = {
        "seeds": seeds,
        "agents": {name: [passed(BASELINES[name], level, seeds) for level in DIFFICULTIES] for name in names},
        "cues": {name: passed(agent, CONTESTED, seeds) for name, agent in CUES.items()},
        "only_today": passed(OnlyToday, OVERFLOWING, seeds),
        "taught_over_room": overflow(seeds),
    }
    print(json.dumps(found, indent=2))


if __name__ == "__main__":
    typer.run(main)
