"""Gymnasium's standard wrappers, on text and on each kind of arrays."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers

import past_env

from support import FINISH, action

ARRAYS = {
    "features": ("PastBench-Update-Numeric-v0", {}),
    "box": ("PastBench-Update-Numeric-v0", {"observation": "box"}),
    "tokens": ("PastBench-Update-Numeric-v0", {"observation": "tokens", "row_tokens": 16}),
    "apprentice": ("PastBench-Apprentice-Numeric-v0", {"level": 1, "sessions": 2}),
}
ENVS = {"text": ("PastBench-Update-v0", {}), **ARRAYS}

FOR_ALL = {
    "Autoreset": wrappers.Autoreset,
    "ClipReward": lambda env: wrappers.ClipReward(env, 0, 0.5),
    "DelayObservation": lambda env: wrappers.DelayObservation(env, 1),
    "FilterObservation": lambda env: wrappers.FilterObservation(env, list(env.observation_space)[:2]),
    "FrameStackObservation": lambda env: wrappers.FrameStackObservation(env, 2, padding_type="zero"),
    "NormalizeReward": wrappers.NormalizeReward,
    "OrderEnforcing": wrappers.OrderEnforcing,
    "PassiveEnvChecker": wrappers.PassiveEnvChecker,
    "RecordEpisodeStatistics": wrappers.RecordEpisodeStatistics,
    "StickyAction": lambda env: wrappers.StickyAction(env, 0.5),
    "TimeAwareObservation": lambda env: wrappers.TimeAwareObservation(wrappers.TimeLimit(env, 99), flatten=False),
}
FLATTENING = {
    "FlattenObservation": wrappers.FlattenObservation,
    "NormalizeObservation": lambda env: wrappers.NormalizeObservation(wrappers.FlattenObservation(env)),
    "TimeAwareObservation, flat": lambda env: wrappers.TimeAwareObservation(wrappers.TimeLimit(env, 99)),
}


def assert_plays_a_chain_within_its_space(env):
    finish = 0 if isinstance(env.action_space, gym.spaces.Discrete) else FINISH
    assert env.reset(seed=0)[0] in env.observation_space
    for _ in range(98):
        observation, _, terminated, _, _ = env.step(finish)
        assert observation in env.observation_space
        if terminated:
            return
    pytest.fail("The chain did not end.")


@pytest.mark.parametrize("wrapper", FOR_ALL)
@pytest.mark.parametrize("name", ENVS)
def test_a_wrapper_plays_a_chain(name, wrapper):
    env_id, keywords = ENVS[name]
    assert_plays_a_chain_within_its_space(FOR_ALL[wrapper](gym.make(env_id, **keywords)))


@pytest.mark.parametrize("wrapper", FLATTENING)
@pytest.mark.parametrize("name", ARRAYS)
def test_arrays_can_be_flattened(name, wrapper):
    env_id, keywords = ARRAYS[name]
    assert_plays_a_chain_within_its_space(FLATTENING[wrapper](gym.make(env_id, **keywords)))


@pytest.mark.parametrize("wrapper", FLATTENING)
def test_text_refuses_to_be_flattened_and_says_what_to_use(wrapper):
    with pytest.raises(ValueError, match="Use a -Numeric id"):
        FLATTENING[wrapper](gym.make("PastBench-Update-v0"))


def test_stacked_and_delayed_text_is_whole():
    plain = gym.make("PastBench-Update-v0")
    stacked = wrappers.FrameStackObservation(past_env.fork(plain), 3, padding_type="zero")
    delayed = wrappers.DelayObservation(past_env.fork(plain), 1)
    texts = {}
    for env in (plain, stacked, delayed):
        first = env.reset(seed=0)[0]["text"]
        env_step = env.step(action("skill_write", name="会議 🙂", content="Zoë"))
        texts[env] = first, env_step[0]["text"]
    opening, result = texts[plain]
    assert "会議 🙂" in result
    assert texts[stacked] == (("", "", opening), ("", opening, result))
    assert texts[delayed] == ("", opening)


def test_flattening_token_ids_loses_nothing():
    env = gym.make("PastBench-Update-Numeric-v0", observation="tokens")
    flat = wrappers.FlattenObservation(env).reset(seed=0)[0]
    np.testing.assert_equal(gym.spaces.unflatten(env.observation_space, flat), env.reset(seed=0)[0])
