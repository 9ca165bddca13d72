"""The times of an iCalendar event."""

from datetime import date, datetime, time, timedelta
from typing import Any

from past_env.worlds.importing.records import ImportedRecords

UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, OverflowError)
"""What the calendar libraries raise on a malformed event."""
_LONGEST_EVENT = timedelta(days=3660)


def moment_of(event: Any, key: str) -> date | None:
    """The date or time under a key such as DTSTART, or None if it is missing or cannot be read."""
    try:
        found = event[key].dt
    except UNREADABLE:
        return None
    return found if isinstance(found, date) else None


def span(event: Any, records: ImportedRecords, shift: timedelta = timedelta()) -> tuple[date, date]:
    """An event's start and end in the user's zone, moved by `shift`, and the earlier of the two first.

    For whole days the end is the last day, as in a world file. iCalendar gives the day after it.
    """
    start, end = sorted(_as_given(event, records, shift), key=_instant)
    if not isinstance(start, datetime):
        end = max(start, end - timedelta(days=1))
    return start, min(end, start + _LONGEST_EVENT)


def ends_before_start(event: Any, records: ImportedRecords) -> bool:
    start, end = _as_given(event, records, timedelta())
    return _instant(end) < _instant(start)


def _as_given(event: Any, records: ImportedRecords, shift: timedelta) -> tuple[date, date]:
    start = event["DTSTART"].dt
    if "DTEND" in event:
        end = event["DTEND"].dt
    else:
        end = start + (event["DURATION"].dt if "DURATION" in event else timedelta())
    if not isinstance(start, datetime):
        return start + shift, day_of(end) + shift
    end = as_datetime(end)
    end = end.replace(tzinfo=end.tzinfo or start.tzinfo)
    return records.local(start + shift), records.local(end + shift)


def _instant(moment: date) -> float:
    """A key for ordering times. In the hour that a clock change repeats, datetimes of one zone compare wrongly."""
    return moment.timestamp() if isinstance(moment, datetime) else moment.toordinal()


def as_datetime(moment: date) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def all_of(event: Any, key: str) -> list[Any]:
    """The values under a key that an event may have once, several times or not at all."""
    value = event.get(key, [])
    return value if isinstance(value, list) else [value]
