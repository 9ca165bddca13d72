"""Whole chains of the apprentice suite. benchmarks/apprentice.py measures more levels and seeds."""

from statistics import fmean

import gymnasium as gym
import pytest

from support import play, verdicts


def curve(agent, family, seed=0, **keywords):
    env = gym.make("PastBench-Apprentice-v0", family=family, **keywords)
    return [verdict["completion"] for verdict in verdicts(play(env, env.reset(seed=seed)[0], agent))]


@pytest.mark.parametrize("family", ["filing", "invitations"])
def test_at_level_3_the_reference_learns_the_policy_and_leads_nearest(family):
    reference, nearest, forgetful = (curve(agent, family) for agent in ("reference", "nearest", "forgetful"))
    assert fmean(reference[-4:]) >= 0.8
    assert fmean(reference) - 0.15 >= fmean(nearest) > fmean(forgetful)


@pytest.mark.parametrize("family", ["claims", "bookings"])
@pytest.mark.parametrize(
    "keywords",
    [{"feedback": "verdicts"}, {"feedback": "count", "sessions": 30}, {"drift": 0.2, "cases": 24}, {"split": "ood"}],
    ids=str,
)
def test_the_reference_learns_level_1_under_harder_terms(family, keywords):
    assert fmean(fmean(curve("reference", family, seed, level=1, **keywords)[-6:]) for seed in range(3)) > 0.7
