"""Both arms of every chain, paired by seed."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from importlib.metadata import version
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from past_env.agents.protocol import Factory
from past_env.apps import TOOLS
from past_env.core.errors import UsageError, quoted, require_known
from past_env.envs.base import flag
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.agent_source import described
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.budget import Budget
from past_env.evaluation.execution.content import family_digest
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.schedule import Work, fill
from past_env.evaluation.execution.workers import Progress, executor, require_some
from past_env.evaluation.metrics.chance import chance
from past_env.evaluation.metrics.ledger import Ledger
from past_env.evaluation.metrics.mechanism import evidence
from past_env.evaluation.metrics.summary import summarize
from past_env.evaluation.reports.report import publish
from past_env.families import FAMILIES, SUITES
from past_env.families.lifelong.options import with_mix
from past_env.storage.run_folder import writing
from past_env.storage.run_records import Config, FamilyFacts, RunHeader
from past_env.tasks.specs import PROBES

AGENT_OPTIONS = ("model", "base_url", "memory", "mechanisms", "command")
"""These are short for agent arguments of the same names."""


def bench(
    agent: str | Factory | None = None,
    *,
    suite: str | None = None,
    capability: str | None = None,
    family: str | Iterable[str] | None = None,
    split: str = "test",
    seeds: int = 5,
    trials: int = 1,
    interventions: bool = False,
    isolate: bool = False,
    timeout: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    concurrency: int = 1,
    max_tokens_total: int | None = None,
    out: str | PathLike[str] | None = None,
    agent_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Measure how much an agent gains from memory, and return the summary.

    `agent` is a spec or a factory, by default `reference`, and the options are those of `past-env bench`.
    `progress(done, total)` is called as chains finish. Other keywords go to the environment.
    """
    if "persistence" in keywords:
        raise UsageError("bench runs both arms, so it takes no 'persistence'.")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout <= 1e6):
        raise UsageError(
            f"The timeout should be a number of seconds, above 0 and up to a million, not {quoted(timeout)}."
        )
    args = {name: value for name in AGENT_OPTIONS if (value := keywords.pop(name, None)) is not None}
    env, keywords = environment(suite, capability, family, split, keywords)
    _require_measurable(env, agent, flag("interventions", interventions))
    agent_spec = AgentSpec(agent or "reference", {**(agent_args or {}), **args})
    agent_spec.factory()  # A mistake should show before any work is done.
    config = Config(
        agent=agent_spec.name,
        agent_source=agent_spec.source,
        agent_args=plain(agent_spec.public_args),
        families=list(env.families),
        split=split,
        seeds=require_some("seeds", seeds),
        trials=require_some("trials", trials),
        interventions=bool(interventions),
        isolate=flag("isolate", isolate) or timeout is not None,  # Only a process can be stopped.
        timeout=timeout,
        keywords=plain(keywords),
    )
    budget = Budget(None if max_tokens_total is None else require_some("tokens", max_tokens_total))
    with ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, scheduler, concurrency)))
        stack.callback(budget.halt)  # If the run ends early, chains in other threads stop at their next step.
        header = _header(config, env, digests=out is not None or scheduler is not None)
        remote = workers > 1 or scheduler is not None
        load = agent_spec.packed() if remote or config.isolate else agent_spec.factory
        plugins = Plugins.of(env) if remote or config.isolate else Plugins()
        work = Work(load, agent_spec.secrets, header, keywords, plugins, budget, remote, keep=out is not None)
        writer = None if out is None else stack.enter_context(writing(Path(out).expanduser(), header))
        ledger = writer.run.ledger if writer else Ledger(header)
        summary = summarize(ledger, fill(ledger, pool, work, writer, progress))
        if writer:
            publish(writer.run, summary)
    return summary


def environment(
    suite: str | None, capability: str | None, family: Any, split: str, given: dict[str, Any]
) -> tuple[SessionChain, dict[str, Any]]:
    """An env with all the families of the run, and the keywords with which any process can make each chain."""
    keywords = {"controls": True, "difficulty": 1} | {name: x for name, x in given.items() if x is not None}
    if suite is not None:
        require_known("suite", suite, SUITES)
        if suite == "lifelong" and (mix := family or capability):
            keywords = with_mix(keywords, [mix] if isinstance(mix, str) else list(mix))
            family = capability = None
        if keywords.get("world") or capability not in (None, suite):
            raise UsageError("A suite has its own families, so it takes no world and no capability.")
    env = make_chain(capability=suite or capability, family=family, split=split, **keywords)
    settings = env.settings
    for name, loaded in {
        "world": settings.world,
        "background": settings.imported_background and settings.imported_background.loaded,
    }.items():
        keywords |= {name: loaded.path} if loaded else {}
    return env, keywords | ({"tools": list(settings.tools)} if "tools" in keywords else {})


def _require_measurable(env: SessionChain, agent: object, interventions: bool) -> None:
    settings = env.settings
    for name in env.families.keys() - FAMILIES.keys() if not settings.world else env.families:
        if not any(session.role in PROBES for session in settings.spec(env.families[name], 0, 0, True).sessions):
            raise UsageError(f"{name} has no session with the role near or far, so there is nothing to measure.")
        if interventions:
            raise UsageError(f"The interventions work on the 26 built-in families, and not on {name}.")
    if settings.world and agent is None:
        raise UsageError(
            f"{settings.world.family.name} is a valid world. No scripted baseline can read hand-written English, so "
            "name an agent with --agent."
        )


def _header(config: Config, env: SessionChain, digests: bool) -> RunHeader:
    return RunHeader(
        version=version("past-env"),
        mech=evidence.VERSION,
        config=config,
        families=family_facts(env, config.split, config.keywords, digests),
        tools=[tool.schema() for tool in TOOLS.values()],
    )


def family_facts(env: SessionChain, split: str, keywords: dict[str, Any], digests: bool) -> dict[str, FamilyFacts]:
    settings = env.settings
    return {
        name: FamilyFacts(
            capability=family.capability,
            sessions=len(settings.spec(family, 0, 0, keywords["controls"]).sessions),
            chance=None if settings.world or "needs_memory" in family.exempt else chance(name, split, family),
            content=family_digest(name, split, keywords) if digests else "",
        )
        for name, family in env.families.items()
    }


def plain(values: Mapping[str, Any]) -> Any:
    """As JSON would give it back, so that a stored configuration can be compared with this one."""
    sets = {name: sorted(value, key=str) for name, value in values.items() if isinstance(value, set | frozenset)}
    return to_jsonable_python({**values, **sets}, fallback=described, inf_nan_mode="strings")
