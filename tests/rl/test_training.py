"""These need the `rl` extra, and are left out unless they are named: `pytest tests/rl`."""

import json
import runpy
import subprocess
import sys

import gymnasium as gym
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
    ((_, *arguments),) = examples("train", {"runs/update-0": out})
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
