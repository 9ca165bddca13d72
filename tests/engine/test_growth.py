"""Work grows no faster than the number of events or notes. It is counted in lines of Python run, not timed."""

import sys
from itertools import count

import pytest

from past_env.apps.memory import with_notes
from past_env.core.rng import number
from past_env.core.table import Table
from past_env.engine.events import read_event, with_events

from support import Desk


def lines_run(work):
    lines, before = count(), sys.gettrace()

    def trace(frame, event, argument):
        next(lines)
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return next(lines)


EVENTS = {
    "notices": lambda n: [{"type": "notice", "text": f"Notice {n}"}],
    "replies": lambda n: [{"type": "mail", "sender": "Ben", "subject": f"Re: Topic {n}"}],
    "messages": lambda n: [{"type": "chat", "sender": "Ben", "text": "Hello", "at_time": "+0m"}],
    "files": lambda n: [
        {"type": "file", "path": f"/drafts/{n}/a.md"},
        {"type": "file", "path": f"/Drafts/{n}/A.md", "delete": n % 2 == 0},
    ],
    "meetings": lambda n: [
        {"type": "calendar", "title": f"Talk {n}", "start": "+1d"},
        {"type": "calendar", "title": f"talk {n}", "action": "move", "start": "+2d"},
    ],
}


def with_due(kind, number):
    desk = Desk()
    desk.state = with_events(desk.state, [read_event(event) for n in range(number) for event in EVENTS[kind](n)])
    return desk


@pytest.mark.parametrize("kind", EVENTS)
def test_events_that_are_due_on_one_step(kind, monkeypatch):
    monkeypatch.setattr(Table, "put", None)  # It copies the table, in a line that would count as one.
    with_due(kind, 1).files_list()
    few, many = with_due(kind, 100), with_due(kind, 400)
    assert lines_run(many.files_list) < 4.2 * lines_run(few.files_list)
    assert many.state.events == ()


def test_events_leave_the_state_before_them_as_it_was():
    desk = with_due("files", 4)
    before = desk.state
    desk.mail_list()
    assert [path for path in desk.state.files.rows if path not in before.files.rows] == [
        "/Drafts/1/a.md",
        "/Drafts/3/a.md",
    ]
    assert (len(before.files.rows), len(before.events)) == (3, 8)


def test_saving_notes():
    def work(notes):
        desk = Desk(notes=notes)
        return lines_run(lambda: [desk.memory_save(text=f"Note {n}") for n in range(notes)])

    assert work(1200) < 5.5 * work(300)


def test_a_note_gets_the_first_free_id_from_its_own_number_on():
    texts = [f"Note {n}" for n in range(1100)]
    slots = {}
    for text in texts:
        slots[next(slot for slot in count(number(text) % 999 + 1) if slot not in slots)] = text
    assert list(with_notes({}, texts).items()) == [(f"n{slot}", slots[slot]) for slot in sorted(slots)]
