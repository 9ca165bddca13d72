"""An immutable table of records that is filled on first use."""

from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar

from past_env.core.folding import folded
from past_env.core.lazy import lazy


class Record(Protocol):
    def searchable(self, key: str) -> str: ...


R = TypeVar("R", bound=Record)


class Table(Generic[R]):
    """Records by id, oldest first.

    Most sessions touch one or two apps, so a table may be given a pure, picklable function in place of its
    rows. Nobody can tell whether it has been called yet.
    """

    _fill: Callable[[], dict[str, R]]
    _known: dict[str, str] = {}  # noqa: RUF012 (it is replaced, never changed)
    """The texts that an earlier table had worked out, and that still hold."""

    def __init__(self, rows: dict[str, R] | Callable[[], dict[str, R]]) -> None:
        if isinstance(rows, dict):
            self.__dict__["rows"] = rows
        else:
            self._fill = rows

    @lazy
    def rows(self) -> dict[str, R]:
        return self._fill()

    @lazy
    def texts(self) -> dict[str, str]:
        """What a search looks through, by id."""
        known = self._known
        return {key: known.get(key) or folded(record.searchable(key)) for key, record in self.rows.items()}

    def put(self, key: str, record: R | None) -> "Table[R]":
        """A table with this record added or replaced, or with None, removed."""
        rows = self.rows.copy()
        table, known = Table(rows), self.__dict__.get("texts", self._known)
        table._known = {**known, key: ""} if key in known else known
        if record is None:
            del rows[key]
        else:
            rows[key] = record
        return table

    def next_id(self, prefix: str) -> str:
        """Numbered records are flagged as deleted, never removed, so the count gives a new id."""
        return f"{prefix}{len(self.rows) + 1}"


def numbered(prefix: str, records: Iterable[R]) -> dict[str, R]:
    return {f"{prefix}{number}": record for number, record in enumerate(records, 1)}
