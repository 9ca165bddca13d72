"""The agent's failures, everybody else's, and state that travels around the store."""

import errno
import os
import subprocess
import sys
from asyncio import CancelledError

import pytest

import past_env
from past_env.agents.scripted.keepers import Reference
from past_env.engine.calls import call
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.evaluation.runs import schedule

from support import ODD, chains_of

ONE = {"family": "fact-correction", "seeds": 2}
SHORT = {"family": "fact-correction", "seeds": 1, "controls": False}
NEAR = run_chain(make_chain(family="fact-correction", split="test"), Reference, 0)[2].opening


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(schedule, "_PAUSES", (0, 0, 0))


def failing(where, error):
    class Failing(Reference):
        def act(self, observation):
            self.doomed = getattr(self, "doomed", False) or observation["text"] == NEAR
            if self.doomed and where == "act":
                raise error
            return super().act(observation)

        def close(self):
            if self.doomed and where == "close":
                raise error

    return Failing


@pytest.mark.parametrize("where", ["act", "close"])
def test_an_exception_scores_its_session_0_and_the_run_goes_on(where, tmp_path):
    summary = past_env.bench(failing(where, KeyError("room")), out=tmp_path, **ONE)
    assert (summary["unscored"], summary["overall"]["on"]) == (0, 0.75)
    assert summary["overall"]["causes"]["on"] == {"agent_error": 1}
    (warning,) = summary["warnings"]
    assert "2 sessions" in warning
    assert "KeyError: 'room'" in warning
    assert f"in {where}" in warning
    assert past_env.replay(tmp_path)["mismatches"] == []


def test_a_cancelled_task_is_an_exception_like_any_other():
    assert past_env.bench(failing("act", CancelledError()), **ONE)["overall"]["causes"]["on"] == {"agent_error": 1}


def test_an_agent_may_work_in_its_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    past_env.bench(lambda context: os.chdir(context.home) or Reference(context), out="run", **SHORT)
    assert (tmp_path / "run/report.html").exists()


@pytest.mark.parametrize("text", ["import not_installed", "def make(:", "1 / 0"])
def test_an_agent_file_that_cannot_be_loaded_is_named_with_its_line(text, tmp_path):
    (tmp_path / "mine.py").write_text(f"\n{text}\n")
    with pytest.raises(ValueError, match=r"mine\.py.*line 2"):
        past_env.bench(f"{tmp_path}/mine.py:make")


def test_a_script_with_no_main_guard_is_told_so_and_stores_no_zeros(tmp_path):
    (tmp_path / "script.py").write_text("import past_env\npast_env.bench(family='preference', timeout=30, out='run')")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "__main__" in done.stderr.splitlines()[-1]
    assert not (tmp_path / "run/chains.jsonl").exists()


def test_an_endpoint_that_stays_down_is_not_tried_for_every_chain():
    tried = set()

    def down(context):
        tried.add(context.seed)
        raise past_env.Unavailable("The endpoint is down.")

    assert past_env.bench(down, family="preference", seeds=100)["unscored"] == 100
    assert len(tried) == 10


def test_a_factory_that_raises_scores_0():
    summary = past_env.bench(lambda context: 1 / 0, **ONE)
    assert (summary["overall"]["on"], summary["overall"]["causes"]["off"]) == (0, {"agent_error": 4})


@pytest.mark.parametrize(
    ("trouble", "options", "cause"),
    [("hang", {"timeout": 4}, "timeout"), ("crash", {"isolate": True}, "agent_error"), ("quit", {}, "agent_error")],
)
def test_an_agent_that_hangs_or_exits_loses_that_session_alone(trouble, options, cause, tmp_path):
    arguments = {"trouble": trouble, "on": NEAR, "marker": str(tmp_path / "once")}
    summary = past_env.bench(f"{ODD}:Troubled", agent_args=arguments, out=tmp_path / "run", **SHORT, **options)
    failed = [s["verdict"] for chain in chains_of(tmp_path / "run") for s in chain["sessions"] if s["error"]]
    assert [(verdict["score"], verdict["cause"]) for verdict in failed] == [(0, cause)]
    assert summary["unscored"] == 0
    assert past_env.replay(tmp_path / "run")["mismatches"] == []


@pytest.mark.parametrize("where", ["act", "close"])
@pytest.mark.parametrize(
    "error", [past_env.Unavailable("No room."), OSError(errno.ENOSPC, "No room."), ConnectionRefusedError("No room.")]
)
def test_an_outside_failure_leaves_the_pair_unscored_until_the_run_is_resumed(where, error, tmp_path):
    def make(context):
        return agents[-1](context)

    agents = [failing(where, error)]
    summary = past_env.bench(make, out=tmp_path, **ONE)
    assert (summary["unscored"], summary["overall"]["on"], sum(summary["overall"]["probes"].values())) == (1, 1, 2)
    assert "No room." in summary["warnings"][0]
    agents.append(Reference)
    assert past_env.bench(make, out=tmp_path, **ONE) == past_env.bench(**ONE)


def test_a_session_that_is_retried_starts_from_the_same_store_and_home():
    made = []

    class Flaky(Reference):
        def __init__(self, context):
            super().__init__(context)
            made.append(self)
            self.fails, self.litter = len(made) % 3, context.home / "litter"
            assert not self.litter.exists()

        def hand_back(self):
            if self.fails:
                self.litter.touch()
                yield call("memory_save", text="Litter that would lower Mech.")
                raise past_env.Unavailable("The endpoint is down.")
            return (yield from super().hand_back())

    assert past_env.bench(Flaky, **ONE) == past_env.bench(**ONE)


def test_a_run_in_which_nothing_could_be_scored_has_a_summary_and_a_report(tmp_path):
    def down(context):
        raise past_env.Unavailable("The endpoint is down.")

    summary = past_env.bench(down, out=tmp_path, interventions=True, **ONE)
    assert (summary["unscored"], summary["overall"]["delta"], summary["families"]) == (2, None, {})
    assert "The endpoint is down." in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("options", [{"workers": 2}, {"isolate": True}])
def test_a_process_that_is_killed_changes_no_result(options, tmp_path):
    arguments = {"trouble": "die", "on": NEAR, "marker": str(tmp_path / "once")}
    assert past_env.bench(f"{ODD}:Troubled", agent_args=arguments, **SHORT, **options) == past_env.bench(**SHORT)
    assert (tmp_path / "once").exists()


def test_a_rule_in_a_global_is_warned_of_and_gains_nothing_in_isolation():
    smuggler, options = past_env.load_agent(f"{ODD}:Smuggler"), {"family": "opaque-routine", "seeds": 2}
    leaky = past_env.bench(smuggler, **options)
    assert leaky["overall"]["pass_off"] == 1
    assert ["state is leaking" in warning for warning in leaky["warnings"]] == [True]
    isolated = past_env.bench(smuggler, isolate=True, controls=False, **options)
    assert (isolated["overall"]["delta"], isolated["overall"]["pass_on"], isolated["warnings"]) == (0, 0, [])


def test_a_home_still_works_in_isolation():
    assert past_env.bench(f"{ODD}:Homebody", isolate=True, **SHORT) == past_env.bench(f"{ODD}:Homebody", **SHORT)
