"""The cast, the background and the families: everything that turns a seed into a chain."""

from collections.abc import Callable
from functools import lru_cache, partial
from inspect import getdoc
from typing import NamedTuple

from past_env.core.errors import require_known
from past_env.core.streams import Name, Stream
from past_env.families import information, memory, procedural, update
from past_env.families.background import Background
from past_env.families.cast import Cast, draw_cast
from past_env.families.everyday import everyday
from past_env.families.names import pool
from past_env.families.script import Script
from past_env.families.story import Story


class Family(NamedTuple):
    name: str
    capability: str
    write: Callable[[Story], None]
    stores: tuple[str, ...] = ("memory", "skills")

    @property
    def question(self) -> str:
        """What it tests: the first line of its docstring."""
        return (getdoc(self.write) or "").partition("\n")[0]


CAPABILITIES = {"memory": memory, "procedural": procedural, "information": information, "update": update}
_WITH_HISTORY = ("prior-case", "exception-list", "release-decision", "handoff", "review-routing", "recall-and-modify")


def _family(capability: str, write: Callable[[Story], None]) -> Family:
    name = write.__name__.replace("_", "-")
    return Family(name, capability, write, ("memory", "skills", *["history"] * (name in _WITH_HISTORY)))


FAMILIES = {
    family.name: family
    for capability, package in CAPABILITIES.items()
    for family in (_family(capability, write) for write in package.WRITERS)
}


def list_families(capability: str | None = None) -> list[str]:
    """The names of the families, or of those of one capability."""
    if capability is not None:
        require_known("capability", capability, CAPABILITIES)
    return [name for name, family in FAMILIES.items() if capability in (None, family.capability)]


def everyday_family(chore: str | None) -> Family:
    return Family("everyday", "", partial(everyday, chore=chore))


def write_script(
    family: Family,
    seed: int,
    split: str = "train",
    variant: int = 0,
    controls: bool = False,
    size: float = 1,
    locale: str | None = None,
    difficulty: int = 1,
) -> Script:
    """A chain, as a pure function of these arguments."""
    name = (split, family.name, seed)
    cast = _cast(name, locale, size)
    story = Story(name, variant, cast, split, controls, difficulty)
    family.write(story)
    background = Background(name, cast, size)
    return Script(family.name, name, variant, cast, background, tuple(story.sessions), family.stores, story.backstory)


@lru_cache(maxsize=1)
def _cast(name: Name, locale: str | None, size: float) -> Cast:
    """The variants of a seed are written one after another, and share their cast."""
    return draw_cast(Stream(*name, "cast"), pool(locale), size)
