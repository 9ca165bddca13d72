"""The dials that set how hard a chain is, and their settings at each level."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from past_env.core.errors import UsageError, require_known
from past_env.core.signature import Number, explain

FAMILIES = ("claims", "filing", "bookings", "invitations")
TASTE_FAMILIES = ("bookings", "invitations")
"""In these a case has several offers, and the policy is a taste. In the others the policy is a list of rules."""
DEFAULT_LEVEL = 3
MAX_LEVEL = 10
FeedbackKind = Literal["corrections", "verdicts", "count"]


class Dials(BaseModel):
    """Every dial of one family. A dial that the family has no use for, such as `rules` in a taste, is ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    level: Annotated[int, Field(ge=1, le=MAX_LEVEL), Number] = DEFAULT_LEVEL
    sessions: Annotated[int, Field(ge=1, le=1000), Number] = 12
    cases: Annotated[int, Field(ge=1, le=120), Number] = 1
    """Cases in a session."""
    attributes: Annotated[int, Field(ge=3, le=16), Number] = 16
    """Attributes of a case, or of each of its offers."""
    choices: Annotated[int, Field(ge=3, le=8), Number] = 3
    """Possible answers to a case: approvers, folders, offers or slots."""
    rules: Annotated[int, Field(ge=2, le=24), Number] = 2
    conditions: Annotated[int, Field(ge=1, le=3), Number] = 1
    """Conditions in each rule."""
    weights: Annotated[int, Field(ge=1, le=15), Number] = 2
    """Terms of a taste that look at one attribute."""
    interactions: Annotated[int, Field(ge=0, le=12), Number] = 0
    """Terms of a taste that look at two attributes."""
    vetoes: Annotated[int, Field(ge=0, le=3), Number] = 0
    """Conditions that rule a slot out. Only `invitations` has them."""
    overrides: Annotated[float, Field(ge=0, le=0.5), Number] = 0
    """The share of cases in which the user's feedback departs from the policy."""
    drift: Annotated[float, Field(ge=0, le=1), Number] = 0
    """The probability that the policy changes before a session."""
    feedback: FeedbackKind = "corrections"
    room: Annotated[int, Field(ge=300, le=300_000), Number] = 6000
    """Characters that the store holds, in the text view."""
    slots: Annotated[int, Field(ge=1, le=1024), Number] = 16
    """Rows that the store holds, in the numeric view."""


# fmt: off
_RULE_COLUMNS = (
        "cases", "attributes", "choices", "rules", "conditions", "overrides", "drift", "feedback", "room", "slots")
_RULE_LEVELS = {
    1:  (8,      3,            3,         2,       1,            0,           0,       "corrections", 6000, 16),
    2:  (20,     8,            4,         4,       2,            0,           0,       "corrections", 6000, 48),
    3:  (30,     12,           5,         8,       2,            0.04,        0,       "corrections", 6000, 64),
    4:  (36,     13,           6,         10,      2,            0.06,        0.1,     "corrections", 4500, 96),
    5:  (64,     16,           5,         12,      2,            0.1,         0.1,     "verdicts",    3000, 128),
    6:  (64,     16,           6,         12,      2,            0.1,         0.15,    "verdicts",    3000, 128),
    7:  (64,     16,           6,         14,      3,            0.1,         0.2,     "verdicts",    3000, 128),
    8:  (64,     16,           7,         16,      3,            0.12,        0.25,    "verdicts",    3000, 128),
    9:  (64,     16,           8,         20,      3,            0.12,        0.3,     "verdicts",    3000, 128),
    10: (64,     16,           8,         24,      3,            0.15,        0.4,     "verdicts",    3000, 128),
}
_TASTE_COLUMNS = (
        "cases", "attributes", "choices", "weights", "interactions", "overrides", "drift", "feedback", "room", "slots")
_TASTE_LEVELS = {
    1:  (8,      3,            4,         2,         0,              0,           0,       "corrections", 6000, 16),
    2:  (12,     8,            5,         5,         0,              0,           0,       "corrections", 6000, 24),
    3:  (15,     12,           6,         9,         0,              0.04,        0,       "corrections", 6000, 32),
    4:  (18,     13,           6,         10,        1,              0.06,        0.1,     "corrections", 6000, 48),
    5:  (40,     16,           6,         13,        2,              0.06,        0.1,     "verdicts",    6000, 80),
    6:  (40,     16,           6,         14,        3,              0.08,        0.15,    "verdicts",    6000, 80),
    7:  (40,     16,           7,         14,        4,              0.08,        0.2,     "verdicts",    6000, 80),
    8:  (40,     16,           7,         15,        6,              0.1,         0.25,    "verdicts",    6000, 80),
    9:  (40,     16,           8,         15,        8,              0.12,        0.3,     "verdicts",    6000, 80),
    10: (40,     16,           8,         15,        10,             0.15,        0.4,     "verdicts",    6000, 80),
}
# fmt: on


def read_dials(family: str, keywords: Mapping[str, Any], drawn: bool = True) -> Dials:
    """The dials of the level that the keywords name, with any other dials among them in place of the level's.

    `drawn` says whether policies are to be drawn, so that the dials have to leave room for one.
    """
    require_known("apprentice family", family, FAMILIES)
    for name in keywords:
        require_known("dial", name, Dials.model_fields)
    try:
        given = Dials(**{name: value for name, value in keywords.items() if value is not None})
    except ValidationError as error:
        raise UsageError(f"Bad keyword: {explain(error, ())}") from None
    dials = Dials(**_of_level(family, given.level) | given.model_dump(exclude_unset=True))
    if family == "bookings":
        dials = dials.model_copy(update={"vetoes": 0})
    if drawn and family in TASTE_FAMILIES:
        _require_room_for_taste(dials)
    elif drawn:
        _require_room_for_rules(dials)
    return dials


def _of_level(family: str, level: int) -> dict[str, Any]:
    if family not in TASTE_FAMILIES:
        return dict(zip(_RULE_COLUMNS, _RULE_LEVELS[level], strict=True))
    dials: dict[str, Any] = dict(zip(_TASTE_COLUMNS, _TASTE_LEVELS[level], strict=True))
    if family == "invitations":  # Its vetoes take the place of weights.
        dials["vetoes"] = 1 if level < 5 else 2
        dials["weights"] -= dials["vetoes"]
    return dials


def _require_room_for_rules(dials: Dials) -> None:
    """With more rules than this, some would never decide a case."""
    most = {1: 3, 2: min(dials.attributes, 12), 3: dials.attributes * 3 // 2}[dials.conditions]
    if dials.rules > most:
        raise UsageError(
            f"With attributes={dials.attributes} and conditions={dials.conditions}, at most {most} rules can all "
            f"matter, not {dials.rules}. Lower 'rules', or raise 'attributes' or 'conditions'."
        )


def _require_room_for_taste(dials: Dials) -> None:
    if not 2 <= dials.weights + dials.vetoes < dials.attributes:
        raise UsageError(
            f"With attributes={dials.attributes}, 'weights' and 'vetoes' should add up to between 2 and "
            f"{dials.attributes - 1}, not {dials.weights + dials.vetoes}. Each needs an attribute of its own, "
            "and one attribute settles ties."
        )
    if dials.interactions >= dials.weights:
        raise UsageError(
            f"An interaction joins two weighted attributes, so with weights={dials.weights} 'interactions' is at "
            f"most {dials.weights - 1}, not {dials.interactions}."
        )
