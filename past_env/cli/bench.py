"""`past-env bench`."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

from typer import Option

from past_env.cli.printing import progress_bar, show, table
from past_env.core.errors import UsageError, quoted
from past_env.families import FAMILIES


def command(
    agent: Annotated[str, Option(metavar="SPEC", help="A built-in name, module:name or file.py:name.")] = "reference",
    agent_arg: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Passed to the agent's factory.")] = None,
    capability: Annotated[str | None, Option(help="Only the families of this capability.")] = None,
    family: Annotated[list[str] | None, Option(help="Only this family. Repeat it for several.")] = None,
    split: Annotated[str, Option(help="train, test, ood-phrasing, ood-pairing or ood.")] = "test",
    seeds: Annotated[int, Option(help="Chains for each family.")] = 5,
    difficulty: Annotated[int, Option(help="1, 2 or 3: how noisy and subtle the teaching is.")] = 1,
    workers: Annotated[int, Option(help="Processes to run chains in.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON, and nothing else.")] = False,
) -> None:
    """Run an agent with persistence on and off, and show what it gains."""
    from past_env.evaluation.bench import bench

    if "" not in sys.path:
        sys.path.append("")  # So that module:name finds a module in the current folder.
    # What an agent prints is no part of the summary.
    with progress_bar("Pairs of chains") as progress, redirect_stdout(sys.stderr):
        summary = bench(
            agent,
            capability=capability,
            family=family or None,
            split=split,
            seeds=seeds,
            workers=workers,
            agent_args=dict(map(_key_and_value, agent_arg or ())),
            progress=progress,
            difficulty=difficulty,
        )
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    show(f"{agent} on the {split} split: {seeds} seed{'s' * (seeds > 1)}, {summary['sessions']} sessions an arm\n")
    _print_rows(summary)
    for warning in summary["warnings"]:
        show(f"Warning: {warning}")


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise UsageError(f"--agent-arg takes KEY=VALUE, not {quoted(text)}.")
    return key, value


def _print_rows(summary: dict[str, Any]) -> None:
    named = []
    for capability, total in summary["capabilities"].items():
        named.append((capability, total))
        named += [(f"  {n}", row) for n, row in summary["families"].items() if FAMILIES[n].capability == capability]
    rows = [
        (name, r["on"], r["off"], f"{r['delta']:+.2f}", "[{:+.2f}, {:+.2f}]".format(*r["ci"]), r["pass_on"],
         r["pass_off"], r.get("chance", ""))
        for name, r in [*named, ("overall", summary["overall"])]
    ]  # fmt: skip
    table(("", "on", "off", "Δ", "95% interval", "pass on", "pass off", "chance"), rows)
    show("\non and off are mean probe scores with the store kept and wiped. Doing nothing scores 0.20.")
