"""An agent in a process of its own, which lasts for one session and can be stopped."""

import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from past_env.agents.protocol import Context, Factory, NoAnswer
from past_env.core.errors import Unavailable, UsageError
from past_env.envs.base import Observation
from past_env.evaluation.execution.account import Account
from past_env.evaluation.execution.guard import Breakdown, Guarded
from past_env.evaluation.execution.workers import UNGUARDED, become_worker

_POSIX = sys.platform != "win32"
_LAST_WORDS = 2.0
"""The seconds that a process has to exit by itself, so that its buffers are flushed."""

_HAVE_ACTED: set[bytes] = set()
"""The agents that have been seen to work. Each of their processes starts without knowing that."""


class Isolated:
    """`load` gives the factory, and is called in the new process. The clock runs only while the agent has the turn."""

    def __init__(self, load: Callable[[], Factory], timeout: float | None, context: Context) -> None:
        # The server has imported this package and never an agent, so its forks start quickly and know nothing.
        processes: Any = multiprocessing.get_context("forkserver" if _POSIX else "spawn")
        if _POSIX:
            processes.set_forkserver_preload([__name__, "past_env.cli", "past_env.evaluation.runs.bench"])
        multiprocessing.current_process().daemon = False  # A Dask worker is one, and could otherwise start no process.
        self._pipe, theirs = processes.Pipe()
        given = (theirs, load, context.seed, context.home, context.tools, context.member)
        self._process = processes.Process(target=_serve, args=given)
        self._process.start()
        theirs.close()
        self._timeout, self._spent, self._idle = timeout, 0.0, False
        self.account, self._name = Account(), pickle.dumps(load)
        try:
            self._await_loading()
            self._ask("make")
        except BaseException:
            self._stop()
            raise

    def act(self, observation: Observation) -> Any:
        try:
            action = self._ask("act", observation)
        except NoAnswer as error:
            raise Unavailable(str(error)) if self._name in _HAVE_ACTED else error from None
        _HAVE_ACTED.add(self._name)
        return action

    def close(self) -> None:
        try:
            if self._idle:
                self._ask("close")
                self._process.join(_LAST_WORDS)
        finally:
            self._stop()

    def _await_loading(self) -> None:
        try:
            self._answer(None)
        except Breakdown:  # The agent has not been called yet, so this is not its failure.
            raise UsageError(f"No process could be started for the agent. {UNGUARDED}") from None

    def _ask(self, *request: object) -> Any:
        began = time.monotonic()
        with suppress(OSError):  # If the process has gone, the wait for its answer will show how.
            self._pipe.send(request)
        try:
            return self._answer(None if self._timeout is None else max(0, self._timeout - self._spent))
        finally:
            self._spent += time.monotonic() - began

    def _answer(self, patience: float | None) -> Any:
        self._idle = False
        if not self._pipe.poll(patience):
            raise Breakdown("timeout", f"The agent took more than {self._timeout:g} s over one session.")
        try:
            answer, failure, self.account = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join(_LAST_WORDS)
            if _POSIX and self._process.exitcode in (-signal.SIGKILL, -signal.SIGTERM):
                raise Unavailable("The agent's process was killed from outside.") from None
            raise Breakdown("agent_error", f"The agent's process ended with status {self._process.exitcode}.") from None
        self._idle = True
        if failure:
            raise failure
        return answer

    def _stop(self) -> None:
        """What the agent has started goes too, or it could write into a later session's home."""
        if _POSIX:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Any, load: Callable[[], Factory], *context: Any) -> None:
    """The agent's process: it answers each request from the pipe, until it is told to close."""
    if _POSIX:
        os.setsid()
    become_worker()
    make: Any = None
    agent: Any = None
    request: tuple[Any, ...] = ("load",)
    while True:
        (verb, *arguments), answer, failure = request, None, None
        try:
            if verb == "load":
                make = load()
            elif verb == "make":
                agent = Guarded(make, Context(*context))
            else:
                answer = getattr(agent, verb)(*arguments)
        except (Breakdown, NoAnswer) as ours:
            failure = ours
        except (UsageError, Unavailable) as error:  # A subclass might not load in the other process.
            failure = (UsageError if isinstance(error, UsageError) else Unavailable)(str(error))  # type: ignore[assignment]
        pipe.send((answer, failure, agent.account if agent else Account()))
        if verb == "close":
            return
        try:
            request = pipe.recv()
        except EOFError:
            return
