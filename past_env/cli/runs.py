"""`past-env report`, `compare`, `replay` and `export`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from past_env.cli.options import Include
from past_env.cli.printing import AsJson, progress_bar, show, table
from past_env.cli.summary import interval, named_rows

Folder = Annotated[Path, Argument(metavar="DIR", help="The --out of past-env bench.")]
_SHOWN = 10


def report_command(
    folder: Folder,
    transcripts: Annotated[int | None, Option(help="How many seeds of each family to show the transcripts of.")] = None,
) -> None:
    """Write a run's report.html, summary.json, summary.csv and sessions.csv."""
    from past_env.evaluation.reports.report import report

    show(str(report(folder, transcripts=transcripts)))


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

    def cells(gap: dict[str, Any]) -> tuple[str, ...]:
        figures = (f"{gap[key]:+.2f}" for key in ("a", "b", "difference"))
        return *figures, interval(gap["ci"]), "within noise" * gap["within_noise"]

    show(f"A is {found['a']} and B is {found['b']}, on {found['pairs']} shared pairs of chains\n")
    rows = [(name, *cells(row["delta"])) for name, row in named_rows(found)]
    table(("", "Δ of A", "Δ of B", "B - A", "95% interval", ""), rows)
    show()
    for measure, gap in (("Δ", found["overall"]["delta"]), ("score with persistence on", found["overall"]["on"])):
        verdict = (
            "is within noise of A's" if gap["within_noise"] else "is higher" if gap["difference"] > 0 else "is lower"
        )
        show(f"Overall, B's {measure} {verdict}: {gap['difference']:+.2f} {interval(gap['ci'])}.")
    for warning in found["warnings"]:
        show(f"Warning: {warning}")


def export_command(
    folder: Folder,
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: DIR/chats.jsonl]")] = None,
) -> None:
    """Write a run's sessions as chat-format JSON Lines, with their rewards."""
    from past_env.evaluation.reports.export import export

    show(str(export(folder, out=out)))


def replay_command(folder: Folder, include: Include = None) -> None:
    """Execute a run's actions again, and check every observation, verdict and change to the store."""
    from past_env.evaluation.execution.replay import replay

    with progress_bar("Chains") as progress:
        found = replay(folder, progress=progress)
    for mismatch in found["mismatches"][:_SHOWN]:
        show(mismatch)
    if found["mismatches"]:
        show(f"{len(found['mismatches'])} of {found['chains']} chains do not match their record.")
        raise Exit(1)
    show(f"All {found['steps']} steps of {found['chains']} chains match their record.")
