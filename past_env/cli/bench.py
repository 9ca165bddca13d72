"""`past-env bench`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from past_env.cli.options import (
    Background,
    Capability,
    Concurrency,
    Edition,
    EnvArgs,
    Families,
    Include,
    Prices,
    Suite,
    Workers,
    env_keywords,
    pairs,
)
from past_env.cli.printing import AsJson, agents_print_to_stderr, progress_bar, show
from past_env.cli.summary import labelled, print_summary
from past_env.core.system.terminal import printable
from past_env.evaluation.metrics.warnings import counted

_SPEC = "A built-in name, module:name or file.py:name.  [default: reference]"
_DESIGNS = "For llm: tools, notes, journal, keyvalue, vector, full-context or reflect."
_MECHANISMS = "For llm: any of plan, render, route, gate and close, with commas, or all."
_CEILING = "For the apprentice suite: play reference too, and give the agent's share of its gain."
_TEMPLATE = "For --agent command: a program, whose arguments may hold {request}, {mcp_url} and {home}."


def command(
    agent: Annotated[str | None, Option(metavar="SPEC", help=_SPEC)] = None,
    agent_arg: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Passed to the agent's factory.")] = None,
    model: Annotated[str | None, Option(help="For --agent llm: the model's name.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="For llm: an OpenAI-compatible server.")] = None,
    memory: Annotated[str | None, Option(metavar="DESIGN", help=_DESIGNS)] = None,
    mechanisms: Annotated[str | None, Option(metavar="LIST", help=_MECHANISMS)] = None,
    command: Annotated[str | None, Option(metavar="TEMPLATE", help=_TEMPLATE)] = None,
    suite: Suite = None,
    world: Annotated[Path | None, Option(metavar="FILE", help="The chain of this world file.")] = None,
    background: Background = None,
    include: Include = None,
    env_arg: EnvArgs = None,
    capability: Capability = None,
    family: Families = None,
    split: Annotated[str, Option(help="train, test, ood-phrasing, ood-pairing or ood.")] = "test",
    seeds: Annotated[int, Option(help="Chains for each family.")] = 5,
    first_seed: Annotated[int, Option(help="The seed of the first of those chains.")] = 0,
    trials: Annotated[int, Option(help="How often to play each chain, for pass^k.")] = 1,
    difficulty: Annotated[int, Option(help="1 to 5: how noisy, subtle and contested the teaching is.")] = 1,
    edition: Edition = None,
    interventions: Annotated[bool, Option("--interventions", help="Rerun the probes with the memory changed.")] = False,
    ceiling: Annotated[bool, Option("--ceiling", help=_CEILING)] = False,
    isolate: Annotated[bool, Option("--isolate", help="Give each session's agent its own process.")] = False,
    timeout: Annotated[float | None, Option(help="Seconds for the agent in one session. Implies --isolate.")] = None,
    workers: Workers = 1,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run chains on this Dask cluster.")] = None,
    concurrency: Concurrency = 1,
    max_tokens_total: Annotated[int | None, Option(help="Stop once this command has spent so many tokens.")] = None,
    price: Prices = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the run and its report here, or resume it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run an agent with persistence on and off, and show what it gains."""
    from past_env.evaluation.runs.bench import AGENT_OPTIONS, bench

    with progress_bar("Chains") as progress, agents_print_to_stderr():
        summary = bench(
            agent,
            suite=suite,
            capability=capability,
            family=family or None,
            split=split,
            seeds=seeds,
            first_seed=first_seed,
            trials=trials,
            interventions=interventions,
            ceiling=ceiling,
            isolate=isolate,
            timeout=timeout,
            workers=workers,
            scheduler=scheduler,
            concurrency=concurrency,
            max_tokens_total=max_tokens_total,
            prices=pairs("--price", price),
            out=out,
            model=model,
            base_url=base_url,
            memory=memory,
            mechanisms=mechanisms,
            command=command,
            agent_args=pairs("--agent-arg", agent_arg),
            progress=progress,
            **{"difficulty": difficulty, "edition": edition, "world": world, "background": background}
            | env_keywords(env_arg, bench, *AGENT_OPTIONS),
        )
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        chains = f"{counted(seeds, 'seed')} from {first_seed}" if first_seed else counted(seeds, "seed")
        size = f"{chains}, {summary['sessions']} sessions an arm"
        name = labelled(agent or "reference", summary["overall"].get("unbounded", False))
        show(f"{name} on {world or f'the {split} split'}: {size}\n")
        print_summary(summary)
        if out:
            show(f"\nThe report is {out / 'report.html'}")
    if summary["unscored"]:
        again = " Run the command again to go on." if out else ""
        print(f"past-env: {printable(summary['warnings'][0])}{again}", file=sys.stderr)
        raise Exit(1)
