"""What each mechanism of Hermes+ adds to the `notes` design, for a model of yours.

    python benchmarks/ablation.py --model NAME --base-url URL --out runs/ablation

It makes a run for no mechanism, for each alone, and for all. Run it again to resume.
"""

from pathlib import Path

import typer

import past_env
from past_env.agents.llm.mechanisms import MECHANISMS
from past_env.core.system.terminal import figure


def main(
    model: str = typer.Option(),
    base_url: str | None = None,
    out: Path = Path("runs/ablation"),
    memory: str = "notes",
    family: list[str] | None = None,
    seeds: int = 5,
    concurrency: int = 8,
) -> None:
    options = {"model": model, "base_url": base_url, "memory": memory, "family": family or None, "seeds": seeds}
    print("| mechanisms | Δ | Mech | tokens | Δ minus that of none |\n| --- | --- | --- | --- | --- |")
    for name in ("none", *MECHANISMS, "all"):
        summary = past_env.bench("llm", mechanisms=name, out=out / name, concurrency=concurrency, **options)
        if summary["unscored"]:
            raise SystemExit(f"{name}: {summary['warnings'][0]} Run this again to go on.")
        row, gap = summary["overall"], past_env.compare(out / "none", out / name)["overall"]["delta"]
        change = "{:+.2f} ({:+.2f} to {:+.2f})".format(gap["difference"], *gap["ci"])
        tokens = figure(summary["usage"]["tokens"], ",")
        print(f"| {name} | {row['delta']:+.2f} | {figure(row['mech'])} | {tokens} | {change} |", flush=True)


if __name__ == "__main__":
    try:
        typer.run(main)
    except ValueError as mistake:
        raise SystemExit(str(mistake)) from None
