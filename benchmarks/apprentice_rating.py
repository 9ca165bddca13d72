"""Whether `past-env rate` orders three scripted agents rightly, as a JSON line for each seed.

All three are rated in one process, so `reference` plays each chain only once. By default the rounds have one family of
rules and one of tastes, which halves the time.
"""

import json
import time

import typer

from past_env.evaluation.rating.rate import rate

WEAKEST_FIRST = {
    "forgetful": ("forgetful", {}),
    "nearest": ("nearest", {}),
    "reference, search=0.05": ("reference", {"search": 0.05}),
}
KEPT = ("rating", "interval", "level", "sessions", "sweep_sessions")


def main(seeds: int = 5, first_seed: int = 0, families: str = "claims,bookings") -> None:
    for seed in range(first_seed, first_seed + seeds):
        began, agents = time.process_time(), {}
        for name, (agent, arguments) in WEAKEST_FIRST.items():
            found = rate(agent, agent_args=arguments, family=families.split(","), seed=seed)
            shares = [[played["level"], round(played["share"], 2)] for played in found["rounds"]]
            agents[name] = {key: found[key] for key in KEPT} | {"levels_and_shares": shares}
        low, middle, high = (found["level"] for found in agents.values())
        row = {"seed": seed, "families": families, "ordered": low < middle < high, "agents": agents}
        print(json.dumps(row | {"seconds": round(time.process_time() - began)}), flush=True)


if __name__ == "__main__":
    typer.run(main)
