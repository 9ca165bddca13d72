"""A fact or a chore is read only once it is registered, and then wherever its family's file keeps it."""

from functools import lru_cache

import pytest

import past_env
from past_env.core.system.loading import load_module
from past_env.families import known_families
from past_env.language import lexicon
from past_env.language.meanings import Rule
from past_env.language.phrasebook import read


@pytest.fixture(autouse=True)
def own_families_are_removed():
    before = {*known_families()}
    yield
    for name in known_families().keys() - before:
        del known_families()[name]


def test_an_unregistered_fact_or_chore_changes_no_parse():
    fact = past_env.Fact("The colour of the week is {value}.")
    chore = past_env.Chore("Paint the {thing} for me.", solve=print)
    assert read("The colour of the week is teal.") == []
    assert lexicon.chore_in("Paint the door for me.") is None

    lexicon.register(fact)
    lexicon.register(chore)
    assert read("The colour of the week is teal.") == [Rule(fact.topic, "teal")]
    assert lexicon.chore_in("Paint the door for me.") == (chore, {"thing": "door"})


def test_a_loose_fact_keeps_its_own_sentences_and_leaves_those_of_the_second_edition(monkeypatch):
    monkeypatch.setattr(lexicon, "_facts", {})
    monkeypatch.setattr(lexicon, "_unsearched", [])
    monkeypatch.setattr(lexicon, "_fact_in", lru_cache(lexicon._fact_in.__wrapped__))
    fact = past_env.Fact("You will need to {value}.", values=["knock", "label the mail teal"])
    lexicon.register(fact)
    assert read("You will need to label the mail teal.") == [Rule(fact.topic, "label the mail teal")]
    assert read("You will need to whistle.") == [Rule(fact.topic, "whistle")]
    assert read("You will need to label the mail red.") == [Rule("label", "red", stance="given")]


def test_a_fact_that_is_made_while_the_chain_is_written_is_read():
    @past_env.register_family()
    def made_inside(author):
        fact = past_env.Fact("{scope} gets {value} min, tops.", topic="length")
        project, length = author.projects[0], author.hidden.pick(author.values("length"))
        author.chore("teach", "book", project, author.say(fact, scope=project, value=length), length=length)
        author.chore("near", "book", project, length=length)

    assert past_env.bench(family="made-inside", seeds=2)["overall"]["pass_on"] == 1


WORDING = """
import past_env

class Wording:
    BY_TOPIC = {"room": [past_env.Fact("Only {value} will do for {scope}.", topic="room")]}
"""
FAMILY = """
import past_env
import scattered_wording

def make(length_fact):
    @past_env.register_family("memory")
    def scattered(author):
        project = author.projects[0]
        facts = (length_fact, scattered_wording.Wording.BY_TOPIC["room"][0], BELOW)
        rules = {fact.topic: author.hidden.pick(author.values(fact.topic)) for fact in facts}
        said = " ".join(author.say(fact, scope=project, value=rules[fact.topic]) for fact in facts)
        author.chore("teach", "book", project, said, **rules)
        author.chore("near", "book", project, **rules)

make(past_env.Fact("Allow {value} min a time for {scope}.", topic="length"))
BELOW = past_env.Fact("Nudge me {value} min ahead for {scope}.", topic="reminder")
"""


def test_an_agent_in_another_process_reads_facts_from_a_closure_another_file_and_below_the_family(tmp_path):
    (tmp_path / "scattered_wording.py").write_text(WORDING)
    (tmp_path / "scattered.py").write_text(FAMILY)
    load_module(str(tmp_path / "scattered.py"))
    assert past_env.bench(family="scattered", seeds=1, isolate=True)["overall"]["pass_on"] == 1
