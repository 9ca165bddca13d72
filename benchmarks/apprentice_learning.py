"""Score the checkpoints of agents/ppo_apprentice.py on `test`, beside the baselines.

    python benchmarks/apprentice_learning.py runs/level-* > benchmarks/results/apprentice-learning.json

Each folder is the `--out` of a run. Its checkpoint plays the text env, on the chains that the baselines have played for
`benchmarks/apprentice.py curves`. It also plays many more chains as arrays, with persistence on and off, and on `ood`.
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
CURVES = ROOT / "benchmarks/results/apprentice-curves.jsonl"
PPO = runpy.run_path(str(ROOT / "agents/ppo_apprentice.py"))
ARRAYS = {"on": {}, "off": {"persistence": False}, "ood": {"split": "ood"}}


def as_text(checkpoint: str, level: int, seeds: int) -> dict[str, float]:
    """The mean completion of the probes, in all and by family."""
    env: Any = gym.make("PastBench-Apprentice-v0", level=level, split="test")
    make, means = partial(PPO["make"], checkpoint=checkpoint), {}
    for family in past_env.list_families("apprentice"):
        played = [session for seed in range(seeds) for session in run_chain(env, make, seed, family=family)]
        if errors := [session.error for session in played if session.error]:
            raise SystemExit(f"{checkpoint} broke down in {family}: {errors[0]}")
        means[family] = fmean(session.verdict.completion for session in played if session.is_probe)
    return {name: round(mean, 3) for name, mean in ({"mean": fmean(means.values())} | means).items()}


def scored(run: Path, curves: list[dict[str, Any]], chains: int) -> dict[str, Any]:
    checkpoint = str(run / "policy.pt")
    saved = torch.load(checkpoint, "cpu", weights_only=True)
    level = saved["task"]["level"]
    rows = [row for row in curves if (row["level"], row["split"]) == (level, "test")]
    if not rows:
        raise SystemExit(f"The baselines have no curves at level {level} on test.")
    baselines = {
        agent: round(fmean(row["probes"] for row in rows if row["agent"] == agent), 3)
        for agent in ("forgetful", "nearest", "reference")
    }
    text = as_text(checkpoint, level, rows[0]["seeds"])
    share = (text["mean"] - baselines["forgetful"]) / (baselines["reference"] - baselines["forgetful"])
    as_arrays = partial(PPO["evaluate"], PPO["load"](checkpoint)[0], chains, level=level)
    return {
        "level": level,
        "curve": saved["curve"],
        "seeds": rows[0]["seeds"],
        "baselines": baselines,
        "text": text,
        "share_of_the_way": round(share, 2),
        "arrays": {"chains": chains} | {name: round(as_arrays(**keywords), 3) for name, keywords in ARRAYS.items()},
    }


def main(
    runs: list[Path],
    chains: Annotated[int, typer.Option(min=1, max=65_536, help="How many chains to play as arrays.")] = 100,
    curves: Annotated[Path, typer.Option(help="The baselines' curves.")] = CURVES,
) -> None:
    """Print the figures as JSON."""
    rows = [json.loads(line) for line in curves.read_text("utf-8").splitlines()]
    print(json.dumps({run.name: scored(run, rows, chains) for run in runs}, indent=1))


if __name__ == "__main__":
    typer.run(main)
