"""Score the checkpoints of agents/ppo_apprentice.py beside the baselines, in the text env on `test`.

    python benchmarks/apprentice_learning.py runs/level-1-seed-0 runs/level-1-seed-1 --seeds 10

Each folder is the `--out` of a run, and all are of one level. That level's entry in results/apprentice-learning.json is
replaced. Every agent plays the same chains, with persistence on.
"""

import json
import runpy
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import gymnasium as gym
import torch
import typer

import past_env
from past_env.evaluation.execution.runner import run_chain

ROOT = Path(__file__).parent.parent
PPO = runpy.run_path(str(ROOT / "agents/ppo_apprentice.py"))
BASELINES = ("forgetful", "nearest", "reference")


def completions(make: Any, level: int, seeds: int) -> dict[str, float]:
    """The mean completion of the probes, in all and by family."""
    env: Any = gym.make("PastBench-Apprentice-v0", level=level, split="test")
    means = {}
    for family in past_env.list_families("apprentice"):
        played = [session for seed in range(seeds) for session in run_chain(env, make, seed, family=family)]
        if errors := [session.error for session in played if session.error]:
            raise SystemExit(f"An agent broke down in {family}: {errors[0]}")
        means[family] = fmean(session.verdict.completion for session in played if session.is_probe)
    return {name: round(mean, 3) for name, mean in ({"mean": fmean(means.values())} | means).items()}


def scored(run: Path, level: int, seeds: int, chains: int, baselines: dict[str, dict[str, float]]) -> dict[str, Any]:
    checkpoint = str(run / "policy.pt")
    text = completions(partial(PPO["make"], checkpoint=checkpoint), level, seeds)
    floor, ceiling = baselines["forgetful"]["mean"], baselines["reference"]["mean"]
    as_arrays = partial(PPO["evaluate"], PPO["load"](checkpoint)[0], chains, level=level)
    return {
        "curve": torch.load(checkpoint, "cpu", weights_only=True)["curve"],
        "text": text,
        "share_of_the_way": round((text["mean"] - floor) / (ceiling - floor), 2),
        "arrays": {"chains": chains, "on": round(as_arrays(), 3), "off": round(as_arrays(persistence=False), 3)},
    }


def main(
    runs: list[Path],
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help="Chains of each family, as text.")] = 5,
    chains: Annotated[int, typer.Option(min=1, max=65_536, help="Chains in all, as arrays.")] = 100,
    out: Path = ROOT / "benchmarks/results/apprentice-learning.json",
) -> None:
    """Score the runs of one level."""
    level, *others = {torch.load(run / "policy.pt", "cpu", weights_only=True)["task"]["level"] for run in runs}
    if others:
        raise typer.BadParameter("The runs should all be of one level.")
    baselines = {name: completions(past_env.load_agent(name), level, seeds) for name in BASELINES}
    scores = {run.name: scored(run, level, seeds, chains, baselines) for run in runs}
    levels = json.loads(out.read_text("utf-8")) if out.exists() else {}
    levels[str(level)] = {"seeds": seeds, "baselines": baselines, "runs": scores}
    out.write_text(json.dumps(levels, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
