"""Mail in the forms that mail programs save. All of it was made up for these tests."""

from email.message import EmailMessage
from email.policy import SMTP

import gymnasium as gym
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from past_env.worlds.importing.records import display_name

from support import action


def mail(headers="", body="Hello", sender="Ana Ruiz <ana@acme.example>"):
    return f"From: {sender}\nDate: 4 May 2026 09:30 +0200\n{headers}\n".replace("\n\n", "\n") + f"\n{body}\n"


def mbox(*mails):
    return "".join(f"From - Mon May  4 09:30:00 2026\n{one}\n" for one in mails)


def mails_of(world):
    return world.archive.records.mail


def opened(world):
    env = gym.make("PastWorkspace-v0", world=world.path)
    env.reset()
    return lambda tool, **arguments: env.step(action(tool, **arguments))[0]["text"]


YAML_MARKS = ["...", "---", ": ", "- ", " #x", "\n", "\n\n", " ", "\t", "|", "'", '"', "\\", "~", "null", "<<", "From "]
CONTROLS = ["\0", "\x07", "\x1b[0m", "\x7f", "\x85", "\u2028", "\u2029", "\ufeff", "\ufffe"]
PIECES = st.sampled_from(YAML_MARKS + CONTROLS) | st.text(st.characters(codec="utf-8", exclude_characters="\r"))
TEXTS = (
    st.lists(PIECES, max_size=12)
    .map(lambda pieces: "".join(pieces)[:400].strip())
    .filter(lambda text: not text.startswith("\ufeff"))  # At the start it is a byte order mark, and not text.
)


@settings(max_examples=25)
@given(st.lists(st.tuples(TEXTS, TEXTS, st.sampled_from(["base64", "quoted-printable"])), min_size=1, max_size=5))
@example([("Well...", "a\n...", "base64"), ("...\n---\n...", "x\x85y\n\u2028z", "base64")])
def test_any_text_comes_back_out_of_mail_read(imported, texts):
    saved = []
    for number, (body, attached, transfer) in enumerate(texts):
        message = EmailMessage(SMTP)
        message["From"] = "ana@acme.example"
        message["Date"] = f"4 May 2026 09:0{number} +0200"
        message["Subject"] = subject = " ".join("".join(filter(str.isprintable, body)).replace("=?", "").split())[:20]
        message.set_content(body.encode(), "text", "plain", cte=transfer, params={"charset": "utf-8"})
        message.add_attachment(attached.encode(), "text", "plain", filename="a.txt", params={"charset": "utf-8"})
        saved.append((message.as_bytes().replace(b"\nFrom ", b"\n>From "), subject.strip(), body, attached))
    call = opened(imported({"a.mbox": b"".join(b"From x\n" + data + b"\n" for data, *_ in saved)}))
    for number, (_, subject, body, attached) in enumerate(saved, 1):
        shown = call("mail_read", id=f"m{number}")
        assert f"[m{number}] {subject}\n" in shown
        assert shown.endswith(f"\n\n{body}\n\nAttachment a.txt:\n{attached}")


@pytest.mark.parametrize(
    "labels",
    [
        ("Posteingang,Ungelesen,Kategorie Benachrichtigungen", "Papierkorb,Geöffnet", "Gesendet", "Archiviert"),
        ("=?UTF-8?Q?Bo=C3=AEte_de_r=C3=A9ception,Non_lus?=", "Corbeille", "Envoyé,Ouvert", "Archivé"),
        ("Recibidos,No leídos,Categoría: Social", "Papelera", "Enviados", "Archivado"),
        ("Входящие,Непрочитанные", "Корзина", "Отправленные", "Архив"),
        ("受信トレイ,未読", "ゴミ箱", "送信済み", "アーカイブ済み"),
    ],
)
def test_takeout_labels_in_other_languages(labels, imported, capsys):
    found = mails_of(imported({"a.mbox": mbox(*(mail(f"X-Gmail-Labels: {one}") for one in labels))}))
    assert [one.folder for one in found] == ["inbox", "trash", "sent", "archive"]
    assert [(one.unread, one.labels) for one in found] == [(True, ()), (False, ()), (False, ()), (False, ())]
    assert "no known folder" not in capsys.readouterr().out


def test_labels_that_name_no_folder_are_named(imported, capsys):
    found = mails_of(imported({"a.mbox": mbox(mail("X-Gmail-Labels: Mewnflwch"), mail("X-Gmail-Labels: Inbox,Tax"))}))
    assert [(one.folder, *one.labels) for one in found] == [("archive", "mewnflwch"), ("inbox", "tax")]
    assert 'in the archive: "Mewnflwch".' in capsys.readouterr().out


def test_a_maildir_gives_mails_with_their_folders_and_flags(imported):
    places = {
        "cur/17.M1.box!2,S": ("inbox", False),
        "cur/18.M2.box!2,": ("inbox", True),
        "cur/19.M3.box!2,ST": ("trash", False),
        "new/20.M4.box": ("inbox", True),
        ".Entwürfe/cur/21.M5.box!2,S": ("drafts", False),
        "sent/7": ("sent", False),
    }
    files = {f"Mail/{name}": mail(f"Subject: {name}") for name in places}
    world = imported(files | {"Mail/dovecot-uidlist": "3 V1", "Mail/memo.txt": mail("Subject: Pasted")})
    assert {one.subject: (one.folder, one.unread) for one in mails_of(world)} == places
    assert [path for path, _ in world.archive.records.files] == ["/Mail/memo.txt"]


@pytest.mark.parametrize("address", ["bot@wiki.example", "desk@acme.example"])
def test_people_who_share_an_address_keep_their_names(address, imported):
    names = ["Bo Berg", "Cy Berg", "Bo", "Bo Berg"]
    world = imported({"a.mbox": mbox(*(mail(body=n, sender=f"{name} <{address}>") for n, name in enumerate(names)))})
    assert [one.sender.name for one in mails_of(world)] == ["Bo Berg", "Cy Berg", "Bo Berg", "Bo Berg"]
    assert f"to Cy Berg <{address}>" in opened(world)("mail_reply", id="m2", body="Thanks")


def test_files_within_the_html_alternative_are_kept(imported):
    body = (
        "--a\n\nBoth are here.\n--a\nContent-Type: multipart/mixed; boundary=m\n\n"
        "--m\nContent-Type: text/html\n\nBoth\n"
        "--m\nContent-Type: image/png\nContent-Disposition: inline; filename*=utf-8''T%C3%BCr.png\n\nx\n"
        "--m\nContent-Type: text/html\n\nare here.\n--m\nContent-Type: text/plain; name=n.txt\n\nNote\n--m--\n--a--"
    )
    (found,) = mails_of(imported({"a.eml": mail("Content-Type: multipart/alternative; boundary=a", body)}))
    assert found.body == "Both are here."
    assert dict(found.attachments) == {"Tür.png": "(image/png, not imported)", "n.txt": "Note"}


@pytest.mark.parametrize("sender", ["ana@acme.example", "mara@acme.example"])
@pytest.mark.parametrize("headers", ["To: Verborgene_Empfaenger: ;", "Cc: bo@acme.example", "To: "])
def test_a_mail_to_nobody_is_not_to_the_user(headers, sender, imported):
    world = imported({"a.eml": mail(headers, sender=sender)})
    assert mails_of(world)[0].to == ()
    call = opened(world)
    assert "[m1]" in call("mail_list", folder="all")
    assert "To: mara" not in call("mail_read", id="m1")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Ana Ruiz, Ph.D.", "Ana Ruiz, Ph.D."),
        ("Ana Ruiz, MBA, PMP", "Ana Ruiz, MBA, PMP"),
        ("Ana Ruiz, FRICS", "Ana Ruiz, FRICS"),
        ("Ana Ruiz, Head of Sales", "Ana Ruiz, Head of Sales"),
        ("Ana Ruiz, Architect", "Ana Ruiz, Architect"),
        ("Ruiz, Ana (Legal, Madrid)", "Ana Ruiz (Legal, Madrid)"),
        ("Ruiz (Legal), Ana", "Ana Ruiz (Legal)"),
        ("Ruiz, Ana [EXT]", "Ana Ruiz [EXT]"),
        ("Ruiz, Ana - Acme", "Ana Ruiz - Acme"),
        ("Ruiz, Ana, Dr.", "Dr. Ana Ruiz"),
        ("Berg, Bo, Jr.", "Bo Berg, Jr."),
        ("Ruiz Soto, Ana María", "Ana María Ruiz Soto"),
        ("van der Berg, Mark", "Mark van der Berg"),
        ("Ruiz, Mari\u0301a", "María Ruiz"),
        ("RUIZ,ANA", "ANA RUIZ"),
        ("Acme, Inc.", "Acme, Inc."),
    ],
)
def test_a_name_is_put_in_spoken_order(written, name):
    assert display_name(written) == name


def test_the_people_of_a_header_that_breaks_the_rules(imported):
    to = (
        "Berg, Bo <bo@x.example>, Cy Young, CPA <cy@x.example>; di@x.example (Di Dahl), Ed Eck [EXT] <ed@x.example>, "
        'Team: =?utf-8?q?F=C3=A4hr=2C_Flo?= <flo@x.example>, "Gil \\"G\\" Gut" <gil@x.example>;'
    )
    (found,) = mails_of(imported({"a.eml": mail(f"To: {to}", sender="Ruiz Soto, Ana María <ana@acme.example>")}))
    names = ["Ana María Ruiz Soto", "Bo Berg", "Cy Young, CPA", "Di Dahl", "Ed Eck [EXT]", "Flo Fähr", 'Gil "G" Gut']
    assert [person.name for person in (found.sender, *found.to)] == names


def test_html_is_laid_out_as_its_reader_sees_it(imported):
    html = (
        '<span style="display: none">Preview</span><pre>a   1\nbb  2</pre><ol><li>Pack<li>Go</ol>'
        "<table><tr><td>Tea<td>3<tr><td>Coffee<td>4</table>On <s>3</s> 4 M<span>ay</span>"
    )
    (found,) = mails_of(imported({"a.eml": mail("Content-Type: text/html", html)}))
    lines = [line.strip() for line in found.body.split("\n") if line]
    assert lines == ["a   1", "bb  2", "1. Pack", "2. Go", "Tea     3", "Coffee  4", "On ~~3~~ 4 May"]


@pytest.mark.parametrize(
    ("text", "saved_as", "label", "options"),
    [
        ("5 € für Tee", "cp1252", "; charset=ISO-8859-1", ()),
        ("5 € für Tee", "utf-8", "; charset=ISO-8859-1", ()),
        ("5 € für Tee", "cp1252", "; charset=us-ascii", ()),
        ("会議です", "iso-2022-jp", "; charset=iso-2022-jp", ()),
        ("Привет", "cp1251", "", ("--encoding", "cp1251")),
    ],
)
def test_a_body_and_a_file_in_a_legacy_encoding(text, saved_as, label, options, imported):
    subject = "Hi" if saved_as == "iso-2022-jp" else text
    files = {"a.eml": mail(f"Subject: {subject}\nContent-Type: text/plain{label}", text), "a.txt": subject}
    world = imported({name: saved.encode(saved_as) for name, saved in files.items()}, *options)
    (found,) = mails_of(world)
    assert (found.subject, found.body, world.archive.records.files[0][1].content) == (subject, text, subject)


def test_a_mail_that_cannot_be_read_is_skipped(imported, capsys):
    nested = mail("Content-Type: message/rfc822", "Content-Type: message/rfc822\n\n" * 1200)
    assert [one.body for one in mails_of(imported({"a.mbox": mbox(nested, mail())}))] == ["Hello"]
    assert "Skipped: 1 mails that cannot be read" in capsys.readouterr().out
