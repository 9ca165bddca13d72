from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from past_env.core import clock
from past_env.core.errors import ToolError
from past_env.core.rng import Stream
from past_env.core.system.terminal import printable

ZONES = ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata", "UTC"]


@given(st.integers(1_700_000_000, 1_900_000_000), st.sampled_from(ZONES))
def test_times_are_written_as_the_standard_library_writes_them_and_read_back(instant, zone):
    assert clock.iso(instant, zone) == datetime.fromtimestamp(instant, ZoneInfo(zone)).isoformat()
    assert clock.parse(clock.iso(instant, zone), "UTC") == instant


@pytest.mark.parametrize(
    "text",
    ["2026-03-03T09:00", "2026-03-03 9:00", "Tue 2026-03-03 09:00", "2026-03-03T08:00Z", "2026-03-03T03:00-05:00"],
)
def test_common_spellings_mean_the_same_time(text):
    assert clock.iso(clock.parse(text, "Europe/Berlin"), "UTC") == "2026-03-03T08:00:00+00:00"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2026-03-29T02:30", "does not exist.*2026-03-29T03:30"),
        ("2026-10-25T02:30", r"happens twice.*\+02:00 or .*\+01:00"),
        *[(text, "Write it like") for text in ("2026", "2026-02-30", "tomorrow", "0001-01-01", "9999-12-31T23:59")],
    ],
)
def test_a_time_that_is_not_one_instant_says_how_to_mend_it(text, advice):
    with pytest.raises(ToolError, match=advice):
        clock.parse(text, "Europe/Berlin")


@pytest.mark.parametrize(
    ("time", "in_utc"),
    [
        ("24:00", "03T23:00:00"),
        ("24:00:00Z", "04T00:00:00"),
        ("24:00:00.000+02:00", "03T22:00:00"),
        ("10:00:05.123456789", "03T09:00:05"),
        ("10:00+0530", "03T04:30:00"),
        ("10:00 -05", "03T15:00:00"),
        ("10:00z", "03T10:00:00"),
        *[(time, None) for time in ("24:01", "25:00", "10:60", "10:00:60", "10:00.5", "10:00:00.", "10:00:00:5")],
        *[(time, None) for time in ("10:00+01:60", "10:00+24:00", "10:00+1", "10:001Z", "10:00:Z", "10:00Z+01:00")],
    ],
)
def test_the_forms_on_which_pythons_disagree_have_one_meaning(time, in_utc):
    if in_utc:
        assert clock.iso(clock.parse(f"2026-03-03T{time}", "Europe/Berlin"), "UTC") == f"2026-03-{in_utc}+00:00"
    else:
        with pytest.raises(ToolError, match="Write it like"):
            clock.parse(f"2026-03-03T{time}", "Europe/Berlin")


@pytest.mark.parametrize("name", ["localtime", "../etc/passwd", "Europe", "Mars/Olympus"])
def test_only_iana_zones_are_known(name):
    with pytest.raises(ToolError, match="not a time zone"):
        clock.zone_named(name)


def test_a_stream_depends_on_its_name_alone():
    first, other, again = Stream("a", 1), Stream("a", 2), Stream("a", 1)
    draws = [first.random() for _ in range(3)]
    assert other.random() not in draws
    assert [again.random() for _ in range(3)] == draws


def test_text_cannot_steer_a_terminal():
    assert printable("Zoë\x1b[2J\r\u202e\n\t") == "Zoë\\x1b[2J\\r\\u202e\n\t"
