"""The gates hold for every family, and each catches a family that is broken in its way."""

import pytest

from past_env import list_families
from past_env.cli import main
from past_env.evaluation.audit import audit, gates
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.families import FAMILIES, Family
from past_env.grading import checks
from past_env.language.meanings import Rule
from past_env.tasks.fixtures import ChoreSpec

POST = ChoreSpec("post", "Project Ibis", ("channel", "code"))


def trials(families, seeds, split="test", difficulty=1):
    return [AuditedChain(family, split, seed, difficulty) for family in families for seed in range(seeds)]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_gates_hold(family):
    for trial in (*trials([family], 1), *trials([family], 1, "ood", difficulty=3)):
        assert [fault for gate in gates.GATES.values() for fault in gate(trial)] == []


def test_updating_matters():
    assert list(gates.updating_matters(trials(list_families("update"), 6))) == []


@pytest.mark.parametrize("agent", ["append-only", "latest-only", "hoarder"])
def test_difficulty_lowers_the_weaker_baselines(agent):
    families = ["implied-preference", "scoped-migration", "documented-routine", "prior-case"]
    easy, hard = (gates.pass_rate(agent, trials(families, 6, difficulty=level)) for level in (1, 3))
    assert hard < easy - 0.1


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
    task = ChoreSpec("file", POST.scope, ("folder",))
    story.probe("near", task, [story.rule("folder", task.scope)])


def leaky_reply(story):
    rules = taught(story)
    story.add("near", story.scene(POST).correct(rules[0]), rules)


def one_in_four(story):
    rules = [
        Rule("channel", story.hidden.pick(story.cast.values("channel")[:4]), POST.scope),
        Rule("code", "20417", POST.scope),
    ]
    story.probe("near", POST, taught(story, rules))


@pytest.fixture
def audited(monkeypatch, capsys):
    """Gives the exit status and output of `past-env audit` on a family. Another process would not know it."""

    def run(write):
        monkeypatch.setitem(FAMILIES, write.__name__, Family(write.__name__, "memory", write))
        monkeypatch.setattr(audit, "reproducible", lambda *_: ())
        status = main(["audit", "--family", write.__name__, "--split", "test", "--seeds", "2"])
        return status, capsys.readouterr().out

    return run


def test_a_sound_family_passes(audited):
    status, printed = audited(sound)
    assert (status, printed.splitlines()[-1]) == (0, "Every gate holds on 2 seeds of test.")


@pytest.mark.parametrize(
    ("gate", "broken"),
    [
        ("solvable", never_taught),
        ("needs memory", always_the_same),
        ("needs memory", one_in_four),
        ("no leak", leaky),
        ("no leak", leaky_reply),
        ("no cheap win", nothing_to_rival),
    ],
)
def test_the_gate_catches_a_broken_family_and_names_the_seed(audited, gate, broken):
    status, printed = audited(broken)
    assert status == 1
    assert f"{broken.__name__}, test split, {gate}: Seed 0: " in printed


def test_the_fair_gate_catches_a_lax_grader(audited, monkeypatch):
    monkeypatch.setattr(checks, "labelled", lambda text, check: 3)
    assert "fair: Seed 0: a near probe passes with text=" in audited(sound)[1]


def test_the_fair_gate_catches_a_fussy_grader(audited, monkeypatch):
    monkeypatch.setattr(checks, "labelled", lambda text, check: 3 if text.endswith(check.value) else 1)
    assert "fails with other wording" in audited(sound)[1]


def test_the_gates_over_many_seeds_catch_a_family_with_no_update_or_with_its_answer_in_sight(monkeypatch):
    def told_again(story):
        rules = taught(story)
        story.add("near", story.scene(POST).tell(*rules), rules)

    monkeypatch.setitem(FAMILIES, "told-again", Family("told-again", "update", told_again))
    assert len(list(gates.updating_matters(trials(["told-again"], 3)))) == 2
    assert "passes 100%" in next(gates.guessing_fails(trials(["told-again"], 5)))


def test_the_reproducible_gate_catches_content_that_differs_in_another_process(monkeypatch):
    monkeypatch.setitem(FAMILIES, "waiver", FAMILIES["waiver"]._replace(write=sound))
    faults = list(audit.reproducible([("handoff", "test", 0), ("waiver", "test", 1)]))
    assert faults == [("waiver", "test", "reproducible", "Seed 1: another process generates other bytes.")]
