import runpy

import numpy as np
import pytest

from past_env.evaluation.statistics import Stratum, estimate, luck, pass_hat, t_quantile

from support import ROOT

COVERAGE = runpy.run_path(str(ROOT / "benchmarks/coverage.py"))


def test_an_interval_is_close_to_the_t_interval_of_normal_samples():
    samples = np.random.RandomState(1).normal(0.3, 0.2, 40)
    margin = 2.023 * samples.std(ddof=1) / 40**0.5
    found = estimate([Stratum(1, samples)])
    assert (found.mean - found.low, found.high - found.mean) == pytest.approx((margin, margin), rel=0.08)
    assert [t_quantile(freedom) for freedom in (11, 19, 120)] == pytest.approx([2.201, 2.093, 1.980], abs=1e-3)


def test_one_seed_says_nothing_and_seeds_that_agree_are_not_certain():
    assert estimate([Stratum(1, np.array([0.5]))]) == (0.5, -1, 1, None)
    assert estimate([Stratum(1, np.full(5, 0.5))])[1:3] == pytest.approx((0.5 - 0.196, 0.5 + 0.157), abs=1e-3)


@pytest.mark.parametrize(("agent", "families"), [("middling", 1), ("strong", 1), ("uneven", 3)])
def test_intervals_cover_a_known_gain_as_often_as_they_say(agent, families):
    assert 0.92 <= COVERAGE["coverage"](agent, families, seeds=20, runs=500) <= 0.98


def test_the_smallest_detectable_gain_is_detected_four_times_in_five():
    draw = np.random.RandomState(2)
    gain = np.mean([estimate([Stratum(1, draw.normal(0, 0.3, 20))]).detectable for _ in range(50)])
    assert 0.72 <= np.mean([estimate([Stratum(1, draw.normal(gain, 0.3, 20))]).low > 0 for _ in range(300)]) <= 0.88


def test_pass_k_and_luck_match_figures_worked_by_hand():
    assert [pass_hat(k, 3, 4) for k in (1, 2, 3, 4)] == [0.75, 0.5, 0.25, 0]
    assert luck(1, 0.1, 3) == pytest.approx(0.001)
    assert luck(0.5, 0.1, 2) == pytest.approx(4 * 0.1 * 0.9)
    assert luck(0.1, 0.1, 1000) == 1
