"""The picture of the apprentice suite's learning curves: model play, beside the baselines on the same chains.

    python benchmarks/apprentice_picture.py

benchmarks/results/apprentice-model-play.json lists the chains that a model played, with its share of cases in each
session. This plays `reference` and `nearest` on each, writes their curves into that file,
and draws docs/apprentice.png.
"""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

import typer
from apprentice import play
from matplotlib.figure import Figure

ROOT = Path(__file__).parent.parent
LINES = {
    "reference": ("reference (scripted learner)", "tab:blue"),
    "model": ("a frontier model (blind play)", "tab:red"),
    "nearest": ("nearest (scripted)", "tab:gray"),
}


def with_baselines(chain: dict[str, Any]) -> dict[str, Any]:
    for agent in ("reference", "nearest"):
        curve, _, chance = play((chain["level"], chain["family"], agent, chain["seed"], "test"))
        chain = chain | {agent: [round(share, 3) for share in curve], "chance": round(chance, 3)}
    return chain


def draw(chains: list[dict[str, Any]], path: Path) -> None:
    levels = sorted({chain["level"] for chain in chains})
    figure = Figure(figsize=(4.2 * len(levels), 3), layout="constrained")
    panels = figure.subplots(1, len(levels), sharey=True, squeeze=False)[0]
    for level, axes in zip(levels, panels, strict=True):
        played = [chain for chain in chains if chain["level"] == level]
        for agent, (label, colour) in LINES.items():
            means = [fmean(shares) for shares in zip(*(chain[agent] for chain in played), strict=True)]
            axes.plot(range(1, len(means) + 1), means, ".-", color=colour, label=label)
        axes.axhline(fmean(chain["chance"] for chain in played), color="black", linestyle=":", label="chance")
        axes.set(title=f"level {level}, mean of {len(played)} chains", xlabel="session", ylim=(0, 1.03))
    panels[0].set(ylabel="share of cases right")
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=4, frameon=False, fontsize="small")
    figure.savefig(path, dpi=110)


def main(
    results: Path = ROOT / "benchmarks/results/apprentice-model-play.json", out: Path = ROOT / "docs/apprentice.png"
) -> None:
    chains = [with_baselines(chain) for chain in json.loads(results.read_text("utf-8"))]
    results.write_text("[\n" + ",\n".join(map(json.dumps, chains)) + "\n]\n", "utf-8")
    draw(chains, out)


if __name__ == "__main__":
    typer.run(main)
