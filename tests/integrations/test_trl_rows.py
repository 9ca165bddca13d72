"""The adapter as TRL drives it. The real trainer is in tests/rl."""

from pathlib import Path

import pytest

from past_env.agents import BASELINES
from past_env.agents.protocol import Context
from past_env.envs.make import make_chain
from past_env.integrations.trl import factory, rows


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
