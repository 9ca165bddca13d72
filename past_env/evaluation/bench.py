"""Both arms of every chain, paired by seed."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from importlib.metadata import version
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from past_env.apps import TOOLS
from past_env.baselines.protocol import Factory
from past_env.core.errors import UsageError, quoted
from past_env.envs.chain import chosen_families, flag, make_chain
from past_env.evaluation.budget import Budget
from past_env.evaluation.chance import chance
from past_env.evaluation.content import family_digest
from past_env.evaluation.entrant import Entrant, described
from past_env.evaluation.ledger import Ledger
from past_env.evaluation.mechanism import evidence
from past_env.evaluation.runs.folder import writing
from past_env.evaluation.runs.records import Config, FamilyFacts, Header
from past_env.evaluation.runs.report import publish
from past_env.evaluation.schedule import Work, fill
from past_env.evaluation.summary import summarize
from past_env.evaluation.workers import Progress, executor, require_some
from past_env.families import FAMILIES, write_script

_AGENT_OPTIONS = ("model", "base_url", "memory", "mechanisms", "command")
"""These are short for agent arguments of the same names."""


def bench(
    agent: str | Factory = "reference",
    *,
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

    `agent` is a spec or a factory, and the options are those of `past-env bench`. `progress(done, total)` is called as
    chains finish. Other keywords go to the environment.
    """
    if "persistence" in keywords:
        raise UsageError("bench runs both arms, so it takes no 'persistence'.")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout <= 1e6):
        raise UsageError(
            f"The timeout should be a number of seconds, above 0 and up to a million, not {quoted(timeout)}."
        )
    args = {name: value for name in _AGENT_OPTIONS if (value := keywords.pop(name, None)) is not None}
    entrant, keywords = Entrant(agent, {**(agent_args or {}), **args}), {"controls": True, "difficulty": 1, **keywords}
    entrant.factory(), make_chain(split=split, **keywords)  # A mistake should show before any work is done.
    config = Config(
        agent=entrant.name,
        agent_source=entrant.source,
        agent_args=_plain(entrant.public_args),
        families=list(chosen_families(capability, family)),
        split=split,
        seeds=require_some("seeds", seeds),
        trials=require_some("trials", trials),
        interventions=flag("interventions", interventions),
        isolate=flag("isolate", isolate) or timeout is not None,  # Only a process can be stopped.
        timeout=timeout,
        keywords=_plain(keywords),
    )
    budget = Budget(None if max_tokens_total is None else require_some("tokens", max_tokens_total))
    with ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, scheduler, concurrency)))
        stack.callback(budget.halt)  # If the run ends early, chains in other threads stop at their next step.
        header = _header(config, digests=out is not None or scheduler is not None)
        remote = workers > 1 or scheduler is not None
        load = entrant.packed() if remote or config.isolate else entrant.factory
        work = Work(load, entrant.secrets, header, keywords, budget, remote, keep=out is not None)
        writer = None if out is None else stack.enter_context(writing(Path(out).expanduser(), header))
        ledger = writer.run.ledger if writer else Ledger(header)
        summary = summarize(ledger, fill(ledger, pool, work, writer, progress))
        if writer:
            publish(writer.run, summary)
    return summary


def _header(config: Config, digests: bool) -> Header:
    def facts(name: str) -> FamilyFacts:
        return FamilyFacts(
            capability=FAMILIES[name].capability,
            sessions=len(write_script(FAMILIES[name], 0, controls=config.keywords["controls"]).sessions),
            chance=chance(name, config.split),
            content=family_digest(name, config.split) if digests else "",
        )

    return Header(
        version=version("past-env"),
        mech=evidence.VERSION,
        config=config,
        families={name: facts(name) for name in config.families},
        tools=[tool.schema() for tool in TOOLS.values()],
    )


def _plain(values: Mapping[str, Any]) -> Any:
    """As JSON would give it back, so that a stored configuration can be compared with this one."""
    sets = {name: sorted(value, key=str) for name, value in values.items() if isinstance(value, set | frozenset)}
    return to_jsonable_python({**values, **sets}, fallback=described, inf_nan_mode="strings")
