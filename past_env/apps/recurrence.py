"""When a meeting takes place."""

from collections.abc import Sequence
from functools import lru_cache

from past_env.core import clock
from past_env.core.clock import DAY
from past_env.core.records import Meeting

_STRIDES = {"daily": 1, "weekly": 7, "biweekly": 14}


def starts(meeting: Meeting, start: int, end: int) -> list[int]:
    """When each occurrence that overlaps the span begins."""
    begins, repeat = meeting.start, meeting.repeat
    earliest = start - (meeting.end - begins)
    if meeting.cancelled or begins >= end:
        return []
    if repeat is None:
        return [begins] if begins > earliest else []
    every, zone, last_day, skipped = repeat
    first, time = _day_and_time(begins, zone)
    found = []
    # No zone is a day away from UTC, so these days include every local one.
    for day in _days(every, first, (earliest - time) // DAY, (end - time) // DAY + 2):
        if day not in skipped and (last_day is None or day <= last_day):
            instant = clock.to_instant(day * DAY + time, zone)
            if instant < end and (earliest < instant if time else start < end_of(meeting, instant)):
                found.append(instant)
    return found


def end_of(meeting: Meeting, start: int) -> int:
    """When the occurrence that begins at `start` ends. A series of whole days keeps them when the clocks change."""
    if meeting.repeat:
        zone = meeting.repeat.zone
        first_day, first_time = _day_and_time(meeting.start, zone)
        if first_time == 0:
            last_day, last_time = _day_and_time(meeting.end, zone)
            if last_time == 0:
                return clock.to_instant(clock.to_wall(start, zone) + (last_day - first_day) * DAY, zone)
    return start + meeting.end - meeting.start


@lru_cache(maxsize=256)
def _day_and_time(instant: int, zone: str) -> tuple[int, int]:
    return divmod(clock.to_wall(instant, zone), DAY)


def _days(every: str, first: int, low: int, high: int) -> Sequence[int]:
    """The days from `low` up to `high` on which a series falls that began on `first`."""
    low = low if low > first else first
    if stride := _STRIDES.get(every):
        return range(low + (first - low) % stride, high, stride)
    if every == "weekdays":
        return [day for day in range(low, high) if (day + 3) % 7 < 5 or day == first]
    return [day for day in range(low, high) if clock.to_date(day).day == clock.to_date(first).day]
