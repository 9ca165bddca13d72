"""The `command` agent: an outside program, started anew for each session, that works over MCP."""

import os
import re
import secrets
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from multiprocessing import parent_process
from queue import Empty, Queue
from tempfile import TemporaryFile
from typing import IO, Any

from past_env.agents.protocol import Context, offered
from past_env.core.errors import Unavailable, UsageError, quoted
from past_env.core.system.api_keys import concealed, secrets_in
from past_env.integrations.mcp import OVER, ServedSession, over_http

TRY_AGAIN = 75
"""The exit status for a failure that is not the program's own, as in sysexits.h."""
_TAIL_BYTES = 2000
_POLL_SECONDS = 0.02
_MOST_PATIENCE = 7 * 24 * 3600
_UNQUOTED_DRIVE = re.compile(r"(^|\s)([\w-]+=)?[A-Za-z]:\\")


class Command:
    """An outside program, given with --command."""

    def __init__(self, context: Context, command: str = "", patience: float | str = 600) -> None:
        try:
            self._words = split_command(command)
            self._patience = float(patience)
        except ValueError as error:
            raise UsageError(f"The command or its patience cannot be read: {error}.") from None
        if not 0 < self._patience <= _MOST_PATIENCE:
            raise UsageError(f"patience should be above 0 and at most {_MOST_PATIENCE:,} s, not {quoted(patience)}.")
        if not self._words:
            raise UsageError("The command agent needs a program. Give --command 'PROGRAM {request} {mcp_url} {home}'.")
        self._context = context
        self._stack = ExitStack()
        self._calls: Queue[dict[str, Any]] = Queue()
        self._results: Queue[str] = Queue()
        self._process: subprocess.Popen[bytes] | None = None
        self._request = ""
        self._address = ""
        self._waiting = False
        """Whether the program is waiting for the result of a call."""
        self._over = False

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        if not self._address:
            tools = offered(self._context.tools, observation["tool_mask"])
            served = ServedSession(observation["text"], tools, self._step)
            self._address = self._stack.enter_context(over_http(served, path=f"/{secrets.token_hex(8)}/mcp"))
            self._start(observation["text"])
        elif self._waiting:
            self._results.put(observation["text"])
        else:  # The program had exited, and the user has answered.
            self._start(
                f"{self._request}\n\nYou have already worked on this, and handed it back.\n{observation['text']}"
            )
        self._waiting = False
        deadline = time.monotonic() + self._patience
        while (status := self._status()) is None:
            with suppress(Empty):
                action = self._calls.get(timeout=_POLL_SECONDS)
                self._waiting = True
                return action
            if time.monotonic() > deadline:
                raise TimeoutError(f"The program made no call for {self._patience:g} s.")
        self._require_success(status)
        return {"name": "finish", "arguments": {"reply": _tail(self._output)}}

    def close(self) -> None:
        """Wait for the program to exit, so that it can write its memory before the home is saved."""
        self._over = True
        self._results.put(OVER)
        with self._stack:
            if self._process and self._waiting:
                self._require_success(self._process.wait(self._patience))

    def _step(self, action: dict[str, Any]) -> str:
        if self._over:
            return OVER
        self._calls.put(action)
        return self._results.get()

    def _start(self, request: str) -> None:
        """The template is split before it is filled, so no text can become an argument of its own."""
        self._request = request
        values = {"request": request, "mcp_url": self._address, "home": str(self._context.home)}
        words = [re.sub(r"\{(request|mcp_url|home)\}", lambda found: values[found[1]], word) for word in self._words]
        variables = {**os.environ, **{f"PAST_ENV_{name.upper()}": value for name, value in values.items()}}
        self._output, self._errors = (self._stack.enter_context(TemporaryFile()) for _ in range(2))  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._errors,
                env=variables,
                process_group=None if _is_isolated() else 0,
            )
        except (FileNotFoundError, PermissionError) as error:
            raise UsageError(f"The program {quoted(words[0], 200)} cannot be started: {error.strerror}.") from None
        self._stack.callback(_stop, self._process)

    def _status(self) -> int | None:
        return self._process.poll() if self._process else None

    def _require_success(self, status: int) -> None:
        if status:
            failure = Unavailable if status == TRY_AGAIN else RuntimeError
            raise failure(f"The program ended with status {status}: {_tail(self._errors) or _tail(self._output)}")


def split_command(command: str) -> list[str]:
    """A command's words, as a POSIX shell splits them. On Windows, or beside a Windows path, `\\` is no escape."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32" or _UNQUOTED_DRIVE.search(command):
        lexer.escape = ""
    return list(lexer)


def _is_isolated() -> bool:
    """An isolated agent's process leads a group that is killed with it, so the program has to stay in that group."""
    return sys.platform != "win32" and parent_process() is not None and os.getsid(0) == os.getpid()


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    return concealed(file.read().decode(errors="replace").strip(), secrets_in({}))


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the program and all that it has started, which could otherwise carry state into a later session."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
