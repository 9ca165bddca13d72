import re
from collections import Counter

import pytest

from past_env.core import clock
from past_env.core.errors import UsageError
from past_env.families import FAMILIES, list_families, write_script
from past_env.families.background import tables
from past_env.families.matters import MATTERS
from past_env.families.pairings import is_held_out
from past_env.families.story import SPLITS
from past_env.language.meanings import Edit, Request, Rule
from past_env.language.phrasebook import read, sentences, understand
from past_env.language.vocabulary import CODES, ROOMS

MIGRATION = FAMILIES["rule-migration"]


def everything_said(script):
    for session in script.sessions:
        yield from (session.request, *session.corrections)
        yield from (mail.body for mail in session.planted.mail)
        yield from (message.text for message in session.planted.chat)
        yield from (file.content for _, file in session.planted.files)


def test_the_update_chains_have_the_sessions_of_the_protocol():
    scripts = [write_script(FAMILIES[name], 0, controls=True) for name in list_families("update")]
    assert [len(script.sessions) for script in scripts] == [7, 7, 8, 8, 7, 7, 7]
    for script in scripts:
        names = " ".join(session.control or session.role for session in script.sessions)
        assert re.fullmatch("teach update (near ){1,2}far shortcut no-store stale", names)
        assert sorted(session.now for session in script.sessions) == [session.now for session in script.sessions]


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_controls_and_world_size_leave_the_story_as_it_is(family):
    plain = write_script(family, 3).sessions
    assert write_script(family, 3, controls=True, size=3).sessions[: len(plain)] == plain


@pytest.mark.parametrize("size", [1, 10])
def test_a_world_has_the_size_asked_for(size):
    script = write_script(MIGRATION, 0, size=size)
    counts = [len(table.rows) for table in tables(script, script.sessions[2])] + [len(script.cast.world.people)]
    assert counts == pytest.approx([size * count for count in (30, 25, 25, 40, 18)], rel=0.16)


@pytest.mark.parametrize("locale", [None, "de_DE", "ja_JP", "pl_PL"])
def test_a_cast_has_namesakes_outsiders_and_only_example_addresses(locale):
    for seed in range(20):
        cast = write_script(MIGRATION, seed, locale=locale).cast
        people = cast.world.people.values()
        assert len({person.name for person in people}) == len(people) == 19
        assert max(Counter(person.first_name for person in people).values()) == 2
        assert all(person.address.endswith(".example") for person in people)
        assert all(person.domain != cast.world.user.domain for person in cast.outsiders)


def test_an_unknown_locale_is_named():
    with pytest.raises(UsageError, match="Unknown locale 'de_XX'"):
        write_script(MIGRATION, 0, locale="de_XX")


def test_the_background_is_in_the_past_and_holds_no_answer_or_title():
    for seed in range(10):
        script = write_script(MIGRATION, seed)
        session = script.sessions[2]
        mail, calendar, files, chat = tables(script, session._replace(planted=type(session.planted)()))
        text = " ".join(text for table in (mail, calendar, files, chat) for text in table.texts.values())
        words = [*CODES, *(f"{room} room" for room in ROOMS), *(title for title, _ in MATTERS)]
        assert [word for word in words if word.casefold() in text] == []
        assert all(record.time < session.now for table in (mail, chat) for record in table.rows.values())


def test_a_meeting_that_is_asked_for_clashes_with_nothing():
    from past_env.apps.recurrence import starts

    checked = 0
    for seed in range(60):
        script = write_script(MIGRATION, seed)
        for session in script.sessions:
            if (expect := session.goal.expects[0]).kind == "meeting":
                start, checked = expect.checks[0].value, checked + 1
                assert not any(starts(m, start, start + 3000) for m in tables(script, session)[1].rows.values())
    assert checked > 50


def test_no_probe_or_its_meeting_comes_near_the_end_of_an_exception():
    for seed in range(60):
        script = write_script(FAMILIES["expiring-exception"], seed, controls=True)
        ends = {m.until for text in everything_said(script) for m in read(text) if isinstance(m, Rule) and m.until}
        for session in script.sessions:
            today = clock.day_of(session.now, script.cast.world.zone)
            assert not any(today <= end <= session.planted.kept_free for end in ends if session.role != "teach")


@pytest.mark.parametrize("split", SPLITS)
def test_held_out_pairs_appear_in_their_splits_and_no_other(split):
    for family in FAMILIES.values():
        for seed in range(15):
            script = write_script(family, seed, split)
            meanings = [meaning for text in everything_said(script) for meaning in read(text)]
            topics = tuple(m.topic for m in meanings if isinstance(m, Rule))
            edited = [m.kind for m in meanings if isinstance(m, Edit) and m.stance != "rumour"]
            held = {
                "share" in edited if edited else is_held_out(topics, m.chore)
                for m in meanings
                if isinstance(m, Request)
            }
            assert held == {split in ("ood-pairing", "ood")}


def test_splits_share_no_instance_and_ood_phrasing_no_sentence():
    def said(split):
        texts = (text for seed in range(40) for text in everything_said(write_script(MIGRATION, seed, split)))
        return {sentence for text in texts for sentence in sentences(text) if understand(sentence)}

    assert said("train") & said("test")
    assert not said("train") & said("ood-phrasing")
    assert write_script(MIGRATION, 0, "train").cast != write_script(MIGRATION, 0, "test").cast
