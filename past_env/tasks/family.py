"""`Family`, the one way to define a kind of chain, and `build_chain`, which turns a family and a seed into a chain."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from inspect import getdoc
from statistics import fmean
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from past_env.apps import STORES
from past_env.core.errors import UsageError, require_known
from past_env.core.rng import Name, Stream
from past_env.core.signature import Number, explain
from past_env.core.system.loading import Source
from past_env.engine.toolbox import tool_names
from past_env.language.editions import DEFAULT_EDITION, EDITIONS, FIRST_EDITION, Edition
from past_env.tasks.background import Background, GeneratedBackground
from past_env.tasks.cast import Cast, draw_cast
from past_env.tasks.cast.names import Pool, pool
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.difficulty import CONTESTED
from past_env.tasks.judgment import add_judgment
from past_env.tasks.specs import PROBES, ChainSpec, SessionResult

USUAL_STORES = ("memory", "skills")
WITH_HISTORY = (*USUAL_STORES, "history")
EXEMPTIBLE = ("needs_memory", "no_leak")
WITHIN_A_SESSION = dict.fromkeys(EXEMPTIBLE, "It is solved within one session, from what that session shows.")
"""The exemptions of a family that tests no memory."""

Measure = Callable[[Sequence[SessionResult]], Mapping[str, float | None]]


class FamilyOptions(BaseModel):
    """The base of a family's own keywords. Give each field a default and its limits."""

    model_config = ConfigDict(extra="forbid", defer_build=True, frozen=True)

    def applied_to(self, family: "Family") -> "Family":
        """The family as these options change it, in its exemptions say. Raise a `UsageError` if they do not agree."""
        return family

    def only_family(self) -> str | None:
        """The name of the one family that can be played with these options, if they suit no other."""
        return None


class PlanOptions(FamilyOptions):
    """The base of the keywords of a family that is graded by cost."""

    level: Annotated[int, Field(ge=1, le=5), Number] = 3


def mean_figures(results: Sequence[SessionResult]) -> dict[str, float]:
    """The measures of a family that is graded by cost: each figure's mean over the probes that have it."""
    probes = [result.figures for result in results if result.role in PROBES]
    names = dict.fromkeys(name for figures in probes for name in figures)
    return {name: fmean(figures[name] for figures in probes if name in figures) for name in names}


class Family(NamedTuple):
    """A kind of chain. Make one with the decorator `family`."""

    name: str
    capability: str
    write: Callable[..., None]
    """Adds the sessions to a `ChainBuilder`. It is `write(chain)`, or `write(chain, options)` if there are options."""
    stores: tuple[str, ...] = USUAL_STORES
    """The stores that are open."""
    tools: tuple[str, ...] = ()
    """The added tools that are open."""
    about: str = ""
    """What it tests. The first line is a question."""
    exempt: Mapping[str, str] = {}
    """The audit's gates that have no meaning for it, each with the reason."""
    measure: Measure | None = None
    """Computes figures of its own from one played chain."""
    options: FamilyOptions | None = None
    members: tuple[str, ...] = ()
    """The families whose sessions it interleaves, if it is a stream."""
    source: Source | None = None
    """The file in which a user defined it. A built-in family has none."""
    has_editions: bool = True
    """If not, its chains are the same whatever edition is asked for."""

    @property
    def question(self) -> str:
        return self.about.partition("\n")[0]

    @property
    def by_cost(self) -> bool:
        """Whether any valid plan passes, and earns by its cost. Such a family has no chance, and no default set."""
        return isinstance(self.options, PlanOptions)

    @property
    def keywords(self) -> tuple[str, ...]:
        """The names of its options."""
        return () if self.options is None else tuple(type(self.options).model_fields)

    def with_options(self, keywords: Mapping[str, Any]) -> "Family":
        """The family with these options, and the defaults of those that are left out or None."""
        given = {name: value for name, value in keywords.items() if value is not None}
        if self.options is None:
            if given:
                raise UsageError(f"The family {self.name} takes no keyword {next(iter(given))!r}.")
            return self
        try:
            options = type(self.options)(**given)
        except ValidationError as error:
            raise UsageError(f"Bad keyword: {explain(error, ())}") from None
        return options.applied_to(self._replace(options=options))

    def write_to(self, chain: ChainBuilder) -> None:
        if self.options is None:
            self.write(chain)
        else:
            self.write(chain, self.options)


def family(
    capability: str,
    *,
    name: str = "",
    stores: Iterable[str] = USUAL_STORES,
    tools: Any = (),
    exempt: Mapping[str, str] = {},
    measure: Measure | None = None,
    options: type[FamilyOptions] | None = None,
    has_editions: bool = True,
) -> Callable[[Callable[..., None]], Family]:
    """Make a `Family` of a function that writes a chain. The function gives its name and, in its docstring, `about`.

    This registers nothing. `past_env.families` lists the modules whose families are built in.
    """
    open_stores = (stores,) if isinstance(stores, str) else tuple(stores)
    for store in open_stores:
        require_known("store", store, STORES)
    for gate in exempt:
        require_known("gate that a family can be exempt from", gate, EXEMPTIBLE)

    def define(write: Callable[..., None]) -> Family:
        write.__qualname__ += ".write"  # Its own name will stand for the family, and pickle looks it up by this one.
        defined = Family(
            name or write.__name__.replace("_", "-"),
            capability,
            write,
            open_stores,
            tool_names(tools),
            getdoc(write) or "(no docstring)",
            exempt,
            measure,
            has_editions=has_editions,
        )
        return defined._replace(options=options()).with_options({}) if options else defined

    return define


class Imported(Hashable, Protocol):
    """Real people and records, among which generated chains are set."""

    def cast(self, stream: Stream, names: Pool, size: float, edition: Edition) -> Cast: ...

    def behind(self, generated: Background, cast: Cast) -> Background: ...


def build_chain(
    family: Family,
    seed: int,
    split: str = "train",
    variant: int = 0,
    controls: bool = False,
    size: float = 1,
    locale: str | None = None,
    difficulty: int = 1,
    imported_background: Imported | None = None,
    edition: int = DEFAULT_EDITION,
) -> ChainSpec:
    """A chain, as a pure function of these arguments."""
    name = (split, family.name, seed)
    cast = _cast(name, locale, size, imported_background, edition if family.has_editions else FIRST_EDITION)
    background: Background = GeneratedBackground(name, cast, size)
    if imported_background:
        background = imported_background.behind(background, cast)
    chain = ChainBuilder(name, variant, cast, background, split, controls, difficulty, family.tools)
    family.write_to(chain)
    if difficulty >= CONTESTED:
        add_judgment(chain)
    return ChainSpec(
        family.name,
        chain.name,
        chain.variant,
        chain.cast,
        chain.background,
        tuple(chain.sessions),
        family.stores,
        chain.seeded_store,
        family.tools,
    )


@lru_cache(maxsize=1)
def _cast(name: Name, locale: str | None, size: float, imported_background: Imported | None, edition: int) -> Cast:
    """The cast is cached because the variants of a seed are built one after another, and share it."""
    draw = imported_background.cast if imported_background else draw_cast
    return draw(Stream(*name, "cast"), pool(locale), size, EDITIONS[edition])
