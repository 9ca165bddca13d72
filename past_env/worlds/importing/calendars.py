"""Events from .ics files, through icalendar and recurring-ical-events."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from past_env.core import clock
from past_env.core.errors import ToolError, UsageError
from past_env.core.text import decoded
from past_env.worlds.importing.harvest import Entry, Harvest, written

MOST_OCCURRENCES = 2000
_YEARS_BACK, _YEARS_AHEAD = 8, 2
_UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, OverflowError)
_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_REPEATS = {("DAILY", 1): "daily", ("WEEKLY", 1): "weekly", ("WEEKLY", 2): "biweekly", ("MONTHLY", 1): "monthly"}
_ANSWERS = {"DECLINED": "declined", "TENTATIVE": "tentative", "NEEDS-ACTION": "not answered"}


class _Source(NamedTuple):
    """What an event needs of its calendar. The years are those around which an endless series is written out."""

    header: dict[str, Any]
    usual_year: int
    latest_year: int


def read_ics(path: Path, harvest: Harvest) -> None:
    data = path.read_bytes()
    text = decoded(data if b"\0" in data else re.sub(rb"\r?\n[ \t]", b"", data), harvest.options.encoding)
    text = "\n".join(line.rstrip() for line in re.split(r"[\r\n]+", re.sub(r"(\r\n?|\n)[ \t]", "", text.strip())))
    if not (calendars := icalendar.Calendar.from_ical(text.encode(), multiple=True)):
        raise ValueError("it holds no whole calendar")
    for calendar in calendars:
        source = _source(calendar)
        for part in calendar.subcomponents:
            if part.name == "VEVENT":
                occurrences = harvest.versions.setdefault(str(part.get("UID", "")) or len(harvest.versions), {})
                occurrences.setdefault(_moment(part, "RECURRENCE-ID"), []).append((part, source))
            elif part.name != "VTIMEZONE":
                harvest.skip("tasks and other calendar entries that are not events")


def finish(harvest: Harvest) -> None:
    for done, occurrences in enumerate(harvest.versions.values()):
        harvest.progress(done, len(harvest.versions))
        latest = [_latest(versions, harvest) for versions in occurrences.values()]
        for series in ([kept[0] for kept in latest], *([other] for kept in latest for other in kept[1:])):
            try:
                harvest.calendar += list(_entries([event for event, _ in series], series[0][1], harvest))
            except UsageError:
                raise
            except _UNREADABLE:
                harvest.skip("events whose times or recurrence cannot be read")
    harvest.versions.clear()


def _latest(versions: list[tuple[Any, _Source]], harvest: Harvest) -> list[tuple[Any, _Source]]:
    """Some programs give different events one UID. Where nothing says that one replaces another, both stay."""

    def age(event: Any) -> tuple[int, datetime]:
        stamp = _moment(event, "LAST-MODIFIED") or _moment(event, "DTSTAMP")
        number = event.get("SEQUENCE")
        return number if isinstance(number, int) else 0, harvest.local(_midnight(stamp or date(1970, 1, 1)))

    newest, kept = max(age(event) for event, _ in versions), {}
    for event, source in versions:
        key = _moment(event, "DTSTART"), str(event.get("SUMMARY"))
        if age(event) < newest:
            harvest.skip("events of which there is a later version")
        elif key in kept:
            harvest.skip("events that had been read already")
        else:
            kept[key] = event, source
    return [*kept.values()]


def _moment(event: Any, key: str) -> date | None:
    try:
        found = event[key].dt
    except _UNREADABLE:
        return None
    return found if isinstance(found, date) else None


def _source(calendar: Any) -> _Source:
    """It goes by the file, since the result must not depend on today. Stamps tell when that was written."""
    events = calendar.walk("VEVENT")
    stamps, starts = (
        [found.year for event in events if (found := _moment(event, key)) and found.year in clock.YEARS]
        for key in ("DTSTAMP", "DTSTART")
    )
    years = stamps or starts or [clock.YEARS[0]]
    return _Source({key: calendar[key] for key in ("X-WR-TIMEZONE",) if key in calendar}, median_low(years), max(years))


def _entries(events: list[Any], source: _Source, harvest: Harvest) -> Iterator[Entry]:
    master = next((event for event in events if "RECURRENCE-ID" not in event), events[0])
    rule, start = master.get("RRULE") or {}, master["DTSTART"].dt
    if "TZID" in master["DTSTART"].params and isinstance(start, datetime) and start.tzinfo is None:
        harvest.change("events in a zone that is not known, which are read in the user's")
    endless = bool(rule) and not ("COUNT" in rule or "UNTIL" in rule)
    if endless and (series := list(_as_series(master, events, harvest))):
        yield from series
        events, rule = [event for event in events if event is not master], {}
    elif rule and (isinstance(rule, list) or rule["FREQ"][0] in ("SECONDLY", "MINUTELY")):
        raise ValueError
    for event in _occurrences(events, master, source, endless, harvest) if rule or "RDATE" in master else events:
        first, last = _span(event, harvest)
        ending = last - timedelta(seconds=1) if isinstance(last, datetime) and last > first else last
        if harvest.wants(_day(first), "events", _day(ending)) and (entry := _entry(event, master, harvest)):
            yield entry


def _occurrences(events: list[Any], master: Any, source: _Source, endless: bool, harvest: Harvest) -> Iterator[Any]:
    """Only those from --since on count towards the cap."""
    since, until, start = harvest.options.since, harvest.options.until, _day(_span(master, harvest)[0])
    alone: Any = icalendar.Calendar(source.header)
    alone.subcomponents = events
    query = recurring_ical_events.of(alone)
    if endless:
        year = max(source.latest_year, start.year, since.year if since else 0)
        until = until or date(min(year + _YEARS_AHEAD, clock.YEARS[-2]), 12, 31)
        since = since or date(min(source.usual_year, until.year) - _YEARS_BACK, 1, 1)
        harvest.change(f"endless series with a rule that a world file lacks, which are written out up to {until}")
    if since and start < since:
        harvest.skip(f"series' occurrences before {since}, counted once a series")
    # A day's margin, since the library goes by each event's own zone.
    found = query.after(since - timedelta(1)) if since and since.year in clock.YEARS else query.all()
    count = 0
    for event in found:
        first, last = map(_day, _span(event, harvest))
        if until and first > until:
            if harvest.options.until:
                harvest.skip(f"series' occurrences after {until}, counted once a series")
            return
        if last >= (since or last):
            if (count := count + 1) > MOST_OCCURRENCES:
                harvest.change(f"series that were cut after {MOST_OCCURRENCES} occurrences")
                return
            yield event


def _as_series(master: Any, events: list[Any], harvest: Harvest) -> Iterator[Entry]:
    """An endless series stays one if a world file can say it. One on several weekdays becomes one for each."""
    rule, start = master["RRULE"], master["DTSTART"].dt
    days, repeat = rule.get("BYDAY", []), _REPEATS.get((rule["FREQ"][0], rule.get("INTERVAL", [1])[0]))
    implied = {"BYMONTHDAY"} if repeat == "monthly" and rule.get("BYMONTHDAY") == [start.day] else set()
    plain = (
        rule.keys() <= {"FREQ", "INTERVAL", "BYDAY", "WKST", *implied} and {*days} <= {*_DAYS} and "RDATE" not in master
    )
    own = [_DAYS[start.weekday()]]
    fits = not days or (days == own != [] and repeat != "monthly") if repeat in ("monthly", "biweekly") else repeat
    onwards = any("RANGE" in event["RECURRENCE-ID"].params for event in events if "RECURRENCE-ID" in event)
    zone = _zone(start, master["DTSTART"].params.get("TZID", ""), harvest)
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


def _zone(start: Any, name: str, harvest: Harvest) -> str | None:
    """A zone that the file defines itself, as Outlook's do, is taken for a known one whose clocks agree with it."""
    if (tzinfo := getattr(start, "tzinfo", None)) is None:
        return harvest.options.zone
    with suppress(ToolError):
        return clock.zone_named(getattr(tzinfo, "key", None) or str(tzinfo))
    noon = datetime.combine(start, time(12), UTC)
    weeks = [noon + timedelta(weeks=week) for week in range(53)]
    for zone in (WINDOWS_TO_OLSON.get(name, ""), harvest.options.zone):
        with suppress(ToolError):
            known = ZoneInfo(clock.zone_named(zone))
            if all(day.astimezone(known).utcoffset() == day.astimezone(tzinfo).utcoffset() for day in weeks):
                return zone
    return None


def _span(event: Any, harvest: Harvest, shift: timedelta = timedelta()) -> tuple[date, date]:
    """In the user's zone. A world file gives the last of several whole days, and iCalendar the day after it."""
    start = event["DTSTART"].dt
    length = event["DURATION"].dt if "DURATION" in event else timedelta()
    start, end = start + shift, (event["DTEND"].dt if "DTEND" in event else start + length) + shift
    if isinstance(start, datetime):
        start, end = harvest.local(start), harvest.local(_midnight(end))
    else:
        end = _day(end) - timedelta(1)
    return start, min(max(start, end), start + timedelta(3660))


def _entry(event: Any, master: Any, harvest: Harvest, shift: timedelta = timedelta()) -> Entry | None:
    """A changed occurrence has the series' details, unless it gives its own."""

    def field(name: str) -> Any:
        return event.get(name, master.get(name))

    def text(name: str) -> str:
        return harvest.text(" ".join(map(str, _several(field(name)))))

    if str(event.get("STATUS", "")).upper() == "CANCELLED":
        harvest.skip("events that are cancelled")
        return None
    start, end = _span(event, harvest, shift)
    guests = {_person(one, harvest): one for one in _several(field("ATTENDEE"))}
    answer = guests[harvest.options.user].params.get("PARTSTAT") if harvest.options.user in guests else None
    entry = {
        "title": text("SUMMARY") or "(no title)",
        "start": written(start),
        "end": written(end),
        "organizer": next((_person(one, harvest) for one in _several(field("ORGANIZER"))), None),
        "attendees": [address for address in guests if address],
        "response": _ANSWERS.get(str(answer).upper()),
        "location": text("LOCATION"),
        "description": text("DESCRIPTION"),
    }
    return {key: value for key, value in entry.items() if value}


def _person(given: Any, harvest: Harvest) -> str | None:
    if not (address := harvest.person(str(given.params.get("CN", "")), str(given.params.get("EMAIL", given)))):
        harvest.skip("guests and organizers with no mail address")
    return address


def _several(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _midnight(moment: date) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
