"""Firing the events that are due, in time that grows no faster than their number."""

import heapq
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from past_env.core.errors import ToolError
from past_env.core.state import App, Event, State, Transaction
from past_env.core.table import Draft
from past_env.core.tool import Tool
from past_env.engine.event_handlers import HANDLERS


def fire(state: State, called: str, tools: Mapping[str, Tool]) -> tuple[State, list[str]]:
    """Let the events happen that are due after a successful call of `called`, and give their notifications."""
    if not any(_is_due(event, state, called) for event in state.events):
        return state, []
    firing = _Firing(state, called, tools)
    notifications = []
    for event in firing.due():
        # During a wait, a thing happens at its own time and not when the wait ends.
        firing.set(now=min(state.now, event.at_time or state.now))
        try:
            notifications.append(HANDLERS[event.type](firing, **event.fields))
        except ToolError as error:
            # The agent may be the cause, say by deleting the event's subject, and no action may make step raise.
            warnings.warn(f"An injected {event.type} event could not happen: {error}", RuntimeWarning, stacklevel=2)
    after = firing.state._replace(now=state.now, events=tuple(firing.waiting.values()))
    return after, [text for text in notifications if text]


class _Firing(Transaction):
    """One transaction for all the events of a step. It copies a table once, and then changes that copy in place.

    So a handler that raises cannot be undone, and has to raise before it changes anything.
    """

    def __init__(self, state: State, called: str, tools: Mapping[str, Tool]) -> None:
        super().__init__(state, tools)
        self.waiting: dict[int, Event] = {}
        """The events that have not happened yet, numbered in the order in which they were added."""
        self._start = state
        self._called = called
        self._numbers = count()
        self._due: list[tuple[int, int]] = []
        self._by_record: dict[tuple[str, object], list[int]] = defaultdict(list)
        self._drafts: dict[App, Draft[Any]] = {}
        for event in state.events:
            self._add(event)

    def due(self) -> Iterator[Event]:
        """The due events in order of time, with those that become due because an earlier one schedules them."""
        while self._due:
            _, number = heapq.heappop(self._due)
            if number in self.waiting:
                yield self.waiting.pop(number)

    def put(self, app: App, key: str, record: Any) -> None:
        if app not in self._drafts:
            self._drafts[app] = Draft(getattr(self.state, app))
            self.set(**{app: self._drafts[app].table})
        self._drafts[app].put(key, record)

    def schedule(self, at_time: int, type: str, **fields: Any) -> None:
        self._add(Event(type, fields, at_time=at_time))

    def unschedule(self, type: str, id: str) -> None:
        for number in self._by_record.pop((type, id), ()):
            self.waiting.pop(number, None)

    def _add(self, event: Event) -> None:
        number = next(self._numbers)
        self.waiting[number] = event
        self._by_record[event.type, event.fields.get("id")].append(number)
        if _is_due(event, self._start, self._called):
            heapq.heappush(self._due, (self._start.now if event.at_time is None else event.at_time, number))


def _is_due(event: Event, state: State, called: str) -> bool:
    if event.at_step is not None:
        steps = state.earlier_steps + state.steps if event.injected else state.steps
        return steps >= event.at_step
    if event.at_time is not None:
        return state.now >= event.at_time
    return event.after_tool in (None, called)
