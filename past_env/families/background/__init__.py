"""The ordinary traffic of one person's working life, around the records that a session plants.

The background never mentions a rule's topic, and is never given its value. An app's records are made when a
session first touches that app.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from past_env.core.streams import Name, Stream
from past_env.core.table import Table
from past_env.families.background.calendar import calendar
from past_env.families.background.chat import chat
from past_env.families.background.files import files
from past_env.families.background.mail import mail
from past_env.families.cast import Cast
from past_env.families.jobs import Planted
from past_env.families.script import Script, Session

if TYPE_CHECKING:
    Maker = Callable[[Stream, Cast, int, float, Planted], dict[str, Any]]


def tables(script: Script, session: Session) -> "list[Table[Any]]":
    """A session's mail, calendar, files and chat. The drive is the same all through a chain; the rest moves on."""
    fresh = (*script.name, session.now)
    return [
        Table(partial(_rows, make, name, script.cast, session.now, script.size, session.planted))
        for make, name in ((mail, fresh), (calendar, fresh), (files, script.name), (chat, fresh))
    ]


def _rows(make: "Maker", name: Name, cast: Cast, now: int, size: float, planted: Planted) -> dict[str, Any]:
    return make(Stream(*name, make.__name__), cast, now, size, planted)
