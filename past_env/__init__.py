"""A Gymnasium environment for agents that learn from experience.

Importing the package only registers its ids. The rest loads when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from past_env.core.system.processes import guard_start_up

guard_start_up()

from gymnasium import register  # noqa: E402

if TYPE_CHECKING:
    from past_env.agents import load_agent
    from past_env.agents.protocol import Context
    from past_env.agents.scripted.numeric import NumericAgent
    from past_env.core.errors import Unavailable
    from past_env.engine.toolbox import register_tool
    from past_env.envs.chain import SessionChain
    from past_env.envs.handles import fork, inject, state_digest, tools
    from past_env.envs.workspace import WorkspaceEnv
    from past_env.evaluation.metrics.compare import compare
    from past_env.evaluation.reports.export import export
    from past_env.evaluation.reports.report import report
    from past_env.evaluation.runs.bench import bench
    from past_env.evaluation.runs.replay import replay
    from past_env.evaluation.shaping import StoreReward
    from past_env.evaluation.studies.batch import Learner
    from past_env.evaluation.studies.evolve import evolve
    from past_env.evaluation.training.rollout import rollout
    from past_env.families import list_families, register_family
    from past_env.integrations.negotiation import negotiation_env
    from past_env.integrations.trl import trl_arguments
    from past_env.integrations.trl_chains import trl_chain_arguments
    from past_env.language.lexicon import Chore, Fact

__all__ = [
    "Chore",
    "Context",
    "Fact",
    "Learner",
    "NumericAgent",
    "SessionChain",
    "StoreReward",
    "Unavailable",
    "WorkspaceEnv",
    "bench",
    "compare",
    "evolve",
    "export",
    "fork",
    "inject",
    "list_families",
    "load_agent",
    "negotiation_env",
    "register_family",
    "register_tool",
    "replay",
    "report",
    "rollout",
    "state_digest",
    "tools",
    "trl_arguments",
    "trl_chain_arguments",
]

_HOMES = {
    "Chore": "language.lexicon",
    "Context": "agents.protocol",
    "Fact": "language.lexicon",
    "Learner": "evaluation.studies.batch",
    "NumericAgent": "agents.scripted.numeric",
    "SessionChain": "envs.chain",
    "StoreReward": "evaluation.shaping",
    "Unavailable": "core.errors",
    "WorkspaceEnv": "envs.workspace",
    "bench": "evaluation.runs.bench",
    "compare": "evaluation.metrics.compare",
    "evolve": "evaluation.studies.evolve",
    "export": "evaluation.reports.export",
    "fork": "envs.handles",
    "inject": "envs.handles",
    "list_families": "families",
    "load_agent": "agents",
    "negotiation_env": "integrations.negotiation",
    "register_family": "families",
    "register_tool": "engine.toolbox",
    "replay": "evaluation.runs.replay",
    "report": "evaluation.reports.report",
    "rollout": "evaluation.training.rollout",
    "state_digest": "envs.handles",
    "tools": "envs.handles",
    "trl_arguments": "integrations.trl",
    "trl_chain_arguments": "integrations.trl_chains",
}

# The envs check the order of calls themselves, so gym.make need not wrap them, and `action_masks` stays in reach.
_BARE: dict[str, Any] = {"order_enforce": False, "disable_env_checker": True}
register("PastWorkspace-v0", "past_env.envs.workspace:WorkspaceEnv", **_BARE)
for _part in ("", "-Memory", "-Procedural", "-Information", "-Update"):
    _chosen = {"capability": _part[1:].lower() or None}
    register(f"PastBench{_part}-v0", "past_env.envs.make:make_chain", kwargs=_chosen, **_BARE)
    register(f"PastBench{_part}-Numeric-v0", "past_env.envs.numeric:make_numeric", kwargs=_chosen, **_BARE)

register(
    "PastBench-Lifelong-Numeric-v0", "past_env.envs.numeric:make_numeric", kwargs={"capability": "lifelong"}, **_BARE
)
for _part in ("Lifelong", "Planning", "Tools", "Apprentice"):
    register(f"PastBench-{_part}-v0", "past_env.envs.make:make_chain", kwargs={"capability": _part.lower()}, **_BARE)
for _part in ("Schedule", "Itinerary"):
    register(f"PastBench-{_part}-v0", "past_env.envs.make:make_chain", kwargs={"family": _part.lower()}, **_BARE)
register(
    "PastBench-Apprentice-Numeric-v0",
    "past_env.envs.batched.env:ApprenticeArrayEnv",
    vector_entry_point="past_env.envs.batched.vector:ApprenticeVectorEnv",
    **_BARE,
)

if not TYPE_CHECKING:  # So that a type checker still catches a misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'past_env' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"past_env.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return __all__
