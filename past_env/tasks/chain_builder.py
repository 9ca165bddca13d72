"""`ChainBuilder`, with which every family writes its chain."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import partial
from typing import Any

from past_env.core import clock
from past_env.core.errors import require_known
from past_env.core.rng import Name, Stream
from past_env.language import lexicon
from past_env.language.chores import CHORES
from past_env.language.meanings import DEFAULT, Routine, Rule, Step
from past_env.language.templates import Voice
from past_env.language.vocabulary import STEPS, TOPICS
from past_env.tasks.background import Background
from past_env.tasks.cast import Cast
from past_env.tasks.difficulty import harden
from past_env.tasks.entries.building import parts_from_keys
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder
from past_env.tasks.specs import ROLES, TEACHING, USUAL, GeneratedSession, Rules, SessionSpec, Setup, WrittenSession
from past_env.tasks.splits import (
    DRAWN_CHORES,
    HELD_OUT_CHORES,
    HELD_OUT_STEP,
    Names,
    TopicsAndChores,
    draw_topics_and_chores,
)
from past_env.tasks.writer import Writer

EVERYDAY_CHORES = [name for name, chore in CHORES.items() if all(topic in TOPICS for topic in chore.topics)]
"""The chores that need nothing but a value for each topic, or a routine."""

_ALL_TOPICS = tuple(dict.fromkeys(topic for chore in CHORES.values() for topic in (*TOPICS, *chore.topics)))
_WORK_ITEMS = 24
"""A chain takes two for each session."""
_WEEKS_LATER = {"near": 2, "far": 4}


class ChainBuilder:
    """Collects the sessions of one chain, and draws what they are about.

    It has two random streams. `public` draws the chores and all else that a probe shows, and is the same for every
    variant of a seed. `hidden` draws what has to be remembered, and nothing else.
    """

    def __init__(
        self,
        name: Name,
        variant: int,
        cast: Cast,
        background: Background,
        split: str,
        controls: bool = False,
        difficulty: int = 1,
        tools: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        """Begins the name of every random stream of this chain."""
        self.variant = variant
        self.cast = cast
        self.background = background
        self.split = split
        self.has_controls = controls
        self.difficulty = difficulty
        self.unseen_wording = split in ("ood-phrasing", "ood")
        self.unseen_pairs = split in ("ood-pairing", "ood")
        self.public = Stream(*name, "story")  # Released seeds depend on the names of the streams.
        self.hidden = Stream(*name, "hidden", variant)
        self.sessions: list[SessionSpec] = []
        self.seeded_store = self.new_store()
        """What the store holds when the chain begins."""
        self.hardened: list[GeneratedSession] = []
        """The teaching sessions that the difficulty applies to."""
        self.drawn_scopes: list[str] = []
        """The teams and routines that the family has drawn, which are the user's own work."""
        self._tools = tools
        self._work_items = self._first_work_items()
        self._unused: dict[str, list[str]] = {}
        self._defaults: dict[str, str] = {}
        self._week = 0
        self._next_sessions: dict[int, tuple[int, Stream]] = {}

    # What the chain is about

    def topics_and_chores(
        self, pivots: Names = TOPICS, fewest: int = 2, chores: Names = DRAWN_CHORES
    ) -> TopicsAndChores:
        """Two or three topics, one of them among `pivots`, and two chores that each depend on at least `fewest`."""
        return draw_topics_and_chores(self.public, pivots, self.unseen_pairs, fewest, chores)

    def chores_for(self, topic: str) -> list[str]:
        """A near and a far chore, of those that depend on this topic alone."""
        chores = [name for name in DRAWN_CHORES if CHORES[name].topics == (topic,)]
        fitting = self.public.shuffled([name for name in chores if (name in HELD_OUT_CHORES) == self.unseen_pairs])
        return [fitting[0], fitting[-1]]

    def about(self, title: str, gist: str) -> None:
        """From here on, every chore is about an item with this title and a number, such as `Ticket 214`."""
        gists = self.cast.grammar["chores"].get("numbered", {}).get(title, (gist,))
        numbers = self.public.some(range(101, 300), _WORK_ITEMS)
        self._work_items = [(f"{title} {number}", gists[number % len(gists)]) for number in numbers]

    def _first_work_items(self) -> list[tuple[str, str]]:
        """The titles that chores can have, each with what its record says."""
        data, real = self.cast.grammar["chores"], self.cast.real_titles
        if not real:
            return list(data["work_items"])
        items = zip(real, self.public.shuffled(data["any_matter"]), strict=False)
        return [*items, *self.public.some(data["work_items"], _WORK_ITEMS)][:_WORK_ITEMS]

    def projects(self, count: int) -> list[str]:
        return self.public.some(self.cast.project_scopes, count)

    def teams(self, count: int) -> list[str]:
        return self._draw_scopes("team", self.cast.grammar["firm"]["teams"], count)

    def routines(self, count: int) -> list[str]:
        return self._draw_scopes("routine", self.cast.grammar["firm"]["routines"], count)

    def _draw_scopes(self, kind: str, names: Sequence[str], count: int) -> list[str]:
        scopes = [f"the {name} {kind}" for name in self.public.some(names, count)]
        self.drawn_scopes += scopes
        return scopes

    def topic_of(self, task: ChoreSpec, but: str = "") -> str:
        """One of the topics that this task depends on."""
        return self.public.pick([t for t in task.topics if t in CHORES[task.chore].topics and t != but])

    def friday(self, week: int) -> int:
        """The Friday of a week of the chain. Teaching begins in week 1."""
        return self.cast.monday + 7 * week + 4

    def defaults(self, topics: Iterable[str], scope: str) -> list[Rule]:
        """The values that the workspace suggests. Call this before any hidden value is drawn: none will equal them."""
        self._defaults = {topic: self.public.pick(self.cast.values(topic)) for topic in topics}
        return [Rule(topic, value, scope, DEFAULT) for topic, value in self._defaults.items()]

    # What is hidden

    def value(self, topic: str) -> str:
        """A hidden value. None is drawn twice until all have been, so that a wrong rule never passes by luck."""
        if not self._unused.get(topic):
            self._unused[topic] = _without(self.cast.values(topic), self._defaults.get(topic))
        return self.hidden.take(self._unused[topic])

    def rule(self, topic: str, scope: str = "", stance: str = "standing", until: int | None = None) -> Rule:
        return Rule(topic, self.value(topic), scope, stance, until)

    def rules(self, topics: Iterable[str], scope: str = "", stance: str = "standing") -> dict[str, Rule]:
        return {topic: self.rule(topic, scope, stance) for topic in topics}

    def rival(self, rule: Rule, **changes: Any) -> Rule:
        """The rule with another value."""
        return rule._replace(value=self.hidden.pick(_without(self.cast.values(rule.topic), rule.value)), **changes)

    def step(self, kind: str) -> Step:
        return Step(kind, self.value(STEPS.get(kind, kind)))

    def routine(self, scope: str, length: int, having: Sequence[str] = (), stance: str = "standing") -> Routine:
        """A routine with a step of each kind in `having`, and steps of other kinds up to its length."""
        kinds = [*having]
        if self.unseen_pairs and HELD_OUT_STEP not in kinds:
            kinds.append(HELD_OUT_STEP)
        kinds += self.hidden.some([kind for kind in STEPS if kind not in kinds], length - len(kinds))
        kinds = self.hidden.shuffled(kinds)
        first = next(kind for kind in kinds if (kind == HELD_OUT_STEP) == self.unseen_pairs)
        kinds.remove(first)
        return Routine(scope, tuple([self.step(kind) for kind in (first, *kinds)]), stance)

    def kinds_to_edit(self, count: int) -> list[str]:
        """Kinds of step that an update may change. The held-out kind is among them only in its own splits."""
        kinds = self.hidden.some([kind for kind in STEPS if kind != HELD_OUT_STEP], count)
        return [HELD_OUT_STEP, *kinds[1:]] if self.unseen_pairs else kinds

    def noise(self) -> Stream:
        """A stream for the next session's noise, whose draws shift nothing else."""
        return Stream(*self.name, "noise", len(self.sessions))

    def new_store(self) -> SeededStore:
        """An empty set of store entries, such as a control adds to what it inherits."""
        return SeededStore(self.cast, self.name, self.unseen_wording)

    # Sessions with a built-in chore

    def session(self, task: ChoreSpec, weeks_later: int = 1) -> SessionBuilder:
        """Begin the next session. Say what is told in it, and then pass it to `add`."""
        self._week += weeks_later
        return self.session_in(self._week, task)

    def session_in(self, week: int, task: ChoreSpec) -> SessionBuilder:
        require_known("chore", task.chore, CHORES)
        for topic in task.topics:
            require_known("topic", topic, _ALL_TOPICS)
        work_item = self.public.take(self._work_items)
        document, _ = self.public.take(self._work_items)
        return SessionBuilder(self.cast, self.name, self.unseen_wording, week, task, work_item, document)

    def add(self, role: str, session: SessionBuilder, rules: Rules, stale: Rules | None = None) -> None:
        """Add a session whose chore has to be done by `rules`. One that teaches is made as hard as the difficulty."""
        require_known("role", role, ROLES)
        spec = GeneratedSession(role, session, rules, stale)
        if role in TEACHING and self.difficulty > 1:
            harden(session, self.difficulty, self.noise())
            self.hardened.append(spec)
        self.sessions.append(spec)

    def probe(self, role: str, task: ChoreSpec, rules: Rules, outdated: Rule | Routine | None = None) -> None:
        """Add a `near` or `far` session, which says nothing of the rules. Following `outdated` counts as stale."""
        require_known("role of a probe", role, _WEEKS_LATER)
        self.add(role, self.session(task, _WEEKS_LATER[role]), rules, stale_rules(rules, outdated))

    def add_chore(self, role: str, name: str, scope: str, saying: str = "", **values: object) -> None:
        """Add a session in one call: a chore to be done with these values, and words that the user adds to it."""
        require_known("role", role, ROLES)
        require_known("chore", name, [chore for chore in EVERYDAY_CHORES if CHORES[chore].topics])
        rules = [Rule(topic, str(value), scope) for topic, value in values.items()]
        for rule in rules:
            require_known(f"topic of {name}", rule.topic, CHORES[name].topics)
            require_known(rule.topic, rule.value, self.cast.values(rule.topic))
        session = self.session(ChoreSpec(name, scope, tuple(values))).saying(saying)
        self.sessions.append(GeneratedSession(role, session, rules, needs=tuple([rule.value for rule in rules])))

    # Sessions whose request and goal are written out

    @property
    def today(self) -> date:
        """The day of the next written session, which begins at nine. Such sessions are a week apart."""
        weekday, _ = self._next_session()
        return clock.to_date(self.cast.monday + 7 * (self._week + 1) + weekday)

    def say(self, wording: lexicon.Wording, /, **slots: object) -> str:
        """One phrasing of a fact or a chore, with its slots filled in."""
        lexicon.register(wording)  # A family may make one as it runs, where registering the family cannot find it.
        _, words = self._next_session()
        return wording.say(Voice(words, self.unseen_wording), slots)

    def prose(self, *sentences: str) -> str:
        """The sentences in random order among small talk, so that no position marks those that count."""
        _, words = self._next_session()
        return " ".join(words.shuffled([*sentences, *Writer(self.cast, words).small_talk(2)]))

    def add_written(
        self,
        role: str,
        request: str,
        expect: Any,
        *,
        needs: Iterable[object] = (),
        setup: Setup = USUAL,
        tags: Mapping[str, Any] = {},
        **keys: Any,
    ) -> None:
        """Add a session that is given by the keys of a session in a world file. `setup` adds offers and faults."""
        require_known("role", role, ROLES)
        entry = {"role": role, "request": request, "expect": expect, "time": datetime.combine(self.today, time(9))}
        where = f"Session {len(self.sessions)} of {self.name[1]}"
        parts = partial(parts_from_keys, entry | keys, self.cast.world, self._tools, setup, where)
        needed = tuple(map(str, [needs] if isinstance(needs, str | int) else needs))
        if self.has_controls or role not in ("cold", "control"):
            control = keys.get("control", "")
            self.sessions.append(WrittenSession(role, parts, repr(expect), control=control, needs=needed, tags=tags))
        self._week += 1

    def _next_session(self) -> tuple[int, Stream]:
        """Its weekday, and a stream for its words alone, so that how much one session says cannot shift the next."""
        if self._week not in self._next_sessions:
            words = Stream(*self.name, "words", self._week)
            self._next_sessions[self._week] = words.between(0, 3), words
        return self._next_sessions[self._week]


def _without(values: Sequence[str], unwanted: str | None) -> list[str]:
    others = list(values)
    if unwanted in others:
        others.remove(unwanted)
    return others


def stale_rules(rules: Rules, outdated: Rule | Routine | None) -> Rules | None:
    """What would apply if the outdated statement still held, in place of every rule on its topic."""
    if isinstance(outdated, Rule) and not isinstance(rules, Routine):
        return [outdated if rule.topic == outdated.topic else rule for rule in (*rules, outdated)]
    return outdated if isinstance(outdated, Routine) else None
