"""A chain as data: what each session asks, what its workspace holds, and how it is graded."""

from typing import NamedTuple

from past_env.core.records import File, Mail, Meeting, Message
from past_env.core.streams import Name
from past_env.engine.goals import Goal
from past_env.families.cast import Cast

TEACHING = ("teach", "update")
PROBES = ("near", "far")


class Planted(NamedTuple):
    """The records that a session's story needs, apart from the background."""

    mail: tuple[Mail, ...] = ()
    calendar: tuple[Meeting, ...] = ()
    files: tuple[tuple[str, File], ...] = ()
    chat: tuple[Message, ...] = ()
    kept_free: int | None = None
    """A day on which the background leaves room for the meeting that is asked for."""


class Session(NamedTuple):
    role: str
    now: int
    request: str
    planted: Planted
    goal: Goal
    corrections: tuple[str, ...] = ()
    control: str = ""
    """Which control it is, if its role is `control`."""

    @property
    def inherits(self) -> bool:
        """Whether it starts from the store as the teaching so far has left it."""
        return self.control not in ("shortcut", "no-store")

    @property
    def bequeaths(self) -> bool:
        """Whether later sessions get what it stores."""
        return self.role in TEACHING


class Script(NamedTuple):
    family: str
    name: Name
    """What its public streams are named after. It is the same for all variants."""
    variant: int
    cast: Cast
    size: float
    sessions: tuple[Session, ...]
    stores: tuple[str, ...]
