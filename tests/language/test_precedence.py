from itertools import permutations

from past_env.language.chores import Draft
from past_env.language.meanings import DEFAULT, Request, Rule
from past_env.language.phrasebook import read, say
from past_env.language.precedence import values_for, winning_values

SCOPE, TODAY = "Project Ibis", 20_515
STRONGEST_FIRST = [
    Rule("room", "Aspen", stance="once"),
    Rule("room", "Birch", SCOPE, "temporary", TODAY),
    Rule("room", "Cedar", SCOPE),
    Rule("room", "Maple", "every project"),
    Rule("room", "Rowan", SCOPE, DEFAULT),
]


def booking_values(known, today=TODAY):
    return values_for(Draft(Request("book", SCOPE, "Hiring plan")), known, today, "UTC")


def test_the_strongest_rule_wins_in_whatever_order_they_come():
    for start, strongest in enumerate(STRONGEST_FIRST):
        for rules in permutations(STRONGEST_FIRST[start:]):
            assert winning_values(rules, SCOPE) == {"room": strongest.value}


def test_an_exception_counts_on_its_last_day_and_not_after():
    known = STRONGEST_FIRST[1:]
    assert [booking_values(known, day)["room"] for day in (TODAY, TODAY + 1)] == ["Birch", "Cedar"]


def test_a_rule_for_another_scope_does_not_count():
    assert booking_values([Rule("room", "Birch", "Project Heron")]) == {}


def test_a_change_of_who_is_copied_replaces_the_earlier_person():
    text = f"{say(Rule('copy', 'Al Roy', SCOPE))} {say(Rule('copy', 'Bo Li', SCOPE, 'change'))}"
    assert booking_values(read(text)) == {"copy": "Bo Li"}
