"""A chain: what each session asks, what its workspace holds, and how it is graded.

A session is put into words only when it is reached, so a reset does not pay for the whole chain.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from inspect import getdoc
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from past_env.core.lazy import lazy
from past_env.core.loading import Source
from past_env.core.permissions import Grant
from past_env.core.rng import Name
from past_env.core.state import Fault, State
from past_env.core.table import Table
from past_env.engine.events import Injection
from past_env.engine.toolbox import Offer
from past_env.grading.goal import Goal
from past_env.grading.verdict import Verdict, grade, grade_idling
from past_env.language.chores import CHORES
from past_env.language.meanings import Routine, Rule, values_of
from past_env.tasks import expectations
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder, SessionContent

if TYPE_CHECKING:
    from past_env.tasks.chain_builder import ChainBuilder

TEACHING = ("teach", "update")
PROBES = ("near", "far")
ROLES = ("cold", *TEACHING, *PROBES, "control")

Rules = Sequence[Rule] | Routine
"""What is in force. Of two rules on one topic, the later counts."""


class Setup(NamedTuple):
    """How one session differs from the rest of its chain."""

    events: tuple[Injection, ...] = ()
    grants: tuple[Grant, ...] = ()
    limits: Mapping[str, Any] = {}
    offers: tuple[Offer, ...] = ()
    """What stands in the places of the family's added tools."""
    stores: tuple[str, ...] | None = None
    faults: tuple[Fault, ...] = ()
    """Those that are there from the start. Their ends are in seconds from it."""


USUAL = Setup()


class SessionSpec:
    """What an environment needs of any session."""

    role: str
    control: str = ""
    """Which control it is, if its role is `control`."""
    decoy: SeededStore | None = None
    """What is added to the store that it inherits."""
    needs: tuple[str, ...] = ()
    """The values that have to be remembered for it, as an author has named them."""
    tags: Mapping[str, Any] = {}
    """What its family's measures go by."""
    setup = USUAL
    member = 0
    """Whose turn it is, where several agents take turns."""
    shelf = 0
    """Which store and home it has, where those agents do not share theirs."""

    @property
    def content(self) -> SessionContent:
        raise NotImplementedError

    @property
    def solution(self) -> Hashable:
        """Two variants of a session have the same solution if the same outcome passes both."""
        return None

    def grade(self, state: State) -> Verdict | None:
        return None

    @property
    def now(self) -> int:
        return self.content.now

    @property
    def request(self) -> str:
        return self.content.request

    @property
    def fixtures(self) -> Fixtures:
        return self.content.fixtures

    @property
    def corrections(self) -> tuple[str, ...]:
        return self.content.corrections

    @property
    def inherits(self) -> bool:
        """Whether it starts from the store as the teaching so far has left it."""
        return self.control not in ("shortcut", "no-store")

    @property
    def saves_store(self) -> bool:
        """Whether later sessions get what it stores."""
        return self.role in TEACHING


@dataclass(frozen=True)
class GeneratedSession(SessionSpec):
    """`rules` and `stale` reach the goal and nothing else. All that an agent can see comes from the scene."""

    role: str
    scene: SessionBuilder
    rules: Rules
    stale: Rules | None = None
    control: str = ""
    decoy: SeededStore | None = None
    needs: tuple[str, ...] = ()

    @property
    def content(self) -> SessionContent:
        return self.scene.content

    @property
    def solution(self) -> Hashable:
        answer = self.answer(self.rules)
        return answer if isinstance(answer, Routine) else tuple(sorted(answer.items()))

    def grade(self, state: State) -> Verdict:
        return grade(self.goal, state) if state.journal else grade_idling(state)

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


class Surroundings(Protocol):
    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        """A session's mail, calendar, files and chat. `before` is when the last session began, and how it ended."""


class ChainSpec(NamedTuple):
    family: str
    name: Name
    """What its public streams are named after. It is the same for all variants."""
    variant: int
    cast: Cast
    background: Surroundings
    sessions: tuple[SessionSpec, ...]
    stores: tuple[str, ...]
    seeded_store: SeededStore
    tools: tuple[str, ...] = ()
    """The added tools that its family opens."""


class SessionResult(NamedTuple):
    """One played session, as a family's measures see it."""

    role: str
    tags: Mapping[str, Any]
    passed: bool
    end: State


class Family(NamedTuple):
    name: str
    capability: str
    write: Callable[[Any], None] | None
    """Given a `ChainBuilder`."""
    stores: tuple[str, ...] = ("memory", "skills")
    tools: tuple[str, ...] = ()
    spec: Callable[..., ChainSpec] | None = None
    """In place of `write`, for a chain that is not one story."""
    about: str = ""
    exempt: Mapping[str, str] = {}
    """The gates that have no meaning for it, each with the reason."""
    measure: Callable[[Sequence[SessionResult]], Mapping[str, float | None]] | None = None
    """Figures of its own, from one chain."""
    source: Source | None = None
    """Where a user has defined it."""
    members: tuple[str, ...] = ()
    """The families that it is made of, if it is a stream."""

    def scripted(self, story: "ChainBuilder", around: Surroundings) -> ChainSpec:
        if self.spec:
            return self.spec(story, around)
        assert self.write
        self.write(story)
        told = (tuple(story.sessions), self.stores, story.seeded_store, self.tools)
        return ChainSpec(self.name, story._name, story.variant, story.cast, around, *told)

    @property
    def question(self) -> str:
        """What it tests: the first line of its docstring."""
        return (self.about or (self.write and getdoc(self.write)) or "").partition("\n")[0]
