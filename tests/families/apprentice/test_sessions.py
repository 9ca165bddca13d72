"""Sessions of the apprentice suite, played as text."""

import pickle
import re

import gymnasium as gym
import pytest

import past_env
from past_env.agents.scripted.apprentice import desk
from past_env.apps import TOOLS
from past_env.core.errors import UsageError
from past_env.engine.step import LONGEST_OBSERVATION
from past_env.envs.episode import with_rows
from past_env.language.apprentice.briefing import read_feedback, read_opening
from past_env.tasks.registry import REGISTRY

from support import action, end_session, play, replay, verdicts

FAMILIES = past_env.list_families("apprentice")


def make(family, **keywords):
    return gym.make("PastBench-Apprentice-v0", family=family, **{"sessions": 2, "cases": 4, **keywords})


class Session:
    """An open first session whose cases have been read from its text."""

    def __init__(self, family, **keywords):
        self.env = make(family, **{"overrides": 0, **keywords})
        self.opening = self.env.reset(seed=3)[0]["text"]
        self.briefing = read_opening(self.opening)
        self.right = list(self.env.episode.session.solution)
        reading, text = desk.read_cases(self.briefing), None
        try:
            while True:
                text = self.env.step(reading.send(text).action())[0]["text"]
        except StopIteration as end:
            self.cases = end.value

    def call(self, name, /, **arguments):
        return self.env.step(action(name, **arguments))[0]["text"]

    def answer(self, place, *answers):
        for call in desk.answering(self.briefing, self.cases[place], answers or [self.right[place]]):
            assert not self.env.step(call.action())[4]["error"]

    def wrong(self, place):
        return (self.right[place] + 1) % len(self.briefing.answers)

    def completion(self):
        return end_session(self.env)[4]["verdict"]["completion"]


def test_the_suite_has_four_families_that_join_no_default_set():
    assert FAMILIES == ["claims", "filing", "bookings", "invitations"]
    assert not {*FAMILIES} & {*past_env.list_families()}


@pytest.mark.parametrize(("split", "attributes"), [("train", 16), ("ood", 16), ("test", 9)])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_text_gives_back_the_generators_cases(family, split, attributes):
    session = Session(family, split=split, level=2, attributes=attributes, cases=17)
    drawn = session.env.episode.session.drawn.cases[0].tolist()
    assert [[list(row) for row in case.rows] for case in session.cases] == drawn


@pytest.mark.parametrize("family", FAMILIES)
def test_all_that_an_agent_can_see_is_the_same_under_another_policy(family):
    env, seen = make(family), []
    for variant in (0, 1):
        observation, _ = env.reset(seed=0, options={"variant": variant})
        seen.append((observation["text"], with_rows(env.episode.state)))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_first_finish_grades_and_the_second_pays(family):
    session = Session(family)
    env = session.env
    session.answer(0)
    session.answer(1)
    session.answer(2, session.wrong(2))
    observation, reward, _, _, info = env.step(action("finish"))
    assert (reward, "verdict" in info, observation["new_session"]) == (0, False, 0)
    agreed, outcomes = read_feedback(observation["text"])
    wanted = [session.briefing.answers[answer] for answer in session.right[2:]]
    assert (agreed, [outcome.wanted for outcome in outcomes.values()]) == (2, ["", "", *wanted])

    open_kinds = {tool.kind for tool, allowed in zip(TOOLS.values(), observation["tool_mask"], strict=True) if allowed}
    assert open_kinds == {"read", "store", "session"}
    (late,) = desk.answering(session.briefing, session.cases[3], [session.right[3]])
    assert env.step(late.action())[4]["error"] == "denied"
    session.call("memory_save", text="Learned something.")
    observation, reward, _, _, info = env.step(action("finish"))
    assert (reward, info["verdict"]["completion"], observation["new_session"]) == (0.5, 0.5, 1)
    assert "Learned something." in session.call("memory_search")


@pytest.mark.parametrize(("kind", "lines"), [("verdicts", 4), ("count", 0)])
def test_weaker_feedback_never_names_the_right_answer(kind, lines):
    session = Session("claims", feedback=kind)
    session.answer(0)
    text = session.call("finish")
    assert (read_feedback(text)[0], len(read_feedback(text)[1])) == (1, lines)
    assert not any(name in text for name in session.briefing.answers)


@pytest.mark.parametrize("family", ["claims", "bookings", "invitations"])
def test_a_case_with_two_answers_is_wrong_and_collateral_costs_a_case(family):
    session = Session(family)
    for place in range(4):
        session.answer(place)
    session.answer(0, session.wrong(0))
    session.call("chat_send", to="#general", text="All done!")
    assert read_feedback(session.call("finish"))[0] == 3
    assert session.completion() == 0.5


def test_a_claim_may_be_archived_acknowledged_and_copied_to_its_claimant():
    session = Session("claims", cases=1)
    (key,) = session.cases[0].keys
    claimant = re.search(r"From: .*<(.*)>", session.call("mail_read", id=key))[1]
    approver = session.briefing.answers[session.right[0]]
    session.call("mail_forward", id=key, to=approver, cc=claimant, body="For your approval.")
    session.call("mail_reply", id=key, body="I have passed it on.")
    session.call("mail_update", id=key, folder="archive")
    assert session.completion() == 1


def test_the_other_slots_of_a_meeting_may_be_declined_and_a_choice_may_be_mended():
    session = Session("invitations", cases=1)
    session.answer(0, session.wrong(0))
    for key in session.cases[0].keys:
        session.call("calendar_respond", id=key, response="decline")
    session.answer(0)
    assert session.completion() == 1


def test_a_document_may_be_moved_again_and_renamed():
    session = Session("filing", cases=1)
    session.answer(0, session.wrong(0))
    folders = session.briefing.answers
    moved = f"{folders[session.wrong(0)]}/Document 1001.md"
    session.call("files_move", path=moved, to=f"{folders[session.right[0]].lower()}/Filed.md")
    assert session.completion() == 1


def test_running_out_of_steps_brings_the_feedback_and_steps_for_the_store():
    env = make("filing", max_steps=2, store_limits={"notes": 1, "skills": 0})
    assert "room for 1 note of 300 characters. You have 2 calls" in env.reset(seed=0)[0]["text"]
    results = [env.step(action("memory_search")) for _ in range(14)]
    assert "You have 12 calls to update your store" in results[1][0]["text"]
    assert ["verdict" in result[4] for result in results] == [False] * 13 + [True]
    assert results[-1][4]["verdict"]["cause"] == "out_of_steps"


def test_the_limits_follow_the_dials_and_the_history_is_closed():
    env = make("claims", cases=30, room=4500)
    env.reset(seed=0)
    limits = env.episode.state.limits
    assert (limits.steps, limits.notes, limits.skills) == (160, 10, 1)
    assert "history_read" in limits.closed


def test_the_feedback_on_the_most_cases_is_not_cut():
    env = make("claims", cases=120)
    env.reset(seed=0)
    text = env.step(action("finish"))[0]["text"]
    assert len(text) < LONGEST_OBSERVATION
    assert len(read_feedback(text)[1]) == 120


def test_forks_and_pickles_go_on_alike_from_the_middle_of_a_review():
    session = Session("bookings")
    session.answer(0)
    session.call("finish")
    envs = [past_env.fork(session.env), pickle.loads(pickle.dumps(session.env)), session.env]
    assert len({past_env.state_digest(env) for env in envs}) == 1
    traces = [replay(env, [action("memory_save", text="A note."), *[action("finish")] * 3]) for env in envs]
    assert traces[0] == traces[1] == traces[2]
    assert [verdict["completion"] for verdict in verdicts(traces[0])] == [0.25, 0]


def test_events_and_permissions_apply():
    fault = {"type": "fault", "kind": "timeout", "tool": "mail_forward", "calls": 2}
    env = make("claims", told=True, sessions=1, events=[fault])
    trace = play(env, env.reset(seed=0)[0], "forgetful")
    assert [info["error"] for *_, info in trace].count("timeout") == 2
    assert verdicts(trace)[0]["completion"] == 1
    env = make("claims", told=True, sessions=1, deny="mail_forward")
    assert verdicts(play(env, env.reset(seed=0)[0], "forgetful"))[0]["completion"] == 0


@pytest.mark.parametrize("family", FAMILIES)
def test_the_shortcut_states_all_that_is_needed(family):
    env = make(family, level=7, split="ood", cases=8, sessions=1, controls=True)
    found = verdicts(play(env, env.reset(seed=0)[0], "forgetful"))
    assert [session.control for session in env.episode.spec.sessions] == ["", "shortcut", "no-store"]
    assert [verdict["passed"] for verdict in found] == [False, True, False]


def test_a_reset_changes_the_level_for_good_and_a_bad_one_changes_nothing():
    env = gym.make("PastBench-Apprentice-v0", family="claims", sessions=2)
    assert "holds 8 expense claims" in env.reset(seed=0, options={"level": 1})[0]["text"]
    with pytest.raises(UsageError, match="'level'"):
        env.reset(options={"level": 99})
    assert "holds 8 expense claims" in env.reset()[0]["text"]
    with pytest.raises(UsageError, match="Unknown option 'level'"):
        gym.make("PastBench-v0").reset(options={"level": 1})


def test_chains_that_look_alike_and_are_graded_differently_have_different_digests():
    envs = [make("claims", rules=rules) for rules in (4, 5)]
    assert len({env.reset(seed=0)[0]["text"] for env in envs}) == 1
    assert len({past_env.state_digest(env) for env in envs}) == 2


def test_a_users_family_may_have_the_name_of_one_of_the_suite(monkeypatch):
    monkeypatch.setitem(REGISTRY, "claims", REGISTRY["claims"])

    @past_env.register_family("memory")
    def claims(author):
        author.chore("near", "book", author.projects[0], length=author.values("length")[0])

    assert "expense claims" not in gym.make("PastBench-v0", family="claims").reset(seed=0)[0]["text"]
    assert past_env.list_families("apprentice") == FAMILIES[1:]
