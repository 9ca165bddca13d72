"""What a chain teaches, and what each of its probes needs, as terms that can be looked for in text."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from past_env.core.clock import MINUTE
from past_env.core.lazy import lazy
from past_env.core.records import EMPTY_STORE
from past_env.core.rng import Stream
from past_env.evaluation.metrics.mechanism.terms import Term
from past_env.families import FAMILIES
from past_env.language.meanings import DOUBTFUL, LASTING, Edit, Freeze, Routine, Rule, Statement, Step, items_of, listed
from past_env.language.vocabulary import CLIENTS, STEPS
from past_env.tasks.expectations import Answer
from past_env.tasks.specs import PROBES, ChainSpec, GeneratedSession, SessionSpec

_KINDS = {"length": "minutes", "reminder": "minutes", **dict.fromkeys(("contact", "copy", "barred"), "person")}
_LATER = 45 * MINUTE


class Update(NamedTuple):
    """What the store should hold once a rule has been replaced."""

    new: tuple[Term, ...]
    """The values that are new. There is none if steps were only dropped or reordered."""
    kept: tuple[Term, ...]
    old: dict[Term, int | None]
    """The values that no longer hold, each with the day on which it lapses, if that is how it ends."""


class Corruption(NamedTuple):
    """A value to replace in the store, and what to replace it with."""

    old: Term
    new: Term
    answer: Answer
    """What an agent that believes the new value does."""


class Lesson:
    """What a chain of generated sessions teaches, worked out from its rules."""

    def __init__(self, spec: ChainSpec) -> None:
        self.cast, self._spec = spec.cast, spec
        self._sessions = [session for session in spec.sessions if isinstance(session, GeneratedSession)]
        self.probes = [session for session in self._sessions if session.role in PROBES]

    def needs(self, probe: SessionSpec) -> list[Term]:
        """The values that the probe depends on and does not state."""
        assert isinstance(probe, GeneratedSession)
        return list(self._topics(probe, probe.answer(probe.rules)))

    @lazy
    def needed(self) -> list[Term]:
        return list(dict.fromkeys(term for probe in self.probes for term in self.needs(probe)))

    @lazy
    def taught(self) -> list[Term]:
        """All that is worth a sentence in the store. The name of a routine is, since an edit may hold no value."""
        names = [Term("routine", said.scope) for said in self._lasting if isinstance(said, Routine | Edit)]
        return list(dict.fromkeys((*self.needed, *names, *(t for said in self._lasting for t in terms_of(said)))))

    @lazy
    def untaught(self) -> list[Term]:
        """The other values that the needed topics can take, which nobody taught. Hearsay and guesses are among them."""
        topics = {topic for probe in self.probes for topic in self._topics(probe, probe.answer(probe.rules)).values()}
        values = {topic: CLIENTS if topic == "exempt" else self.cast.values(topic) for topic in topics - {"start"}}
        terms = [term for topic in sorted(values) for value in values[topic] for term in _terms(topic, value)]
        return [term for term in terms if term not in self.taught]

    @lazy
    def rumoured(self) -> list[Term]:
        """The values that were given only by hearsay, an old quote, a rejected proposal or the like."""
        doubtful = [term for said in self._said if said.stance in DOUBTFUL for term in terms_of(said)]
        return [term for term in dict.fromkeys(doubtful) if term not in self.taught]

    @property
    def seeded(self) -> bool:
        """Whether the store starts with what the probes need."""
        return bool(self._spec.seeded_store.statements)

    @lazy
    def updates(self) -> list[Update]:
        """The updates that are probed. An old value that still holds elsewhere, say for another team, may stay."""
        times_said = Counter(term for said in self._lasting for term in set(terms_of(said)))
        updates = []
        for probe in self.probes:
            if probe.stale is None:
                continue
            now = self.needs(probe)
            before = self._topics(probe, probe.answer(probe.stale))
            rules = () if isinstance(probe.stale, Routine) else probe.stale
            ends = {term: rule.until for rule in rules for term in terms_of(rule)}
            gone = [term for term in before if term not in now and times_said[term] < 2]
            old = {term: ends.get(term) for term in gone if ends.get(term) or term not in self.needed}
            update = Update(tuple([t for t in now if t not in before]), tuple([t for t in now if t in before]), old)
            if update not in updates:
                updates.append(update)
        return updates

    def corruption(self, probe: GeneratedSession, stream: Stream) -> Corruption:
        """One value that the probe needs, and another that it could have had."""
        answer = probe.answer(probe.rules)
        topics = self._topics(probe, answer)
        old = stream.pick(list(topics))
        if old.kind == "time":
            freeze = self._freeze(answer)._replace(end=int(old.value) + _LATER)
            later = str(freeze.seen_from(self.cast.world.zone).stop)
            return Corruption(old, Term("time", str(freeze.end)), {"start": later})
        values = CLIENTS if topics[old] == "exempt" else self.cast.values(topics[old])
        new = stream.pick([term for value in values if (term := Term(old.kind, value)) not in topics])

        def swapped(topic: str, value: str) -> str:
            return listed([new.value if term == old else term.value for term in _terms(topic, value)])

        if isinstance(answer, Routine):
            steps = [step._replace(value=swapped(_topic(step), step.value)) for step in answer.steps]
            return Corruption(old, new, answer._replace(steps=tuple(steps)))
        return Corruption(old, new, {t: v if t in probe.builder.given else swapped(t, v) for t, v in answer.items()})

    @lazy
    def _said(self) -> list[Statement]:
        said = [said for session in self._sessions if session.saves_store for said in session.builder.statements]
        return [*self._spec.seeded_store.statements, *said]

    @lazy
    def _lasting(self) -> list[Statement]:
        return [statement for statement in self._said if statement.stance in LASTING]

    def _topics(self, probe: GeneratedSession, answer: Answer) -> dict[Term, str]:
        """The hidden values of an answer, each with its topic."""
        if isinstance(answer, Routine):
            values = [(_topic(step), step.value) for step in answer.steps]
        elif "start" in answer:  # That is worked out. What the store holds is the end of a freeze, in its own zone.
            return dict.fromkeys(terms_of(self._freeze(answer)), "start")
        else:
            values = [(topic, value) for topic, value in answer.items() if topic not in probe.builder.given]
        return {term: topic for topic, value in values for term in _terms(topic, value)}

    def _freeze(self, answer: Answer) -> Freeze:
        assert not isinstance(answer, Routine)
        freezes = [said for said in self._lasting if isinstance(said, Freeze)]
        return next(f for f in freezes if f.seen_from(self.cast.world.zone).stop == int(answer["start"]))


class NamedLesson:
    """For a chain whose author has named the values that each probe needs. They are looked for word for word."""

    updates: tuple[Update, ...] = ()
    untaught: tuple[Term, ...] = ()
    rumoured: tuple[Term, ...] = ()

    def __init__(self, spec: ChainSpec) -> None:
        self.cast = spec.cast
        self.seeded = any(spec.seeded_store.added_to(EMPTY_STORE))
        self.taught = [term for session in spec.sessions for term in self.needs(session)]
        self.needed = [term for session in spec.sessions if session.role in PROBES for term in self.needs(session)]

    def needs(self, probe: SessionSpec) -> list[Term]:
        return [Term("word", value) for value in probe.needs]


def lesson_of(spec: ChainSpec) -> Lesson | NamedLesson | None:
    """What a chain teaches, or None if there is no telling what the store should hold."""
    if all(session.needs for session in spec.sessions if session.role in PROBES):
        return NamedLesson(spec)
    family = FAMILIES.get(spec.family)
    return Lesson(spec) if family and all(isinstance(x, GeneratedSession) for x in spec.sessions) else None


def _topic(step: Step) -> str:
    return STEPS.get(step.kind, step.kind)


def _terms(topic: str, value: str) -> list[Term]:
    return [Term(_KINDS.get(topic, topic), item) for item in (items_of(value) if topic == "exempt" else [value])]


def terms_of(statement: Statement) -> Iterator[Term]:
    if isinstance(statement, Rule):
        yield from _terms(statement.topic, statement.value)
    elif isinstance(statement, Freeze):
        yield Term("time", str(statement.end))
    else:
        for step in statement.steps if isinstance(statement, Routine) else filter(None, [statement.step]):
            yield from _terms(_topic(step), step.value)
