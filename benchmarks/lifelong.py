"""The lifelong measures of some baselines, and the cost of a long stream against a short one, as JSON."""

import json
import time
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium as gym
import typer

import past_env
from past_env.agents.protocol import Context

AGENTS = ("reference", "evictor", "hoarder", "append-only", "forgetful")


def seconds(sessions: int, seed: int) -> float:
    """Processor time for one stream, in which `reference` searches the history before every chore."""
    env, began = (
        gym.make("PastBench-Lifelong-v0", sessions=sessions, stores="memory,skills,history"),
        time.process_time(),
    )
    (observation, _), terminated = env.reset(seed=seed), False
    while not terminated:
        if observation["new_session"]:
            agent = past_env.load_agent("reference")(Context(0, Path))
        observation, _, terminated, _, _ = env.step(agent.act(observation))
    return time.process_time() - began


def measured(agent: str, seeds: int, **keywords: Any) -> dict[str, Any]:
    summary = past_env.bench(agent, suite="lifelong", seeds=seeds, **keywords)
    names = ("half_life", "break_even", "slope", "converged_at", "cause_shift")
    found = {name: summary["lifelong"][name] for name in names}
    gains = {name: summary["overall"][name] for name in ("lift", "delta")}
    return {**gains, "kept": summary["lifelong"]["corrections_kept"]["on"], **found}


def main(seeds: int = 10, rounds: int = 5) -> None:
    seconds(100, 0)
    # Ten short streams stand against each long one, so that both sides are measured for as long.
    pairs = [(sum(seconds(100, 10 * n + k) for k in range(10)) / 10, seconds(1000, n)) for n in range(rounds)]
    short, long = (round(median(times), 2) for times in zip(*pairs, strict=True))
    cost = {"100": short, "1000": long, "ratio": round(median(b / a for a, b in pairs), 1)}
    print(
        json.dumps({"seeds": seeds, "cost": cost, "agents": {name: measured(name, seeds) for name in AGENTS}}, indent=1)
    )


if __name__ == "__main__":
    typer.run(main)
