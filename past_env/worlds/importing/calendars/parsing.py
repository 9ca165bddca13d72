"""Parsing .ics files with icalendar, after mending the slips that calendar programs make."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import icalendar
import x_wr_timezone
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from past_env.core import clock
from past_env.core.errors import ToolError
from past_env.worlds.importing.anonymize.finding import note_names_in_lines
from past_env.worlds.importing.calendars.times import UNREADABLE, all_of, moment_of
from past_env.worlds.importing.content_lines import read_lines
from past_env.worlds.importing.records import ImportedRecords


class CalendarYears(NamedTuple):
    """When a calendar was written. An endless series is written out around these years, whatever today's date is."""

    usual: int
    latest: int


def read_ics(path: Path, records: ImportedRecords) -> None:
    """Add a file's events to `records.event_versions`."""
    lines = read_lines(path.read_bytes(), records.options.encoding)
    note_names_in_lines(lines, records)
    # This forgets the zones of other files, which may define the same name differently.
    icalendar.use_zoneinfo()  # type: ignore[no-untyped-call]
    mended = "\n".join(filter(None, map(_mended, lines)))
    parsed: list[Any] = icalendar.Calendar.from_ical(mended.encode(), multiple=True)
    if not parsed:
        raise ValueError("it holds no whole calendar")
    bare = icalendar.Calendar()
    bare.subcomponents = [part for part in parsed if part.name != "VCALENDAR"]
    for calendar in [*(part for part in parsed if part.name == "VCALENDAR"), bare]:
        years = _years(calendar)
        zone = _default_zone(calendar, records)
        for part in calendar.subcomponents:
            if part.name == "VEVENT":
                event = _in_zone(part, zone, records)
                _align_until(event)
                uid = str(event.get("UID", "")) or len(records.event_versions)
                occurrences = records.event_versions.setdefault(uid, {})
                occurrences.setdefault(moment_of(event, "RECURRENCE-ID"), []).append((event, years))
            elif part.name != "VTIMEZONE":
                records.skip("tasks and other calendar entries that are not events")


def _mended(line: str) -> str:
    """A line without the spaces, empty parts and private parts that the library refuses in rules and dates."""
    if found := re.match(r"(?i)(RRULE|EXRULE)(?:;[^:]*)?:(.*)", line):
        parts = [part.strip(",") for part in re.sub(r"[\s\\]", "", found[2].upper()).split(";")]
        # Some programs write COUNT=0 or COUNT=-1 for a series with no end.
        parts = [part for part in parts if not re.fullmatch(r"|\w+=|X-.*|COUNT=(0|-1)|INTERVAL=0+", part)]
        parts = [re.sub("[-:]", "", part) if part.startswith("UNTIL=") else part for part in parts]
        return f"{found[1]}:{';'.join(dict.fromkeys(parts))}" if parts else ""
    if found := re.match(r"(?i)((?:EXDATE|RDATE|DTSTART|DTEND|DURATION)(?:;.*)?):([^:]*)$", line):
        value = re.sub(r"\s", "", found[2]).strip(",")
        return f"{found[1]}:{value}" if value else ""
    return line


def _default_zone(calendar: Any, records: ImportedRecords) -> ZoneInfo | None:
    """The zone in X-WR-TIMEZONE, which Google and Apple write for times that name none."""
    for name in map(str, all_of(calendar, "X-WR-TIMEZONE")):
        try:
            return ZoneInfo(clock.zone_named(WINDOWS_TO_OLSON.get(name, name)))
        except ToolError:
            records.change("calendars whose X-WR-TIMEZONE is not known, so that a time with no zone is the user's")
    return None


def _in_zone(event: Any, zone: ZoneInfo | None, records: ImportedRecords) -> Any:
    """The event with its UTC and zoneless times in the calendar's default zone, if there is one."""
    start = moment_of(event, "DTSTART")
    if isinstance(start, datetime) and start.tzinfo is None and "TZID" in event["DTSTART"].params:
        records.change(f"events in a zone that is not known, which are read in {zone or records.options.zone}")
    if zone is None:
        return event
    alone = icalendar.Calendar()
    alone.add_component(event)
    try:
        moved = x_wr_timezone.to_standard(alone, zone).subcomponents[0]
    except UNREADABLE:
        return event  # It is counted as unreadable when its times are read.
    if "RECURRENCE-ID" in event:  # The library drops RANGE=THISANDFUTURE.
        moved["RECURRENCE-ID"].params = event["RECURRENCE-ID"].params
    return moved


def _align_until(event: Any) -> None:
    """Read an UNTIL that has no time or no zone by the clock of the event's start, so that its day is included."""
    start = moment_of(event, "DTSTART")
    if not isinstance(start, datetime):
        return
    for rule in all_of(event, "RRULE"):
        with suppress(*UNREADABLE):  # Most rules have no UNTIL.
            (until,) = rule["UNTIL"]
            if not isinstance(until, datetime):
                until = datetime.combine(until, time(23, 59, 59))
            if start.tzinfo and not until.tzinfo:
                until = until.replace(tzinfo=start.tzinfo).astimezone(UTC)
            rule["UNTIL"] = [until]


def _years(calendar: Any) -> CalendarYears:
    """The median and the latest year of the calendar's stamps, or if it has none, of its events' starts."""
    for key in ("DTSTAMP", "DTSTART"):
        moments = [moment_of(event, key) for event in calendar.walk("VEVENT")]
        if years := [moment.year for moment in moments if moment and moment.year in clock.YEARS]:
            return CalendarYears(median_low(years), max(years))
    return CalendarYears(clock.YEARS[0], clock.YEARS[0])
