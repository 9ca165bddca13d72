"""The `policy` keyword."""

import json

import gymnasium as gym
import jsonschema
import numpy as np
import pytest

from past_env.core.errors import UsageError
from past_env.families.apprentice.generator import decide, make_recipe
from past_env.families.apprentice.policy_data import schema

from support import ROOT, play, verdicts

ID = "PastBench-Apprentice-v0"
RULES = {
    "family": "claims",
    "rules": [
        {"when": {"amount": {"at_least": 300}, "category": ["meals", "travel"]}, "answer": 2},
        {"when": {"receipt": "lost"}, "answer": 1},
    ],
    "default": 0,
}
TASTE = {
    "family": "bookings",
    "weights": [{"when": {"mode": "train"}, "points": 3}, {"when": {"departure": {"below": 9}}, "points": -4}],
    "vetoes": [{"refund": "not refundable"}],
    "ties": "latest",
}


def answers(policy, cases):
    recipe = make_recipe(policy["family"], policy=policy, level=1)
    return decide(recipe, recipe.policy, np.array([cases], np.int8))[0].tolist()


def test_the_first_rule_that_holds_decides():
    assert answers(RULES, [[[3, 1, 1]], [[2, 1, 1]], [[7, 2, 0]]]) == [2, 1, 0]
    assert answers(RULES | {"rules": []}, [[[3, 1, 1]]]) == [0]


def test_a_taste_goes_by_vetoes_then_points_then_the_time():
    vetoed_train = [[5, 0, 1], [3, 1, 0], [4, 2, 0], [0, 0, 0]]
    all_vetoed = [[5, 1, 1], [3, 0, 1], [4, 2, 1], [1, 0, 1]]
    assert answers(TASTE, [vetoed_train, all_vetoed]) == [2, 1]


def test_the_published_schema_is_current_and_takes_the_examples():
    published = json.loads((ROOT / "docs/apprentice-policy.schema.json").read_text("utf-8"))
    assert published["$defs"].keys() == schema()["$defs"].keys()
    for name, part in schema()["$defs"].items():
        assert published["$defs"][name]["properties"].keys() == part["properties"].keys()
    assert published["x-attributes"] == schema()["x-attributes"]
    assert published["x-attributes"]["claims"]["receipt"] == {"values": ["kept", "lost"]}
    jsonschema.validate(RULES, published)
    jsonschema.validate(TASTE, published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(RULES | {"default": 8}, published)


@pytest.mark.parametrize("policy", [RULES, TASTE])
def test_a_policy_picks_its_family_and_can_be_told(policy):
    env = gym.make(ID, policy=policy, level=5, cases=4, sessions=1, told=True)
    observation, info = env.reset(seed=0)
    assert info["family"] == policy["family"]
    assert [verdict["completion"] for verdict in verdicts(play(env, observation, "forgetful"))] == [1]


def test_a_reset_sets_a_policy_until_another_takes_it_away():
    env = gym.make(ID, level=1, sessions=2)
    env.reset(seed=0, options={"policy": TASTE})
    assert {env.reset(seed=seed)[1]["family"] for seed in range(6)} == {"bookings"}
    assert env.episode.session.chance is None
    with pytest.raises(UsageError, match="no variants"):
        env.reset(options={"variant": 1})
    env.reset(seed=0, options={"policy": None})
    assert env.episode.session.chance > 0


def test_the_env_keeps_its_own_copy_of_a_policy():
    policy = {"family": "claims", "rules": [], "default": 0}
    made_with, reset_with = gym.make(ID, policy=policy, level=1), gym.make(ID, level=1)
    reset_with.reset(options={"policy": policy})
    policy["default"] = 1
    for env in (made_with, reset_with):
        env.reset(options={"family": "claims"})
        assert set(env.episode.session.solution) == {0}


@pytest.mark.parametrize(
    ("policy", "stated"), [(TASTE, True), ({"family": "invitations", "weights": [], "vetoes": []}, False)]
)
def test_the_opening_speaks_of_vetoes_if_the_policy_has_any(policy, stated):
    assert ("Some details rule" in gym.make(ID, policy=policy).reset(seed=0)[0]["text"]) == stated


def when(**conditions):
    return RULES | {"rules": [{"when": conditions, "answer": 0}]}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"policy": "rules.json"}, "names its 'family'"),
        ({"policy": RULES, "drift": 0.1}, "cannot drift"),
        ({"policy": RULES, "family": "filing"}, "for the family claims"),
        ({"policy": RULES | {"default": 5}}, "needs choices=6"),
        ({"policy": RULES | {"rules": [{"when": {}, "answer": 0}]}}, "rules.0.when"),
        ({"policy": when(reciept="lost")}, "Did you mean 'receipt'"),
        ({"policy": when(city="Paris")}, "Choose from: Berlin"),
        ({"policy": when(vat="included")}, "needs attributes=15"),
        ({"policy": when(amount={"at_lest": 300})}, "'rules.0.when.amount.at_lest': Extra"),
        ({"policy": when(amount={"below": "few"})}, "'rules.0.when.amount.below'"),
        ({"policy": when(amount="300")}, "should be a range"),
        ({"policy": when(amount={"below": 250})}, "one of 0, 100"),
        ({"policy": when(amount={"at_least": 400, "below": 200})}, "never holds"),
        ({"policy": when(receipt=["kept", "lost"])}, "always holds"),
    ],
)
def test_a_bad_policy_is_refused_when_the_env_is_made(keywords, message):
    with pytest.raises(UsageError, match=message):
        gym.make(ID, **keywords)
