"""A session of the apprentice suite: its opening, its goal, and the feedback after its first `finish`."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from math import isnan

import numpy as np

from past_env.core import clock
from past_env.core.lazy import lazy
from past_env.core.state import Limits, State
from past_env.families.apprentice import generator
from past_env.families.apprentice.caseloads import Caseload
from past_env.families.apprentice.generator import UNTOLD, Recipe
from past_env.families.apprentice.policy import VETO
from past_env.families.apprentice.policy_data import as_stated
from past_env.grading.checks import Check, Expect
from past_env.grading.effects import Effect
from past_env.grading.expectation import Mark
from past_env.grading.goal import Credit, Goal
from past_env.grading.verdict import case_results
from past_env.language.apprentice import briefing, stated_policy
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import Review, SessionSpec

_USUAL = Limits()


@dataclass(frozen=True, eq=False)
class CaseSession(SessionSpec):
    """A batch of cases.

    Its `tags` have the number of `cases`, whether the policy has just `drifted`, and a digest of the `setting`.
    """

    recipe: Recipe
    drawn: generator.Session
    """The session as arrays, in a batch of one chain."""
    caseload: Caseload
    told: bool = False
    """Whether the request states the policy. No feedback comes then."""

    @lazy
    def content(self) -> SessionContent:
        caseload, dials = self.caseload, self.recipe.dials
        until = clock.to_date(caseload.last_day).isoformat()
        task = briefing.task(caseload.job, dials.cases, caseload.answers, dials.attributes, until)
        if self.told:
            terms = stated_policy.write(caseload.job, as_stated(self.drawn.policy), caseload.answers)
        else:
            given = self.recipe.policy
            vetoes = dials.vetoes > 0 if given is None else bool((given.outcomes == VETO).any())
            terms = briefing.terms_of_learning(caseload.job, dials.feedback, dials.overrides, dials.drift, vetoes)
        return SessionContent(caseload.now, f"{task}\n\n{terms}", caseload.fixtures, ())

    @lazy
    def goal(self) -> Goal:
        caseload = self.caseload
        gives = partial(_gives, caseload)
        expect = [
            Expect(caseload.kind, (Check(gives, "", answer, hidden=True),), audience=2, case=number)
            for number, answer in zip(caseload.numbers, self.drawn.right[0].tolist(), strict=True)
        ]
        colleagues = tuple(person.address for team in caseload.office.staff for person in team)
        colleagues += tuple(person.address for person in caseload.office.cast.colleagues)
        courtesy = {"mail": colleagues, "message": colleagues}
        return Goal(
            tuple(expect), caseload.harmless, credit=Credit.PER_CASE, courtesy=courtesy, case_of=caseload.case_of
        )

    @lazy
    def chance(self) -> float | None:
        """The share of these cases that the best policy with no memory can expect, unless the policy can be known."""
        if self.told:
            return None
        share = float(generator.chance(self.recipe, self.drawn)[0])
        return None if isnan(share) else share

    @property
    def solution(self) -> Hashable:
        return tuple(self.drawn.right[0].tolist())

    @property
    def usual_limits(self) -> Mapping[str, int]:
        """Up to half of the store's room is skills, and the rest is notes."""
        dials = self.recipe.dials
        skills = dials.room // (2 * _USUAL.skill_chars)
        notes = (dials.room - skills * _USUAL.skill_chars) // _USUAL.note_chars
        return {"steps": 4 * dials.cases + 40, "notes": notes, "skills": skills}

    def request_under(self, limits: Limits) -> str:
        return self.request if self.told else f"{self.request}\n\n{briefing.room(limits)}"

    def answers_in(self, state: State) -> list[int]:
        """The answer that each case was given, or `UNTOLD` if it has none or several."""
        caseload = self.caseload
        tries = [result.answers for result in case_results(self.goal, state)]
        return [
            caseload.answer_of(effects[0]) if len(effects) == 1 and effects[0].kind == caseload.kind else UNTOLD
            for effects in tries
        ]

    def review(self, state: State) -> Review | None:
        if self.told:
            return None
        caseload = self.caseload
        corrections, verdicts, agreed = generator.feedback(self.recipe, self.drawn, np.array([self.answers_in(state)]))
        names = caseload.answers
        outcomes = [
            briefing.Outcome(number, bool(verdict), "" if verdict or wanted == UNTOLD else names[wanted])
            for number, wanted, verdict in zip(caseload.numbers, corrections[0], verdicts[0], strict=True)
            if verdict != UNTOLD
        ]
        steps = 2 * min(state.limits.notes + state.limits.skills, 1000) + 10
        return Review(briefing.feedback(caseload.job, int(agreed[0]), len(caseload.numbers), outcomes, steps), steps)


def _gives(caseload: Caseload, effect: Effect, check: Check) -> Mark:
    answer = caseload.answer_of(effect)
    return Mark.RIGHT if answer == check.value else Mark.WRONG
