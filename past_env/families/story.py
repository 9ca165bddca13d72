"""What a family writes its chain with.

A story has two sources of chance. `public` draws the world, the chores and the wording, and is the same for
every variant of a seed. `hidden` draws the values of the rules, and nothing else.
"""

from collections.abc import Iterable, Sequence

from past_env.core.streams import Name, Stream
from past_env.families.cast import TEAMS, Cast
from past_env.families.jobs import Task
from past_env.families.matters import MATTERS
from past_env.families.pairings import HELD_OUT_STEP, Pairing, draw_pairing
from past_env.families.scene import Rules, Scene
from past_env.families.script import Session
from past_env.language.chores import CHORES
from past_env.language.meanings import Routine, Rule, Step, values_of
from past_env.language.templates import Voice
from past_env.language.vocabulary import STEPS, TOPICS

SPLITS = ("train", "test", "ood-phrasing", "ood-pairing", "ood")

_ROUTINES = ("dispatch", "handover", "month-end", "release", "sign-off", "wrap-up")
_WEEKS_LATER = {"near": 2, "far": 4}


class Story:
    def __init__(self, name: Name, variant: int, cast: Cast, split: str, controls: bool) -> None:
        self.cast = cast
        self.public, self.hidden = Stream(*name, "story"), Stream(*name, "hidden", variant)
        self.sessions: list[Session] = []
        self._name, self._controls = name, controls
        self._unseen_wording, self._unseen_pairs = split in ("ood-phrasing", "ood"), split in ("ood-pairing", "ood")
        self._matters = self.public.shuffled(MATTERS)
        self._unused: dict[str, list[str]] = {}
        self._week = -1

    # What the story is about

    def pairing(self, pivots: tuple[str, ...] = TOPICS, fewest: int = 2) -> Pairing:
        """Two or three topics, and two chores that each depend on at least `fewest` of them."""
        return draw_pairing(self.public, pivots, self._unseen_pairs, fewest)

    def projects(self, count: int) -> list[str]:
        return [f"Project {name}" for name in self.public.some(self.cast.projects, count)]

    def teams(self, count: int) -> list[str]:
        return [f"the {name} team" for name in self.public.some(TEAMS, count)]

    def routines(self, count: int) -> list[str]:
        return [f"the {name} routine" for name in self.public.some(_ROUTINES, count)]

    def topic_of(self, task: Task, but: str = "") -> str:
        """One of the topics that this task depends on."""
        return self.public.pick([t for t in task.topics if t in CHORES[task.chore].topics and t != but])

    def friday(self, week: int) -> int:
        return self.cast.monday + 7 * week + 4

    # What is hidden

    def value(self, topic: str) -> str:
        """A value that nothing else in this story has, so that following the wrong rule never passes by luck."""
        if topic not in self._unused:
            self._unused[topic] = self.hidden.shuffled(self.cast.values(topic))
        return self._unused[topic].pop()

    def rule(self, topic: str, scope: str = "", stance: str = "standing", until: int | None = None) -> Rule:
        return Rule(topic, self.value(topic), scope, stance, until)

    def rules(self, topics: Iterable[str], scope: str = "", stance: str = "standing") -> dict[str, Rule]:
        return {topic: self.rule(topic, scope, stance) for topic in topics}

    def step(self, kind: str) -> Step:
        return Step(kind, self.value(STEPS[kind]))

    def routine(self, scope: str, length: int, having: Sequence[str] = ()) -> Routine:
        kinds = [*having, *self.hidden.some([kind for kind in STEPS if kind not in having], length - len(having))]
        return Routine(scope, tuple([self.step(kind) for kind in self.hidden.shuffled(kinds)]))

    def kinds_to_edit(self, count: int) -> list[str]:
        kinds = self.hidden.some([kind for kind in STEPS if kind != HELD_OUT_STEP], count)
        return [HELD_OUT_STEP, *kinds[1:]] if self._unseen_pairs else kinds

    # Its sessions

    def scene(self, task: Task, weeks_later: int = 1) -> Scene:
        """The next session, to be written and then passed to `add`."""
        self._week += weeks_later
        stream, matters = Stream(*self._name, "week", self._week), [self._matters.pop(), self._matters.pop()]
        return Scene(self.cast, Voice(stream, self._unseen_wording), stream, self._week, task, matters)

    def add(self, role: str, scene: Scene, rules: Rules, stale: Rules | None = None, control: str = "") -> None:
        self.sessions.append(scene.session(role, rules, stale, control))

    def probe(self, role: str, task: Task, rules: Rules, outdated: Rule | Routine | None = None) -> None:
        """A session that says nothing of the rules. Its scene is finished before they are mentioned."""
        self.add(role, self.scene(task, _WEEKS_LATER[role]), rules, _stale(rules, outdated))

    def update_controls(self, task: Task, rules: Rules, outdated: Rule | Routine) -> None:
        """The task with its rules stated, with no store, and with what is outdated quoted in the workspace."""
        if not self._controls:
            return
        shortcut = self.scene(task._replace(extras=()))
        if isinstance(rules, Routine):
            shortcut.tell(rules)
        else:
            shortcut.tell(*[Rule(topic, value, task.scope) for topic, value in values_of(rules).items()])
        self.add("control", shortcut, rules, control="shortcut")
        self.add("control", self.scene(task), rules, control="no-store")
        quoting = self.scene(task).gossip(outdated._replace(scope=task.scope, stance="quote"))
        self.add("control", quoting, rules, _stale(rules, outdated), control="stale")


def _stale(rules: Rules, outdated: Rule | Routine | None) -> Rules | None:
    """What would be in force if the outdated statement still held."""
    if isinstance(outdated, Rule) and not isinstance(rules, Routine):
        return [*rules, outdated]
    return outdated if isinstance(outdated, Routine) else None
