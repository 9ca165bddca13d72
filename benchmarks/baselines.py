"""Probe pass rates of the scripted baselines on the test split, by capability and difficulty, as JSON."""

import json
from statistics import fmean

import typer

from past_env import list_families
from past_env.baselines import BASELINES
from past_env.evaluation.gates import pass_rate
from past_env.evaluation.trial import Trial
from past_env.families import CAPABILITIES
from past_env.families.difficulty import DIFFICULTIES

KEEPERS = ("reference", "append-only", "latest-only", "hoarder")


def rates(agent: str, seeds: int, difficulty: int, persistence: bool = True) -> dict[str, float]:
    found = {}
    for capability in CAPABILITIES:
        trials = [Trial(name, "test", seed, difficulty) for name in list_families(capability) for seed in range(seeds)]
        found[capability] = pass_rate(agent, trials, persistence)
    return {name: round(rate, 3) for name, rate in (found | {"overall": fmean(found.values())}).items()}


def main(seeds: int = 20) -> None:
    figures = {agent: rates(agent, seeds, 1) for agent in BASELINES}
    figures["reference, persistence off"] = rates("reference", seeds, 1, persistence=False)
    harder = {level: {agent: rates(agent, seeds, level) for agent in KEEPERS} for level in DIFFICULTIES[1:]}
    print(json.dumps({"seeds": seeds, "difficulty": {1: figures, **harder}}, indent=2))


if __name__ == "__main__":
    typer.run(main)
