"""The cast, the background and the families: everything that turns a seed into a chain."""

from collections.abc import Callable
from functools import partial
from inspect import getdoc
from typing import NamedTuple

from past_env.core.errors import require_known
from past_env.core.streams import Stream
from past_env.families import update
from past_env.families.cast import draw_cast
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


CAPABILITIES = ("memory", "procedural", "information", "update")
FAMILIES = {
    family.name: family
    for family in (
        Family("fact-correction", "update", update.fact_correction),
        Family("rule-migration", "update", update.rule_migration),
        Family("expiring-exception", "update", update.expiring_exception),
        Family("scoped-migration", "update", update.scoped_migration),
        Family("routine-patch", "update", update.routine_patch),
        Family("routine-revision", "update", update.routine_revision),
        Family("recall-and-modify", "update", update.recall_and_modify, ("memory", "skills", "history")),
    )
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
) -> Script:
    """A chain, as a pure function of these arguments."""
    name = (split, family.name, seed)
    cast = draw_cast(Stream(*name, "cast"), pool(locale), size)
    story = Story(name, variant, cast, split, controls)
    family.write(story)
    return Script(family.name, name, variant, cast, size, tuple(story.sessions), family.stores)
