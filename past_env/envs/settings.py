"""The keywords of the environments, checked once."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from past_env.apps import STORES, TOOLS
from past_env.core.errors import UnsupportedKeyword, UsageError, require_keyword, require_known
from past_env.core.permissions import Permissions
from past_env.core.records import EMPTY_STORE
from past_env.core.signature import Number, Texts, explain
from past_env.core.state import Limits
from past_env.engine.access import grants, tools_matching
from past_env.engine.events import Injection, read_event
from past_env.engine.toolbox import Offer, tool_names
from past_env.families import Family, build_chain
from past_env.language.editions import DEFAULT_EDITION, EDITIONS
from past_env.tasks.cast.names import pool
from past_env.tasks.difficulty import DIFFICULTIES
from past_env.tasks.specs import ChainSpec
from past_env.tasks.splits import SPLITS
from past_env.worlds.imported_background import ImportedBackground, load_background
from past_env.worlds.loading import WorldFile, load_world
from past_env.worlds.merging import with_background

_ENDLESS = 10**9
"""The most steps, calls, notes or skills that a keyword may ask for."""
Count = Annotated[int, Field(ge=0, le=_ENDLESS), Number]
_DEFAULT = Limits()
_STORE_LIMITS = ("notes", "note_chars", "skills", "skill_chars")
_LONGEST_ENTRY = 12_000
"""A note or a skill has to fit in an observation."""


class _Keywords(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    split: str = "train"
    edition: Annotated[int, Field(ge=min(EDITIONS), le=max(EDITIONS)), Number] = DEFAULT_EDITION
    difficulty: Annotated[int, Field(ge=DIFFICULTIES[0], le=DIFFICULTIES[-1]), Number] = 1
    stores: Texts | None = None
    store_limits: dict[str, Count] = {}
    deny: Texts = ()
    events: Annotated[tuple[Any, ...], Field(max_length=100_000)] = ()
    world_size: Annotated[float, Field(gt=0, le=100), Number] = 1
    max_steps: Annotated[int, Field(ge=1, le=_ENDLESS), Number] = _DEFAULT.steps
    latency: dict[str, Annotated[float, Field(ge=0, le=86_400), Number]] = {}
    call_limit: Count | None = None
    quota: Annotated[int, Field(ge=0, le=10**15), Number] = _DEFAULT.quota
    locale: str | None = None
    world: Path | None = None
    background: Path | None = None
    tools: Any = ()
    render_mode: Literal["ansi", "human"] | None = None


class Settings(NamedTuple):
    keywords: dict[str, Any]
    """As they were given, so that a chain can add its own."""
    split: str
    edition: int
    difficulty: int
    size: float
    locale: str | None
    render_mode: str | None
    stores: tuple[str, ...] | None
    limits: Limits
    permissions: Permissions
    events: tuple[Injection, ...]
    world: WorldFile | None
    imported_background: ImportedBackground | None
    tools: tuple[str, ...]
    """The added tools that every session has."""
    offers: tuple[Offer, ...]
    """Those, and the tools of the chain's families. Each has a place in the mask, and is open in its own family."""

    def at_difficulty(self, difficulty: object) -> "Settings":
        return self._replace(difficulty=_validated({"difficulty": difficulty, "edition": self.edition}).difficulty)

    def spec(self, family: Family, seed: int, variant: int, controls: bool) -> ChainSpec:
        drawn = (
            self.size,
            self.locale,
            self.difficulty,
            None if self.world else self.imported_background,
            self.edition,
        )
        return build_chain(family, seed, self.split, variant, controls, *drawn)

    def limits_with(self, stores: tuple[str, ...], usual: Mapping[str, Any] = {}) -> Limits:
        """The limits of a session that opens these stores, and has these defaults for what no keyword sets."""
        limits = self.limits._replace(closed=_closed(stores if self.stores is None else self.stores))
        if not usual:
            return limits
        given = {*self.keywords.get("store_limits", ())}
        if "max_steps" in self.keywords:
            given.add("steps")
        return limits._replace(**{name: limit for name, limit in usual.items() if name not in given})


@lru_cache(maxsize=16)
def _closed(stores: tuple[str, ...]) -> tuple[str, ...]:
    shut = tuple([prefix for store, prefix in STORES.items() if store not in stores])
    return tuple([name for name in TOOLS if name.startswith(shut)])


def read_settings(
    keywords: Mapping[str, Any], also_known: tuple[str, ...] = (), added: tuple[str, ...] = ()
) -> Settings:
    """`added` are the tools of the families, which the keywords may name too."""
    for name in keywords:
        require_keyword(name, (*_Keywords.model_fields, *also_known))
    given = {name: value for name, value in keywords.items() if value is not None}
    if isinstance(given.get("events"), Mapping):
        given["events"] = [given["events"]]
    valid = _validated(given)
    require_known("split", valid.split, SPLITS)
    for store in valid.stores or ():
        require_known("store", store, STORES)
    pool(valid.locale)
    world, imported_background = _files(valid)
    tools = tuple(dict.fromkeys((*tool_names(valid.tools), *(world.family.tools if world else ()))))
    names = (*TOOLS, *tools, *added)
    limits = _limits(valid, names)
    limits = limits._replace(quota=limits.quota + _bytes_in(world, imported_background))
    if world:
        _require_room(world, limits)
        limits = limits._replace(steps=_ENDLESS) if world.is_sandbox and "max_steps" not in given else limits
    return Settings(
        given,
        valid.split,
        valid.edition,
        valid.difficulty,
        valid.world_size,
        valid.locale,
        valid.render_mode,
        valid.stores,
        limits,
        Permissions(grants(valid.deny, False, names)),
        tuple([read_event(event, names) for event in valid.events]),
        world,
        imported_background,
        tools,
        tuple(map(Offer, dict.fromkeys((*tools, *added)))),
    )


def _validated(given: Mapping[str, Any]) -> _Keywords:
    try:
        valid = _Keywords(**given)
    except ValidationError as error:
        kind = UnsupportedKeyword if given.get("render_mode") == "rgb_array" else UsageError
        raise kind(f"Bad keyword: {explain(error, ())}") from None
    if valid.difficulty > (highest := EDITIONS[valid.edition].highest_difficulty):
        raise UsageError(
            f"Edition {valid.edition} has no difficulty above {highest}. Use edition {DEFAULT_EDITION}, the default."
        )
    return valid


def _files(valid: _Keywords) -> tuple[WorldFile | None, ImportedBackground | None]:
    world = load_world(valid.world) if valid.world else None
    background = load_background(valid.background) if valid.background else None
    return with_background(world, background.loaded) if world and background else world, background


def _bytes_in(world: WorldFile | None, imported_background: ImportedBackground | None) -> int:
    """The files of a world file take nothing from the quota."""
    loaded = world or (imported_background and imported_background.loaded)
    return sum(len(file.content.encode()) for _, file in loaded.archive.records.files) if loaded else 0


def _require_room(world: WorldFile, limits: Limits) -> None:
    notes, skills, _ = world.spec.seeded_store.added_to(EMPTY_STORE)
    longest = [max(map(len, entries.values()), default=0) for entries in (notes, skills)]
    for name, needed in zip(_STORE_LIMITS, (len(notes), longest[0], len(skills), longest[1]), strict=True):
        if needed > getattr(limits, name):
            raise UsageError(f"The store of {world.path} does not fit. Give store_limits={{{name!r}: {needed}}}.")


def _limits(valid: _Keywords, tools: tuple[str, ...]) -> Limits:
    for name, limit in valid.store_limits.items():
        require_known("store limit", name, _STORE_LIMITS)
        if name.endswith("_chars") and limit > _LONGEST_ENTRY:
            raise UsageError(f"The store limit {name!r} is at most {_LONGEST_ENTRY}, to fit in an observation.")
    latency = {name: round(wait) for pattern, wait in valid.latency.items() for name in tools_matching(pattern, tools)}
    return Limits(valid.max_steps, valid.call_limit, valid.quota, latency)._replace(**valid.store_limits)  # type: ignore[arg-type]
