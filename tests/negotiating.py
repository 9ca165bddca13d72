"""Shorthands for playing `negotiation_env` in tests."""

from datetime import datetime, timedelta

import past_env
from past_env.core import clock
from past_env.families.negotiation.post import desk_of

from support import FINISH, action, plain

NEXT_ROUND = action("wait", minutes=60)


class Seats:
    """A negotiation that has been reset. `read[seat]` is all that the seat has been told, without its waiting."""

    def __init__(self, seed=0, variant=0, **keywords):
        self.env = past_env.negotiation_env(**{"level": 2, "sessions": 2, **keywords})
        observations, self.infos = self.env.reset(seed=seed, options={"variant": variant})
        self.read = [[observation["text"]] for observation in observations.values()]
        self.session = self.env._episodes[0].session
        self.week, self.people = self.session.week, self.session.week.people

    def state(self, seat):
        return self.env._episodes[seat].state

    @property
    def board(self):
        return desk_of(self.state(0)).board

    def step(self, actions):
        observations, self.rewards, *_, self.infos = self.env.step({f"assistant_{s}": a for s, a in actions.items()})
        for read, observation, info in zip(self.read, observations.values(), self.infos.values(), strict=True):
            if not info["waiting"]:
                read.append(observation["text"])

    def acting(self):
        return [seat for seat, info in enumerate(self.infos.values()) if not info["waiting"]]

    def round(self, calls=()):
        """Each seat makes its calls, and then waits for the round to end. Gives what each has read meanwhile."""
        coming = [iter(dict(calls).get(seat, ())) for seat in range(len(self.read))]
        closed, before = self.board.closed, [len(read) for read in self.read]
        while self.board.closed == closed:
            self.step({seat: next(coming[seat], NEXT_ROUND) for seat in self.acting()})
        return ["\n".join(read[start:]) for read, start in zip(self.read, before, strict=True)]

    def end(self):
        """All finish. Gives each seat's verdict."""
        while "verdict" not in self.infos["assistant_0"]:
            self.step(dict.fromkeys(self.acting(), FINISH))
        return [info["verdict"] for info in self.infos.values()]

    def invitation(self, host, placement, **changes):
        agenda, (item, slot, room) = self.week.agenda, placement
        start = datetime.fromisoformat(clock.iso(agenda.start_of(slot), agenda.zone))
        arguments = {
            "title": agenda.items[item].title,
            "start": start.isoformat(),
            "end": (start + timedelta(hours=1)).isoformat(),
            "attendees": [self.people[seat].address for seat in agenda.items[item].seats if seat != host],
            "location": agenda.rooms[room].name,
        }
        return action("calendar_create", **{**arguments, **changes})

    def received(self, seat):
        """The events of other seats that stand in this seat's calendar, by id."""
        rows = self.state(seat).calendar.rows
        return {key: rows[key] for key in desk_of(self.state(seat)).copies.values() if not rows[key].cancelled}

    def answering(self, response="accept"):
        return {
            seat: [action("calendar_respond", id=key, response=response) for key in self.received(seat)]
            for seat in range(len(self.read))
        }


def play_all(env, seed, agent="reference", steps=None):
    """A baseline in every seat. Gives each step's actions and results, as plain data."""
    observations, infos = env.reset(seed=seed)
    players, trace = {}, []
    while env.agents and len(trace) != steps:
        for name in env.agents:
            if observations[name]["new_session"]:
                players[name] = past_env.load_agent(agent)(past_env.Context())
        actions = {name: players[name].act(observations[name]) for name in env.agents if not infos[name]["waiting"]}
        trace.append((actions, *stepped(env, actions)))
        observations, infos = trace[-1][1], trace[-1][-1]
    return trace


def stepped(env, actions):
    observations, *rest = env.step(actions)
    return {name: plain(observation) for name, observation in observations.items()}, *rest
