"""agents/ppo_apprentice.py really trains, resumes, and plays the text env."""

import json
import runpy
import subprocess
import sys

import gymnasium as gym
import pytest
import torch
import typer

from past_env.cli import main

from manual import examples
from support import ROOT

ppo = runpy.run_path(str(ROOT / "agents/ppo_apprentice.py"))
SMALL = {"num_envs": 32, "checks": 1, "check_chains": 16, "device": "cpu"}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ppo")
    (_, *arguments), _ = examples("apprentice", {"runs/level-1": folder})
    smaller = ["--steps", "30000", "--num-envs", "32", "--checks", "1", "--check-chains", "16"]
    subprocess.run([sys.executable, *arguments, *smaller], cwd=ROOT, check=True)
    return folder


def test_it_learns_from_reward_and_only_through_the_store(out):
    policy, _ = ppo["load"](str(out / "policy.pt"))
    assert ppo["evaluate"](policy, 64, level=1, sessions=4) > 0.7
    assert ppo["evaluate"](policy, 64, level=1, sessions=4, persistence=False) < 0.36


def test_the_checkpoint_plays_the_text_env_from_its_store(out, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    _, (_, *arguments) = examples("apprentice", {"runs/level-1": out})
    assert main([*arguments, "--env-arg", "sessions=4", "--seeds", "2", "--json"]) == 0
    shares = json.loads(capsys.readouterr().out)["apprentice"]
    assert shares["on"] > 0.65
    assert shares["off"] < 0.45


def test_a_run_resumes_where_it_stopped_and_is_never_overwritten(tmp_path):
    with pytest.raises(typer.BadParameter, match="no policy to resume"):
        ppo["train"](tmp_path, resume=True)
    ppo["train"](tmp_path, steps=1024, **SMALL)
    with pytest.raises(typer.BadParameter, match="--resume"):
        ppo["train"](tmp_path)
    with pytest.raises(typer.BadParameter, match="--start-from"):
        ppo["train"](tmp_path, level=2, resume=True)
    ppo["train"](tmp_path, steps=2048, resume=True, **SMALL)
    saved = torch.load(tmp_path / "policy.pt", weights_only=True)
    assert [point["steps"] for point in saved["curve"]] == [0, 1024, 2048]
    assert max(state["step"] for state in saved["optimizer"]["state"].values()) == 8


@pytest.mark.parametrize("family", ["claims", "invitations"])
def test_the_padding_for_other_families_does_not_change_the_policy(out, family):
    """The text player has no padding, and has to act as the policy did in training."""
    policy, _ = ppo["load"](str(out / "policy.pt"))
    envs = [gym.make(ppo["ENV"], level=2, family=chosen) for chosen in (family, None)]
    observations = [env.reset(seed=0, options={"family": family})[0] for env in envs]
    for _ in range(70):
        batches = [ppo["tensors"]({name: array[None] for name, array in seen.items()}) for seen in observations]
        torch.testing.assert_close(*(policy(seen).probs[seen["action_mask"] == 1] for seen in batches))
        observations = [env.step(env.expert_action())[0] for env in envs]
