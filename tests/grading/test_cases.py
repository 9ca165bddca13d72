"""Credit by the share of cases."""

import pytest

from past_env.core.records import File
from past_env.core.table import Table
from past_env.grading.checks import Check, Expect, under
from past_env.grading.goal import Credit, Goal
from past_env.grading.patterns import Pattern
from past_env.grading.verdict import case_results, grade

from support import ME, Desk


def document_of(effect):
    first, *_ = effect.fields.get("text", "").partition(".")
    return first if first.startswith("Case") else None


def filing(cases, test=under):
    desk = Desk()
    desk.state = desk.state._replace(files=Table({f"/In/{n}.md": File(f"Case {n}.", 0, ME) for n in range(cases)}))
    checks = (Check(test, "path", "/Right"),)
    expect = tuple(Expect("file_move", checks, case=f"Case {n}") for n in range(cases))
    return desk, Goal(expect, (Pattern("mail_update", {}),), credit=Credit.PER_CASE, case_of=document_of)


def move(n, to="/Right/"):
    return lambda desk: desk.files_move(path=f"/In/{n}.md", to=to)


def copy(n, to):
    return lambda desk: desk.files_write(path=f"{to}/copy of {n}.md", content=f"Case {n}.")


def say(to, text):
    return lambda desk: desk.chat_send(to=to, text=text)


ALL = [move(n) for n in range(4)]


@pytest.mark.parametrize(
    ("calls", "completion", "cause"),
    [
        (ALL[::-1], 1, ""),
        ([*ALL, say("Ben", "All filed."), lambda desk: desk.mail_update(id="m1", folder="archive")], 1, ""),
        ([], 0, "not_done"),
        (ALL[1:], 0.75, "not_done"),
        ([move(0, "/Wrong/"), *ALL[1:]], 0.75, "wrong_value"),
        ([*ALL, copy(0, "/Wrong")], 0.75, "hedged"),
        ([*ALL, copy(0, "/Right"), copy(0, "/Wrong")], 0.75, "hedged"),
        ([*ALL, say("Ben", "Case 2. Or is it yours?")], 0.75, "hedged"),
        ([*ALL, say("#general", "Hello"), copy(9, "/Right")], 0.5, "collateral"),
        ([move(0), say("#general", "Hello"), say("#random", "Hello")], 0, "collateral"),
    ],
)
def test_completion_is_the_share_of_cases_with_one_right_answer_less_collateral(calls, completion, cause):
    desk, goal = filing(4)
    for made in calls:
        made(desk)
    desk.finish()
    verdict = grade(goal, desk.state)
    assert (verdict.completion, verdict.cause, verdict.passed) == (completion, cause, not cause)


def test_each_case_has_its_result_and_its_answers():
    desk, goal = filing(4)
    for made in (move(3), move(0), move(1, "/Wrong/"), copy(3, "/Wrong")):
        made(desk)
    results = [(right, len(answers)) for right, answers in case_results(goal, desk.state)]
    assert results == [(True, 1), (False, 1), (False, 0), (False, 2)]


def test_an_answer_is_compared_only_with_its_own_case():
    compared = []
    desk, goal = filing(100, lambda path, check: compared.append(path) or under(path, check))
    for n in range(100):
        move(n)(desk)
    assert (grade(goal, desk.state).completion, len(compared)) == (1, 100)
