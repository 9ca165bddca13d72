"""The scripted baselines on the test split, as JSON: what each gains, and how difficulty lowers the weaker ones."""

import json
from statistics import fmean
from typing import Any

import typer

import past_env
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.audit.gates import pass_rate
from past_env.families import CAPABILITIES
from past_env.tasks.difficulty import DIFFICULTIES

KEEPERS = ("reference", "hoarder", "append-only", "latest-only")
OTHERS = ("array-reference", "evictor", "forgetful", "shotgun", "hedger", "idle", "random")


def gains(agent: str, seeds: int) -> dict[str, Any]:
    summary = past_env.bench(agent, seeds=seeds, controls=False, interventions=agent == "reference")
    wanted = ("lift", "lift_ci", "delta", "ci", "mech", "pass_on", "pass_off", "interventions")
    passed = {name: row["pass_on"] for name, row in summary["capabilities"].items()}
    return {name: figure for name, figure in summary["overall"].items() if name in wanted} | passed


def passed_at(difficulty: int, agent: str, seeds: int) -> float:
    groups = (past_env.list_families(capability) for capability in CAPABILITIES)
    trials = [
        [AuditedChain(name, "test", seed, difficulty) for name in group for seed in range(seeds)] for group in groups
    ]
    return round(fmean(pass_rate(agent, group) for group in trials), 3)


def main(seeds: int = 10) -> None:
    agents = {agent: gains(agent, seeds) for agent in (*KEEPERS, *OTHERS)}
    harder = {agent: [passed_at(level, agent, seeds) for level in DIFFICULTIES[1:3]] for agent in KEEPERS}
    difficulty = {agent: [agents[agent]["pass_on"], *rates] for agent, rates in harder.items()}
    print(json.dumps({"seeds": seeds, "agents": agents, "difficulty": difficulty}, indent=2))


if __name__ == "__main__":
    typer.run(main)
