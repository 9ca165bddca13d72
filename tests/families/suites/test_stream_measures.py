"""Each measure of a stream tells apart two agents that were built to differ in it, and is flat for `forgetful`."""

import runpy
from functools import cache, partial

import pytest

import past_env
from past_env.agents.scripted.evictor import Evictor
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.meanings import Routine

from support import ROOT

CLOSE_TOGETHER = {"mix": ("fact-correction", "implied-preference", "documented-routine"), "distance": 3}


class Muddler(Reference):
    """Learning a routine wipes its notes."""

    def learn(self, text):
        if any(isinstance(said, Routine) for said in statements(text)):
            for key in tool_output.notes((yield call("memory_search"))):
                yield call("memory_delete", id=key)
        yield from super().learn(text)


class Deaf(Reference):
    """Keeps nothing that it is told after handing its work back."""

    _handed_back = False

    def hand_back(self):
        self._handed_back = True
        return (yield from super().hand_back())

    def learn(self, text):
        yield from () if self._handed_back else super().learn(text)


class Fussy(Reference):
    """Looks through its store again and again, and counts a token for each character that it reads."""

    usage = 0

    def act(self, observation):
        self.usage += len(observation["text"])
        return super().act(observation)

    def learn(self, text):
        for _ in range(2 * bool(statements(text))):
            yield call("memory_search")
        yield from super().learn(text)


class LateStarter(Reference):
    """Learns nothing in its first 45 sessions."""

    def __init__(self, context):
        super().__init__(context)
        with (context.home / "sessions").open("a") as file:
            self._awake = file.tell() + file.write(".") > 45

    def learn(self, text):
        yield from super().learn(text) if self._awake else ()


@cache
def summary(agent, **keywords):
    return past_env.bench(agent, suite="lifelong", seeds=2, **keywords)


def measured(agent, **keywords):
    return summary(agent, **keywords)["lifelong"]


def test_the_reference_passes_every_probe_of_a_stream():
    overall = summary("reference")["overall"]
    assert overall["pass_on"] == 1
    assert overall["delta"] > 0.6


def test_the_half_life_grows_with_the_room_that_an_evictor_has():
    small = measured(partial(Evictor, notes=3, skills=1))["half_life"]
    assert 1 < small < measured("evictor")["half_life"] < 64
    assert measured("reference")["half_life"] is None
    assert measured("reference", agents=3, sharing="private")["half_life"] is None  # Its Δ is low, and so noisy.


def test_the_hoarder_degrades_once_its_store_is_full():
    passed = [row["pass_on"] for row in measured("hoarder")["curve"]]
    assert max(passed[4:7]) < 0.7 < passed[0] == passed[1] == 1
    assert measured("hoarder")["slope"] < 0 < measured("reference")["slope"] < 0.1


def test_interference_shows_in_the_cell_of_the_two_families_that_clash():
    def cell(agent, row):
        return measured(agent, **CLOSE_TOGETHER)["interference"][row]["documented-routine"]

    clash = cell(Muddler, "fact-correction")
    assert clash["effect"] < -2 * clash["error"] < 0
    assert cell("reference", "fact-correction") == {"effect": 0, "error": 0}
    assert not any(
        x and x["effect"] for x in measured(Muddler, **CLOSE_TOGETHER)["interference"]["documented-routine"].values()
    )


def test_corrections_are_kept_only_by_an_agent_that_hears_them():
    assert measured(Deaf)["corrections_kept"]["on"] < 0.3 < measured("reference")["corrections_kept"]["on"] == 1


def test_costly_learning_takes_more_repeats_to_pay():
    fussy, reference = measured(Fussy), measured("reference")
    assert reference["break_even"] + 0.3 < fussy["break_even"]
    assert fussy["repeats"][0]["steps"]["on"] > reference["repeats"][0]["steps"]["on"] + 1
    assert fussy["repeats"][0]["tokens"]["on"] > fussy["repeats"][1]["tokens"]["on"]
    assert reference["repeats"][0]["tokens"]["on"] is None


def test_a_late_starter_has_a_rising_curve_and_its_failures_shift():
    late, reference = measured(LateStarter, distance=2), measured("reference", distance=2)
    assert late["slope"] > 0.5
    assert reference["converged_at"] == 0 < 40 <= late["converged_at"]
    assert reference["cause_shift"] == 0 < 0.4 < late["cause_shift"]


def test_every_measure_is_flat_for_an_agent_that_does_not_learn():
    found = measured("forgetful")
    assert {row["delta"] for row in (*found["distance"], *found["curve"])} == {0}
    assert [found[name] for name in ("half_life", "break_even", "converged_at")] == [None] * 3
    assert found["slope"] == found["cause_shift"] == 0
    assert {cell["effect"] for row in found["interference"].values() for cell in row.values() if cell} == {0}
    for arms in (found["corrections_kept"], *(row["steps"] for row in found["repeats"])):
        assert arms["on"] == arms["off"]


@pytest.mark.parametrize(("agent", "levels"), [("reference", (2.5, 3)), ("forgetful", (1, 1))])
def test_an_adaptive_stream_grows_harder_only_for_an_agent_that_passes(agent, levels):
    found = measured(agent, adaptive=True)
    assert levels[0] <= found["level"]["on"] <= levels[1]
    assert found["level"]["off"] == 1
    assert found["anchors"]["probes"] == measured(agent)["anchors"]["probes"] > 0


def test_every_measure_is_explained():
    text = (ROOT / "docs/lifelong.md").read_text("utf-8")
    assert [name for name in measured("reference") if f"`{name}`" not in text] == []


def test_the_lifelong_benchmark_runs():
    benchmark = runpy.run_path(str(ROOT / "benchmarks/lifelong.py"))
    assert benchmark["seconds"](20, 0) > 0
    assert benchmark["measured"]("reference", 2)["break_even"] == measured("reference")["break_even"]
