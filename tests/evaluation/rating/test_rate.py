"""`rate`: its search against simulated agents whose rating is known, and the command."""

import json
from math import exp
from random import Random

import pytest

from past_env.cli import main
from past_env.evaluation.rating.search import search

ROUNDS = 5


def best(level, draw):
    """Like `reference`, it gains less than 0.2 at the highest levels: here from level 8."""
    return 0.74 - 0.07 * level


def searched(rating, seed=0, width=1.0, noise=0.04):
    random = Random(seed)
    return search(
        lambda level, draw: best(level, draw) / (1 + exp((level - rating) / width)) + random.gauss(0, noise),
        best,
        ROUNDS,
    )


def test_the_interval_covers_the_true_rating_in_fewer_rounds_than_a_sweep():
    cases = [(1.3 + seed % 10 / 2, seed, (0.5, 1, 2)[seed % 3]) for seed in range(100)]
    found = [(case[0], searched(*case)) for case in cases]
    assert sum(one.rating.low <= true <= one.rating.high for true, one in found) >= 90
    assert sum(abs(one.rating.level - true) < 0.5 for true, one in found) >= 70
    assert max(len(one.rounds) for _, one in found) <= ROUNDS


def test_an_agent_off_the_scale_is_below_1_or_above_the_last_usable_level():
    weak, strong = searched(-9), searched(30)
    assert [weak.in_words(level) for level in weak.rating] == ["below 1"] * 3
    assert [played.level for played in weak.rounds] == [3, 1]
    assert (strong.in_words(strong.rating.level), strong.top) == ("above 7", 7)
    assert min(played.reference_gain for played in strong.rounds) >= 0.2


def test_one_hard_draw_does_not_close_a_level_that_has_served():
    found = search(lambda level, draw: 0.22, lambda level, draw: 0.1 if draw == 1 else 0.5, ROUNDS)
    assert (found.top, [played.level for played in found.rounds[:2]]) == (10, [3, 3])


def test_nothing_is_rated_where_reference_never_gains():
    with pytest.raises(ValueError, match="even at level 1"):
        search(None, lambda level, draw: 0.19, ROUNDS)


def test_the_command_puts_forgetful_below_1(capsys):
    small = ["--family", "filing", "--env-arg", "sessions=3", "--env-arg", "cases=20"]
    assert main(["rate", "--agent", "forgetful", *small, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rating"], found["warnings"]) == ("below 1", [])
    assert found["sessions"] == 3 * len(found["rounds"])
    assert main(["rate", "--agent", "forgetful", *small]) == 0
    assert "The rating of forgetful is below 1" in capsys.readouterr().out


def test_a_round_of_few_cases_gets_a_warning(capsys):
    tiny = ["--family", "claims", "--rounds", "1", "--env-arg", "sessions=2", "--env-arg", "cases=4"]
    assert main(["rate", "--agent", "forgetful", *tiny]) == 0
    assert "only 4 probe cases" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--env-arg", "level=2"], "takes no 'level'"),
        (["--env-arg", "sessions=1"], "no probe"),
        (["--env-arg", "rules=9"], "at most 3 rules"),
        (["--family", "preference"], "apprentice family"),
    ],
)
def test_a_mistake_is_refused_before_any_play(capsys, arguments, words):
    assert main(["rate", "--agent", "forgetful", *arguments]) == 2
    assert words in capsys.readouterr().err
