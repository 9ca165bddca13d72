"""Sending a request over HTTP. The `openai` client does the waiting and retrying, and reads `Retry-After`."""

from collections.abc import Hashable
from functools import cache
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

from past_env.agents.llm.dialect import Dialect
from past_env.agents.llm.faults import Cause, Fault
from past_env.agents.llm.replies import Reply, read_answer, sendable
from past_env.agents.protocol import NoAnswer
from past_env.core.errors import Unavailable, quoted
from past_env.core.system.api_keys import concealed

QUICK_RETRIES = 3
"""These take about 3 s. They are all that a timeout gets, or an address that has never answered."""
PATIENT_RETRIES = 18
"""For a server that is there, but busy or restarting. With the quick ones they take at least 90 s."""
_RETRIED = (Cause.TRANSIENT, Cause.NOT_AN_API)
_FAULT = "past_env.fault"
_CONNECTING = Lock()


class Server:
    """One address. All sessions of a process share it, with its connections and what has been learned about it."""

    def __init__(self, base_url: str | None, key: str, timeout: float) -> None:
        import openai

        http = openai.DefaultHttpxClient(event_hooks={"response": [_steer_retries]})
        self._client = openai.OpenAI(base_url=base_url, api_key=key, timeout=timeout, http_client=http)
        self._key = key
        url = urlsplit(str(self._client.base_url))
        self.name = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
        self.dialects: dict[Hashable, Dialect] = {}
        self._has_answered = False
        self._is_down = False

    def post(self, path: str, body: dict[str, Any]) -> Reply | Fault:
        """The reply, or a fault that no further attempt would get past. An outage raises `Unavailable`."""
        body = sendable(body)
        # Once one request has waited in vain, the others fail at once until the server answers again.
        for retries in (0,) if self._is_down else (QUICK_RETRIES, PATIENT_RETRIES):
            try:
                answer = self._send(path, body, retries)
            except TimeoutError:
                problem = f"{self.name} did not answer in time. See --agent-arg request_timeout."
                break
            if isinstance(answer, Reply) or (answer and answer.cause not in _RETRIED):
                self._has_answered = True
                self._is_down = False
                return answer
            problem = self.describe(answer) if answer else f"{self.name} cannot be reached."
            if not self._has_answered and (answer is None or answer.cause is Cause.NOT_AN_API):
                raise NoAnswer(f"{problem} Check --base-url.")
        self._is_down = True
        raise Unavailable(problem)

    def describe(self, fault: Fault) -> str:
        """A sentence with the server's own words, and without the key."""
        said = quoted(" ".join(concealed(fault.text, [self._key]).split()), 300)
        if fault.status == 200:
            return f"{self.name} sent no completion, but {said}."
        return f"{self.name} answered {fault.status}: {said}."

    def _send(self, path: str, body: dict[str, Any], retries: int) -> Reply | Fault | None:
        """What the last attempt gave, which is None if no connection was made."""
        import openai

        try:
            # The typed methods check nothing that comes back, and spend milliseconds on the tools' schemas.
            text = self._client.post(path, body=body, cast_to=str, options={"max_retries": retries})
        except openai.APITimeoutError:
            raise TimeoutError from None
        except openai.APIConnectionError:
            return None
        except openai.APIStatusError as error:
            fault: Fault = error.response.extensions[_FAULT]
            return fault
        return read_answer(200, text)


def _steer_retries(response: Any) -> None:
    """The client retries by status alone, but a 200 may hold a passing error, and a 429 or a 500 a lasting one."""
    response.read()
    answer = read_answer(response.status_code, response.text)
    if isinstance(answer, Fault):
        response.extensions[_FAULT] = answer
        response.headers["x-should-retry"] = "true" if answer.cause in _RETRIED else "false"
        if response.is_success:
            response.status_code = 502


def server_at(base_url: str | None, key: str, timeout: float) -> Server:
    with _CONNECTING:
        return _shared_server(base_url, key, timeout)


_shared_server = cache(Server)
