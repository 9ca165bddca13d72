import random
from statistics import fmean

import pytest

import past_env
from past_env.baselines.keepers import Reference
from past_env.envs.chain import make_chain
from past_env.evaluation.runner import run_chain
from past_env.evaluation.statistics import Pair, Stratum, row, t_quantile

from support import FINISH, ROOT

ONE = {"family": "fact-correction", "seeds": 2}


def test_reference_gains_and_forgetful_does_not():
    reference, forgetful = (past_env.bench(agent, capability="update", seeds=3) for agent in ("reference", "forgetful"))
    assert (reference["format"], reference["sessions"], reference["unscored"]) == (1, 3 * 51, 0)
    assert list(reference["families"]) == past_env.list_families("update")
    assert all(found["pass_on"] == 1 and 0 < found["chance"] <= 0.2 for found in reference["families"].values())
    assert reference["overall"]["ci"][0] > 0.6
    assert reference["overall"]["delta"] == pytest.approx(
        fmean(f["delta"] for f in reference["families"].values()), 1e-5
    )
    assert (forgetful["overall"]["delta"], forgetful["overall"]["ci"]) == (0, [0, 0])


def test_the_whole_suite_has_the_sessions_of_the_protocol():
    summary = past_env.bench(seeds=1)
    assert (len(summary["families"]), summary["sessions"], summary["overall"]["pass_on"]) == (26, 204, 1)
    assert list(summary["capabilities"]) == ["memory", "procedural", "information", "update"]
    assert all(found["chance"] <= 0.2 for found in summary["families"].values())


def test_the_example_agent_gains_from_memory():
    summary = past_env.bench(f"{ROOT}/agents/custom_agent.py:Booker", family="fact-correction", seeds=50)["overall"]
    assert summary["ci"][0] > 0
    assert summary["pass_on"] > summary["pass_off"] == 0


def test_workers_give_the_same_summary():
    assert past_env.bench("append-only", workers=2, **ONE) == past_env.bench("append-only", **ONE)


class Diarist:
    """Writes a line in its home in every session, and records what it was given."""

    def __init__(self, context, log):
        diary = context.home / "notes" / "diary"
        log.append((diary.read_text() if diary.exists() else "", context))
        diary.parent.mkdir(exist_ok=True)
        diary.write_text(log[-1][0] + str(len(log) - 1))
        self.close = lambda: diary.chmod(0o400) if len(log) == 3 else None

    def act(self, observation):
        assert set(observation) == {"text", "new_session", "tool_mask"}
        return FINISH


def diaries(persistence):
    log = []
    run_chain(make_chain(persistence=persistence, controls=True), lambda c: Diarist(c, log), 0, family="rule-migration")
    return [text for text, _ in log], [context for _, context in log]


def test_a_home_is_kept_emptied_and_restored_as_the_store_is():
    (on, contexts), (off, _) = diaries(True), diaries(False)
    assert on == ["", "0", "01", "01", "", "", "01"]
    assert off == [""] * 7
    assert len({context.home for context in contexts}) == 1
    assert not contexts[0].home.parent.exists()


def test_a_context_is_the_same_in_both_arms():
    on, off = ([(context.seed, context.tools) for context in diaries(arm)[1]] for arm in (True, False))
    assert on == off
    assert len({seed for seed, _ in on}) == 7


def test_an_outside_failure_drops_the_pair_and_is_not_scored():
    made = []

    def flaky(context):
        made.append(context)
        if len(made) == 9:
            raise past_env.Unavailable("The endpoint is down.")
        return Reference(context)

    summary = past_env.bench(flaky, family="fact-correction", seeds=3)
    assert (summary["unscored"], summary["overall"]["on"]) == (1, 1)
    assert "The endpoint is down." in summary["warnings"][0]


@pytest.mark.parametrize(
    ("agent", "options", "cause"),
    [
        ("referense", {}, "Did you mean 'reference'"),
        ("nowhere.py:make", {}, "no file"),
        ("agents/custom_agent.py", {}, "custom_agent.py:make"),
        ("no_such_module:make", {}, "No module named"),
        ("json:nothing", {}, "no function or class"),
        ("idle", {"agent_args": {"model": "x"}}, "unexpected keyword argument 'model'"),
        (lambda context: None, {}, "needs a method act"),
        (lambda context: None, {"workers": 2}, "Give a spec"),
        ("idle", {"seeds": 0}, "at least one seed"),
    ],
)
def test_a_wrong_agent_or_option_is_named(agent, options, cause):
    with pytest.raises(ValueError, match=cause):
        past_env.bench(agent, **ONE | options)


def test_an_interval_matches_one_worked_by_hand():
    pairs = [Pair(on, 0.2, 0, 0) for on in (0.3, 0.5, 0.7)]
    assert row([Stratum(1, pairs)])["ci"] == pytest.approx([0.3 - 0.49687, 0.3 + 0.49687], abs=1e-4)
    assert row([Stratum(1, pairs[:1])])["ci"] == [-1, 1]
    assert [t_quantile(freedom) for freedom in (11, 19, 120)] == pytest.approx([2.201, 2.093, 1.980], abs=1e-3)


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    draw = random.Random(0)

    def covers():
        strata = [Stratum(1 / 3, [Pair(draw.random() * top, 0, 0, 0) for _ in range(5)]) for top in (0.2, 0.6, 1)]
        low, high = row(strata)["ci"]
        return low <= 0.3 <= high

    assert 0.93 <= fmean(covers() for _ in range(1000)) <= 0.98
