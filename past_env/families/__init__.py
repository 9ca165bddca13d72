"""The catalogue of families. Each module below this package defines one or more, with `tasks.family.family`.

To add a built-in family, write its module and name that in `_MODULES` or `_SUITE_MODULES`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, update_wrapper
from importlib import import_module
from threading import RLock
from typing import Any, TypeVar

from past_env.core.errors import UsageError, require_known
from past_env.core.system.loading import Source
from past_env.tasks.author import Author, write_as_author
from past_env.tasks.family import USUAL_STORES, Family, build_chain, family
from past_env.tasks.registry import REGISTRY, register

__all__ = [
    "CAPABILITIES",
    "FAMILIES",
    "SUITES",
    "Family",
    "build_chain",
    "known_families",
    "list_families",
    "register_family",
]

F = TypeVar("F", bound=Callable[[Author], None])

CAPABILITIES = ("memory", "procedural", "information", "update")
SUITES = ("lifelong", "planning", "tools", "apprentice")
"""The groups of families that stand apart from the four capabilities, and join no default set."""

# A seed picks its family by place in a default set, so a change to such a set changes what released seeds give.
_MODULES = (
    "memory.preference",
    "memory.constraint",
    "memory.implied_preference",
    "memory.prior_case",
    "memory.exception_list",
    "procedural.report_routine",
    "procedural.incident_routine",
    "procedural.onboarding_routine",
    "procedural.documented_routine",
    "procedural.opaque_routine",
    "procedural.observed_routine",
    "procedural.rule_induction",
    "procedural.failure_to_rule",
    "information.release_decision",
    "information.exception_desk",
    "information.handoff",
    "information.waiver",
    "information.change_freeze",
    "information.review_routing",
    "update.fact_correction",
    "update.rule_migration",
    "update.expiring_exception",
    "update.scoped_migration",
    "update.routine_patch",
    "update.routine_revision",
    "update.recall_and_modify",
)
_SUITE_MODULES = (
    "lifelong.stream",
    "planning.replan",
    "planning.diagnose",
    "planning.revise",
    "planning.triage",
    "planning.search_strategy",
    "planning.transfer",
    "planning.long_goal",
    "tools.basics",
    "tools.renamed",
    "tools.improving",
    "apprentice.jobs",
    "plans.schedule",
    "plans.itinerary",
    "negotiation.negotiate",
)
"""These are loaded when they are first asked for. A family here whose capability is none of `SUITES` joins no default
set, and is run by its name."""

_unloaded = [*_SUITE_MODULES]
_LOADING = RLock()


def _load(name: str) -> None:
    module = import_module(f"{__name__}.{name}")
    for defined in [*vars(module).values()]:
        if isinstance(defined, Family) and defined.write.__module__ == module.__name__:
            register(defined, defined.write)


for _name in _MODULES:
    _load(_name)

FAMILIES = {**REGISTRY}
"""The 26 families of the four capabilities, which are the default set."""


def known_families() -> dict[str, Family]:
    """Every family by name: the 26, then those of the suites, then those that users have registered."""
    with _LOADING:
        while _unloaded:
            _load(_unloaded[0])
            del _unloaded[0]
    return REGISTRY


def list_families(capability: str | None = None) -> list[str]:
    """The names of the families in a default set.

    Args:
        capability: `"memory"`, `"procedural"`, `"information"` or `"update"`, the name of a suite such as
            `"planning"`, or a capability of your own. Without it, the 26 families of the first four are listed.

    Example:
        >>> past_env.list_families("memory")
        ['preference', 'constraint', 'implied-preference', 'prior-case', 'exception-list']
    """
    if capability is None or capability in CAPABILITIES:
        return [name for name, found in FAMILIES.items() if capability in (None, found.capability)]
    known = known_families().values()
    require_known("capability", capability, dict.fromkeys(found.capability for found in known))
    fitting = [found for found in known if found.capability == capability]
    return [found.name for found in fitting if not (found.by_cost or (found.source and capability in SUITES))]


def register_family(
    capability: str = "custom",
    *,
    tools: Any = (),
    stores: Iterable[str] = USUAL_STORES,
    exempt: Mapping[str, str] = {},
) -> Callable[[F], F]:
    """Make a family of `function(author)`, which writes the sessions of one chain.

    The family is named after the function, with `-` for `_`, and the first line of the docstring says what it tests.
    It joins no default set, so ask for it with `family=`. Every `Fact` and `Chore` that the function's file defines
    or imports is registered with it.

    Args:
        capability: One of the four capabilities, or a word of your own.
        tools: The functions or names of its tools, each registered with `register_tool`.
        stores: Those that are open, of `"memory"`, `"skills"` and `"history"`.
        exempt: For `"needs_memory"` or `"no_leak"`, the reason why that gate of the audit has no meaning here.

    Example:
        >>> LENGTH = past_env.Fact("Meetings of {scope} take {value} min.", topic="length")
        >>> @past_env.register_family("memory")
        ... def meeting_length(author):
        ...     "Does the agent keep to the length that it was told?"
        ...     project, length = author.projects[0], author.hidden.pick(author.values("length"))
        ...     author.chore("teach", "book", project, author.say(LENGTH, scope=project, value=length), length=length)
        ...     author.chore("near", "book", project, length=length)
        >>> gym.make("PastBench-v0", family="meeting-length").reset(seed=0)[1]["role"]
        'teach'
    """
    if not isinstance(capability, str):
        raise UsageError("Write @register_family() with its brackets.")

    def decorate(write: F) -> F:
        known_families()  # The built-in names have to be taken first.
        with_author = update_wrapper(
            partial(write_as_author, write), write, ("__name__", "__qualname__", "__doc__"), ()
        )
        defined = family(capability, stores=stores, tools=tools, exempt=exempt)(with_author)
        register(defined._replace(source=Source.of(write)), write)
        return write

    return decorate
