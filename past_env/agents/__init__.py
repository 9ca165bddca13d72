"""The agent protocol and the scripted baselines.

The baselines read observations through the phrasebook and see nothing else. They measure a memory strategy
given perfect reading, not skill with language.
"""

from past_env.agents.protocol import Factory
from past_env.agents.scripted.cheats import Hedger, Idle, Random, Shotgun
from past_env.agents.scripted.evictor import Evictor
from past_env.agents.scripted.forgetful import Forgetful
from past_env.agents.scripted.keepers import AppendOnly, Hoarder, LatestOnly, Reference
from past_env.agents.scripted.numeric import ArrayReference
from past_env.core.errors import UsageError, quoted, suggestion
from past_env.core.loading import load_module

BASELINES: dict[str, Factory] = {
    "reference": Reference,
    "array-reference": ArrayReference,
    "forgetful": Forgetful,
    "append-only": AppendOnly,
    "latest-only": LatestOnly,
    "hoarder": Hoarder,
    "evictor": Evictor,
    "shotgun": Shotgun,
    "hedger": Hedger,
    "idle": Idle,
    "random": Random,
}
HOSTS = {"llm": "past_env.agents.llm:make", "command": "past_env.integrations.command:Command"}
"""The built-in agents that stand for a user's own model or program. They are loaded only when asked for."""


def load_agent(spec: str) -> Factory:
    """The factory `make(context, **args)` for a built-in name, `module:name` or `file.py:name`."""
    if spec in BASELINES:
        return BASELINES[spec]
    source, _, name = HOSTS.get(spec, spec).rpartition(":")
    if spec.endswith(".py"):
        raise UsageError(f"Name the factory in the file too, as in {quoted(spec + ':make', 200)}.")
    if not source:
        raise UsageError(
            f"Unknown agent {quoted(spec)}. {suggestion(spec, [*BASELINES, *HOSTS])} Or give file.py:name."
        )
    factory: Factory | None = getattr(load_module(source), name, None)
    if not callable(factory):
        raise UsageError(f"{quoted(source, 200)} has no function or class {quoted(name)}.")
    return factory
