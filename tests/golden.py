"""Digests of all that an agent sees and earns, taken through the public API so that no internal name enters them.

`python tests/golden.py` lists the digests that differ from those in `released/`. After a deliberate correction of a
wrong result, `python tests/golden.py --record` stores the new ones.
"""

import gzip
import json
import re
import sys
from hashlib import blake2b
from pathlib import Path
from random import Random

import gymnasium as gym

import past_env

RELEASED = Path(__file__).parent / "released"
INFO_KEYS = ("family", "session", "role", "now", "error", "agent", "call", "action_mask")
"""The keys that `info` had in the first release, apart from the verdict. Later releases may add more."""
FIRST_EDITION = {"edition": 1}
"""A case is of this edition unless it names another."""
FINISH = {"name": "finish", "arguments": {}}


class Digests:
    """One digest of what was seen and one of what was earned, so that a corrected grade leaves the first alone."""

    def __init__(self):
        self._hashes = {"seen": blake2b(digest_size=8), "earned": blake2b(digest_size=8)}

    def add(self, kind, *values):
        self._hashes[kind].update(json.dumps(values, sort_keys=True, default=lambda array: array.tolist()).encode())

    def add_step(self, observation, reward, terminated, truncated, info):
        self.add("seen", observation, terminated, truncated, [info.get(key) for key in INFO_KEYS])
        self.add("earned", float(reward), info.get("verdict"))

    def result(self):
        return {kind: found.hexdigest() for kind, found in self._hashes.items()}


class RandomCalls:
    """Calls any tool, with arguments taken from what it has read."""

    def __init__(self, tools, draw):
        self._tools, self._draw, self._text = [tool["function"] for tool in tools], draw, ""

    def act(self, observation):
        self._text += "\n" + observation["text"]
        if self._draw() < 0.06:
            return FINISH
        tool = self._pick(self._tools)
        schema = tool["parameters"]
        names = [name for name in schema["properties"] if name in schema["required"] or self._draw() < 0.2]
        return {"name": tool["name"], "arguments": {n: self._value(n, schema["properties"][n]) for n in names}}

    def _pick(self, items):
        return items[int(self._draw() * len(items))]

    def _value(self, name, schema):
        if "enum" in schema:
            return self._pick(schema["enum"])
        if schema.get("type") in ("integer", "number", "boolean"):
            return self._pick([True, False] if schema["type"] == "boolean" else [1, 5, 30])
        if name in ("start", "end"):
            return f"{self._found(r'[0-9]{4}-[0-9]{2}-[0-9]{2}')}T{'10:00' if name == 'start' else '10:30'}"
        if name in ("to", "cc", "bcc", "attendees", "people", "channel"):
            return self._found(r"[\w.]+@[\w.]+\w|#\w+")
        if name in ("path", "attachments"):
            return self._found(r"/\w[\w/ -]*\.\w+", "/Drafts/Goals.md")
        return self._found(r"\b[mecn]\d+\b", "m1") if name == "id" else self._found(r"[A-Za-z]{4,}")

    def _found(self, pattern, default=""):
        return self._pick(re.findall(pattern, self._text) or [default])


def play(env_id, keywords, seed, policy):
    """The digests of one episode under `reference` or `random`."""
    env, digests, draw = gym.make(env_id, **FIRST_EDITION | keywords), Digests(), Random(seed).random
    observation, info = env.reset(seed=seed)
    digests.add_step(observation, 0, False, False, info)
    over = False
    while not over:
        if "action_mask" in info:
            allowed = info["action_mask"].nonzero()[0]
            action = int(allowed[int(draw() * len(allowed))])
        else:
            if observation["new_session"]:
                tools = past_env.tools(env)
                digests.add("seen", tools)
                if policy == "random":
                    agent = RandomCalls(tools, draw)
                else:
                    agent = past_env.load_agent(policy)(past_env.Context(seed, tools=tools))
            action = agent.act(observation)
        result = env.step(action)
        digests.add_step(*result)
        observation, _, over, _, info = result
    return digests.result()


def mutate(env_id, keywords, seed, sessions):
    """The digests of the audit's mutations: each session's recorded calls, and the changed runs of its probes."""
    env, digests = gym.make(env_id, **FIRST_EDITION | keywords), Digests()
    env.reset(seed=seed)
    for calls, *changed_runs in sessions:
        for changed in changed_runs:
            _run(past_env.fork(env), changed, digests)
        _run(env, calls, digests)
    return digests.result()


def _run(env, calls, digests):
    for name, arguments in calls:
        result = env.step({"name": name, "arguments": arguments})
        digests.add_step(*result)
        if "verdict" in result[4]:
            return


def cases(folder=RELEASED):
    """By name, the arguments of `play` or `mutate`."""
    return json.loads(gzip.decompress((folder / "cases.json.gz").read_bytes()))


def recorded(folder=RELEASED):
    return json.loads((folder / "digests.json").read_text())


def digests_of(case):
    return mutate(**case) if "sessions" in case else play(**case)


def main(record, folder):
    old = recorded(folder) if (folder / "digests.json").exists() else {}
    new = {name: digests_of(case) for name, case in cases(folder).items()}
    changed = [f"{name}: {kind}" for name in old for kind in old[name] if old[name][kind] != new[name][kind]]
    print(*changed, f"{len(changed)} of {2 * len(new)} digests differ.", sep="\n")
    if record:
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(found)}" for name, found in new.items())
        (folder / "digests.json").write_text(f"{{\n{lines}\n}}\n")
    return bool(changed) and not record


if __name__ == "__main__":
    folders = [Path(word) for word in sys.argv[1:] if word != "--record"]
    sys.exit(main("--record" in sys.argv, folders[0] if folders else RELEASED))
