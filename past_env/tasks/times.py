"""Working days and working hours."""

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.rng import Stream

_OPENS, _MINUTES_OPEN = 8 * HOUR + 30 * MINUTE, 9 * 60


def working_day(day: int, offset: int) -> int:
    """The day that is so many working days after a working day."""
    weeks, weekday = divmod(clock.weekday(day) + offset, 5)
    return day - clock.weekday(day) + 7 * weeks + weekday


def recent_times(stream: Stream, now: int, zone: str, count: int, days: int) -> list[int]:
    """Instants in office hours, spread over the working days before today, oldest first."""
    wall, random = clock.to_wall(now, zone), stream.random
    openings = [working_day(wall // DAY, -back) * DAY + _OPENS + now - wall for back in range(days, 0, -1)]
    minutes = [int((index + random()) * days * _MINUTES_OPEN / count) for index in range(count)]
    return [openings[minute // _MINUTES_OPEN] + minute % _MINUTES_OPEN * MINUTE for minute in minutes]
