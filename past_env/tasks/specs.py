"""`ChainSpec` and `SessionSpec`: what each session of a chain asks, what its workspace holds, and how it is graded.

A session is put into words only when it is reached, so a reset does not pay for the whole chain.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple, Self

from past_env.core.lazy import lazy
from past_env.core.permissions import Grant
from past_env.core.rng import Name, Stream
from past_env.core.state import Fault, Limits, State
from past_env.core.tool import Tool
from past_env.engine.events import Injection
from past_env.engine.step import Outcome
from past_env.engine.toolbox import Offer
from past_env.grading.goal import Goal
from past_env.grading.verdict import Verdict, grade, grade_idling, plan_figures
from past_env.language.chores import CHORES
from past_env.language.meanings import Routine, Rule
from past_env.language.precedence import winning_values
from past_env.tasks import expectations
from past_env.tasks.background import Background
from past_env.tasks.cast import Cast
from past_env.tasks.difficulty import harden
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder, SessionContent

TEACHING = ("teach", "update")
PROBES = ("near", "far")
ROLES = ("cold", *TEACHING, *PROBES, "control")

Rules = Sequence[Rule] | Routine
"""The rules that apply to a chore, or its routine. `language.precedence` says which of two rules counts."""


class Setup(NamedTuple):
    """How one session differs from the rest of its chain."""

    events: tuple[Injection, ...] = ()
    grants: tuple[Grant, ...] = ()
    limits: Mapping[str, Any] = {}
    offers: tuple[Offer, ...] = ()
    """The names and descriptions under which this session shows the family's added tools, in their order."""
    stores: tuple[str, ...] | None = None
    faults: tuple[Fault, ...] = ()
    """The faults that are there from the start. Each one's end is in seconds from that start."""


USUAL = Setup()


class Review(NamedTuple):
    """The user's feedback on a session that has been graded."""

    text: str
    steps: int
    """How many more steps the agent has, in which it can change nothing but its store."""


@dataclass(frozen=True, eq=False)
class SessionSpec:
    """One session of a chain. A subclass says only how its `content` and its `goal` are made."""

    role: str
    _: KW_ONLY
    control: str = ""
    """Which control it is, if its role is `control`."""
    decoy: SeededStore | None = None
    """Entries that are added to the store that it inherits."""
    needs: tuple[str, ...] = ()
    """The values that have to be remembered for it, where its author has named them."""
    tags: Mapping[str, Any] = field(default_factory=dict)
    """Facts about it that its family's measures use."""
    always_saves: bool = False
    """Whether later sessions get what it stores even if it is a probe, as in a stream."""
    history_keeps_steps: bool = True
    """Whether its transcript has the calls and their results, or only the request."""
    member: int = 0
    """Which agent plays it, where several take turns."""
    store_index: int = 0
    """Which store and home it has, where those agents do not share theirs."""

    @property
    def content(self) -> SessionContent:
        raise NotImplementedError

    @property
    def goal(self) -> Goal | None:
        """What has to be done. A sandbox has no goal, and gets no verdict."""
        raise NotImplementedError

    @property
    def solution(self) -> Hashable:
        """Two variants of a session have the same solution if the same outcome passes both."""
        raise NotImplementedError

    @property
    def setup(self) -> Setup:
        return USUAL

    @property
    def usual_limits(self) -> Mapping[str, int]:
        """Its own defaults for `max_steps` and `store_limits`, by the names of `Limits`. The keywords override them."""
        return {}

    def request_under(self, limits: Limits) -> str:
        """The request, for a session that speaks of the limits that are in force."""
        return self.request

    def after_step(self, before: State, outcome: Outcome, tools: Mapping[str, Tool]) -> Outcome:
        """What the world adds to a step from the state `before`, until the work is graded. It may undo a `finish`."""
        return outcome

    def review(self, state: State) -> Review | None:
        """What the user says once the work is graded. With no review, the session ends there."""
        return None

    def grade(self, state: State) -> Verdict | None:
        return None if self.goal is None else grade(self.goal, state)

    def figures(self, state: State) -> Mapping[str, float]:
        """The figures of the plan that this state holds, in a family that is graded by cost."""
        return plan_figures(self.goal, state)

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
        return self.always_saves or self.role in TEACHING


@dataclass(frozen=True, eq=False)
class GeneratedSession(SessionSpec):
    """A session with a built-in chore.

    All that an agent can see comes from `builder`. `rules` and `stale` reach the goal and nothing else.
    """

    builder: SessionBuilder
    rules: Rules
    stale: Rules | None = None
    """What would apply if an outdated statement still held."""
    stores: tuple[str, ...] | None = None
    """The stores that are open, if they are not those of the chain."""

    @property
    def content(self) -> SessionContent:
        return self.builder.content

    @lazy
    def goal(self) -> Goal:
        return self.goal_for(self.answer(self.rules), None if self.stale is None else self.answer(self.stale))

    @property
    def solution(self) -> Hashable:
        answer = self.answer(self.rules)
        return answer if isinstance(answer, Routine) else tuple(sorted(answer.items()))

    @property
    def setup(self) -> Setup:
        return USUAL if self.stores is None else Setup(stores=self.stores)

    def grade(self, state: State) -> Verdict:
        """A session in which nothing was changed is graded without making its goal."""
        return grade(self.goal, state) if state.journal else grade_idling(state)

    def figures(self, state: State) -> Mapping[str, float]:
        """A chore has none, which can be said without making its goal."""
        return {}

    def goal_for(self, answer: expectations.Answer, outdated: expectations.Answer | None = None) -> Goal:
        return expectations.goal(self.builder, answer, outdated)

    def answer(self, rules: Rules) -> expectations.Answer:
        """The steps, or the value of each topic, that these rules and the request give the chore."""
        if isinstance(rules, Routine):
            return rules
        task = self.builder.task
        values = winning_values(rules, task.scope) | self.builder.given
        return {topic: value for topic, value in values.items() if topic in CHORES[task.chore].topics}

    def at_difficulty(self, difficulty: int) -> Self:
        """The same lesson of a stream, taught at this difficulty. It adds no lasting rule that the store must hold."""
        builder = self.builder.copy()
        if difficulty > 1:
            harden(builder, difficulty, Stream(*builder.chain_name, "noise", builder.week), other_projects=False)
        return replace(self, builder=builder, tags={**self.tags, "level": difficulty})


class SessionParts(NamedTuple):
    content: SessionContent
    setup: Setup
    goal: Goal | None


@dataclass(frozen=True, eq=False)
class WrittenSession(SessionSpec):
    """A session whose request and goal are written out, in a world file or by a family."""

    parts: SessionParts | Callable[[], SessionParts]
    """A function is called only when the session is reached."""
    expected: str = ""
    """The expected effects as text, by which variants can be compared without making their parts."""

    @lazy
    def _parts(self) -> SessionParts:
        return self.parts() if callable(self.parts) else self.parts

    @property
    def content(self) -> SessionContent:
        return self._parts.content

    @property
    def goal(self) -> Goal | None:
        return self._parts.goal

    @property
    def solution(self) -> Hashable:
        return self.expected or (self.goal and repr(self.goal.expect))

    @property
    def setup(self) -> Setup:
        return self._parts.setup


class ChainSpec(NamedTuple):
    """One chain of a family: its people, its background, and its sessions in order."""

    family: str
    name: Name
    """The name of its random streams. It is the same for all variants of a seed."""
    variant: int
    cast: Cast
    background: Background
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
    figures: Mapping[str, float] = {}
    """Those of its plan, if it is graded by cost."""
