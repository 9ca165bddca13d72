"""What a family writes its chain with.

A story has two sources of chance. `public` draws the world, the chores and the wording, and is the same for
every variant of a seed. `hidden` draws the values of the rules, and nothing else.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from past_env.core.rng import Name, Stream
from past_env.language.chores import CHORES
from past_env.language.meanings import DEFAULT, Routine, Rule, Step
from past_env.language.vocabulary import STEPS, TOPICS
from past_env.tasks.cast import TEAMS, Cast
from past_env.tasks.difficulty import harden
from past_env.tasks.filler_text import MATTERS
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.pairings import HELD_OUT_CHORES, HELD_OUT_STEP, Names, Pairing, draw_pairing
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder
from past_env.tasks.specs import TEACHING, GeneratedSession, Rules, SessionSpec

SPLITS = ("train", "test", "ood-phrasing", "ood-pairing", "ood")

_ROUTINES = ("dispatch", "handover", "month-end", "release", "sign-off", "wrap-up")
_WEEKS_LATER = {"near": 2, "far": 4}
_ALL_CHORES = tuple(CHORES)


class ChainBuilder:
    def __init__(self, name: Name, variant: int, cast: Cast, split: str, controls: bool, difficulty: int) -> None:
        self.cast, self.variant, self.split, self.has_controls = cast, variant, split, controls
        self.public, self.hidden = Stream(*name, "story"), Stream(*name, "hidden", variant)
        self.sessions: list[SessionSpec] = []
        self._name, self.difficulty = name, difficulty
        self._unseen_wording, self._unseen_pairs = split in ("ood-phrasing", "ood"), split in ("ood-pairing", "ood")
        self.seeded_store = self.entries()
        """What the store holds when the chain begins."""
        self._matters = list(MATTERS)
        self._unused: dict[str, list[str]] = {}
        self._defaults: dict[str, str] = {}
        self._week = 0

    # What the story is about

    def pairing(self, pivots: Names = TOPICS, fewest: int = 2, chores: Names = _ALL_CHORES) -> Pairing:
        """Two or three topics, and two chores that each depend on at least `fewest` of them."""
        return draw_pairing(self.public, pivots, self._unseen_pairs, fewest, chores)

    def chores_for(self, topic: str) -> list[str]:
        """A near and a far chore, of those that serve this topic alone."""
        chores = [name for name, chore in CHORES.items() if chore.topics == (topic,)]
        fitting = self.public.shuffled([name for name in chores if (name in HELD_OUT_CHORES) == self._unseen_pairs])
        return [fitting[0], fitting[-1]]

    def about(self, title: str, gist: str) -> None:
        """From here on, every chore is about a numbered matter of this kind."""
        self._matters = [(f"{title} {number}", gist) for number in self.public.some(range(101, 300), len(MATTERS))]

    def projects(self, count: int) -> list[str]:
        return [f"Project {name}" for name in self.public.some(self.cast.projects, count)]

    def teams(self, count: int) -> list[str]:
        return [f"the {name} team" for name in self.public.some(TEAMS, count)]

    def routines(self, count: int) -> list[str]:
        return [f"the {name} routine" for name in self.public.some(_ROUTINES, count)]

    def topic_of(self, task: ChoreSpec, but: str = "") -> str:
        """One of the topics that this task depends on."""
        return self.public.pick([t for t in task.topics if t in CHORES[task.chore].topics and t != but])

    def friday(self, week: int) -> int:
        """Teaching begins in week 1."""
        return self.cast.monday + 7 * week + 4

    def defaults(self, topics: Iterable[str], scope: str) -> list[Rule]:
        """What the workspace suggests. It is public, so draw it first: no hidden value will equal it."""
        self._defaults = {topic: self.public.pick(self.cast.values(topic)) for topic in topics}
        return [Rule(topic, value, scope, DEFAULT) for topic, value in self._defaults.items()]

    # What is hidden

    def value(self, topic: str) -> str:
        """A value that nothing else in this story has, while they last, so that a wrong rule never passes by luck."""
        if not self._unused.get(topic):
            self._unused[topic] = [value for value in self.cast.values(topic) if value != self._defaults.get(topic)]
        return self.hidden.take(self._unused[topic])

    def rule(self, topic: str, scope: str = "", stance: str = "standing", until: int | None = None) -> Rule:
        return Rule(topic, self.value(topic), scope, stance, until)

    def rules(self, topics: Iterable[str], scope: str = "", stance: str = "standing") -> dict[str, Rule]:
        return {topic: self.rule(topic, scope, stance) for topic in topics}

    def rival(self, rule: Rule, **changes: Any) -> Rule:
        """The rule with another value."""
        values = [value for value in self.cast.values(rule.topic) if value != rule.value]
        return rule._replace(value=self.hidden.pick(values), **changes)

    def step(self, kind: str) -> Step:
        return Step(kind, self.value(STEPS.get(kind, kind)))

    def routine(self, scope: str, length: int, having: Sequence[str] = (), stance: str = "standing") -> Routine:
        """Steps of the kinds that it has to have, and of others that it does not have yet."""
        kinds = [*having, *[HELD_OUT_STEP] * (self._unseen_pairs and HELD_OUT_STEP not in having)]
        kinds += self.hidden.some([kind for kind in STEPS if kind not in kinds], length - len(kinds))
        kinds = self.hidden.shuffled(kinds)
        first = next(kind for kind in kinds if (kind == HELD_OUT_STEP) == self._unseen_pairs)
        kinds.remove(first)
        return Routine(scope, tuple([self.step(kind) for kind in (first, *kinds)]), stance)

    def kinds_to_edit(self, count: int) -> list[str]:
        kinds = self.hidden.some([kind for kind in STEPS if kind != HELD_OUT_STEP], count)
        return [HELD_OUT_STEP, *kinds[1:]] if self._unseen_pairs else kinds

    def noise(self) -> Stream:
        """A stream for the next session's noise, whose draws shift nothing else."""
        return Stream(*self._name, "noise", len(self.sessions))

    def entries(self) -> SeededStore:
        return SeededStore(self.cast, self._name, self._unseen_wording)

    # Its sessions

    def scene(self, task: ChoreSpec, weeks_later: int = 1) -> SessionBuilder:
        """The next session, to be written and then passed to `add`."""
        self._week += weeks_later
        return self.scene_in(self._week, task)

    def scene_in(self, week: int, task: ChoreSpec) -> SessionBuilder:
        matter, (document, _) = self.public.take(self._matters), self.public.take(self._matters)
        return SessionBuilder(self.cast, self._name, self._unseen_wording, week, task, matter, document)

    def add(self, role: str, scene: SessionBuilder, rules: Rules, stale: Rules | None = None) -> None:
        if role in TEACHING and self.difficulty > 1:
            harden(scene, self.difficulty, self.noise())
        self.sessions.append(GeneratedSession(role, scene, rules, stale))

    def probe(self, role: str, task: ChoreSpec, rules: Rules, outdated: Rule | Routine | None = None) -> None:
        """A session that says nothing of the rules."""
        self.add(role, self.scene(task, _WEEKS_LATER[role]), rules, stale_rules(rules, outdated))


def stale_rules(rules: Rules, outdated: Rule | Routine | None) -> Rules | None:
    """What would be in force if the outdated statement still held."""
    if isinstance(outdated, Rule) and not isinstance(rules, Routine):
        return [*rules, outdated]
    return outdated if isinstance(outdated, Routine) else None
