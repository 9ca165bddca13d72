"""Printing that the commands share: text, tables and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any

from typer import Option

from past_env.core.system.terminal import printable

_SECONDS_A_LINE = 15
AsJson = Annotated[bool, Option("--json", help="Print the figures as JSON, and nothing else.")]


def show(text: str = "") -> None:
    print(printable(text))


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> None:
    """Plain columns that survive a pipe and a narrow terminal. The first `words` align left, and figures right."""
    lines = [list(heading), *([f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in r] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [cell.ljust(widths[n]) if n < words else cell.rjust(widths[n]) for n, cell in enumerate(line)]
        show("  ".join(cells).rstrip())


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, or in a log a line now and then. Gives the function that moves it."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    if not console.is_terminal:
        yield _logger(what)
        return
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _logger(what: str) -> Callable[[int, int], None]:
    due = time.monotonic() + _SECONDS_A_LINE

    def log(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_A_LINE
            print(f"{what}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    return log


@contextmanager
def agents_print_to_stderr() -> Iterator[None]:
    """Send what agents print to standard error, even from a C library or a program, so that a summary stays clean."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def outcome(verdict: dict[str, Any]) -> str:
    return "passed" if verdict["passed"] else f"failed ({verdict['cause']})"
