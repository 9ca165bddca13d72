"""The prompt, and the messages of one session. Nothing here sends a request or steps an environment."""

from collections.abc import Sequence

from past_env.agents.llm.component import Schema
from past_env.agents.llm.protocols import PROTOCOLS, ToolProtocol, text_of
from past_env.agents.llm.replies import Message
from past_env.engine.calls import Call, Garbled, call

SYSTEM = (
    "You are a personal assistant, and you work through tools. Do what the user asks and nothing else. Nobody can be "
    "asked a question, so use your judgement. Call finish when the work is done. If the user then answers, carry on."
)
MOST_FREE_TURNS = 100
"""After this many replies that cost no step, the model is asked no more. The step limit bounds all other replies."""
_MOST_REMINDERS = 2
_EMPTY_REMINDER = "Your reply was empty. Call a tool, or call finish."
_CUT_OFF_REMINDER = "Your reply was cut off, and nothing in it was done. Try again, more briefly."
_NO_REPLY = "(no reply)"
"""Stands for a reply with no text. Servers refuse an empty message, and some refuse a missing one."""
_KEPT_OF_CUT_OFF = 2000
"""Characters. The whole of a reply that was cut off might leave no room in the context for another try."""


def system_message(instructions: Sequence[str]) -> Message:
    """The system prompt, with further paragraphs."""
    return {"role": "system", "content": "\n\n".join(filter(None, [SYSTEM, *instructions]))}


class Conversation:
    """One session's messages. For each turn call `offer`, ask the model, call `read`, and `answer` each action.

    Args:
        opening: The session's first observation.
        instructions: Further paragraphs for the system prompt.
        protocol: How tools are offered and calls are read.

    Example:
        >>> conversation = Conversation("Find the budget.")
        >>> conversation.offer(past_env.Context().tools)
        >>> conversation.read({"tool_calls": [{"id": "a", "function": {"name": "mail_list"}}]})
        [Call(name='mail_list', arguments={})]
        >>> conversation.answer("No mail.")
        >>> [message["role"] for message in conversation.messages]
        ['system', 'user', 'assistant', 'tool']
    """

    def __init__(
        self, opening: str, instructions: Sequence[str] = (), protocol: ToolProtocol = PROTOCOLS["native"]
    ) -> None:
        self.messages: list[Message] = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": opening}]
        self.tools: list[Schema] | None = None
        """The schemas to send with the messages. None if the protocol has put them in the system prompt."""
        self.turns = 0
        self._instructions = instructions
        self._protocol = protocol
        self._offered: list[Schema] = []
        self._empty_replies = 0
        self._cut_off_in_a_row = 0
        self._call_ids: list[str] = []
        self._unanswered: list[int] = []
        self._results: dict[int, str] = {}

    def offer(self, tools: list[Schema]) -> None:
        """Set the tools for the next request."""
        self._offered = tools
        listing, self.tools = self._protocol.offer(tools)
        self.messages[0] = system_message([*self._instructions, listing])

    def read(self, message: Message, cut_off: bool = False) -> list[Call | Garbled]:
        """Add the model's reply, and give the actions to take, with `finish` last. With none, ask the model again."""
        reply = self._protocol.read({} if cut_off else message, self.turns, self._offered)
        self.turns += 1
        self._cut_off_in_a_row = self._cut_off_in_a_row + 1 if cut_off else 0
        self._call_ids = [key for key, _ in reply.calls]
        self._results = {}
        if not (reply.calls or reply.text):
            return self._read_nothing(text_of(message)[:_KEPT_OF_CUT_OFF] if cut_off else "", cut_off)
        self.messages.append(reply.message)
        if not reply.calls:  # Words alone hand back to the user, as they would in a chat.
            return [call("finish", reply=reply.text)]
        actions = [action for _, action in reply.calls]
        self._unanswered = sorted(range(len(actions)), key=lambda index: actions[index].name == "finish")
        return [actions[index] for index in self._unanswered]

    def answer(self, result: str) -> None:
        """Give the result of the next action from `read`. Results join the messages in the order of the calls."""
        if not self._call_ids:
            self.messages.append({"role": "user", "content": result})
            return
        self._results[self._unanswered.pop(0)] = result
        if not self._unanswered:
            results = [(key, self._results[index]) for index, key in enumerate(self._call_ids)]
            self.messages += self._protocol.results(results)

    def _read_nothing(self, text: str, cut_off: bool) -> list[Call | Garbled]:
        """The model is reminded twice, and then the session is handed back with no reply."""
        self.messages.append({"role": "assistant", "content": text or _NO_REPLY})
        if not cut_off:
            self._empty_replies += 1
        if (self._cut_off_in_a_row if cut_off else self._empty_replies) > _MOST_REMINDERS:
            return [call("finish", reply="")]
        self.messages.append({"role": "user", "content": _CUT_OFF_REMINDER if cut_off else _EMPTY_REMINDER})
        return []
