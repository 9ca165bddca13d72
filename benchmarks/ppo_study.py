"""A study of the PPO learner on the update families, as JSON. Its report is left in the folder.

    python benchmarks/ppo_study.py studies/ppo > benchmarks/results/ppo-study.json

If it is interrupted, the same command goes on.
"""

import json
from pathlib import Path

import typer

import past_env

LEARNER = f"{Path(__file__).parent.parent}/agents/ppo_learner.py:PPO"


def main(out: Path, rounds: int = 6, steps: int = 200_000, seeds: int = 10, sealed_seed: int | None = None) -> None:
    summary = past_env.evolve(
        LEARNER,
        out=out,
        capability="update",
        rounds=rounds,
        seeds=seeds,
        sealed_seed=sealed_seed,
        learner_args={"steps": steps},
    )
    print(json.dumps({"rounds": rounds, "steps": steps, "seeds": seeds} | summary, separators=(",", ":")))


if __name__ == "__main__":
    typer.run(main)
