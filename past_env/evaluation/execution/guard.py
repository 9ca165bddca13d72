"""Whose fault a failure is: the agent's, the user's, or nobody's."""

import os
import sysconfig
import traceback
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from past_env.agents.protocol import Context, Factory
from past_env.core.errors import Unavailable, UsageError, is_full_disk
from past_env.engine.calls import Call, Garbled, as_data
from past_env.envs.base import Observation

_LONGEST_DETAIL = 4000
_NOT_THEIRS = (str(Path(__file__).parents[2]) + os.sep, *map(sysconfig.get_path, ("stdlib", "purelib")))
_TOKEN_FIELDS = (
    ("total_tokens",),
    ("tokens",),
    ("prompt_tokens", "completion_tokens"),
    ("input_tokens", "output_tokens"),
)


class Breakdown(Exception):
    """The agent's own failure, which scores its session 0."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


class Account(NamedTuple):
    """What an agent reports of one session."""

    tokens: int | None = None
    warnings: tuple[str, ...] = ()
    trace: dict[str, Any] | None = None


class Guarded:
    """An agent whose exceptions are breakdowns."""

    def __init__(self, make: Factory, context: Context) -> None:
        self._folder = os.getcwd()
        try:
            with _blamed():
                self._agent = make(context)
        except BaseException:
            os.chdir(self._folder)
            raise
        if not callable(getattr(self._agent, "act", None)):
            kind = type(self._agent).__name__
            raise UsageError(f"An agent needs a method act(observation), and the factory gave {kind}.")
        self.account = Account()

    def act(self, observation: Observation) -> Call | Garbled:
        with _blamed():
            try:
                return as_data(self._agent.act(observation))
            finally:
                self.account = Account(tokens_of(self._agent))

    def close(self) -> None:
        with _blamed():
            try:
                if hasattr(self._agent, "close"):
                    self._agent.close()
            finally:
                os.chdir(self._folder)  # An agent may have moved into its home, which is about to go.
                self.account = _account_of(self._agent)


def _account_of(agent: object) -> Account:
    warnings, trace = getattr(agent, "warnings", None), getattr(agent, "trace", None)
    return Account(
        tokens_of(agent),
        tuple(dict.fromkeys(map(str, warnings))) if isinstance(warnings, list | tuple) else (),
        to_jsonable_python(trace, fallback=str, inf_nan_mode="null") if isinstance(trace, Mapping) else None,
    )


def tokens_of(agent: object) -> int | None:
    """`agent.usage` is a number of tokens, or a mapping or object with the fields of a model's usage."""
    usage: Any = getattr(agent, "usage", None)
    if usage is None or isinstance(usage, Integral):
        return None if usage is None else int(usage)
    for names in _TOKEN_FIELDS:
        found = [usage.get(name) if isinstance(usage, Mapping) else getattr(usage, name, None) for name in names]
        if counts := [int(count) for count in found if isinstance(count, Integral)]:
            return sum(counts)
    return None


@contextmanager
def _blamed() -> Iterator[None]:
    try:
        yield
    except (UsageError, Unavailable, KeyboardInterrupt):
        raise
    except (ConnectionRefusedError, ConnectionResetError) as error:
        raise Unavailable(str(error) or type(error).__name__) from None
    except BaseException as error:
        if is_full_disk(error):
            raise Unavailable(f"The disk is full: {error}") from None
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        summary = "".join(traceback.format_exception_only(error)).strip()[: _LONGEST_DETAIL // 2]
        where = "".join(traceback.format_list(frames))[-_LONGEST_DETAIL // 2 :]
        raise Breakdown("agent_error", f"{summary}\n{where}".rstrip()) from None


@contextmanager
def blamed_on(what: str) -> Iterator[None]:
    """For a user's code whose failure has no score, and so stops the command. The error names its last line."""
    try:
        with chdir(os.curdir):  # It may move into a folder that is about to go.
            yield
    except (UsageError, Unavailable):
        raise
    except (Exception, SystemExit) as error:
        if is_full_disk(error) or isinstance(error, ConnectionError):
            raise Unavailable(f"{what}: {error}") from error
        frames = traceback.extract_tb(error.__traceback__)
        last = ([frame for frame in frames if not frame.filename.startswith(_NOT_THEIRS)] or frames)[-1]
        raise UsageError(f"{what}, at {last.filename}, line {last.lineno}: {type(error).__name__}: {error}") from error
