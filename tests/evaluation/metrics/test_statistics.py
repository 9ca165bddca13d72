import runpy
from math import comb

import numpy as np
import pytest

from past_env.evaluation.metrics.statistics import Stratum, detectable, estimate, luck, pass_hat, t_quantile

from support import ROOT

COVERAGE = runpy.run_path(str(ROOT / "benchmarks/intervals.py"))


def test_an_interval_is_close_to_the_t_interval_of_normal_samples():
    samples = np.random.RandomState(1).normal(0.3, 0.3, 400)
    margin = 1.966 * samples.std(ddof=1) / 400**0.5
    found = estimate([Stratum(1, samples)])
    assert (found.mean - found.low, found.high - found.mean) == pytest.approx((margin, margin), rel=0.08)
    assert [t_quantile(freedom) for freedom in (11, 19, 120)] == pytest.approx([2.201, 2.093, 1.980], abs=1e-3)


def test_one_seed_says_nothing_and_seeds_that_agree_are_not_certain():
    assert estimate([Stratum(1, np.array([0.5]))]) == (0.5, -1, 1)
    assert estimate([Stratum(1, np.full(5, 0.5))])[1:3] == pytest.approx((0.5 - 0.158, 0.5 + 0.126), abs=1e-3)


@pytest.mark.parametrize(("agent", "families"), [("middling", 1), ("strong", 1), ("uneven", 3)])
def test_intervals_cover_a_known_gain_as_often_as_they_say(agent, families):
    assert 0.92 <= COVERAGE["coverage"](agent, families, seeds=20, runs=500) <= 0.98


@pytest.mark.parametrize("rate", [0.1, 0.9])
def test_intervals_hold_when_whole_chains_are_learned_or_missed(rate):
    """The share is exact, since the interval depends only on how many of the 20 chains were learned."""
    found = [estimate([Stratum(1, 0.8 * (np.arange(20) < learned))]) for learned in range(21)]
    odds = [comb(20, learned) * rate**learned * (1 - rate) ** (20 - learned) for learned in range(21)]
    assert sum(p for p, (_, low, high) in zip(odds, found, strict=True) if low <= 0.8 * rate <= high) >= 0.92


def test_the_smallest_detectable_gain_of_a_run_with_no_gain_is_detected_four_times_in_five():
    draw, gain = np.random.RandomState(2), detectable([Stratum(1, np.zeros(20))])
    runs = [estimate([Stratum(1, 0.8 * (draw.rand(20) < gain / 0.8))]) for _ in range(300)]
    assert 0.72 <= np.mean([run.low > 0 for run in runs]) <= 0.92
    assert detectable([Stratum(1, np.zeros(1))]) is detectable([Stratum(1, np.array([0, 0.8]))]) is None


def test_pass_k_and_luck_match_figures_worked_by_hand():
    assert [pass_hat(k, 3, 4) for k in (1, 2, 3, 4)] == [0.75, 0.5, 0.25, 0]
    assert luck(1, 0.1, 3) == pytest.approx(0.001)
    assert luck(0.5, 0.1, 2) == pytest.approx(4 * 0.1 * 0.9)
    assert luck(0.1, 0.1, 1000) == 1
