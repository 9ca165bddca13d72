"""The cast, the background and the families: everything that turns a seed into a chain."""

from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from past_env.core.errors import require_known
from past_env.core.rng import Name, Stream
from past_env.families import information, memory, procedural, update
from past_env.families.everyday import everyday
from past_env.tasks.background import Background
from past_env.tasks.cast import Cast, draw_cast
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.names import pool
from past_env.tasks.registry import ADDED
from past_env.tasks.specs import ChainSpec, Family

if TYPE_CHECKING:
    from past_env.worlds.imported_background import ImportedBackground

__all__ = [
    "CAPABILITIES",
    "FAMILIES",
    "Family",
    "added_families",
    "everyday_family",
    "known_families",
    "list_families",
    "write_script",
]

CAPABILITIES = {"memory": memory, "procedural": procedural, "information": information, "update": update}
SUITES = ("lifelong", "planning", "tools")
"""Groups of families that stand apart from the 26."""
_WITH_HISTORY = ("prior-case", "exception-list", "release-decision", "handoff", "review-routing", "recall-and-modify")


def _family(capability: str, write: Callable[[ChainBuilder], None]) -> Family:
    name = write.__name__.replace("_", "-")
    return Family(name, capability, write, ("memory", "skills", *["history"] * (name in _WITH_HISTORY)))


FAMILIES = {
    family.name: family
    for capability, package in CAPABILITIES.items()
    for family in (_family(capability, write) for write in package.WRITERS)
}


def known_families() -> dict[str, Family]:
    """The 26, and then those of the other suites and those that users have registered."""
    return FAMILIES | added_families()


def added_families() -> dict[str, Family]:
    """The other suites are loaded when they are first asked for."""
    import_module("past_env.families.suites")
    return ADDED


def list_families(capability: str | None = None) -> list[str]:
    """The names of the 26 families, or of those of one capability or suite."""
    if capability is None or capability in CAPABILITIES:
        return [name for name, family in FAMILIES.items() if capability in (None, family.capability)]
    require_known("capability", capability, dict.fromkeys(family.capability for family in known_families().values()))
    return [
        name
        for name, f in added_families().items()
        if f.capability == capability and not (f.source and capability in SUITES)
    ]


def everyday_family(chore: str | None) -> Family:
    return Family("everyday", "", partial(everyday, chore=chore))


def build_chain(
    family: Family,
    seed: int,
    split: str = "train",
    variant: int = 0,
    controls: bool = False,
    size: float = 1,
    locale: str | None = None,
    difficulty: int = 1,
    imported_background: "ImportedBackground | None" = None,
) -> ChainSpec:
    """A chain, as a pure function of these arguments."""
    name = (split, family.name, seed)
    cast = _cast(name, locale, size, imported_background)
    story, generated = ChainBuilder(name, variant, cast, split, controls, difficulty), Background(name, cast, size)
    return family.scripted(story, imported_background.behind(generated) if imported_background else generated)


@lru_cache(maxsize=1)
def _cast(name: Name, locale: str | None, size: float, imported_background: "ImportedBackground | None") -> Cast:
    """The variants of a seed are written one after another, and share their cast."""
    return (imported_background.cast if imported_background else draw_cast)(Stream(*name, "cast"), pool(locale), size)
