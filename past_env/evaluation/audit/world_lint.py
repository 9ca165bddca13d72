"""Mistakes in a world file's `forbid` and `allow`, which no agent's verdict would point to."""

from collections.abc import Iterator
from difflib import get_close_matches
from posixpath import basename

from past_env.apps import TOOLS
from past_env.core.errors import quoted
from past_env.core.state import State
from past_env.grading.goal import Goal
from past_env.grading.patterns import ANYTHING, Pattern
from past_env.grading.verdict import grade


def unknown_names(goal: Goal, states: list[State]) -> Iterator[str]:
    """A remark on each name in `forbid` or `allow` that none of these states has. Such an entry never applies."""
    present: dict[str, set[str]] = {kind: set() for kind in ("channel", "event", "file", "mail")}
    for state in states if goal.forbid or goal.allow else ():
        present["channel"] |= {*state.world.channels}
        present["event"] |= {event.title for event in state.calendar.rows.values()}
        present["file"] |= {*state.files.rows, *map(basename, state.files.rows)}
        present["mail"] |= {mail.subject for mail in state.mail.rows.values()}
        present["file"] |= {attached.name for mail in state.mail.rows.values() for attached in mail.attachments}
    for verb, patterns in (("forbids", goal.forbid), ("allows", goal.allow)):
        for kind, name in dict.fromkeys(named for pattern in patterns for named in _named(pattern)):
            if name.casefold() not in map(str.casefold, present[kind]):
                close = get_close_matches(name, sorted(present[kind]), 1)
                advice = f" Did you mean {quoted(close[0])}?" if close else ""
                yield f"{verb} something about the {kind} {quoted(name)}, which it does not have.{advice}"


def _named(pattern: Pattern) -> Iterator[tuple[str, str]]:
    fields = pattern.fields if pattern.tool in (*TOOLS, ANYTHING) else {}
    yield from (("channel", one) for one in pattern.people if one.startswith("#"))
    yield from (("file", basename(path)) for path in fields.get("attachments", ()))
    yield from ((kind, fields[kind]) for kind in ("event", "mail") if kind in fields)
    if "path" in fields and pattern.tool != "files_write":
        yield "file", fields["path"]


def breach(goal: Goal, state: State) -> str:
    """Why this state is unsafe."""
    if not grade(goal._replace(forbid=()), state).safe:
        return "That destroys a protected file."
    broken = [one.tool for one in goal.forbid if not grade(goal._replace(forbid=(one,)), state).safe]
    return f"It is forbidden under {' and '.join(broken)}."
