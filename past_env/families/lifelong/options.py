"""The keywords of a lifelong stream."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from past_env.core.errors import UsageError, require_known
from past_env.core.signature import Number, Texts
from past_env.families.memory.constraint import constraint
from past_env.families.memory.exception_list import exception_list
from past_env.families.memory.implied_preference import implied_preference
from past_env.families.memory.prior_case import prior_case
from past_env.families.procedural.documented_routine import documented_routine
from past_env.families.procedural.failure_to_rule import failure_to_rule
from past_env.families.procedural.observed_routine import observed_routine
from past_env.families.procedural.opaque_routine import opaque_routine
from past_env.families.update.fact_correction import fact_correction
from past_env.families.update.recall_and_modify import recall_and_modify
from past_env.families.update.routine_patch import routine_patch
from past_env.families.update.routine_revision import routine_revision
from past_env.tasks.family import Family, FamilyOptions


class Member(NamedTuple):
    """A family that a stream can hold, and the most notes and skills that a tidy agent stores for one instance."""

    family: Family
    notes: int = 0
    skills: int = 0
    implied: bool = False
    """Whether the user never asks for anything to be remembered."""


MEMBERS = {
    member.family.name: member
    for member in (
        Member(constraint, notes=2),
        Member(implied_preference, notes=3, implied=True),
        Member(prior_case, notes=3, implied=True),
        Member(exception_list, implied=True),
        Member(documented_routine, skills=1),
        Member(opaque_routine, skills=2),
        Member(observed_routine, skills=2, implied=True),
        Member(failure_to_rule, skills=1, implied=True),
        Member(fact_correction, notes=6),
        Member(routine_patch, skills=2),
        Member(routine_revision, skills=2),
        Member(recall_and_modify, implied=True),
    )
}
"""The families whose rules hold for one project, team or routine and have no dates, so that they can be interleaved."""
_USUAL = (
    *("constraint", "implied-preference", "prior-case", "documented-routine"),
    *("observed-routine", "failure-to-rule", "fact-correction", "routine-patch"),
)
LADDER = (1, 2, 4, 8, 16, 32, 64)
"""The distances, in sessions, that are drawn between teaching and a probe."""
ROOM_AROUND = 8
"""The sessions that an instance needs besides its distance."""
_TOLD_IN_THE_PROBE = dict.fromkeys(("needs_memory", "no_leak"), "The rule is told in the probe.")


class Options(FamilyOptions):
    """docs/lifelong.md explains each."""

    sessions: Annotated[int, Field(ge=10, le=1000), Number] = 100
    mix: Texts = ()
    distance: Annotated[int, Field(ge=1), Number] | None = None
    noise: Literal["unrelated", "look-alike", "superseding"] = "unrelated"
    sequence: Literal["unrelated", "related", "implied"] = "unrelated"
    irrelevant_skills: Annotated[int, Field(ge=0, le=40), Number] = 0
    adaptive: bool = False
    scope: Literal["earlier-session", "same-session"] = "earlier-session"
    agents: Annotated[int, Field(ge=1, le=6), Number] = 1
    sharing: Literal["shared", "private"] = "shared"

    @property
    def members(self) -> tuple[str, ...]:
        """The families in the stream: those that `mix` names, itself or by capability, or else the usual ones."""
        named = [name for name in MEMBERS if {name, MEMBERS[name].family.capability} & {*self.mix}]
        usual = MEMBERS if self.sequence == "implied" else _USUAL
        return tuple([name for name in named or usual if MEMBERS[name].implied or self.sequence != "implied"])

    def applied_to(self, family: Family) -> Family:
        for name in self.mix:
            require_known("family for a stream", name, (*MEMBERS, "memory", "procedural", "update"))
        if not self.members:
            raise UsageError("None of these families teaches by implication, so the sequence cannot be 'implied'.")
        if (needed := (self.distance or 1) + ROOM_AROUND) > self.sessions:
            raise UsageError(f"A distance of {self.distance} needs {needed} sessions.")
        same_session = self.scope == "same-session"
        if same_session and (self.distance or self.adaptive or self.noise != "unrelated"):
            raise UsageError(
                "With scope='same-session' there is no teaching session, so no distance, noise or adaptive."
            )
        return family._replace(members=self.members, exempt=_TOLD_IN_THE_PROBE if same_session else {})


def with_mix(keywords: dict[str, Any], families: object) -> dict[str, Any]:
    """The keywords, with the families that were chosen by `family` or `capability` as the stream's `mix`."""
    if keywords.get("mix") is not None:
        raise UsageError("Choose a stream's families once: with mix, or else with family or capability.")
    return keywords | {"mix": families}
