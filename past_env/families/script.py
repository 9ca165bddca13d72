"""A chain: what each session asks, what its workspace holds, and how it is graded.

A session is put into words only when it is reached, so a reset does not pay for the whole chain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from past_env.core.lazy import lazy
from past_env.core.streams import Name
from past_env.engine.goals import Goal
from past_env.families import expectations
from past_env.families.background import Background
from past_env.families.backstory import Backstory
from past_env.families.cast import Cast
from past_env.families.jobs import Planted
from past_env.families.scene import Scene
from past_env.language.chores import CHORES
from past_env.language.meanings import Routine, Rule, values_of

TEACHING = ("teach", "update")
PROBES = ("near", "far")

Rules = Sequence[Rule] | Routine
"""What is in force. Of two rules on one topic, the later counts."""


@dataclass(frozen=True)
class Session:
    """`rules` and `stale` reach the goal and nothing else. All that an agent can see comes from the scene."""

    role: str
    scene: Scene
    rules: Rules
    stale: Rules | None = None
    control: str = ""
    """Which control it is, if its role is `control`."""
    decoy: Backstory | None = None
    """What is added to the store that it inherits."""

    @property
    def now(self) -> int:
        return self.scene.staged.now

    @property
    def request(self) -> str:
        return self.scene.staged.request

    @property
    def planted(self) -> Planted:
        return self.scene.staged.planted

    @property
    def corrections(self) -> tuple[str, ...]:
        return self.scene.staged.corrections

    @property
    def inherits(self) -> bool:
        """Whether it starts from the store as the teaching so far has left it."""
        return self.control not in ("shortcut", "no-store")

    @property
    def bequeaths(self) -> bool:
        """Whether later sessions get what it stores."""
        return self.role in TEACHING

    @lazy
    def goal(self) -> Goal:
        return self.goal_for(self.answer(self.rules), None if self.stale is None else self.answer(self.stale))

    def goal_for(self, answer: expectations.Answer, outdated: expectations.Answer | None = None) -> Goal:
        return expectations.goal(self.scene.job, self.scene.cast, answer, outdated, self.scene.given)

    def answer(self, rules: Rules) -> expectations.Answer:
        if isinstance(rules, Routine):
            return rules
        topics = CHORES[self.scene.task.chore].topics
        return {topic: value for topic, value in (values_of(rules) | self.scene.given).items() if topic in topics}


class Script(NamedTuple):
    family: str
    name: Name
    """What its public streams are named after. It is the same for all variants."""
    variant: int
    cast: Cast
    background: Background
    sessions: tuple[Session, ...]
    stores: tuple[str, ...]
    backstory: Backstory
