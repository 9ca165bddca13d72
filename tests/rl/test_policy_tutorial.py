"""The tutorial on training a policy, followed in an empty folder with shorter training and shorter chains."""

import re

from manual import blocks, follow
from support import ROOT

TUTORIAL = ROOT / "docs/tutorials/policy.md"


def test_the_guessing_example_prints_what_the_tutorial_says(capsys):
    exec(*blocks(TUTORIAL, "python"), {})
    assert f"It prints `{capsys.readouterr().out.strip()}`" in TUTORIAL.read_text("utf-8")


def test_the_trained_policy_gains_from_memory(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    smaller = {
        "--steps 60000 --checks 3": "--steps 20000 --checks 1 --check-chains 8",
        "--seeds 3": "--seeds 1 --env-arg sessions=4 --env-arg controls=false",
    }
    follow(TUTORIAL, smaller)
    lifts = dict(re.findall(r"^\| (\S+) \| [a-z ]+ \| ([-+][\d.]+) \|", capsys.readouterr().out, re.MULTILINE))
    assert lifts.keys() == {"agents/ppo_apprentice.py:make", "nearest"}
    assert float(lifts["agents/ppo_apprentice.py:make"]) > 0.3
