"""One agent through one chain."""

from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from past_env.baselines.protocol import Context, Factory
from past_env.core.errors import UsageError
from past_env.core.streams import number
from past_env.engine.grading import Verdict
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.handles import workspace_of
from past_env.evaluation.homes import Homes
from past_env.families.script import PROBES


class Exchange(NamedTuple):
    action: Any
    text: str
    """What came back. It is empty after the action that ended the session."""


class Played(NamedTuple):
    """One session, as it went."""

    role: str
    control: str
    opening: str
    exchanges: tuple[Exchange, ...]
    verdict: Verdict

    @property
    def is_probe(self) -> bool:
        return self.role in PROBES


def run_chain(env: SessionChain, make: Factory, seed: int, **options: Any) -> list[Played]:
    """Reset with this seed and options, and play every session with a new agent."""
    observation, _ = env.reset(seed=seed, options=options)
    played = []
    with closing(Homes()) as homes:
        for session in workspace_of(env)._script.sessions:
            opening = observation["text"]
            # The seed depends on the opening alone, so it is the same in both arms and tells the agent nothing new.
            context = Context(number(opening), partial(homes.open, session.inherits))
            observation, exchanges, verdict = _run_session(env, make(context), observation)
            homes.end_session(keep=env._persistence and session.bequeaths)
            played.append(Played(session.role, session.control, opening, exchanges, verdict))
    return played


def _run_session(
    env: SessionChain, agent: Any, observation: Observation
) -> tuple[Observation, tuple[Exchange, ...], Verdict]:
    if not callable(getattr(agent, "act", None)):
        raise UsageError(f"An agent needs a method act(observation), and the factory gave {type(agent).__name__}.")
    exchanges = []
    try:
        while True:
            action = agent.act(observation)
            observation, _, _, _, info = env.step(action)
            if verdict := info.get("verdict"):
                exchanges.append(Exchange(action, ""))
                return observation, tuple(exchanges), Verdict(*(verdict[name] for name in Verdict._fields))
            exchanges.append(Exchange(action, observation["text"]))
    finally:
        if hasattr(agent, "close"):
            agent.close()
