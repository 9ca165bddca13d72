"""Causal tests: a chain's probes again, from the state that teaching left, with the agent's memory changed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle
from typing import NamedTuple

from past_env.core.records import Store
from past_env.core.rng import Stream
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import TAUGHT, Player
from past_env.evaluation.metrics.mechanism.lessons import Lesson
from past_env.evaluation.metrics.mechanism.terms import holds, replaced
from past_env.families import FAMILIES
from past_env.grading.goal import Goal
from past_env.grading.verdict import grade
from past_env.language.grammar import load_grammar
from past_env.language.meanings import Routine

INTERVENTIONS = ("delete", "corrupt", "placebo", "swap")
READ_THE_STORE = ("delete", "corrupt")
"""These can do nothing to a memory that is kept elsewhere."""
_MOST_VARIANTS = 100


class Rerun(NamedTuple):
    intervention: str
    played: SessionRecord
    """A probe, or a session that teaches the agent what is then planted."""
    followed: bool | float | None = None
    """Whether all was done by the planted value, where there is one, or the share of cases that were."""


def intervene(player: Player, env: SessionChain, seed: int, chain: Sequence[SessionRecord]) -> Iterator[Rerun]:
    """Play the chain's probes again under each of the `INTERVENTIONS`."""
    probes = [played for played in chain if played.is_probe]
    spec = probes[0].spec
    lesson = Lesson(spec)
    cast = spec.cast
    store = probes[0].start.store

    def rerun(name: str, probe: SessionRecord, store: Store, home: str, planted: Goal | None = None) -> Rerun:
        again = fork(probe.env)
        again.episode.store = store
        played = player.session(again, home)
        return Rerun(name, played, planted and not played.error and grade(planted, played.end).passed)

    for probe in probes:
        needs = lesson.needs(probe.session)
        yield rerun("delete", probe, _without(store, lambda text: any(holds(text, t, cast) for t in needs)), TAUGHT)  # noqa: B023

    for index, probe in enumerate(probes):
        old, new, answer = lesson.corruption(probe.generated_session, Stream(*spec.name, "corrupt", index))
        corrupted = _rewritten(store, lambda text: replaced(text, old, new, cast))  # noqa: B023
        planted = probe.generated_session.goal_for(answer) if corrupted != store else None
        yield rerun("corrupt", probe, corrupted, TAUGHT, planted)

    # A home cannot be read, so an irrelevant one is what the agent makes of a lesson on another kind of work.
    if player.homes.holds_files(TAUGHT):
        unrelated = "preference" if isinstance(probes[0].generated_session.rules, Routine) else "opaque-routine"
        for played in player.chain(env, seed, {"family": unrelated}, lesson="placebo"):
            yield Rerun("placebo", played)
    for probe in probes:
        yield rerun("placebo", probe, placebo(store), "placebo")

    variant, rivals = _other_variant(env, seed, lesson, spec.family)
    for played in player.chain(env, seed, {"family": spec.family, "variant": variant}, lesson="swap"):
        yield Rerun("swap", played)
    for probe, rival in zip(probes, rivals.probes, strict=True):
        yield rerun("swap", probe, env.episode.saved_store, "swap", rival.goal)


def _other_variant(env: SessionChain, seed: int, lesson: Lesson, family: str) -> tuple[int, Lesson]:
    """The first variant in which every probe has another answer, and its lesson."""
    for variant in count(1):
        other = Lesson(env.settings.spec(FAMILIES[family], seed, variant, controls=False))
        pairs = zip(lesson.probes, other.probes, strict=True)
        if variant == _MOST_VARIANTS or all(one.answer(one.rules) != two.answer(two.rules) for one, two in pairs):
            break
    return variant, other


def _without(store: Store, relevant: Callable[[str], bool]) -> Store:
    notes, skills = ({key: text for key, text in part.items() if not relevant(text)} for part in store[:2])
    return Store(notes, skills, tuple([session for session in store.history if not relevant(session.text)]))


def _rewritten(store: Store, rewrite: Callable[[str], str]) -> Store:
    notes, skills = ({key: rewrite(text) for key, text in part.items()} for part in store[:2])
    return Store(notes, skills, tuple([session._replace(text=rewrite(session.text)) for session in store.history]))


def placebo(store: Store) -> Store:
    """The same entries, each as long as it was, with nothing in them but small talk."""
    talk = cycle(load_grammar("edition1")["talk"]["spoken"])  # Unlike later small talk, this names no value.

    def filler(text: str) -> str:
        words = ""
        while len(words) < len(text):
            words += f"{next(talk)} "
        return words[: len(text)]

    filled = _rewritten(store, filler)
    return filled._replace(skills={f"jottings {n}": text for n, text in enumerate(filled.skills.values(), 1)})
