"""These need the `rl` extra, and are left out unless they are named: `pytest tests/rl`."""

import csv
import json
import runpy
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
import torch

import past_env
from past_env.cli import main

from manual import examples
from support import ROOT


def script(path, *arguments):
    return subprocess.run([sys.executable, ROOT / path, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Shorter training ends where the curve is steepest, so that its result would depend on the CPU's rounding."""
    out = tmp_path_factory.mktemp("runs") / "update-0"
    (_, *arguments), _ = examples("train", {"runs/update-0": out})
    done = script(*arguments, "--steps", 240_000, "--checks", 2, "--check-chains", 14)
    assert done.returncode == 0, done.stderr
    return out


def test_ppo_learns_to_use_the_store(trained, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    ((_, *arguments),) = examples("checkpoint", {"runs/update-0": trained})
    assert main([*arguments, "--seeds", "6", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["overall"]["pass_on"] > 0.25
    assert summary["overall"]["pass_off"] <= 0.05
    assert (trained / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_ppo_does_not_overwrite_a_checkpoint(trained):
    before = (trained / "policy.pt").read_bytes()
    assert script("agents/ppo.py", "--out", trained, "--steps", 1).returncode == 2
    assert (trained / "policy.pt").read_bytes() == before


@pytest.fixture(scope="module")
def ppo():
    return runpy.run_path(str(ROOT / "agents/ppo.py"))


def steps_of(run):
    with (run / "curve.csv").open() as file:
        return [int(point["steps"]) for point in csv.DictReader(file)]


def test_a_policy_learns_from_tokens_and_a_run_resumes(tmp_path):
    _, (_, *arguments) = examples("train", {"runs/tokens-0": tmp_path})
    arguments += ["--imitation-steps", 16_384, "--checks", 1, "--check-chains", 2]
    done = script(*arguments, "--steps", 0)
    assert done.returncode == 0, done.stderr
    refusal = script(*arguments, "--resume", "--seed", 1).stderr
    assert "was begun with" in " ".join(refusal.replace("│", " ").split())  # The message is wrapped in a box.
    done = script(*arguments, "--steps", 4096, "--resume")
    assert done.returncode == 0, done.stderr
    assert steps_of(tmp_path) == [16_384, 20_480]

    figures = json.loads(script("benchmarks/tokens.py", tmp_path, "--seeds", 3).stdout)
    assert figures["imitation"]["test"]["mean"] > 0.3
    assert figures["ppo"]["test"]["mean"] > 0.3
    assert figures["ppo"]["test, persistence off"]["mean"] <= 0.05


def test_the_token_policy_reads_each_observation_by_itself(ppo):
    """Its encoder lays a whole batch end to end, and reads a repeated row once."""
    torch.manual_seed(0)
    policy = ppo["TokenPolicy"]()
    chains = ppo["Chains"]("PastBench-Update-Numeric-v0", 4, 0, observation="tokens")
    for _ in range(3):
        chains.step([env.expert_action() for env in chains.envs])
    together = policy(chains.seen)[1]
    for index in range(4):
        alone = policy(type(chains.seen)(*(part[index : index + 1] for part in chains.seen)))[1]
        torch.testing.assert_close(alone[0], together[index], atol=1e-4, rtol=0)


def test_the_critics_ledger_stays_sound_through_a_stream_of_300_sessions(ppo):
    chains = ppo["Chains"]("PastBench-Lifelong-Numeric-v0", 1, 0, sessions=300)
    while chains.envs[0].episode.index < 299:  # Nothing is stored, so only the finished sessions are marked.
        chains.step([0])
    stored, finished = np.split(chains.ledgers[0], [-ppo["SESSIONS"]])
    assert (stored.any(), finished.tolist()) == (False, [2] * 10)
    while chains.seeds == [0]:
        chains.step([0])

    for _ in range(600):
        chains.step([chains.envs[0].expert_action()])
    assert chains.ledgers.min() == 0
    assert 0 < chains.ledgers[0, : -ppo["SESSIONS"]].max() < 30


def test_ppo_trains_on_a_stream_with_keywords(tmp_path):
    arguments = ["--env", "PastBench-Lifelong-Numeric-v0", "--steps", 4096, "--checks", 1, "--check-chains", 1]
    assert "Did you mean" in script("agents/ppo.py", *arguments, "--out", tmp_path, "--env-arg", "session=20").stderr
    done = script("agents/ppo.py", *arguments, "--out", tmp_path, "--env-arg", "sessions=20")
    assert done.returncode == 0, done.stderr
    assert steps_of(tmp_path) == [4096]


def test_ppo_trains_on_boxes_with_the_shaped_reward(ppo, tmp_path):
    ppo["train"](out=tmp_path, steps=1, check_chains=1, env_arg=["observation=box"], store_reward=1.0)
    assert steps_of(tmp_path) == [4096]


def test_a_checkpoint_of_the_first_format_still_passes():
    arguments = {"checkpoint": str(ROOT / "tests/rl/policy-format-1.pt")}
    summary = past_env.bench(f"{ROOT}/agents/ppo.py:make", capability="update", seeds=3, agent_args=arguments)
    assert summary["overall"]["pass_on"] > 0.8


def test_stock_maskable_ppo_trains_and_both_kinds_of_run_are_scored(trained):
    model, plot = trained.with_name("update-sb3.zip"), trained / "curves.png"
    assert script("agents/sb3_ppo.py", "--out", model, "--steps", 4096).returncode == 0
    figures = json.loads(script("benchmarks/learning.py", trained, model, "--seeds", 1, "--plot", plot).stdout)
    assert list(figures["update-sb3"]["test"]) == ["mean", *past_env.list_families("update")]
    assert [point["steps"] for point in figures["update-0"]["curve"]] == [118_784, 237_568]
    assert plot.exists()


def test_a_recurrent_policy_carries_nothing_across_sessions_once_it_clears_its_state():
    example = runpy.run_path(str(ROOT / "agents/recurrent.py"))
    env = gym.make("PastBench-Update-Numeric-v0", persistence=False)
    torch.manual_seed(0)
    policy = example["Recurrent"](env)

    def last_probes():
        return [example["opening_logits"](policy, env, 0, variant)[-1] for variant in (0, 1)]

    assert torch.equal(*last_probes())
    forward, never = policy.forward, torch.ones(len(env.global_features))
    never[policy.new_session] = 0
    policy.forward = lambda rows, globals, state: forward(rows, globals * never, state)
    assert not torch.equal(*last_probes())
