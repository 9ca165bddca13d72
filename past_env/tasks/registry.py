"""The one table of families. `past_env.families` fills it, with the built-in families and with those of users."""

import re

from past_env.core.errors import UsageError, quoted
from past_env.language import lexicon
from past_env.tasks.family import Family

REGISTRY: dict[str, Family] = {}
"""By name, in the order of registration."""
_REPLACEABLE_SUITES = ("apprentice",)
"""Their families' names were free in the first release, so a user's family may have one."""


def register(family: Family, definition: object) -> None:
    """Add a family, and the facts and chores that its defining function can reach.

    A user's family replaces an earlier one of theirs with the same name, as when a notebook's cell is run again. It
    also replaces a family that came after the first release: one of the apprentice suite, or one graded by cost.
    """
    taken = REGISTRY.get(family.name)
    reserved = taken and not (taken.source or taken.by_cost) and taken.capability not in _REPLACEABLE_SUITES
    if reserved or not re.fullmatch(r"[a-z][a-z0-9-]*", family.name):
        raise UsageError(f"{quoted(family.name)} cannot name a family. Use small letters, and a name that is new.")
    REGISTRY[family.name] = family
    lexicon.register_used_by(definition)
