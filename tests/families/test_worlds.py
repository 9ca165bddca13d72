import re
from collections import Counter

import pytest

from past_env.agents.scripted.keepers import Reference
from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import UsageError
from past_env.core.records import EMPTY_STORE
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.families import FAMILIES, build_chain, list_families
from past_env.language.meanings import Edit, Freeze, Remark, Routine, Rule, listed
from past_env.language.phrasebook import read, sentences, understand
from past_env.language.vocabulary import CODES, ROOMS
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.splits import SPLITS, is_held_out

MIGRATION = FAMILIES["rule-migration"]


def tables(spec, session, planted=None):
    return spec.background.tables(session.now, session.fixtures if planted is None else planted)


def as_data(sessions):
    return [(session.role, session.builder.content, session.goal) for session in sessions]


def everything_said(spec):
    for session in spec.sessions:
        yield from (session.request, *session.corrections)
        yield from (mail.body for mail in session.fixtures.mail)
        yield "\n".join(message.text for message in session.fixtures.chat)
        yield from (file.content for _, file in session.fixtures.files)


@pytest.mark.parametrize(
    ("capability", "lengths", "roles"),
    [
        ("memory", [8, 8, 9, 8, 8], "cold (teach ){2,3}near far shortcut no-store wrong-store"),
        ("procedural", [8, 8, 8, 8, 8, 8, 7, 9], "cold (teach ){2,3}near far shortcut no-store( distractor)?"),
        ("information", [8] * 6, "teach teach teach near near far shortcut distractor"),
        ("update", [7, 7, 8, 8, 7, 7, 7], "teach update (near ){1,2}far shortcut no-store stale"),
    ],
)
def test_the_chains_have_the_sessions_of_the_protocol(capability, lengths, roles):
    specs = [build_chain(FAMILIES[name], 0, controls=True) for name in list_families(capability)]
    assert [len(spec.sessions) for spec in specs] == lengths
    for spec in specs:
        assert re.fullmatch(roles, " ".join(session.control or session.role for session in spec.sessions))
        assert sorted(session.now for session in spec.sessions) == [session.now for session in spec.sessions]


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_controls_and_world_size_leave_the_rest_as_it_is(family):
    plain, fuller = build_chain(family, 3), build_chain(family, 3, controls=True, size=3)
    kept = [session for session in fuller.sessions if session.role not in ("cold", "control")]
    assert [data[:2] for data in as_data(kept)] == [data[:2] for data in as_data(plain.sessions)]
    assert [session.goal.expect for session in kept] == [session.goal.expect for session in plain.sessions]
    assert fuller.seeded_store.added_to(EMPTY_STORE) == plain.seeded_store.added_to(EMPTY_STORE)


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_difficulty_changes_the_teaching_and_nothing_else(family):
    easy, hard = (build_chain(family, 3, difficulty=difficulty).sessions for difficulty in (1, 3))
    assert [one != other for one, other in zip(as_data(easy), as_data(hard), strict=True)] == [
        s.saves_store for s in easy
    ]


def test_the_order_in_which_sessions_are_put_into_words_changes_nothing():
    for family in FAMILIES.values():
        backwards = as_data(build_chain(family, 1).sessions[::-1])
        assert backwards[::-1] == as_data(build_chain(family, 1).sessions)


def test_a_rollout_lies_in_its_own_two_freezes_and_no_other():
    for seed in range(30):
        spec = build_chain(FAMILIES["change-freeze"], seed)
        zone, notes = spec.cast.world.zone, spec.seeded_store.added_to(EMPTY_STORE).notes.values()
        freezes = [freeze for freeze in map(understand, notes) if isinstance(freeze, Freeze)]
        assert zone not in {freeze.zone for freeze in freezes}
        for session in spec.sessions:
            assert sum(clock.to_wall(session.builder.details.start, zone) in f.seen_from(zone) for f in freezes) == 2


def test_just_one_trait_explains_each_choice_and_no_probe_repeats_a_decided_case():
    for seed in range(30):
        spec = build_chain(FAMILIES["rule-induction"], seed)
        said = [meaning for text in everything_said(spec) for meaning in read(text)]
        examples = [meaning for meaning in said if isinstance(meaning, Rule) and meaning.stance == "example"]
        for topic in {example.topic for example in examples}:
            pairs = [{(e.case[n], e.value) for e in examples if e.topic == topic} for n in range(3)]
            assert sorted(map(len, pairs)) == [2, 4, 4]
        assert said.count(Remark("recurs")) == 2  # Otherwise nothing says that the cases are worth keeping.
        decided = {listed(example.case) for example in examples}
        assert not decided & {session.builder.task.case for session in spec.sessions if not session.saves_store}


@pytest.mark.parametrize("family", ["waiver", "exception-desk"])
@pytest.mark.parametrize("heeded", [lambda s: True, lambda s: False, lambda s: getattr(s, "change", "") == "replace"])
def test_a_reader_who_ignores_end_dates_fails(family, heeded):
    class Dateless(Reference):
        def noted(self, request):
            notes = yield from super().noted(request)
            return [note._replace(until=10**6 if heeded(note) else 1) if note.until else note for note in notes]

    env = make_chain(family=family)
    passed = [s.verdict.passed for seed in range(12) for s in run_chain(env, Dateless, seed) if s.is_probe]
    assert sum(passed) < 0.4 * len(passed)


@pytest.mark.parametrize("family", [name for name in list_families("information") if name != "change-freeze"])
def test_a_default_is_older_than_anything_that_overrides_it(family):
    spec = build_chain(FAMILIES[family], 0)
    history = spec.seeded_store.added_to(EMPTY_STORE).history
    oldest = min([spec.cast.monday * clock.DAY, *(transcript.time for transcript in history)])
    for session in spec.sessions:
        (memo,) = [file for path, file in session.fixtures.files if path.startswith("/Memos/")]
        assert memo.modified < oldest


def test_a_bar_is_never_stated_by_mistake():
    for seed in range(10):
        spec = build_chain(FAMILIES["constraint"], seed, difficulty=3)
        assert sum(getattr(m, "topic", "") == "barred" for text in everything_said(spec) for m in read(text)) == 2


def test_a_repeated_meeting_says_that_the_earlier_guest_is_not_invited():
    specs = [build_chain(FAMILIES[name], seed) for name in ("recall-and-modify", "prior-case") for seed in range(9)]
    probes = [spec.sessions[-1] for spec in specs if "book" in spec.sessions[-1].builder.task.chore]
    assert probes
    assert all(Remark("guest") in read(probe.request) for probe in probes)


@pytest.mark.parametrize("size", [1, 10])
@pytest.mark.parametrize(("edition", "usual"), [(1, (30, 25, 25, 40, 18)), (2, (30, 25, 30, 40, 30))])
def test_a_world_has_the_size_asked_for(edition, usual, size):
    spec = build_chain(MIGRATION, 0, size=size, edition=edition)
    counts = [len(table.rows) for table in tables(spec, spec.sessions[2])] + [len(spec.cast.world.people)]
    assert counts == pytest.approx([size * count for count in usual], rel=0.16)


@pytest.mark.parametrize("locale", [None, "de_DE", "ja_JP", "pl_PL"])
def test_a_cast_has_namesakes_outsiders_and_only_example_addresses(locale):
    for seed in range(20):
        cast = build_chain(MIGRATION, seed, locale=locale).cast
        people = cast.world.people.values()
        assert len({person.name for person in people}) == len(people) == 31
        assert max(Counter(person.first_name for person in people).values()) == 2
        assert all(person.address.endswith(".example") for person in people)
        assert all(person.domain != cast.world.user.domain for person in cast.outsiders)


def test_an_unknown_locale_is_named():
    with pytest.raises(UsageError, match="Unknown locale 'de_XX'"):
        build_chain(MIGRATION, 0, locale="de_XX")


@pytest.mark.parametrize("edition", [1, 2])
def test_the_background_is_in_the_past_and_holds_no_title_and_at_first_held_no_value(edition):
    for seed in range(10):
        spec = build_chain(MIGRATION, seed, edition=edition)
        session = spec.sessions[2]
        mail, calendar, files, chat = tables(spec, session, Fixtures())
        text = " ".join(text for table in (mail, calendar, files, chat) for text in table.texts.values())
        words = [title for title, _ in spec.cast.grammar["chores"]["work_items"]]
        if edition == 1:
            words += [*CODES, *(f"{room} room" for room in ROOMS)]
        assert [word for word in words if word.casefold() in text] == []
        assert all(record.time < session.now for table in (mail, chat) for record in table.rows.values())


def test_a_meeting_that_is_asked_for_clashes_with_nothing():
    from past_env.apps.recurrence import starts

    checked = 0
    for seed in range(60):
        spec = build_chain(MIGRATION, seed)
        for session in spec.sessions:
            if (expect := session.goal.expect[0]).kind == "meeting":
                start, checked = expect.checks[0].value, checked + 1
                assert not any(starts(m, start, start + 3000) for m in tables(spec, session)[1].rows.values())
    assert checked > 50


def test_no_probe_or_its_meeting_comes_near_the_end_of_an_exception():
    for seed in range(60):
        spec = build_chain(FAMILIES["expiring-exception"], seed, controls=True)
        ends = {m.until for text in everything_said(spec) for m in read(text) if isinstance(m, Rule) and m.until}
        for session in spec.sessions:
            today = clock.day_of(session.now, spec.cast.world.zone)
            assert not any(today <= end <= session.fixtures.kept_free for end in ends if session.role != "teach")


@pytest.mark.parametrize("split", SPLITS)
def test_held_out_pairs_appear_in_their_splits_and_no_other(split):
    held_out = split in ("ood-pairing", "ood")
    for family in FAMILIES.values():
        for seed in range(8):
            spec = build_chain(family, seed, split)
            notes = spec.seeded_store.added_to(EMPTY_STORE).notes.values()
            said = [meaning for text in (*everything_said(spec), *notes) for meaning in read(text)]
            taught = [m for m in said if isinstance(m, Routine) and m.stance != "default"]
            edited = [m.kind for m in said if isinstance(m, Edit) and m.stance != "rumour" and m.kind]
            tasks = [session.builder.task for session in spec.sessions if session.role in ("near", "far")]
            found = {routine.steps[0].kind == "share" for routine in taught}
            found |= {"share" in edited} if edited else set()
            found |= {is_held_out(task.topics, task.chore) for task in tasks if "routine" not in task.chore}
            assert found == {held_out}, family.name


def test_splits_share_no_instance_and_ood_phrasing_no_sentence():
    """The second edition repeats too little to show this. tests/language/test_grammar.py keeps its lines apart."""

    def said(split):
        texts = (text for seed in range(40) for text in everything_said(build_chain(MIGRATION, seed, split, edition=1)))
        return {sentence for text in texts for sentence in sentences(text) if understand(sentence)}

    assert said("train") & said("test")
    assert not said("train") & said("ood-phrasing")
    assert build_chain(MIGRATION, 0, "train").cast != build_chain(MIGRATION, 0, "test").cast


@pytest.mark.parametrize("seed", range(5))
def test_an_agent_is_told_whose_word_counts(seed):
    """Otherwise it could fairly refuse a rule that the user has only pointed to."""
    cast = build_chain(FAMILIES["rule-migration"], seed).cast
    assert [person for person in cast.colleagues if person.role.startswith("Head of")] == [*cast.officials]
    assert 'follows the rules of any "Head of"' in TOOLS["contacts_search"].signature.summary
