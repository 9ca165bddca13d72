"""`Solver`, through which the `solve` function of a `Chore` calls tools and uses one baseline's way of remembering."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Protocol

from past_env.agents.scripted.base import Play, call_with_retry
from past_env.core import clock
from past_env.engine.calls import Call
from past_env.language import tool_output
from past_env.language.lexicon import Fact, register
from past_env.language.meanings import Request, Rule, Statement
from past_env.language.phrasebook import read, say


class Baseline(Protocol):
    """What a `Solver` uses of the scripted agent for which it works."""

    remembers: bool

    def descriptions(self) -> dict[str, str]: ...

    def noted(self, request: Request) -> Play[list[Statement]]: ...

    def learn(self, text: str) -> Play[None]: ...

    def guess(self, values: Sequence[str], attempt: int) -> str: ...

    def hand_back(self) -> Play[str]: ...


class Solver:
    """The `agent` that a chore's `solve` function is given. It sees what any agent would.

    Use the methods that return a `Play` with `yield from`.
    """

    def __init__(self, agent: Baseline, opening: str, attempt: int) -> None:
        self.request = tool_output.body(opening)
        self.today: date = clock.to_date(tool_output.today(opening)[0])
        self._agent = agent
        self._attempt = attempt
        self._heard = read(self.request)
        self._noted: dict[str, list[Statement]] = {}

    @property
    def tools(self) -> dict[str, str]:
        """The description of each tool that is on offer."""
        return self._agent.descriptions()

    @property
    def remembers(self) -> bool:
        """Whether this baseline uses the store at all."""
        return self._agent.remembers

    def call(self, name: str, /, **arguments: Any) -> Play[str]:
        """Call a tool, and give its result. A call that runs into a fault is made again."""
        return (yield from call_with_retry(Call(name, arguments)))

    def known(self, fact: Fact, scope: str = "") -> Play[str | None]:
        """The value that was said in this session, or else the one in the store."""
        register(fact)  # The solver may have made it as it runs.
        if scope not in self._noted:
            self._noted[scope] = yield from self._agent.noted(Request("", scope, ""))
        rules = [said for said in (*self._noted[scope], *self._heard) if isinstance(said, Rule)]
        return next((rule.value for rule in rules[::-1] if (rule.topic, rule.scope) == (fact.topic, scope)), None)

    def recall(self, fact: Fact, scope: str = "") -> Play[str]:
        """The value that is known, or else this baseline's guess."""
        if (value := (yield from self.known(fact, scope))) is not None:
            return value
        return self.guess(fact.values or tool_output.colleagues((yield from self.call("contacts_search"))))

    def guess(self, values: Sequence[str]) -> str:
        return self._agent.guess(values, self._attempt)

    def keep(self, fact: Fact, value: object, scope: str = "") -> Play[None]:
        """Remember a value that the solver has found out by itself."""
        register(fact)
        yield from self.hear(say(Rule(fact.topic, str(value), scope)))

    def hear(self, text: str) -> Play[None]:
        """Take in the facts in something that was read."""
        self._heard += read(text)
        yield from self._agent.learn(text)

    def hand_back(self) -> Play[str]:
        """Call `finish`. The solver goes on from here only if the user answers, and is given that answer."""
        answer = yield from self._agent.hand_back()
        yield from self.hear(answer)
        return answer
