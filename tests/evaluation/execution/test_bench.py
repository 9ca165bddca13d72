from collections import Counter
from functools import partial
from statistics import fmean
from threading import Lock
from types import SimpleNamespace

import pytest

import past_env
from past_env.agents.scripted.forgetful import Forgetful
from past_env.agents.scripted.keepers import Reference
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain

from support import FINISH, ROOT, chains_of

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
    assert forgetful["overall"]["delta"] == 0
    assert reference["warnings"] == forgetful["warnings"] == []


def test_the_whole_suite_has_the_sessions_of_the_protocol():
    summary = past_env.bench(seeds=1)
    assert (len(summary["families"]), summary["sessions"], summary["overall"]["pass_on"]) == (26, 204, 1)
    assert list(summary["capabilities"]) == ["memory", "procedural", "information", "update"]
    assert all(found["chance"] <= 0.2 for found in summary["families"].values())


def test_the_example_agent_that_books_meetings_gains_from_memory():
    summary = past_env.bench(f"{ROOT}/agents/custom_agent.py:Booker", family="fact-correction", seeds=50)["overall"]
    assert summary["ci"][0] > 0
    assert summary["pass_on"] > summary["pass_off"] == 0


def test_the_example_agent_gains_from_memory():
    summary = past_env.bench(f"{ROOT}/agents/archivist.py:Archivist", family="exception-list", seeds=10)["overall"]
    assert summary["lift_ci"][0] > 0.5
    assert (summary["pass_on"], summary["pass_off"]) == (1, 0)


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


def test_the_arms_are_interleaved_in_an_order_that_is_always_the_same(tmp_path):
    def order(name):
        past_env.bench("idle", family=["preference", "constraint"], seeds=4, out=tmp_path / name)
        return [(chain["family"], chain["seed"], chain["arm"]) for chain in chains_of(tmp_path / name)]

    found = order("a")
    assert found == order("b")
    assert {arm for *_, arm in found[::2]} == {"on", "off"}
    assert [job[:2] for job in found[::2]] == [job[:2] for job in found[1::2]]


def test_the_cells_the_causes_and_the_headroom_agree_with_the_record(tmp_path):
    row = past_env.bench("append-only", family="fact-correction", seeds=8, out=tmp_path)["overall"]
    chains = sorted(chains_of(tmp_path), key=lambda chain: chain["seed"])
    on, off = (
        [s for chain in chains if chain["arm"] == arm for s in chain["sessions"] if s["role"] in ("near", "far")]
        for arm in ("on", "off")
    )
    cells = Counter((one["verdict"]["passed"], other["verdict"]["passed"]) for one, other in zip(on, off, strict=True))
    assert list(row["probes"].items()) == [
        ("retained", cells[True, True]),
        ("acquired", cells[True, False]),
        ("lost", cells[False, True]),
        ("missed", cells[False, False]),
    ]
    assert row["causes"]["on"] == Counter(s["verdict"]["cause"] for s in on if s["verdict"]["cause"])
    assert row["causes"]["on"]["stale"] > 0
    assert row["steps"]["off"] == fmean(len(s["steps"]) for s in off)
    assert row["headroom_share"] == pytest.approx(row["delta"] / (1 - row["off"]), abs=1e-5)


def test_pass_k_falls_with_k_for_an_agent_that_is_only_sometimes_right():
    def moody(context):
        agent = Reference(context)
        agent.recall = agent.recall if context.seed % 2 else Forgetful(context).recall
        return agent

    row = past_env.bench(moody, family="opaque-routine", seeds=6, trials=3)["overall"]
    one, two, three = row["pass_k"]["on"]
    assert one == row["pass_on"] == pytest.approx(0.5, abs=0.2)
    assert one > two > three
    steady = past_env.bench("reference", trials=2, **ONE)
    assert (steady["overall"]["pass_k"]["on"], steady["sessions"]) == ([1, 1], 2 * 2 * 7)


@pytest.mark.parametrize(
    "usage",
    [
        30,
        {"total_tokens": 30, "prompt_tokens": 20},
        {"prompt_tokens": 20, "completion_tokens": 10},
        SimpleNamespace(input_tokens=20, output_tokens=10),
    ],
)
def test_tokens_stand_beside_the_scores(usage):
    summary = past_env.bench(lambda context: SimpleNamespace(act=lambda _: FINISH, usage=usage), **ONE)
    assert summary["overall"]["tokens"] == {"on": 30, "off": 30}
    assert summary["usage"]["tokens"] == 30 * 2 * summary["sessions"]


def test_an_agent_that_cannot_do_the_chore_is_told_so():
    idle, forgetful = (past_env.bench(agent, **ONE) for agent in ("idle", "forgetful"))
    assert ["shortcut control fails in fact-correction" in warning for warning in idle["warnings"]] == [True]
    assert (idle["overall"]["controls"]["shortcut"], idle["overall"]["tokens"]["on"]) == (0, None)
    assert (forgetful["warnings"], forgetful["overall"]["controls"]["shortcut"]) == ([], 1)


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
        (partial(lambda lock, context: None, Lock()), {"workers": 2}, "Give a spec"),
        ("idle", {"trials": 0}, "at least one trial"),
        ("idle", {"timeout": 0}, "number of seconds"),
        ("idle", {"isolate": "False"}, "True or False"),
        ("idle", {"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "only one of"),
        ("idle", {"seeds": 0}, "at least one seed"),
    ],
)
def test_a_wrong_agent_or_option_is_named(agent, options, cause):
    with pytest.raises(ValueError, match=cause):
        past_env.bench(agent, **ONE | options)
