"""The families and tools that a user has registered, and how another process gets them too."""

from collections.abc import Callable
from inspect import unwrap
from typing import NamedTuple, Self, TypeVar

from past_env.core.errors import UsageError
from past_env.core.system.loading import Source
from past_env.engine.toolbox import OWN_TOOLS
from past_env.envs.chain import SessionChain
from past_env.families import known_families

T = TypeVar("T")


class Plugins(NamedTuple):
    sources: tuple[tuple[str, Source], ...] = ()
    """Each by the name that it is registered under."""

    @classmethod
    def of(cls, env: SessionChain) -> Self:
        tools = [(offer.tool, Source.of(unwrap(OWN_TOOLS[offer.tool].run))) for offer in env.settings.offers]
        families = [(name, family.source) for name, family in env.families.items() if family.source]
        found = [(name, source) for name, source in tools + families if not source.module.startswith("past_env.")]
        for name, source in found:
            if not source.path:
                raise UsageError(f"{name} is not defined in a file, so another process cannot load it.")
        return cls(tuple(found))

    def load(self) -> None:
        known = known_families()
        for name, source in self.sources:
            if name not in known and name not in OWN_TOOLS:
                source.load()

    def before(self, work: Callable[[], T]) -> T:
        self.load()
        return work()
