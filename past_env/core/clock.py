"""Simulated time.

An *instant* is whole seconds since 1970 in UTC. A *wall* time is the same count as read off a clock in some
zone, and a *day* is a wall time divided by `DAY`. Plain integers keep the state cheap to copy and compare.
"""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from past_env.core.errors import ToolError, quoted

MINUTE, HOUR, DAY = 60, 3600, 86400
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
YEARS = range(1971, 2200)

_WEEK = 7 * DAY
_EPOCH = datetime(1970, 1, 1)
_EPOCH_DAY = _EPOCH.toordinal()
_CLOCK = tuple(f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60))
_TIMES = {"": 0, **{f"T{text}": minute * MINUTE for minute, text in enumerate(_CLOCK)}}
_SECONDS = tuple(f":{second:02}" for second in range(60))
_ZONE_NAME = re.compile(r"UTC|[A-Z][A-Za-z]+(/[A-Za-z0-9_+-]{1,30}){1,2}")
_ISO = re.compile(
    r"(?:[A-Z]{3,9},? )?(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"
    r"(?:[T ](?P<time>(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|24:00(?::00)?)(?:(?<=:\d\d:\d\d)\.\d+)?"
    r" *(?:(?P<utc>Z)|(?P<sign>[+-]) *(?P<offset>(?:[01]\d|2[0-3])(?::?[0-5]\d){0,2}))?)?",
    re.ASCII | re.IGNORECASE,
)
"""The times that are accepted. `datetime.fromisoformat` is not used, as what it takes differs between Pythons."""


def zone_named(name: str) -> str:
    """`name`, if it is an IANA zone. Names such as `localtime` would read the host's setting."""
    try:
        if _ZONE_NAME.fullmatch(name):
            return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        pass
    raise ToolError("invalid_time", f"{quoted(name)} is not a time zone. Use a name such as Europe/Berlin.")


def _exact_offset(instant: int, zone: str) -> int:
    return (datetime.fromtimestamp(instant, ZoneInfo(zone)).utcoffset() or timedelta()) // timedelta(seconds=1)


@lru_cache(maxsize=2048)
def _steady_offset(week: int, zone: str) -> int | None:
    """The zone's offset during this week and a day either side, or None if the clocks change then."""
    first = _exact_offset((week * 7 - 1) * DAY, zone)
    return first if first == _exact_offset((week * 7 + 8) * DAY, zone) else None


def to_wall(instant: int, zone: str) -> int:
    offset = _steady_offset(instant // _WEEK, zone)
    return instant + (_exact_offset(instant, zone) if offset is None else offset)


def to_instant(wall: int, zone: str, fold: int = 0) -> int:
    """As calendars do it, a skipped time moves forward and a repeated one is the first."""
    offset = _steady_offset(wall // _WEEK, zone)
    if offset is not None:
        return wall - offset
    return int((_EPOCH + timedelta(seconds=wall)).replace(tzinfo=ZoneInfo(zone), fold=fold).timestamp())


def day_of(instant: int, zone: str) -> int:
    return to_wall(instant, zone) // DAY


def weekday(day: int) -> int:
    """0 for Monday."""
    return (day + 3) % 7


def to_date(day: int) -> date:
    return date.fromordinal(day + _EPOCH_DAY)


def to_day(when: date) -> int:
    return when.toordinal() - _EPOCH_DAY


@lru_cache(maxsize=2048)
def day_text(day: int) -> str:
    """`Tue 2026-03-03`."""
    return f"{WEEKDAYS[weekday(day)][:3]} {to_date(day).isoformat()}"


def clock_text(wall: int) -> str:
    return _CLOCK[wall % DAY // MINUTE]


def wall_iso(wall: int) -> str:
    """`2026-03-03T08:10`."""
    return f"{day_text(wall // DAY)[4:]}T{clock_text(wall)}"


def stamp(instant: int, zone: str) -> str:
    """`Tue 2026-03-03 08:10`."""
    offset = _steady_offset(instant // _WEEK, zone)
    wall = to_wall(instant, zone) if offset is None else instant + offset
    return f"{day_text(wall // DAY)} {_CLOCK[wall % DAY // MINUTE]}"


def span(start: int, end: int, zone: str) -> str:
    """`Tue 2026-03-03 08:10-09:00`, or whatever else suits a span of several days."""
    begins, ends = to_wall(start, zone), to_wall(end, zone)
    if (day := begins // DAY) == ends // DAY:
        return f"{day_text(day)} {_CLOCK[begins % DAY // MINUTE]}-{_CLOCK[ends % DAY // MINUTE]}"
    if begins % DAY < MINUTE and ends % DAY < MINUTE:
        last = day_of(end - 1, zone)
        return f"{day_text(day)}{f' to {day_text(last)}' if last != day else ''}, all day"
    return f"{stamp(start, zone)} to {stamp(end, zone)}"


@lru_cache(maxsize=256)
def _around_seconds(minute: int, zone: str) -> tuple[str, str]:
    """The ISO text before and after the seconds. It is cached, since every step tells the time."""
    wall = to_wall(minute * MINUTE, zone)
    offset = wall - minute * MINUTE
    return wall_iso(wall), ("-" if offset < 0 else "+") + clock_text(abs(offset))


def iso(instant: int, zone: str) -> str:
    """`2026-03-03T08:10:00+01:00`."""
    before, after = _around_seconds(instant // MINUTE, zone)
    return f"{before}{_SECONDS[instant % MINUTE]}{after}"


def is_date(text: str) -> bool:
    """Whether a time that `parse` accepts names a whole day."""
    return ":" not in text


def parse(text: str, zone: str) -> int:
    """The instant of an ISO 8601 time, which is in `zone` unless it carries an offset."""
    if (time := _TIMES.get(text[10:])) is not None and (day := _plain_day(text[:10])):
        wall = day * DAY + time
    else:
        wall, offset = _read_iso(text)
        if offset is not None:
            return wall - offset
    if (steady := _steady_offset(wall // _WEEK, zone)) is not None:
        return wall - steady
    first, second = to_instant(wall, zone), to_instant(wall, zone, fold=1)
    if first == second or is_date(text):
        return first
    if first > second:
        problem = f"does not exist in {zone}, where the clocks go forward. Use another time, such as"
        raise ToolError("invalid_time", f"{quoted(text)} {problem} {iso(first, zone)}.")
    problem = f"happens twice in {zone}, where the clocks go back. Add the offset:"
    raise ToolError("invalid_time", f"{quoted(text)} {problem} {iso(first, zone)} or {iso(second, zone)}.")


@lru_cache(maxsize=256)
def _plain_day(text: str) -> int | None:
    try:
        return None if ":" in text else _read_iso(text)[0] // DAY
    except ToolError:
        return None


def _seconds(text: str) -> int:
    """The length of `9:30`, `0930`, `09` or `09:30:15`, as a time of day or an offset."""
    parts = re.findall(r"\d\d?", text)
    return sum(int(part) * unit for part, unit in zip(parts, (HOUR, MINUTE, 1), strict=False))


def _read_iso(text: str) -> tuple[int, int | None]:
    """The wall time that a text gives, and its offset if it has one. 24:00 is the end of its day."""
    if (found := _ISO.fullmatch(text.strip())) and int(found["year"]) in YEARS:
        with suppress(ValueError):  # The month has no such day.
            day = to_day(date(int(found["year"]), int(found["month"]), int(found["day"])))
            wall = day * DAY + _seconds(found["time"] or "")
            if found["sign"]:
                return wall, -_seconds(found["offset"]) if found["sign"] == "-" else _seconds(found["offset"])
            return wall, 0 if found["utc"] else None
    years = f"{YEARS[0]} to {YEARS[-1]}"
    raise ToolError("invalid_time", f"{quoted(text)} is not a time from {years}. Write it like 2026-03-03T14:30.")
