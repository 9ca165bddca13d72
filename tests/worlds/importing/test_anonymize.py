"""`--anonymize`: no name survives, and ordinary words stay. All people were made up for these tests."""

import quopri
from base64 import b64encode
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def mail(headers="", body="Hello", sender="x@x.example"):
    return f"From - Mon May  4 09:30:00 2026\nFrom: {sender}\n{headers}".rstrip("\n") + f"\n\n{body}\n\n"


def attached(kind, name, text):
    part = (
        f"Content-Type: {kind}; name={name}\nContent-Transfer-Encoding: base64\n\n{b64encode(text.encode()).decode()}"
    )
    return mail("Content-Type: multipart/mixed; boundary=b", f"--b\n\nSee\n--b\n{part}\n--b--")


def folded_line(line):
    return "\n ".join(line[start : start + 9] for start in range(0, len(line), 9))


def event(line):
    return f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260504T090000\n{line}\nEND:VEVENT\nEND:VCALENDAR\n"


def card(line):
    return f"BEGIN:VCARD\nVERSION:3.0\n{line}\nEND:VCARD\n"


HEADERS = ("To", "Cc", "Bcc", "Reply-To", "Sender", "Resent-From", "X-Original-From", "Disposition-Notification-To")


def hiding_places(first, last):
    """Files that each give the name once, as (suffix, text)."""
    name = f"{first} {last}"
    encoded = f"=?utf-8?b?{b64encode(name.encode()).decode()}?="
    invitation = event(folded_line(f'ATTENDEE;CN="{last}, {first}":mailto:g@x.example') + f"\nSUMMARY:A\\n{first}")
    printable = quopri.encodestring(name.encode()).decode()
    mails = [
        *(mail(f"{header}: {encoded} <h@x.example>") for header in HEADERS),
        mail(sender=f"{last}, {first} (Sales) <s@x.example>"),
        mail(sender="Bot <n@x.example>") + mail(sender=f"{name} <n@x.example>"),
        mail(sender=f"c@x.example ({name})"),
        mail(sender=f'"Wiki ({name})" <w@x.example>'),
        mail(sender=f"{name} via Wiki <w@x.example>"),
        mail(sender=f"{name} <mara@acme.example>"),
        mail(f"To: {name}"),
        mail("X-Mozilla-Status: 0009", sender=f"{name} <d@x.example>"),
        mail(body=f"> From: {name} <q@x.example>\n> Subject: Old"),
        attached("text/calendar", "a.ics", invitation),
        attached("application/ics", "a.ics", invitation),
        attached("text/vcard", "a.vcf", card(f"FN;CHARSET=utf-8;ENCODING=QUOTED-PRINTABLE:{printable}")),
        attached("text/csv", "a.csv", f"Name,Email\n{name},t@x.example"),
        attached("message/rfc822", "a.eml", f"From: x@x.example\nBcc: {name} <b@x.example>\n\nHi"),
    ]
    events = [invitation, event(f"STATUS:CANCELLED\nORGANIZER;CN={name}:invalid:nomail"), event(f"CONTACT:{name}")]
    cards = [card(f"FN:Boss\nN:{last};{first}"), card(f"FN:Boss\nitem1.X-ABRELATEDNAMES:{name}")]
    tables = [f"Enw,Cyfenw,Email\n{first},{last},e@x.example", f"Name,Manager,Email\nBo Berg,{name},e@x.example"]
    kinds = {"mbox": mails, "ics": events, "vcf": cards, "csv": tables}
    return [(suffix, text) for suffix, texts in kinds.items() for text in texts]


def mentions(first, last):
    """A mail that speaks of the person in many ways."""
    name = f"{first} {last}"
    forms = [name, first, f"Dr. {last.upper()}'s", name.lower(), first + last, f"{first}_{last}.pdf", quote(name)]
    return mail(f"Subject: {name}\nX-Gmail-Labels: Inbox,{last}", "\n".join(forms))


ALPHABETS = [
    "bdgklmnrtvzaeiou",
    "łøçñåéüžşaeiou",
    "бвгдклмнаеиоу",
    "βγδκλμναεο",
    "بتجدرسكلمن",
    "कखगचजतनमािु",
    "田中山川林木村本",
]
NAME_WORDS = st.sampled_from(ALPHABETS).flatmap(
    lambda letters: st.text(letters, min_size=4, max_size=7).map(lambda rest: (letters[:2] + rest).capitalize())
)
PLACES = range(len(hiding_places("A", "B")))


def survivors(imported, tmp_path, people):
    files = {}
    for number, (first, last, place) in enumerate(people):
        suffix, text = hiding_places(first, last)[place]
        files |= {f"{number}.{suffix}": text, f"about{number}.mbox": mentions(first, last)}
    imported(files, "--anonymize")
    written = (tmp_path / "out.yaml").read_text("utf-8").casefold()
    words = [word for first, last, _ in people for word in (first, last)]
    return [word for word in words if word.casefold() in written or quote(word).casefold() in written]


@settings(max_examples=25)
@given(st.lists(st.tuples(NAME_WORDS, NAME_WORDS, st.sampled_from(PLACES)), min_size=1, max_size=4))
def test_no_name_in_any_header_invitation_or_address_book_survives(imported, tmp_path, people):
    assert survivors(imported, tmp_path, people) == []


@pytest.mark.parametrize("place", PLACES)
def test_each_hiding_place_is_searched(place, imported, tmp_path):
    assert survivors(imported, tmp_path, [("Søren", "Kettle", place)]) == []


def test_an_unknown_name_in_a_note_is_swapped_where_it_is_written_as_one_word(imported):
    assert "aaaa" not in anonymized(imported, ['"Wiki (Bdaaaa Łøaaaa)" <w@x.example>'], "See BdaaaaŁøaaaa.")


def anonymized(imported, senders, body):
    mails = [mail(body=number, sender=sender) for number, sender in enumerate(senders)]
    return imported({"a.mbox": "".join([*mails, mail(body=body)])}, "--anonymize").archive.records.mail[-1].body


def test_ordinary_words_stay(imported):
    senders = [
        "HR Benefits Team <hr@acme.example>",
        "The Friday Digest <digest@list.example>",
        "Travel Booking <travel@acme.example>",
        "Ihr Kundenservice <info@shop.example>",
        "Ihre Buchung Montag <reise@shop.example>",
        "Will Baker (Quality Assurance) <will@acme.example>",
        "May Kettle via Tracker <bot@tracker.example>",
    ]
    body = (
        "The Team meets on Friday, 8 May. Will you come? I will, and may bring the kettle from the baker.\n"
        "Travel is paid. Booking is open. Benefits and Quality matter. Ihre Buchung bleibt."
    )
    assert anonymized(imported, senders, body) == body


@pytest.mark.parametrize(
    ("sender", "body", "real"),
    [
        ("Will Baker <wb@acme.example>", "Ask Will or Mr Baker, or will baker.", "will baker"),
        ("Mark from Support <help@x.example>", "Thanks, Mark", "mark"),
        ("Jörg Weiß <jweiss@acme.example>", "joerg, Jorg, J&ouml;rg, Jo\u0308rgs, JWeiss, jweiss", "rg weiss"),
        ("x@x.example", "Dear Mara, hi mara", "mara"),
        ("ole.finck@x.example", "Ole Finck", "ole finck"),
        ("x@x.example", "On Monday, Ole Finck <of@x.example> wrote", "ole finck"),
        ("山田 太郎 <t@x.example>", "山田さんと山田太郎様", "山田 太郎"),
        ("김민준 <k@x.example>", "민준님, 김민준입니다", "민준 김"),
    ],
)
def test_other_spellings_of_a_name_are_swapped(sender, body, real, imported):
    swapped = anonymized(imported, [sender], body).lower()
    assert [word for word in real.split() if word in swapped] == []


def test_files_whose_names_become_the_same_are_both_kept(imported):
    files = {"a.mbox": mail(sender="Jörg Weiß <j@x.example>"), "Notes/Jörg.md": "1", "Notes/Joerg.md": "2"}
    assert sorted(file.content for _, file in imported(files, "--anonymize").archive.records.files) == ["1", "2"]
