"""The baselines of `schedule` and `itinerary` at each level, as JSON. Every figure is a mean over the probes.

Besides the baselines, it tries a rule of thumb that is harder to beat than `greedy`. That is given the problem as data
with all that is hidden, and makes only a first plan.
"""

import json
import time
from statistics import fmean, stdev

import typer

from past_env.agents import BASELINES
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.problems import trip, week


def probes(family, level, agent, seeds, persistence=True):
    """Each chain's probes. With persistence off the teaching can change nothing, so it is skipped."""
    env = make_chain(family=family, level=level, split="test", persistence=persistence)

    def make(context):
        return BASELINES[agent if persistence or env.episode.session.role == "near" else "idle"](context)

    return [[played for played in run_chain(env, make, seed) if played.is_probe] for seed in range(seeds)]


def tightest_first(session):
    """The share of the optimum from always placing the meeting with the fewest slots left, in its cheapest one."""
    plan, left = [], {need: week.open_slots(session.week, need) for need in session.week.needs}
    while left:
        if not (slots := left.pop(min(left, key=lambda need: len(left[need])))):
            return 0
        plan.append(min(slots, key=lambda slot: week.slot_cost(slot, session.habits)))
        left = {need: [x for x in slots if not week.clash(session.week, x, plan[-1])] for need, slots in left.items()}
    return week.optimum(session.week, session.habits) / week.cost(plan, session.habits)


def lowest_prices(session):
    """The share of the optimum from booking what has the lowest price in each stage. That is the planted plan."""
    return trip.optimum(session.trip, session.rates) / trip.cost(session.trip, session.planted, session.rates)


def row(family, level, seeds):
    began = time.process_time()
    on = probes(family, level, "reference", seeds)
    seconds = (time.process_time() - began) / seeds
    off, greedy = probes(family, level, "reference", seeds, persistence=False), probes(family, level, "greedy", seeds)
    rewards = [[fmean(probe.verdict.reward for probe in chain) for chain in arm] for arm in (on, off, greedy)]
    gains = [one - other for one, other in zip(*rewards[:2], strict=True)]
    played, failing = ([probe for chain in arm for probe in chain] for arm in (on, greedy))
    thumb = [(tightest_first if family == "schedule" else lowest_prices)(probe.session) for probe in played]
    return {
        "passed": fmean(probe.verdict.passed for probe in played),
        "over_optimum": fmean(probe.session.figures(probe.end)["cost_over_optimum"] for probe in played),
        "on": fmean(rewards[0]),
        "off": fmean(rewards[1]),
        "gain_error": stdev(gains) / seeds**0.5,
        "greedy": fmean(rewards[2]),
        "greedy_fails": fmean(not probe.verdict.passed for probe in failing),
        "greedy_fails_first_plan": fmean(1 - x.session.figures(x.end)["valid_first_plan"] for x in failing),
        "thumb": fmean(thumb),
        "thumb_fails": fmean(share == 0 for share in thumb),
        "longest_session": max(len(x.opening) + sum(len(f"{y.action}{y.text}") for y in x.exchanges) for x in played),
        "seconds": seconds,
    }


def main(seeds: int = 15, families: str = "schedule,itinerary", levels: str = "1,2,3,4,5") -> None:
    rows = {
        family: {
            level: {name: round(figure, 3) for name, figure in row(family, int(level), seeds).items()}
            for level in levels.split(",")
        }
        for family in families.split(",")
    }
    print(json.dumps({"seeds": seeds, "families": rows}, indent=1))


if __name__ == "__main__":
    typer.run(main)
