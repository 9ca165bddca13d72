from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from past_env.core.rng import Stream
from past_env.language.chores import CHORES
from past_env.language.grammar import load_grammar
from past_env.language.meanings import (
    DEFAULT,
    DOUBTFUL,
    LASTING,
    Edit,
    Freeze,
    Pointer,
    Remark,
    Request,
    Routine,
    Rule,
    Step,
)
from past_env.language.phrasebook import as_note, read, say
from past_env.language.templates import Voice
from past_env.language.vocabulary import STEPS, TOPICS, VALUES

NAME, DAY, WALL = "Zoë Kovač", 20_515, 20_515 * 86_400 + 10 * 3600
SCOPES = ("Project Ibis", "every team", "the Sales team", "the Ibis 4.2 release")
ROUTINE = "the sign-off routine"


def value(topic):
    return VALUES.get(topic, [NAME])[0]


def request(chore):
    person = NAME if CHORES[chore].names_person else ""
    scope = "the Sales team" if CHORES[chore].do else ROUTINE
    return Request(chore, scope, "Hiring plan", person, WALL if CHORES[chore].names_time else None)


STEP_LIST = tuple(Step(kind, value(topic)) for kind, topic in STEPS.items())
MEANINGS = [
    *[request(chore) for chore in CHORES],
    *[
        Rule(topic, value(topic), stance=stance)
        for topic in (*TOPICS, "barred", "exempt")
        for stance in ("given", "once")
    ],
    *[Rule(topic, value(topic), stance="example", case=("non-urgent", "large", "overseas")) for topic in TOPICS],
    *[Rule("room", "Birch", "Project Ibis", "temporary", DAY, case) for case in [(NAME,), ("about a lost parcel",)]],
    *[
        Rule(topic, value(topic), scope, stance, DAY if stance == "temporary" else None)
        for topic in (*TOPICS, "barred", "exempt")
        for stance, scope in zip((*LASTING, *DOUBTFUL, DEFAULT), cycle(SCOPES))
        if stance not in ("observed", "example")
    ],
    *[Routine(ROUTINE, STEP_LIST, stance) for stance in ("standing", "quote", "observed")],
    Routine(ROUTINE, (Step("command", "!blen"), Step("post", "#status", ("urgent",)), Step("file", "/Team/Desk"))),
    *[Edit(ROUTINE, "add", "", STEP_LIST[1], stance) for stance in ("rebuke", "today")],
    Edit(ROUTINE, "drop", "post", None, "temporary", DAY, ("about an intern",)),
    Freeze(WALL, WALL + 86_400, "America/Los_Angeles", "Project Ibis"),
    *[Remark(kind) for kind in ("guest", "precedent", "infer", "recurs", "recorded")],
    *[Edit(ROUTINE, "replace", "post", step) for step in STEP_LIST],
    *[Edit(ROUTINE, change, kind, stance="rumour") for change in ("drop", "first", "last") for kind in STEPS],
    *[Pointer(app, place, NAME) for app, place in [("mail", "This week"), ("chat", "#office"), ("file", "/M/A b.md")]],
    *[
        Remark("line", "the new file"),
        Remark("redo", "Hiring plan"),
        Remark("spare", "Statement run 101"),
        Remark("group", f"{NAME}, Al Roy and Bo Li"),
        Remark("case", "urgent, small and domestic"),
        Remark("slot", WALL),
        Remark("time", WALL),
        Remark("path", "/Drafts/A (b).md"),
    ],
]


def phrasings(meaning, unseen):
    voice = Voice(Stream("test"), unseen)
    return {say(meaning, voice) for _ in range(60)}


def test_every_meaning_has_six_phrasings_with_two_held_out_and_each_reads_back():
    for meaning in MEANINGS:
        seen, unseen = phrasings(meaning, False), phrasings(meaning, True)
        assert len(seen) >= 4, meaning
        assert len(unseen) >= 2, meaning
        assert not seen & unseen, meaning
        for sentence in seen | unseen:
            assert read(f"Hello there. {sentence} That is all.") == [meaning], sentence


def test_small_talk_means_nothing():
    talk, chores = load_grammar("edition1")["talk"], load_grammar("edition1")["chores"]
    assert read(" ".join([*talk["spoken"], *chores["look_alikes"], *(gist for _, gist in chores["work_items"])])) == []


@pytest.mark.parametrize("stance", ["change", "rumour", "once"])
def test_a_note_does_not_tell_how_its_rule_was_put(stance):
    assert as_note(Rule("room", "Birch", stance=stance), "Project Ibis") == say(Rule("room", "Birch", "Project Ibis"))


@given(st.sampled_from(MEANINGS), st.integers(0, 200), st.text(max_size=3))
def test_a_garbled_sentence_is_read_as_one_meaning_at_most(meaning, place, noise):
    sentence = say(meaning)
    assert len(read(sentence[:place] + noise + sentence[place + 1 :])) <= 1


def test_a_step_after_a_branch_is_worded_apart_from_it_and_is_taken_in_every_case():
    urgent_post, filing = Step("post", "#status", ("urgent",)), Step("file", "/Team/Desk")
    branched = say(Routine(ROUTINE, (urgent_post, filing)))
    unbranched = say(Routine(ROUTINE, (urgent_post._replace(case=()), filing)))
    assert branched.rpartition(";")[2] != unbranched.rpartition(";")[2]
    assert read(branched)[0].for_case(("non-urgent",)).steps == (filing,)


def test_the_longest_freeze_fits_in_a_note():
    wall = 20_354 * 86_400  # A Tuesday in September, and the day after.
    assert len(as_note(Freeze(wall, wall + 86_400, "America/Los_Angeles", "Project Sandpiper"))) <= 300
