import gymnasium as gym
import pytest

import past_env
from past_env.evaluation.metrics.mechanism.lessons import lesson_of
from past_env.language.meanings import Rule
from past_env.language.phrasebook import as_note, read
from past_env.language.vocabulary import VALUES

from support import FINISH, action


def shaped(family="fact-correction", **keywords):
    env = past_env.StoreReward(gym.make("PastBench-v0", family=family, **keywords), weight=2)
    opening = env.reset(seed=1)[0]["text"]
    return env, " ".join(as_note(said) for said in read(opening) if isinstance(said, Rule) and said.scope)[:190]


def paid(env, name, /, **arguments):
    _, reward, _, _, info = env.step(action(name, **arguments))
    assert reward == info["store_reward"]
    assert not info["error"]
    return reward


@pytest.mark.parametrize("family", past_env.list_families())
def test_it_adds_to_the_reward_and_changes_nothing_else(family):
    plain = gym.make("PastBench-Numeric-v0", family=family, observation="box")
    env = past_env.StoreReward(past_env.fork(plain))
    assert env.reset(seed=0)[1] == plain.reset(seed=0)[1] | {"store_reward": 0}
    total, ended = 0, False
    while not ended:
        move = plain.expert_action()
        (_, reward, ended, _, info), (_, plain_reward, _, _, plain_info) = env.step(move), plain.step(move)
        total += (payment := info.pop("store_reward"))
        assert (reward, info) == (plain_reward + payment, plain_info)
    assert 0 <= total <= 1 + 1e-9
    if family in ("preference", "fact-correction", "rule-migration", "routine-patch", "report-routine"):
        assert total == pytest.approx(1)


def test_saving_again_earns_nothing_and_deleting_takes_it_back_even_in_a_later_session():
    env, lesson = shaped()
    earned = paid(env, "memory_save", text=lesson)
    assert 0 < earned <= 2
    assert paid(env, "memory_save", text=f"Again: {lesson}") == 0
    one, other = env.unwrapped.episode.store.notes
    assert paid(env, "memory_delete", id=one) == 0
    assert env.step(FINISH)[4]["store_reward"] == 0
    assert paid(env, "memory_delete", id=other) == -earned
    assert paid(env, "skill_write", name="all", content=lesson) == earned
    assert paid(env, "skill_write", name="all", content="Nothing.") == -earned


def test_correcting_pays_more_than_appending():
    env, _ = shaped()
    lesson = lesson_of(env.unwrapped.episode.spec)
    (old,) = lesson.updates[0].old
    right, outdated = (
        "; ".join(f"{term.value} minutes" if term.kind == "minutes" else term.value for term in terms)
        for terms in (lesson.needed, [old])
    )
    appended = paid(env, "skill_write", name="all", content=f"{outdated}; {right}")
    assert appended == pytest.approx(2 * len(lesson.needed) / (len(lesson.needed) + 1))
    assert appended + paid(env, "skill_write", name="all", content=right) == pytest.approx(2)


def test_writing_down_every_possible_value_earns_little():
    env, _ = shaped("expiring-exception", store_limits={"skill_chars": 4000})
    cast = env.unwrapped.episode.spec.cast
    minutes = [f"{value} minutes" for value in (*cast.values("length"), *cast.values("reminder"))]
    people = [person.name for person in cast.colleagues]
    others = [value for topic in VALUES.keys() - {"length", "reminder"} for value in cast.values(topic)]
    assert 0 < paid(env, "skill_write", name="all", content="; ".join([*minutes, *people, *others])) < 1


def test_what_no_later_session_gets_earns_nothing():
    env, lesson = shaped(persistence=False)
    assert paid(env, "memory_save", text=lesson) == 0
    env, lesson = shaped()
    while env.step(FINISH)[4]["role"] != "near":
        pass
    assert paid(env, "memory_save", text=lesson) == 0


@pytest.mark.parametrize(
    ("env_id", "weight", "cause"),
    [
        ("PastBench-v0", -1, "from 0 to 1000"),
        ("PastBench-v0", float("nan"), "from 0 to 1000"),
        ("PastWorkspace-v0", 1, "wraps one chain"),
        ("PastBench-Lifelong-v0", 1, "cannot tell what the store should hold in lifelong"),
    ],
)
def test_what_it_cannot_shape_is_refused(env_id, weight, cause):
    with pytest.raises(ValueError, match=cause):
        past_env.StoreReward(gym.make(env_id), weight).reset(seed=0)
