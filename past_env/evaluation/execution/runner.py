"""One agent through one chain: a new agent for each session, its home, and another try after an outside failure."""

from contextlib import closing, suppress
from functools import partial
from typing import Any

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable
from past_env.core.rng import number
from past_env.envs.chain import SessionChain
from past_env.envs.handles import tools
from past_env.evaluation.execution.budget import Spent
from past_env.evaluation.execution.guard import Breakdown
from past_env.evaluation.execution.homes import Homes
from past_env.evaluation.execution.loop import LiveSession, SessionRecord
from past_env.tasks.specs import PROBES

TAUGHT = "taught"
"""The name of the home that a chain's teaching has left."""
ATTEMPTS = 3


class Player:
    """Gives each session to a new agent, and looks after the homes."""

    def __init__(self, make: Factory, trial: int = 0) -> None:
        self._make, self._trial = make, trial
        self.homes = Homes()

    def chain(
        self, env: SessionChain, seed: int, options: dict[str, Any], lesson: str | None = None
    ) -> list[SessionRecord]:
        """Reset, and play every session. Given a `lesson`, stop at the first probe and keep the home by that name."""
        env.reset(seed=seed, options=options)
        return self.rest(env, lesson)

    def rest(self, env: SessionChain, lesson: str | None = None) -> list[SessionRecord]:
        """Play the session that has just opened, and those after it."""
        records = []
        while env.episode.running:
            session = env.episode.session
            if lesson and session.role in PROBES:
                break
            home = (lesson or TAUGHT) + str(session.store_index or "")
            keep_as = home if env.episode.passes_store_on else None
            records.append(self.session(env, home if session.inherits else None, keep_as))
        return records

    def session(self, env: SessionChain, home: str | None, keep_as: str | None = None) -> SessionRecord:
        """Play the open session from a copy of the named home. After a failure outside the agent, it starts afresh."""
        attempts_left = ATTEMPTS
        while True:
            live = LiveSession(env)
            try:
                record = self._attempt(live, self._context(env, home))
            except Unavailable as failure:
                attempts_left -= 1
                if isinstance(failure, Spent) or not attempts_left:
                    raise
                self.homes.end_session()
                live.rewind()
            else:
                warnings = (*record.account.warnings, *self.homes.end_session(keep_as))
                return record._replace(account=record.account._replace(warnings=warnings))

    def close(self) -> None:
        self.homes.close()

    def _context(self, env: SessionChain, home: str | None) -> Context:
        # The seed depends on the opening alone, so it is the same in both arms and tells the agent nothing new.
        opening = env.episode.outcome.text
        seed = number(opening, self._trial) if self._trial else number(opening)
        schemas = tools(env) if env.offers else None
        return Context(seed, partial(self.homes.open, home), schemas, env.episode.session.member)

    def _attempt(self, live: LiveSession, context: Context) -> SessionRecord:
        agent = None
        try:
            agent = self._make(context)
            try:
                live.play(agent.act)
            except BaseException:
                with suppress(Breakdown, Unavailable):  # The first failure is the one to report.
                    _close(agent)
                raise
            _close(agent)
        except Breakdown as breakdown:
            live.forfeit(breakdown.cause, breakdown.detail)
        return live.record(getattr(agent, "account", None))


def _close(agent: object) -> None:
    if hasattr(agent, "close"):
        agent.close()


def run_chain(env: SessionChain, make: Factory, seed: int, **options: Any) -> list[SessionRecord]:
    """Reset with this seed and options, and play every session with a new agent."""
    with closing(Player(make)) as player:
        return player.chain(env, seed, options)
