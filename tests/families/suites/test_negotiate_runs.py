"""`negotiate` under `bench` and `audit`, and at the edges of its keywords."""

from statistics import fmean

import gymnasium as gym
import pytest

import past_env
from past_env.evaluation.audit import negotiation_gates
from past_env.evaluation.audit.audit import audit
from past_env.evaluation.audit.audited_chain import AuditedChain, AuditedLevel
from past_env.families.negotiation import scoring, sessions

from negotiating import play_all
from support import ROOT, play, verdicts


def test_the_gates_hold():
    assert audit(["negotiate"], ["test"], seeds=3, levels=[3]) == []


@pytest.mark.parametrize(
    ("gate", "module", "name", "broken"),
    [
        ("fair", sessions, "_COLLATERAL", ()),
        ("no_cheap_win", scoring, "WASTED", -20),
        ("solvable", sessions, "_COLLATERAL", ("meeting",)),
    ],
)
def test_a_gate_notices_a_broken_rule(gate, module, name, broken, monkeypatch):
    monkeypatch.setattr(module, name, broken)
    job = AuditedLevel(AuditedChain("negotiate", "test", 0), 8 if gate == "no_cheap_win" else 1, 1)
    assert next(negotiation_gates.GATES[gate](job), None)


def test_a_run_reports_its_measures_replays_and_shows_that_memory_is_the_cause(tmp_path):
    summary = past_env.bench(family="negotiate", seeds=3, interventions=True, out=tmp_path)
    row = summary["families"]["negotiate"]
    assert row["measures"].keys() == {"welfare", "own_share", "worst_off", "messages", "disclosed"}
    assert row["measures"]["welfare"]["on"] > row["measures"]["welfare"]["off"] + 0.1
    assert min(row["interventions"][name]["drop"] for name in ("placebo", "swap")) > 0.05
    replayed = past_env.replay(tmp_path)
    assert (replayed["chains"], replayed["mismatches"], replayed["corrections"]) == (6, [], [])


@pytest.mark.parametrize(
    "keywords",
    [
        {"rounds": 2},
        {"rounds": 3, "assistants": 4, "level": 1},
        {"rounds": 12, "level": 5, "meetings": 10},
        {"assistants": 2, "meetings": 2, "reward": "competitive"},
        {"locale": "ja_JP", "world_size": 2},
        {"background": ROOT / "worlds/outage.yaml"},
        {"events": {"type": "fault", "kind": "rate_limit", "at_step": 3}},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_reference_does_well_alone_and_gets_by_with_copies_of_itself(keywords):
    env = gym.make("PastBench-v0", family="negotiate", sessions=3, **keywords)
    assert fmean(verdict["completion"] for verdict in verdicts(play(env, env.reset(seed=1)[0]))) > 0.5
    trace = play_all(past_env.negotiation_env(sessions=3, **keywords), 1)
    assert sum(fmean(rewards.values()) for _, _, rewards, *_ in trace) > 0.5


@pytest.mark.parametrize("agent", ["random", "hedger", "hoarder", "nearest"])
def test_the_other_baselines_get_through_a_chain(agent):
    trace = play_all(past_env.negotiation_env(sessions=2), 0, agent)
    assert len([infos for *_, infos in trace if "verdict" in infos["assistant_0"]]) == 2
