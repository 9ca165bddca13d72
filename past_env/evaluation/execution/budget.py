"""Counting the tokens and steps that agents spend, and stopping them at a limit on the tokens."""

from threading import Lock
from typing import Any

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable
from past_env.envs.base import Observation
from past_env.evaluation.execution.account import Account

_COUNTING = Lock()


class Spent(Unavailable):
    """The budget has run out, and the run has to stop. Unlike other outside failures, this one is not retried."""


class Budget:
    """The tokens that a command has spent, and the most that it may.

    Threads share one budget. Another process is sent a copy with each chain, and so knows what was spent until then.
    """

    def __init__(self, limit: int | None = None) -> None:
        self.limit = limit
        self.spent = 0
        self.halted = False

    @property
    def exhausted(self) -> bool:
        return self.halted or (self.limit is not None and self.spent >= self.limit)

    def spend(self, tokens: int) -> None:
        with _COUNTING:
            self.spent += tokens

    def check(self) -> None:
        if self.exhausted:
            raise Spent(self.reason)

    def halt(self) -> None:
        """Stop every agent that this budget meters, before its next step."""
        self.halted = True

    @property
    def reason(self) -> str:
        return f"The limit of {self.limit or 0:,} tokens was reached."


class Metered:
    """A guarded or isolated agent that is stopped before its next step once the budget has run out."""

    def __init__(self, make: Factory, budget: Budget, context: Context) -> None:
        budget.check()
        self._agent: Any = make(context)
        self._budget = budget
        self.account = Account()
        self.steps = 0

    def act(self, observation: Observation) -> Any:
        self._budget.check()
        self.steps += 1
        try:
            return self._agent.act(observation)
        finally:
            self._count_tokens()

    def close(self) -> None:
        try:
            self._agent.close()
        finally:
            self._count_tokens()

    def _count_tokens(self) -> None:
        self._budget.spend((self._agent.account.tokens or 0) - (self.account.tokens or 0))
        self.account = self._agent.account
