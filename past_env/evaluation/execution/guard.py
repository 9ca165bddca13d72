"""Whose fault a failure is: the agent's, the user's, or nobody's."""

import contextlib
import os
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from threading import Lock

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable, UsageError, is_full_disk
from past_env.core.system import processes
from past_env.core.system.loading import is_library
from past_env.engine.calls import Call, Garbled, as_data
from past_env.envs.base import Observation
from past_env.evaluation.execution.account import Account, account_of, tokens_of
from past_env.evaluation.execution.awaiting import awaited

_LONGEST_DETAIL = 4000
_PLUMBING = (os.path.dirname(__file__), processes.__file__, contextlib.__file__)
"""Frames that stand between us and the agent, and say nothing of its fault."""


class Breakdown(Exception):
    """The agent's own failure, which scores its session 0."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


class _WorkingFolder:
    """Where the process was before the agents now alive were made. An agent may move into its home, which will go."""

    def __init__(self) -> None:
        self._lock, self._agents, self._path = Lock(), 0, ""

    def remember(self) -> None:
        with self._lock:
            if not self._agents:
                self._path = os.getcwd()
            self._agents += 1

    def restore(self) -> None:
        with self._lock:
            self._agents -= 1
            os.chdir(self._path)


_WORKING_FOLDER = _WorkingFolder()


class Guarded:
    """An agent whose exceptions are breakdowns. Its factory, `act` and `close` may each be async."""

    def __init__(self, make: Factory, context: Context) -> None:
        _WORKING_FOLDER.remember()
        try:
            with _blamed():
                self._agent = awaited(make(context))
            if not callable(getattr(self._agent, "act", None)):
                kind = type(self._agent).__name__
                raise UsageError(f"An agent needs a method act(observation), and the factory gave {kind}.")
        except BaseException:
            _WORKING_FOLDER.restore()
            raise
        self.account = Account()

    def act(self, observation: Observation) -> Call | Garbled:
        try:
            with _blamed():
                return as_data(awaited(self._agent.act(observation)))
        finally:
            self.account = Account(tokens_of(self._agent))

    def close(self) -> None:
        try:
            with _blamed():
                if hasattr(self._agent, "close"):
                    awaited(self._agent.close())
        finally:
            _WORKING_FOLDER.restore()
            self.account = account_of(self._agent)


@contextmanager
def _blamed() -> Iterator[None]:
    """Run an agent's code, and sort whatever it raises by whose fault that is."""
    try:
        with processes.no_fork_escapes():
            yield
    except (UsageError, Unavailable, KeyboardInterrupt):
        raise
    except (ConnectionRefusedError, ConnectionResetError) as error:
        raise Unavailable(str(error) or type(error).__name__) from None
    except BaseException as error:
        if is_full_disk(error):
            raise Unavailable(f"The disk is full: {error}") from None
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_PLUMBING)
        ]
        summary = "".join(traceback.format_exception_only(error)).strip()[: _LONGEST_DETAIL // 2]
        where = "".join(traceback.format_list(frames))[-_LONGEST_DETAIL // 2 :]
        raise Breakdown("agent_error", f"{summary}\n{where}".rstrip()) from None


@contextmanager
def blamed_on(what: str) -> Iterator[None]:
    """For a user's code whose failure has no score, and so stops the command. The error names its last line."""
    try:
        with processes.no_fork_escapes(), chdir(os.curdir):  # It may move into a folder that is about to go.
            yield
    except (UsageError, Unavailable):
        raise
    except (Exception, SystemExit) as error:
        if is_full_disk(error) or isinstance(error, ConnectionError):
            raise Unavailable(f"{what}: {error}") from error
        frames = traceback.extract_tb(error.__traceback__)
        last = ([frame for frame in frames if not is_library(frame.filename)] or frames)[-1]
        raise UsageError(f"{what}, at {last.filename}, line {last.lineno}: {type(error).__name__}: {error}") from error
