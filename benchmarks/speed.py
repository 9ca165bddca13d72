"""Speed beside AgentDojo, MiniGrid, XLand-MiniGrid and EnvPool, and the footprint, all in one run.

    python -m venv .venv-peers && .venv-peers/bin/pip install agentdojo minigrid
    python -m venv .venv-arrays && .venv-arrays/bin/pip install xminigrid envpool
    taskset -c 0 python benchmarks/speed.py --peers .venv-peers/bin/python --array-peers .venv-arrays/bin/python

The two sides take turns, so that a busy spell slows both. Each figure is processor time, and each ratio
is the median of the rounds' own.
"""

import gc
import itertools
import json
import random
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import gymnasium as gym
import numpy as np
import typer

import past_env
from past_env.evaluation.execution.runner import run_chain

SEEDS = itertools.count()
LISTS = [{"name": f"{app}_list", "arguments": {}} for app in ("mail", "calendar", "files", "chat")]
TARGETS = {"call": 3, "reset": 50, "fork": 5, "numeric": 1, "session": 10, "xland": 3, "envpool": 4}
"""How many times faster than the peer each kind of work should be."""
BATCHED = "PastBench-Apprentice-Numeric-v0"
BATCH_STEPS = 722
"""At level 3, this many steps hold one whole chain of rules and two of a taste, with their resets."""


def opened(env: Any) -> str:
    """Reset to a new world, list all four apps, and give the date."""
    _, info = env.reset(seed=next(SEEDS))
    for listing in LISTS:
        env.step(listing)
    return str(info["now"][:10])


def call(env: Any) -> float:
    seconds, count = 0.0, 0
    for _ in range(10):
        day = opened(env)
        calls = {
            "mail_search": {"query": "demo"},
            "mail_read": {"id": "m12"},
            "mail_send": {"to": ["ana@partner.example"], "subject": "Plan", "body": "Here is the plan."},
            "calendar_list": {"start": day, "end": day},
            "calendar_create": {"title": "Plan", "start": f"{day}T10:00", "end": f"{day}T10:30"},
            "files_read": {"path": "/Handbook/Travel.md"},
        }
        actions = [{"name": name, "arguments": arguments} for name, arguments in calls.items()]
        env.step(actions[0])  # The first search builds an index. The peer's world is loaded already, too.
        forks = [past_env.fork(env) for _ in range(5)]
        began = time.process_time()
        errors = [fork.step(action)[4]["error"] for fork in forks for action in actions]
        seconds, count = seconds + time.process_time() - began, count + len(errors)
        assert not any(errors), errors
    return seconds / count


def reset(env: Any) -> float:
    return timed(partial(opened, env), 50)


def fork(env: Any) -> float:
    opened(env)
    return timed(partial(past_env.fork, env), 50)


def numeric(env: Any) -> float:
    """The peer's random actions are drawn beforehand. Ours depend on the mask, so drawing them is timed too."""
    seed, steps = next(SEEDS), 3000
    draw = random.Random(seed).random
    began = time.process_time()
    _, info = env.reset(seed=seed)
    for _ in range(steps):
        (allowed,) = info["action_mask"].nonzero()
        _, _, ended, _, info = env.step(allowed.item(int(draw() * len(allowed))))
        if ended:
            _, info = env.reset()
    return (time.process_time() - began) / steps


def session(env: Any) -> float:
    reference, began = past_env.load_agent("reference"), time.process_time()
    sessions = sum(len(run_chain(env.unwrapped, reference, next(SEEDS))) for _ in range(26))
    return (time.process_time() - began) / sessions


def timed(work: Callable[[], object], count: int) -> float:
    began = time.process_time()
    for _ in range(count):
        work()
    return (time.process_time() - began) / count


def import_share() -> float:
    """What `import past_env` adds, as a share of Gymnasium's own import time."""
    script = (
        "from time import perf_counter as now\n"
        "a = now(); import gymnasium; b = now(); import past_env; print((now() - b) / (b - a))"
    )
    return float(subprocess.check_output([sys.executable, "-c", script]))


def held(make: Callable[[], Any], count: int = 52) -> float:
    """The KiB that a live env holds with all four apps loaded, as what is freed when it goes."""
    tracemalloc.start()
    envs = [make() for _ in range(count)]
    for env in envs:
        opened(env)
    with_them = traced()
    del envs, env
    freed = with_them - traced()
    tracemalloc.stop()
    return freed / count


def growth(env: Any, resets: int) -> list[float]:
    """The KiB that are held after each quarter of the resets. Most of the caches fill in the first."""
    tracemalloc.start()
    sizes = []
    for _ in range(4):
        timed(partial(opened, env), resets // 4)
        sizes.append(round(traced()))
    tracemalloc.stop()
    return sizes


def traced() -> float:
    gc.collect()
    return tracemalloc.get_traced_memory()[0] / 1024


@contextmanager
def peer_timer(python: Path, script: str) -> Iterator[Callable[[str], float]]:
    """Start a script of peers under their own Python, and give a function that has it time one kind of work."""
    command = [python, Path(__file__).with_name(script)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as peer:

        def seconds(name: str) -> float:
            print(name, file=peer.stdin)
            for line in peer.stdout or ():
                if line[:1].isdigit():  # pygame prints a greeting.
                    return float(line)
            raise SystemExit(f"{python} could not run {script}. Install there what the top of speed.py says.")

        yield seconds


def compared(name: str, theirs: list[float], ours: list[float]) -> dict[str, float]:
    ratio = median(peer / own for peer, own in zip(theirs, ours, strict=True))
    row = {"ours_us": round(median(ours) * 1e6, 2), "peer_us": round(median(theirs) * 1e6, 2), "ratio": round(ratio, 2)}
    print(name, row, f"target {TARGETS[name]}", file=sys.stderr)
    return row


def compare(peers: Path, env_id: str, rounds: int) -> dict[str, dict[str, float]]:
    envs = {numeric: gym.make(env_id.replace("-v0", "-Numeric-v0"))}
    text, rows = gym.make(env_id), {}
    with peer_timer(peers, "speed_peers.py") as peer:
        for work in (call, reset, fork, numeric, session):
            name = work.__name__
            pairs = [(peer(name), work(envs.get(work, text))) for _ in range(rounds + 1)][1:]
            rows[name] = compared(name, *map(list, zip(*pairs, strict=True)))
    return rows


def batched_timer(count: int) -> Callable[[int], float]:
    """A function that plays on in `count` chains of all four families at level 3, and gives the seconds of one step.

    Each action is drawn evenly from those that the observation's mask allows, and that is timed too.
    """
    envs, rng = gym.make_vec(BATCHED, count, level=3), np.random.default_rng(0)
    observation, _ = envs.reset(seed=0)
    mask_starts = np.arange(count) * envs.single_action_space.n

    def seconds(steps: int) -> float:
        nonlocal observation
        began = time.process_time()
        for _ in range(steps):
            allowed = np.flatnonzero(observation["action_mask"].view(bool))
            firsts = allowed.searchsorted(mask_starts)
            picks = firsts + rng.random(count) * np.diff(firsts, append=len(allowed))
            observation, *_ = envs.step(allowed[picks.astype(int)] - mask_starts)
        return (time.process_time() - began) / steps / count

    return seconds


def compare_batched(peers: Path, rounds: int) -> dict[str, Any]:
    small, large = batched_timer(1024), batched_timer(10_240)
    with peer_timer(peers, "speed_array_peers.py") as peer:
        rows = [(peer("xland"), small(BATCH_STEPS), peer("envpool")) for _ in range(rounds + 1)][1:]
    xland, ours, envpool = map(list, zip(*rows, strict=True))
    growth = median(large(BATCH_STEPS) / small(BATCH_STEPS) for _ in range(min(rounds, 3)))
    return {
        "steps_a_second": round(1 / median(ours)),
        "xland": compared("xland", xland, ours),
        "envpool": compared("envpool", envpool, ours),
        "cost_at_10240_envs": round(growth, 2),
    }


def batched_growth(steps: int) -> list[int]:
    """The KiB that 1,024 chains hold after each fifth of the steps."""
    tracemalloc.start()
    play, sizes = batched_timer(1024), []
    for _ in range(5):
        play(steps // 5 // 1024 + 1)
        sizes.append(round(traced()))
    tracemalloc.stop()
    return sizes


def footprint(env_id: str, rounds: int, resets: int) -> dict[str, Any]:
    small, large = (gym.make(env_id, world_size=size) for size in (1, 10))
    scaled = {w.__name__: median(w(large) / w(small) for _ in range(rounds)) for w in (reset, call)}
    kib, large_kib = (held(partial(gym.make, env_id, world_size=size)) for size in (1, 10))
    return {
        "import_share": round(median(import_share() for _ in range(rounds)), 3),
        "env_kib": round(kib),
        "kib_over_resets": growth(small, resets),
        "growth_at_size_10": {name: round(x, 1) for name, x in (scaled | {"memory": large_kib / kib}).items()},
    }


def main(
    peers: Annotated[Path | None, typer.Option(help="A Python that has agentdojo and minigrid.")] = None,
    array_peers: Annotated[Path | None, typer.Option(help="A Python that has xminigrid and envpool.")] = None,
    env: str = "PastBench-v0",
    rounds: Annotated[int, typer.Option(min=1)] = 21,
    resets: Annotated[int, typer.Option(help="How many resets to watch memory over. 0 skips the footprint.")] = 10_000,
    steps: Annotated[int, typer.Option(help="How many batched steps to watch memory over. 0 skips that.")] = 10**7,
) -> None:
    """Print the figures as JSON."""
    figures = {"env": env, **(compare(peers, env, rounds) if peers else {})}
    if array_peers:
        figures["batched"] = compare_batched(array_peers, rounds)
        if steps:
            figures["batched"]["kib_over_steps"] = batched_growth(steps)
    print(json.dumps(figures | (footprint(env, rounds, resets) if resets else {}), indent=2))


if __name__ == "__main__":
    typer.run(main)
