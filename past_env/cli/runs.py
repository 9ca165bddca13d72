"""`past-env report`, `compare`, `table`, `replay` and `export`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from past_env.cli.options import Include, Prices, pairs
from past_env.cli.printing import AsJson, progress_bar, show, table
from past_env.cli.summary import interval, labelled, named_rows

Folder = Annotated[Path, Argument(metavar="DIR", help="The --out of past-env bench.")]
_SHOWN = 10
_KIND = "What the agent of a run is, such as 'model play', in place of what its settings suggest. Repeatable."
_ARGUMENTS = "A call's arguments as JSON text, or as objects for chat templates."


def report_command(
    folder: Folder,
    transcripts: Annotated[int | None, Option(help="How many seeds of each family to show the transcripts of.")] = None,
    price: Prices = None,
) -> None:
    """Write a run's report.html, summary.json, summary.csv and sessions.csv."""
    from past_env.evaluation.reports.report import report

    show(str(report(folder, transcripts=transcripts, prices=pairs("--price", price))))


def compare_command(
    a: Annotated[Path, Argument(help="A run folder.")],
    b: Annotated[Path, Argument(help="The run to set against it.")],
    as_json: AsJson = False,
) -> None:
    """Show how far run B is from run A on the chains that they share, and whether that is within noise."""
    from past_env.evaluation.metrics.compare import compare

    found = compare(a, b)
    if as_json:
        print(json.dumps(found, indent=2))
        return

    first, second = (labelled(found[side], found.get("unbounded", {}).get(side, False)) for side in "ab")
    show(f"A is {first} and B is {second}, on {found['pairs']} shared pairs of chains\n")
    rows = [
        (name, *_difference_cells(row["lift"]), *_difference_cells(row["delta"])) for name, row in named_rows(found)
    ]
    gap_heading = ("B - A", "95% interval")
    table(("", "lift of A", "lift of B", *gap_heading, "Δ of A", "Δ of B", *gap_heading), rows)
    show("\nA star marks a difference that is beyond noise.")
    for key, measure in (("lift", "lift"), ("delta", "Δ"), ("on", "score with persistence on")):
        if gap := found["overall"][key]:
            show(f"Overall, B's {measure} {_in_words(gap)}: {gap['difference']:+z.2f} {interval(gap['ci'])}.")
    for warning in found["warnings"]:
        show(f"Warning: {warning}")


def _difference_cells(gap: dict[str, Any] | None) -> tuple[str, ...]:
    if gap is None:
        return "n/a", "n/a", "", ""
    star = " " if gap["within_noise"] else "*"
    return f"{gap['a']:+z.2f}", f"{gap['b']:+z.2f}", f"{gap['difference']:+z.2f}{star}", interval(gap["ci"])


def _in_words(gap: dict[str, Any]) -> str:
    if gap["within_noise"]:
        return "is within noise of A's"
    return "is higher" if gap["difference"] > 0 else "is lower"


def table_command(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Run folders, such as runs/*.")],
    kind: Annotated[list[str] | None, Option(metavar="DIR=TEXT", help=_KIND)] = None,
) -> None:
    """Print runs side by side as Markdown, ranked by lift, in one table for each suite and setting."""
    from past_env.evaluation.reports.results_table import results_table

    show(results_table(folders, pairs("--kind", kind)))


def export_command(
    folder: Folder,
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: DIR/chats.jsonl]")] = None,
    arguments: Annotated[str, Option(metavar="text|objects", help=_ARGUMENTS)] = "text",
) -> None:
    """Write a run's sessions as chat-format JSON Lines, with their rewards."""
    from past_env.evaluation.reports.export import export

    show(str(export(folder, out=out, arguments=arguments)))


def replay_command(folder: Folder, include: Include = None) -> None:
    """Execute a run's actions again, and check every observation, verdict and change to the store."""
    from past_env.evaluation.runs.replay import replay

    with progress_bar("Chains") as progress:
        found = replay(folder, progress=progress)
    mismatches, corrections = found["mismatches"], found["corrections"]
    for correction in corrections[:_SHOWN]:
        show(f"Correction: {correction}")
    if corrections:
        show(f"Corrections since this run was made: {len(corrections)}. Run its bench command again to apply them.")
    for mismatch in mismatches[:_SHOWN]:
        show(mismatch)
    if mismatches:
        show(f"{len(mismatches)} of {found['chains']} chains do not match their record.")
        raise Exit(1)
    exception = ", apart from the corrections" if corrections else ""
    show(f"All {found['steps']} steps of {found['chains']} chains match their record{exception}.")
