"""Measurements of the apprentice suite, as JSON: the baselines' curves, a session's size, and a long chain's cost."""

import json
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import fmean, median

import gymnasium as gym
import typer

import past_env
from past_env.agents.protocol import offered

ID = "PastBench-Apprentice-v0"
FAMILIES = past_env.list_families("apprentice")
MESSAGE_TOKENS = 10
"""An allowance for what a chat format puts around each call and each result."""
ANSWERS = ("mail_forward", "files_move", "chat_send", "calendar_respond")

app = typer.Typer()


def sessions(env, seed, agent):
    """Play a chain. Each session gives its opening, its calls with their results, and its completion."""
    observation, _ = env.reset(seed=seed)
    for number in range(len(env.episode.spec.sessions)):
        player = past_env.load_agent(agent)(past_env.Context(seed=1000 * seed + number))
        opening, steps, info = observation, [], {}
        while "verdict" not in info:
            action = player.act(observation)
            observation, _, _, _, info = env.step(action)
            steps.append((action, "" if "verdict" in info else observation["text"]))
        yield opening, steps, info["verdict"]["completion"]


def play(job):
    level, family, agent, seed, split = job
    env, began = gym.make(ID, family=family, level=level, split=split), time.process_time()
    curve = [completion for _, _, completion in sessions(env, seed, agent)]
    seconds = time.process_time() - began
    return curve, seconds, fmean(session.chance for session in env.episode.spec.sessions[1:])


@app.command()
def curves(
    levels: str = "1,2,3,4,5",
    families: str = ",".join(FAMILIES),
    seeds: int = 10,
    split: str = "test",
    workers: int = 2,
) -> None:
    """Each baseline's share of cases in every session, over all probes, and in the last third of the chain."""
    rows = [*product(map(int, levels.split(",")), families.split(","), ("reference", "nearest", "forgetful"))]
    with ProcessPoolExecutor(workers) as pool:
        results = pool.map(play, [(*row, seed, split) for row in rows for seed in range(seeds)])
        for level, family, agent in rows:
            played, seconds, chances = zip(*[next(results) for _ in range(seeds)], strict=True)
            curve = [fmean(shares) for shares in zip(*played, strict=True)]
            figures = {
                "probes": fmean(curve[1:]),
                "last_third": fmean(curve[-len(curve) // 3 :]),
                "chance": fmean(chances),
                "most_seconds": max(seconds),
            }
            row = {"level": level, "family": family, "agent": agent, "seeds": seeds, "split": split}
            row |= {name: round(figure, 3) for name, figure in figures.items()}
            print(json.dumps(row | {"curve": [round(share, 3) for share in curve]}), flush=True)


def turn_of(action, reviewed):
    """The earliest group of parallel calls that this one can be in, given what it needs to have read."""
    name, arguments = action["name"], action["arguments"]
    if name == "finish":
        return "second finish" if reviewed else "first finish"
    if reviewed:
        return "store"
    if name in ANSWERS:
        return "answers"
    if name == "mail_read" or arguments.get("path", "").startswith("/Inbox/"):
        return "cases"
    return "later pages and skills" if name == "skill_read" or arguments.get("page", 1) > 1 else "first pages"


@app.command()
def size(level: int = 3, tokenizer: str = "openai-community/gpt2") -> None:
    """The model turns and tokens of the largest session of a chain, with every tool's schema and without reasoning.

    The calls are those of `nearest`, which reads and writes as full a store as any baseline.
    """
    from tokenizers import Tokenizer

    encode = Tokenizer.from_pretrained(tokenizer).encode
    for family in FAMILIES:
        env, sizes = gym.make(ID, family=family, level=level), []
        for opening, steps, _ in sessions(env, 0, "nearest"):
            texts = [json.dumps(offered(past_env.Context().tools, opening["tool_mask"])), opening["text"]]
            turns = set()
            for action, result in steps:
                texts += [json.dumps(action, ensure_ascii=False), result]
                turns.add(turn_of(action, reviewed="first finish" in turns))
            sizes.append((sum(len(encode(text).ids) + MESSAGE_TOKENS for text in texts), len(turns)))
        tokens, turns = map(max, zip(*sizes, strict=True))
        print(json.dumps({"family": family, "level": level, "tokenizer": tokenizer, "tokens": tokens, "turns": turns}))


@app.command()
def scaling(agent: str = "forgetful", level: int = 3) -> None:
    """Processor time and peak memory of a chain of 120 sessions, as multiples of those of 12.

    The two lengths take turns, and the time is the median ratio of five rounds.
    """

    def seconds(family, count):
        env, began = gym.make(ID, family=family, level=level, sessions=count), time.process_time()
        for _ in sessions(env, 0, agent):
            pass
        return time.process_time() - began

    def peak_bytes(family, count):
        tracemalloc.start()
        seconds(family, count)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    for family in FAMILIES:
        seconds(family, 2)  # This fills the caches.
        pairs = [(fmean(seconds(family, 12) for _ in range(5)), seconds(family, 120)) for _ in range(5)]
        time_ratio = median(long / short for short, long in pairs)
        ratios = {"time": time_ratio, "memory": peak_bytes(family, 120) / peak_bytes(family, 12)}
        row = {"family": family, "agent": agent, "seconds_at_12": median(short for short, _ in pairs), **ratios}
        print(json.dumps({key: round(value, 2) if isinstance(value, float) else value for key, value in row.items()}))


if __name__ == "__main__":
    app()
