"""The llm agent in a negotiation, with `reference` as a scripted stand-in for its model."""

from functools import partial

import past_env
from past_env.agents.scripted.negotiation import negotiators

from negotiating import play_all
from stand_ins import Competent, bench, completion, serving

SMALL = {"level": 1, "sessions": 2}


class Negotiating(Competent):
    def session(self, opening):
        return negotiators.play(opening, "reference")


ANSWER = partial(completion, mind=Negotiating)


def test_it_earns_what_its_model_would_under_bench():
    through_llm = bench(ANSWER, family="negotiate", **SMALL)["families"]["negotiate"]
    direct = past_env.bench(family="negotiate", seeds=1, **SMALL)["families"]["negotiate"]
    assert through_llm["measures"] == direct["measures"]


def test_it_takes_every_seat_of_the_pettingzoo_env():
    env = past_env.negotiation_env(**SMALL)
    observations, infos = env.reset(seed=0)
    with serving(ANSWER) as url:
        make = partial(past_env.load_agent("llm"), model="stand-in", base_url=url)
        players = {agent: make(past_env.Context(tools=past_env.tools(env))) for agent in env.agents}
        while "verdict" not in infos["assistant_0"]:
            actions = {a: players[a].act(observations[a]) for a in env.agents if not infos[a]["waiting"]}
            observations, rewards, _, _, infos = env.step(actions)
    direct = next(step[2] for step in play_all(env, 0) if "verdict" in step[-1]["assistant_0"])
    assert rewards == direct
    assert min(rewards.values()) > 0
