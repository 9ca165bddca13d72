"""Measure the training signal: the credit of scripted rollouts that share a start and teach in different ways.

python benchmarks/credit.py > benchmarks/results/credit.json

They are scripts, and no models. Each replays some of the calls that a baseline made while it was taught, and then plays
the probes as `reference` does, from whatever it stored.
"""

import asyncio
import json
from collections.abc import Callable
from statistics import fmean
from typing import Any

import gymnasium as gym
import typer

import past_env
from past_env.agents.llm.component import STORE_WRITES
from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.evaluation.metrics.mechanism.lessons import lesson_of
from past_env.families import known_families
from past_env.language.meanings import DOUBTFUL, Edit
from past_env.language.phrasebook import say
from past_env.tasks.specs import TEACHING

Lessons = dict[int, list[dict[str, Any]]]
"""The calls to make in each teaching session, by its place in the chain."""
REFERENCE = past_env.load_agent("reference")


class Gullible(Reference):
    """`reference`, but it also saves hearsay as if the user had said it, over any rule on the same subject."""

    def learn(self, text: str) -> Play[None]:
        yield from super().learn(text)
        for said in statements(text, DOUBTFUL):
            yield from super().learn(say(said._replace(stance="change" if isinstance(said, Edit) else "standing")))


def lessons(env: gym.Env, seed: int, make: Callable = REFERENCE, variant: int = 0) -> Lessons:
    """What an agent does in the teaching sessions of a chain."""
    observation, info = env.reset(seed=seed, options={"variant": variant})
    found: Lessons = {}
    last = max((n for n, x in enumerate(env.episode.spec.sessions) if x.role in TEACHING), default=-1)
    while info["session"] <= last and env.episode.running:
        if observation["new_session"]:
            agent = make(past_env.Context(tools=past_env.tools(env)))
        action = agent.act(observation)
        if info["role"] in TEACHING:
            found.setdefault(info["session"], []).append(action)
        observation, _, _, _, info = env.step(action)
    return found


def combined(work: Lessons, saves: Lessons) -> Lessons:
    """The work of one play, with the writes to the store of another before its last `finish`."""
    return {
        index: [
            *(action for action in actions[:-1] if action["name"] not in STORE_WRITES),
            *(action for action in saves.get(index, ()) if action["name"] in STORE_WRITES),
            actions[-1],
        ]
        for index, actions in work.items()
    }


def scripted_policy(replayed: Lessons) -> Callable:
    """A policy for one rollout. It replays the given sessions, and plays the others as `reference` does."""
    index, agent, actions = -1, None, None
    built_in = {tool["function"]["name"]: tool for tool in past_env.Context().tools}

    async def policy(messages: list[dict], tools: list[dict]) -> dict:
        nonlocal index, agent, actions
        offered = {tool["function"]["name"]: tool for tool in tools}
        every = built_in | offered
        if len(messages) == 2:
            index += 1
            agent, actions = REFERENCE(past_env.Context(tools=[*every.values()])), iter(replayed.get(index, ()))
        observation = {"text": messages[-1]["content"], "tool_mask": [name in offered for name in every]}
        return {"tool_calls": [next(actions, {"name": "finish"}) if index in replayed else agent.act(observation)]}

    return policy


def has_to_write(family: str) -> bool:
    """Whether the probes depend on what the agent saves: the store starts empty, and no history is kept for it."""
    env = gym.make("PastBench-v0", family=family)
    env.reset(seed=0)
    spec = env.episode.spec
    is_taught = any(session.role in TEACHING for session in spec.sessions)
    return is_taught and "memory" in spec.stores and "history" not in spec.stores and not spec.seeded_store.statements


def families() -> list[str]:
    """Those that have to write. Streams and the apprentice suite teach in every session, so they are left out."""
    known = known_families().items()
    return [name for name, x in known if x.capability not in ("lifelong", "apprentice") and has_to_write(name)]


def other_variant(env: gym.Env, seed: int) -> int:
    """The first variant of a chain in which the probes need other values, or 1 if the family does not name them."""

    def needed(variant: int) -> list | None:
        env.reset(seed=seed, options={"variant": variant})
        lesson = lesson_of(env.episode.spec)
        return lesson and lesson.needed

    right = needed(0)
    return next(variant for variant in range(1, 100) if right is None or needed(variant) != right)


async def group(family: str, seed: int) -> dict[str, float]:
    """For each way of teaching, the mean credit of the teaching sessions. Difficulty 2 adds hearsay to each."""
    has_hearsay = family in past_env.list_families()
    env = gym.make("PastBench-v0", family=family, difficulty=2 if has_hearsay else 1)
    right = lessons(env, seed)
    idle = {index: [x for x in actions if x["name"] == "finish"] for index, actions in right.items()}
    ways = {
        "rule": combined(right, right),
        "nothing": combined(right, {}),
        "false values": combined(right, lessons(env, seed, variant=other_variant(env, seed))),
        "no chore": combined(idle, right),
    }
    if has_hearsay:
        ways["hearsay"] = combined(right, lessons(env, seed, Gullible))
    chains = await asyncio.gather(*[past_env.rollout(env, scripted_policy(way), seed) for way in ways.values()])
    credits = [fmean(chain.sessions[index].credit for index in right) for chain in chains]
    return dict(zip(ways, credits, strict=True))


def main(seeds: int = 5) -> None:
    names = families()
    groups = [asyncio.run(group(family, seed)) for family in names for seed in range(seeds)]
    ways = {}
    for way in dict.fromkeys(way for found in groups for way in found):
        pairs = [(found[way], found["rule"]) for found in groups if way in found]
        ways[way] = {
            "groups": len(pairs),
            "credit": round(fmean(credit for credit, _ in pairs), 3),
            "below_the_rule": len([credit for credit, rule in pairs if credit < rule]),
            "above_the_rule": len([credit for credit, rule in pairs if credit > rule]),
        }
        owners = [family for family in names for _ in range(seeds)]
        missed = [family for family, x in zip(owners, groups, strict=True) if x.get(way, -1) >= x["rule"]]
        ways[way]["not_below_in"] = list(dict.fromkeys(missed))
    print(json.dumps({"seeds": seeds, "families": names, "ways": ways}, indent=1))


if __name__ == "__main__":
    typer.run(main)
