"""What the commands print alike."""

from collections.abc import Iterable, Sequence
from typing import Any

from past_env.core.terminal import printable


def show(text: str = "") -> None:
    print(printable(text))


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> None:
    """Plain columns that survive a pipe and a narrow terminal. The first `words` align left, and figures right."""
    lines = [list(heading), *([f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in r] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [cell.ljust(widths[n]) if n < words else cell.rjust(widths[n]) for n, cell in enumerate(line)]
        show("  ".join(cells).rstrip())


def outcome(verdict: dict[str, Any]) -> str:
    return "passed" if verdict["passed"] else f"failed ({verdict['cause']})"
