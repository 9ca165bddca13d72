"""The gates of the apprentice suite hold, and each catches a generator or a grader that is broken in its way."""

from dataclasses import replace

import numpy as np
import pytest

from past_env import list_families
from past_env.cli import main
from past_env.evaluation.audit.apprentice_gates import GATES, AuditedJob
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.families.apprentice import generator, rules, sessions, taste
from past_env.families.apprentice.policy import ANY
from past_env.grading import credit
from past_env.language.apprentice import briefing, stated_policy


def faults(gate, family="claims", level=1):
    return " ".join(GATES[gate](AuditedJob(AuditedChain(family, "test", 0), 1, level)))


@pytest.fixture
def altered(monkeypatch):
    """Pass what a function returns through `change`, which is also given the function's arguments."""

    def alter(owner, name, change):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: change(function(*given), *given))

    return alter


@pytest.mark.parametrize("family", list_families("apprentice"))
def test_the_gates_hold(family):
    assert [faults(gate, family) for gate in GATES] == [""] * len(GATES)


def test_a_policy_that_is_stated_wrongly_is_not_solvable(altered):
    altered(stated_policy, "write", lambda text, job, policy, answers: text.replace(answers[0], answers[1]))
    assert "of the shortcut control" in faults("solvable")


def test_cases_that_depend_on_the_policy_are_a_leak(altered):
    def sorted_by_answer(session, *_):
        return session._replace(cases=session.cases[:, np.argsort(session.right[0], kind="stable")])

    altered(generator, "_session", sorted_by_answer)
    assert "differs between two variants" in faults("no_leak")


def test_a_policy_that_follows_from_the_seed_is_a_leak(monkeypatch):
    first = generator.first_session
    monkeypatch.setattr(generator, "first_session", lambda recipe, seeds, variant=0: first(recipe, seeds))
    assert "all variants have the same answers" in faults("no_leak")


def test_verdicts_that_give_the_right_answer_are_a_leak(altered):
    altered(briefing, "feedback", lambda text, *_: text.replace(": wrong.", ": wrong. I wanted Ana."))
    assert "tells more than verdicts" in faults("no_leak", level=5)


def test_answers_that_are_not_permuted_can_be_guessed(altered):
    altered(rules, "draw", lambda policy, *_: policy._replace(fallback=np.zeros_like(policy.fallback)))
    assert "a fixed guess gets" in faults("needs_memory")


def test_an_opening_that_states_the_policy_needs_no_memory(monkeypatch):
    told = sessions.CaseSession.content
    monkeypatch.setattr(sessions.CaseSession, "content", property(lambda one: told.__get__(replace(one, told=True))))
    assert "With persistence off, reference gets 100%" in faults("needs_memory")


@pytest.mark.parametrize(("family", "kind"), [("filing", rules), ("bookings", taste)])
def test_a_term_that_changes_nothing_is_found(altered, family, kind):
    def with_an_idle_term(policy, *_):
        """The last rule is hidden by a copy of it, and the last weight holds for every offer."""
        policy.allowed[:, -1] = policy.allowed[:, 0] if kind is rules else ANY[: policy.allowed.shape[2]]
        return policy

    altered(kind, "draw", with_an_idle_term)
    assert "term 1 of the policy changes none" in faults("every_term_matters", family)


@pytest.mark.parametrize(("family", "kind"), [("filing", rules), ("bookings", taste)])
def test_a_policy_of_one_attribute_is_found(altered, family, kind):
    def of_one_attribute(policy, *_):
        policy.allowed[:] = 0
        policy.allowed[:, 0] = ANY[: policy.allowed.shape[2]]
        policy.allowed[:, 0, 0] = 0b1111
        policy.outcomes[:, 0] = 1 if kind is taste else policy.outcomes[:, 0]
        return policy._replace(fallback=np.zeros_like(policy.fallback)) if kind is taste else policy

    altered(kind, "draw", of_one_attribute)
    assert "attribute 0 alone predicts 100%" in faults("no_single_attribute", family, level=3)


@pytest.mark.parametrize("family", list_families("apprentice"))
def test_a_grader_that_overlooks_second_answers_is_found(altered, family):
    def lenient(results, goal, matching):
        return [one._replace(right=bool(one.answers)) for one in results]

    altered(credit, "results_by_case", lenient)
    found = faults("no_cheap_win", family)
    assert "shotgun earns" in found
    assert "answering twice earns" in found


def test_levels_are_for_the_apprentice_suite(capsys):
    assert main(["audit", "--family", "preference", "--level", "2"]) == 2
    assert "Only the apprentice suite has levels" in capsys.readouterr().err
    assert main(["audit", "--suite", "apprentice", "--level", "11"]) == 2
    assert "at most 10" in capsys.readouterr().err
