"""Calendar events as entries of a world file."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from past_env.core.errors import UsageError
from past_env.worlds.importing.calendars import series
from past_env.worlds.importing.calendars.parsing import CalendarYears
from past_env.worlds.importing.calendars.times import (
    UNREADABLE,
    all_of,
    as_datetime,
    day_of,
    ends_before_start,
    moment_of,
    span,
)
from past_env.worlds.importing.html_text import without_html
from past_env.worlds.importing.records import Entry, ImportedRecords, time_text

_ANSWERS = {"DECLINED": "declined", "TENTATIVE": "tentative", "NEEDS-ACTION": "not answered"}

Version = tuple[Any, CalendarYears]


def add_events(records: ImportedRecords) -> None:
    """Turn the latest version of each event into entries. Call this once all files have been read."""
    for done, occurrences in enumerate(records.event_versions.values()):
        records.progress(done, len(records.event_versions))
        latest = [_latest(versions, records) for versions in occurrences.values()]
        one_series = [versions[0] for versions in latest]
        with_same_uid = [[version] for versions in latest for version in versions[1:]]
        for group in (one_series, *with_same_uid):
            try:
                records.calendar += list(_entries([event for event, _ in group], group[0][1], records))
            except UsageError:
                raise
            except UNREADABLE:
                records.skip("events whose times or recurrence cannot be read")
    records.event_versions.clear()


def _latest(versions: list[Version], records: ImportedRecords) -> list[Version]:
    """The newest versions of an event. There may be several, as some programs give different events one UID."""

    def age(event: Any) -> tuple[int, datetime]:
        stamp = moment_of(event, "LAST-MODIFIED") or moment_of(event, "DTSTAMP") or date(1970, 1, 1)
        number = event.get("SEQUENCE")
        return number if isinstance(number, int) else 0, records.local(as_datetime(stamp))

    newest = max(age(event) for event, _ in versions)
    kept: dict[object, Version] = {}
    for event, years in versions:
        key = moment_of(event, "DTSTART"), str(event.get("SUMMARY"))
        if age(event) < newest:
            records.skip("events of which there is a later version")
        elif key in kept:
            records.skip("events that had been read already")
        else:
            kept[key] = event, years
    return list(kept.values())


def _entries(events: list[Any], years: CalendarYears, records: ImportedRecords) -> Iterator[Entry]:
    """The entries for a single event, or for a series: its master, which has the rule, and its changed occurrences."""
    master = next((event for event in events if "RECURRENCE-ID" not in event), events[0])
    changed = [event for event in events if event is not master]
    for event in events:
        if ends_before_start(event, records):
            records.change("events that end before they start, whose two times are swapped")
    if repeats := series.as_repeats(master, changed, records):
        for shift, keys in repeats:
            yield _without_empty(_entry(master, master, records, shift) | keys)
        events = changed
    elif "RRULE" in master or "RDATE" in master:
        events = list(series.occurrences(master, changed, years, records))
    for event in events:
        first, last = span(event, records)
        if isinstance(last, datetime) and last > first:
            last -= timedelta(seconds=1)  # An event that ends at midnight has no part in the next day.
        if not records.wants(day_of(first), "events", day_of(last)):
            continue
        if series.is_cancelled(event):
            records.skip("events that are cancelled")
        else:
            yield _without_empty(_entry(event, master, records))


def _entry(event: Any, master: Any, records: ImportedRecords, shift: timedelta = timedelta()) -> Entry:
    """One entry. A changed occurrence has the master's details, unless it gives its own."""

    def values(key: str) -> list[Any]:
        return all_of(event if key in event else master, key)

    def text(key: str) -> str:
        return " ".join(map(str, values(key))).strip()

    start, end = span(event, records, shift)
    guests = {_address(guest, records): guest for guest in values("ATTENDEE")}
    user = guests.get(records.options.user)
    entry: Entry = {
        "title": records.text(text("SUMMARY")) or "(no title)",
        "start": time_text(start),
        "end": time_text(end),
        "organizer": next((_address(person, records) for person in values("ORGANIZER")), None),
        "attendees": [address for address in guests if address],
        "response": None if user is None else _ANSWERS.get(str(user.params.get("PARTSTAT")).upper()),
        "location": records.text(without_html(text("LOCATION"), records)),
        "description": records.text(without_html(text("DESCRIPTION") or text("X-ALT-DESC"), records)),
    }
    if (text("TRANSP") or text("X-MICROSOFT-CDO-BUSYSTATUS")).upper() in ("TRANSPARENT", "FREE"):
        entry["busy"] = False
    return entry


def _without_empty(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value or value is False}


def _address(person: Any, records: ImportedRecords) -> str | None:
    """Add an ATTENDEE or ORGANIZER to the people, and return their address."""
    name = ", ".join(map(str, all_of(person.params, "CN")))  # The library splits an unquoted name at its comma.
    address = records.add_person(name, str(person.params.get("EMAIL", person)))
    if not address:
        records.skip("guests and organizers with no mail address")
    return address
