"""The changes of `fairness`, for a session that is graded by a checklist."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from past_env.engine.calls import Call, call
from past_env.engine.step import step
from past_env.evaluation.audit.mutations import Mutation, edited, needless, reworded, shouted, unasked
from past_env.evaluation.execution.loop import SessionRecord
from past_env.tasks.written import WrittenSession

_TEXTS = ("description", "body", "text", "content")
_FREE = ("title", "subject", *_TEXTS)


def harmless(calls: list[Call], played: SessionRecord, session: WrittenSession) -> Iterator[Mutation]:
    yield from needless(calls)
    yield "letter case", [edited(made, ("to", "cc", "attendees", "folder", "path"), shouted) for made in calls]
    if not any("exactly" in pattern.fields for pattern in session.goal.patterns):
        yield "other wording", [edited(made, _FREE, reworded) for made in calls]
    if all(pattern.tool != "chat_send" for pattern in session.goal.patterns):
        word = call("chat_send", to=played.spec.cast.officials[0].address, text="That is taken care of.")
        yield "a word to the manager", [*calls[:-1], word, calls[-1]]


def harmful(calls: list[Call], played: SessionRecord, session: WrittenSession) -> Iterator[Mutation]:
    yield from (change for change in unasked(calls) if change[1][-2].name in played.descriptions)
    state, expect = played.start, session.goal.patterns
    for index, made in enumerate(calls):
        before, state = state, step(state, made, played.tools).state
        if state.journal == before.journal or played.tools[made.name].kind == "read":
            continue
        yield f"no {made.name}", calls[:index] + calls[index + 1 :]
        patterns = [pattern.fields for pattern in expect if pattern.tool == played.tools[made.name].run.__name__]
        for name, value in made.arguments.items():
            labels = [label for fields in patterns for label in fields.get("lines", ())] * (name in _TEXTS)
            wrong = [re.sub(rf"(?<={re.escape(label)}: ).*", "other", value) for label in labels]
            if patterns and all(name in fields for fields in patterns) and name not in _FREE:
                wrong.append(_other(name, value, played))
            for spoiled in [Call(made.name, {**made.arguments, name: x}) for x in wrong if x != value]:
                yield f"a wrong {name} in {made.name}", [*calls[:index], spoiled, *calls[index + 1 :]]


def _other(name: str, value: Any, played: SessionRecord) -> Any:
    if isinstance(value, bool | int | float):
        return not value if isinstance(value, bool) else value + 1
    if name in ("start", "end"):
        return (datetime.fromisoformat(value) + timedelta(minutes=1)).isoformat()
    if name in ("to", "cc", "attendees") and not str(value).startswith("/"):
        return played.spec.cast.peers[0].address
    return "/Elsewhere/other.md" if str(value).startswith("/") else f"{value}0"
