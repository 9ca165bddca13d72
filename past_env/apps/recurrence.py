"""When a meeting takes place."""

from collections.abc import Callable

from past_env.core import clock
from past_env.core.clock import DAY
from past_env.core.records import Meeting

# Whether a series that began on the first day also falls on the second.
PATTERNS: dict[str, Callable[[int, int], bool]] = {
    "daily": lambda first, day: True,
    "weekdays": lambda first, day: day == first or clock.weekday(day) < 5,
    "weekly": lambda first, day: (day - first) % 7 == 0,
    "biweekly": lambda first, day: (day - first) % 14 == 0,
    "monthly": lambda first, day: clock.to_date(day).day == clock.to_date(first).day,
}


def starts(meeting: Meeting, start: int, end: int) -> list[int]:
    """When each occurrence that overlaps the span begins."""
    repeat, earliest = meeting.repeat, start - (meeting.end - meeting.start)
    if meeting.cancelled or meeting.start >= end:
        return []
    if repeat is None:
        return [meeting.start] if meeting.start > earliest else []
    every, zone, last_day, skipped = repeat
    first, time = divmod(clock.to_wall(meeting.start, zone), DAY)
    falls_on, found = PATTERNS[every], []
    # No zone is a day away from UTC, so these days include every local one.
    for day in range(max(first, (earliest - time) // DAY), (end - time) // DAY + 2):
        if falls_on(first, day) and day not in skipped and (last_day is None or day <= last_day):
            instant = clock.to_instant(day * DAY + time, zone)
            if earliest < instant < end:
                found.append(instant)
    return found
