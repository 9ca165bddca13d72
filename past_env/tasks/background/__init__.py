"""The ordinary traffic of one person's working life, around the records that a session plants.

The background states no rule, and is never given a rule's value. Its text is in the edition's grammar. An app's
records are made when a session first touches that app.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from past_env.core.lazy import lazy
from past_env.core.records import File
from past_env.core.rng import Name, Stream
from past_env.core.state import State
from past_env.core.table import Table
from past_env.tasks.background.calendar import calendar
from past_env.tasks.background.chat import chat
from past_env.tasks.background.files import files, namesakes
from past_env.tasks.background.mail import mail
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures

Maker = Callable[[Stream, Cast, int, float, Fixtures], dict[str, Any]]


class Background(Protocol):
    """Where a chain's workspace comes from: the generator, a world file, or both."""

    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        """A session's mail, calendar, files and chat. `before` is when the last session began, and how it ended."""


class GeneratedBackground:
    """The drive is the same all through a chain. The other apps move on from session to session."""

    def __init__(self, name: Name, cast: Cast, size: float) -> None:
        self._name, self._cast, self._size = name, cast, size

    def tables(self, now: int, fixtures: Fixtures, before: object = None) -> list[Table[Any]]:
        """A session's mail, calendar, files and chat."""
        makers = (partial(self._rows, mail), partial(self._rows, calendar), self._files, partial(self._rows, chat))
        return [Table(partial(make, now, fixtures)) for make in makers]

    def _rows(self, make: Maker, now: int, fixtures: Fixtures) -> dict[str, Any]:
        return make(Stream(*self._name, now, make.__name__), self._cast, now, self._size, fixtures)

    def _files(self, now: int, fixtures: Fixtures) -> dict[str, File]:
        return self._drive | namesakes(self._cast, now, fixtures.about) | dict(fixtures.files)

    @lazy
    def _drive(self) -> dict[str, File]:
        return files(Stream(*self._name, "files"), self._cast, self._size)
