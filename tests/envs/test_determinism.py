import copy
import json
import os
import pickle
import subprocess
import sys

import gymnasium as gym
import pytest

import past_env
from past_env.evaluation.execution.content import content_digest

from support import action, plain, play, replay

SCRIPT = """
import gymnasium as gym, json, past_env
from past_env.evaluation.execution.content import content_digest
env = gym.make("PastBench-Update-v0", locale="it_IT")
env.reset(seed=1)
print(json.dumps([{name: content_digest(name) for name in past_env.list_families()}, past_env.state_digest(env)]))
"""


def test_hash_seed_host_zone_and_host_locale_change_nothing():
    outputs = []
    for hash_seed, zone, locale in (("1", "Pacific/Kiritimati", "C"), ("2", "America/Adak", "C.UTF-8")):
        variables = {**os.environ, "PYTHONHASHSEED": hash_seed, "TZ": zone, "LC_ALL": locale}
        outputs.append(json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=variables)))
    assert outputs[0] == outputs[1]
    assert outputs[0][0] == {name: content_digest(name) for name in past_env.list_families()}


def started(seed=0, **keywords):
    env = gym.make("PastBench-Update-v0", **keywords)
    return env, env.reset(seed=seed)[0]


def test_interleaved_envs_do_not_disturb_each_other():
    alone = play(*started())
    (env, _), (other, _) = started(), started(1)
    for expected in alone:
        if other.step(other.action_space.sample())[2]:
            other.reset()
        assert replay(env, [expected[0]]) == [expected]


def test_a_used_env_after_reset_equals_a_fresh_one():
    keywords = {"family": "recall-and-modify", "events": [{"type": "notice", "text": "Hi", "at_step": 9}]}
    used, observation = started(7, **keywords)
    past_env.inject(used, {"type": "permission", "deny": "chat_*"})
    past_env.inject(used, {"type": "notice", "text": "Never", "at_step": 999})
    play(used, observation, "hoarder", steps=14)
    again, (fresh, first) = used.reset(seed=0)[0], started(**keywords)
    assert (plain(again), past_env.state_digest(used)) == (plain(first), past_env.state_digest(fresh))
    assert play(used, again) == play(fresh, first)


@pytest.mark.parametrize("duplicate", [past_env.fork, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("family", ["recall-and-modify", "routine-patch"])
def test_a_copy_taken_mid_session_carries_on_identically_and_independently(duplicate, family):
    keywords = {"family": family, "events": [{"type": "mail", "sender": "a@b.example", "at_step": 20}]}
    whole = play(*started(**keywords))
    actions = [chosen for chosen, *_ in whole]
    env, _ = started(**keywords)
    replay(env, actions[:11])
    twin, spoiled = duplicate(env), duplicate(env)
    replay(spoiled, [action("memory_save", text="x"), action("files_delete", path="/Drafts/Goals.md")])
    assert past_env.state_digest(twin) == past_env.state_digest(env) != past_env.state_digest(spoiled)
    assert replay(twin, actions[11:]) == whole[11:] == replay(env, actions[11:])
    assert plain(twin.reset()[0]) == plain(env.reset()[0])


def test_changing_an_observation_or_an_action_afterwards_changes_nothing():
    env, observation = started()
    observation["tool_mask"][:] = 0
    sent = action("mail_send", to=["me"], subject="a", body="b")
    assert env.step(sent)[0]["tool_mask"].any()
    before = past_env.state_digest(env)
    sent["arguments"]["to"].append("x")
    assert past_env.state_digest(env) == before
