"""The one way to define a family, and the two tables that define a chore."""

import pickle
import pkgutil
from importlib import import_module

import pytest
from pydantic import Field

from past_env import families
from past_env.core.errors import UsageError
from past_env.families.everyday import everyday_family
from past_env.language.chores import CHORES
from past_env.tasks.chores import RECIPES
from past_env.tasks.family import Family, FamilyOptions, build_chain, family
from past_env.tasks.fixtures import ChoreSpec

BOOKING = ChoreSpec("book", "Project Ibis", ("room",))


class Rounds(FamilyOptions):
    rounds: int = Field(2, ge=1, le=9)

    def applied_to(self, family):
        return family._replace(stores=("memory",) if self.rounds > 1 else ())


@family("custom", options=Rounds)
def repeated_post(chain, options):
    """Does it repeat?

    Each round is one post.
    """
    for _ in range(options.rounds):
        chain.add_chore("near", "post", "Project Ibis", channel="#status")


def test_a_family_is_named_after_its_function_and_defining_it_registers_nothing():
    assert (repeated_post.name, repeated_post.question) == ("repeated-post", "Does it repeat?")
    assert "repeated-post" not in families.known_families()
    assert pickle.loads(pickle.dumps(repeated_post)) == repeated_post


def test_options_reach_the_function_and_may_change_the_family():
    chains = [build_chain(repeated_post.with_options({"rounds": rounds}), 0) for rounds in (None, 1, "3")]
    assert [(len(chain.sessions), chain.stores) for chain in chains] == [(2, ("memory",)), (1, ()), (3, ("memory",))]


@pytest.mark.parametrize(
    ("chosen", "keywords"),
    [(repeated_post, {"rounds": 10}), (repeated_post, {"round": 1}), (everyday_family(None), {"rounds": 1})],
)
def test_a_bad_option_is_named(chosen, keywords):
    with pytest.raises(UsageError, match="round"):
        chosen.with_options(keywords)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda chain: chain.add("correct", chain.session(BOOKING), []), "Unknown role 'correct'"),
        (lambda chain: chain.probe("teach", BOOKING, []), "Choose from: near, far"),
        (lambda chain: chain.session(BOOKING._replace(chore="boook")), "Did you mean 'book'"),
        (lambda chain: chain.session(BOOKING._replace(topics=("rooms",))), "Did you mean 'room'"),
        (lambda chain: chain.rule("rooms"), "Did you mean 'room'"),
    ],
)
def test_a_wrong_role_chore_or_topic_is_named(mistake, said):
    with pytest.raises(UsageError, match=said):
        build_chain(repeated_post._replace(write=lambda chain, _: mistake(chain)), 0)


def test_every_family_that_is_defined_in_the_package_is_in_the_catalogue():
    modules = [import_module(found.name) for found in pkgutil.walk_packages(families.__path__, "past_env.families.")]
    defined = {value.name for module in modules for value in vars(module).values() if isinstance(value, Family)}
    assert defined == {name for name, found in families.known_families().items() if not found.source}


def test_the_two_tables_of_chores_agree():
    assert RECIPES.keys() == CHORES.keys()
    for name, chore in CHORES.items():
        assert (chore.do is None) == (RECIPES[name].expect is None), name
        assert bool(chore.code_goes_in) == ("code" in chore.topics), name
