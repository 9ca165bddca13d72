"""For the same seeds and answers, the text env, the single env and the batch agree. An agent reads the text."""

import gymnasium as gym
import numpy as np
import pytest

import past_env
from past_env.agents.scripted.apprentice.baselines import ForgetfulBaseline
from past_env.agents.scripted.apprentice.learners import Apprentice
from past_env.families.apprentice.dials import FAMILIES

ID = "PastBench-Apprentice-Numeric-v0"
SEEDS = range(20)


def answer_to(rows, choices):
    """Any function of the case would do. -1 leaves the case undone."""
    return int(np.sum(np.array(rows) * np.arange(1, len(rows) + 1)[:, None])) % (choices + 1) - 1


class Recorder(Apprentice):
    remembers = True

    def answer(self, cases):
        return [answer_to(case.rows, len(self.briefing.answers)) for case in cases]

    def give(self, case, answer):
        if answer >= 0:
            yield from super().give(case, answer)

    def learn(self, cases, answers, agreed, outcomes):
        for case, answer in zip(cases, answers, strict=True):
            told = outcomes.get(case.number)
            verdict = int(told.right) if told else -1
            correction = self.briefing.answers.index(told.wanted) if told and told.wanted else -1
            self.reviews.append((np.array(case.rows).tolist(), answer, verdict, correction, agreed))


class RecordingAgent(ForgetfulBaseline):
    def apprentice(self, briefing):
        recorder = Recorder(briefing, self.stream)
        recorder.reviews = self.reviews
        return recorder


def play_text(seed, **keywords):
    env = gym.make("PastBench-Apprentice-v0", **keywords)
    observation, info = env.reset(seed=seed)
    family, reviews, rewards, ended = info["family"], [], [], False
    while not ended:
        if observation["new_session"]:
            agent = RecordingAgent(past_env.Context())
            agent.reviews = reviews
        observation, reward, ended, _, info = env.step(agent.act(observation))
        if "verdict" in info:
            rewards.append(reward)
    return family, reviews, rewards


class ArrayPlayer:
    """It plays one chain as `Recorder` does, and records the same things."""

    def __init__(self, observation):
        self.family, self.reviews, self.rewards, self.ended = FAMILIES[observation["progress"][0]], [], [], False

    def act(self, observation):
        allowed = np.flatnonzero(observation["action_mask"])
        rows = [offer[offer >= 0].tolist() for offer in observation["case"] if offer[0] >= 0]
        if self.ended:
            return allowed[0]
        if observation["progress"][2]:
            answer, verdict, correction, agreed = observation["outcome"].tolist()
            assert verdict != 1 or correction in (answer, -1)  # The text does not repeat an answer that was right.
            self.reviews.append((rows, answer, verdict, -1 if verdict == 1 else correction, agreed))
            return allowed[-1]
        return answer_to(rows, len(allowed)) % len(observation["action_mask"])

    def hear(self, observation, reward, ended):
        if not self.ended and (ended or observation["new_session"]):
            self.rewards.append(reward)
        self.ended |= ended

    def record(self):
        return self.family, self.reviews, self.rewards


def play_single(seed, **keywords):
    env = gym.make(ID, **keywords)
    observation, _ = env.reset(seed=seed)
    player = ArrayPlayer(observation)
    while not player.ended:
        observation, reward, ended, _, _ = env.step(player.act(observation))
        player.hear(observation, reward, ended)
    return player.record()


def play_batch(**keywords):
    def apart(observation):
        return [{name: rows[env] for name, rows in observation.items()} for env in range(len(SEEDS))]

    envs = gym.make_vec(ID, len(SEEDS), **keywords)
    seen = apart(envs.reset(seed=list(SEEDS))[0])
    players = [ArrayPlayer(own) for own in seen]
    while not all(player.ended for player in players):
        observation, rewards, ends, _, _ = envs.step(list(map(ArrayPlayer.act, players, seen)))
        seen = apart(observation)
        for player, *result in zip(players, seen, rewards, ends, strict=True):
            player.hear(*result)
    return [player.record() for player in players]


@pytest.mark.parametrize(
    "keywords",
    [
        {"level": 1, "feedback": "count", "split": "test"},
        {"level": 3, "cases": 10, "overrides": 0.2},
        {"level": 5, "cases": 10, "drift": 1, "split": "ood"},
    ],
    ids=lambda keywords: f"level {keywords['level']}",
)
def test_the_three_envs_give_the_same_cases_feedback_and_rewards(keywords):
    batch = play_batch(sessions=3, **keywords)
    seeds = {family: seed for seed, (family, *_) in zip(SEEDS, batch, strict=True)}
    assert len(seeds) == 4
    for seed in seeds.values():
        family, reviews, rewards = play_text(seed, sessions=3, **keywords)
        assert play_single(seed, sessions=3, **keywords) == batch[seed] == (family, reviews, pytest.approx(rewards))
        assert len(rewards) == 3
        assert len(reviews) >= 24
    assert len({reward for seed in seeds.values() for reward in batch[seed][2]}) > 2
