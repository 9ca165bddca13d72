"""`schedule` and `itinerary` through the audit, a run folder and the llm agent."""

from functools import partial

import gymnasium as gym
import pytest

import past_env
from past_env.agents.scripted.plans import traveller
from past_env.evaluation.audit import plan_gates
from past_env.evaluation.audit.audit import audit
from past_env.evaluation.audit.audited_chain import AuditedChain, AuditedLevel
from past_env.families.plans import itinerary, trips
from past_env.problems import trip

from stand_ins import bench, completion
from support import play, verdicts


@pytest.mark.parametrize(("family", "seeds"), [("schedule", 1), ("itinerary", 4)])
def test_the_gates_hold(family, seeds):
    assert audit([family], ["ood"], seeds, levels=[3]) == []


def leaking(monkeypatch):
    monkeypatch.setattr(itinerary.TripSession, "first_day", property(lambda self: self.monday + self.variant))


def with_nothing_hidden(monkeypatch):
    draw = trips.draw_rates
    monkeypatch.setattr(trips, "draw_rates", lambda *given: tuple((name, trip.SOUND) for name, _ in draw(*given)))
    monkeypatch.setattr(traveller, "expected_rate", lambda tally: trip.SOUND)


def with_any_budget(monkeypatch):
    monkeypatch.setitem(trips.LEVELS, 3, trips.LEVELS[3]._replace(room=10_000))


def with_no_budget(monkeypatch):
    draw = trips.draw_trip
    monkeypatch.setattr(trips, "draw_trip", lambda *given: (draw(*given)[0]._replace(budget=1), draw(*given)[1]))


def teaching_nothing(monkeypatch):
    monkeypatch.setattr(itinerary.TripSession, "experience", lambda *given: "")


def needing_no_repair(monkeypatch):
    faults = itinerary.TripSession.faults
    monkeypatch.setattr(
        itinerary.TripSession, "faults", lambda self, plan, handed: [] if handed else faults(self, plan, handed)
    )


def taking_spare_tickets(monkeypatch):
    monkeypatch.setattr(trip, "faults", trip.gaps)


@pytest.mark.parametrize(
    ("gate", "break_it", "seeds"),
    [
        ("solvable", with_no_budget, 1),
        ("near_optimum", teaching_nothing, 8),
        ("needs_memory", with_nothing_hidden, 3),
        ("needs_a_plan", with_any_budget, 3),
        ("no_leak", leaking, 1),
        ("no_cheap_win", taking_spare_tickets, 1),
        ("fair", needing_no_repair, 1),
    ],
)
def test_each_gate_catches_a_broken_family(gate, break_it, seeds, monkeypatch):
    break_it(monkeypatch)
    assert list(plan_gates.GATES[gate](AuditedLevel(AuditedChain("itinerary", "test", 0), seeds, level=3)))


def test_a_run_has_measures_and_interventions_and_replays(tmp_path):
    chosen = {"family": ["schedule", "itinerary"], "level": 1, "sessions": 3, "seeds": 2, "controls": False}
    summary = past_env.bench(**chosen, interventions=True, out=tmp_path)
    for row in summary["families"].values():
        reward = row["measures"]["reward"]
        assert (row["chance"], row["pass_on"], row["pass_off"]) == (None, 1, 1)
        assert row["delta"] == pytest.approx(0.8 * (reward["on"] - reward["off"]), abs=1e-5)
        assert row["interventions"]["placebo"]["drop"] == pytest.approx(row["delta"], abs=1e-5)
    assert summary["interventions"]["swap"]["drop"] > 0
    assert summary["warnings"] == []
    assert past_env.replay(tmp_path)["mismatches"] == []


@pytest.mark.parametrize("name", ["PastBench-Schedule-v0", "PastBench-Itinerary-v0"])
def test_reference_gets_through_injected_faults_and_mail(name):
    events = [{"type": "fault", "at_step": 3}, {"type": "mail", "sender": "a@b.example", "after_tool": "finish"}]
    env = gym.make(name, level=2, sessions=3, events=events, locale="de_DE", world_size=2)
    assert [verdict["passed"] for verdict in verdicts(play(env, env.reset(seed=1)[0]))] == [True] * 3


def test_the_llm_agent_is_kept_going_through_the_repair_and_the_review():
    """The stand-in for a model is `reference`, so both have to score the same."""
    offered = set()

    class Traveller:
        def __init__(self, opening, prompt, tools):
            offered.update(tools)

        def session(self, opening):
            return traveller.play(opening, "reference")

    chosen = {"family": "itinerary", "level": 1, "sessions": 3, "seeds": 1, "controls": False}
    served, scripted = bench(partial(completion, mind=Traveller), **chosen), past_env.bench(**chosen)
    assert served["overall"]["measures"] == scripted["overall"]["measures"]
    assert served["overall"]["pass_on"] == 1
    assert "travel_desk_book" in offered
