"""Score what agents/ppo.py learns from tokens, after imitation alone and after the PPO that follows it.

python benchmarks/tokens.py runs/tokens-0 > benchmarks/results/tokens.json
"""

import json
from pathlib import Path

import typer
from learning import curve, scores


def main(run: Path, seeds: int = 30) -> None:
    figures = {"seeds": seeds, "curve": curve(run)}
    for stage, name in (("imitation", "imitation.pt"), ("ppo", "policy.pt")):
        figures[stage] = {
            "test": scores(run / name, "update", seeds, split="test"),
            "ood-phrasing": scores(run / name, "update", seeds, split="ood-phrasing"),
        }
    figures["ppo"]["test, persistence off"] = scores(
        run / "policy.pt", "update", seeds, split="test", persistence=False
    )
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    typer.run(main)
