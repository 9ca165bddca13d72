"""Counting a session's tokens, and noticing from the counts what a server does without saying so."""

import json
from typing import Any, NamedTuple

from past_env.agents.llm.component import Schema
from past_env.agents.llm.protocols import REASONING_KEYS
from past_env.agents.llm.replies import Message, Reply, content_text

NO_USAGE = "The server reports no usage, so tokens are estimated at four characters each."
TOOLS_DROPPED = "The server counts too few tokens to have shown the model its tools. Try --agent-arg protocol=text."
MESSAGES_DROPPED = (
    "The server counts too few tokens to have shown the model the whole conversation, so it seems to drop or truncate "
    "old messages. Give it a longer context (in Ollama, OLLAMA_CONTEXT_LENGTH)."
)
OUT_OF_TOKENS = (
    "A reply was cut off at the limit on its length, and was not acted on. "
    "Raise --agent-arg max_tokens, or the server's context."
)
FILTERED = "A reply was cut off by the server's content filter, and was not acted on."

_CHARACTERS_A_TOKEN = 12
_WORDS_A_TOKEN = 2
"""Both are far more than any tokenizer manages, so a prompt with fewer tokens than they allow has lost something."""


class _Prompt(NamedTuple):
    """One request of the conversation, with the server's count of its tokens."""

    messages: list[Message]
    tools: list[Schema] | None
    tokens: int


class Usage(int):
    """A number of tokens that also tells how they divide. The input tokens include the cached ones."""

    input_tokens: int
    cached_input_tokens: int
    output_tokens: int

    def __new__(cls, input_tokens: int = 0, cached_input_tokens: int = 0, output_tokens: int = 0) -> "Usage":
        usage = super().__new__(cls, input_tokens + output_tokens)
        usage.input_tokens = input_tokens
        usage.cached_input_tokens = cached_input_tokens
        usage.output_tokens = output_tokens
        return usage


class Meter:
    """The account of one session's requests."""

    def __init__(self) -> None:
        self.usage: Usage | None = None
        self.requests: list[dict[str, Any]] = []
        self.warnings: list[str] = []
        """A sentence is added each time that its cause occurs, so that a summary can count them."""
        self._previous: _Prompt | None = None
        self._tools_dropped = False

    def record(self, messages: list[Message], tools: list[Schema] | None, reply: Reply, seconds: float) -> None:
        read, cached, written = reply.tokens
        self.requests.append(
            {"prompt_tokens": read, "cached_tokens": cached, "completion_tokens": written, "seconds": seconds}
        )
        if not (read or written):
            self.warnings.append(NO_USAGE)
            read = len(json.dumps([messages, tools])) // 4
            written = len(json.dumps(reply.message)) // 4
        self._add(read or 0, cached or 0, written or 0)
        if reply.cut_off:
            self.warnings.append(FILTERED if reply.filtered else OUT_OF_TOKENS)

    def check_prompt(self, messages: list[Message], tools: list[Schema] | None, tokens: int | None) -> None:
        """Warn if the server counted too few tokens for this turn of the conversation."""
        if not tokens or self._tools_dropped:
            return
        prompt = _Prompt([{**message} for message in messages], tools, tokens)
        if self._previous is None and tools and tokens * _CHARACTERS_A_TOKEN < len(json.dumps(tools)):
            self._tools_dropped = True
            self.warnings.append(TOOLS_DROPPED)
        elif tokens < _fewest_tokens(messages) or (self._previous and _grew_too_little(self._previous, prompt)):
            self.warnings.append(MESSAGES_DROPPED)
        self._previous = prompt

    def _add(self, read: int, cached: int, written: int) -> None:
        before = self.usage or Usage()
        self.usage = Usage(
            before.input_tokens + read, before.cached_input_tokens + cached, before.output_tokens + written
        )


def _grew_too_little(before: _Prompt, now: _Prompt) -> bool:
    if now.tools != before.tools or now.messages[0] != before.messages[0]:
        return False
    added = now.messages[len(before.messages) :]
    has_reasoned = any(key in message for message in before.messages for key in REASONING_KEYS)
    if has_reasoned and any(message["role"] == "user" for message in added):
        return False  # Most chat templates leave out the reasoning from before the user's last message.
    return now.tokens - before.tokens < max(1, _fewest_tokens(added))


def _fewest_tokens(messages: list[Message]) -> int:
    return sum(len(content_text(message["content"]).split()) for message in messages) // _WORDS_A_TOKEN
