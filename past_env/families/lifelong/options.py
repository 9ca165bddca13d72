"""The keywords of a lifelong stream."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from past_env.core.errors import UsageError, require_known
from past_env.core.signature import Number, Texts, explain
from past_env.families import FAMILIES


class Member(NamedTuple):
    """What a tidy agent stores for one instance of a family, at most."""

    notes: int = 0
    skills: int = 0
    implied: bool = False
    """Whether the user never asks for anything to be remembered."""


MEMBERS = {
    "constraint": Member(notes=2),
    "implied-preference": Member(notes=3, implied=True),
    "prior-case": Member(notes=3, implied=True),
    "exception-list": Member(implied=True),
    "documented-routine": Member(skills=1),
    "opaque-routine": Member(skills=2),
    "observed-routine": Member(skills=2, implied=True),
    "failure-to-rule": Member(skills=1, implied=True),
    "fact-correction": Member(notes=6),
    "routine-patch": Member(skills=2),
    "routine-revision": Member(skills=2),
    "recall-and-modify": Member(implied=True),
}
"""The families whose rules hold for one project, team or routine and have no dates, so that they can be interleaved."""
_USUAL = (
    *("constraint", "implied-preference", "prior-case", "documented-routine"),
    *("observed-routine", "failure-to-rule", "fact-correction", "routine-patch"),
)
LADDER = (1, 2, 4, 8, 16, 32, 64)
ROOM_AROUND = 8
"""The sessions that an instance needs besides its distance."""


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, frozen=True)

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
        """`mix` names families or capabilities."""
        named = [name for name in MEMBERS if {name, FAMILIES[name].capability} & {*self.mix}]
        usual = MEMBERS if self.sequence == "implied" else _USUAL
        return tuple([name for name in named or usual if MEMBERS[name].implied or self.sequence != "implied"])


def read_options(given: Mapping[str, Any]) -> Options:
    try:
        options = Options(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise UsageError(f"Bad keyword: {explain(error, ())}") from None
    for name in options.mix:
        require_known("family for a stream", name, (*MEMBERS, "memory", "procedural", "update"))
    if not options.members:
        raise UsageError("None of these families teaches by implication, so the sequence cannot be 'implied'.")
    if (options.distance or 1) + ROOM_AROUND > options.sessions:
        raise UsageError(f"A distance of {options.distance} needs {(options.distance or 1) + ROOM_AROUND} sessions.")
    if options.scope == "same-session" and (options.distance or options.adaptive or options.noise != "unrelated"):
        raise UsageError("With scope='same-session' there is no teaching session, so no distance, noise or adaptive.")
    return options


def with_mix(keywords: dict[str, Any], families: object) -> dict[str, Any]:
    if keywords.get("mix") is not None:
        raise UsageError("Choose a stream's families once: with mix, or else with family or capability.")
    return keywords | {"mix": families}
