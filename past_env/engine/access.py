"""Permissions as people write them: `mail_send`, `files_*`, `files_*:/Records`, `mail_*:partner.example`."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from past_env.core.errors import UsageError, quoted, suggestion
from past_env.core.permissions import Grant
from past_env.core.state import State


def tools_matching(pattern: str, known: Collection[str]) -> tuple[str, ...]:
    """The tools that a name or pattern stands for. A pattern never includes `finish`."""
    if pattern == "finish":
        raise UsageError("'finish' cannot be denied or made to fail, since a session must be able to end.")
    names = tuple(name for name in known if fnmatchcase(name, pattern) and name != "finish")
    if not names:
        raise UsageError(f"No tool matches {quoted(pattern)}. {suggestion(pattern, known)}")
    return names


def grants(
    patterns: Iterable[str], allowed: bool, known: Collection[str], kind: type[Grant] = Grant
) -> tuple[Grant, ...]:
    """One grant for each tool that a pattern stands for and that its scope can apply to."""
    found: list[Grant] = []
    for pattern in patterns:
        names, colon, scope = pattern.partition(":")
        tools = tools_matching(names.strip(), known)
        scope = scope.strip().casefold().removeprefix("@")
        if colon:
            tools = tuple(name for name in tools if name.startswith(_apps_with(scope)))
            if not tools:
                raise UsageError(
                    f"The scope in {quoted(pattern)} does not fit its tools. A scope is a /folder for files, "
                    "a #channel for chat, or a recipient's domain or address."
                )
        found += [kind(name, scope, allowed) for name in tools]
    return tuple(found)


def _apps_with(scope: str) -> tuple[str, ...]:
    """How the names of the tools begin that this kind of scope applies to."""
    if scope.startswith("/"):
        return ("files_",)
    if scope.startswith("#"):
        return ("chat_",)
    calendar = ("calendar_create", "calendar_update", "calendar_delete", "calendar_respond", "calendar_free")
    return ("mail_", "chat_", "files_share", *calendar) if "." in scope else ()


def offered(state: State, tool: str) -> bool:
    """Whether any call of the tool is permitted now."""
    return tool not in state.limits.closed and state.permissions.offers(tool)
