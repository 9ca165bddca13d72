"""The keywords of the environments, checked once."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from past_env.apps import STORES, TOOLS
from past_env.core.errors import UsageError, require_known
from past_env.core.permissions import Permissions
from past_env.core.signature import Number, Texts, explain
from past_env.core.state import Limits
from past_env.engine.access import grants, tools_matching
from past_env.engine.events import Injection, read_event
from past_env.families import Family, write_script
from past_env.families.difficulty import DIFFICULTIES
from past_env.families.names import pool
from past_env.families.script import Script
from past_env.families.story import SPLITS

Count = Annotated[int, Field(ge=0), Number]
_DEFAULT = Limits()
_STORE_LIMITS = ("notes", "note_chars", "skills", "skill_chars")
_LONGEST_ENTRY = 12_000
"""A note or a skill has to fit in an observation."""


class _NoPictures(UsageError, TypeError):
    """Stable-Baselines3 asks every env for `rgb_array`, and does without it only after a TypeError."""


class _Keywords(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    split: str = "train"
    difficulty: Annotated[int, Field(ge=DIFFICULTIES[0], le=DIFFICULTIES[-1]), Number] = 1
    stores: Texts | None = None
    store_limits: dict[str, Count] = {}
    deny: Texts = ()
    events: tuple[Any, ...] = ()
    world_size: Annotated[float, Field(gt=0, le=100), Number] = 1
    max_steps: Annotated[int, Field(ge=1), Number] = _DEFAULT.steps
    latency: dict[str, Annotated[float, Field(ge=0, le=86_400), Number]] = {}
    call_limit: Count | None = None
    quota: Count = _DEFAULT.quota
    locale: str | None = None
    render_mode: Literal["ansi", "human"] | None = None


class Settings(NamedTuple):
    keywords: dict[str, Any]
    """As they were given, so that a chain can add its own."""
    split: str
    difficulty: int
    size: float
    locale: str | None
    render_mode: str | None
    stores: tuple[str, ...] | None
    limits: Limits
    permissions: Permissions
    events: tuple[Injection, ...]

    def script(self, family: Family, seed: int, variant: int, controls: bool) -> Script:
        return write_script(family, seed, self.split, variant, controls, self.size, self.locale, self.difficulty)

    def limits_with(self, stores: tuple[str, ...]) -> Limits:
        """The limits of a chain whose family opens these stores."""
        return self.limits._replace(closed=_closed(stores if self.stores is None else self.stores))


@lru_cache(maxsize=16)
def _closed(stores: tuple[str, ...]) -> tuple[str, ...]:
    shut = tuple([prefix for store, prefix in STORES.items() if store not in stores])
    return tuple([name for name in TOOLS if name.startswith(shut)])


def read_settings(keywords: Mapping[str, Any], also_known: tuple[str, ...] = ()) -> Settings:
    for name in keywords:
        require_known("keyword", name, (*_Keywords.model_fields, *also_known))
    given = {name: value for name, value in keywords.items() if value is not None}
    if isinstance(given.get("events"), Mapping):
        given["events"] = [given["events"]]
    try:
        valid = _Keywords(**given)
    except ValidationError as error:
        kind = _NoPictures if given.get("render_mode") == "rgb_array" else UsageError
        raise kind(f"Bad keyword: {explain(error, ())}") from None
    require_known("split", valid.split, SPLITS)
    for store in valid.stores or ():
        require_known("store", store, STORES)
    pool(valid.locale)
    permissions, events = Permissions(grants(valid.deny, allowed=False)), tuple(map(read_event, valid.events))
    return Settings(
        given,
        valid.split,
        valid.difficulty,
        valid.world_size,
        valid.locale,
        valid.render_mode,
        valid.stores,
        _limits(valid),
        permissions,
        events,
    )


def _limits(valid: _Keywords) -> Limits:
    for name, limit in valid.store_limits.items():
        require_known("store limit", name, _STORE_LIMITS)
        if name.endswith("_chars") and limit > _LONGEST_ENTRY:
            raise UsageError(f"The store limit {name!r} is at most {_LONGEST_ENTRY}, to fit in an observation.")
    latency = {name: round(seconds) for pattern, seconds in valid.latency.items() for name in tools_matching(pattern)}
    return Limits(valid.max_steps, valid.call_limit, valid.quota, latency)._replace(**valid.store_limits)  # type: ignore[arg-type]
