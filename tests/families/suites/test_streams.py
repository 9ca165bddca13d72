"""The lifelong env and its keywords."""

import json
import pickle
from functools import cache
from itertools import pairwise

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

import past_env
from past_env.agents import BASELINES
from past_env.apps.listing import ranked
from past_env.core.history import appended
from past_env.core.records import Store, Transcript
from past_env.evaluation.execution.runner import run_chain
from past_env.language.meanings import remarks
from past_env.language.phrasebook import read

from support import Desk, play, replay, verdicts

ID = "PastBench-Lifelong-v0"


@cache
def stream(agent="reference", seed=0, **keywords):
    return run_chain(gym.make(ID, **{"sessions": 40, **keywords}), BASELINES[agent], seed)


def probes(played):
    return [session for session in played if session.is_probe]


@pytest.mark.parametrize(
    "keywords",
    [
        {"distance": 12},
        {"noise": "look-alike"},
        {"noise": "superseding"},
        {"sequence": "related"},
        {"sequence": "implied"},
        {"irrelevant_skills": 10},
        {"adaptive": True},
        {"scope": "same-session"},
        {"agents": 3},
        {"difficulty": 3, "split": "ood"},
    ],
    ids=str,
)
def test_the_reference_passes_every_session_whatever_the_keywords(keywords):
    played = stream(**keywords)
    assert len(played) == 40
    assert len(probes(played)) >= 6
    assert {session.verdict.cause for session in played} == {""}


def test_a_stream_interleaves_families_over_months_and_never_rolls_back():
    played = stream(sessions=100)
    families = [session.session.tags["family"] for session in played]
    assert len({*families} - {""}) == 8
    assert played[-1].start.now - played[0].start.now > 4 * 30 * 86_400
    for before, after in pairwise(played):
        assert (before.end.store.notes, before.end.store.skills) == (after.start.store.notes, after.start.store.skills)


def test_no_probe_comes_sooner_than_the_distance():
    assert min(probe.session.tags["distance"] for probe in probes(stream(distance=12))) == 12


def test_superseding_noise_makes_an_agent_that_never_updates_stale():
    def stale(**keywords):
        return sum(
            x.verdict.cause == "stale"
            for x in probes(stream("append-only", mix="constraint,implied-preference", **keywords))
        )

    assert stale() == 0 < stale(noise="superseding")


def test_irrelevant_skills_are_installed_beforehand_and_take_no_room():
    start = stream(irrelevant_skills=10)[0].start
    assert (len(start.store.skills), start.limits.skills) == (10, 16)


def test_a_rule_told_in_the_same_session_needs_no_memory():
    assert all(probe.verdict.passed for probe in probes(stream("forgetful", scope="same-session")))


def test_private_stores_divide_the_room_and_keep_lessons_apart():
    shared, private = stream(agents=3), stream(agents=3, sharing="private")
    assert [x.session.member for x in shared] == [x.session.member for x in private]
    assert private[0].start.limits.notes * 3 == shared[0].start.limits.notes
    assert sum(x.verdict.passed for x in probes(private)) < 0.7 * len(probes(private))


def test_every_agent_hears_what_is_over():
    played = stream(sessions=100, agents=2, sharing="private")
    told = [
        [x for one in played[:90] if one.session.member == n for x in remarks(read(one.session.request), "closed")]
        for n in (0, 1)
    ]
    assert told[0][:8] == told[1][:8]
    assert len(told[0]) >= 8


def test_the_numeric_view_of_a_stream_can_be_solved():
    env = gym.make("PastBench-Lifelong-Numeric-v0", sessions=40)
    assert env.observation_space == gym.make("PastBench-Numeric-v0").observation_space
    assert all(probe.verdict.passed for probe in probes(stream("array-reference")))


@pytest.mark.parametrize(
    "keywords", [{"mix": "update", "irrelevant_skills": 30}, {"mix": "prior-case", "noise": "superseding"}]
)
def test_the_arrays_are_enough_among_many_skills_and_for_a_precedent_under_a_changed_rule(keywords):
    assert {probe.verdict.passed for probe in probes(stream("array-reference", sessions=40, **keywords))} == {True}


def test_the_families_are_chosen_once():
    with pytest.raises(ValueError, match="families once"):
        gym.make(ID, family="constraint", mix="routine-patch")
    with pytest.raises(ValueError, match="families once"):
        past_env.bench(suite="lifelong", family="constraint", mix="routine-patch")


def test_an_export_says_whose_turn_each_session_was(tmp_path):
    past_env.bench(suite="lifelong", sessions=20, agents=3, seeds=1, out=tmp_path)
    tags = [json.loads(line)["tags"] for line in past_env.export(tmp_path).read_text().splitlines()]
    assert {one["agent"] for one in tags} == {0, 1, 2}


def test_a_copy_of_a_stream_goes_on_as_it_would():
    env = gym.make(ID, sessions=20, adaptive=True, stores="memory,skills,history")
    play(env, env.reset(seed=1)[0], steps=60)
    twins = past_env.fork(env), pickle.loads(pickle.dumps(env))
    actions = [{"name": "history_search", "arguments": {"query": "routine"}}, {"name": "finish", "arguments": {}}] * 5
    trace = replay(env, actions)
    assert verdicts(trace)
    assert [replay(twin, actions) for twin in twins] == [trace] * 2


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sessions": 1001}, "sessions"),
        ({"sessions": 20, "distance": 30}, "needs 38 sessions"),
        ({"agents": 3, "sharing": "private", "store_limits": {"skills": 2}}, "too small"),
        ({"noise": "loud"}, "look-alike"),
        ({"family": "waiver"}, "family for a stream"),
        ({"scope": "same-session", "distance": 3}, "no teaching session"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(ValueError, match=message):
        gym.make(ID, **keywords)


_WORDS = st.sampled_from(["Plan", "plans", "planet", "a", "Straße", "x.y", "(x.y)", "#ops", "\n", "\u2003"])
_TEXTS = st.lists(_WORDS, max_size=4).map(" ".join)


@given(st.lists(_TEXTS, min_size=1, max_size=6), st.integers(1, 20), _TEXTS)
def test_the_history_index_finds_what_reading_every_transcript_would(texts, times, query):
    desk, history, texts = Desk(), (), texts * times
    for place, text in enumerate(texts):
        desk.state = desk.state._replace(store=Store({}, {}, history := appended(history, Transcript(0, text))))
        if place % 7 == 0:
            desk.history_search(query=query)
    expected = ranked({f"h{n}": text.casefold() for n, text in enumerate(texts, 1)}, query)
    pages = [desk.history_search(query=query, page=page + 1) for page in range(-(-len(expected) // 15) or 1)]
    assert [line[1 : line.index("]")] for page in pages for line in page.split("\n")[1:]] == expected
