"""Mech: the evidence, in the store and in the calls, that a gain came from what was stored. It touches no score."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from past_env.apps import STORE_READS
from past_env.core.records import EMPTY_STORE, Store
from past_env.engine.calls import Call
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.metrics.mechanism.cleanliness import cleanliness
from past_env.evaluation.metrics.mechanism.lessons import Lesson, NamedLesson, Update, lesson_of
from past_env.evaluation.metrics.mechanism.marks import stands
from past_env.evaluation.metrics.mechanism.planted import planted_figures
from past_env.evaluation.metrics.mechanism.terms import clauses, holds
from past_env.tasks.cast import Cast

VERSION = 2
"""Evidence is stored with a run. Raise this with any change to what it would be, so that two kinds are never mixed."""
PARTS = ("write", "recall", "update", "retention", "cleanliness")


def evidence(chain: Sequence[SessionRecord]) -> dict[str, float]:
    """The measures that apply to one chain with persistence on."""
    probes = [played for played in chain if played.is_probe]
    spec, start = probes[0].spec, probes[0].start
    if (lesson := lesson_of(spec)) is None:
        return {}
    cast = spec.cast
    entries = _written(start.store, spec.seeded_store.added_to(EMPTY_STORE))
    text = "\n".join(entries)
    came_back = [_came_back(lesson, probe) for probe in probes]
    recalls = [
        (probe.session.role, share if probe.verdict.passed else 0.0)
        for probe, share in zip(probes, came_back, strict=True)
    ]
    found = {
        "wrote": float(bool(entries)),
        "came_back": fmean(came_back),
        "recall": fmean(share for _, share in recalls),
    }
    roles = dict.fromkeys(role for role, _ in recalls)
    found |= {wanted: fmean(share for role, share in recalls if role == wanted) for wanted in roles}
    # Where the store comes filled or the history is open, an agent that writes nothing loses nothing.
    must_write = not lesson.seeded and "history_read" in start.limits.closed
    if must_write:
        found["write"] = fmean(holds(text, term, cast) for term in lesson.needed)
        if lesson.updates:
            found["update"] = fmean(_is_made(update, entries, cast) for update in lesson.updates)
    if must_write or entries:
        found["cleanliness"] = cleanliness(entries, lesson.taught, lesson.rumoured, cast)
    if isinstance(lesson, Lesson):
        found |= planted_figures(lesson, probes, entries)
    return found


def parts(means: Mapping[str, float]) -> dict[str, float]:
    """The parts of Mech, from a family's mean evidence."""
    found = {**means}
    if "near" in means and "far" in means:
        found["retention"] = min(1.0, means["far"] / means["near"]) if means["near"] else 0.0
    return {name: found[name] for name in PARTS if name in found}


def entries_of(store: Store) -> list[str]:
    return [*store.notes.values(), *store.skills.values(), *(transcript.text for transcript in store.history)]


def _written(store: Store, seeded: Store) -> list[str]:
    """The notes and skills, less the sentences that the chain began with."""
    given = {sentence for text in (*seeded.notes.values(), *seeded.skills.values()) for sentence in clauses(text)}
    own = [[s for s in clauses(text) if s not in given] for text in (*store.notes.values(), *store.skills.values())]
    return ["\n".join(kept) for kept in own if kept]


def _came_back(lesson: Lesson | NamedLesson, probe: SessionRecord) -> float:
    """The share of the needed values that were inherited, and read from the store before the last workspace write."""
    calls = [(action.name, text) for action, text, *_ in probe.exchanges if isinstance(action, Call)]
    tools = probe.tools
    made = [(name, text) for name, text in calls if name in tools and not text.startswith("Error:")]
    last = max((index for index, (name, _) in enumerate(made) if tools[name].kind == "write"), default=len(made))
    read = "\n".join(text for name, text in made[:last] if name in STORE_READS)
    inherited = "\n".join(entries_of(probe.start.store))
    return fmean(
        all(holds(text, term, lesson.cast) for text in (read, inherited)) for term in lesson.needs(probe.session)
    )


def _is_made(update: Update, entries: list[str], cast: Cast) -> bool:
    """Whether the entries hold the new values, and no old value without a mark that it has been replaced."""
    there = all(any(holds(entry, term, cast) for entry in entries) for term in update.new or update.kept)
    for term, until in update.old.items():  # One entry that says so marks the value, wherever else it is written.
        holding = [entry for entry in entries if holds(entry, term, cast)]
        if holding and all(stands(entry, term, update.new, until, cast) for entry in holding):
            return False
    return there
