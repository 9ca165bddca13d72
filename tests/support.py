"""A small hand-made workspace, and shorthands that the tests share."""

import json
from pathlib import Path

from past_env.agents import BASELINES
from past_env.agents.protocol import Context
from past_env.core import clock
from past_env.core.records import EMPTY_STORE, Attachment, File, Mail, Meeting, Message, Person
from past_env.core.state import State, World
from past_env.core.table import Table
from past_env.engine.events import read_event
from past_env.engine.step import step

ROOT = Path(__file__).parent.parent
ODD = f"{ROOT}/tests/odd_agents.py"
ZONE = "Europe/Berlin"
ME = Person("Mia Holm", "mia@firm.example", "Design", "Project manager")
ANA = Person("Ana Ruiz", "ana.ruiz@firm.example", "Finance", "Analyst")
OTHER_ANA = Person("Ana Kovač", "ana.kovac@firm.example", "Sales", "Planner")
BEN = Person("Ben Okafor", "ben@firm.example", "Design", "Head of Design")
ZOE = Person("Zoë Lind", "zoe@partner.example", "Partner", "Buyer")
FINISH = {"name": "finish", "arguments": {}}


def at(text):
    return clock.parse(text, ZONE)


class Desk:
    """Tools as methods: `desk.mail_read(id="m1")` gives the text. It is Tuesday 3 March 2026, at nine."""

    def __init__(self, **limits):
        before = at("2026-03-02T10:00")
        figures = (Attachment("figures.csv", "a,b"),)
        mail = {
            "m1": Mail(before, ANA, (ME, BEN), "Budget", "Is it final?", "m1", "inbox", True, figures, (ZOE,)),
            "m2": Mail(before + 60, ZOE, (ME,), "Samples", "They are on their way.", "m2"),
        }
        calendar = {
            "e1": Meeting(at("2026-03-04T10:00"), at("2026-03-04T11:00"), "Review", ME, (ANA,)),
            "e2": Meeting(at("2026-03-04T14:00"), at("2026-03-04T15:00"), "Demo", BEN, (ME,), response="not answered"),
            "e3": Meeting(at("2026-03-04T12:00"), at("2026-03-04T13:00"), "Dentist", ANA),
        }
        files = {
            "/Drafts/plan.md": File("Ship in May.", before, ME),
            "/Handbook/leave.md": File("Ask early.", before, BEN, read_only=True),
            "/Records/deed.md": File("Signed.", before, ME, protected=True),
        }
        chat = {"c1": Message(before, BEN, "#general", "Cake at three.")}
        world = World(ME, ZONE, {p.address: p for p in (ME, ANA, OTHER_ANA, BEN, ZOE)}, ("#general", "#random"))
        state = State(at("2026-03-03T09:00"), 0, 0, *map(Table, (mail, calendar, files, chat)), EMPTY_STORE, world)
        self.state = state._replace(limits=state.limits._replace(**{"steps": 10_000, **limits}))
        self.error = ""

    def send(self, action):
        self.state, text, self.error, _ = step(self.state, action)
        return text

    def inject(self, **event):
        self.state = read_event(event).into(self.state)

    def records(self):
        return [getattr(self.state, app).rows for app in ("mail", "calendar", "files", "chat")], self.state.store

    def __getattr__(self, tool):
        return lambda **arguments: self.send({"name": tool, "arguments": arguments})


def action(name, /, **arguments):
    return {"name": name, "arguments": arguments}


def play(env, observation, agent="reference", steps=None):
    """Let a baseline play to the end of the episode, or for so many steps. Gives each action and its result."""
    trace, player = [], None
    while len(trace) != steps:
        if player is None or observation["new_session"]:
            player = BASELINES[agent](Context(0, Path))
        chosen = player.act(observation)
        observation, reward, terminated, truncated, info = env.step(chosen)
        trace.append((chosen, plain(observation), reward, terminated, truncated, info))
        if terminated:
            break
    return trace


def replay(env, actions):
    return [(chosen, plain((result := env.step(chosen))[0]), *result[1:]) for chosen in actions]


def verdicts(trace):
    return [info["verdict"] for *_, info in trace if "verdict" in info]


def chains_of(folder):
    return [json.loads(line) for line in (folder / "chains.jsonl").read_bytes().splitlines()]


def plain(observation):
    return {key: value.tolist() if hasattr(value, "tolist") else value for key, value in observation.items()}


def end_session(env):
    while "verdict" not in (result := env.step(FINISH))[4]:
        pass
    return result
