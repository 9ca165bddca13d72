import json
import subprocess
import sys
import time

import past_env
from past_env.cli import main

from manual import examples
from support import ROOT


def test_the_study_of_the_manual_makes_a_version_in_each_round(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    ((_, *arguments),) = examples("study", {"studies/ppo": tmp_path})
    small = ["--learner-arg", "steps=1", "--family", "routine-patch", "--seeds", "1", "--rounds", "2"]
    assert main([*arguments, *small, "--json"]) == 0
    assert [row["version"] for row in json.loads(capsys.readouterr().out)["versions"]] == [0, 1, 2]
    assert len({path.read_bytes() for path in tmp_path.glob("snapshots/*/policy.pt")}) == 3


def test_the_ppo_learner_gains_on_test_and_ood_although_it_is_killed_halfway(tmp_path):
    options = ["--rounds", "2", "--steps", "60000", "--seeds", "5", "--sealed-seed", "0"]
    command, updates = (
        [sys.executable, ROOT / "benchmarks/ppo_study.py", tmp_path, *options],
        tmp_path / "updates.jsonl",
    )
    with subprocess.Popen(command) as first:
        while not (updates.exists() and '"round": 2' in updates.read_text()):
            assert first.poll() is None
            time.sleep(0.2)
        first.kill()
    summary = json.loads(subprocess.check_output(command))
    assert [summary["end_points"]["last"][view]["ci"][0] > 0 for view in ("test", "ood")] == [True, True]
    assert summary["end_points"]["static last"]["test"]["gain"] == 0
    assert summary["cost"]["updates"]["steps"] == 2 * 14 * 4096
    assert "1 of the updates broke off" in summary["warnings"][0]
    checkpoint = {"checkpoint": str(tmp_path / "snapshots/2/policy.pt")}
    assert (
        past_env.bench(f"{ROOT}/agents/ppo.py:make", capability="update", seeds=1, agent_args=checkpoint)["overall"][
            "delta"
        ]
        > 0
    )
