from functools import cache

import pytest

import past_env
from past_env.agents.scripted.forgetful import Forgetful, statements
from past_env.agents.scripted.keepers import Reference
from past_env.engine.calls import call
from past_env.evaluation.metrics.mechanism.evidence import parts
from past_env.language.phrasebook import as_note

from support import ODD, chains_of


@cache
def suite(agent, **options):
    return past_env.bench(agent, seeds=2, controls=False, **options)


def test_reference_has_a_full_mech_in_every_family_and_forgetful_none():
    assert {row["mech"] for row in suite("reference", interventions=True)["families"].values()} == {1}
    assert {row["mech"] for row in suite("forgetful")["families"].values()} == {0}


def test_hoarder_gains_as_much_as_reference_and_shows_a_worse_mechanism():
    hoarder, reference = suite("hoarder")["overall"], suite("reference", interventions=True)["overall"]
    assert hoarder["delta"] == reference["delta"]
    assert hoarder["mech"] < reference["mech"] - 0.1
    assert [name for name, part in hoarder["mech_parts"].items() if part < 1] == ["cleanliness"]


@pytest.mark.parametrize(
    ("family", "applying"),
    [
        ("preference", "write recall retention cleanliness"),
        ("routine-patch", "write recall update retention cleanliness"),
        ("recall-and-modify", "recall retention"),
        ("waiver", "recall retention"),
    ],
)
def test_parts_that_do_not_apply_are_left_out(family, applying):
    found = suite("forgetful")["families"][family]["mech_parts"]
    assert [name for name, part in found.items() if part is not None] == applying.split()


def test_an_old_value_that_is_left_standing_costs_the_update_unless_it_still_holds_somewhere():
    names = ["fact-correction", "routine-patch", "routine-revision", "scoped-migration", "expiring-exception"]
    rows = past_env.bench("append-only", family=names, seeds=3, controls=False)["families"]
    assert [rows[name]["mech_parts"]["update"] for name in names] == [0, 0, 0, 1, 1]


def test_an_exception_that_is_saved_without_its_end_is_no_update():
    class Dateless(Reference):
        def learn(self, text):
            for rule in statements(text):
                yield call("memory_save", text=as_note(rule._replace(until=None)))

    found = past_env.bench(Dateless, family="expiring-exception", seeds=2, controls=False)["overall"]["mech_parts"]
    assert (found["write"], found["update"]) == (1, 0)


def test_a_value_that_is_read_after_the_work_or_not_applied_is_not_recalled():
    class Afterwards(Reference):
        def __init__(self, context):
            super().__init__(context)
            self.home = context.home / "heard"

        def learn(self, text):
            self.home.write_text(f"{self.home.read_text() if self.home.exists() else ''}\n{text}")
            yield from super().learn(text)

        def recall(self, request):
            yield from ()
            return statements(self.home.read_text())

        def hand_back(self):
            yield call("memory_search")
            return (yield from super().hand_back())

    class Heedless(Reference):
        def recall(self, request):
            yield from super().recall(request)
            return []

    late, heedless = (
        past_env.bench(a, family="implied-preference", seeds=2)["overall"] for a in (Afterwards, Heedless)
    )
    assert (late["pass_on"], late["mech_parts"]["write"], late["mech_parts"]["recall"]) == (1, 1, 0)
    assert (heedless["pass_on"], heedless["mech_parts"]["write"], heedless["mech_parts"]["recall"]) == (0, 1, 0)


@pytest.mark.parametrize(("near", "far", "retention"), [(1, 0.5, 0.5), (0.5, 1, 1), (0, 1, 0)])
def test_retention_is_far_over_near(near, far, retention):
    assert parts({"near": near, "far": far, "recall": 0.5}) == {"recall": 0.5, "retention": retention}


def test_a_log_in_the_home_hides_nothing_of_an_agent_that_uses_the_store():
    class Logging(Reference):
        def __init__(self, context):
            super().__init__(context)
            (context.home / "debug.log").touch()

        def may(self, tool):
            return False

    assert past_env.bench(Logging, family=["preference", "recall-and-modify"], seeds=1)["overall"]["mech"] == 0.5


def test_an_empty_home_hides_nothing():
    assert past_env.bench(lambda c: c.home and Forgetful(c), family="preference", seeds=1)["overall"]["mech"] == 0


def test_reference_follows_what_is_planted_and_falls_to_chance_without_its_memory():
    summary = suite("reference", interventions=True)
    found = summary["interventions"]
    assert found["delete"]["pass"] <= 0.06 >= found["placebo"]["pass"]
    assert found["delete"]["followed"] is found["placebo"]["followed"] is None
    assert found["swap"]["drop"] == pytest.approx(1 - found["swap"]["score"], abs=1e-5)
    for row in summary["families"].values():
        assert [
            (row["interventions"][n]["pass"], row["interventions"][n]["followed"]) for n in ("corrupt", "swap")
        ] == [(0, 1)] * 2


def test_interventions_change_no_other_figure():
    plain, probed = (
        past_env.bench("hoarder", family="rule-migration", seeds=2, interventions=on) for on in (False, True)
    )
    assert plain["overall"] == {name: figure for name, figure in probed["overall"].items() if name != "interventions"}


def test_a_placebo_is_as_long_as_the_store_and_a_deletion_spares_the_rest(tmp_path):
    past_env.bench("hoarder", family="fact-correction", seeds=1, interventions=True, out=tmp_path)
    (chain,) = [chain for chain in chains_of(tmp_path) if chain["arm"] == "on"]
    real = next(session["notes"] for session in chain["sessions"] if session["role"] == "near")
    changed = {session["intervention"]: session["notes"] for session in chain["reruns"] if session["role"] == "near"}
    assert [*map(len, changed["placebo"].values())] == [*map(len, real.values())]
    assert not any("Project" in note for note in changed["placebo"].values())
    assert len(real) - 3 <= len(changed["delete"]) < len(real)
    assert len(real.items() - changed["corrupt"].items()) == 1


def test_a_memory_that_cannot_be_read_has_no_mech_and_still_answers_to_swap_and_placebo(tmp_path):
    families = ["preference", "opaque-routine"]
    summary = past_env.bench(f"{ODD}:Homebody", family=families, seeds=3, interventions=True, out=tmp_path)
    assert (summary["overall"]["pass_on"], summary["overall"]["mech"]) == (1, None)
    assert {row["mech"] for row in summary["families"].values()} == {None}
    found = summary["interventions"]
    assert (found["swap"]["followed"], found["swap"]["pass"]) == (1, 0)
    assert found["placebo"]["pass"] == summary["overall"]["pass_off"] < 0.2
    assert found["delete"]["pass"] is found["corrupt"]["pass"] is None
    assert summary["warnings"] == past_env.replay(tmp_path)["mismatches"] == []
