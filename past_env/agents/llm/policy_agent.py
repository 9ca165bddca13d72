"""The agent that plays one session with a trainer's async policy, as the `llm` agent does with an endpoint."""

import copy
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from past_env.agents.llm.component import Schema
from past_env.agents.llm.conversation import MOST_FREE_TURNS, Conversation
from past_env.agents.llm.designs.in_store import Tools
from past_env.agents.llm.endpoint import Refused
from past_env.agents.llm.protocols import PROTOCOLS
from past_env.agents.llm.replies import Message
from past_env.agents.protocol import offered
from past_env.core.errors import UsageError, quoted, require_known
from past_env.engine.calls import Call, Garbled, call

Policy = Callable[[list[Message], list[Schema] | None], Awaitable[Any]]
"""`policy(messages, tools)` gives the model's next message."""
_LONGEST_INSTRUCTIONS = 1_000_000
_MESSAGE_KEYS = {"role", "content", "tool_calls"}


@dataclass(frozen=True)
class Prompt:
    """How tools are offered to a policy, and any further text for its system prompt."""

    protocol: str = "native"
    instructions: str = ""

    def __post_init__(self) -> None:
        require_known("protocol", self.protocol, PROTOCOLS)
        if not isinstance(self.instructions, str) or len(self.instructions) > _LONGEST_INSTRUCTIONS:
            raise UsageError(f"The instructions should be text of at most {_LONGEST_INSTRUCTIONS:,} characters.")


class PolicyAgent:
    """Its prompt is that of the `llm` agent with the default memory design."""

    def __init__(self, policy: Policy, schemas: list[Schema], prompt: Prompt) -> None:
        self._policy, self._schemas, self._protocol = policy, schemas, PROTOCOLS[prompt.protocol]
        self._instructions = [Tools.instructions, prompt.instructions]
        self._conversation: Conversation | None = None
        self._actions: list[Call | Garbled] = []
        """The actions of the last reply that have not been taken yet."""
        self._free_turns = 0
        self._offered: set[str] = set()

    def transcript(self) -> tuple[list[Message], list[Schema] | None]:
        """The messages so far and their schemas. Every tool that was open at some turn is listed, to fit every call."""
        if self._conversation is None:
            return [], None
        self._conversation.offer([tool for tool in self._schemas if tool["function"]["name"] in self._offered])
        return self._conversation.messages, self._conversation.tools

    async def act(self, observation: dict[str, Any]) -> Call | Garbled:
        if self._conversation is None:
            self._conversation = Conversation(observation["text"], self._instructions, self._protocol)
        elif self._free_turns < MOST_FREE_TURNS:
            self._conversation.answer(observation["text"])
        while not self._actions:
            if self._free_turns >= MOST_FREE_TURNS:
                return call("finish")
            self._actions = await self._ask(self._conversation, offered(self._schemas, observation["tool_mask"]))
            if not self._actions:
                self._free_turns += 1
        return self._actions.pop(0)

    async def _ask(self, conversation: Conversation, schemas: list[Schema]) -> list[Call | Garbled]:
        conversation.offer(schemas)
        self._offered.update(tool["function"]["name"] for tool in schemas)
        # The policy gets its own copy, since many keep the messages or add their reply to them.
        reply = self._policy(*copy.deepcopy((conversation.messages, conversation.tools)))
        answer = await reply if inspect.isawaitable(reply) else reply
        if isinstance(answer, Mapping) and answer.get("finish_reason") == "model_length":
            raise Refused("The conversation is longer than the model's context.")
        message = _as_message(answer)
        return conversation.read(message, cut_off=message.get("finish_reason") == "length")


def _as_message(reply: object) -> Message:
    """A message as plain data, from a dict, the `openai` client's object, or the model's text."""
    if isinstance(reply, str):
        return {"content": reply}
    message = reply.model_dump(exclude_none=True) if isinstance(reply, BaseModel) else reply
    if not isinstance(message, Mapping) or (message and not message.keys() & _MESSAGE_KEYS):
        raise UsageError(f"The policy should return an assistant message, as choices[0].message, not {quoted(reply)}.")
    return dict(message)
