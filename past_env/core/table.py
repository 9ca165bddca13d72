"""An immutable table of records that is filled on first use."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from past_env.core.folding import folded
from past_env.core.lazy import lazy


class Record(Protocol):
    def searchable(self, key: str) -> str: ...


R = TypeVar("R", bound=Record)
Terms = Callable[[str, Any], Iterable[str]]
"""Given a record's id and the record, the terms under which it can be looked up."""
Index = dict[str, dict[str, None]]
"""For each term, the ids of its records."""


class Table(Generic[R]):
    """Records by id, oldest first.

    Most sessions touch one or two apps, so a table may be given a pure, picklable function in place of its
    rows. Nobody can tell whether it has been called yet.
    """

    _fill: Callable[[], dict[str, R]]
    known_texts: dict[str, str] = {}  # noqa: RUF012 (this default is never changed)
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
        known = self.known_texts
        return {key: known.get(key) or folded(record.searchable(key)) for key, record in self.rows.items()}

    @lazy
    def indexes(self) -> dict[Terms, Index]:
        """The indexes that `lookup` has built so far."""
        return {}

    def lookup(self, terms: Terms, term: str) -> dict[str, None]:
        """The ids of the records with this term, as keys, oldest first. The first look-up builds an index."""
        if terms not in self.indexes:
            index: Index = {}
            for key, record in self.rows.items():
                for found in terms(key, record):
                    index.setdefault(found, {})[key] = None
            self.indexes[terms] = index
        return self.indexes[terms].get(term, {})

    def put(self, key: str, record: R | None) -> "Table[R]":
        """A table with this record added or replaced, or with None, removed."""
        rows = self.rows.copy()
        table = Table(rows)
        known = self.__dict__.get("texts", self.known_texts)
        table.known_texts = {**known, key: ""} if key in known else known
        if record is None:
            del rows[key]
        else:
            rows[key] = record
        return table

    def next_id(self, prefix: str) -> str:
        """Numbered records are flagged as deleted, never removed, so the count gives a new id."""
        return f"{prefix}{len(self.rows) + 1}"


class Draft(Generic[R]):
    """A copy of a table that is changed in place, for many changes in a row. Share `table` only after the last."""

    def __init__(self, original: Table[R]) -> None:
        self.table = Table(original.rows.copy())
        self.table.known_texts = {**original.__dict__.get("texts", original.known_texts)}

    def put(self, key: str, record: R | None) -> None:
        """Add or replace a record, or with None remove it."""
        rows = self.table.rows
        self.table.__dict__.pop("texts", None)
        self.table.known_texts.pop(key, None)
        for terms, index in self.table.indexes.items():
            old = {*terms(key, rows[key])} if key in rows else set()
            new = set() if record is None else {*terms(key, record)}
            for term in old - new:
                del index[term][key]
            for term in new - old:
                index.setdefault(term, {})[key] = None
        if record is None:
            del rows[key]
        else:
            rows[key] = record


def numbered(prefix: str, records: Collection[R]) -> dict[str, R]:
    """The records by their ids, such as `m1` and `m2`."""
    return dict(zip(_ids(prefix, len(records)), records, strict=True))


@lru_cache(maxsize=32)
def _ids(prefix: str, count: int) -> tuple[str, ...]:
    return tuple([f"{prefix}{number}" for number in range(1, count + 1)])
