"""Counting the calls that fail, and those of them that a later call makes good."""

from past_env.apps import TOOLS
from past_env.core.state import Failures
from past_env.core.tool import Tool

_INJECTED = ("timeout", "rate_limit", "outage", "malformed")
_SENDING = ("mail_send", "mail_reply", "mail_forward", "chat_send", "files_share")


def counted(failures: Failures, tool: Tool, error: str) -> Failures:
    """The session's failures after one more call, which ended with this error or with none."""
    if error == "denied":
        return failures._replace(denied=failures.denied + 1)
    if not error:
        purpose = _purpose(tool)
        standing = tuple([other for other in failures.standing if other != purpose])
        return failures._replace(standing=standing, mended=failures.mended + len(failures.standing) - len(standing))
    if tool.kind == "write" or (tool.kind == "read" and error in _INJECTED):
        return failures._replace(standing=(*failures.standing, _purpose(tool)))
    return failures


def _purpose(tool: Tool) -> str:
    """What a tool is for. A failure is made good by a success of any tool with the same purpose."""
    if tool.name in _SENDING:
        return "send"
    if tool.name in TOOLS:
        return f"{tool.kind} {tool.name.partition('_')[0]}"
    return tool.name
