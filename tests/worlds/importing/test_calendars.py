"""Calendars with odd rules and time zones. All were made up for these tests."""

import gymnasium as gym
import pytest

from support import action


def calendar(*events, head=""):
    return f"BEGIN:VCALENDAR\n{head}" + "".join(f"BEGIN:VEVENT\n{x}\nEND:VEVENT\n" for x in events) + "END:VCALENDAR\n"


def shown(world, tool, start, end):
    env = gym.make("PastWorkspace-v0", world=world.path)
    env.reset()
    return env.step(action(tool, start=start, end=end))[0]["text"].split("\n")[1:]


def listed(world, start="2026-10-01", end="2026-10-31"):
    """The times of the events, without weekday and year."""
    return [line.partition("] ")[2].partition(" | ")[0][9:] for line in shown(world, "calendar_list", start, end)]


HOUR = "DTSTART:20261005T090000\nDTEND:20261005T100000\n"


@pytest.mark.parametrize("rule", ["", "\nRRULE:FREQ=WEEKLY", "\nRRULE:FREQ=YEARLY;COUNT=2"])
@pytest.mark.parametrize(
    ("mark", "busy"),
    [("TRANSP:TRANSPARENT", False), ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", False), ("TRANSP:OPAQUE", True)],
)
def test_an_event_that_is_shown_as_free_blocks_no_time(mark, busy, rule, imported):
    world = imported({"a.ics": calendar(HOUR + mark + rule)})
    assert listed(world, "2026-10-05", "2026-10-05") == ["10-05 09:00-10:00"]
    assert any(line.startswith("Busy") for line in shown(world, "calendar_free", "2026-10-05", "2026-10-05")) == busy


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Tokyo Standard Time"])
def test_the_calendars_own_zone_holds_for_every_kind_of_event(zone, imported):
    rules = ["", "RRULE:FREQ=DAILY;COUNT=1", "RRULE:FREQ=MONTHLY", "RRULE:FREQ=YEARLY"]
    world = imported({"a.ics": calendar(*(HOUR + rule for rule in rules), head=f"X-WR-TIMEZONE:{zone}\n")})
    assert listed(world) == ["10-05 02:00-03:00"] * 4


def test_a_calendars_unknown_zone_is_named(imported, capsys):
    assert listed(imported({"a.ics": calendar(HOUR, head="X-WR-TIMEZONE:Mars/Base\n")})) == ["10-05 09:00-10:00"]
    assert "X-WR-TIMEZONE is not known" in capsys.readouterr().out


def test_two_files_may_define_one_zone_name_differently(imported):
    def saved(offset):
        zone = f"BEGIN:STANDARD\nDTSTART:19700101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD"
        event = "DTSTART;TZID=Own:20261005T090000\nDURATION:PT1H"
        return calendar(event, head=f"BEGIN:VTIMEZONE\nTZID:Own\n{zone}\nEND:VTIMEZONE\n")

    world = imported({"a.ics": saved("+0300"), "b.ics": saved("-0100")})
    assert listed(world) == ["10-05 08:00-09:00", "10-05 12:00-13:00"]


@pytest.mark.parametrize("rule", ["WEEKLY", "WEEKLY;COUNT=40"])
@pytest.mark.parametrize("first", ["20261018", "20260329"])
def test_an_all_day_series_keeps_whole_days_when_the_clocks_change(first, rule, imported):
    world = imported({"a.ics": calendar(f"DTSTART;VALUE=DATE:{first}\nRRULE:FREQ={rule}")})
    assert listed(world, "2026-10-18", "2026-11-01") == ["10-18, all day", "10-25, all day", "11-01, all day"]


@pytest.mark.parametrize("end", ["DTEND:20261005T081500", "DURATION:-PT45M"])
@pytest.mark.parametrize("rule", ["", "\nRRULE:FREQ=MONTHLY", "\nRRULE:FREQ=MONTHLY;COUNT=2"])
def test_an_end_before_the_start_is_swapped_with_it(end, rule, imported, capsys):
    assert listed(imported({"a.ics": calendar(f"DTSTART:20261005T090000\n{end}{rule}")})) == ["10-05 08:15-09:00"]
    assert "1 events that end before they start" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("RRULE:FREQ=WEEKLY; COUNT=3; BYDAY=MO, WE ,FR;", [5, 7, 9]),
        ("rrule:freq=daily;count=2;interval=0;byday=;x-own=1", [5, 6]),
        ("RRULE:FREQ=DAILY;UNTIL=2026-10-07", [5, 6, 7]),
        ("RRULE:FREQ=DAILY;COUNT=2\nRRULE:FREQ=DAILY;COUNT=2", [5, 6]),
        ("RRULE:FREQ=DAILY;COUNT=2\nRRULE:FREQ=WEEKLY;COUNT=2", [5, 6, 12]),
        ("RRULE:FREQ=WEEKLY;INTERVAL=2\nRRULE:FREQ=WEEKLY;INTERVAL=2", [5, 19]),
        ("RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=-1", [5, 19]),
        ("RRULE:FREQ=WEEKLY;BYDAY=TH", [5, 8, 15, 22, 29]),
        ("RRULE:FREQ=WEEKLY\nEXDATE:20261012T090000, 20261019T090000,\nEXDATE:", [5, 26]),
        ("RRULE:FREQ=DAILY;COUNT=8\nEXRULE:FREQ=WEEKLY;BYDAY=SA,SU", [5, 6, 7, 8, 9, 12]),
        ("RRULE:FREQ=DAILY;COUNT=2;UNTIL=20261020T090000Z", [5, 6]),
        ("RRULE:", [5]),
        ("RRULE:FREQ=DAILY;UNTIL=20261006T090000", [5, 6]),
    ],
)
def test_an_odd_rule(rule, days, imported):
    assert listed(imported({"a.ics": calendar(HOUR + rule)})) == [f"10-{day:02} 09:00-10:00" for day in days]


def test_events_with_no_calendar_around_them(imported):
    events = [
        f"BEGIN:VEVENT\r\r\nDTSTART:2026100{day}T0\r\r\n 90000\r\r\nDURATION:PT1H\r\r\nEND:VEVENT" for day in (5, 6)
    ]
    assert listed(imported({"a.ics": "\r\r\n".join(events)})) == ["10-05 09:00-10:00", "10-06 09:00-10:00"]


@pytest.mark.parametrize(
    ("line", "description"),
    [
        ("DESCRIPTION:<p>Q&amp\\;A</p><p>Lunch<br>at 1</p>", "Q&A\n\nLunch\nat 1"),
        ("DESCRIPTION:<b>Dial</b> in\\nPIN 12", "Dial in\nPIN 12"),
        ("DESCRIPTION:Ask <b@acme.example> if a <b and c> d", "Ask <b@acme.example> if a <b and c> d"),
        ("X-ALT-DESC;FMTTYPE=text/html:<html><body>Bring a pen</body></html>", "Bring a pen"),
    ],
)
def test_a_description_is_text(line, description, imported):
    (event,) = imported({"a.ics": calendar(HOUR + line)}).archive.records.calendar
    assert event.description == description
