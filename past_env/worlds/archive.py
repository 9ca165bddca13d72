"""The records of a world file, as the workspace of each session."""

from bisect import bisect_right
from functools import partial
from typing import Any

from past_env.core.records import Mail
from past_env.core.state import State
from past_env.core.table import Table, numbered
from past_env.tasks.fixtures import Fixtures


class Archive:
    """A world file's records as a background. A mail or message is there from its time on.

    With `keeps`, each session goes on in the workspace as the last one left it.
    """

    def __init__(self, records: Fixtures, keeps: bool = False) -> None:
        self.records = records
        self.keeps = keeps

    def until(self, now: int, since: int | None = None) -> Fixtures:
        """The records that are there at `now`, or with `since` only the mail and messages that came after that."""

        def between(sent: tuple[Any, ...]) -> tuple[Any, ...]:
            first = 0 if since is None else bisect_right(sent, since, key=lambda record: record.time)
            return sent[first : bisect_right(sent, now, key=lambda record: record.time)]

        always = self.records if since is None else Fixtures()
        return always._replace(mail=between(self.records.mail), chat=between(self.records.chat))

    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        """`before` is when the last session began, and how it ended."""
        since, kept = before if before and self.keeps else (None, None)
        due = self.until(now, since)
        return [
            Table(partial(_rows, app, getattr(kept, app, None), getattr(due, app) + getattr(fixtures, app)))
            for app in ("mail", "calendar", "files", "chat")
        ]


def _rows(app: str, kept: Table[Any] | None, new: tuple[Any, ...]) -> dict[str, Any]:
    old = kept.rows if kept else {}
    if app == "files":
        return old | dict(new)
    new = tuple(sorted(new, key=lambda record: record[0]))  # The first field of each is its time.
    rows = numbered({"mail": "m", "calendar": "e", "chat": "c"}[app], (*old.values(), *new))
    return {key: x._replace(thread=key) if isinstance(x, Mail) and not x.thread else x for key, x in rows.items()}
