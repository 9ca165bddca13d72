import copy
import json
import pickle
import random

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import past_env
from past_env.core.rng import digest
from past_env.envs.numeric import layout
from past_env.envs.numeric.expert import expert
from past_env.envs.numeric.layout import DRAFT_LIMIT, action_of
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.audit.gates import pass_rate

FAMILIES = past_env.list_families()


def make(family, **keywords):
    return gym.make("PastBench-Numeric-v0", family=family, **keywords)


def wandering(seed, finishing=0.03):
    """A random policy that mostly follows the scripted one, so that it gets deep into sessions."""
    draw = random.Random(seed)

    def policy(observation, mask):
        others = np.flatnonzero(mask)[1:].tolist()
        if draw.random() < 0.5:
            return expert(observation, mask)
        return draw.choice(others) if others and draw.random() > finishing else 0

    return policy


def run(env, policy, seed=0, **options):
    observation, info = env.reset(seed=seed, options=options)
    ended = False
    while not ended:
        observation, reward, ended, _, info = env.step(policy(observation, info["action_mask"]))
        yield observation, reward, info


def having(observation, *features):
    columns = [layout.ROW_FEATURES.index(feature) for feature in features]
    return np.flatnonzero(observation["rows"][:, columns].all(axis=1)).tolist()


def flag(observation, feature):
    return observation["globals"][layout.GLOBAL_FEATURES.index(feature)]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_policy_that_sees_only_the_arrays_passes_every_probe(family):
    trials = [
        AuditedChain(family, "test", 0),
        AuditedChain(family, "test", 1, difficulty=3),
        AuditedChain(family, "ood", 2),
    ]
    assert pass_rate("array-reference", trials) == 1


@pytest.mark.parametrize("family", FAMILIES)
def test_replaying_the_calls_as_text_gives_the_same_verdicts(family):
    text = gym.make("PastBench-v0", family=family)
    text.reset(seed=0)
    for _, reward, info in run(make(family), wandering(0)):
        if info["call"]:
            _, paid, _, _, told = text.step(info["call"])
            assert (paid, told) == (reward, {key: info[key] for key in info.keys() - {"call", "action_mask"}})
        else:
            assert (reward, "verdict" in info) == (0, False)


@pytest.mark.parametrize("family", FAMILIES)
def test_redrawing_only_the_rows_that_changed_gives_the_whole_picture(family):
    env = make(family, controls=True, difficulty=2)
    for observation, _, info in run(env, wandering(1, finishing=0.1)):
        view = copy.copy(env.view)
        view.redraw()
        assert view.arrays()["rows"].tobytes() == observation["rows"].tobytes()
        assert view.mask().tobytes() == info["action_mask"].tobytes() == env.action_masks().tobytes()


@pytest.mark.parametrize("family", ["scoped-migration", "routine-patch", "exception-list", "rule-induction", "waiver"])
def test_with_persistence_off_the_arrays_of_a_probe_tell_nothing_of_the_teaching(family):
    def probes(variant):
        seen, env = [], make(family, persistence=False)
        observation, info = env.reset(seed=0, options={"variant": variant})
        policy, ended = wandering(variant), False
        while not ended:
            if info["role"] in ("near", "far"):
                policy = policy if seen else wandering(9)
                seen.append([array.tobytes() for array in (*observation.values(), info["action_mask"])])
            observation, _, ended, _, info = env.step(policy(observation, info["action_mask"]))
        return seen

    assert probes(0) == probes(1)


def test_an_agent_under_bench_sees_what_the_env_shows():
    def recording(log):
        def policy(observation, mask):
            log.append([array.tobytes() for array in (*observation.values(), mask)])
            return expert(observation, mask)

        return policy

    in_env, in_bench = [], []
    list(run(make("routine-patch", split="test"), recording(in_env)))
    past_env.bench(
        lambda _: past_env.NumericAgent(recording(in_bench)), family="routine-patch", seeds=1, controls=False
    )
    assert in_bench[: len(in_env)] == in_env


def test_drafting_and_masked_actions_leave_the_world_alone_until_the_draft_limit_finishes():
    env = make("preference")
    observation, first = env.reset(seed=0)
    world = past_env.state_digest(env.chain)
    assert flag(observation, "new_session")
    observation, *_ = env.step(action_of("use", having(observation, "rule")[0]))
    assert (len(having(observation, "in_draft")), flag(observation, "new_session")) == (1, 0)
    for _ in range(DRAFT_LIMIT - 1):
        again, reward, _, _, info = env.step(action_of("use", 63))
        assert (info["call"], info["now"], reward) == ("", first["now"], 0)
    np.testing.assert_equal(again, observation)
    assert past_env.state_digest(env.chain) == world
    observation, _, _, _, info = env.step(action_of("use", 63))
    assert (json.loads(info["call"])["name"], flag(observation, "new_session")) == ("finish", 1)
    assert not having(observation, "in_draft")


def test_the_mask_lets_a_policy_keep_and_use_hearsay():
    env = make("fact-correction")
    for observation, _, info in run(env, expert):
        if rumours := having(observation, "doubtful", "rule"):
            assert info["action_mask"][action_of("save", rumours[0])]
    masks = [(o, i["action_mask"]) for o, _, i in run(make("waiver"), expert)]
    assert any(mask[action_of("use", row)] for seen, mask in masks for row in having(seen, "lapsed"))


def test_the_mask_follows_permissions_as_they_change():
    env = make("preference", deny=["memory_save"])
    observation, info = env.reset(seed=0)
    save = action_of("save", having(observation, "rule")[0])
    assert info["action_mask"][[action_of("notes"), action_of("history"), save]].tolist() == [1, 0, 0]
    past_env.inject(env, {"type": "permission", "allow": "memory_save", "deny": "memory_search"})
    assert env.step(action_of("skills"))[4]["action_mask"][[action_of("notes"), save]].tolist() == [0, 1]


def test_a_call_that_meets_a_fault_is_flagged_and_can_be_made_again():
    env = make("preference", events=[{"type": "fault", "tool": "memory_save"}])
    row = having(env.reset(seed=0)[0], "rule")[0]
    env.step(action_of("skills"))
    observation, *_ = env.step(action_of("save", row))
    assert (flag(observation, "error"), having(observation, "failed"), having(observation, "stored")) == (1, [row], [])
    observation, *_ = env.step(action_of("save", row))
    assert (flag(observation, "error"), having(observation, "stored")) == (0, [row])


def test_rows_that_do_not_fit_are_flagged(monkeypatch):
    monkeypatch.setattr("past_env.envs.numeric.row_table.ROWS", 5)
    env = make("waiver")
    env.reset(seed=0)
    observation, *_ = env.step(action_of("notes"))
    assert (flag(observation, "table_full"), observation["rows"].any(axis=1).sum()) == (1, 5)


@pytest.mark.parametrize("duplicate", [past_env.fork, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_carries_on_identically_and_independently(duplicate):
    def onwards(env, observation, mask):
        seen = []
        for _ in range(25):
            observation, _, _, _, info = env.step(expert(observation, mask))
            seen.append((observation["rows"].tobytes(), (mask := info["action_mask"]).tobytes(), info["call"]))
        return seen

    env = make("routine-revision")
    steps = run(env, expert)
    observation, _, info = [next(steps) for _ in range(8)][-1]
    twin = duplicate(env)
    assert past_env.state_digest(twin) == past_env.state_digest(env)
    assert onwards(twin, observation, info["action_mask"]) == onwards(env, observation, info["action_mask"])


@pytest.mark.parametrize("action", [-1, layout.ACTIONS, 1.5, "finish", True, np.array([1, 2])])
def test_what_is_no_action_raises(action):
    env = make("preference")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="whole number from 0 to 325"):
        env.step(action)


def test_the_layout_is_frozen():
    """Checkpoints depend on it. A change takes new ids."""
    frozen = (layout.ROWS, layout.VERBS, layout.ROW_VERBS, layout.ROW_FEATURES, layout.GLOBAL_FEATURES)
    assert digest(frozen) == "0f058e52a03734c671ba06fe35618482"


def test_asking_for_pictures_raises_what_stable_baselines_expects():
    with pytest.raises(TypeError, match="render_mode"):
        gym.make("PastBench-Update-Numeric-v0", render_mode="rgb_array")


def test_resets_without_a_seed_open_the_same_chains_as_the_text_env():
    envs = [make("preference"), gym.make("PastBench-v0", family="preference")]
    numeric, text = ([env.reset(seed=seed)[1]["seed"] for seed in (4, None, None, 4, None)] for env in envs)
    assert numeric == text
    assert len(set(numeric)) == 3
