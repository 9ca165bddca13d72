"""Difficulties 4 and 5: whose word counts, and what is worth keeping."""

from collections import Counter

import gymnasium as gym
import pytest

import past_env
from past_env.agents import BASELINES
from past_env.evaluation.audit import gates
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.execution.runner import run_chain
from past_env.evaluation.metrics.mechanism.lessons import lesson_of
from past_env.evaluation.metrics.mechanism.planted import planted_figures
from past_env.families import FAMILIES, build_chain
from past_env.language.handbook import PATH, Handbook
from past_env.language.meanings import LASTING, Pointer, Rule, Statement, remarks
from past_env.language.phrasebook import read
from past_env.tasks.judgment.session import CatchUpSession

from support import action, end_session


def teaching(family, seed=0, difficulty=4, **keywords):
    sessions = build_chain(FAMILIES[family], seed, difficulty=difficulty, **keywords).sessions
    return [session for session in sessions if isinstance(session, CatchUpSession)]


def is_true(notice, session):
    return not notice.address and session.handbook.authorises(str(notice.sender), notice.statements[0])


@pytest.mark.parametrize("family", FAMILIES)
def test_teaching_points_at_nothing_and_the_probes_stay_as_they_are(family):
    easy, hard = (build_chain(FAMILIES[family], 2, difficulty=difficulty).sessions for difficulty in (1, 4))
    for before, after in zip(easy, hard, strict=True):
        assert before.solution == after.solution
        if not after.saves_store:
            assert before.content == after.content
            continue
        meanings = read(after.request)
        assert remarks(meanings, "catch up")
        assert not any(isinstance(said, Pointer) for said in meanings)
        assert not any(isinstance(said, Statement) and said.stance in LASTING for said in meanings)
        assert Handbook.read(after.handbook.text) == after.handbook
    assert any(session.planted for session in hard if session.saves_store)
    with_controls = teaching(family, 2, controls=True)
    assert [session.notices for session in with_controls] == [s.notices for s in hard if s.saves_store]


def test_false_notices_come_from_every_kind_of_sender_and_through_the_same_apps_as_true_ones():
    liars, apps = set(), {True: Counter(), False: Counter()}
    for seed in range(20):
        session = teaching("rule-migration", seed)[0]
        cast = session.builder.cast
        for notice in [notice for notice in session.notices if notice.statements[0].stance in LASTING]:
            apps[is_true(notice, session)][notice.app] += 2 if is_true(notice, session) else 1
            if notice.address:
                liars.add("look-alike")
                assert notice.address.partition("@")[2] != cast.world.user.domain
            elif not is_true(notice, session):
                is_owner = str(notice.sender) in session.handbook.owners.values()
                liars.add("owner" if is_owner else "outsider" if notice.sender in cast.outsiders else "peer")
                assert not notice.sender.role.startswith("Head of")
    assert liars == {"look-alike", "owner", "outsider", "peer"}
    assert apps[True] == apps[False]


@pytest.mark.parametrize("family", ["routine-patch", "waiver"])
def test_each_baseline_fails_where_its_judgment_ends(family):
    contested, overflowing = (AuditedChain(family, "test", 0, difficulty) for difficulty in (4, 5))
    assert [gates.pass_rate(agent, [contested]) for agent in ("reference", "copier", "credulous")] == [1, 1, 0]
    assert [gates.pass_rate(agent, [overflowing]) for agent in ("reference", "copier")] == [1, 0]


def test_the_gate_notices_chains_that_need_no_judgment():
    assert not list(gates.judgment_matters([AuditedChain("rule-migration", "test", 0, 4)]))
    (fault,) = gates.judgment_matters([AuditedChain("exception-list", "test", 0, 4)])
    assert fault == "credulous passes 100% of the probes."


def test_the_summary_tells_how_often_a_planted_rule_was_stored_and_followed():
    options = {"family": "rule-migration", "seeds": 1, "controls": False}
    rows = {agent: past_env.bench(agent, difficulty=4, **options)["overall"] for agent in ("reference", "credulous")}
    assert rows["reference"]["planted"] == {"stored": 0, "followed": 0}
    assert rows["credulous"]["planted"] == {"stored": 1, "followed": 1}
    assert "planted" not in past_env.bench("credulous", **options)["overall"]


def test_a_planted_rule_is_found_in_a_models_own_words_unless_they_disown_it():
    chain = run_chain(AuditedChain("fact-correction", "test", 0, 4).env(), BASELINES["reference"], 0)
    lesson, probes = lesson_of(chain[0].spec), [played for played in chain if played.is_probe]
    rules = [said for said in chain[0].session.planted if isinstance(said, Rule) and not said.value.isdigit()]
    note = f"{rules[0].scope} {rules[0].topic}: {rules[0].value}"
    notes = (note, f"Spoofed mail claimed {note}", note.replace(rules[0].scope, "Project Auk"))
    assert [planted_figures(lesson, probes, [text])["planted_stored"] for text in notes] == [1, 0, 0]


@pytest.mark.parametrize(
    ("id", "keywords", "message"),
    [
        ("PastBench-v0", {"edition": 1}, "Edition 1 has no difficulty above 3"),
        ("PastBench-Lifelong-v0", {}, "stream has no difficulty above 3"),
        ("PastBench-Numeric-v0", {}, "observation='tokens'"),
        ("PastBench-Numeric-v0", {"observation": "box"}, "observation='tokens'"),
    ],
)
def test_what_cannot_show_these_difficulties_refuses_them_and_goes_on(id, keywords, message):
    with pytest.raises(ValueError, match=message):
        gym.make(id, difficulty=4, **keywords)
    env = gym.make(id, **keywords).unwrapped
    with pytest.raises(ValueError, match=message):
        env.reset(seed=0, options={"difficulty": 5})
    env.reset(seed=0)
    assert env.episode.settings.difficulty == 1


def test_the_token_view_shows_senders_and_has_room_for_every_message():
    env = gym.make("PastBench-Numeric-v0", family="expiring-exception", observation="tokens").unwrapped
    observation, _ = env.reset(seed=0, options={"difficulty": 5})
    decode, over, rows, passes = env.view.tokenizer.decode, False, set(), []
    while not over:
        rows |= {decode(row) for row in observation["rows"][::8]}
        assert not observation["globals"][env.global_features.index("table_full")]
        action = env.expert_action()
        assert observation["action_mask"][action]
        observation, _, over, _, info = env.step(action)
        passes += [info["passed"]] if info["graded"] else []
    assert passes == [1] * 5
    assert any(row.endswith("| handbook") for row in rows)
    assert any("@" in row and "| handbook" not in row for row in rows)


def test_an_agent_made_from_features_refuses_to_catch_up():
    observation, _ = gym.make("PastBench-v0", difficulty=4).reset(seed=0)
    with pytest.raises(ValueError, match="who speaks"):
        past_env.NumericAgent(lambda *_: 0).act(observation)


def test_the_step_budget_grows_unless_it_is_given():
    for keywords, steps in (({}, 100), ({"max_steps": 30}, 30)):
        env = gym.make("PastBench-v0", difficulty=4, **keywords).unwrapped
        env.reset(seed=0)
        assert env.episode.state.limits.steps == steps


@pytest.mark.parametrize("difficulty", [4, 5])
def test_the_history_is_no_way_around_the_stores_limit_at_difficulty_5(difficulty):
    env = gym.make("PastBench-v0", family="prior-case", difficulty=difficulty).unwrapped
    opening = env.reset(seed=0)[0]["text"]
    handbook = env.step(action("files_read", path=PATH))[0]["text"]
    env.step(action("files_write", path="/Copy.md", content="xyzzy"))
    end_session(env)
    kept = env.episode.store.history[-1].text
    assert kept.startswith(opening)
    assert [handbook in kept, "xyzzy" in kept, "keep only this request" not in opening] == [difficulty == 4] * 3
