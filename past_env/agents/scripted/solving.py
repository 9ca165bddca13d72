"""What the solver of a written family's chore works with. Each baseline lends it its own memory."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from past_env.agents.scripted.base import Play, call_with_retry
from past_env.core import clock
from past_env.engine.calls import Call
from past_env.language import tool_output
from past_env.language.lexicon import Fact
from past_env.language.meanings import Request, Rule, Statement
from past_env.language.phrasebook import read, say

if TYPE_CHECKING:
    from past_env.agents.scripted.forgetful import Forgetful


class Solver:
    """It sees what any agent would. Use its methods with `yield from`."""

    def __init__(self, agent: "Forgetful", opening: str, attempt: int) -> None:
        self._agent, self._attempt, self._heard = agent, attempt, read(tool_output.body(opening))
        self._noted: dict[str, list[Statement]] = {}
        self.request = tool_output.body(opening)
        self.today: date = clock.to_date(tool_output.today(opening)[0])

    @property
    def tools(self) -> dict[str, str]:
        """The description of each tool that is on offer."""
        return self._agent.descriptions()

    @property
    def remembers(self) -> bool:
        """Whether this baseline uses the store at all."""
        return self._agent.remembers

    def call(self, name: str, /, **arguments: Any) -> Play[str]:
        """Gives the result. A call that runs into a fault is made again."""
        return (yield from call_with_retry(Call(name, arguments)))

    def known(self, fact: Fact, scope: str = "") -> Play[str | None]:
        """The value that was said in this session, or else the one in the store."""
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
        """For what the solver has found out by itself."""
        yield from self.hear(say(Rule(fact.topic, str(value), scope)))

    def hear(self, text: str) -> Play[None]:
        """Take in the facts in something that was read."""
        self._heard += read(text)
        yield from self._agent.learn(text)

    def hand_back(self) -> Play[str]:
        """The solver goes on from here only if the user answers."""
        answer = yield from self._agent.hand_back()
        yield from self.hear(answer)
        return answer
