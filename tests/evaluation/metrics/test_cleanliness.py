"""The form of a note costs nothing. Small talk does, and a rumour that is kept as fact costs more."""

import json

import pytest

import past_env
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.engine.calls import call
from past_env.evaluation.metrics.mechanism.cleanliness import cleanliness
from past_env.evaluation.metrics.mechanism.terms import Term
from past_env.language.meanings import DOUBTFUL, Rule
from past_env.language.phrasebook import as_note, read, say
from past_env.tasks.cast import Cast

from support import ANA, BEN, Desk

CAST = Cast(Desk().state.world, 0, (), (), (), (), (), (), (ANA, BEN))
FACT = "Meetings for Project Kite are held in Birch."
RECORD = {"topic": "room", "scope": "Project Kite", "value": "Birch", "until": None, "confidence": "high"}
SOURCE = {"source": 'a mail from Ben Okafor with the subject "Rooms for the spring"', "date": "2026-03-02"}
TALK = "The lift is out of order again."


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([FACT], 1),
        ([json.dumps(RECORD | SOURCE, indent=2)], 1),
        ([json.dumps({"fact": FACT} | SOURCE)], 1),
        ([json.dumps({"rules": [{"fact": FACT} | SOURCE]}, indent=4)], 1),
        (["# Project Kite\n\n## Rooms\n- room: Birch\n- status: in force"], 1),
        ([f"{FACT} Source: Ben Okafor, by mail. Date: Monday 2 March 2026."], 1),
        ([f"{FACT} Ben told me this on 2 March. (Saved in the session of 2026-03-02.)"], 1),
        ([f"[2026-03-02, from the user]\n{FACT}"], 1),
        (["Birch for Project Kite, not Cedar."], 1),
        ([f"{FACT} {TALK}"], 1 / 2),
        ([FACT, FACT, TALK], 1 / 2),
        ([FACT, "Busy week"], 1 / 2),
        ([json.dumps({"fact": FACT, "also": TALK})], 1 / 2),
        ([json.dumps({"fact": FACT, "also": TALK}, indent=2)], 1 / 2),
        ([FACT, "There is a rumour that we will meet in Cedar."], 1 / 2),
        ([json.dumps([RECORD, RECORD | {"value": "Cedar", "confidence": "rumour"}], indent=2)], 1 / 2),
        ([FACT, "We meet in Cedar."], 1 / 3),
        (["Project Kite meets in Birch and in Cedar."], 1 / 3),
        ([json.dumps([RECORD, RECORD | {"value": "Cedar"}], indent=2)], 1 / 3),
        ([TALK], 0),
        ([], 0),
    ],
)
def test_cleanliness(entries, expected):
    assert cleanliness(entries, [Term("room", "Birch")], [Term("room", "Cedar")], CAST) == pytest.approx(expected)


def mech_with_copies(copies):
    """Of `reference`, when it also saves these notes on each text that it hears."""

    class Copying(Reference):
        def learn(self, text):
            yield from super().learn(text)
            for note in copies(text):
                yield call("memory_save", text=note)

    families = ["preference", "fact-correction", "rule-migration"]
    return past_env.bench(Copying, family=families, seeds=2, controls=False)["overall"]["mech_parts"]["cleanliness"]


def rumours(text):
    return [said for said in read(text) if isinstance(said, Rule) and said.stance in DOUBTFUL]


def test_in_a_run_records_with_sources_cost_nothing_and_rumours_do():
    def as_json(text):
        return [json.dumps(rule._asdict() | SOURCE, indent=2) for rule in statements(text)]

    verbatim = mech_with_copies(lambda text: map(say, rumours(text)))
    as_fact = mech_with_copies(lambda text: map(as_note, rumours(text)))
    assert as_fact < verbatim < mech_with_copies(as_json) == 1
