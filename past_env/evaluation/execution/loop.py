"""The one loop that plays a session, and the record that it leaves.

Every driver goes through `LiveSession`: `bench`, the audit, and the adapters for outside frameworks.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from past_env.core.records import Store
from past_env.core.state import State
from past_env.core.tool import Tool
from past_env.engine.calls import Call, Garbled, as_data, call
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork
from past_env.evaluation.execution.account import Account
from past_env.grading.verdict import BREAKDOWNS, Verdict, forfeit
from past_env.tasks.specs import PROBES, ChainSpec, GeneratedSession, SessionSpec


class Exchange(NamedTuple):
    """One action, and what came of it."""

    action: Call | Garbled
    text: str
    """What came back. It is empty after the action that ended the session."""
    store: Store
    """The store as the action left it."""
    tool_mask: bytes = b""


class SessionRecord(NamedTuple):
    """One session, as it was played."""

    env: SessionChain
    """A fork of the environment, taken as the session opened."""
    observation: Observation
    exchanges: tuple[Exchange, ...]
    end: State
    verdict: Verdict
    account: Account
    error: str
    """How the agent broke down, if it did."""

    @property
    def spec(self) -> ChainSpec:
        return self.env.episode.spec

    @property
    def position(self) -> int:
        return self.env.episode.index

    @property
    def session(self) -> SessionSpec:
        return self.env.episode.session

    @property
    def generated_session(self) -> GeneratedSession:
        assert isinstance(self.session, GeneratedSession)
        return self.session

    @property
    def tools(self) -> Mapping[str, Tool]:
        return self.env.episode.tools

    @property
    def descriptions(self) -> dict[str, str]:
        """The descriptions of the tools that were on offer as the session opened, by name."""
        tools = zip(self.tools.values(), self.observation["tool_mask"], strict=True)
        return {tool.name: tool.signature.summary for tool, offered in tools if offered}

    @property
    def start(self) -> State:
        return self.env.episode.state

    @property
    def opening(self) -> str:
        return str(self.observation["text"])

    @property
    def is_probe(self) -> bool:
        return self.session.role in PROBES

    @property
    def is_forfeited(self) -> bool:
        """Whether a breakdown cost the session its verdict. One during or after a review does not."""
        return self.verdict.cause in BREAKDOWNS


class LiveSession:
    """The session that has just opened in an environment, while it is played.

    Give `play` or `play_async` a policy. A framework that runs the policy itself calls `step` for each action.
    Once the session is over, the environment has moved on to the next one, if there is any.
    """

    def __init__(self, env: SessionChain) -> None:
        self._env, self._start = env, fork(env)
        self.observation = env.episode.observation(new_session=True)
        """What the agent is to act on next."""
        self.verdict: Verdict | None = None
        self._exchanges: list[Exchange] = []
        self._error = ""
        self._earned: Verdict | None = None
        """The verdict that was reached before a review."""

    def play(self, act: Callable[[Observation], object]) -> Verdict:
        while self.verdict is None:
            self.step(act(self.observation))
        return self.verdict

    async def play_async(self, act: Callable[[Observation], Awaitable[object]]) -> Verdict:
        while self.verdict is None:
            self.step(await act(self.observation))
        return self.verdict

    def finish(self) -> Verdict:
        """Do nothing more, and hand back to the user as often as it takes."""
        return self.play(lambda _: call("finish"))

    def step(self, action: object) -> None:
        action = as_data(action)
        observation, _, _, _, info = self._env.step(action)
        episode = self._env.episode
        if verdict := info.get("verdict"):
            # The observation is the next session's opening, which this agent never sees.
            self.verdict = Verdict(*(verdict[name] for name in Verdict._fields))
            self._exchanges.append(Exchange(action, "", episode.ended.store))
        else:
            self.observation, self._earned = observation, episode.withheld
            mask = observation["tool_mask"].tobytes()
            self._exchanges.append(Exchange(action, observation["text"], episode.store, mask))

    def forfeit(self, cause: str, error: str) -> None:
        """Record that the agent broke down, and move on. The session scores 0, unless it was graded before a review."""
        if self.verdict is None:
            self._env.episode.advance()
        self.verdict, self._error = self._earned or forfeit(cause), error

    def rewind(self) -> None:
        """Put the environment back to where this session opened, so that another can play it afresh."""
        self._env.restore(self._start)

    def record(self, account: Account | None = None) -> SessionRecord:
        """Ask for it as soon as the session is over."""
        assert self.verdict is not None
        opening, end = self._start.episode.observation(new_session=True), self._env.episode.ended
        exchanges = tuple(self._exchanges)
        return SessionRecord(self._start, opening, exchanges, end, self.verdict, account or Account(), self._error)
