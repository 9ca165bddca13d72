"""The agent that plays one session with a trainer's async policy, as the `llm` agent does with an endpoint."""

import copy
import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic import BaseModel

from past_env.agents.llm.component import Schema
from past_env.agents.llm.conversation import MOST_TURNS, Conversation
from past_env.agents.llm.designs.in_store import Tools
from past_env.agents.llm.protocols import ToolProtocol
from past_env.agents.llm.replies import Message
from past_env.agents.protocol import offered
from past_env.core.errors import UsageError, quoted
from past_env.engine.calls import Call, Garbled, call

Policy = Callable[[list[Message], list[Schema] | None], Awaitable[Any]]
"""`policy(messages, tools)` gives the model's next message."""
_MESSAGE_KEYS = {"role", "content", "tool_calls"}


class PolicyAgent:
    """Its prompt is that of the `llm` agent with the default memory design."""

    def __init__(self, policy: Policy, schemas: list[Schema], protocol: ToolProtocol, instructions: str = "") -> None:
        self._policy, self._schemas, self._protocol = policy, schemas, protocol
        self._instructions = [Tools.instructions, instructions]
        self._conversation: Conversation | None = None
        self._actions: list[Call | Garbled] = []
        """The actions of the last reply that have not been taken yet."""
        self._sent: set[str] = set()

    @property
    def messages(self) -> list[Message]:
        return self._conversation.messages if self._conversation else []

    @property
    def tools(self) -> list[Schema] | None:
        """The schemas that were sent at any turn."""
        return [tool for tool in self._schemas if tool["function"]["name"] in self._sent] or None

    async def act(self, observation: dict[str, Any]) -> Call | Garbled:
        if self._conversation is None:
            self._conversation = Conversation(observation["text"], self._instructions, self._protocol)
        elif self._actions or self._conversation.turns < MOST_TURNS:
            self._conversation.answer(observation["text"])
        while not self._actions:
            if self._conversation.turns >= MOST_TURNS:
                return call("finish")
            self._actions = await self._ask(self._conversation, offered(self._schemas, observation["tool_mask"]))
        return self._actions.pop(0)

    async def _ask(self, conversation: Conversation, schemas: list[Schema]) -> list[Call | Garbled]:
        conversation.offer(schemas)
        self._sent.update(tool["function"]["name"] for tool in conversation.tools or ())
        # The policy gets its own copy, since many keep the messages or add their reply to them.
        reply = self._policy(copy.deepcopy(conversation.messages), conversation.tools)
        message = _as_message(await reply if inspect.isawaitable(reply) else reply)
        return conversation.read(message, cut_off=message.get("finish_reason") == "length")


def _as_message(reply: object) -> Message:
    """A message as plain data, from a dict, the `openai` client's object, or the model's text."""
    if isinstance(reply, str):
        return {"content": reply}
    message = reply.model_dump(exclude_none=True) if isinstance(reply, BaseModel) else reply
    if not isinstance(message, Mapping) or (message and not message.keys() & _MESSAGE_KEYS):
        raise UsageError(f"The policy should return an assistant message, as choices[0].message, not {quoted(reply)}.")
    return dict(message)
