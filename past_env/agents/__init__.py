"""The agent protocol and the scripted baselines.

The baselines read observations through the phrasebook and see nothing else. They measure a memory strategy
given perfect reading, not skill with language.
"""

from past_env.agents.protocol import Factory
from past_env.agents.scripted.baselines import BASELINES
from past_env.core.errors import UsageError, quoted, suggestion
from past_env.core.system.loading import load_module

__all__ = ["BASELINES", "HOSTS", "load_agent"]

HOSTS = {"llm": "past_env.agents.llm:make", "command": "past_env.integrations.command:Command"}
"""The built-in agents that stand for a user's own model or program. They are loaded only when asked for."""


def load_agent(spec: str) -> Factory:
    """The factory `make(context, **args)` of an agent. Call it once for each session.

    Args:
        spec: The name of a built-in agent, such as `"reference"` or `"llm"`, or `"module:name"`, or `"file.py:name"`.

    Example:
        >>> env = gym.make("PastWorkspace-v0")
        >>> observation, info = env.reset(seed=0)
        >>> agent = past_env.load_agent("idle")(past_env.Context(seed=0))
        >>> agent.act(observation)["name"]
        'finish'
    """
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
