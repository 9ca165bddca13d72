"""The gates hold for every family, and each catches a family that is broken in its way."""

import pytest

from past_env.evaluation import gates
from past_env.evaluation.chance import chance
from past_env.families import FAMILIES, Family, expectations
from past_env.families.jobs import Task
from past_env.language.meanings import Rule

POST = Task("post", "Project Ibis", ("channel", "code"))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("split", ["test", "ood"])
@pytest.mark.parametrize(
    ("gate", "seeds"), [("solvable", 25), ("needs_memory", 2), ("no_leak", 2), ("no_cheap_win", 6), ("fair", 8)]
)
def test_the_gate_holds(gate, seeds, split, family):
    assert list(gates.GATES[gate](family, split, range(seeds))) == []


def test_updating_matters():
    assert list(gates.updating_matters(list(FAMILIES), "test", range(10))) == []


def taught(story, rules=None):
    rules = rules or [*story.rules(POST.topics, POST.scope).values()]
    story.add("teach", story.scene(POST).tell(*rules), rules)
    return rules


def sound(story):
    story.probe("near", POST, taught(story))


def never_taught(story):
    story.probe("near", POST, [*story.rules(POST.topics, POST.scope).values()])


def always_the_same(story):
    story.probe(
        "near", POST, taught(story, [Rule("channel", "#status", POST.scope), Rule("code", "20417", POST.scope)])
    )


def leaky(story):
    rules = taught(story)
    story.add("near", story.scene(POST).gossip(rules[0]._replace(stance="quote")), rules)


def nothing_to_rival(story):
    task = Task("file", POST.scope, ("folder",))
    story.probe("near", task, [story.rule("folder", task.scope)])


@pytest.fixture
def faults(monkeypatch):
    def run(gate, write):
        monkeypatch.setitem(FAMILIES, write.__name__, Family(write.__name__, "update", write))
        return list(gate(write.__name__, "test", range(3)))

    yield run
    chance.cache_clear()


@pytest.mark.parametrize(
    ("gate", "broken"),
    [
        ("solvable", never_taught),
        ("needs_memory", always_the_same),
        ("no_leak", leaky),
        ("no_cheap_win", nothing_to_rival),
    ],
)
def test_the_gate_catches_a_broken_family_and_names_the_seed(faults, gate, broken):
    assert faults(gates.GATES[gate], sound) == []
    assert faults(gates.GATES[gate], broken)[0].startswith("Seed 0: ")


def test_the_fair_gate_catches_a_lax_grader(faults, monkeypatch):
    monkeypatch.setattr(expectations, "labelled", lambda text, check: 3)
    assert "passes with text=" in faults(gates.fair, sound)[0]


def test_the_fair_gate_catches_a_fussy_grader(faults, monkeypatch):
    monkeypatch.setattr(expectations, "labelled", lambda text, check: 3 if text.endswith(check.value) else 1)
    assert "fails with other wording" in faults(gates.fair, sound)[0]


def test_the_updating_gate_catches_a_family_with_no_update(faults):
    assert len(faults(lambda name, *rest: gates.updating_matters([name], *rest), sound)) == 2
