"""How far a policy gets that picks statements by one feature of the numeric view, as JSON.

Each policy looks everywhere and does the chore as `array-reference` does. It stores and uses just the rules,
routines and edits that have one feature, or that lack it. The best is chosen on the chains that it is scored on,
which flatters it.
"""

import json
from statistics import fmean

import typer

from past_env import NumericAgent, list_families
from past_env.agents import BASELINES
from past_env.agents.protocol import Factory
from past_env.envs.make import make_chain
from past_env.envs.numeric.expert import LOOKING, WORKING, Habits
from past_env.envs.numeric.layout import ROW_FEATURES
from past_env.evaluation.execution.runner import run_chain

FINALISTS = 5


def picking_by(feature: str) -> Factory:
    storing = [f"{verb} {feature} -failed" for verb in ("replace", "save")]
    using = [f"use {kind} {feature} -used" for kind in ("rule", "routine", "edit")]
    policy = Habits([*LOOKING, *storing, *using, *WORKING])
    return lambda context: NumericAgent(policy)


def pass_rate(make: Factory, seeds: int) -> float:
    env = make_chain(split="test")
    chains = [run_chain(env, make, seed, family=name) for name in list_families("update") for seed in range(seeds)]
    return round(fmean(fmean(session.verdict.passed for session in chain if session.is_probe) for chain in chains), 3)


def main(seeds: int = 30, screening_seeds: int = 3) -> None:
    features = [sign + name for name in ROW_FEATURES for sign in ("", "-")]
    features.sort(key=lambda feature: -pass_rate(picking_by(feature), screening_seeds))
    best = {feature: pass_rate(picking_by(feature), seeds) for feature in features[:FINALISTS]}
    print(json.dumps({"seeds": seeds, "array-reference": pass_rate(BASELINES["array-reference"], seeds), "best": best}))


if __name__ == "__main__":
    typer.run(main)
