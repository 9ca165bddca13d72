"""The real verifiers against the scripted stand-in. VERIFIERS_PYTHON names the interpreter of its own environment."""

import json
import os
import subprocess
from pathlib import Path

import gymnasium as gym
import pytest

import past_env  # noqa: F401 (It registers the ids.)

from manual import examples
from stand_ins import completion, serving


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One run of the manual's command. The chain of `preference` is played to its end, and the others meet a fault."""
    folder, openings = tmp_path_factory.mktemp("verifiers"), []
    faults = {
        "constraint": (400, json.dumps({"error": {"message": "The maximum context length is 2048 tokens."}})),
        "rule-migration": (401, json.dumps({"error": {"message": "Bad key."}})),
    }
    env = gym.make("PastBench-v0")
    by_opening = {env.reset(seed=0, options={"family": name})[0]["text"]: fault for name, fault in faults.items()}

    def answer(body):
        openings.append(json.dumps(body["messages"]).count("You are the assistant of"))
        return by_opening.get(body["messages"][1]["content"]) or completion(body)

    keywords = json.dumps({"family": ["preference", *faults]})
    with serving(answer) as url:
        filled = {"NAME": "stand-in", "BASE_URL": url, '{"capability": "update"}': keywords}
        ((program, *arguments),) = examples("verifiers", filled)
        assert {url, "--no-push"} <= {*arguments}
        command = [Path(os.environ["VERIFIERS_PYTHON"]).with_name(Path(program).name), *arguments]
        small = ["--env.taskset.seeds", "1", "--no-rich"]
        environment = {**os.environ, "HOME": str(folder), "OPENAI_API_KEY": "no-key"}
        subprocess.run([*command, *small], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    (traces,) = folder.glob("outputs/*/traces.jsonl")
    episodes = map(json.loads, traces.read_bytes().splitlines())
    return {episode["task"]["data"]["family"]: episode for episode in episodes}, openings


def rewards(episode):
    return [[reward["score"] for reward in trace["rewards"].values()] for trace in episode["traces"]]


def test_an_episode_is_a_chain_with_a_trace_and_a_fresh_context_for_each_session(run):
    episodes, openings = run
    episode = episodes["preference"]
    assert [trace["task"]["data"]["role"] for trace in episode["traces"]] == ["teach", "teach", "near", "far"]
    assert (episode["ok"], rewards(episode), set(openings)) == (True, [[1, 1], [1, 1], [1, 0], [1, 0]], {1})
    for trace in episode["traces"]:  # A trainer would split a trace that branches into several samples.
        assert [node.get("parent") for node in trace["nodes"]] == [None, *range(len(trace["nodes"]) - 1)]


def test_a_session_that_is_too_long_scores_nothing_and_the_chain_goes_on(run):
    found = rewards(run[0]["constraint"])
    assert (found[0][0], len(found)) == (0, 4)


def test_a_failure_of_the_server_is_not_scored(run):
    episode = run[0]["rule-migration"]
    assert (episode["ok"], rewards(episode)) == (False, [[]])
