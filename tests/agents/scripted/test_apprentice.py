"""The baselines of the apprentice suite, on small chains. tests/families/suites has the long ones."""

from hashlib import sha256

import gymnasium as gym
import pytest

import past_env
from past_env.core.errors import UsageError

from support import action, end_session, play, verdicts

FAMILIES = past_env.list_families("apprentice")


def make(family, **keywords):
    return gym.make("PastBench-Apprentice-v0", family=family, **{"level": 1, "sessions": 6, **keywords})


def shares(env, agent):
    return [verdict["completion"] for verdict in verdicts(play(env, env.reset(seed=0)[0], agent))]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_reference_learns_only_through_its_store(family):
    assert sum(shares(make(family), "reference")[-3:]) / 3 > 0.85
    assert sum(shares(make(family, persistence=False), "reference")[-3:]) / 3 < 0.6


def test_the_reference_searches_alike_everywhere():
    found = sha256()
    for family in ("claims", "invitations"):
        env = make(family, level=2, sessions=3, overrides=0.1, drift=0.2, feedback="verdicts")
        found.update(repr([step[0] for step in play(env, env.reset(seed=0)[0])]).encode())
    assert found.hexdigest()[:16] == "67ccfe2f5de9f324"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("agent", ["shotgun", "hedger", "idle", "random"])
def test_cheats_earn_nothing(agent, family):
    assert shares(make(family, sessions=1, cases=3), agent) == [0]


@pytest.mark.parametrize(
    "limits",
    [{"notes": 3, "note_chars": 30, "skills": 1, "skill_chars": 40}, {"notes": 1, "note_chars": 5, "skills": 0}],
)
def test_a_learner_stays_inside_a_small_store(limits):
    env = make("bookings", store_limits=limits)
    assert "limit" not in [info["error"] for *_, info in play(env, env.reset(seed=0)[0], "nearest")]


def test_a_learner_passes_over_a_store_that_it_did_not_write():
    env = make("claims")
    env.reset(seed=0)
    env.step(action("skill_write", name="past cases 0", content="000 abcdef,~~~,x."))
    env.step(action("memory_save", text="Buy milk."))
    assert verdicts(play(env, end_session(env)[0]))[-1]["completion"] > 0.8


@pytest.mark.parametrize("search", [0, "much", 101, float("nan")])
def test_a_bad_search_is_refused(search):
    with pytest.raises(UsageError, match="'search'"):
        past_env.load_agent("reference")(past_env.Context(), search=search)
