"""The agent that plays one session with a language model, through a memory design and any mechanisms."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from past_env.agents.llm.component import Component, Schema, Steps
from past_env.agents.llm.conversation import MOST_FREE_TURNS, Conversation
from past_env.agents.llm.endpoint import Endpoint
from past_env.agents.llm.protocols import ToolProtocol, text_of
from past_env.agents.protocol import Context, offered
from past_env.core import clock
from past_env.engine.calls import Call, Garbled, call
from past_env.language import tool_output


class ModelAgent:
    """Each call of the model passes through `components` in order, and the last passes it to the environment."""

    def __init__(
        self,
        context: Context,
        endpoint: Endpoint,
        protocol: ToolProtocol,
        components: Sequence[type[Component]],
        embedder: str,
        instructions: Sequence[str],
    ) -> None:
        self.embedder = embedder
        self.opening = ""
        self.today = ""
        self.model_tools: list[str] = []
        self.warnings = endpoint.meter.warnings
        self.trace: dict[str, Any] = {"messages": [], "tools": None, "asides": [], "requests": endpoint.meter.requests}
        self._context = context
        self._endpoint = endpoint
        self._protocol = protocol
        self._instructions = instructions
        self._components = [component(self) for component in components]
        self._steps: Steps[None] | None = None
        self._steps_taken = 0
        self._offered: list[Schema] = []
        self._log: list[str] = []
        self._last_act_returned = False

    @property
    def usage(self) -> int | None:
        """`total_tokens`, `input_tokens`, `cached_input_tokens` (a part of the input) and `output_tokens` so far."""
        return self._endpoint.meter.usage

    def act(self, observation: dict[str, Any]) -> Call | Garbled:
        self._offered = offered(self._context.tools, observation["tool_mask"])
        self._last_act_returned = False
        if self._steps is None:
            self.opening = observation["text"]
            self.today = str(clock.to_date(tool_output.today(self.opening)[0]))
            self._steps = self._session()
            action = next(self._steps)
        else:
            action = self._steps.send(observation["text"])
        self._steps_taken += 1
        self._last_act_returned = True
        return action

    def close(self) -> None:
        """Let the components write to the home, unless the last `act` raised: the model is then not asked again."""
        if self._last_act_returned:
            for component in self._components:
                component.close()

    def _session(self) -> Steps[None]:
        instructions = [*(component.instructions for component in self._components), *self._instructions]
        for component in reversed(self._components):
            instructions.append((yield from component.prompt_section()))
        conversation = Conversation(self.opening, instructions, self._protocol)
        self.trace["messages"] = conversation.messages
        free_turns = 0
        while free_turns < MOST_FREE_TURNS:
            steps_before = self._steps_taken
            for action in self._next_actions(conversation):
                conversation.answer((yield from self._execute_and_log(action)))
            if self._steps_taken == steps_before:
                free_turns += 1
        while True:
            yield call("finish")

    def _next_actions(self, conversation: Conversation) -> list[Call | Garbled]:
        tools = self._offered
        for component in self._components:
            tools = component.tools(tools)
        self.model_tools = [tool["function"]["name"] for tool in tools]
        conversation.offer(tools)
        self.trace["tools"] = conversation.tools
        reply = self._endpoint.ask(conversation.messages, conversation.tools)
        self._endpoint.meter.check_prompt(conversation.messages, conversation.tools, reply.tokens.input)
        return conversation.read(reply.message, reply.cut_off)

    def _execute_and_log(self, action: Call | Garbled) -> Steps[str]:
        self._log.append(f"> {action}")  # Before the result, since the call that ends the session gets none.
        result = (yield from self.execute(action)) if isinstance(action, Call) else (yield action)
        self._log[-1] += f"\n{result}"
        return result

    # The rest is for the components, and `component.Session` describes it.

    @property
    def home(self) -> Path:
        return self._context.home

    def transcript(self) -> str:
        return "\n\n".join([self.opening, *self._log])

    def ask_aside(self, task: str, material: str) -> str:
        messages = [{"role": "system", "content": task}, {"role": "user", "content": material}]
        reply = self._endpoint.ask(messages)
        answer = "" if reply.cut_off else text_of(reply.message)
        self.trace["asides"].append([*messages, {"role": "assistant", "content": answer}])
        return answer

    def execute(self, action: Call, depth: int = 0) -> Steps[str]:
        if depth == len(self._components):
            return (yield action)
        return (yield from self._components[depth].handle(action, partial(self.execute, depth=depth + 1)))

    def offers(self, tool: str) -> bool:
        return any(schema["function"]["name"] == tool for schema in self._offered)
