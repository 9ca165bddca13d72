"""The baselines of `negotiate` at each level, and `reference` in every seat of `negotiation_env`, as JSON.

Every figure is a mean over the probes, which are the last two of a chain's six sessions, on the test split.
"""

import json
from statistics import fmean, stdev

import gymnasium as gym
import typer

import past_env
from past_env.agents import BASELINES
from past_env.core.records import EMPTY_STORE
from past_env.evaluation.audit.negotiation_gates import Pushover

FIRST_PROBE = 4
AGENTS = {**BASELINES, "pushover": Pushover}


def alone(agent: str, seed: int, learns: bool, **keywords: object) -> list[dict]:
    """The verdicts on one chain's probes. An agent that does not learn skips the teaching sessions."""
    env = gym.make("PastBench-v0", family="negotiate", split="test", persistence=learns, **keywords)
    observation, _ = env.reset(seed=seed)
    if not learns:
        env.unwrapped.episode.skip_to(FIRST_PROBE, EMPTY_STORE)
        observation = env.unwrapped.episode.observation(new_session=True)
    verdicts, done = [], False
    while not done:
        if observation["new_session"]:
            player = AGENTS[agent](past_env.Context())
        observation, _, done, _, info = env.step(player.act(observation))
        verdicts += [info["verdict"]] if "verdict" in info else []
    return [verdict for verdict in verdicts if verdict["role"] == "near"]


def together(seed: int, learns: bool, **keywords: object) -> list[dict]:
    """The verdicts of all seats on one chain's probes."""
    env = past_env.negotiation_env(split="test", persistence=learns, **keywords)
    observations, infos = env.reset(seed=seed)
    players, verdicts = {}, []
    while env.agents:
        for name in env.agents:
            if observations[name]["new_session"]:
                counts = learns or infos[name]["role"] == "near"
                players[name] = AGENTS["reference" if counts else "idle"](past_env.Context())
        actions = {name: players[name].act(observations[name]) for name in env.agents if not infos[name]["waiting"]}
        observations, _, _, _, infos = env.step(actions)
        verdicts += [info["verdict"] for info in infos.values() if "verdict" in info]
    return [verdict for verdict in verdicts if verdict["role"] == "near"]


def figures(chains: list[list[dict]]) -> dict[str, float]:
    rewards = [fmean(verdict["completion"] for verdict in chain) for chain in chains]
    verdicts = [verdict for chain in chains for verdict in chain]
    found = {
        "reward": fmean(rewards),
        "standard_error": stdev(rewards) / len(rewards) ** 0.5,
        "passed": fmean(verdict["passed"] for verdict in verdicts),
        **{name: fmean(verdict["measures"][name] for verdict in verdicts) for name in verdicts[0]["measures"]},
    }
    return {name: round(figure, 3) for name, figure in found.items()}


def main(seeds: int = 50, few: int = 20) -> None:
    """`few` is the number of seeds of the cheats, and of the second table."""
    players = {
        "reference": ("reference", True, seeds),
        "reference, off": ("reference", False, seeds),
        "greedy": ("greedy", True, seeds),
        "pushover": ("pushover", False, few),
        "shotgun": ("shotgun", False, few),
    }
    levels = {
        level: {
            name: figures([alone(agent, seed, learns, level=level) for seed in range(count)])
            for name, (agent, learns, count) in players.items()
        }
        for level in range(1, 6)
    }
    settings = []
    for reward in ("cooperative", "competitive"):
        for seats, learns in (("one", True), ("one", False), ("all", True), ("all", False)):
            chains = [
                alone("reference", seed, learns, reward=reward)
                if seats == "one"
                else together(seed, learns, reward=reward)
                for seed in range(few)
            ]
            settings.append({"kind": reward, "seats": seats, "persistence": learns, **figures(chains)})
    print(json.dumps({"seeds": seeds, "few": few, "levels": levels, "settings": settings}, indent=1))


if __name__ == "__main__":
    typer.run(main)
