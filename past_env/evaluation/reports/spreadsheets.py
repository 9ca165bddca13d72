"""A run's summary and sessions as CSV files."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from past_env.core.system.terminal import printable
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import StoredVerdict

_FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_LONGEST_CELL = 2000
_CHAIN = ("family", "seed", "trial", "arm")
_SESSION = ("intervention", "session", "role", "control")


def write_summary(summary: Mapping[str, Any], file: IO[str]) -> None:
    """A line for the whole, each capability and each family. A nested figure is named by its path."""
    levels = {
        "overall": {"overall": summary["overall"]},
        "capability": summary["capabilities"],
        "family": summary["families"],
    }
    rows = [
        {"level": level, "name": name, **dict(_flat(row))}
        for level, named in levels.items()
        for name, row in named.items()
    ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    _write(file, columns, ([row.get(column) for column in columns] for row in rows))


def write_sessions(run: RunFolder, file: IO[str], unbounded: bool | None = None) -> None:
    """A line for each session. `unbounded` is the label of a run of the apprentice suite, and None for any other."""
    columns = (*_CHAIN, *_SESSION, *StoredVerdict.model_fields, "followed", "steps", "tokens", "reply", "error")
    label = {} if unbounded is None else {"unbounded": unbounded}
    _write(file, (*columns, *label), ((*row, *label.values()) for row in _sessions(run)))


def _sessions(run: RunFolder) -> Iterator[Iterable[object]]:
    for chain in run.chains():
        for session in chain.all_sessions:
            finishes = [step.action for step in session.steps if step.action["name"] == "finish"]
            replies = [action.get("arguments", {}).get("reply") for action in finishes]
            yield (
                *chain.key,
                *(session.intervention, session.index, session.role, session.control),
                *session.verdict.model_dump().values(),
                *(session.followed, len(session.steps), session.tokens),
                *(str(replies[-1] or "") if replies else "", session.error.partition("\n")[0]),
            )


def _flat(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, object]]:
    """Each figure of a row with the name of its column."""
    if path in (("ci",), ("lift_ci",), ("ceiling", "share_ci")):
        value = dict(zip(("low", "high"), value or (None, None), strict=True))
    elif isinstance(value, list):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, (*path, str(key)))
    else:
        yield "_".join(path), value


def _write(file: IO[str], columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    if not isinstance(cell, str):
        return int(cell) if isinstance(cell, bool) else cell
    text = printable(cell[:_LONGEST_CELL])
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text
