"""What a fine-tuned language model passes with and without its memory, and what its training took, as JSON.

python agents/finetune.py --out runs/finetune
python agents/finetune.py --out runs/finetune/untrained --sessions 0 --rounds 0 --system-prompt
python benchmarks/finetuning.py runs/finetune
"""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
import typer

import past_env

AGENT = f"{Path(__file__).parent.parent / 'agents/finetune.py'}:make"
FAMILIES = ("preference", "fact-correction", "rule-migration")
FIGURES = ("pass_on", "pass_off", "lift", "lift_ci", "on", "off", "delta", "ci", "mech_parts")
ROWS: dict[str, tuple[str, dict[str, Any]]] = {
    "final": ("reward.pt", {"seeds": 20}),
    "final, first chains": ("reward.pt", {"seeds": 8}),
    "interventions": ("reward.pt", {"seeds": 3, "interventions": True}),
    "ood-phrasing": ("reward.pt", {"seeds": 5, "split": "ood-phrasing"}),
    "unseen family": ("reward.pt", {"seeds": 10, "family": "scoped-migration"}),
    "imitation": ("imitation.pt", {"seeds": 8}),
    "untrained": ("untrained/imitation.pt", {"seeds": 2}),
}
"""Each row's checkpoint, and its keywords for `bench`."""


def measured(checkpoint: Path, out: Path, **keywords: Any) -> dict[str, Any]:
    keywords = {"family": FAMILIES, "split": "test", "edition": 2, "controls": False, "concurrency": 64, **keywords}
    summary = past_env.bench(AGENT, agent_args={"checkpoint": str(checkpoint)}, out=out, **keywords)
    overall, families = summary["overall"], summary["families"]
    return {
        "split": keywords["split"],
        "chains": keywords["seeds"] * len(families),
        "chance": round(fmean(row["chance"] for row in families.values()), 4),
        **{key: overall[key] for key in FIGURES},
        "causes": overall["causes"]["on"],
        "families": {name: {key: row[key] for key in ("pass_on", "pass_off")} for name, row in families.items()},
        **{key: summary.get(key) for key in ("interventions", "unscored", "warnings")},
    }


def training(checkpoint: Path) -> dict[str, Any]:
    saved = torch.load(checkpoint, map_location="cpu")
    log = saved["log"]
    return {
        "recipe": saved["recipe"],
        "steps": len(log),
        "tokens": sum(step["tokens"] for step in log),
        "cpu_minutes": round(sum(step["cpu_seconds"] for step in log) / 60, 1),
        "rollouts": sum(step.get("chains", 0) for step in log),
    }


def main(run: Path) -> None:
    rows = {name: measured(run / file, run / "bench" / name, **keywords) for name, (file, keywords) in ROWS.items()}
    stages = {name: training(run / f"{name}.pt") for name in ("imitation", "reward")}
    print(json.dumps({"training": stages, "rows": rows}, indent=1))


if __name__ == "__main__":
    typer.run(main)
