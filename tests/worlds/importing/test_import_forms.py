"""Rarer forms of mail, calendars and address books. All were made up for these tests."""

import base64
import json
import os
import subprocess
import sys

import pytest

from past_env.cli import main
from past_env.core import clock
from past_env.worlds.loading import load_world

from support import ROOT, ZONE


@pytest.fixture
def imported(tmp_path):
    def run(files, *options, zone=ZONE):
        (folder := tmp_path / "in").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        given = [folder] if len(files) > 1 else [*folder.iterdir()]
        who = ["--user", "mara@acme.example", "--timezone", zone]
        assert main(["import", *map(str, given), *who, "--out", str(tmp_path / "out.yaml"), *options]) == 0
        return load_world(tmp_path / "out.yaml").archive.records

    return run


def mail(headers="Subject: Hi", body="Hello"):
    return f"From - Mon Mar  2 09:30:00 2026\nFrom: Ana Ruiz <ana@acme.example>\n{headers}\n\n{body}\n"


def calendar(*events, head=""):
    return f"BEGIN:VCALENDAR\n{head}" + "".join(f"BEGIN:VEVENT\n{x}\nEND:VEVENT\n" for x in events) + "END:VCALENDAR\n"


def starts(records):
    return sorted(clock.stamp(event.start, ZONE)[4:] for event in records.calendar)


INNER = (
    "From: Bo Berg <bo@else.example>\nSubject: Offer\nContent-Type: multipart/mixed; boundary=i\n\n"
    "--i\n\nPay 40.\n--i\nContent-Type: text/csv; name=a.csv\n\na,b\n--i--"
)


@pytest.mark.parametrize(
    "part", [f"\n{INNER}", f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(INNER.encode()).decode()}"]
)
def test_an_attached_mail_is_an_attachment(part, imported):
    body = f"--b\n\nSee this.\n--b\nContent-Type: message/rfc822\n{part}\n--b--"
    (found,) = imported({"a.eml": mail("Content-Type: multipart/mixed; boundary=b", body)}).mail
    assert found.body == "See this."
    assert dict(found.attachments) == {
        "a.csv": "a,b",
        "attached.eml": "From: Bo Berg <bo@else.example>\nSubject: Offer\n\nPay 40.",
    }


def test_a_thunderbird_profile(imported):
    files = {name: mail(f"Subject: {name}") for name in ("Trash", "Junk", "Drafts", "lists.python.org")}
    files["Inbox"] = mail("Subject: Inbox\nX-Mozilla-Keys: $label1 nonjunk b=c3=bcro      ")
    records = imported(files | {"Inbox.msf": "// mork", "Sent": "", "Sent.msf": "// mork"})
    assert {one.subject: (one.folder, *one.labels) for one in records.mail} == {
        **{name: (name.lower(),) for name in ("Trash", "Junk", "Drafts")},
        "lists.python.org": ("inbox",),
        "Inbox": ("inbox", "büro", "important"),
    }
    assert records.files == ()


def test_a_memo_is_no_mbox(imported):
    records = imported({"memo.txt": "From the desk of Ana\nTo: all\n\nHello"})
    assert (len(records.files), records.mail) == (1, ())


def test_a_pasted_address_book(imported, tmp_path, capsys):
    imported({"a.csv": "```csv\nName,Email\n\x1b[32mAna\x1b[0m Ruiz,ana@acme.example\n```"})
    assert load_world(tmp_path / "out.yaml").spec.cast.world.people["ana@acme.example"].name == "Ana Ruiz"
    assert "Skipped: nothing" in capsys.readouterr().out


def test_html_lines_and_quoted_labels(imported):
    headers = 'Content-Type: text/html\nX-Gmail-Labels: "a, b",c'
    (found,) = imported({"a.mbox": mail(headers, "<div>1</div>2<div>3</div>\n<div><br></div><div>4</div>")}).mail
    assert (found.body, found.labels) == ("1\n2\n3\n\n4", ("a, b", "c"))


@pytest.mark.parametrize(
    ("to", "lost"),
    [
        ('"Bo" </O=ACME/OU=EXCHANGE ADMINISTRATIVE GROUP (FYD)/CN=RECIPIENTS/CN=BO>, Cy <cy@acme.example>', 1),
        ("/O=ACME/CN=BO; cy@acme.example; Di Dahl", 2),
        ('"/O=ACME/CN=CY" <cy@acme.example>', 0),
        ("Young, Cy <cy@acme.example>, undisclosed-recipients:;", 0),
        ("'cy@acme.example'", 0),
    ],
)
def test_recipients_with_no_address_are_counted(to, lost, imported, capsys):
    (found,) = imported({"a.mbox": mail(f"To: {to}")}).mail
    assert [person.address for person in found.to] == ["cy@acme.example"]
    assert f"Skipped: {f'{lost} senders and recipients' if lost else 'nothing'}" in capsys.readouterr().out


def test_a_time_west_of_utc_is_not_written_like_a_span(imported):
    (found,) = imported({"a.mbox": mail("Date: 2 Mar 2026 09:00 -1000")}, zone="Pacific/Honolulu").mail
    assert clock.stamp(found.time, "UTC") == "Mon 2026-03-02 19:00"


def test_anonymizing_finds_addresses_in_links_and_quotes(imported):
    forms = ["'{}'", "?email={}&x=1", "?u={escaped}", "/to%3D{escaped}%26x", "x" * 70 + "={}"]
    others = " bo%40else.example bo%2540else.example 'bo@else.example'"

    def body(address):
        return " ".join(form.format(address, escaped=address.replace("@", "%40")) for form in forms)

    (found,) = imported({"a.mbox": mail(body=body("ana@acme.example") + others)}, "--anonymize").mail
    assert found.body.startswith(body(found.sender.address).replace("%3D", "="))
    assert not any(word in found.body for word in ("acme", "else", "bo%", "bo@"))


def test_the_cap_on_occurrences_counts_from_since(imported, capsys):
    events = ["DTSTART:20100101T090000\nRRULE:FREQ=DAILY;UNTIL=20260304T090000"]
    events += [f"DTSTART;VALUE=DATE:2026022{n}\nDTEND;VALUE=DATE:2026030{n}" for n in (3, 4)]
    events += ["DTSTART:20260302T220000\nDTEND:20260303T000000", "DTSTART:20260302T230000\nDTEND:20260303T010000"]
    records = imported({"a.ics": calendar(*events)}, "--since", "2026-03-03")
    assert starts(records) == ["2026-02-24 00:00", "2026-03-02 23:00", "2026-03-03 09:00", "2026-03-04 09:00"]
    said = capsys.readouterr().out
    assert ("2 events outside" in said, "1 series' occurrences before" in said, "cut" in said) == (True, True, False)


@pytest.mark.parametrize(("stamp", "last"), [("DTSTAMP:20260101T000000Z\n", "2028"), ("", "2062")])
def test_a_distant_event_does_not_shift_a_series(stamp, last, imported):
    events = [f"{stamp}DTSTART:20260302T090000\nRRULE:FREQ=YEARLY", f"{stamp}DTSTART:20600101T120000"]
    series = [start for start in starts(imported({"a.ics": calendar(*events)})) if start.endswith("09:00")]
    assert (series[0], series[-1]) == ("2026-03-02 09:00", f"{last}-03-02 09:00")


OLD, NEW = (f"UID:1\nSEQUENCE:{n}\nDTSTART:2026030{n}T090000" for n in (2, 3))
WEEKLY = "\nRRULE:FREQ=WEEKLY;COUNT=2"
MOVED = [f"UID:1\nSEQUENCE:{n}\nRECURRENCE-ID:20260309T090000\nDTSTART:2026031{n}T090000" for n in (4, 3)]


@pytest.mark.parametrize(
    ("files", "days"),
    [
        ([[NEW, OLD]], ["03"]),
        ([[OLD], [NEW], [NEW]], ["03"]),
        ([[OLD + WEEKLY, NEW + WEEKLY]], ["03", "10"]),
        ([[OLD + WEEKLY], MOVED], ["02", "14"]),
        ([[OLD, NEW + "\nSTATUS:CANCELLED", "DTSTART:20260305T090000"]], ["05"]),
        ([[OLD, OLD.replace("0302", "0304")]], ["02", "04"]),
    ],
)
def test_only_the_latest_version_of_an_event_stays(files, days, imported):
    records = imported({f"{n}.ics": calendar(*events) for n, events in enumerate(files)})
    assert [start[8:10] for start in starts(records)] == days


def outlook_zone(name, winter, summer):
    return (
        f"BEGIN:VTIMEZONE\nTZID:{name}\nBEGIN:STANDARD\nDTSTART:16011028T030000\n"
        f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nTZOFFSETFROM:{summer}\nTZOFFSETTO:{winter}\nEND:STANDARD\n"
        "BEGIN:DAYLIGHT\nDTSTART:16010325T020000\n"
        f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nTZOFFSETFROM:{winter}\nTZOFFSETTO:{summer}\nEND:DAYLIGHT\nEND:VTIMEZONE\n"
    )


@pytest.mark.parametrize(
    ("zone", "rule", "repeat", "start"),
    [
        (("GMT Standard Time", "+0000", "+0100"), "WEEKLY;BYDAY=MO", ("weekly", "Europe/London"), "10:00"),
        (("Customized Time Zone", "+0100", "+0200"), "MONTHLY;BYMONTHDAY=2", ("monthly", ZONE), "09:00"),
        (("Another Time Zone", "+0300", "+0400"), "MONTHLY;BYMONTHDAY=2", None, "07:00"),
        (("Customized Time Zone", "+0100", "+0200"), "MONTHLY;BYMONTHDAY=2,-1", None, "09:00"),
    ],
)
def test_an_endless_series_of_outlooks_stays_a_rule_if_one_says_the_same(zone, rule, repeat, start, imported):
    event = f'DTSTART;TZID="{zone[0]}":20260302T090000\nRRULE:FREQ={rule}'
    records = imported({"a.ics": calendar(event, head=outlook_zone(*zone))})
    assert {event.repeat and event.repeat[:2] for event in records.calendar} == {repeat}
    assert starts(records)[0] == f"2026-03-02 {start}"


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="It reads a child's peak memory.")
def test_the_benchmark_runs():
    said = subprocess.check_output([sys.executable, ROOT / "benchmarks/importing.py", "--mails", "3"])
    assert [(row["mails"], row["peak_mib"] > 0) for row in json.loads(said)] == [(3, True), (30, True)]
