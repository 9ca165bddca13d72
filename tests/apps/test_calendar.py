import re

import pytest


def starts(text):
    return re.findall(r"\] \w+ \d+-(\d+-\d+ \d+:\d+)", text)


def weekly(desk, **more):
    desk.calendar_create(title="Sync", start="2026-03-05T09:00", end="2026-03-05T09:30", repeat="Weekly", **more)
    return lambda: starts(desk.calendar_list(start="2026-03-01", end="2026-04-05", query="sync"))


def test_a_series_keeps_its_local_time_across_daylight_saving(desk):
    assert weekly(desk)() == ["03-05 09:00", "03-12 09:00", "03-19 09:00", "03-26 09:00", "04-02 09:00"]


def test_a_series_in_another_zone_shifts_while_only_one_side_has_changed_its_clocks(desk):
    listed = weekly(desk, timezone="America/New_York")
    assert listed() == ["03-05 15:00", "03-12 14:00", "03-19 14:00", "03-26 14:00", "04-02 15:00"]


def test_single_occurrences_can_be_moved_and_cancelled(desk):
    listed = weekly(desk, until="2026-03-26")
    desk.calendar_delete(id="e4", date="2026-03-12")
    desk.calendar_update(id="e4", date="2026-03-19", start="2026-03-20T11:00")
    assert listed() == ["03-05 09:00", "03-20 11:00", "03-26 09:00"]
    assert "does not take place" in desk.calendar_delete(id="e4", date="2026-03-12")


def test_a_monthly_series_skips_months_without_its_day(desk):
    desk.calendar_create(title="Close", start="2026-03-31T09:00", end="2026-03-31T10:00", repeat="monthly")
    assert starts(desk.calendar_list(start="2026-03-30", end="2026-06-01")) == ["03-31 09:00", "05-31 09:00"]


def test_a_new_start_keeps_the_length(desk):
    assert "15:30-16:30" in desk.calendar_update(id="e1", start="2026-03-05T15:30")


def test_only_the_organizer_edits_and_only_a_guest_responds(desk):
    assert "Only Ben Okafor" in desk.calendar_delete(id="e2")
    assert "The user organizes" in desk.calendar_respond(id="e1", response="accept")
    assert "invited by Ben Okafor, declined" in desk.calendar_respond(id="e2", response="No")


def test_a_colleagues_meeting_is_busy_time_and_nothing_more(desk):
    free = desk.calendar_free(start="2026-03-04T11:00", end="2026-03-04T14:00", attendees=["Ana Ruiz", "Zoë"])
    assert "Busy Wed 2026-03-04 12:00-13:00 | Ana Ruiz" in free
    assert "Free Wed 2026-03-04 13:00-14:00" in free
    assert "Zoë Lind is external" in free
    assert "Dentist" not in free + desk.calendar_list(query="dentist") + desk.calendar_delete(id="e3")


def test_declining_frees_the_time(desk):
    desk.calendar_respond(id="e2", response="decline")
    assert "Busy" not in desk.calendar_free(start="2026-03-04T14:00", end="2026-03-04T15:00")


def test_dates_make_an_all_day_event(desk):
    assert "Sun 2026-03-29, all day" in desk.calendar_create(title="Off", start="2026-03-29", end="2026-03-29")


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_reminder_goes_off_unless_the_event_is_gone(desk, cancelled):
    desk.calendar_create(title="Call", start="2026-03-03T10:00", end="2026-03-03T10:30", reminder=15)
    if cancelled:
        desk.calendar_delete(id="e4")
    assert "Reminder" not in desk.wait(minutes=40)
    assert ("Notification: Reminder: [e4]" in desk.wait(minutes=10)) != cancelled


def test_an_event_cannot_end_before_it_starts(desk):
    assert "must come after" in desk.calendar_create(title="X", start="2026-03-03T10:00", end="2026-03-03T10:00")
