"""The grammar's notation, and the text of the second edition."""

import re

import pytest

from past_env.core.records import EMPTY_STORE
from past_env.core.rng import Stream
from past_env.families import FAMILIES, build_chain
from past_env.language.chores import CHORES
from past_env.language.grammar import Grammar, load_grammar
from past_env.language.grammar.phrasings import GrammarTemplates
from past_env.language.meanings import Edit, Pointer, Remark, Request, Rule, Step
from past_env.language.phrasebook import phrasebook, read, say
from past_env.language.templates import Voice
from past_env.tasks.background.projects import project_facts
from past_env.tasks.writer import Writer
from tests.language.test_phrasebook import DAY, MEANINGS, NAME, ROUTINE, WALL

GRAMMAR = load_grammar("edition2")
FURTHER_MEANINGS = [
    Rule("exempt", "Ambrel, Dunlow and Hensell", stance="given"),
    Remark("case", "about a lost parcel"),
    Remark("closed", ROUTINE),
    Remark("catch up", WALL),
    *(Remark(kind, "Hiring plan") for kind in ("yes", "no", "viewer", "editor")),
    Edit(ROUTINE, "replace", "post", Step("share", NAME), "temporary", DAY, ("about Ambrel",)),
]


def phrasings(meaning, unseen, count=12, used=None, speaker=""):
    stream = Stream("test", repr(meaning))
    voices = [
        Voice(stream, unseen, "edition2", n % 2 == 0, speaker, set() if used is None else used) for n in range(count)
    ]
    return {say(meaning, voice) for voice in voices}


def expansions(line, casual=False, **lists):
    grammar, stream = Grammar("edition2"), Stream("test")
    grammar["words"] = lists
    return {grammar.expand(line, stream.random, casual) for _ in range(100)}


def test_choices_nest_and_may_be_empty_and_leave_slots_open():
    assert expansions("[a|[b|c] d|]{x} | y") == {"a{x} | y", "b d{x} | y", "c d{x} | y", "{x} | y"}


def test_a_choice_can_go_by_the_speaker_or_come_from_a_list():
    assert expansions("[I have~I've] @fruit.", fruit=("figs", "[a|one] pear")) == {
        *("I have figs.", "I have a pear.", "I have one pear.")
    }
    assert expansions("[I have~I've]", casual=True) == {"I've"}


def test_a_choice_that_is_never_closed_is_refused():
    with pytest.raises(ValueError, match="never closed"):
        expansions("[a|b")


def test_every_line_reads_back_as_what_was_meant_and_held_out_lines_stay_apart():
    used = {False: set(), True: set()}
    for meaning in (*MEANINGS, *FURTHER_MEANINGS):
        for unseen, lines in used.items():
            for sentence in phrasings(meaning, unseen, used=(said := set())):
                assert read(f"Hello there. {sentence} That is all.") == [meaning], sentence
            lines |= said
    assert not used[False] & used[True]
    tables = [table for table in phrasebook("edition2") if isinstance(table, GrammarTemplates)]
    keys = [(key, lines) for table in tables for key, lines in table.phrasings.items() if key != "own file"]
    assert [key for key, lines in keys if not used[False] & {*lines} or not used[True] & {*lines}] == []


def test_no_wording_has_a_wrong_article_or_a_doubled_word():
    stream = Stream("test")
    lines = [line for name in ("requests", "statements", "remarks", "talk") for line in texts_in(GRAMMAR[name])]
    texts = {GRAMMAR.expand(line, stream.random, n % 2 == 0) for line in lines for n in range(20)}
    wrong = re.compile(r"\b(a (?!one)[aeio]|an [^aeiouh{]|(\w+) \2\b)|  | [,.]", re.IGNORECASE)
    assert [text for text in texts if wrong.search(text)] == []


def test_small_talk_follows_what_the_user_asks_and_is_led_into():
    cast = build_chain(FAMILIES["preference"], 0, edition=2).cast
    name = cast.peers[0].first_name
    talk = ["We won.", "I'm tired.", f"{name}'s cat is back."]
    business, after = Writer(cast, Stream("test")).message("Do it.", talk, "").split("\n")
    assert business == "Do it."
    assert re.fullmatch(rf"[A-Z][\w ,]+ we won\. [A-Z][\w ,]+ I'm tired\. [A-Z][\w ,]+ {name}'s cat is back\.", after)


def test_users_point_to_their_own_memo_without_naming_themselves():
    for sentence in phrasings(Pointer("file", "/Memos/A b.md", NAME), False, speaker=NAME):
        assert NAME not in sentence
        assert read(sentence) == [Pointer("file", "/Memos/A b.md", "")]


def test_a_list_of_earlier_sessions_shows_the_scope_and_the_title_of_each():
    scope, title, person = "the Kingfisher 8.3 release", "Range rationalisation", "Olufunmilayo Radhakrishnan"
    for chore, kind in CHORES.items():
        request = Request(chore, scope, title, person, WALL if kind.names_time else None)
        for sentence in phrasings(request, False) | phrasings(request, True):
            assert scope in sentence[:199], sentence


@pytest.mark.parametrize("family", ["change-freeze", "exception-desk", "waiver"])
def test_the_notes_that_a_chain_starts_with_are_within_the_limit(family):
    stores = [build_chain(FAMILIES[family], seed, edition=2).seeded_store.added_to(EMPTY_STORE) for seed in range(20)]
    assert 200 < max(len(note) for store in stores for note in store.notes.values()) <= 300


def texts_in(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from texts_in(item)


def test_all_other_text_can_be_filled_in_and_means_nothing():
    cast = build_chain(FAMILIES["preference"], 0, edition=2).cast
    writer = Writer(cast, Stream("test"))
    given = dict.fromkeys(
        ("title", "text", "name", "first", "to", "role", "team", "other", "quoted", "stutter"), "Something"
    )
    for name in ("talk", "people", "chores", "projects", "mail", "chat", "calendar", "files", "judgment"):
        for line in texts_in(GRAMMAR[name] | {"robots": ()}):
            text = writer.write((line,), **project_facts(cast)[0], **given)
            assert read(text) == [], text
            assert not re.search(r"[\[\]{}~\\]|\b(a [aeio]|an [^aeiouh])", text.replace("a one", "")), text


def test_a_request_can_mean_only_the_record_that_was_planted_for_it():
    chores = GRAMMAR["chores"]
    titles = [title.casefold() for title, _ in chores["work_items"]]
    assert [title for title in titles if sum(title in other for other in titles) > 1] == []
    headings = [
        row[1] for row in (*GRAMMAR["mail"]["threads"], *GRAMMAR["files"]["always"], *GRAMMAR["files"]["others"])
    ]
    headings += [row[0] for row in GRAMMAR["calendar"]["meetings"]]
    assert [heading for heading in headings if any(title in heading.casefold() for title in titles)] == []
    assert not {*headings} & {*texts_in(chores["subjects"])}


def test_every_value_of_the_first_edition_is_kept_and_every_folder_holds_one_file():
    first = load_grammar("edition1").topic_values
    for topic, values in GRAMMAR.topic_values.items():
        assert values[: len(first[topic])] == first[topic]
        assert len({*values}) == len(values) >= 2 * len(first[topic])
    folders = [path.rpartition("/")[0] for _, path, _ in GRAMMAR["files"]["always"]]
    assert [folders.count(folder) for folder in GRAMMAR.topic_values["folder"]] == [1] * 18
