"""Working days and working hours."""

from functools import cache

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.rng import Stream

_OPENS, _MINUTES_OPEN = 8 * HOUR + 30 * MINUTE, 9 * 60


def working_day(day: int, offset: int) -> int:
    """The day that is so many working days after a working day."""
    weeks, weekday = divmod(clock.weekday(day) + offset, 5)
    return day - clock.weekday(day) + 7 * weeks + weekday


@cache
def working_days_around(weekday: int, first: int, last: int) -> tuple[int, ...]:
    """How many days from this weekday each working day is, from the offset `first` to the offset `last`."""
    day = weekday - clock.weekday(0)
    return tuple([working_day(day, offset) - day for offset in range(first, last + 1)])


def recent_times(stream: Stream, now: int, zone: str, count: int, days: int) -> list[int]:
    """Instants in office hours, spread over the working days before today, oldest first."""
    wall, random = clock.to_wall(now, zone), stream.random
    opening = now - wall % DAY + _OPENS
    openings = [opening + days_on * DAY for days_on in working_days_around(clock.weekday(wall // DAY), -days, -1)]
    minutes = [int((index + random()) * days * _MINUTES_OPEN / count) for index in range(count)]
    return [openings[minute // _MINUTES_OPEN] + minute % _MINUTES_OPEN * MINUTE for minute in minutes]
