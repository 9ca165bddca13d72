"""`bench`: an agent plays every chain twice, with persistence on and with it off."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from importlib.metadata import version as installed
from numbers import Real
from os import PathLike
from typing import Any

from past_env.agents.protocol import Factory
from past_env.apps import TOOLS
from past_env.core.errors import UsageError, quoted
from past_env.envs.base import flag
from past_env.envs.chain import SessionChain
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.budget import Budget
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Progress, executor
from past_env.evaluation.limits import require_few_enough, within_limits
from past_env.evaluation.metrics.cost import read_prices
from past_env.evaluation.metrics.mechanism import evidence
from past_env.evaluation.metrics.run_figures import RunFigures
from past_env.evaluation.metrics.summary import summarize
from past_env.evaluation.reports.report import write_run_report
from past_env.evaluation.runs.ceiling import play_ceiling
from past_env.evaluation.runs.families import as_stored, chosen_environment, family_facts
from past_env.evaluation.runs.replay import prepare_to_resume
from past_env.evaluation.runs.schedule import ChainWorker, play_missing
from past_env.families import FAMILIES
from past_env.families.apprentice.jobs import Options
from past_env.grading import version
from past_env.storage.folders import usable_path
from past_env.storage.run_folder import stored_edition, writing
from past_env.storage.run_records import ARMS, RunConfig, RunHeader
from past_env.tasks.specs import PROBES

AGENT_OPTIONS = ("model", "base_url", "memory", "mechanisms", "command")
"""These keywords are short for agent arguments of the same names."""
_LONGEST_TIMEOUT = 1e6


def bench(
    agent: str | Factory | None = None,
    *,
    suite: str | None = None,
    capability: str | None = None,
    family: str | Iterable[str] | None = None,
    split: str = "test",
    seeds: int = 5,
    first_seed: int = 0,
    trials: int = 1,
    interventions: bool = False,
    ceiling: bool = False,
    isolate: bool = False,
    timeout: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    concurrency: int = 1,
    max_tokens_total: int | None = None,
    prices: Mapping[str, Any] | None = None,
    out: str | PathLike[str] | None = None,
    agent_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Measure how much an agent gains from memory, and return the summary that docs/summary.md describes.

    Args:
        agent: A built-in name, `module:name`, `file.py:name`, or a factory `make(context)`. By default, `reference`.
        suite: A suite to run in place of the 26 families, such as `apprentice`, `lifelong`, `planning` or `tools`.
        capability: Only the families of this capability.
        family: Only this family, or these.
        split: `train`, `test`, `ood-phrasing`, `ood-pairing` or `ood`.
        seeds: How many chains of each family to play, up to 100,000.
        first_seed: The seed of the first of them. The others follow it.
        trials: How often to play each chain, for pass^k, up to 1,000.
        interventions: Whether to play the probes again with the agent's memory changed.
        ceiling: Whether `reference` plays the same chains of the apprentice suite, for the agent's share of its gain.
        isolate: Whether each session's agent gets a process of its own.
        timeout: The seconds that an agent may take over one session. This implies `isolate`.
        workers: How many processes play chains, up to 1,024.
        scheduler: The address of a Dask cluster to play chains on.
        concurrency: How many threads play chains, up to 4,096. This suits an agent that waits for a server.
        max_tokens_total: Stop once this call has spent so many tokens.
        prices: What a million tokens cost, as a dict with `input`, `output` and optionally `cached_input`.
        out: A folder for the run and its report. If it holds this run already, only what is missing is played,
            and in the edition that the run began in.
        agent_args: Keyword arguments for the agent's factory.
        progress: Called as `progress(done, total)` after each chain.
        **keywords: `model`, `base_url`, `memory`, `mechanisms` and `command` go to the agent, and all others to the
            environment.

    Example:
        >>> row = past_env.bench("reference", family="fact-correction", seeds=2)["overall"]
        >>> row["pass_on"], row["lift"] > 0.9
        (1.0, True)
    """
    if "persistence" in keywords:
        raise UsageError("bench runs both arms, so it takes no 'persistence'.")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout <= _LONGEST_TIMEOUT):
        raise UsageError(
            f"The timeout should be a number of seconds, above 0 and up to a million, not {quoted(timeout)}."
        )
    seeds = within_limits("seeds", seeds)
    first_seed = within_limits("first_seed", first_seed)
    trials = within_limits("trials", trials)
    workers = within_limits("workers", workers)
    concurrency = within_limits("concurrency", concurrency)
    budget = Budget(None if max_tokens_total is None else within_limits("max_tokens_total", max_tokens_total))
    token_prices = read_prices(prices)
    folder = None if out is None else usable_path(out).absolute()  # The agent may change the working folder.

    shorthands = {name: value for name in AGENT_OPTIONS if (value := keywords.pop(name, None)) is not None}
    if keywords.get("edition") is None:
        keywords["edition"] = stored_edition(folder)
    env, keywords = chosen_environment(suite, capability, family, split, keywords)
    require_few_enough(len(env.families) * seeds * trials * len(ARMS))
    _require_measurable(env, agent, flag("interventions", interventions), flag("ceiling", ceiling))
    agent_spec = AgentSpec(agent or "reference", {**(agent_args or {}), **shorthands})
    agent_spec.factory()  # A mistake should show before any work is done.
    config = RunConfig(
        agent=agent_spec.name,
        agent_source=agent_spec.source,
        agent_args=as_stored(agent_spec.public_args),
        families=list(env.families),
        split=split,
        seeds=seeds,
        first_seed=first_seed,
        trials=trials,
        interventions=bool(interventions),
        isolate=flag("isolate", isolate) or timeout is not None,  # Only a process can be stopped.
        timeout=timeout,
        keywords=as_stored(keywords),
    )
    remote = workers > 1 or scheduler is not None
    agent_travels = remote or config.isolate

    with ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, scheduler, concurrency)))
        stack.callback(budget.halt)  # If the run ends early, chains in other threads stop at their next step.
        header = RunHeader(
            version=installed("past-env"),
            grader=version.VERSION,
            mech=evidence.VERSION,
            config=config,
            prices=token_prices,
            families=family_facts(env, split, config.keywords, digests=folder is not None or scheduler is not None),
            tools=[tool.schema() for tool in TOOLS.values()],
        )
        load_factory = agent_spec.packed() if agent_travels else agent_spec.factory
        plugins = Plugins.of(env) if agent_travels else Plugins()
        run = None if folder is None else stack.enter_context(writing(folder, header))
        if run is None:
            figures = RunFigures(header)
        else:
            prepare_to_resume(run, header)
            figures = RunFigures.read(run)
        worker = ChainWorker(
            load_factory, agent_spec.secrets, figures.header, keywords, plugins, budget, remote, run is not None
        )
        why_unscored = play_missing(figures, pool, worker, run, progress)
        if ceiling:
            play_ceiling(figures, pool, keywords, plugins, run, progress)
        summary = summarize(figures, why_unscored)
        if run is not None:
            write_run_report(run, figures, summary)
    return summary


def _require_measurable(env: SessionChain, agent: object, interventions: bool, ceiling: bool) -> None:
    settings = env.settings
    for name, family in env.families.items():
        has_cases = isinstance(family.options, Options)
        if ceiling and not has_cases:
            raise UsageError(f"The ceiling is for the apprentice suite, and not for {name}.")
        if name in FAMILIES and not settings.world:
            continue
        if not any(session.role in PROBES for session in settings.spec(family, 0, 0, True).sessions):
            raise UsageError(f"{name} has no session with the role near or far, so there is nothing to measure.")
        if interventions and not (has_cases or family.by_cost):
            raise UsageError(f"The interventions work on the 26 families and the apprentice suite, and not on {name}.")
        if interventions and family.exempt:
            raise UsageError(
                "A policy that is given or told cannot be swapped for another. Leave out the interventions."
            )
    if settings.world and agent is None:
        raise UsageError(
            f"{settings.world.family.name} is a valid world. No scripted baseline can read hand-written English, so "
            "name an agent with --agent."
        )
