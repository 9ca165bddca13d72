"""The adapter as TRL drives it. The real trainer is in tests/rl."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from past_env.agents import BASELINES
from past_env.agents.protocol import Context
from past_env.envs.make import make_chain
from past_env.integrations.trl import factory, rows

from stand_ins import bench, completion


def rollout(env, row, agent):
    text, player = env.reset(**row), BASELINES[agent](Context(0, Path))
    mask = env._live.observation["tool_mask"]
    while text != "The session is over.":
        made = player.act({"text": text, "tool_mask": mask})
        text = getattr(env, made["name"])(**made["arguments"])
    return env.get_reward()


@pytest.mark.parametrize("family", ["routine-patch", "recall-and-modify"])
def test_a_row_depends_on_itself_alone_and_a_probe_is_solved_from_its_store(family):
    found = list(rows(make_chain(family=family), BASELINES["reference"], [3]))
    env = factory(BASELINES["reference"], 0, {"family": family})()
    assert [row["role"] for row in found] == ["teach", "update", "near", "far"]
    assert [rollout(env, row, "reference") for row in found[::-1]] == [1] * 4
    assert env.reset(**found[2]) == factory(BASELINES["idle"], 0, {})().reset(**found[2])
    assert rollout(env, {**found[2], "store": found[0]["store"]}, "reference") < 1


def test_a_teaching_row_earns_what_the_reader_then_does():
    teach = next(iter(rows(make_chain(family="routine-patch"), BASELINES["reference"], [3])))

    def earned(agent, reader="reference", own_share=0):
        return rollout(factory(BASELINES[reader], own_share, {})(), teach, agent)

    assert (earned("reference"), earned("reference", reader="idle")) == (1, 0)
    assert earned("forgetful") <= 0.25
    assert earned("reference", reader="idle", own_share=0.5) == 0.5


def test_a_rollout_that_stops_calling_is_graded_and_sees_no_later_session():
    update = list(rows(make_chain(family="fact-correction"), BASELINES["reference"], [0]))[1]
    env = factory(BASELINES["idle"], 1, {})()
    env.reset(**update)
    assert env.mail_read(nothing=1).startswith("Error:")
    assert (env.get_reward(), env.get_reward(), env.mail_list()) == (0, 0, "The session is over.")


def test_a_family_that_renames_its_tools_is_refused():
    with pytest.raises(ValueError, match="TRL's tools are fixed, and renamed-tools changes them"):
        list(rows(make_chain(family="renamed-tools"), BASELINES["reference"], [0]))


def first_rows(family, **keywords):
    return list(rows(make_chain(family=family, **keywords), BASELINES["reference"], [0]))


def test_a_row_has_the_system_prompt_of_bench():
    sent = []
    bench(lambda body: sent.append(body["messages"][0]) or completion(body))
    assert first_rows("fact-correction")[0]["prompt"][0] == sent[0]


@pytest.mark.parametrize("family", ["preference", "prior-case", "handoff", "failure-to-rule", "recall-and-modify"])
def test_no_row_pays_for_silence_and_a_perfect_first_row_earns_everything(family):
    env, found = factory("reference", 0, {"family": family})(), first_rows(family)
    assert {rollout(env, row, "idle") for row in found} == {0}
    assert rollout(env, found[0], "reference") == 1


def test_saving_the_notes_earns_nothing_without_the_chore():
    teach, update, *_ = first_rows("routine-patch")
    env = factory("reference", 0, {})()
    env.reset(**teach)
    for name, content in json.loads(update["store"])["skills"].items():
        assert not env.skill_write(name=name, content=content).startswith("Error")
    assert env.get_reward() == 0


def test_with_persistence_off_a_teaching_row_earns_its_own_reward():
    env = factory("reference", 0, {"persistence": False})()
    assert rollout(env, first_rows("routine-patch", persistence=False)[0], "reference") == 1


def test_a_reader_that_breaks_down_leaves_the_rollout_unscored(caplog):
    env = factory(lambda context: 1 / 0, 0, {})()
    assert rollout(env, first_rows("preference")[0], "reference") is None
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("family", ["fact-correction", "failure-to-rule"])
def test_a_policy_that_never_calls_finish_is_shown_the_correction_once(family):
    env = factory("reference", 0, {})()
    for row in first_rows(family):
        opening = env.reset(**row)
        corrections = env._env.episode.state.corrections
        results = [env.mail_list(), *(env.files_write(path=f"/Drafts/{n}.md", content="x") for n in range(2))]
        for correction in corrections:
            assert [correction in text for text in (opening, *results)] == [False, False, True, False]
        if corrections:
            return
    pytest.fail("The chain has no correction.")


def test_the_factory_pickles_and_loads_in_another_process(tmp_path):
    (reader := tmp_path / "reader.py").write_text("import past_env\nmake = past_env.load_agent('idle')\n")
    made = factory(f"{reader}:make", 0.5, {"family": "preference"})
    made()
    code = "import pickle, sys; made, row = pickle.load(sys.stdin.buffer); print(ascii(made().reset(**row)))"
    row = first_rows("preference")[0]
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps((made, row)), capture_output=True)
    assert done.stdout.decode().strip() == ascii(made().reset(**row))
    closure = pickle.loads(pickle.dumps(factory(lambda context: BASELINES["idle"](context), 0.5, {})))
    assert rollout(pickle.loads(pickle.dumps(closure))(), row, "reference") == 0.5
