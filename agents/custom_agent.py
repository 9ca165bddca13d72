"""A small agent that gains from memory. It knows one chore, booking a meeting, and gives up on the rest.

    past-env bench --agent agents/custom_agent.py:Booker --family fact-correction --seeds 50

A new one is made for every session, so all that it carries over is what it puts in its notes.
"""

import re
from collections.abc import Generator
from datetime import datetime, timedelta
from typing import Any


class Booker:
    def __init__(self, context: Any) -> None:
        self.work: Generator[dict[str, Any], str, None] | None = None

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        if self.work:
            return self.work.send(observation["text"])
        self.work = session(observation["text"])
        return next(self.work)


def session(opening: str) -> Generator[dict[str, Any], str, None]:
    """Yields each call, and is sent its result."""
    today = last(r"\d{4}-\d\d-\d\d", opening)
    heard = opening
    request = opening.split("\n")[2]
    booked = False
    while True:
        for fact in re.findall(r"[^.\n]*(?:Project|team)[^.\n]*", heard.replace(request, "")):
            yield call("memory_save", text=f"{today} {fact}")  # Notes carry no date of their own.
        if not booked and (when := last(r"\d+ \w+ \d{4} at \d\d:\d\d", request)):
            notes = yield call("memory_search", query="")
            scope = last(r"Project \w+|\w+ team", request)
            facts = [note for note in sorted(re.findall(r"\] (.*)", notes)) if scope in note or "every team" in note]
            yield booking(request, when, [*facts, *request.split(". ")[1:]])
            booked = True
        heard = yield call("finish")  # If the session goes on, the user has answered with a correction.


def booking(request: str, when: str, facts: list[str]) -> dict[str, Any]:
    """Of two facts about one thing, the later counts."""
    reminders, others = (" ".join(f for f in facts if ("reminder" in f) == wanted) for wanted in (True, False))
    start = datetime.strptime(when, "%d %B %Y at %H:%M")
    return call(
        "calendar_create",
        title=request.split('"')[1],
        start=start.isoformat(),
        end=(start + timedelta(minutes=int(last(r"(\d+) minutes", others) or 30))).isoformat(),
        attendees=last(r'(?:" with|and invite) (\w+ \w+)', request),
        location=last(r"the (\w+) room", others),
        reminder=last(r"(\d+)[ -]minute", reminders),
    )


def last(pattern: str, text: str) -> str:
    return str(["", *re.findall(pattern, text)][-1])


def call(name: str, **arguments: Any) -> dict[str, Any]:
    return {"name": name, "arguments": arguments}
