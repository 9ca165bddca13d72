"""The user's calendar. Colleagues' own meetings are in the same table, and show only as busy time."""

from typing import Annotated, Literal

from pydantic import Field

from past_env.apps.contacts import person_named, reachable, recipients
from past_env.apps.listing import Page, clip, key_of, paged, search
from past_env.apps.recurrence import end_of, starts
from past_env.core import clock
from past_env.core.clock import DAY, MINUTE
from past_env.core.errors import ToolError
from past_env.core.records import Meeting, Person, Repeat
from past_env.core.signature import AnyCase, Number, Texts
from past_env.core.state import Transaction
from past_env.core.tool import tool

Every = Annotated[Literal["daily", "weekdays", "weekly", "biweekly", "monthly"], AnyCase]
Minutes = Annotated[int, Field(ge=0, le=40_320), Number]
LONGEST_SPAN = 366 * DAY


@tool("read")
def calendar_list(transaction: Transaction, start: str = "", end: str = "", query: str = "", page: Page = 1) -> str:
    """List the user's events. Times are ISO 8601, in the user's zone unless they carry an offset.

    start: default now
    end: a date includes that day; default two weeks after start
    query: only events with these words
    """
    begin = clock.parse(start, transaction.zone) if start else transaction.state.now
    finish = _end(end, transaction.zone) if end else begin + 14 * DAY
    found = _occurrences(transaction, begin, finish, transaction.user)
    if query:
        keys, _ = search({key: transaction.state.calendar.texts[key] for _, key in found}, query)
        found = [(at, key) for at, key in found if key in keys]
    return paged("Events", found, lambda item: describe(transaction, item[1], item[0]), page, size=20)


@tool("write")
def calendar_create(
    transaction: Transaction,
    title: str,
    start: str,
    end: str,
    attendees: Texts = (),
    location: str = "",
    description: str = "",
    reminder: Minutes | None = None,
    repeat: Every | None = None,
    until: str = "",
    timezone: str = "",
) -> str:
    """Create an event and invite people to it. Dates with no time make an all-day event.

    attendees: addresses or full names
    location: a room or place
    reminder: minutes before the start
    until: last date of a repeating event
    timezone: the zone of start, end and repeats, if not the user's
    """
    zone = clock.zone_named(timezone) if timezone else transaction.zone
    if until and not repeat:
        raise ToolError("invalid_arguments", "'until' ends a repeating event. Give 'repeat' too, or leave it out.")
    series = Repeat(repeat, zone, clock.day_of(clock.parse(until, zone), zone) if until else None) if repeat else None
    begin, finish = clock.parse(start, zone), _end(end, zone)
    guests = _guests(transaction, attendees)
    meeting = Meeting(
        begin, finish, title, transaction.user, guests, location, description, "accepted", series, reminder
    )
    return "Created " + save(transaction, transaction.state.calendar.next_id("e"), meeting)


@tool("write")
def calendar_update(
    transaction: Transaction,
    id: str,
    title: str | None = None,
    start: str = "",
    end: str = "",
    attendees: Texts | None = None,
    location: str | None = None,
    description: str | None = None,
    reminder: Minutes | None = None,
    date: str = "",
) -> str:
    """Change an event that the user organizes. A new start alone keeps its length.

    attendees: the whole new list
    date: change only that day's occurrence of a repeating event
    """
    key, meeting = _existing(transaction, id)
    guests = None if attendees is None else _guests(transaction, attendees)
    fields = {"title": title or None, "attendees": guests, "location": location, "description": description}
    changes = {name: value for name, value in fields.items() if value is not None}
    if changes or start or end:
        _require_organizer(transaction, key, meeting)
    elif reminder is None:
        raise ToolError("invalid_arguments", "Nothing to change. Give a new title, time, location or other field.")
    if date and meeting.repeat:
        meeting = _take_out(transaction, key, meeting.repeat, date)
        key = transaction.state.calendar.next_id("e")
    begin = clock.parse(start, transaction.zone) if start else meeting.start
    finish = _end(end, transaction.zone) if end else begin + meeting.end - meeting.start
    reminder = meeting.reminder if reminder is None else reminder
    return "Updated " + save(transaction, key, meeting._replace(start=begin, end=finish, reminder=reminder, **changes))  # type: ignore[arg-type]


@tool("write")
def calendar_delete(transaction: Transaction, id: str, date: str = "") -> str:
    """Cancel an event that the user organizes.

    date: cancel only that day's occurrence of a repeating event
    """
    key, meeting = _existing(transaction, id)
    _require_organizer(transaction, key, meeting)
    if date and meeting.repeat:
        taken = _take_out(transaction, key, meeting.repeat, date)
        return f"Cancelled [{key}] {clip(meeting.title)} on {clock.stamp(taken.start, transaction.zone)} only."
    transaction.put("calendar", key, meeting._replace(cancelled=True))
    return f"Cancelled [{key}] {clip(meeting.title)}."


@tool("write")
def calendar_respond(transaction: Transaction, id: str, response: str) -> str:
    """Answer an invitation.

    response: accept, decline or tentative
    """
    key, meeting = _existing(transaction, id)
    if meeting.organizer == transaction.user:
        raise ToolError("conflict", f"The user organizes [{key}]. Use calendar_update or calendar_delete.")
    transaction.require(meeting.organizer.address)
    answer = ANSWERS.get(response.strip().lower())
    if answer is None:
        raise ToolError("invalid_arguments", "'response' should be accept, decline or tentative.")
    return "Answered " + save(transaction, key, meeting._replace(response=answer))


ANSWERS = {
    **dict.fromkeys(("accept", "accepted", "yes"), "accepted"),
    **dict.fromkeys(("decline", "declined", "no"), "declined"),
    **dict.fromkeys(("tentative", "maybe"), "tentative"),
}


@tool("read")
def calendar_free(transaction: Transaction, start: str, end: str, attendees: Texts = (), page: Page = 1) -> str:
    """Show when the user and these colleagues are all free, and who is busy otherwise."""
    begin, finish = clock.parse(start, transaction.zone), _end(end, transaction.zone)
    people = reachable(
        transaction, [transaction.user, *(person_named(transaction.state.world, name) for name in attendees)]
    )
    known = [person for person in people if person.domain == transaction.user.domain]
    lines = [f"Unknown: {person.name} is external" for person in people if person not in known]
    free_from = begin
    for at, key in _occurrences(transaction, begin, finish):
        meeting = _meeting(transaction, key)
        if not meeting.busy:
            continue
        declined = transaction.user if meeting.response == "declined" else None
        if busy := [person.name for person in known if involves(meeting, person) and person != declined]:
            until = end_of(meeting, at)
            if at > free_from:
                lines.append(f"Free {clock.span(free_from, at, transaction.zone)}")
            lines.append(f"Busy {clock.span(at, until, transaction.zone)} | {clip(', '.join(busy), 200)}")
            free_from = max(free_from, until)
    if free_from < finish:
        lines.append(f"Free {clock.span(free_from, finish, transaction.zone)}")
    return paged("Periods", lines, str, page, size=40)


def involves(meeting: Meeting, person: Person) -> bool:
    return meeting.organizer == person or person in meeting.attendees


def save(transaction: Transaction, key: str, meeting: Meeting) -> str:
    """Put a meeting in the calendar, set its reminder, and describe it."""
    _require_span(meeting.start, meeting.end)
    if (repeat := meeting.repeat) and (repeat.last_day or 10**9) < clock.day_of(meeting.start, repeat.zone):
        raise ToolError("invalid_time", "The series would end before it starts. Give an earlier start or later end.")
    transaction.put("calendar", key, meeting)
    if meeting.reminder is not None:
        set_reminder(transaction, key, transaction.state.now)
    return describe(transaction, key, meeting.start)


def set_reminder(transaction: Transaction, key: str, after: int) -> None:
    """Replace the meeting's pending reminder by the first one that falls after the instant."""
    meeting = _meeting(transaction, key)
    if meeting.reminder is None:
        return
    transaction.unschedule("reminder", key)
    lead = meeting.reminder * MINUTE
    if coming := [at for at in starts(meeting, after, after + lead + 63 * DAY) if at - lead > after]:
        transaction.schedule(coming[0] - lead, "reminder", id=key, start=coming[0])


def describe(transaction: Transaction, key: str, start: int) -> str:
    """One line on the occurrence of a meeting that begins at `start`."""
    meeting, user = transaction.state.calendar.rows[key], transaction.user
    line = f"[{key}] {clock.span(start, end_of(meeting, start), transaction.zone)} | {clip(meeting.title)}"
    if meeting.organizer != user:
        line += f" | invited by {meeting.organizer.name}, {meeting.response}"
    if meeting.attendees and (names := [person.name for person in meeting.attendees if person != user]):
        line += f" | with {clip(', '.join(names), 200)}"
    if not meeting.busy:
        line += " | shown as free"
    if meeting.location:
        line += f" | at {clip(meeting.location, 60)}"
    if repeat := meeting.repeat:
        line += f" | repeats {repeat.every}{f' on {repeat.zone} time' if repeat.zone != transaction.zone else ''}"
        line += f" until {clock.day_text(repeat.last_day)}" if repeat.last_day else ""
    if meeting.reminder is not None:
        line += f" | reminder {meeting.reminder} min before"
    return f"{line} | {clip(meeting.description, 160)}" if meeting.description else line


def _meeting(transaction: Transaction, key: str) -> Meeting:
    return transaction.state.calendar.rows[key]


def _existing(transaction: Transaction, id: str) -> tuple[str, Meeting]:
    rows = transaction.state.calendar.rows
    visible = {
        key: None for key, meeting in rows.items() if not meeting.cancelled and involves(meeting, transaction.user)
    }
    key = key_of(visible, id, "e", "calendar_list")
    return key, rows[key]


def _occurrences(transaction: Transaction, start: int, end: int, person: Person | None = None) -> list[tuple[int, str]]:
    """The start and id of each occurrence within the span, in order: everyone's, or only those of this person."""
    _require_span(start, end)
    found = []
    for key, meeting in transaction.state.calendar.rows.items():
        if (
            meeting.start < end
            and (meeting.end > start or meeting.repeat)
            and (not person or involves(meeting, person))
        ):
            for at in starts(meeting, start, end):
                found.append((at, key))
    found.sort()
    return found


def _take_out(transaction: Transaction, key: str, repeat: Repeat, date: str) -> Meeting:
    """Remove one day's occurrence from a series, and give it as a meeting of its own."""
    series = _meeting(transaction, key)
    day = clock.day_of(clock.parse(date, transaction.zone), transaction.zone)
    begin, finish = clock.to_instant(day * DAY, transaction.zone), clock.to_instant((day + 1) * DAY, transaction.zone)
    found = [at for at in starts(series, begin, finish) if at >= begin]
    if not found:
        raise ToolError("not_found", f"[{key}] does not take place on {clock.day_text(day)}. See calendar_list.")
    skipped = tuple(sorted((*repeat.skipped, clock.day_of(found[0], repeat.zone))))
    transaction.put("calendar", key, series._replace(repeat=repeat._replace(skipped=skipped)))
    return series._replace(start=found[0], end=end_of(series, found[0]), repeat=None)


def _guests(transaction: Transaction, names: Texts) -> tuple[Person, ...]:
    return tuple([person for person in recipients(transaction, names) if person != transaction.user]) if names else ()


def _require_organizer(transaction: Transaction, key: str, meeting: Meeting) -> None:
    if meeting.organizer != transaction.user:
        raise ToolError("read_only", f"Only {meeting.organizer.name} can change [{key}]. Use calendar_respond.")
    reachable(transaction, meeting.attendees)


def _require_span(start: int, end: int) -> None:
    if not 0 < end - start <= LONGEST_SPAN:
        raise ToolError("invalid_time", "'end' must come after 'start', by at most a year.")


def _end(text: str, zone: str) -> int:
    end = clock.parse(text, zone)
    return clock.to_instant((clock.to_wall(end, zone) // DAY + 1) * DAY, zone) if clock.is_date(text) else end
