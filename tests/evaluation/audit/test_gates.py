"""The gates hold for every family, and each catches a family that is broken in its way."""

import pytest

from past_env import list_families
from past_env.cli import main
from past_env.evaluation.audit import audit, gates
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.families import FAMILIES, Family, known_families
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


def taught(chain, rules=None):
    rules = rules or [*chain.rules(POST.topics, POST.scope).values()]
    chain.add("teach", chain.session(POST).tell(*rules), rules)
    return rules


def sound(chain):
    chain.probe("near", POST, taught(chain))


def never_taught(chain):
    chain.probe("near", POST, [*chain.rules(POST.topics, POST.scope).values()])


def always_the_same(chain):
    chain.probe(
        "near", POST, taught(chain, [Rule("channel", "#status", POST.scope), Rule("code", "20417", POST.scope)])
    )


def leaky(chain):
    rules = taught(chain)
    chain.add("near", chain.session(POST).gossip(rules[0]._replace(stance="quote")), rules)


def nothing_to_rival(chain):
    task = ChoreSpec("file", POST.scope, ("folder",))
    chain.probe("near", task, [chain.rule("folder", task.scope)])


def leaky_reply(chain):
    rules = taught(chain)
    chain.add("near", chain.session(POST).correct(rules[0]), rules)


def one_in_four(chain):
    rules = [
        Rule("channel", chain.hidden.pick(chain.cast.values("channel")[:4]), POST.scope),
        Rule("code", "20417", POST.scope),
    ]
    chain.probe("near", POST, taught(chain, rules))


@pytest.fixture
def audited(monkeypatch, capsys):
    """Gives the exit status and output of `past-env audit` on a family. Another process would not know it."""

    def run(write):
        monkeypatch.setitem(known_families(), write.__name__, Family(write.__name__, "memory", write))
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
    def told_again(chain):
        rules = taught(chain)
        chain.add("near", chain.session(POST).tell(*rules), rules)

    monkeypatch.setitem(known_families(), "told-again", Family("told-again", "update", told_again))
    assert len(list(gates.updating_matters(trials(["told-again"], 3)))) == 2
    assert "passes 100%" in next(gates.guessing_fails(trials(["told-again"], 5)))


def test_the_reproducible_gate_catches_content_that_differs_in_another_process(monkeypatch):
    monkeypatch.setitem(known_families(), "waiver", FAMILIES["waiver"]._replace(write=sound))
    faults = list(audit.reproducible([("handoff", "test", 0), ("waiver", "test", 1)]))
    assert faults == [("waiver", "test", "reproducible", "Seed 1: another process generates other bytes.")]
