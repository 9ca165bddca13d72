"""Which families a run or a study plays, and what its header records of them."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from past_env.core.errors import UsageError, require_known
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.agent_source import described
from past_env.evaluation.execution.content import as_resolved, family_digest
from past_env.evaluation.metrics.chance import chance
from past_env.families import SUITES, Family
from past_env.families.lifelong.options import with_mix
from past_env.storage.run_records import FamilyFacts


def chosen_environment(
    suite: str | None, capability: str | None, family: Any, split: str, given: dict[str, Any]
) -> tuple[SessionChain, dict[str, Any]]:
    """An environment with all the chosen families, and the keywords with which any process can make each chain."""
    keywords = {"controls": True, "difficulty": 1} | {name: x for name, x in given.items() if x is not None}
    if suite is not None:
        require_known("suite", suite, SUITES)
        if suite == "lifelong" and (mix := family or capability):
            keywords = with_mix(keywords, [mix] if isinstance(mix, str) else list(mix))
            family = capability = None
        if keywords.get("world") or capability not in (None, suite):
            raise UsageError("A suite has its own families, so it takes no world and no capability.")
    env = make_chain(capability=suite or capability, family=family, split=split, **keywords)
    keywords = as_resolved(env, keywords)
    if "tools" in keywords:
        keywords["tools"] = list(env.settings.tools)
    return env, keywords


def family_facts(env: SessionChain, split: str, keywords: dict[str, Any], digests: bool) -> dict[str, FamilyFacts]:
    """The facts of each family. Content digests take time, so they are made only if `digests` is true."""
    settings = env.settings
    edition = settings.edition
    return {
        name: FamilyFacts(
            capability=family.capability,
            sessions=len(settings.spec(family, 0, 0, keywords["controls"]).sessions),
            chance=chance(name, split, family, edition) if _has_chance(env, family) else None,
            content=family_digest(name, split, keywords) if digests else "",
        )
        for name, family in env.families.items()
    }


def _has_chance(env: SessionChain, family: Family) -> bool:
    return not (env.settings.world or family.by_cost or "needs_memory" in family.exempt)


def as_stored(values: Mapping[str, Any]) -> Any:
    """The values as JSON would give them back, so that they can be compared with a stored configuration."""
    sets = {name: sorted(value, key=str) for name, value in values.items() if isinstance(value, set | frozenset)}
    return to_jsonable_python({**values, **sets}, fallback=described, inf_nan_mode="strings")
