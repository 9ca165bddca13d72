"""Families that are added to the 26."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import getdoc
from typing import Any, TypeVar

from past_env.apps import STORES
from past_env.core.errors import UsageError, quoted, require_known
from past_env.core.loading import Source
from past_env.engine.toolbox import tool_names
from past_env.tasks.author import Author, authored
from past_env.tasks.specs import Family

F = TypeVar("F", bound=Callable[[Author], None])

ADDED: dict[str, Family] = {}
EXEMPTIBLE = ("needs_memory", "no_leak")
WITHIN_A_SESSION = dict.fromkeys(EXEMPTIBLE, "It is solved within one session, from what that session shows.")


def register_family(
    capability: str = "custom",
    *,
    tools: Any = (),
    stores: Iterable[str] = ("memory", "skills"),
    exempt: Mapping[str, str] = {},
) -> Callable[[F], F]:
    """Make a family of `function(author)`, named after it. Its docstring's first line says what it tests.

    `exempt` names the gates that have no meaning for it, each with a reason that the audit shows.
    """
    if not isinstance(capability, str):
        raise UsageError("Write @register_family() with its brackets.")

    def register(write: F) -> F:
        new = written_family(write, capability, tools, stores, exempt)._replace(source=Source.of(write))
        taken = sys.modules["past_env.families"].known_families().get(new.name)
        if (taken and not taken.source) or not re.fullmatch(r"[a-z][a-z0-9-]*", new.name):
            raise UsageError(f"{quoted(new.name)} cannot name a family. Use small letters, and a name that is new.")
        ADDED[new.name] = new
        return write

    return register


def written_family(
    write: Callable[[Author], None],
    capability: str,
    tools: Any = (),
    stores: Iterable[str] = ("memory", "skills"),
    exempt: Mapping[str, str] = {},
) -> Family:
    names, stores = tool_names(tools), (stores,) if isinstance(stores, str) else tuple(stores)
    for store in stores:
        require_known("store", store, STORES)
    for gate in exempt:
        require_known("gate that a family can be exempt from", gate, EXEMPTIBLE)
    name, about = write.__name__.replace("_", "-"), getdoc(write) or "(no docstring)"
    return Family(name, capability, partial(authored, write, names), stores, names, about=about, exempt=exempt)
