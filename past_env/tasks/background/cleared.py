"""A background that leaves room in the calendar, for families in which only the fixtures may take anyone's time."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from past_env.core.records import Meeting
from past_env.core.state import State
from past_env.core.table import Table, numbered
from past_env.tasks.background import Background
from past_env.tasks.fixtures import Fixtures


class ClearedCalendar(NamedTuple):
    """`clear(usual, planted, now)` gives a session's events in order, from the background's and the fixtures'."""

    background: Background
    clear: Callable[[Iterable[Meeting], Iterable[Meeting], int], list[Meeting]]

    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        mail, calendar, files, chat = self.background.tables(now, fixtures._replace(calendar=()), before)
        return [mail, Table(partial(self._calendar, calendar, fixtures.calendar, now)), files, chat]

    def _calendar(self, usual: Table[Meeting], planted: tuple[Meeting, ...], now: int) -> dict[str, Meeting]:
        return numbered("e", self.clear(usual.rows.values(), planted, now))
