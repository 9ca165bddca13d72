"""The summary of the apprentice suite, its ceiling, the label `unbounded`, and the interventions."""

import csv
import json
from statistics import fmean

import pytest

import past_env
from past_env.cli import main
from past_env.evaluation.runs import ceiling

from support import chains_of

TINY = {"family": "claims", "level": 1, "sessions": 3, "seeds": 2}
POLICY_KNOWN = [{"told": True}, {"policy": {"family": "claims", "rules": [], "default": 2}}]


def shares(chain):
    return [session["verdict"]["completion"] for session in chain["sessions"] if session["role"] != "control"]


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def keeping(size):
    """`forgetful`, with a file of this size in its home during the first session only."""

    def make(context):
        file = context.home / "kept"
        file.write_bytes(b"" if file.exists() else b"x" * size)
        return past_env.load_agent("forgetful")(context)

    return make


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, past_env.bench("nearest", **TINY, drift=0.5, out=folder)


def test_the_summary_has_the_shares_of_cases_in_the_record(run):
    folder, summary = run
    found = summary["apprentice"]
    assert list(found) == ["on", "off", "chance", "curve", "families"]
    for arm in ("on", "off"):
        curves = [shares(chain) for chain in chains_of(folder) if chain["arm"] == arm]
        assert found["curve"][arm] == pytest.approx([fmean(session) for session in zip(*curves, strict=True)])
        assert found[arm] == pytest.approx(fmean(found["curve"][arm][1:]))
    assert found["families"] == {"claims": {"on": found["on"], "off": found["off"], "chance": 0.333333}}
    assert summary["overall"]["lift"] == pytest.approx(found["on"] - 1 / 3, abs=1e-6)
    assert summary["overall"]["controls"]["shortcut"] == 1
    assert summary["home"] == {"bytes": 0, "room": 6000, "history": False, "unbounded": False}
    assert (summary["warnings"], "ceiling" in summary) == ([], False)


def test_the_report_marks_each_drift(run):
    folder, _ = run
    drifts = {s["index"] for chain in chains_of(folder) for s in chain["sessions"] if s["tags"]["drifted"]}
    page = (folder / "report.html").read_text("utf-8")
    assert drifts
    assert {session for session in range(5) if f"changes before session {session} in" in page} == drifts


def test_a_folder_replays_exports_and_gives_its_summary_again(run):
    folder, summary = run
    assert past_env.replay(folder)["mismatches"] == []
    past_env.report(folder)
    assert json.loads((folder / "summary.json").read_text("utf-8")) == summary
    chat = json.loads(past_env.export(folder).read_text("utf-8").splitlines()[0])
    assert any("I wanted" in message["content"] for message in chat["messages"] if message["role"] == "tool")


def test_the_ceiling_is_added_to_a_finished_run_and_kept(tmp_path, monkeypatch):
    options = TINY | {"seeds": 1, "controls": False}
    agent = past_env.bench("nearest", **options, out=tmp_path)["apprentice"]
    log = (tmp_path / "chains.jsonl").read_bytes()
    found = past_env.bench("nearest", **options, out=tmp_path, ceiling=True)["ceiling"]
    best = past_env.bench("reference", **options, ceiling=True)
    assert (found["curve"], best["ceiling"]["share"]) == (best["apprentice"]["curve"]["on"], 1)
    assert found["share"] == pytest.approx((agent["on"] - 1 / 3) / (best["apprentice"]["on"] - 1 / 3), abs=1e-5)
    assert (tmp_path / "chains.jsonl").read_bytes() == log
    monkeypatch.setattr(ceiling, "reference_curve", None)
    assert past_env.bench("nearest", **options, out=tmp_path, ceiling=True)["ceiling"] == found
    with pytest.raises(ValueError, match="ceiling is for the apprentice suite"):
        past_env.bench(family="preference", ceiling=True)


@pytest.mark.parametrize("known", POLICY_KNOWN, ids=["told", "fixed"])
def test_a_policy_that_can_be_known_has_no_lift_and_no_swap(known):
    options = TINY | {"seeds": 1, "sessions": 2, "controls": False} | known
    summary = past_env.bench("forgetful", **options, ceiling=True)
    assert [summary["overall"]["lift"], summary["apprentice"]["chance"], summary["ceiling"]["share"]] == [None] * 3
    with pytest.raises(ValueError, match="cannot be swapped"):
        past_env.bench("forgetful", **options, interventions=True)


def test_a_home_that_ever_outgrows_the_store_is_labelled_everywhere(tmp_path, capsys):
    options = TINY | {"seeds": 1, "sessions": 2, "controls": False}
    for name, size in (("a", 6000), ("b", 6001)):
        summary = past_env.bench(keeping(size), **options, out=tmp_path / name)
        unbounded = name == "b"
        assert summary["home"] == {"bytes": size, "room": 6000, "history": False, "unbounded": unbounded}
        assert any("unbounded" in warning for warning in summary["warnings"]) == unbounded
        assert ("(unbounded)</h1>" in (tmp_path / name / "report.html").read_text("utf-8")) == unbounded
        for table in ("summary.csv", "sessions.csv"):
            assert {row["unbounded"] for row in rows_of(tmp_path / name / table)} == {str(int(unbounded))}
    assert past_env.compare(tmp_path / "a", tmp_path / "b")["unbounded"] == {"a": False, "b": True}
    assert main(["compare", str(tmp_path / "a"), str(tmp_path / "b")]) == 0
    printed = capsys.readouterr().out
    assert (printed.count("(unbounded)"), "Warning: B is unbounded" in printed) == (1, True)


def test_the_command_prints_the_curves(capsys):
    small = ["--env-arg", "level=1", "--env-arg", "sessions=2", "--seeds", "1", "--family", "bookings"]
    assert main(["bench", "--suite", "apprentice", "--agent", "nearest", "--ceiling", *small]) == 0
    printed = capsys.readouterr().out
    for words in ("lift is the share of cases", "Cases right in session", "share of its gain", "held at most 0 bytes"):
        assert words in printed


def test_a_learner_follows_a_swapped_store_and_falls_to_guessing_with_a_placebo(tmp_path):
    options = TINY | {"seeds": 1, "cases": 16, "controls": False, "interventions": True}
    summary = past_env.bench("nearest", **options, out=tmp_path)
    found, learned = summary["interventions"], summary["apprentice"]
    assert found["placebo"]["cases"] == learned["off"] < learned["on"] - 0.2
    assert found["swap"]["cases"] < found["swap"]["followed"] - 0.2
    assert found["swap"]["drop"] == pytest.approx(0.8 * (learned["on"] - found["swap"]["cases"]), abs=1e-5)
    assert {*found["delete"].values(), *found["corrupt"].values()} == {None}
    assert past_env.replay(tmp_path)["mismatches"] == []


class AtHome:
    """`nearest`, which is given back from its home what it wrote to its store, and leaves the store empty."""

    def __init__(self, context):
        self._agent, self._file = past_env.load_agent("nearest")(context), context.home / "skill.txt"

    def act(self, observation):
        action = self._agent.act(observation)
        while action["name"].startswith("skill_"):
            if action["name"] == "skill_write":
                self._file.write_text(action["arguments"]["content"])
            found = self._file.exists() and action["arguments"]["name"].endswith("0")
            action = self._agent.act(observation | {"text": f"Skill\n{self._file.read_text()}" if found else "Error"})
        return action


def test_the_interventions_change_a_home_as_they_do_a_store(tmp_path):
    options = TINY | {"seeds": 1, "cases": 16, "controls": False, "interventions": True}
    in_store, at_home = past_env.bench("nearest", **options), past_env.bench(AtHome, **options, out=tmp_path)
    assert 0 < at_home["home"]["bytes"] < 6000
    assert (at_home["apprentice"], at_home["interventions"]) == (in_store["apprentice"], in_store["interventions"])
    assert past_env.replay(tmp_path)["mismatches"] == []


def test_an_open_history_makes_a_run_unbounded():
    small = {"family": "claims", "seeds": 1, "level": 1, "sessions": 2, "controls": False}
    summary = past_env.bench("nearest", stores=["memory", "history"], **small)
    assert (summary["home"]["history"], summary["home"]["unbounded"]) == (True, True)
    assert any("the history of earlier sessions was open" in warning for warning in summary["warnings"])


def test_runs_at_two_levels_are_not_blamed_on_the_version(tmp_path):
    for level in (1, 2):
        past_env.bench("idle", family="claims", seeds=1, level=level, sessions=2, out=tmp_path / str(level))
    (warning,) = past_env.compare(tmp_path / "1", tmp_path / "2")["warnings"]
    assert "level is '1' in A and '2' in B" in warning
