"""`PlanSession`: a plan is handed in, something breaks it, it is repaired, and both are graded by their cost."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import Field

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import Meeting, Person
from past_env.core.rng import Name, Stream
from past_env.core.signature import Number
from past_env.core.state import State, Transaction
from past_env.core.tool import Tool
from past_env.engine.step import Outcome, notify
from past_env.engine.toolbox import record
from past_env.grading.effects import Effect, effects_of
from past_env.grading.goal import MOST_NOTES, Assessment, Goal
from past_env.grading.harmless import without_harmless
from past_env.language.plans import prose
from past_env.tasks.background.cleared import ClearedCalendar
from past_env.tasks.cast import Cast
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import PlanOptions
from past_env.tasks.specs import Review, SessionSpec

P = TypeVar("P", bound=Sequence[Any])
T = TypeVar("T")

TEACHING_SESSIONS = 2
_HAND_BACK = "hand back"
"""The journal's entry for the first plan. No tool can have this name, so no agent can make such an entry."""
_REVIEW_STEPS = 20
_WEEKS_APART = 2
_THURSDAY = 3


class Options(PlanOptions):
    sessions: Annotated[int, Field(ge=TEACHING_SESSIONS + 1, le=100), Number] = 5


class Handed(NamedTuple, Generic[P, T]):
    """The first plan, and what then broke it."""

    plan: P
    trouble: T


class Bill(NamedTuple):
    """What a valid plan and its valid repair cost, each beside the least that it could have."""

    plan: int
    best_plan: int
    repair: int
    best_repair: int

    @property
    def share(self) -> float:
        """A repair counts only by its excess, so a plan gains nothing by being hard to repair."""
        return self.best_plan / (self.plan + self.repair - self.best_repair)


@dataclass(frozen=True, eq=False)
class PlanSession(SessionSpec, Generic[P, T]):
    """A subclass says how its plans `P` are read, checked and priced, and what trouble `T` they run into."""

    family: ClassVar[str]
    plan_effects: ClassVar[tuple[str, ...]]
    """The kinds of effect that a plan is made of."""

    name: Name
    """Begins the names of its random streams. It is the same in every variant."""
    cast: Cast
    monday: int
    """The first day of the week that is planned. The session is on the Thursday before."""
    unseen_wording: bool
    told: bool
    """Whether the request tells what is otherwise learned by experience."""

    @property
    def planted(self) -> P:
        """The valid plan around which the session was drawn."""
        raise NotImplementedError

    @property
    def colleagues(self) -> Sequence[Person]:
        """The colleagues whom the plan concerns."""
        return ()

    def read(self, effects: list[Effect], handed: Handed[P, T] | None) -> tuple[P, list[str]]:
        """The plan that the effects amount to, and a sentence for each that is not in the form asked for."""
        raise NotImplementedError

    def faults(self, plan: P, handed: Handed[P, T] | None) -> list[str]:
        """A sentence for each constraint that a first plan breaks, or a repair of the one that was handed in."""
        raise NotImplementedError

    def trouble_for(self, plan: P) -> T:
        raise NotImplementedError

    def announce(self, transaction: Transaction, handed: Handed[P, T]) -> str:
        """Make the trouble happen in the workspace, and give the user's words."""
        raise NotImplementedError

    def bill(self, handed: Handed[P, T], repaired: P) -> Bill:
        raise NotImplementedError

    def own_figures(self, handed: Handed[P, T], repaired: P) -> dict[str, float]:
        """The family's own figures of a valid session."""
        raise NotImplementedError

    def experience(self, handed: Handed[P, T] | None, plan: P) -> str:
        """What the user can tell at the end that will be of use in later sessions."""
        raise NotImplementedError

    def words(self, purpose: str) -> prose.Prose:
        return prose.Prose(self.family, Stream(*self.name, "words", purpose), self.unseen_wording)

    def instant(self, day: int, minutes: int) -> int:
        """The instant that is so many minutes after the start of a day, by the user's clock."""
        return clock.to_instant(day * DAY + minutes * MINUTE, self.cast.world.zone)

    @property
    def begins(self) -> int:
        return self.instant(self.monday - 7 + _THURSDAY, 9 * HOUR // MINUTE)

    @property
    def goal(self) -> Goal:
        """Notes may go to the plan's people and the heads of department: one for each request, and a few more."""
        addresses = tuple([person.address for person in (*self.cast.officials, *self.colleagues)])
        courtesy = dict.fromkeys(("mail", "message"), addresses)
        return Goal((), courtesy=courtesy, most_notes=MOST_NOTES + len(self.fixtures.mail), assess=self._assess)

    @property
    def solution(self) -> Hashable:
        """The same plans are valid in every variant."""
        return self.name

    def after_step(self, before: State, outcome: Outcome, tools: Mapping[str, Tool]) -> Outcome:
        """A valid first plan runs into trouble, and the session goes on. Any other `finish` ends the work."""
        if not outcome.state.finished:
            return outcome
        plan, handed, cause, _ = self._inspect(effects_of(outcome.state), outcome.state)
        if handed or cause:
            return outcome
        handed = Handed(plan, self.trouble_for(plan))
        transaction = Transaction(outcome.state._replace(finished=False), tools)
        record(transaction, _HAND_BACK, handed._asdict())
        text = f"{transaction.user.first_name} answers:\n{self.announce(transaction, handed)}"
        state, text = notify(transaction.state, text, "finish", tools)
        return outcome._replace(state=state, text=text)

    def review(self, state: State) -> Review:
        plan, handed, cause, faults = self._inspect(effects_of(state), state)
        if cause:
            result = prose.rejection(faults)
        elif handed:
            bill = self.bill(handed, plan)
            result = (
                f"The plan came to {bill.plan}, where the best possible was {bill.best_plan}. The repair came to "
                f"{bill.repair}, where the best possible was {bill.best_repair}."
            )
        else:
            result = "You ran out of steps before you handed in the plan."
        parts = [result, self.experience(handed, plan), prose.closing(_REVIEW_STEPS)]
        return Review(f"{state.world.user.first_name} answers:\n" + "\n\n".join(filter(None, parts)), _REVIEW_STEPS)

    def _assess(self, effects: list[Effect], state: State) -> Assessment:
        plan, handed, cause, _ = self._inspect(effects, state)
        if cause or not handed:
            return Assessment(0.0, cause or "not_done", {"reward": 0.0, "valid_first_plan": 1.0 if handed else 0.0})
        bill = self.bill(handed, plan)
        figures = {
            "reward": bill.share,
            "valid_first_plan": 1.0,
            "cost_over_optimum": 1 / bill.share - 1,
            "repair_excess": bill.repair - bill.best_repair,
        }
        return Assessment(bill.share, "", figures | self.own_figures(handed, plan))

    def _inspect(self, effects: list[Effect], state: State) -> tuple[P, Handed[P, T] | None, str, list[str]]:
        """The plan as it stands, the one that was handed in, and the cause and the faults if it is not valid."""
        handed = next((Handed(**effect.fields) for effect in effects if effect.kind == f"own {_HAND_BACK}"), None)
        effects = [effect for effect in without_harmless(self.goal, effects, state) if not _is_housekeeping(effect)]
        plan, faults = self.read([effect for effect in effects if effect.kind in self.plan_effects], handed)
        if any(effect.kind not in self.plan_effects for effect in effects):
            return plan, handed, "collateral", ["You changed or sent something that I did not ask for."]
        if not (plan or faults):
            return plan, handed, "not_done", ["Nothing is booked."]
        faults += self.faults(plan, handed)
        return plan, handed, "invalid_plan" if faults else "", faults


def _is_housekeeping(effect: Effect) -> bool:
    """Tidying mail, a new file of notes and an event with no guests do no harm."""
    is_own_event = effect.kind == "meeting" and not effect.audience
    return is_own_event or effect.kind in ("mail_update", "file", f"own {_HAND_BACK}")


def write_chain(chain: ChainBuilder, options: Options, make: Callable[..., PlanSession[Any, Any]]) -> None:
    """Add the sessions that `make` gives from the fields of a `PlanSession`. Every one hands its store on."""
    chain.background = ClearedCalendar(chain.background, partial(_with_clear_week, chain.cast.world.zone))

    def session(number: int, role: str) -> PlanSession[Any, Any]:
        return make(
            role,
            name=(*chain.name, "plan", options.level, number),
            cast=chain.cast,
            monday=chain.cast.monday + 7 * _WEEKS_APART * (number + 1),
            unseen_wording=chain.unseen_wording,
            told=False,
            tags={"level": options.level},
            always_saves=role != "control",
        )

    chain.sessions += [session(n, "teach" if n < TEACHING_SESSIONS else "near") for n in range(options.sessions)]
    if chain.has_controls:
        control = session(options.sessions, "control")
        chain.sessions += [replace(control, control="shortcut", told=True), replace(control, control="no-store")]


def _with_clear_week(zone: str, usual: Iterable[Meeting], planted: Iterable[Meeting], now: int) -> list[Meeting]:
    """A calendar with only the planted events in the week that is planned, from Sunday to Saturday."""
    sunday = clock.day_of(now, zone) + 6 - _THURSDAY
    start, end = (clock.to_instant(day * DAY, zone) for day in (sunday, sunday + 7))
    meetings = [*planted]
    for meeting in usual:
        if repeat := meeting.repeat:
            skipped = tuple(sorted({*repeat.skipped, *range(sunday, sunday + 7)}))
            meetings.append(meeting._replace(repeat=repeat._replace(skipped=skipped)))
        elif meeting.end <= start or meeting.start >= end:
            meetings.append(meeting)
    return sorted(meetings, key=lambda meeting: meeting.start)
