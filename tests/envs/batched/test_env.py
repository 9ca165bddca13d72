"""The single env: its rules, what it may not tell, and its keywords."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import past_env
from past_env.core.errors import UsageError
from past_env.families.apprentice import generator
from past_env.families.apprentice.dials import FAMILIES

ID = "PastBench-Apprentice-Numeric-v0"
ALWAYS_2 = {"family": "claims", "rules": [], "default": 2}


def make(**keywords):
    return gym.make(ID, **{"level": 1, "sessions": 3} | keywords)


def play(env, choose, seed=0):
    """Every step's result, after the reset's as one with no reward."""
    observation, info = env.reset(seed=seed)
    steps = [(observation, 0.0, False, False, info)]
    while not steps[-1][2]:
        steps.append(env.step(choose(steps[-1][0])))
    return steps


def at_random(seed=0):
    rng = np.random.default_rng(seed)
    return lambda observation: rng.choice(np.flatnonzero(observation["action_mask"]))


def test_it_passes_the_checks_of_gymnasium():
    check_env(make(), skip_render_check=True)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_padded_chain_stays_in_its_space_and_pays_only_as_a_session_ends(family):
    env = make(level=2, max_level=6, sessions=2)
    seed = next(seed for seed in range(99) if env.family_names[env.reset(seed=seed)[0]["progress"][0]] == family)
    steps = play(env, lambda _: env.expert_action(), seed)
    cases = steps[0][0]["progress"][-1]
    assert all(step[0] in env.observation_space for step in steps)
    assert [step[1] for step in steps[1:]] == ([0] * (2 * cases - 1) + [1]) * 2
    assert [index for index, step in enumerate(steps) if step[0]["new_session"]] == [0, 2 * cases]
    assert all(step[4] == {"seed": seed, "level": 2, "invalid_action": 0} for step in steps)


@pytest.mark.parametrize("family", ["claims", "bookings"])
def test_a_kept_row_is_what_was_under_review_and_replaces_only_its_slot(family):
    env = make(family=family, slots=3)
    observation, _ = env.reset(seed=1)
    slots, rng = {}, np.random.default_rng(0)
    for _ in range(47):
        action = rng.choice(np.flatnonzero(observation["action_mask"]))
        if action > env.layout.drop:
            slots[action - env.layout.drop - 1] = observation["case"].tolist(), observation["outcome"].tolist()
        observation, *_ = env.step(action)
        cases = observation["stored_cases"].reshape(3, *observation["case"].shape).tolist()
        rows = zip(cases, observation["stored_outcomes"].tolist(), strict=True)
        assert {slot: row for slot, row in enumerate(rows) if max(row[1]) >= 0} == slots
    assert len(slots) == 3


@pytest.mark.parametrize(("kind", "told"), [("corrections", [0, 1, 2, 3]), ("verdicts", [0, 1, 3]), ("count", [0, 3])])
def test_an_outcome_holds_only_what_the_feedback_tells(kind, told):
    for observation, *_ in play(make(feedback=kind), at_random()):
        reviewing = observation["progress"][2]
        assert np.flatnonzero(observation["outcome"] >= 0).tolist() == (told if reviewing else [])


def test_overrides_change_the_feedback_and_not_the_reward():
    env = make(overrides=0.5)
    steps = play(env, lambda _: env.expert_action())
    assert sum(step[1] for step in steps) == 3
    assert any(step[0]["outcome"][1] == 0 for step in steps)


@pytest.mark.parametrize("family", FAMILIES)
def test_with_persistence_off_no_observation_before_an_answer_depends_on_the_policy_or_the_past(family):
    """So a policy that clears its state at `new_session` answers every variant alike, whatever it does."""

    def seen_while_answering(variant, persistence):
        env, choose = make(family=family, level=4, persistence=persistence, drift=0.5), at_random(variant)
        observation, _ = env.reset(seed=5, options={"variant": variant})
        seen, right, ended = [], [], False
        while not ended:
            if not observation["progress"][2]:
                seen.append(observation)
                right.append(env.expert_action())
            observation, _, ended, _, _ = env.step(choose(observation))
        return seen, right

    (one, right), (other, other_right) = (seen_while_answering(variant, False) for variant in (0, 1))
    assert data_equivalence(one, other, exact=True)
    assert right != other_right
    assert not data_equivalence(seen_while_answering(0, True)[0], seen_while_answering(1, True)[0])


def test_a_masked_action_leaves_a_case_undone_or_drops_a_row():
    env = make(family="claims", max_level=5)
    unused_answer, unused_slot = env.layout.drop - 1, env.action_space.n - 1
    for action in (unused_answer, unused_slot):
        steps = play(env, lambda _, action=action: action)
        assert len(steps) == 49
        assert all(step[1] == 0 and step[4]["invalid_action"] == 1 for step in steps[1:])
        assert all(step[0]["outcome"][0] == -1 and step[0]["stored_outcomes"].max() == -1 for step in steps)


@pytest.mark.parametrize("action", [-1, 10**6, 10**30, 1.0, True, "0", None, [0, 1]])
def test_what_is_no_action_is_refused_and_changes_nothing(action):
    env = make()
    env.reset(seed=0)
    before = past_env.state_digest(env)
    with pytest.raises(UsageError, match="An action should be"):
        env.step(action)
    assert past_env.state_digest(env) == before


def test_a_seed_may_have_64_bits():
    assert make().reset(seed=2**64 - 1)[1]["seed"] == 2**64 - 1


def test_an_action_may_come_in_a_batch_of_one():
    env = make()
    env.reset(seed=0)
    assert data_equivalence(past_env.fork(env).step(np.array([1])), env.step(1))


def test_a_level_of_none_is_the_one_that_the_env_was_made_with():
    for env in (gym.make(ID, level=1, max_level=4), gym.make("PastBench-Apprentice-v0", level=1)):
        first, _ = env.reset(seed=0)
        assert not data_equivalence(env.reset(seed=0, options={"level": 2})[0], first)
        assert data_equivalence(env.reset(seed=0, options={"level": None})[0], first)


def test_a_step_outside_an_episode_is_refused():
    env = make()
    with pytest.raises(ResetNeeded):
        env.step(0)
    play(env, at_random())
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("copy", [past_env.fork, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_carries_on_alike_and_apart(copy):
    env = make(level=4, drift=1)
    env.reset(seed=3)
    env.step(0)
    twin, before = copy(env), past_env.state_digest(env)
    assert past_env.state_digest(twin) == before
    results = [twin.step(twin.expert_action()) for _ in range(80)]
    assert past_env.state_digest(env) == before != past_env.state_digest(twin)
    assert data_equivalence([env.step(env.expert_action()) for _ in range(80)], results, exact=True)
    assert data_equivalence(env.reset(), twin.reset(), exact=True)


def test_the_digest_tells_apart_what_the_observation_does_not():
    digests = set()
    for variant, answer in [(0, 0), (0, 1), (1, 0)]:
        env = make()
        env.reset(seed=0, options={"variant": variant})
        env.step(answer)
        digests.add(past_env.state_digest(env))
    assert len(digests) == 3


def test_resets_with_no_seed_go_through_the_families_and_their_seeds_reopen_them():
    env = make(family=["invitations", "claims", "filing"])
    openings = [env.reset() for _ in range(6)]
    assert sorted(observation["progress"][0] for observation, _ in openings) == [0, 0, 1, 1, 3, 3]
    assert len({info["seed"] for _, info in openings}) == 6
    assert all(data_equivalence(env.reset(seed=opening[1]["seed"]), opening, exact=True) for opening in openings)


def test_a_level_lasts_and_plays_as_in_an_env_made_for_it():
    env = make(family="filing", max_level=4)
    env.reset(seed=0, options={"level": 3})
    observation, info = env.reset(seed=7)
    recipe = generator.make_recipe("filing", level=3)
    assert info["level"] == 3
    assert (observation["case"][:, : recipe.dials.attributes] == generator.first_session(recipe, [7]).cases[0, 0]).all()
    assert (observation["case"][:, recipe.dials.attributes :] == -1).all()


def test_a_policy_lasts_until_a_reset_takes_it_away():
    def answers(**arguments):
        env.reset(**arguments)
        return {env.expert_action() for _ in range(7) if env.step(0)}

    env = make(policy=ALWAYS_2, max_level=2)
    assert answers(seed=0) == answers() == answers(options={"level": 2}) == {2}
    assert len(answers(seed=0, options={"policy": None})) > 1
    assert answers(options={"policy": ALWAYS_2 | {"default": 1}}) == answers() == {1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"level": 2}}, "max_level=2"),
        ({"options": {"level": 0}}, "level"),
        ({"options": {"levle": 1}}, "Did you mean 'level'"),
        ({"options": {"family": "claims"}}, "Unknown family of this env"),
        ({"options": {"policy": ALWAYS_2}}, "not among those chosen"),
        ({"options": {"variant": -1}}, "variant"),
        ({"seed": 2**64}, "at most"),
        ({"seed": -1}, "whole number"),
    ],
)
def test_a_bad_reset_is_refused_and_the_episode_goes_on(arguments, message):
    env = make(family="filing")
    env.reset(seed=0)
    before = past_env.state_digest(env)
    with pytest.raises(UsageError, match=message):
        env.reset(**arguments)
    assert past_env.state_digest(env) == before


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"level": 3, "max_level": 2}, "max_level"),
        ({"max_level": 10**9}, "max_level"),
        ({"slots": 10**9}, "slots"),
        ({"family": "claim"}, "Did you mean 'claims'"),
        ({"family": []}, "empty"),
        ({"room": 300}, "its size is 'slots'"),
        ({"split": "dev"}, "Unknown split"),
        ({"persistence": "False"}, "True or False"),
        ({"frameskip": 1}, "unexpected keyword argument 'frameskip'"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(UsageError, match=message):
        make(**keywords)


def test_it_renders_the_case_and_has_no_tools():
    env = make(family="claims", render_mode="ansi")
    observation, _ = env.reset(seed=0)
    assert env.render().splitlines()[1] == " ".join(map(str, observation["case"][0]))
    with pytest.raises(UsageError, match="no workspace"):
        past_env.tools(env)
