"""Folders that the first release wrote open, resume and replay."""

import json
import shutil

import pytest

import past_env
from past_env.cli import main
from past_env.evaluation.execution.play import PlayFolder

from support import FINISH, ROOT, chains_of

HALF_RUN = {"agent": "append-only", "family": "rule-migration", "seeds": 2}
STUMBLING = {"agent": "stumbler.py:Stumbler", "family": "preference", "controls": False}
STUDY = {"learner": "learner.py:Learner", "rounds": 1, "seeds": 1, "family": "preference", "controls": False}
NOT_CORRECTED = ("pass_on", "pass_off", "probes", "steps", "causes", "controls", "pass_k")


@pytest.fixture
def released(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "tests/released", tmp_path / "released")
    (folder / "study/snapshots/0").mkdir(exist_ok=True)  # It is empty, so git does not keep it.
    monkeypatch.chdir(folder)
    return folder


def read(path):
    return json.loads(path.read_text())


def resumed(out, **options):
    """The summary, and how many chains were played for it."""
    played = []
    return past_env.bench(out=out, progress=lambda *at: played.append(at), **options), len(played)


def test_a_run_is_reported_as_it_was_with_its_lift_added(released):
    before = read(released / "run/summary.json")
    past_env.report("run")
    after = read(released / "run/summary.json")
    assert after["overall"].pop("lift") == pytest.approx(1 - (0.04 + 0.18) / 2)
    for name, row in before["families"].items():
        assert row.items() <= after["families"][name].items()
        assert after["families"][name]["lift"] == pytest.approx(row["pass_on"] - row["chance"])
    assert before["overall"].items() <= after["overall"].items()
    assert (after["warnings"], after["usage"]) == (before["warnings"], before["usage"])


@pytest.mark.parametrize("name", ["run", "half-run"])
def test_a_run_replays(released, name):
    found = past_env.replay(name)
    assert (found["chains"], found["mismatches"]) == (len(chains_of(released / name)), [])


def test_a_half_finished_run_resumes_to_what_a_new_run_gives(released):
    kept = len(chains_of(released / "half-run"))
    summary, played = resumed("half-run", **HALF_RUN)
    assert 0 < played == 4 - kept
    assert summary == past_env.bench(edition=1, **HALF_RUN)
    first_release = read(released / "half-run-when-finished.json")["overall"]
    assert [summary["overall"][key] for key in NOT_CORRECTED] == [first_release[key] for key in NOT_CORRECTED]


def test_a_corrected_score_is_no_mismatch_and_is_not_mixed_with_new_ones(released, capsys):
    folder = released / "stumbling-run"
    original = {name: (folder / name).read_bytes() for name in ("run.json", "chains.jsonl")}
    found = past_env.replay(folder)
    assert found["mismatches"] == []
    assert "It was 0.80 (passed) and is now 1.00 (passed)." in found["corrections"][0]
    assert main(["replay", str(folder)]) == 0
    assert "apart from the corrections" in capsys.readouterr().out

    summary, played = resumed(folder, seeds=2, **STUMBLING)
    assert (played, summary["overall"]["on"]) == (1, 1)
    assert past_env.replay(folder)["corrections"] == []
    assert {name: (folder / "before-regrading-1" / name).read_bytes() for name in original} == original
    warnings = past_env.compare(folder / "before-regrading-1", folder)["warnings"]
    assert warnings[0].startswith("An older grader scored A.")
    assert not any("other content" in warning for warning in warnings)


def test_a_chain_whose_course_a_correction_changes_is_played_again(released):
    found = past_env.replay("midnight-run")
    assert (found["mismatches"], len(found["corrections"])) == ([], 2)
    assert resumed("midnight-run", seeds=1, agent_args={"first": "midnight"}, **STUMBLING)[1] == 2
    assert len(chains_of(released / "midnight-run/before-regrading-1")) == 2


def test_an_old_run_that_does_not_replay_is_not_resumed(released):
    log = released / "half-run/chains.jsonl"
    log.write_bytes(edited := log.read_bytes().replace(b"Call finish when", b"Do finish when", 1))
    assert len(past_env.replay("half-run")["mismatches"]) == 1
    with pytest.raises(ValueError, match=r"cannot be resumed.*the opening differs"):
        past_env.bench(out="half-run", **HALF_RUN)
    assert log.read_bytes() == edited
    assert "grader" not in read(released / "half-run/run.json")


def test_a_half_played_chain_goes_on_to_its_end(released, capsys):
    game = PlayFolder.open(released / "half-play")
    earlier = game.verdicts
    assert earlier
    assert not game.over
    while not game.over:
        game.step(json.dumps(FINISH))
    assert [verdict["passed"] for verdict in game.current_verdicts()][: len(earlier)] == [v["passed"] for v in earlier]
    assert main(["play", "half-play", "--show"]) == 0
    assert "The chain is over: fact-correction, seed 3" in capsys.readouterr().out


def test_a_finished_study_opens_and_is_not_played_again(released):
    before, tasks = read(released / "study/summary.json"), (released / "study/tasks.jsonl").read_bytes()
    past_env.report("study")
    after = read(released / "study/summary.json")
    assert {key: after[key] for key in before} == before
    assert past_env.evolve(out="study", sealed_seed=5, **STUDY) == after
    assert (released / "study/tasks.jsonl").read_bytes() == tasks


def test_a_half_finished_study_resumes_with_one_grader(released):
    log = released / "study/tasks.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(kept := b"".join(lines[:-2]))
    summary = past_env.evolve(out="study", sealed_seed=5, **STUDY)
    assert summary["versions"] == past_env.evolve(out="new study", sealed_seed=5, edition=1, **STUDY)["versions"]
    added = [json.loads(line) for line in log.read_bytes().removeprefix(kept).splitlines()]
    assert len(added) == 2 * 4  # Both versions play each of the four views again, and none trains again.
    assert {task["grader"] for task in added} == {read(released / "study/study.json")["grader"]} != {1}


def test_an_old_study_that_does_not_replay_is_not_resumed(released):
    log = released / "study/tasks.jsonl"
    log.write_bytes(log.read_bytes().splitlines(keepends=True)[0].replace(b"Call finish when", b"Do finish when"))
    with pytest.raises(ValueError, match="other content"):
        past_env.evolve(out="study", sealed_seed=5, **STUDY)


@pytest.mark.parametrize("kept", [0, 100, -30])
def test_a_study_whose_updates_are_cut_short_is_refused_in_words(released, kept):
    log = released / "study/updates.jsonl"
    log.write_bytes(log.read_bytes()[:kept])
    for use in (past_env.report, lambda out: past_env.evolve(out=out, **STUDY)):
        with pytest.raises(ValueError, match=r"updates\.jsonl is cut short"):
            use("study")
