"""Score trained policies family by family, and draw their curves.

    python benchmarks/learning.py runs/update-0 runs/memory-0 ... > benchmarks/results/learning.json

Each folder is the `--out` of agents/ppo.py, and its name starts with the capability that it was trained on.
A .zip is the `--out` of agents/sb3_ppo.py.
"""

import csv
import json
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import typer
from matplotlib.figure import Figure

import past_env
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain

ROOT = Path(__file__).parent.parent


def capability_of(run: Path) -> str:
    return run.stem.partition("-")[0]


def scores(checkpoint: Path, capability: str, seeds: int, **keywords: Any) -> dict[str, float]:
    """The share of probes that a checkpoint passes in each family of a capability, and their mean."""
    script = "sb3_ppo" if checkpoint.suffix == ".zip" else "ppo"
    make = partial(past_env.load_agent(f"{ROOT}/agents/{script}.py:make"), checkpoint=str(checkpoint))
    env = make_chain(**keywords)
    rates = {}
    for family in past_env.list_families(capability):
        played = [session for seed in range(seeds) for session in run_chain(env, make, seed, family=family)]
        rates[family] = fmean(session.verdict.passed for session in played if session.is_probe)
    return {name: round(rate, 3) for name, rate in ({"mean": fmean(rates.values())} | rates).items()}


def curve(run: Path) -> list[dict[str, float]]:
    with (run / "curve.csv").open(newline="") as file:
        return [{name: float(value) for name, value in point.items()} for point in csv.DictReader(file)]


def draw(curves: dict[Path, list[dict[str, float]]], path: Path) -> None:
    capabilities = list(dict.fromkeys(map(capability_of, curves)))
    figure = Figure(figsize=(2.8 * len(capabilities) + 0.5, 2.9), layout="constrained")
    panels = figure.subplots(1, len(capabilities), sharey=True, squeeze=False)[0]
    for run, points in curves.items():
        axes = panels[capabilities.index(capability_of(run))]
        axes.set(title=capability_of(run), xlabel="thousand training steps", ylim=(-0.03, 1.03))
        for arm, colour in (("off", "tab:gray"), ("on", "tab:blue")):
            if arm == "off" or "off" not in run.name:
                x, y = [point["steps"] / 1000 for point in points], [point[arm] for point in points]
                axes.plot(x, y, ".-", color=colour, label=f"persistence {arm}")
    panels[0].set(ylabel="test probes passed")
    panels[0].legend(handles=panels[0].lines[1::-1], loc="center right")
    figure.savefig(path, dpi=110)


def main(runs: list[Path], seeds: int = 50, plot: Path = ROOT / "docs/learning.png") -> None:
    curves = {run: curve(run) for run in runs if run.is_dir()}
    figures: dict[str, Any] = {"seeds": seeds}
    for run in runs:
        score = partial(scores, run / "policy.pt" if run.is_dir() else run, capability_of(run), seeds)
        figures[run.stem] = {
            "test": score(split="test"),
            "ood-pairing": score(split="ood-pairing"),
            "test, persistence off": score(split="test", persistence=False),
            "curve": curves.get(run),
        }
    draw(curves, plot)
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    typer.run(main)
