"""Files in the forms that Outlook, Google, Apple and Thunderbird save. All were made up for these tests."""

import gymnasium as gym
import pytest

import past_env
from past_env.core import clock
from past_env.evaluation.audit import gates
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.worlds import document

from support import action

ZONE = "Europe/Berlin"
MBOX = b"""\
From 17@xxx Mon Mar 02 07:00:00 +0000 2026
X-Gmail-Labels: Archived,Unread,Category Updates,Trips
From: =?iso-8859-1?Q?J=F6rg_Wei=DF?= <Joerg@acme.example>
To: "Ruiz, Ana" <ana@acme.example>; mara@acme.example
Subject: =?iso-8859-1?Q?Gr=FC=DFe?=
 =?iso-8859-1?Q?_aus?= K\xc3\xb6ln
Message-ID: <1@x>
Content-Type: text/plain; charset=iso-8859-1

Das B\xfcro ist zu.
>From here on, ask Ana.

From what I hear, J\xf6rg agrees.

From - Mon Mar  2 09:30:00 2026
X-Mozilla-Status: 0001
From: ana@acme.example
To: undisclosed-recipients:;
Subject: AW: Hallo
Date: Mon, 2 Mar 2026 03:30:00 -0500
In-Reply-To: <1@x>
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=unknown-8bit

<html><style>p {}</style><![if !x]><p>R&amp;D meets
 on <b>Thursday</b>.</p><p>Mail joerg@acme.example or see www.acme.example/x</p>
--b
Content-Type: application/pdf; name="Plan.pdf"
Content-Transfer-Encoding: base64

JVBERg==
--b--

From - Mon Mar  2 09:40:00 2026
X-Mozilla-Status: 0009
Subject: Deleted

From - Mon Mar  2 09:50:00 2026
Message-ID: <1@x>
Subject: A second copy

From nobody
Subject: Bare

No sender and no date.
"""


def calendar(*events):
    return (
        "BEGIN:VCALENDAR\nVERSION:2.0\n"
        + "".join(f"BEGIN:VEVENT\n{x}\nEND:VEVENT\n" for x in events)
        + "END:VCALENDAR\n"
    )


@pytest.mark.parametrize("saved", [MBOX, b"\xef\xbb\xbf" + MBOX.replace(b"\n", b"\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize("name", ["All.mbox", "Inbox", "Export.mbox/mbox"])
def test_an_mbox(saved, name, imported, capsys):
    first, second, bare = sorted(imported({name: saved}).archive.records.mail, key=lambda mail: mail.subject == "Bare")
    assert (first.sender.name, [person.name for person in first.to]) == ("Jörg Weiß", ["Ana Ruiz", "mara@acme.example"])
    assert (first.subject, first.folder, first.unread, first.labels) == ("Grüße aus Köln", "archive", True, ("trips",))
    assert first.body.split() == "Das Büro ist zu. From here on, ask Ana. From what I hear, Jörg agrees.".split()  # noqa: SIM905
    assert [clock.stamp(mail.time, ZONE)[-5:] for mail in (first, second)] == ["08:00", "09:30"]
    assert second.body.startswith("R&D meets on Thursday.\n\nMail")
    assert (second.attachments[0].name, second.unread, second.thread) == ("Plan.pdf", False, first.thread)
    assert (bare.body, bare.thread != first.thread) == ("No sender and no date.", True)
    said = capsys.readouterr().out
    for count in ("mails 3", "1 mails that had been read", "1 mails that are marked as del", "1 mails with no date"):
        assert count in said


def listed(loaded, start, end):
    env = gym.make("PastWorkspace-v0", world=loaded.path)
    env.reset()
    lines = env.step(action("calendar_list", start=start, end=end))[0]["text"].split("\n")[1:]
    return [line.partition("] ")[2].partition(" | ")[0][9:] for line in lines]


EASTERN = "UID:1\nDTSTART;TZID=Eastern Standard Time:20260302T090000\nDURATION:PT30M\n"
MOVED = "UID:1\nRECURRENCE-ID;TZID=Eastern Standard Time:20260323T090000\nDTSTART:20260324T150000Z\nDURATION:PT30M"
WITHOUT = "\nEXDATE;TZID=Eastern Standard Time:20260316T090000"
MARCH = ["03-02 15:00-15:30", "03-09 14:00-14:30", "03-24 16:00-16:30", "03-30 15:00-15:30"]


@pytest.mark.parametrize(
    ("events", "month", "expected"),
    [
        ([EASTERN + "RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=6" + WITHOUT, MOVED], "2026-03", MARCH),
        ([EASTERN + "RRULE:FREQ=WEEKLY" + WITHOUT, MOVED], "2026-03", MARCH),
        ([EASTERN + "RRULE:FREQ=WEEKLY;INTERVAL=2"], "2041-01", ["01-14 15:00-15:30", "01-28 15:00-15:30"]),
        ([EASTERN + "RRULE:FREQ=MONTHLY;BYDAY=1MO"], "2027-05", ["05-03 15:00-15:30"]),
        (
            ["DTSTART:20260324T080000\nRRULE:FREQ=WEEKLY;BYDAY=TU,TH"],
            "2026-03",
            [f"03-{d} 08:00-08:00" for d in (24, 26, 31)],
        ),
        (["DTSTART;VALUE=DATE:20260312\nDTEND;VALUE=DATE:20260314"], "2026-03", ["03-12 to Fri 2026-03-13, all day"]),
        (["DTSTAMP:20260101T000000Z\nDTSTART;VALUE=DATE:19650704\nRRULE:FREQ=YEARLY"], "2026-07", ["07-04, all day"]),
    ],
)
def test_a_calendar(events, month, expected, imported):
    loaded = imported({"a.ics": "\ufeff" + calendar(*events).replace("\n", " \r\n")})
    assert listed(loaded, f"{month}-01", f"{month}-31") == expected


def test_what_a_calendar_cannot_give_is_counted(imported, capsys):
    odd = [
        "DTSTART:soon",
        "SUMMARY:No start",
        "STATUS:CANCELLED\nDTSTART:20260302T090000",
        "DTSTART:20260302T090000\nRRULE:FREQ=SECONDLY",
    ]
    invited = 'DTSTART;TZID=Nowhere:20260302T090000\nORGANIZER;CN="Ruiz, Ana":mailto:ana@acme.example\n'
    (event,) = imported(
        {"a.ics": calendar(*odd, invited + "ATTENDEE;PARTSTAT=DECLINED:MAILTO:mara@acme.example")}
    ).archive.records.calendar
    assert (event.organizer.name, event.response) == ("Ana Ruiz", "declined")
    said = capsys.readouterr().out
    assert all(text in said for text in ("3 events whose times", "1 events that are cancelled", "1 events in a zone"))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "outlook.csv",
            "Export;;\r\n\r\nFirst Name;Last Name;E-mail Address\r\nJörg;Weiß; Joerg@acme.example\r\n;;".encode(
                "cp1252"
            ),
        ),
        (
            "google.csv",
            "First Name,Last Name,E-mail 1 - Label,E-mail 1 - Value\nJörg,Weiß,* Work,joerg@acme.example\nNo,Mail",
        ),
        ("thunderbird.csv", 'Display Name\tPrimary Email\n"Weiß, Jörg"\tjoerg@acme.example'.encode("utf-16")),
        (
            "apple.vcf",
            "BEGIN:VCARD\r\nVERSION:3.0\r\nN:Weiß;Jörg;;;\r\nitem1.EMAIL;type=INTERNET:joerg@acme.example\r\nEND:VCARD",
        ),
        (
            "old.vcf",
            "BEGIN:VCARD\nVERSION:2.1\nFN;CHARSET=Windows-1252;ENCODING=QUOTED-PRINTABLE:J=F6rg Wei=DF\n"
            "EMAIL;PREF;INTERNET:joerg@acme.example\nEND:VCARD\nBEGIN:VCARD\nbroken",
        ),
    ],
)
def test_an_address_book(name, data, imported):
    _, other = imported({name: data}).spec.cast.world.people.values()
    assert other[:2] == ("Jörg Weiß", "joerg@acme.example")


def test_a_folder_of_text(imported, capsys):
    files = {
        "Docs/a/plan.md": "Größe: #1\n  yes".encode("cp1252"),
        "Docs/logo.png": b"\x89PNG\0",
        "Docs/.git/x": "",
        "Docs/x.ics": "no",
    }
    loaded = imported(files | {"Docs/one.eml": "Subject: Hi\n\nHello"})
    assert [(path, file.content) for path, file in loaded.archive.records.files] == [
        ("/Docs/a/plan.md", "Größe: #1\n  yes")
    ]
    assert (len(loaded.archive.records.mail), capsys.readouterr().out.count("Skipped: 1 ")) == (1, 3)


def test_anonymizing_leaves_no_name_and_keeps_who_is_who(imported, tmp_path):
    loaded = imported({"a.mbox": MBOX, "Notes/Ana Ruiz.md": "Ask WEISS."}, "--anonymize")
    text = (tmp_path / "out.yaml").read_text("utf-8").casefold()
    assert [word for word in ("jörg", "weiss", "joerg", "ruiz", "mara@", "acme") if word in text] == []
    first, second = (mail for mail in loaded.archive.records.mail if mail.subject != "Bare")
    assert f"ask {second.sender.first_name}." in first.body
    assert f"Mail {first.sender.address} or" in second.body
    assert (first.to[0], first.sender.domain) == (second.sender, loaded.spec.cast.world.user.domain)


def test_anonymizing_covers_those_with_no_address_tables_in_folders_and_handles(imported, tmp_path):
    files = {
        "a.vcf": "BEGIN:VCARD\nVERSION:3.0\nFN:Gudrun Lutz\nEND:VCARD\n",
        "a.eml": 'From: Priya Nair <p@x.example>\nTo: "Tanaka, Yuki" </O=X/CN=A>\n\nHi Yuki. @priya.nair, PriyaNair',
        "Docs/list.csv": "Name,Email\nHans Gruber,h@y.example\n",
        "Docs/note.txt": "Ask Gudrun Lutz.",
    }
    assert len(imported(files, "--anonymize").archive.records.files) == 2
    text = (tmp_path / "out.yaml").read_text("utf-8").casefold()
    assert [word for word in ("gudrun", "lutz", "priya", "nair", "yuki", "gruber") if word in text] == []


@pytest.mark.parametrize(("reply_to", "words", "count"), [("a", "https://x.example/1", 0), ("help", "Track", 2)])
def test_links_and_reply_addresses_that_are_lost_are_counted(reply_to, words, count, imported, capsys):
    head = f"From: a@x.example\nReply-To: {reply_to}@x.example\nDate: 2 Mar 2026 09:00 +0100\nContent-Type: text/html"
    imported({"a.eml": f'{head}\n\n<a href="https://x.example/1">{words}</a>'})
    assert capsys.readouterr().out.count("Changed: 1 ") == count


def test_a_failed_import_leaves_the_old_file_and_one_that_is_too_large_says_how_to_narrow_it(
    imported, tmp_path, capsys, monkeypatch
):
    (tmp_path / "out.yaml").write_text("old")
    imported({"a.mbox": MBOX, "b.ics": "BEGIN:VCALENDAR\nnothing"}, status=2)
    assert "b.ics cannot be imported" in capsys.readouterr().err
    for limit in (100, 500):
        monkeypatch.setattr(document, "LARGEST_FILE", limit)
        imported({"a.mbox": MBOX}, status=2)
        assert "--since" in capsys.readouterr().err
    assert (tmp_path / "out.yaml").read_text() == "old"
    assert len(imported({"a.mbox": MBOX}, "--since", "2026-03-03").archive.records.mail) == 1


def test_the_gates_hold_on_a_busy_background_that_uses_the_generators_own_words(imported):
    subjects = ("This week", "Quick note", "Housekeeping", "A few things", "Hiring plan", "For your information")
    mails = [
        f"From x\nFrom: P{n} Q <p{n % 60}@acme.example>\n"
        f"Subject: {subjects[n % 6]}\nDate: {2 + n % 26} Mar 2026 23:00\n\nx\n"
        for n in range(600)
    ]
    loaded = imported(
        {"a.mbox": "\n".join(mails), "a.ics": calendar(EASTERN + "SUMMARY:Hiring plan\nRRULE:FREQ=DAILY")}
    )
    for family in ("rule-migration", "constraint", "change-freeze"):
        trial = AuditedChain(family, "test", 0, background=loaded.path)
        assert [fault for gate in gates.GATES.values() for fault in gate(trial)] == []
    env = gym.make("PastBench-v0", background=loaded.path)
    assert "mara@acme.example" in env.reset(seed=0)[0]["text"]
    assert "Q | " in env.step(action("mail_search", query="from:p7@"))[0]["text"]
    assert past_env.bench(family="waiver", seeds=1, background=loaded.path)["overall"]["pass_on"] == 1
