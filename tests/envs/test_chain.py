import re

import gymnasium as gym
import pytest

import past_env
from past_env.apps import TOOLS
from past_env.tasks.chain_builder import EVERYDAY_CHORES

from support import FINISH, action, end_session, play, verdicts

MARK = "xyzzy"
LOOKS = [
    *(action(tool, query=MARK) for tool in ("mail_search", "files_search", "chat_search", "calendar_list")),
    *(action(tool) for tool in ("memory_search", "skill_list", "history_search")),
]


def chain(family="recall-and-modify", seed=0, **keywords):
    env = gym.make("PastBench-v0", family=family, **keywords)
    return env, *env.reset(seed=seed)


def leave_marks(env, now):
    for sent in (
        action("memory_save", text=MARK),
        action("skill_write", name=MARK, content=MARK),
        action("files_write", path=f"/{MARK}.md", content=MARK),
        action("mail_send", to="me", subject=MARK, body=MARK),
        action("chat_send", to="me", text=MARK),
        action("calendar_create", title=MARK, start=now[:10], end=now[:10], repeat="daily", reminder=10),
    ):
        assert env.step(sent)[4]["error"] == ""


def finding_marks(env):
    return [look["name"] for look in LOOKS if MARK in env.step(look)[0]["text"]]


def test_with_persistence_on_only_the_store_crosses():
    env, _, info = chain()
    leave_marks(env, info["now"])
    assert len(finding_marks(env)) == 6
    end_session(env)
    assert finding_marks(env) == ["memory_search", "skill_list"]
    assert MARK in env.step(action("history_read", id="h1"))[0]["text"]


def test_with_persistence_off_nothing_crosses():
    (busy, _, info), (idle, *_) = chain(persistence=False), chain(persistence=False)
    leave_marks(busy, info["now"])
    busy.step(action("wait", minutes=5000))
    assert end_session(busy)[0]["text"] == end_session(idle)[0]["text"]
    for look in (*LOOKS, action("wait", minutes=5000), action("history_read", id="h1")):
        assert busy.step(look)[0]["text"] == idle.step(look)[0]["text"]


def test_both_arms_have_the_same_prompts_and_tools():
    on, off = (play(*chain(persistence=persistence, controls=True)[:2], "idle") for persistence in (True, False))
    assert on == off


def test_probes_start_from_what_teaching_left_and_two_controls_from_nothing():
    env, *_ = chain("fact-correction", controls=True)
    found = []
    for session in range(7):
        found.append(sorted(env.step(action("memory_search"))[0]["text"].split("] ")[1:]))
        env.step(action("memory_save", text=str(session)))
        end_session(env)
    assert [[note[0] for note in notes] for notes in found] == [[], ["0"], ["0", "1"], ["0", "1"], [], [], ["0", "1"]]


def test_the_user_may_answer_finish_while_teaching_but_never_in_a_probe():
    trace = play(*chain("fact-correction")[:2], "idle")
    assert [("verdict" in info, info["role"]) for *_, info in trace] == [
        (True, "update"), (False, "update"), (True, "near"), (True, "far"), (True, "far"),
    ]  # fmt: skip
    assert " answers:\n" in trace[1][1]["text"]
    assert [(terminated, truncated) for *_, terminated, truncated, _ in trace] == [(False, False)] * 4 + [(True, False)]


def test_no_observation_names_the_family_or_role():
    for family in past_env.list_families():
        env, observation, _ = chain(family, controls=True)
        openings = [observation, *(seen for _, seen, *_ in play(env, observation, "idle"))]
        words = (family * ("-" in family), "probe", "teach", "control", "shortcut")
        named = re.compile(rf"\b({'|'.join(filter(None, words))})(s|ing)?\b")
        assert not any(named.search(seen["text"]) for seen in openings)


def test_running_out_of_steps_opens_the_next_session():
    env, *_ = chain(max_steps=2)
    env.step(action("mail_list"))
    observation, _, terminated, truncated, info = env.step(action("mail_list"))
    assert (observation["new_session"], terminated, truncated, info["session"]) == (1, False, False, 1)
    assert (info["verdict"]["session"], info["verdict"]["cause"]) == (0, "out_of_steps")


def offered(observation):
    return {name for name, allowed in zip(TOOLS, observation["tool_mask"], strict=True) if allowed}


@pytest.mark.parametrize(
    ("keywords", "closed"),
    [
        ({}, set()),
        ({"family": "rule-migration"}, {"history_search", "history_read"}),
        ({"stores": ["skills", "history"]}, {"memory_search", "memory_save", "memory_update", "memory_delete"}),
        ({"deny": ["mail_send", "chat_s*", "files_*:/Records"]}, {"mail_send", "chat_search", "chat_send"}),
    ],
)
def test_the_mask_shows_what_is_closed(keywords, closed):
    env, observation, _ = chain(**keywords)
    assert set(TOOLS) - offered(observation) == closed
    assert all(env.step(action(name))[4]["error"] == "denied" for name in closed)


def test_events_count_steps_from_reset_and_permissions_outlast_the_session():
    env, *_ = chain(events=[{"at_step": 2, "type": "permission", "deny": ["mail_send"]}])
    assert "mail_send" in offered(env.step(FINISH)[0])
    observation = env.step(action("mail_list"))[0]
    assert "Notification: Permissions changed" in observation["text"]
    assert "mail_send" not in offered(observation) | offered(end_session(env)[0])
    past_env.inject(env, {"type": "permission", "allow": "mail_*"})
    assert "mail_send" in offered(env.step(FINISH)[0])


def test_reference_recovers_from_faults():
    faults = [{"type": "fault", "kind": kind, "at_step": 1 + 6 * n} for n, kind in enumerate(["outage", "malformed"])]
    trace = play(*chain("routine-patch", events=faults)[:2])
    assert {"outage", "malformed"} <= {info["error"] for *_, info in trace}
    assert [verdict["score"] for verdict in verdicts(trace)] == [1, 1, 1, 1]


def test_a_chain_takes_its_workspaces_keywords_and_leaves_that_workspace_alone():
    workspace = gym.make("PastWorkspace-v0", deny=["wait"], max_steps=1)
    env = past_env.SessionChain(workspace, persistence=False, family="routine-patch", max_steps=2)
    assert env.unwrapped is env
    assert "wait" not in offered(env.reset(seed=0)[0])
    assert "verdict" not in env.step(action("mail_list"))[4]
    assert workspace.reset(seed=0)[1]["family"] == "everyday"
    assert workspace.step(action("mail_list"))[2]


def test_the_family_is_drawn_by_seed_unless_an_option_names_it():
    env = gym.make("PastBench-Update-v0")
    assert {env.reset(seed=seed)[1]["family"] for seed in range(60)} == set(past_env.list_families("update"))
    assert env.reset(seed=0, options={"family": "routine-patch"})[1]["family"] == "routine-patch"


@pytest.mark.parametrize("chore", EVERYDAY_CHORES)
def test_an_everyday_chore_can_be_done_and_is_not_done_by_idling(chore):
    env = gym.make("PastWorkspace-v0")
    for seed in range(15):
        rewards = [
            play(env, env.reset(seed=seed, options={"chore": chore})[0], a)[-1][2] for a in ("reference", "idle")
        ]
        assert rewards == [1, 0]


@pytest.mark.parametrize(
    "keywords", [{"locale": "de_DE"}, {"locale": "ru_RU"}, {"world_size": 10}, {"world_size": 0.2}]
)
def test_reference_passes_in_other_worlds(keywords):
    for seed, family in enumerate(past_env.list_families()):
        assert all(verdict["passed"] for verdict in verdicts(play(*chain(family, seed, **keywords)[:2])))


def store_of(env):
    return [
        env.step(action(tool))[0]["text"].partition("\n")[0]
        for tool in ("memory_search", "skill_list", "history_search")
    ]


def test_a_seeded_store_is_there_with_persistence_on_and_gone_with_it_off():
    assert store_of(chain("review-routing")[0]) == ["Notes: 10.", "Skills: 5.", "Sessions: 5."]
    assert store_of(chain("review-routing", persistence=False)[0]) == [
        "Notes: none.",
        "Skills: none.",
        "Sessions: none.",
    ]


@pytest.mark.parametrize(("persistence", "last"), [(True, "Skills: 2."), (False, "Skills: none.")])
def test_a_cold_session_leaves_nothing_and_a_decoy_joins_what_was_taught(persistence, last):
    env, *_ = chain("report-routine", controls=True, persistence=persistence)
    found = []
    for session in range(8):
        found.append(store_of(env)[1])
        if session < 2:
            env.step(action("skill_write", name=str(session), content="x"))
        end_session(env)
    taught = "Skills: 1." if persistence else "Skills: none."
    assert found == ["Skills: none."] * 2 + [taught] * 3 + ["Skills: none."] * 2 + [last]


@pytest.mark.parametrize("difficulty", [2, 4])
def test_a_reset_refuses_a_family_that_would_ignore_the_difficulty(difficulty):
    env, *_ = chain("preference", difficulty=difficulty)
    with pytest.raises(ValueError, match="have a difficulty"):
        env.reset(seed=0, options={"family": "schedule"})


@pytest.mark.parametrize(
    ("seed", "bad"), [(0, {"variant": -1}), (0, {"difficulty": 2}), (0, {"family": "?"}), (-1, {})]
)
def test_a_refused_reset_sets_no_level(seed, bad):
    env, *_ = chain("schedule", level=1)
    with pytest.raises(ValueError, match=r"whole number|difficulty|Unknown"):
        env.reset(seed=seed, options={"level": 2, **bad})
    env.reset(seed=0)
    assert env.unwrapped.episode.session.tags == {"level": 1}
