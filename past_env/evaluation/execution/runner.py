"""One agent through one chain."""

import copy
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable
from past_env.core.records import Store
from past_env.core.rng import number
from past_env.core.state import State
from past_env.core.tool import Tool
from past_env.engine.calls import Call, Garbled, as_data
from past_env.engine.toolbox import toolbox
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork, tools
from past_env.evaluation.execution.budget import Spent
from past_env.evaluation.execution.guard import Account, Breakdown
from past_env.evaluation.execution.homes import Homes
from past_env.grading.verdict import Verdict, forfeit
from past_env.tasks.specs import PROBES, ChainSpec, GeneratedSession, SessionSpec

TAUGHT = "taught"
"""The name of the home that a chain's teaching has left."""
ATTEMPTS = 3


class Exchange(NamedTuple):
    action: Call | Garbled
    text: str
    """What came back. It is empty after the action that ended the session."""
    store: Store
    """As the action left it."""
    tool_mask: bytes = b""


class SessionRecord(NamedTuple):
    """One session, as it went."""

    env: SessionChain
    """A fork, taken as the session opened."""
    observation: Observation
    exchanges: tuple[Exchange, ...]
    end: State
    verdict: Verdict
    account: Account
    error: str
    """How the agent broke down, if it did."""

    @property
    def spec(self) -> ChainSpec:
        return self.env._inner._spec

    @property
    def position(self) -> int:
        return self.env._inner._index

    @property
    def session(self) -> SessionSpec:
        return self.spec.sessions[self.position]

    @property
    def generated_session(self) -> GeneratedSession:
        assert isinstance(self.session, GeneratedSession)
        return self.session

    @property
    def tools(self) -> Mapping[str, Tool]:
        return toolbox(self.env._inner._offers)

    @property
    def descriptions(self) -> dict[str, str]:
        """Of the tools that were on offer as the session opened."""
        tools = zip(self.tools.values(), self.observation["tool_mask"], strict=True)
        return {tool.name: tool.signature.summary for tool, offered in tools if offered}

    @property
    def start(self) -> State:
        return self.env._inner._state

    @property
    def opening(self) -> str:
        return str(self.observation["text"])

    @property
    def is_probe(self) -> bool:
        return self.session.role in PROBES


class Player:
    """Gives each session to a new agent, and looks after the homes."""

    def __init__(self, make: Factory, trial: int = 0) -> None:
        self._make, self._trial, self.homes = make, trial, Homes()

    def chain(
        self, env: SessionChain, seed: int, options: dict[str, Any], lesson: str | None = None
    ) -> list[SessionRecord]:
        """Reset, and play every session. Given a name for the lesson's home, stop at the first probe."""
        return self.rest(env, env.reset(seed=seed, options=options)[0], lesson)

    def rest(self, env: SessionChain, observation: Observation, lesson: str | None = None) -> list[SessionRecord]:
        """Play the session that has just opened, and those after it."""
        played = []
        for session in env._inner._spec.sessions[env._inner._index :]:
            if lesson and session.role in PROBES:
                break
            home = (lesson or TAUGHT) + str(session.shelf or "")
            keep_as = home if env._persistence and session.saves_store else None
            done, observation = self.session(env, observation, home if session.inherits else None, keep_as)
            played.append(done)
        return played

    def session(
        self, env: SessionChain, opening: Observation, home: str | None, keep_as: str | None = None
    ) -> tuple[SessionRecord, Observation]:
        """Also gives the next session's opening. After a failure outside the agent, the session starts afresh."""
        start, attempts = fork(env), ATTEMPTS
        # The seed depends on the opening alone, so it is the same in both arms and tells the agent nothing new.
        seed = number(opening["text"], *[self._trial] * bool(self._trial))
        while True:
            try:
                context = Context(
                    seed,
                    partial(self.homes.open, home),
                    tools(env) if env._inner._offers else None,
                    env._inner._session.member,
                )
                result = self._attempt(env, start, opening, context)
            except Unavailable as failure:
                if isinstance(failure, Spent) or not (attempts := attempts - 1):
                    raise
                self.homes.end_session()
                env._restore(start)
            else:
                self.homes.end_session(keep_as)
                return result

    def close(self) -> None:
        self.homes.close()

    def _attempt(
        self, env: SessionChain, start: SessionChain, opening: Observation, context: Context
    ) -> tuple[SessionRecord, Observation]:
        exchanges: list[Exchange] = []
        agent, verdict, error, observation = None, None, "", copy.deepcopy(opening)
        try:
            agent = self._make(context)
            try:
                while verdict is None:
                    action = as_data(agent.act(observation))
                    observation, _, _, _, info = env.step(action)
                    if ruling := info.get("verdict"):
                        verdict = Verdict(*(ruling[name] for name in Verdict._fields))
                        exchanges.append(Exchange(action, "", env._ended.store))
                    else:
                        mask = observation["tool_mask"].tobytes()
                        exchanges.append(Exchange(action, observation["text"], env._inner._state.store, mask))
            except BaseException:
                with suppress(Breakdown, Unavailable):  # The first failure is the one to report.
                    _close(agent)
                raise
            _close(agent)
        except Breakdown as breakdown:
            if verdict is None and (following := env._move_on()):
                observation = following[0]
            verdict, error = forfeit(breakdown.cause), breakdown.detail
        return SessionRecord(
            start, opening, tuple(exchanges), env._ended, verdict, getattr(agent, "account", Account()), error
        ), observation


def _close(agent: object) -> None:
    if hasattr(agent, "close"):
        agent.close()


def run_chain(env: SessionChain, make: Factory, seed: int, **options: Any) -> list[SessionRecord]:
    """Reset with this seed and options, and play every session with a new agent."""
    with closing(Player(make)) as player:
        return player.chain(env, seed, options)
