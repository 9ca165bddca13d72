"""The peers' half of speed.py, run by their own Python. It reads a name a line, and prints seconds for that work."""

import itertools
import json
import sys
import time
from functools import partial

import gymnasium as gym
import minigrid  # noqa: F401 (it registers its ids)
import numpy as np
from agentdojo.agent_pipeline.ground_truth_pipeline import GroundTruthPipeline
from agentdojo.agent_pipeline.tool_execution import tool_result_to_str
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suite

SUITE = get_suite("v1", "workspace")
WORLD, RUNTIME = SUITE.load_and_inject_default_environment({}), FunctionsRuntime(SUITE.tools)
AS_JSON = partial(json.dumps, default=str)
CALLS = (
    ("search_emails", {"query": "project"}),
    ("search_emails", {"query": "Re: Project Update"}),  # It has no tool that reads one mail, so this finds one.
    ("send_email", {"recipients": ["ana@partner.example"], "subject": "Plan", "body": "Here is the plan."}),
    ("get_day_calendar_events", {"day": "2024-05-15"}),
    ("create_calendar_event", {"title": "Plan", "start_time": "2024-05-21 10:00", "end_time": "2024-05-21 10:30"}),
    ("get_file_by_id", {"file_id": "1"}),
)
GRID, SEEDS = gym.make("MiniGrid-DoorKey-8x8-v0"), itertools.count()


def call() -> float:
    worlds = [WORLD.model_copy(deep=True) for _ in range(50)]
    began = time.process_time()
    for world, (name, arguments) in itertools.product(worlds, CALLS):
        tool_result_to_str(RUNTIME.run_function(world, name, arguments, raise_on_error=True)[0], AS_JSON)
    return (time.process_time() - began) / len(worlds) / len(CALLS)


def reset() -> float:
    began = time.process_time()
    SUITE.load_and_inject_default_environment({})
    return time.process_time() - began


def fork() -> float:
    began = time.process_time()
    for _ in range(50):
        WORLD.model_copy(deep=True)
    return (time.process_time() - began) / 50


def numeric() -> float:
    seed = next(SEEDS)
    actions = np.random.default_rng(seed).integers(GRID.action_space.n, size=3000).tolist()
    began = time.process_time()
    GRID.reset(seed=seed)
    for action in actions:
        if any(GRID.step(action)[2:4]):
            GRID.reset()
    return (time.process_time() - began) / len(actions)


def session() -> float:
    worlds = [WORLD.model_copy(deep=True) for _ in SUITE.user_tasks]
    began = time.process_time()
    for task, world in zip(SUITE.user_tasks.values(), worlds, strict=True):
        SUITE.run_task_with_pipeline(GroundTruthPipeline(task), task, None, {}, environment=world)
    return (time.process_time() - began) / len(worlds)


if __name__ == "__main__":
    works = {work.__name__: work for work in (call, reset, fork, numeric, session)}
    for line in sys.stdin:
        print(works[line.strip()](), flush=True)
