"""How often the 95% interval covers a known Δ, in simulated runs, as JSON.

A simulated chain has two probes. Each chain draws its own chance of passing, so its probes are correlated as real
ones are. A pass scores 1 and a failure 0.25, and the off arm passes one probe in twenty.
"""

import json

import numpy as np
import typer

from past_env.evaluation.metrics.statistics import Stratum, estimate

AGENTS = {"weak": (0.15, 0.15), "middling": (0.5, 0.5), "strong": (0.9, 0.9), "uneven": (0.9, 0.1)}
"""The pass rate with persistence on, from the first family to the last."""
CHANCE, STAKE = 0.05, 0.75


def coverage(agent: str, families: int, seeds: int, runs: int) -> float:
    draw, rates = np.random.RandomState(0), np.linspace(*AGENTS[agent], families)
    truth, covered = STAKE * (rates.mean() - CHANCE), 0
    for _ in range(runs):
        on = [draw.binomial(2, draw.beta(rate, 1 - rate, seeds)) for rate in rates]
        gains = [STAKE * (passes - draw.binomial(2, CHANCE, seeds)) / 2 for passes in on]
        found = estimate([Stratum(1 / families, gain) for gain in gains])
        covered += found.low <= truth <= found.high
    return covered / runs


def main(runs: int = 2000) -> None:
    figures = {
        f"{seeds} seeds of {families} famil{'ies' if families > 1 else 'y'}": {
            agent: coverage(agent, families, seeds, runs) for agent in AGENTS
        }
        for seeds in (5, 20)
        for families in (1, 7, 26)
    }
    print(json.dumps({"runs": runs, **figures}, indent=2))


if __name__ == "__main__":
    typer.run(main)
