"""Asking one model for a reply, and deciding whose failure a refusal is: the agent's, the user's or nobody's.

If a session's first request is refused and the wording leaves doubt, one short trial prompt is sent with the same
settings and tools. If that is refused too, a setting is wrong.
"""

import os
import re
import time
from typing import Any, Literal

from past_env.agents.llm.component import Schema
from past_env.agents.llm.dialect import NEEDS_RESPONSES, TOKEN_LIMITS, Dialect
from past_env.agents.llm.faults import Cause, Fault
from past_env.agents.llm.meter import Meter
from past_env.agents.llm.replies import Message, Reply
from past_env.agents.llm.server import server_at
from past_env.core.errors import Unavailable, UsageError, quoted

Api = Literal["auto", "chat", "responses"]

_URL = re.compile(r"https?://([^/@]*@)?([\w.-]+|\[[\w:]+\])(:\d+)?(/|$)")
_SHORTEST_CONVERSATION = [
    {"role": "system", "content": "You are an assistant."},
    {"role": "user", "content": "Say OK."},
]
_NO_SUCH_MODEL = re.compile(
    r"model.{0,120}(not exist|not.found|not available|decommissioned|deprecated)"
    r"|(invalid|unknown|unsupported|no such|not a valid).model",
    re.IGNORECASE,
)
_ABOUT_TOOLS = re.compile(r"tool|function.?call", re.IGNORECASE)


class Refused(Exception):
    """The server works, but will not take this conversation. That is the agent's own failure."""


class Endpoint:
    """A model on a server, for one session. `fields` are its name and the user's settings, for every request."""

    def __init__(
        self, base_url: str | None, key: str | None, timeout: float, fields: dict[str, Any], api: Api = "auto"
    ) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        key = (key or os.environ.get("OPENAI_API_KEY") or "").strip()
        if not (base_url or key):
            raise UsageError("Set OPENAI_API_KEY, or give the address of your own server with --base-url.")
        if base_url and not _URL.match(base_url):
            raise UsageError("The base URL should look like http://127.0.0.1:8000/v1.")
        if not (key.isascii() and key.isprintable()):
            raise UsageError("The API key has a character that no key has. Copy it again.")
        self._server = server_at(base_url, key or "no-key", timeout)  # The client refuses an empty key.
        self._fields = fields
        self._settings = [name for name in fields if name != "model"]
        self._api = api
        self.meter = Meter()

    def ask(self, messages: list[Message], tools: list[Schema] | None = None) -> Reply:
        """The model's next message. Raises `Refused`, `UsageError` or `Unavailable`, by whose failure it is."""
        answer = self._request(messages, tools)
        if isinstance(answer, Reply):
            return answer
        raise self._failure(answer, tools, is_opening=len(messages) == 2)

    def _request(self, messages: list[Message], tools: list[Schema] | None) -> Reply | Fault:
        """If the server asks for another form of request, it is sent that, and so it is by later sessions."""
        model = (str(self._fields["model"]), self._api)
        dialect = self._server.dialects.get(model, Dialect(responses=self._api == "responses"))
        while True:
            began = time.monotonic()
            answer = self._server.post(dialect.path, dialect.body(self._fields, messages, tools))
            if isinstance(answer, Reply):
                self._server.dialects[model] = dialect
                self.meter.record(messages, tools, answer, time.monotonic() - began)
                return answer
            corrected = dialect.corrected(answer.text, self._fields, may_change_api=self._api == "auto")
            if answer.cause is not Cause.OTHER or corrected == dialect:
                return answer
            dialect = corrected

    def _failure(self, fault: Fault, tools: list[Schema] | None, is_opening: bool) -> Exception:
        said = self._server.describe(fault)
        if fault.cause is Cause.NO_CREDIT:
            return UsageError(f"{said} The account is out of credit.")
        if fault.cause is Cause.BAD_KEY:
            return UsageError(f"{said} Check the key in OPENAI_API_KEY.")
        if is_opening and (advice := self._advice(fault, tools)):
            return UsageError(f"{said} {advice}")
        if fault.cause is Cause.OTHER and not is_opening:
            return Unavailable(said)  # The settings were good enough before, and nothing says that the model erred.
        return Refused(said)

    def _advice(self, fault: Fault, tools: list[Schema] | None) -> str | None:
        """What the user should change, if a setting is why a conversation's first request was refused."""
        if fault.cause is Cause.OTHER:
            if advice := self._advice_from_wording(fault):
                return advice
        elif fault.cause is Cause.MALFORMED_CALL or not self._settings:
            return None
        # Wording cannot tell a prompt that is too long or is flagged from a setting that no prompt would get past.
        trial = self._request(_SHORTEST_CONVERSATION, tools)
        if isinstance(trial, Reply) or trial.cause is Cause.MALFORMED_CALL:
            return None
        limits = [name for name in self._settings if name in TOKEN_LIMITS]
        if limits and fault.cause is Cause.TOO_LONG:
            return f"Even the shortest prompt does not fit. Lower the agent's argument {self._shown(limits)}."
        if self._settings:
            return f"Check the agent's arguments: {self._shown(self._settings)}."
        return f"It refuses every request. Check --model {quoted(self._fields['model'])} and the agent's arguments."

    def _advice_from_wording(self, fault: Fault) -> str | None:
        words = set(re.findall(r"\w+", fault.text))
        if words.intersection(TOKEN_LIMITS):
            words.update(TOKEN_LIMITS)  # The limit may have been sent under another of its names.
        if self._api == "chat" and NEEDS_RESPONSES.search(fault.text):
            return "Use --agent-arg api=responses."
        if named := [name for name in self._settings if name in words]:
            return f"Change or leave out the agent's argument {self._shown(named)}."
        if "max_tokens" in words:
            return "Check the agent's arguments, and set max_tokens."
        if _ABOUT_TOOLS.search(fault.text):
            return "For a model with no tool calls, add --agent-arg protocol=text."
        if _NO_SUCH_MODEL.search(fault.text) or (fault.status == 404 and "model" in fault.text.lower()):
            return f"Check --model {quoted(self._fields['model'])}."
        if fault.status in (404, 405):
            if self._api == "responses":
                return "Check --base-url, and that this server has the Responses API, which api=responses needs."
            return "Check --base-url, which most often ends in /v1."
        return None

    def _shown(self, names: list[str]) -> str:
        """Only numbers are shown with their values, since other settings may hold secrets."""
        values = [(name, self._fields[name]) for name in names]
        return ", ".join(f"{name}={value}" if isinstance(value, int | float) else name for name, value in values)
