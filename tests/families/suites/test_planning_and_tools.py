"""The planning and tool families: the gates, and what each grader has to tell apart."""

import json
import runpy
from functools import cache

import gymnasium as gym
import pytest

import past_env
from past_env.agents import BASELINES
from past_env.agents.scripted.keepers import Reference
from past_env.cli import main
from past_env.engine.calls import Call
from past_env.evaluation.audit import gates
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.execution.runner import run_chain
from past_env.families import known_families

from support import ROOT, action, end_session

NAMES = [*past_env.list_families("planning"), *past_env.list_families("tools")]


@cache
def summary(suite, agent="reference"):
    return past_env.bench(agent, suite=suite, seeds=3)


def altered(change):
    """`reference`, with each of its calls changed to a list of others. It is told how the first went."""

    class Altered(Reference):
        def session(self, opening):
            play, text = super().session(opening), None
            while True:
                made = play.send(text)
                text = "Done."
                for place, other in enumerate(change(made)):
                    answer = yield other
                    text = text if place else answer

    return Altered


def edited(tool, argument, change):
    return altered(
        lambda x: [Call(tool, {**x.arguments, argument: change(x.arguments[argument])}) if x.name == tool else x]
    )


def measures(agent, family, seeds=3):
    return {
        name: arms["on"]
        for name, arms in past_env.bench(agent, family=family, seeds=seeds)["overall"]["measures"].items()
    }


@pytest.mark.parametrize("suite", ["planning", "tools"])
def test_the_reference_passes_a_suite_and_gains_from_memory(suite):
    found = summary(suite)
    assert (len(found["families"]), found["overall"]["pass_on"], found["warnings"]) == (7, 1, [])
    assert found["overall"]["delta"] > 0.2
    assert summary(suite, "forgetful")["overall"]["delta"] == 0


def test_the_suites_stand_apart_from_the_26():
    assert len(past_env.list_families()) == 26
    assert not {*NAMES} & {*past_env.list_families()}
    assert len(past_env.tools(gym.make("PastBench-v0"))) < len(past_env.tools(gym.make("PastBench-Tools-v0")))


@pytest.mark.parametrize("name", NAMES)
def test_a_family_passes_the_gates_and_is_documented(name):
    trial = AuditedChain(name, "ood", 7)
    assert [text for gate in gates.GATES.values() for text in gate(trial)] == []
    assert f"`{name}`" in (ROOT / "docs/suites.md").read_text("utf-8")


@pytest.mark.parametrize("suite", ["planning", "tools"])
def test_only_a_family_that_says_so_can_be_solved_with_no_memory(suite):
    for name, row in summary(suite)["families"].items():
        assert (row["pass_off"] == 1) == ("needs_memory" in known_families()[name].exempt)


def test_a_diagnosis_is_scored_stage_by_stage():
    wrong_cause = edited("chat_send", "text", lambda text: text.rpartition("Cause")[0] + "Cause: luck")
    wrong_step = edited("chat_send", "text", lambda text: text.replace("Step: ", "Step: 9"))
    assert measures(wrong_cause, "diagnose") == {"detected": 1, "located": 1, "explained": 0}
    assert measures(edited("chat_send", "text", lambda text: "Failed: yes"), "diagnose")["detected"] == 0.5
    assert measures(wrong_step, "diagnose") == {"detected": 1, "located": 0, "explained": 0}


def test_a_long_goal_tells_who_notices_drift_and_who_recovers():
    hopeful = measures(edited("chat_send", "text", lambda text: text.replace("behind", "on track")), "long-goal")
    assert measures("reference", "long-goal") == {"milestones_met": 1, "weeks_to_notice_drift": 0, "recovery": 1}
    gloomy = measures(edited("chat_send", "text", lambda text: text.replace("on track", "behind")), "long-goal")
    assert hopeful["weeks_to_notice_drift"] == gloomy["weeks_to_notice_drift"] == 4
    assert measures("latest-only", "long-goal")["milestones_met"] < 1
    forgetful = summary("planning", "forgetful")["families"]["long-goal"]["measures"]
    assert all(arms["on"] == arms["off"] for arms in forgetful.values())


def test_each_kind_of_argument_is_scored_by_itself():
    in_kilos = edited("freight_book", "weight", lambda grams: grams // 1000 + 1)
    assert measures(in_kilos, "tool-arguments") == {"dates": 1, "codes": 1, "units": 0}


@pytest.mark.parametrize(
    ("family", "agent"),
    [
        ("replan", altered(lambda made: [made] * (made.name != "calendar_update"))),
        ("revise", edited("files_write", "content", lambda text: text.rpartition("\n\n")[0])),
        (
            "replan",
            altered(
                lambda x: [
                    Call(x.name, x.arguments | {"attendees": "a@b.example"}) if x.name == "calendar_create" else x
                ]
            ),
        ),
        (
            "replan",
            altered(lambda x: [Call(x.name, x.arguments | {"title": "Dentist"}) if x.name == "calendar_update" else x]),
        ),
        ("revise", edited("files_write", "content", lambda text: f"{text}\nNote: it is all off.")),
        ("tool-macros", altered(lambda made: [made] * (made.name != "macro_save"))),
    ],
    ids=[
        "the taxi is left behind",
        "the last paragraph is lost",
        "a guest on the train",
        "the taxi is renamed",
        "a remark is added",
        "no macro is saved",
    ],
)
def test_a_near_miss_fails(family, agent):
    assert past_env.bench(agent, family=family, seeds=2)["overall"]["pass_on"] == 0


def test_trying_again_without_looking_books_twice_after_one_fault_of_three():
    blind = altered(lambda made: [Call("mail_list", {}) if made.name == "freight_list" else made])
    assert past_env.bench(blind, family="tool-faults", seeds=2)["overall"]["pass_on"] == pytest.approx(2 / 3)


def test_a_revision_may_differ_in_layout():
    tidied = edited(
        "files_write", "content", lambda text: text.replace("\n", "  \r\n\n").replace("Venue:", "**Venue:**")
    )
    assert past_env.bench(tidied, family="revise", seeds=2)["overall"]["pass_on"] == 1


def test_nothing_but_a_look_tells_the_two_garbled_bookings_apart():
    env, seen = gym.make("PastBench-Tools-v0", family="tool-faults"), []
    env.reset(seed=0)
    for _ in range(3):
        observation, *_, info = env.step(action("freight_book", date="2026-01-01", site="Q213", weight=1))
        if not observation["text"].startswith("Error"):
            seen.append((observation["text"], info["error"], env.step(action("freight_list"))[0]["text"][:11]))
        end_session(env)
    assert sorted(seen) == [(seen[0][0], "", f"Bookings: {count}") for count in (0, 1)]


@pytest.mark.parametrize(("family", "changes"), [("tool-choice", True), ("preference", False)])
def test_play_shows_the_tools_again_when_they_change(tmp_path, capsys, family, changes):
    main(["play", str(tmp_path), "--family", family])
    main(["play", str(tmp_path), '{"name": "finish"}'])
    assert capsys.readouterr().out.count("Tools (?") == 1 + changes


def test_a_difficulty_that_would_do_nothing_is_refused():
    with pytest.raises(ValueError, match="have a difficulty"):
        gym.make("PastBench-Planning-v0", difficulty=2)


def test_renamed_tools_lose_their_descriptions_and_rewritten_ones_last():
    def descriptions(family, persistence=True):
        env = gym.make("PastBench-Tools-v0", family=family, persistence=persistence)
        played = run_chain(env, BASELINES["reference"], 0)
        return [len({text for name, text in x.descriptions.items() if name.startswith("depot_")}) for x in played]

    assert descriptions("renamed-tools") == [8, 1, 1, 1]
    assert descriptions("tool-descriptions") == [1, 8, 8, 8]
    assert descriptions("tool-descriptions", persistence=False) == [1, 1, 1, 1]


def macro(env, *steps):
    return env.step(action("macro_save", name="m", steps=json.dumps(steps)))[0]["text"]


def test_a_macro_lasts_and_runs_under_the_permissions_of_the_day():
    env = gym.make("PastBench-Tools-v0", family="tool-macros")
    env.reset(seed=0)
    macro(env, action("files_write", path="/a.md", content="{input}"), action("chat_send", to="#general", text="Hi"))
    end_session(env)
    past_env.inject(env, {"type": "permission", "deny": ["chat_send"]})
    env.step(action("macro_list"))
    assert "The macro stopped there" in env.step(action("macro_run", name="m", input='"} {input}'))[0]["text"]
    assert '"} {input}' in env.step(action("files_read", path="/a.md"))[0]["text"]
    assert [change.app for change in env.unwrapped.episode.state.journal] == ["files"]


@pytest.mark.parametrize("step", [action("macro_run", name="m"), action("finish"), "print(1)", action("memory_save")])
def test_a_macro_holds_only_calls_on_the_workspace(step):
    env = gym.make("PastBench-Tools-v0", family="tool-macros")
    env.reset(seed=0)
    assert macro(env, step).startswith("Error: Step 1")


def test_the_benchmark_of_the_suites_has_a_row_for_each_family(capsys):
    runpy.run_path(str(ROOT / "benchmarks/suites.py"))["main"](seeds=1)
    assert json.loads(capsys.readouterr().out)["rows"].keys() == {*NAMES, "planning", "tools"}
