"""The native vector env, mostly by holding it to Gymnasium's own vector env of single envs."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import past_env
from past_env.core.errors import UsageError
from past_env.families.apprentice import generator
from past_env.families.apprentice.dials import FAMILIES

ID = "PastBench-Apprentice-Numeric-v0"


def pair(count, mode=AutoresetMode.NEXT_STEP, **keywords):
    native = gym.make_vec(ID, count, autoreset_mode=mode, **keywords)
    return native, gym.make_vec(ID, count, "sync", vector_kwargs={"autoreset_mode": mode}, **keywords)


def alike(native, synced):
    assert data_equivalence(native, synced, exact=True)
    return native


def masked_random(rng, observation):
    return (rng.random(observation["action_mask"].shape) * observation["action_mask"]).argmax(axis=1)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_plays_as_single_envs_do_through_autoresets_and_partial_resets(mode):
    envs, rng = pair(6, mode, level=1, max_level=2, sessions=2, cases=3, drift=0.5), np.random.default_rng(0)
    assert isinstance(envs[1], gym.vector.SyncVectorEnv)
    assert envs[0].observation_space == envs[1].observation_space
    observation, _ = alike(*(env.reset(seed=11) for env in envs))
    endings = 0
    for step in range(45):
        actions = masked_random(rng, observation) if step % 5 else rng.integers(envs[0].action_space.nvec)
        observation, _, terminated, _, info = alike(*(env.step(actions) for env in envs))
        endings += terminated.sum()
        if mode is AutoresetMode.DISABLED and terminated.any():
            observation, _ = alike(*(env.reset(options={"reset_mask": terminated}) for env in envs))
        if step in (5, 19):
            options = {"reset_mask": np.arange(6) % 3 == step % 3, "level": 2}
            seeds = [None, 5, 6, None, None, None]
            observation, _ = alike(*(env.reset(seed=seeds, options=dict(options)) for env in envs))
    assert info["level"].tolist() == [1, 2, 2, 1, 2, 2]
    assert endings >= 12


def test_arrays_are_fresh_and_spoiling_them_changes_nothing():
    env, twin = (gym.make_vec(ID, 4, level=1) for _ in range(2))
    result, _ = env.reset(seed=0), twin.reset(seed=0)
    for _ in range(20):
        for part in (*result, env.action_masks(), env.expert_actions()):
            for array in part.values() if isinstance(part, dict) else [part]:
                array[...] = 1
        result = alike(env.step(env.expert_actions()), twin.step(twin.expert_actions()))
        assert result[0] in env.observation_space


@pytest.mark.parametrize("copy", [past_env.fork, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_carries_on_alike(copy):
    env = gym.make_vec(ID, 5, level=1, sessions=2)
    env.reset(seed=0)
    twin = copy(env)
    for _ in range(40):
        alike(env.step(env.expert_actions()), twin.step(twin.expert_actions()))
    assert past_env.state_digest(env) == past_env.state_digest(twin)


def test_tasks_are_generated_in_bulk_however_long_it_runs(monkeypatch):
    """Chains differ in length by family, so families drawn at random would scatter the envs over ever more groups."""
    env, sizes = gym.make_vec(ID, 64, level=2, sessions=2), []
    env.reset(seed=0)
    next_session = generator.next_session
    monkeypatch.setattr(
        generator, "next_session", lambda *given: sizes.append(len(given[1].cases)) or next_session(*given)
    )
    seeds = {seed for _ in range(250) for seed in env.step(env.expert_actions())[4]["seed"].tolist()}
    assert sum(sizes[:4]) == 64
    assert set(sizes) == set(sizes[:4])
    assert len(seeds) >= 4 * 64


def recall(observation, memory):
    """A policy that answers as its most similar stored row went, or else by its `memory` of the last correction."""
    envs, offers, attributes = observation["case"].shape
    stored = observation["stored_cases"].reshape(envs, -1, offers, attributes)
    corrections = observation["stored_outcomes"][:, :, 2]
    chosen = np.take_along_axis(stored, corrections[:, :, None, None].clip(0, offers - 1), axis=2)
    likeness = (chosen == observation["case"][:, None]).sum(axis=3) * (corrections >= 0)[:, :, None]
    answers = (
        likeness.sum(axis=1).argmax(axis=1) if offers > 1 else corrections[range(envs), likeness[..., 0].argmax(1)]
    )
    return np.where(corrections.max(axis=1) >= 0, answers, memory)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_learner_that_clears_its_state_gains_only_with_persistence(family):
    def completion(persistence):
        env = gym.make_vec(ID, 200, family=family, level=1, sessions=4, persistence=persistence)
        observation, _ = env.reset(seed=0)
        memory, rewards = np.zeros(200, int), []
        for _ in range(64):
            memory = np.where(observation["new_session"][:, 0], 0, np.maximum(memory, observation["outcome"][:, 2]))
            actions = np.where(observation["progress"][:, 2], env.expert_actions(), recall(observation, memory))
            observation, reward, *_ = env.step(actions)
            rewards.append(reward.mean())
        return sum(rewards[16:]) / 3

    recipe = generator.make_recipe(family, level=1)
    chance = generator.chance(recipe, generator.first_session(recipe, range(10))).mean()
    assert completion(False) < chance + 0.03
    assert completion(True) > chance + 0.15


def test_episode_statistics_are_recorded():
    env = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(ID, 3, level=1, sessions=2))
    env.reset(seed=0)
    infos = [env.step(env.unwrapped.expert_actions())[4] for _ in range(65)]
    assert [(index, info["episode"]["r"].tolist()) for index, info in enumerate(infos) if "episode" in info] == [
        (31, [2, 2, 2]),
        (64, [2, 2, 2]),
    ]


def test_with_autoreset_disabled_an_ended_env_has_to_be_reset():
    env = gym.make_vec(ID, 2, level=1, sessions=2, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset()
    for _ in range(32):
        env.step(env.expert_actions())
    with pytest.raises(ResetNeeded, match="reset_mask"):
        env.step(env.expert_actions())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: env.step([0]), "2 whole numbers"),
        (lambda env: env.step([0.0, 1.0]), "2 whole numbers"),
        (lambda env: env.step([0, 999]), "not 999"),
        (lambda env: env.reset(seed=[1, 2, 3]), "one for each"),
        (lambda env: env.reset(seed=[1, -2]), "whole number"),
        (lambda env: env.reset(options={"reset_mask": [0, 1]}), "2 booleans"),
        (lambda env: gym.make_vec(ID, 0), "num_envs"),
        (lambda env: gym.make_vec(ID, 10**9), "num_envs"),
        (lambda env: env.step([1, [1]]), "flat list"),
        (lambda env: env.reset(options={"reset_mask": [True, [True]]}), "flat list"),
        (lambda env: env.reset(seed=np.array(-3)), "whole number"),
        (lambda env: gym.make_vec(ID, 10**5, slots=1024), "num_envs"),
        (lambda env: gym.make_vec(ID, 2, autoreset_mode="same_step"), "SameStep"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    env = gym.make_vec(ID, 2, level=1)
    env.reset(seed=0)
    before = past_env.state_digest(env)
    with pytest.raises(UsageError, match=message):
        call(env)
    assert past_env.state_digest(env) == before
