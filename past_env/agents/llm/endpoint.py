"""Asking an OpenAI-compatible server, and telling a passing fault from a wrong setting."""

import os
import random
import re
import time
from functools import cache
from threading import Lock
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from past_env.agents.protocol import NoAnswer
from past_env.core.api_keys import concealed
from past_env.core.errors import Unavailable, UsageError, quoted

Message = dict[str, Any]

PAUSES = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
"""The seconds before each further attempt, unless the server asks for more."""
_LONGEST_PAUSE = 120.0
_STRANGER_ATTEMPTS = 4
"""An address that has never answered is more likely wrong than busy."""
_PASSING = (408, 409, 425, 429)
_OWN_DOING = re.compile(r"context|too long|too many tokens|content.?(filter|policy)|tool_use_failed", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|out of credit", re.IGNORECASE)
_CONNECTING = Lock()


class Reply(NamedTuple):
    message: Message
    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float


class Refused(Exception):
    """The server works, but will not take this conversation. That is the agent's own failure."""


class _Fault(Exception):
    """Something that another attempt may get past."""

    def __init__(self, text: str, pause: float = 0.0, alien: bool = False) -> None:
        super().__init__(text)
        self.pause, self.alien = pause, alien
        """`alien` says that nothing like an OpenAI server answered."""


class _Server:
    """One address. Its client and its connections are shared by all sessions of a process."""

    def __init__(self, base_url: str | None, key: str, timeout: float) -> None:
        import openai

        self.client = openai.OpenAI(base_url=base_url, api_key=key, timeout=timeout, max_retries=0)
        url = urlsplit(str(self.client.base_url))
        self.name = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
        self.has_answered, self.is_down = False, False


_server = cache(_Server)


class Endpoint:
    def __init__(self, base_url: str | None, key: str | None, timeout: float, fields: dict[str, Any]) -> None:
        base_url, key = base_url or os.environ.get("OPENAI_BASE_URL") or None, key or os.environ.get("OPENAI_API_KEY")
        if not (base_url or key):
            raise UsageError("Set OPENAI_API_KEY, or give the address of your own server with --base-url.")
        if base_url and not re.match(r"https?://([^/@]*@)?([\w.-]+|\[[\w:]+\])(:\d+)?(/|$)", base_url):
            raise UsageError("The base URL should look like http://127.0.0.1:8000/v1.")
        self._key, self._fields = (key or "").strip() or "no-key", fields  # The client refuses an empty one.
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("The API key has a character that no key has. Copy it again.")
        with _CONNECTING:
            self._server = _server(base_url, self._key, timeout)

    def ask(self, messages: list[Message], tools: list[dict[str, Any]] | None = None) -> Reply:
        body = {**self._fields, "messages": messages, **({"tools": tools} if tools else {})}
        pauses, aliens = iter(() if self._server.is_down else PAUSES), 0
        while True:
            try:
                return self._attempt(body)
            except _Fault as fault:
                aliens = aliens + 1 if fault.alien and not self._server.has_answered else 0
                if aliens == _STRANGER_ATTEMPTS:
                    raise NoAnswer(f"{self._server.name} {fault} Check --base-url.") from None
                if (pause := next(pauses, None)) is None:
                    self._server.is_down = True  # Until it answers again, no other request waits as long.
                    raise Unavailable(f"{self._server.name} {fault}") from None
                time.sleep(min(_LONGEST_PAUSE, max(fault.pause, pause * random.uniform(0.5, 1))))

    def _attempt(self, body: dict[str, Any]) -> Reply:
        import openai

        began = time.monotonic()
        try:
            # The typed method checks nothing that comes back, and spends milliseconds on the tools' schemas.
            data = self._server.client.post("/chat/completions", body=body, cast_to=object)
        except openai.APITimeoutError:
            raise _Fault("did not answer in time.") from None
        except openai.APIConnectionError:
            raise _Fault("cannot be reached.", alien=True) from None
        except openai.APIStatusError as error:
            raise self._meaning(
                error.status_code, error.response.text, error.response.headers, len(body["messages"]) == 2
            ) from None
        except ValueError:
            data = None
        choices = data.get("choices") if isinstance(data, dict) else None
        message = (
            choices[0].get("message")
            if isinstance(choices, list) and choices and isinstance(choices[0], dict)
            else None
        )
        if not isinstance(data, dict) or not isinstance(message, dict):
            raise _Fault(f"sent no completion, but {self._said(str(data))}.", alien=not isinstance(data, dict))
        self._server.has_answered, self._server.is_down = True, False
        usage = data["usage"] if isinstance(data.get("usage"), dict) else {}
        prompt, completion = (
            n if isinstance(n := usage.get(f"{x}_tokens"), int) else None for x in ("prompt", "completion")
        )
        return Reply(message, prompt, completion, time.monotonic() - began)

    def _meaning(self, status: int, text: str, headers: Any, opening: bool) -> Exception:
        name, said = self._server.name, f"answered {status}: {self._said(text)}."
        if status == 402 or _NO_CREDIT.search(text):
            return UsageError(f"{name} {said} The account is out of credit.")
        if status in _PASSING or status >= 500:
            wait = str(headers.get("retry-after", ""))
            return _Fault(said, float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0.0)
        if status in (401, 403):
            return UsageError(f"{name} {said} Check the key in OPENAI_API_KEY.")
        if status == 413 or _OWN_DOING.search(text):
            return Refused(f"{name} {said}")
        if not opening:  # The settings were good enough for the first request.
            return Unavailable(f"{name} {said}")
        if "tool" in text.lower():
            return UsageError(f"{name} {said} For a model with no tool calls, add --agent-arg protocol=text.")
        if "model" in text.lower():
            return UsageError(f"{name} {said} Check --model {quoted(self._fields['model'])}.")
        advice = "Check --base-url, which most often ends in /v1." if status == 404 else "Check the agent's arguments."
        return UsageError(f"{name} {said} {advice}")

    def _said(self, text: str) -> str:
        return quoted(" ".join(concealed(text, [self._key]).split()), 300)
