"""One session with a language model."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from past_env.agents.llm.endpoint import Endpoint, Message, Reply
from past_env.agents.llm.parts import Part, Play, Schema
from past_env.agents.llm.protocols import Native, Text, text_of
from past_env.agents.protocol import Context, offered
from past_env.core import clock
from past_env.engine.calls import Call, Garbled, call
from past_env.language import tool_output

SYSTEM = (
    "You are a personal assistant, and you work through tools. Do what the user asks and nothing else. Nobody can be "
    "asked a question, so use your judgement. Call finish when the work is done. If the user then answers, carry on."
)
_NUDGE = "Your reply was empty. Call a tool, or call finish."
_MOST_TURNS, _MOST_SILENCES = 100, 2
_CHARACTERS_A_TOKEN = 12
"""Far more than any tokenizer manages, so a prompt with fewer tokens than this allows has lost its tools."""


class ModelAgent:
    def __init__(
        self,
        context: Context,
        endpoint: Endpoint,
        protocol: Native | Text,
        parts: Sequence[type[Part]],
        embedder: str,
        briefing: Sequence[str],
    ) -> None:
        self._context, self._endpoint, self._protocol, self.embedder = context, endpoint, protocol, embedder
        self._parts, self._briefing = [part(self) for part in parts], briefing
        self._play: Play[None] | None = None
        self._offered: list[Schema] = []
        self._log: list[str] = []
        self._ended = True
        self.opening, self.today = "", ""
        self.in_hand: list[str] = []
        self.usage: int | None = None
        self.warnings: list[str] = []
        self.trace: dict[str, Any] = {"messages": [], "tools": None, "asides": [], "requests": []}

    def act(self, observation: dict[str, Any]) -> Call | Garbled:
        self._offered = offered(self._context.tools, observation["tool_mask"])
        self._ended = False
        if self._play is None:
            self.opening = observation["text"]
            self.today, self._play = str(clock.to_date(tool_output.today(self.opening)[0])), self._session()
            action = next(self._play)
        else:
            action = self._play.send(observation["text"])
        self._ended = True
        return action

    def close(self) -> None:
        """If the last `act` raised, the model is not asked again."""
        for part in self._parts if self._ended and self._play else ():
            part.close()

    def _session(self) -> Play[None]:
        prompt = [SYSTEM, *(part.instructions for part in self._parts), *self._briefing]
        for part in reversed(self._parts):
            prompt.append((yield from part.briefing()))
        messages: list[Message] = self.trace["messages"]
        messages += [{"role": "system"}, {"role": "user", "content": self.opening}]
        silences = 0
        for number in range(_MOST_TURNS):
            tools = self._offered
            for part in self._parts:
                tools = part.tools(tools)
            self.in_hand = [tool["function"]["name"] for tool in tools]
            manual, self.trace["tools"] = self._protocol.offer(tools)
            messages[0]["content"] = "\n\n".join(filter(None, [*prompt, manual]))
            turn = self._protocol.read(self._ask(messages, self.trace["tools"]).message, number)
            messages.append(turn.message)
            if turn.calls:
                results = {}
                for index, (_, made) in sorted(enumerate(turn.calls), key=lambda item: item[1][1].name == "finish"):
                    results[index] = yield from self._logged(made)
                messages += self._protocol.results([(key, results[n]) for n, (key, _) in enumerate(turn.calls)])
            elif not turn.text and (silences := silences + 1) <= _MOST_SILENCES:
                messages.append({"role": "user", "content": _NUDGE})
            else:  # Words alone hand back to the user, as they would in a chat.
                messages.append({"role": "user", "content": (yield from self._logged(call("finish", reply=turn.text)))})
        while True:
            yield call("finish")

    def _logged(self, made: Call | Garbled) -> Play[str]:
        self._log.append(f"> {made}")
        result = (yield from self.carry_out(made)) if isinstance(made, Call) else (yield made)
        self._log[-1] += f"\n{result}"
        return result

    def _ask(self, messages: list[Message], tools: list[Schema] | None = None) -> Reply:
        reply = self._endpoint.ask(messages, tools)
        _, prompt, completion, seconds = reply
        if prompt is None and completion is None:
            self.warnings.append("The server reports no usage, so tokens are estimated at four characters each.")
        counted = (prompt or 0) + (completion or 0) or len(json.dumps([messages, tools, reply.message])) // 4
        self.usage = (self.usage or 0) + counted
        self.trace["requests"].append({"prompt_tokens": prompt, "completion_tokens": completion, "seconds": seconds})
        if tools and len(messages) == 2 and prompt and prompt * _CHARACTERS_A_TOKEN < len(json.dumps(tools)):
            self.warnings.append(
                "The server counts too few tokens to have shown the model its tools. Try --agent-arg protocol=text."
            )
        return reply

    # What the parts work with

    @property
    def home(self) -> Path:
        return self._context.home

    def transcript(self) -> str:
        return "\n\n".join([self.opening, *self._log])

    def consult(self, task: str, material: str) -> str:
        messages = [{"role": "system", "content": task}, {"role": "user", "content": material}]
        answer = text_of(self._ask(messages).message)
        self.trace["asides"].append([*messages, {"role": "assistant", "content": answer}])
        return answer

    def carry_out(self, made: Call, depth: int = 0) -> Play[str]:
        if depth == len(self._parts):
            return (yield made)
        return (yield from self._parts[depth].handle(made, partial(self.carry_out, depth=depth + 1)))

    def may(self, tool: str) -> bool:
        return any(schema["function"]["name"] == tool for schema in self._offered)
