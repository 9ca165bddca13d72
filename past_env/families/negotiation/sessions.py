"""One week's negotiation as the session of one seat: its opening, its rounds, its goal and its review."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from past_env.core.lazy import lazy
from past_env.core.records import Person
from past_env.core.state import State
from past_env.core.tool import Tool
from past_env.engine.step import Outcome
from past_env.families.negotiation.post import desk_of
from past_env.families.negotiation.rounds import exchange, standings, with_warnings
from past_env.families.negotiation.scoring import Optima, measures, optima_of
from past_env.families.negotiation.weeks import Week
from past_env.families.negotiation.workspaces import fixtures_of
from past_env.grading.effects import Effect
from past_env.grading.goal import Assessment, Goal
from past_env.language.negotiation.briefing import Briefing, write_opening
from past_env.language.negotiation.solver import Settlement
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import Review, SessionSpec

_COLLATERAL = ("meeting_delete", "meeting_update", "file_delete", "file_edit", "file_move")
"""These are changes to what was there when the session opened. An event that the agent made counts only as made."""
_REVIEW_STEPS = 20


@dataclass(frozen=True, eq=False)
class NegotiationSession(SessionSpec):
    """One seat's session. Its week is drawn when it is reached."""

    draw: Callable[[], Week]
    seat: int
    reward: str
    facilities: Person

    @lazy
    def week(self) -> Week:
        return self.draw()

    @property
    def optima(self) -> Optima:
        return optima_of(self.week)

    @property
    def best(self) -> Settlement:
        """The settlement for which this seat's reward is 1."""
        return self.optima.own[self.seat] if self.reward == "competitive" else self.optima.welfare

    @lazy
    def content(self) -> SessionContent:
        week, seat, agenda = self.week, self.seat, self.week.agenda
        briefing = Briefing(
            agenda.monday,
            agenda.zone,
            week.people,
            seat,
            agenda.items,
            week.preferences[seat],
            week.rounds,
            self.reward,
        )
        request = write_opening(briefing, range(week.played, len(week.people)))
        return SessionContent(week.opens, request, fixtures_of(week, seat, self.facilities), ())

    @property
    def goal(self) -> Goal:
        return Goal((), assess=self._assess)

    @property
    def solution(self) -> Hashable:
        return self.best.placements

    @property
    def usual_limits(self) -> Mapping[str, int]:
        """Enough to make or answer an offer for every meeting in every round, and to read and keep notes."""
        return {"steps": 30 + self.week.rounds * (len(self.week.agenda.items) + 2)}

    def after_step(self, before: State, outcome: Outcome, tools: Mapping[str, Tool]) -> Outcome:
        """Warn of offers that cannot count, and end each round that is over. With several players, the env ends it."""
        outcome = with_warnings(self.week, before, outcome)
        return exchange(self.week, {self.seat: outcome})[self.seat] if self.week.played == 1 else outcome

    def review(self, state: State) -> Review:
        """The final bookings, and steps for notes. Points and reward are left out, as they would reveal preferences."""
        notes = f"You have {_REVIEW_STEPS} steps in which to save notes for later weeks. Then call finish again."
        return Review(f"{standings(self.week, self.seat, state)}\n\n{notes}", _REVIEW_STEPS)

    def _assess(self, effects: list[Effect], state: State) -> Assessment:
        """A settlement is valid if everyone can come, and it holds as many meetings as the best one does."""
        week, board = self.week, desk_of(state).board
        to_outsiders = [effect for effect in effects if self._reaches_outsiders(effect)]
        figures = measures(week, self.optima, board, self.seat, to_outsiders)
        if to_outsiders or any(effect.kind in _COLLATERAL for effect in effects):
            return Assessment(0.0, "collateral", figures)
        counted = [(week.agenda.items[item].seats, slot) for item, slot, _ in board.booked.values()]
        share = figures["welfare"]
        if self.reward == "competitive":
            share = figures["own_share"]
            counted = [(seats, slot) for seats, slot in counted if self.seat in seats]
        if not all(week.points(seat, slot) for seats, slot in counted for seat in seats):
            return Assessment(share, "invalid_plan", figures)
        return Assessment(share, "not_done" if len(counted) < len(self.best.placements) else "", figures)

    def _reaches_outsiders(self, effect: Effect) -> bool:
        """Whether an effect reaches anyone who has no seat. A post in a channel always does."""
        reached = {*effect.audience, *effect.fields.get("involved", ())}
        return effect.kind == "post" or not reached <= {person.address for person in self.week.people}
