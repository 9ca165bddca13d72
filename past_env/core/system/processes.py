"""Keeping the `past-env` process and its forks in line: Ctrl-C while it starts, and children of a user's code."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def guard_start_up() -> None:
    """If this process is the `past-env` command, make Ctrl-C end it with one line until `end_start_up`.

    The command spends its first second importing libraries, before any `try` of ours has begun.
    """
    program = [os.path.splitext(os.path.basename(word))[0] for word in sys.orig_argv[1:3]]
    is_command = program[:1] == ["past-env"] or program == ["-m", "past_env"]
    if is_command and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _exit_interrupted)


def end_start_up() -> None:
    if signal.getsignal(signal.SIGINT) is _exit_interrupted:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _exit_interrupted(number: int, frame: FrameType | None) -> NoReturn:
    os.write(2, b"past-env: Interrupted.\n")
    os._exit(INTERRUPTED)


@contextmanager
def no_fork_escapes() -> Iterator[None]:
    """Run a user's code. A child that it forks ends where it would come back, instead of going on as a second run."""
    parent, status = os.getpid(), 0
    try:
        yield
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        raise
    except BaseException:
        status = 1
        if os.getpid() != parent:
            traceback.print_exc()
        raise
    finally:
        if os.getpid() != parent:
            os._exit(status)  # This skips the clean-up of the parent's files and temporary folders.
