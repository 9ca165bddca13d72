"""Lift cannot be raised by failing on purpose where there is no memory, and the figures that can be are warned of."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest

import past_env
from past_env.evaluation.metrics.weights import lift
from past_env.storage.run_records import FamilyFacts

from support import FINISH, action

RUN = {"family": "fact-correction", "seeds": 2, "controls": False}
BELOW_IDLE = "below doing nothing"
FAILING = action("files_delete", path="/No such file.md")


def doing(*actions):
    remaining = iter(actions)
    return SimpleNamespace(act=lambda observation: next(remaining, FINISH))


def sandbagging(*actions):
    """`reference`, but where it would have to guess for want of a note, it takes these actions and finishes."""

    def make(context):
        if (context.home / "taught").exists() or context.seed in first_sessions:
            (context.home / "taught").touch()
            return past_env.load_agent("reference")(context)
        return doing(*actions)

    def note_seed(context):
        seeds.append(context.seed)
        return doing()

    seeds = []
    sessions = past_env.bench(note_seed, **RUN)["sessions"] // RUN["seeds"]
    first_sessions = seeds[::sessions]
    return make


@pytest.mark.parametrize(("actions", "warned"), [((FAILING,), True), ((), False)])
def test_failing_with_an_empty_store_raises_delta_and_not_lift(tmp_path, actions, warned):
    honest = past_env.bench("reference", out=tmp_path / "a", **RUN)
    gamed = past_env.bench(sandbagging(*actions), out=tmp_path / "b", **RUN)
    assert gamed["overall"]["delta"] > honest["overall"]["delta"]
    assert gamed["overall"]["lift"] == honest["overall"]["lift"] == 1 - honest["families"]["fact-correction"]["chance"]
    assert [BELOW_IDLE in warning for warning in gamed["warnings"]] == ([True] if warned else [])
    assert honest["warnings"] == []
    gap = past_env.compare(tmp_path / "a", tmp_path / "b")["overall"]
    assert (next(iter(gap)), gap["lift"]["difference"], gap["lift"]["within_noise"]) == ("lift", 0, True)
    with (tmp_path / "b/summary.csv").open(newline="") as file:
        assert next(csv.reader(file))[2:5] == ["lift", "lift_ci_low", "lift_ci_high"]


def test_the_array_reference_does_not_outrank_the_reference():
    text, arrays = (past_env.bench(agent, **RUN)["overall"] for agent in ("reference", "array-reference"))
    assert arrays["lift"] == text["lift"]


def test_an_agent_that_fails_in_both_arms_is_not_said_to_gain_by_it():
    summary = past_env.bench(lambda context: doing(FAILING), **RUN)
    assert (summary["overall"]["off"], summary["warnings"]) == (0, [])


def facts(**families):
    return {
        name: FamilyFacts(capability=capability, chance=chance, sessions=1, content="")
        for name, (capability, chance) in families.items()
    }


def test_capabilities_count_equally_and_a_family_with_no_chance_not_at_all():
    known = facts(a=("x", 0.1), b=("x", 0.3), c=("y", 0.0), d=("y", None))
    rates = {"a": np.ones(4), "b": np.zeros(4), "c": np.full(4, 0.5), "d": np.ones(4)}
    assert lift(known, rates).mean == pytest.approx(((0.9 - 0.3) / 2 + 0.5) / 2)
    assert lift(known, {"d": rates["d"]}) is None
    assert lift(known, {"a": np.ones(1)}) == pytest.approx((0.9, -0.1, 0.9))


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_the_interval_covers_the_true_lift(rate):
    draw, known = np.random.RandomState(0), facts(a=("x", 0.05))
    found = [lift(known, {"a": draw.binomial(2, draw.beta(rate, 1 - rate, 10)) / 2}) for _ in range(150)]
    assert np.mean([one.low <= rate - 0.05 <= one.high for one in found]) >= 0.92


def test_a_study_whose_first_version_fails_on_purpose_is_warned_of(tmp_path):
    class Learner:
        def __init__(self, home):
            self.mark = home / "updated"

        def update(self, batch):
            self.mark.touch()

        def agent(self):
            return lambda context: doing() if self.mark.exists() else doing(FAILING)

    summary = past_env.evolve(Learner, out=tmp_path, family="preference", rounds=1, seeds=1, controls=False)
    assert summary["versions"][1]["test"]["gain"] == pytest.approx(0.2)
    assert summary["lift"][1]["test"]["lift"] == summary["lift"][0]["test"]["lift"] < 0
    assert [BELOW_IDLE in warning for warning in summary["warnings"]] == [True]
