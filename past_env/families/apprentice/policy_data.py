"""Policies as data: the `policy` keyword, and its JSON schema."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.signature import Number
from past_env.families.apprentice.dials import FAMILIES, TASTE_FAMILIES, Dials
from past_env.families.apprentice.policy import ANY, VETO, Policy
from past_env.language.apprentice import JOBS
from past_env.language.apprentice.attributes import Attribute
from past_env.language.apprentice.stated_policy import StatedPolicy, Term


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Range(_Strict):
    """A condition on a quantity. Each limit has to be one of the quantity's round figures."""

    at_least: Annotated[int, Number] | None = None
    below: Annotated[int, Number] | None = None


When = Annotated[
    dict[str, str | list[str] | Range],
    Field(min_length=1, description="By attribute, the value, values or range that it must have. All have to hold."),
]
Answer = Annotated[
    int, Field(ge=0, le=7, description="A place in the opening's list of approvers or folders, from 0."), Number
]


class Rule(_Strict):
    when: When
    answer: Answer


class Weight(_Strict):
    when: When
    points: Annotated[int, Field(ge=-10, le=10), Number]


class RulesPolicy(_Strict):
    """The first rule that holds gives the answer."""

    family: Literal["claims", "filing"]
    rules: Annotated[list[Rule], Field(max_length=32)]
    default: Answer


class TastePolicy(_Strict):
    """Of the offers with the fewest vetoes, the one with the most points wins. The time of day settles a tie."""

    family: Literal["bookings", "invitations"]
    weights: Annotated[list[Weight], Field(max_length=32)]
    vetoes: Annotated[list[When], Field(max_length=8)] = []
    ties: Literal["earliest", "latest"] = "earliest"


def schema() -> dict[str, Any]:
    """The JSON schema of the `policy` keyword. `x-attributes` lists what a condition may name, in the arrays' order."""
    either: TypeAdapter[Any] = TypeAdapter(RulesPolicy | TastePolicy)
    attributes = {
        family: {a.name: {"limits": _limits(a)} if a.scale else {"values": list(a.values)} for a in job.attributes}
        for family, job in JOBS.items()
    }
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Policy"}
    return {**head, **either.json_schema(), "x-attributes": attributes}


def family_of(data: object) -> str:
    """The family that a policy is for."""
    if not isinstance(data, dict) or "family" not in data:
        raise UsageError(f"'policy' should be a dict that names its 'family', not {quoted(data)}.")
    require_known("apprentice family", data["family"], FAMILIES)
    return str(data["family"])


def read_policy(data: object, dials: Dials) -> Policy:
    """The policy as arrays, for one chain."""
    family = family_of(data)
    try:
        valid = (TastePolicy if family in TASTE_FAMILIES else RulesPolicy).model_validate(data)
    except ValidationError as error:
        # A condition fails as each of its three forms. The deepest error is that of the form which was meant.
        deepest = max(error.errors(), key=lambda found: len(found["loc"]))
        path = ".".join(str(part) for part in deepest["loc"] if part not in ("str", "list[str]", "Range"))
        raise UsageError(f"Bad policy at {quoted(path)}: {deepest['msg']}.") from None
    if isinstance(valid, TastePolicy):
        terms = [(when, VETO) for when in valid.vetoes] + [(weight.when, weight.points) for weight in valid.weights]
        fallback = int(valid.ties == "latest")
    else:
        terms, fallback = [(rule.when, rule.answer) for rule in valid.rules], valid.default
        if (highest := max([fallback, *(rule.answer for rule in valid.rules)])) >= dials.choices:
            raise UsageError(f"The policy has the answer {highest}, counted from 0, so it needs choices={highest + 1}.")
    allowed = np.tile(ANY[: dials.attributes], (1, len(terms), 1))
    attributes = JOBS[family].attributes
    names = [attribute.name for attribute in attributes]
    for term, (when, _) in enumerate(terms):
        for name, condition in when.items():
            require_known(f"attribute of {family}", name, names)
            if (place := names.index(name)) >= dials.attributes:
                raise UsageError(f"The policy looks at {name!r}, so it needs attributes={place + 1} or more.")
            allowed[0, term, place] = sum(1 << value for value in _values(attributes[place], condition))
    return Policy(allowed, np.array([[outcome for _, outcome in terms]], np.int16), np.array([fallback], np.int8))


def as_stated(policy: Policy) -> StatedPolicy:
    """The first chain's policy, ready to be put into words. Terms that drift has dropped are left out."""
    terms = []
    for allowed, outcome in zip(policy.allowed[0].tolist(), policy.outcomes[0].tolist(), strict=True):
        if any(allowed):
            conditions = {
                place: tuple(value for value in range(8) if bits >> value & 1)
                for place, bits in enumerate(allowed)
                if bits != ANY[place]
            }
            terms.append(Term(conditions, None if outcome == VETO else outcome))
    return StatedPolicy(tuple(terms), int(policy.fallback[0]))


def _limits(quantity: Attribute) -> list[int]:
    """The round figures at which a range may begin or end."""
    return [quantity.figure(value) for value in range(len(quantity.values) + 1)]


def _values(attribute: Attribute, condition: str | list[str] | Range) -> set[int]:
    """The values for which a condition holds."""
    name, size = attribute.name, len(attribute.values)
    if isinstance(condition, Range) != bool(attribute.scale):
        form = f"a range, such as {{'at_least': {attribute.values[1]}}}" if attribute.scale else "a value or a list"
        raise UsageError(f"A condition on {name!r} should be {form}.")
    if isinstance(condition, Range):
        figures = _limits(attribute)
        low = figures[0] if condition.at_least is None else condition.at_least
        high = figures[-1] if condition.below is None else condition.below
        if low not in figures or high not in figures:
            raise UsageError(f"A limit on {name!r} should be one of {', '.join(map(str, figures))}.")
        values = set(range(figures.index(low), figures.index(high)))
    else:
        wanted = [condition] if isinstance(condition, str) else condition
        for value in wanted:
            require_known(f"value of {name!r}:", value, attribute.values)
        values = {attribute.values.index(value) for value in wanted}
    if not 0 < len(values) < size:
        raise UsageError(f"The condition on {name!r} {'always' if values else 'never'} holds. Change or remove it.")
    return values
