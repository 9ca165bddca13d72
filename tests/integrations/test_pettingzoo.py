"""`negotiation_env` as a PettingZoo env."""

import pickle

import gymnasium as gym
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec

import past_env
from past_env.core.errors import UsageError
from past_env.core.rng import digest

from negotiating import NEXT_ROUND, Seats, play_all, stepped
from support import FINISH, action, play


def small(**keywords):
    return past_env.negotiation_env(**{"level": 2, "sessions": 2, **keywords})


@pytest.mark.parametrize("assistants", [2, 3, 4])
def test_pettingzoos_own_tests_pass(assistants):
    parallel_api_test(small(assistants=assistants, max_steps=12))
    parallel_seed_test(lambda: small(assistants=assistants, max_steps=12))


@pytest.mark.filterwarnings("ignore:.*(probably should be|not a NumPy array)")  # Text and calls are no arrays.
def test_they_pass_on_its_turn_based_form_too():
    api_test(parallel_to_aec(small(max_steps=12)), num_cycles=100)
    seed_test(lambda: parallel_to_aec(small(max_steps=12)), num_cycles=100)


@pytest.mark.parametrize("reward", ["cooperative", "competitive"])
def test_one_agent_among_scripted_ones_plays_the_family_negotiate(reward):
    env = gym.make("PastBench-v0", family="negotiate", level=2, sessions=2, reward=reward)
    alone = play(env, env.reset(seed=3)[0])
    seated = [[part["assistant_0"] for part in step] for step in play_all(small(scripted=2, reward=reward), 3)]
    assert [step[-1].pop("waiting") for step in seated] == [False] * len(alone)
    assert [*map(tuple, seated)] == alone


def test_a_seed_and_its_actions_give_the_recorded_bytes():
    trace = play_all(small(), 0)
    assert (
        digest([(observations, rewards) for _, observations, rewards, *_ in trace])
        == "09be2d9545485949654a2e39c8cd8ea8"
    )


def test_the_order_of_the_actions_and_those_of_waiting_assistants_change_nothing():
    trace, env = play_all(small(), 1), small()
    env.reset(seed=1)
    assert any(len(actions) < 3 for actions, *_ in trace)
    for actions, *results in trace:
        noise = {agent: action("memory_save", text="ignored") for agent in reversed(env.agents)}
        assert [*stepped(env, noise | actions)] == results
    assert env.agents == []


@pytest.mark.parametrize("copied", [past_env.fork, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_carries_on_as_the_original_does(copied):
    trace, env = play_all(small(), 2), small()
    waiting = next(n for n, (*_, infos) in enumerate(trace, 1) if any(info["waiting"] for info in infos.values()))
    play_all(env, 2, steps=waiting)
    twin, before = copied(env), past_env.state_digest(env)
    assert past_env.state_digest(twin) == before
    assert [(actions, *stepped(twin, actions)) for actions, *_ in trace[waiting:]] == trace[waiting:]
    assert past_env.state_digest(env) == before != past_env.state_digest(twin)
    assert twin.reset()[1] == env.reset()[1]


@pytest.mark.parametrize("persistence", [True, False])
def test_each_assistant_keeps_its_own_store(persistence):
    seats = Seats(persistence=persistence)
    seats.round({seat: [action("memory_save", text=f"of seat {seat}")] for seat in range(3)})
    seats.end()
    kept = [[*seats.state(seat).store.notes.values()] for seat in range(3)]
    assert kept == [[f"of seat {seat}"] if persistence else [] for seat in range(3)]


def test_an_assistant_that_sleeps_or_leaves_holds_nobody_up():
    seats = Seats()
    seats.step({0: NEXT_ROUND, 1: action("wait", minutes=125), 2: FINISH})
    assert seats.acting() == [0]
    seats.step({0: NEXT_ROUND})
    assert seats.acting() == [0, 1]
    assert all("Round 3 of 4 has begun" in seats.read[seat][-1] for seat in (0, 1))


def test_rewards_are_shared_or_ones_own():
    for reward, measure in (("cooperative", "welfare"), ("competitive", "own_share")):
        *_, rewards, done, _, infos = play_all(small(reward=reward), 0)[-1]
        assert rewards == {agent: info["verdict"]["measures"][measure] for agent, info in infos.items()}
        assert (len({*rewards.values()}) == 1) == (reward == "cooperative")
        assert all(done.values())


def test_a_level_given_at_reset_lasts_and_keeps_the_agents():
    env = small(level=1)
    env.reset(seed=0, options={"level": 4})
    assert env.reset()[0]["assistant_1"]["text"].count('\n- "') == 8
    assert env.agents == ["assistant_0", "assistant_1"]


def test_it_renders_and_lists_its_tools():
    env = small(render_mode="ansi")
    observations, _ = env.reset(seed=0)
    assert env.render().count("=== assistant_") == 3
    assert len(past_env.tools(env)) == len(observations["assistant_2"]["tool_mask"])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"assistants": 5}, "assistants"),
        ({"assistants": 4, "meetings": 3}, "at least 4 meetings"),
        ({"meetings": 11}, "meetings"),
        ({"rounds": 1}, "rounds"),
        ({"sessions": 10**6}, "sessions"),
        ({"level": 6}, "level"),
        ({"reward": "zero-sum"}, "reward"),
        ({"scripted": 3}, "At most 2 of 3"),
        ({"scripted": -1}, "whole number"),
        ({"persistence": "no"}, "True or False"),
        ({"difficulty": 2}, "Give it a level"),
        ({"assistans": 2}, "Did you mean 'assistants'"),
    ],
)
def test_a_bad_keyword_is_refused(keywords, message):
    with pytest.raises(UsageError, match=message):
        small(**keywords)


def test_a_bad_step_is_refused_and_changes_nothing():
    env = small()
    with pytest.raises(ResetNeeded):
        env.step({})
    env.reset(seed=0)
    before, everyone = past_env.state_digest(env), dict.fromkeys(env.agents, FINISH)
    wrong = {
        "a dict by agent": [FINISH],
        "needs an action": {"assistant_0": FINISH},
        "Unknown agent": everyone | {1: 1},
    }
    for message, actions in wrong.items():
        with pytest.raises(UsageError, match=message):
            env.step(actions)
    assert past_env.state_digest(env) == before
