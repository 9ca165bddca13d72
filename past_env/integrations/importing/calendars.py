"""Events from .ics files, through icalendar and recurring-ical-events."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events

from past_env.core import clock
from past_env.core.errors import ToolError, UsageError
from past_env.core.text import decoded
from past_env.integrations.importing.harvest import Entry, Harvest, written

MOST_OCCURRENCES = 2000
_YEARS_AHEAD = 2
_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_REPEATS = {("DAILY", 1): "daily", ("WEEKLY", 1): "weekly", ("WEEKLY", 2): "biweekly", ("MONTHLY", 1): "monthly"}
_ANSWERS = {"DECLINED": "declined", "TENTATIVE": "tentative", "NEEDS-ACTION": "not answered"}


def read_ics(path: Path, harvest: Harvest) -> None:
    data = path.read_bytes()
    text = decoded(data if b"\0" in data else re.sub(rb"\r?\n[ \t]", b"", data), harvest.options.encoding)
    text = "\n".join(line.rstrip() for line in re.split(r"[\r\n]+", re.sub(r"(\r\n?|\n)[ \t]", "", text.strip())))
    if not (calendars := icalendar.Calendar.from_ical(text.encode(), multiple=True)):
        raise ValueError("it holds no whole calendar")
    for calendar in calendars:
        series: dict[object, list[Any]] = {}
        for part in calendar.subcomponents:
            if part.name == "VEVENT":
                series.setdefault(str(part.get("UID", "")) or id(part), []).append(part)
            elif part.name != "VTIMEZONE":
                harvest.skip("tasks and other calendar entries that are not events")
        horizon = _horizon([event for events in series.values() for event in events], harvest)
        for done, (key, events) in enumerate(series.items()):
            harvest.progress(done, len(series))
            try:
                if not isinstance(key, str) or harvest.is_new((key, *(e.to_ical() for e in events)), "events"):
                    harvest.calendar += list(_entries(events, calendar, horizon, harvest))
            except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
                if isinstance(error, UsageError):
                    raise
                harvest.skip("events whose times or recurrence cannot be read")


def _horizon(events: list[Any], harvest: Harvest) -> date:
    """How far an endless series is written out. It goes by the file, since the result must not depend on today."""
    stamps = [getattr(event.get(key), "__dict__", {}).get("dt") for event in events for key in ("DTSTAMP", "DTSTART")]
    years = [stamp.year for stamp in stamps if isinstance(stamp, date) and stamp.year in clock.YEARS]
    return harvest.options.until or date(max(years, default=clock.YEARS[0]) + _YEARS_AHEAD, 12, 31)


def _entries(events: list[Any], calendar: Any, horizon: date, harvest: Harvest) -> Iterator[Entry]:
    master = next((event for event in events if "RECURRENCE-ID" not in event), events[0])
    rule, start = master.get("RRULE") or {}, master["DTSTART"].dt
    if "TZID" in master["DTSTART"].params and isinstance(start, datetime) and start.tzinfo is None:
        harvest.change("events in a zone that is not known, which are read in the user's")
    endless = bool(rule) and not ("COUNT" in rule or "UNTIL" in rule)
    if endless and (series := list(_as_series(master, events, harvest))):
        yield from series
        events, endless = [event for event in events if event is not master], False
    elif rule and (isinstance(rule, list) or rule["FREQ"][0] in ("SECONDLY", "MINUTELY")):
        raise ValueError
    alone: Any = icalendar.Calendar({key: calendar[key] for key in ("X-WR-TIMEZONE",) if key in calendar})
    alone.subcomponents = events
    query = recurring_ical_events.of(alone)
    found: Iterator[Any]
    if endless:
        harvest.change(f"endless series with a rule that a world file lacks, which are written out up to {horizon}")
        first = harvest.options.since or date(horizon.year - 5 * _YEARS_AHEAD, 1, 1)
        found = takewhile(lambda event: _day(event["DTSTART"].dt) <= horizon, query.after(first))
    else:
        found = query.all() if rule or "RDATE" in master else iter(events)
    for event in islice(found, MOST_OCCURRENCES):
        if (entry := _entry(event, master, harvest)) and harvest.wants(_day(event["DTSTART"].dt), "events"):
            yield entry
    if next(found, None) is not None:
        harvest.change(f"series that were cut after {MOST_OCCURRENCES} occurrences")


def _as_series(master: Any, events: list[Any], harvest: Harvest) -> Iterator[Entry]:
    """An endless series stays one if a world file can say it. One on several weekdays becomes one for each."""
    rule, start = master["RRULE"], master["DTSTART"].dt
    days, repeat = rule.get("BYDAY", []), _REPEATS.get((rule["FREQ"][0], rule.get("INTERVAL", [1])[0]))
    plain = rule.keys() <= {"FREQ", "INTERVAL", "BYDAY", "WKST"} and {*days} <= {*_DAYS} and "RDATE" not in master
    own = [_DAYS[start.weekday()]]
    fits = not days or (days == own != [] and repeat != "monthly") if repeat in ("monthly", "biweekly") else repeat
    onwards = any("RANGE" in event["RECURRENCE-ID"].params for event in events if "RECURRENCE-ID" in event)
    zone = _zone(start, harvest)
    if not (repeat and plain and fits and zone) or onwards or start.year not in clock.YEARS[1:-1]:
        return
    if _day(start) > (harvest.options.until or date.max) or master.get("STATUS") == "CANCELLED":
        return
    excluded = [one.dt for listed in _several(master.get("EXDATE")) for one in listed.dts]
    excluded += [event["RECURRENCE-ID"].dt for event in events if "RECURRENCE-ID" in event]
    tzinfo = getattr(start, "tzinfo", None) or harvest.zone
    skip = sorted({str(_day(x.astimezone(tzinfo) if getattr(x, "tzinfo", None) else x)) for x in excluded})
    shifts = [(_DAYS.index(day) - start.weekday()) % 7 for day in days] or [0]
    if repeat != "biweekly" and days:
        repeat, shifts = ("weekdays", [0]) if {*days} == {*_DAYS[:5]} else ("weekly", shifts)
    for shift in shifts:
        entry = _entry(master, master, harvest, timedelta(shift)) or {}
        yield entry | {"repeat": repeat, "timezone": zone} | ({"skip": list(skip)} if skip else {})


def _zone(start: date, harvest: Harvest) -> str | None:
    if (tzinfo := getattr(start, "tzinfo", None)) is None:
        return harvest.options.zone
    try:
        return clock.zone_named(getattr(tzinfo, "key", None) or str(tzinfo))
    except ToolError:
        return None


def _entry(event: Any, master: Any, harvest: Harvest, shift: timedelta = timedelta()) -> Entry | None:
    """A changed occurrence has the series' details, unless it gives its own."""

    def field(name: str) -> Any:
        return event.get(name, master.get(name))

    def text(name: str) -> str:
        return harvest.text(" ".join(map(str, _several(field(name)))))

    if str(event.get("STATUS", "")).upper() == "CANCELLED":
        harvest.skip("events that are cancelled")
        return None
    start = event["DTSTART"].dt
    length = event["DURATION"].dt if "DURATION" in event else timedelta()
    start, end = start + shift, (event["DTEND"].dt if "DTEND" in event else start + length) + shift
    if isinstance(start, datetime):
        end = harvest.local(end if isinstance(end, datetime) else datetime(end.year, end.month, end.day))
        start = harvest.local(start)
    else:
        end = _day(end) - timedelta(1)  # A world file gives the last day, and iCalendar the day after it.
    guests = {_person(one, harvest): one for one in _several(field("ATTENDEE"))}
    answer = guests[harvest.options.user].params.get("PARTSTAT") if harvest.options.user in guests else None
    entry = {
        "title": text("SUMMARY") or "(no title)",
        "start": written(start),
        "end": written(min(max(start, end), start + timedelta(3660))),
        "organizer": next((_person(one, harvest) for one in _several(field("ORGANIZER"))), None),
        "attendees": [address for address in guests if address],
        "response": _ANSWERS.get(str(answer).upper()),
        "location": text("LOCATION"),
        "description": text("DESCRIPTION"),
    }
    return {key: value for key, value in entry.items() if value}


def _person(given: Any, harvest: Harvest) -> str | None:
    return harvest.person(str(given.params.get("CN", "")), str(given.params.get("EMAIL", given)))


def _several(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
