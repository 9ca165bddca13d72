"""Recurring events: as the `repeat` of a world file where it can say the same, and otherwise as their occurrences.

A series that ends is written out, up to 2,000 occurrences from `--since` on. An endless one stays a series if it is
daily, weekly, fortnightly or monthly on one date, in a zone that has an IANA or Windows name or keeps the user's time.

Any other endless series is written out from `--since` to `--until`. Without `--since`, it begins eight years before
the year of the calendar's median `DTSTAMP`. Without `--until`, it ends with the second year after the latest one. A
calendar with no stamps goes by its events' starts.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from dateutil.rrule import rrulestr
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from past_env.core import clock
from past_env.core.errors import ToolError
from past_env.worlds.importing.calendars.parsing import CalendarYears
from past_env.worlds.importing.calendars.times import all_of, as_datetime, day_of, span
from past_env.worlds.importing.records import Entry, ImportedRecords

MOST_OCCURRENCES = 2000
_YEARS_BACK = 8
_YEARS_AHEAD = 2
_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_REPEATS = {("DAILY", 1): "daily", ("WEEKLY", 1): "weekly", ("WEEKLY", 2): "biweekly", ("MONTHLY", 1): "monthly"}


def rules_of(master: Any) -> list[Any]:
    """The event's different recurrence rules."""
    return list({rule.to_ical(): rule for rule in all_of(master, "RRULE")}.values())


def is_endless(master: Any) -> bool:
    return any("COUNT" not in rule and "UNTIL" not in rule for rule in rules_of(master))


def as_repeats(master: Any, changed: list[Any], records: ImportedRecords) -> list[tuple[timedelta, Entry]]:
    """An endless series as entries of a world file, or none if a world file cannot say it.

    Each is a shift from the master's start and the keys that make it repeat. A series on several weekdays gives one for
    each. The days of the `changed` occurrences are skipped, since those become events of their own.
    """
    rules = rules_of(master)
    start = master["DTSTART"].dt
    if len(rules) != 1 or not is_endless(master) or "RDATE" in master or "EXRULE" in master or is_cancelled(master):
        return []
    if start.year not in clock.YEARS[1:-1] or day_of(start) > (records.options.until or date.max):
        return []
    zone = _zone_name(start, master["DTSTART"].params.get("TZID", ""), records)
    if not zone or any("RANGE" in event["RECURRENCE-ID"].params for event in changed):
        return []
    excluded = [one.dt for listed in all_of(master, "EXDATE") for one in listed.dts]
    excluded += [event["RECURRENCE-ID"].dt for event in changed]
    skip = sorted({str(day_of(x.astimezone(ZoneInfo(zone)) if getattr(x, "tzinfo", None) else x)) for x in excluded})
    repeats = _repeats(rules[0], start)
    found = [(timedelta(shift), {"repeat": repeat, "timezone": zone, "skip": list(skip)}) for shift, repeat in repeats]
    if found and all(shift for shift, _ in repeats) and str(day_of(start)) not in skip:
        found.insert(0, (timedelta(), {}))  # The start counts as an occurrence, even on a day that the rule lacks.
    return found


def is_cancelled(event: Any) -> bool:
    return str(event.get("STATUS", "")).upper() == "CANCELLED"


def _repeats(rule: Any, start: date) -> list[tuple[int, str]]:
    """The rule as pairs of a number of days after the start and a value of `repeat`."""
    repeat = _REPEATS.get((rule["FREQ"][0], rule.get("INTERVAL", [1])[0]))
    days = set(rule.get("BYDAY", []))
    parts = set(rule) - {"FREQ", "INTERVAL", "BYDAY", "WKST"}
    if repeat == "monthly" and rule.get("BYMONTHDAY") == [start.day]:
        parts.remove("BYMONTHDAY")
    if not repeat or parts or not days <= set(_DAYS):
        return []
    if not days or (repeat == "biweekly" and days == {_DAYS[start.weekday()]}):
        return [(0, repeat)]
    if repeat in ("biweekly", "monthly"):
        return []
    if days == set(_DAYS[:5]):
        return [(0, "weekdays")]
    return sorted(((_DAYS.index(day) - start.weekday()) % 7, "weekly") for day in days)


def _zone_name(start: Any, tzid: str, records: ImportedRecords) -> str | None:
    """The IANA name of the start's zone. One that the file defines is taken for a known zone with the same clock."""
    if (tzinfo := getattr(start, "tzinfo", None)) is None:
        return records.options.zone
    with suppress(ToolError):
        return clock.zone_named(getattr(tzinfo, "key", None) or str(tzinfo))
    noon = datetime.combine(start, time(12), UTC)
    weeks = [noon + timedelta(weeks=week) for week in range(53)]
    for zone in (WINDOWS_TO_OLSON.get(tzid, ""), records.options.zone):
        with suppress(ToolError):
            known = ZoneInfo(clock.zone_named(zone))
            if all(day.astimezone(known).utcoffset() == day.astimezone(tzinfo).utcoffset() for day in weeks):
                return zone
    return None


def occurrences(master: Any, changed: list[Any], years: CalendarYears, records: ImportedRecords) -> Iterator[Any]:
    """A series as single events: those from `--since` on, and at most `MOST_OCCURRENCES` of them."""
    if any(rule["FREQ"][0] in ("SECONDLY", "MINUTELY") for rule in rules_of(master) + all_of(master, "EXRULE")):
        raise ValueError("The series is too dense to write out.")
    since, until = _window(master, years, records)
    calendar = icalendar.Calendar()
    calendar.subcomponents = [master, *changed]
    query = recurring_ical_events.of(calendar)
    # A day's margin, since the library goes by each event's own zone.
    found = query.after(since - timedelta(days=1)) if since and since.year in clock.YEARS else query.all()
    is_excluded = _exclusions(master)
    count = 0
    for event in found:
        first, last = map(day_of, span(event, records))
        if until and first > until:
            if records.options.until:
                records.skip(f"series' occurrences after {until}, counted once a series")
            return
        if since and last < since:
            continue
        if count == MOST_OCCURRENCES:
            records.change(f"series that were cut after {MOST_OCCURRENCES} occurrences")
            return
        count += 1
        if not is_excluded(event):
            yield event


def _exclusions(master: Any) -> Callable[[Any], bool]:
    """A test of whether an occurrence falls under an EXRULE, which recurring-ical-events does not read."""

    def wall_time(event: Any) -> datetime:
        return as_datetime(event["DTSTART"].dt).replace(tzinfo=None)

    texts = [rule.to_ical().decode() for rule in all_of(master, "EXRULE")]
    rules = [rrulestr(text, dtstart=wall_time(master), ignoretz=True, cache=True) for text in texts]
    return lambda event: any(wall_time(event) in rule for rule in rules)


def _window(master: Any, years: CalendarYears, records: ImportedRecords) -> tuple[date | None, date | None]:
    """The first and last day to write out. For an endless series, the calendar's years fill in for missing options."""
    since, until = records.options.since, records.options.until
    start = day_of(span(master, records)[0])
    if is_endless(master):
        year = max(years.latest, start.year, since.year if since else 0)
        until = until or date(min(year + _YEARS_AHEAD, clock.YEARS[-2]), 12, 31)
        since = since or date(min(years.usual, until.year) - _YEARS_BACK, 1, 1)
        records.change(f"endless series with a rule that a world file lacks, which are written out up to {until}")
    if since and start < since:
        records.skip(f"series' occurrences before {since}, counted once a series")
    return since, until
