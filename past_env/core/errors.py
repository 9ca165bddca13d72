"""The three kinds of failure: an agent's mistake, a user's mistake, and a failure that is nobody's fault."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class ToolError(Exception):
    """A call that cannot be carried out. The message says how to mend it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class UsageError(ValueError):
    """A wrong keyword, name or file. The command line prints it as one line."""


class UnsupportedKeyword(UsageError, TypeError):
    """Stable-Baselines3 and TorchRL try keywords of their own, and do without them only after a TypeError."""


class Unavailable(Exception):
    """A failure that is not the agent's own, such as an endpoint that is down. The chain is played again, not scored.

    Args:
        *args: As for any exception. The message is shown as the reason if the chain stays unscored.

    Example:
        >>> def act(observation):
        ...     raise past_env.Unavailable("The model's server is restarting.")
    """


def is_full_disk(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def quoted(value: object, limit: int = 60) -> str:
    """Someone's input, made short and printable for a message."""
    text = value if isinstance(value, str) else str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")


def suggestion(name: object, known: Iterable[str]) -> str:
    """The closest known name as a question, or else the whole list."""
    names = list(known)
    close = get_close_matches(str(name)[:60], names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."


def require_known(what: str, name: object, known: Iterable[str]) -> None:
    names = list(known)
    if not isinstance(name, str) or name not in names:
        raise UsageError(f"Unknown {what} {quoted(name)}. {suggestion(name, names)}")


def require_keyword(name: str, known: Iterable[str]) -> None:
    """Refuse an unknown keyword of an env. TorchRL drops its own two only if they are refused in Python's words."""
    if name in ("frameskip", "from_pixels"):
        raise UnsupportedKeyword(f"The env got an unexpected keyword argument {name!r}.")
    require_known("keyword", name, known)
