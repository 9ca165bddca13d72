"""The generator of the apprentice suite, as arrays."""

import re
from hashlib import sha256
from itertools import pairwise

import numpy as np
import pytest

from past_env.core.errors import UsageError
from past_env.families.apprentice import generator
from past_env.families.apprentice.dials import FAMILIES, MAX_LEVEL
from past_env.families.apprentice.generator import UNTOLD, decide, make_recipe
from past_env.families.apprentice.policy import ANY, SIZES

from support import ROOT


def chain(recipe, seeds, variant=0):
    sessions = [generator.first_session(recipe, seeds, variant)]
    while len(sessions) < recipe.dials.sessions:
        sessions.append(generator.next_session(recipe, sessions[-1]))
    return sessions


def arrays(session):
    return session.cases, session.right, session.wanted, session.drifted, *session.policy


def test_a_seed_gives_the_same_bytes_everywhere():
    found = sha256()
    for family, split in zip(FAMILIES, ("train", "ood", "ood", "test"), strict=True):
        for session in chain(make_recipe(family, split, level=7, sessions=4, drift=1), [0, 2**64 - 1]):
            found.update(repr([array.tolist() for array in arrays(session)]).encode())
    assert found.hexdigest()[:16] == "e40ceec1da612f4e"


@pytest.mark.parametrize("family", ["claims", "invitations"])
def test_a_chain_is_the_same_alone_and_in_a_batch(family):
    recipe = make_recipe(family, level=5, sessions=5, drift=0.7)
    for together, alone in zip(chain(recipe, range(40)), chain(recipe, [17]), strict=True):
        for many, one in zip(arrays(together), arrays(alone), strict=True):
            assert np.array_equal(many[17], one[0])


@pytest.mark.parametrize("family", FAMILIES)
def test_variants_have_the_same_cases_and_other_answers(family):
    recipe = make_recipe(family, level=4, sessions=3)
    for one, other in zip(chain(recipe, range(8)), chain(recipe, range(8), variant=1), strict=True):
        assert np.array_equal(one.cases, other.cases)
        assert (one.right != other.right).any(axis=1).all()


@pytest.mark.parametrize("split", ["train", "ood"])
@pytest.mark.parametrize("level", [1, 3, 5, MAX_LEVEL])
@pytest.mark.parametrize("family", ["claims", "invitations"])
def test_every_term_matters_also_after_drift(family, level, split):
    recipe = make_recipe(family, split, level=level, sessions=3, drift=1)
    session = chain(recipe, range(4))[-1]
    cases = generator.draw_cases(recipe, session.public[:1], 1000 if recipe.is_taste else 8000)
    right = decide(recipe, session.policy, cases)
    for term in range(session.policy.allowed.shape[1]):
        allowed = session.policy.allowed.copy()
        allowed[:, term] = 0
        changed = (decide(recipe, session.policy._replace(allowed=allowed), cases) != right).any(axis=1)
        assert np.array_equal(changed, session.policy.allowed[:, term].any(axis=1))


@pytest.mark.parametrize("family", ["filing", "bookings"])
def test_chance_is_what_the_best_guess_earns_over_many_hidden_policies(family):
    recipe = make_recipe(family, level=1)
    many = generator.first_session(recipe, range(3000))
    session = generator.first_session(recipe, [0])
    answers = decide(recipe, many.policy, session.cases)
    best = np.mean([np.bincount(column).max() / len(column) for column in answers.T])
    assert generator.chance(recipe, session)[0] == pytest.approx(best, abs=0.025)
    assert best < 0.36


@pytest.mark.parametrize("family", ["claims", "bookings"])
def test_ood_conditions_have_shapes_that_training_never_has(family):
    def shapes(split):
        allowed = chain(make_recipe(family, split, level=5, sessions=2, drift=1), range(60))[-1].policy.allowed
        wide = [place for place in range(allowed.shape[2]) if SIZES[place] > 2]
        return {(place, bits) for place in wide for bits in np.unique(allowed[..., place]) if 0 < bits < ANY[place]}

    assert shapes("ood")
    assert not shapes("ood") & (shapes("train") | shapes("ood-phrasing"))


@pytest.mark.parametrize("family", ["claims", "bookings"])
def test_drift_moves_drops_adds_and_brings_back(family):
    sessions = chain(make_recipe(family, drift=0.8, sessions=6), range(30))
    ways = set()
    for before, after in pairwise(sessions):
        for index in range(30):
            old, new = before.policy.allowed[index], after.policy.allowed[index]
            assert after.drifted[index] == (old != new).any()
            assert (old != new).any(axis=1).sum() <= 1
            if after.drifted[index] and np.array_equal(new, before.former.allowed[index]):
                ways.add("back")
            elif after.drifted[index]:
                ways.add(int(new.any(axis=1).sum() - old.any(axis=1).sum()))
    assert ways == {"back", -1, 0, 1}


def test_overrides_change_the_feedback_and_not_the_grade():
    recipe = make_recipe("claims", overrides=0.2)
    session = generator.first_session(recipe, range(100))
    assert generator.completion(session, session.right).min() == 1
    assert generator.feedback(recipe, session, session.right).verdicts.mean() == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("kind", "told"), [("corrections", 2), ("verdicts", 1), ("count", 0)])
def test_each_kind_of_feedback_tells_only_its_part(kind, told):
    recipe = make_recipe("bookings", level=2, feedback=kind)
    session = generator.first_session(recipe, [0])
    answers = session.right.copy()
    answers[0, :2] = UNTOLD
    corrections, verdicts, agreed = generator.feedback(recipe, session, answers)
    assert agreed.tolist() == [10]
    assert verdicts.tolist() == [[0, 0] + [1] * 10 if told else [UNTOLD] * 12]
    assert corrections.tolist() == (session.right.tolist() if told == 2 else [[UNTOLD] * 12])


def test_every_level_of_every_family_has_dials_that_fit():
    levels = range(1, MAX_LEVEL + 1)
    assert [make_recipe(family, level=level).dials.level for family in FAMILIES for level in levels] == [*levels] * 4


@pytest.mark.parametrize(
    ("family", "dials", "message"),
    [
        ("claims", {"level": 11}, "'level'"),
        ("claims", {"sessions": 1001}, "'sessions'"),
        ("claims", {"cases": True}, "'cases'"),
        ("claims", {"drift": float("nan")}, "'drift'"),
        ("claims", {"feedback": "praise"}, "'feedback'"),
        ("claims", {"rule": 3}, "Did you mean 'rules'"),
        ("claims", {"rules": 20}, "at most 12 rules"),
        ("bookings", {"weights": 12}, "between 2 and 11"),
        ("bookings", {"weights": 2, "interactions": 2}, "at most 1"),
    ],
)
def test_bad_dials_are_refused_by_name(family, dials, message):
    with pytest.raises(UsageError, match=message):
        make_recipe(family, **dials)


def test_the_manual_gives_the_levels_as_they_are():
    page = (ROOT / "docs/apprentice.md").read_text("utf-8")
    tables = re.findall(r"^\| level \| (.*) \|\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    for family, (heading, rows) in zip(("claims", "bookings"), tables, strict=True):
        for level, row in enumerate(rows.splitlines(), 1):
            shown = dict(zip(heading.split(" | "), row.strip("| ").split(" | ")[1:], strict=True))
            assert (
                make_recipe(family, **shown).dials.model_copy(update={"level": level})
                == make_recipe(family, level=level).dials
            )
