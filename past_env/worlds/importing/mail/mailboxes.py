"""Finding the messages in the files that mail programs keep: mbox files, single mails, and Maildir folders."""

import codecs
import mailbox
import re
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from past_env.worlds.importing.mail.filing import Location, folder_named
from past_env.worlds.importing.mail.messages import add_mail
from past_env.worlds.importing.records import ImportedRecords

_ANY_HEADERS = rb"(?im)\A(?:[!-9;-~]+:.*\n|[ \t].*\n)*?"
_MAIL_HEADERS = re.compile(_ANY_HEADERS + rb"(?:from|to|subject|date|message-id|received):")
_SENDER = re.compile(_ANY_HEADERS + rb"from:.*(?:\n[ \t].*)?@")
_DATE = re.compile(_ANY_HEADERS + rb"date:.*\d:\d\d")
_TRANSPORT = re.compile(_ANY_HEADERS + rb"(?:message-id|received|return-path|mime-version):")
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
_MAILDIR_INDEX = re.compile(r"dovecot[-.].*|courier.*|maildir(folder|size)|subscriptions")


def is_mbox(path: Path) -> bool:
    """Whether a file begins as an mbox does. With a suffix it needs a time too: a memo may begin "From the desk of"."""
    envelope, _, rest = _start(path).partition(b"\n")
    if path.suffix and not re.search(rb"\d\d:\d\d:\d\d", envelope):
        return False
    return envelope.startswith(b"From ") and bool(_MAIL_HEADERS.match(rest))


def is_single_mail(path: Path) -> bool:
    """Whether a file is one mail. Outside a Maildir it needs more headers than a memo or a pasted mail would have."""
    start = _start(path)
    if path.parent.name in ("cur", "new") and path.suffix.lower() not in (".txt", ".md"):
        return bool(_MAIL_HEADERS.match(start))
    if not _SENDER.match(start):
        return False
    return bool(_TRANSPORT.match(start) or (not path.suffix and _DATE.match(start)))


def is_maildir(path: Path) -> bool:
    return (path / "cur").is_dir()


def is_maildir_index(path: Path) -> bool:
    return bool(_MAILDIR_INDEX.fullmatch(path.name)) and is_maildir(path.parent)


def read_mbox(path: Path, records: ImportedRecords) -> None:
    """Read an mbox. Thunderbird names the file after its folder, and Apple Mail keeps it as Trash.mbox/mbox."""
    folder = folder_named((path.parent if path.name == "mbox" else path).name.lower().removesuffix(".mbox"))
    start = _start(path).lstrip()
    if start and not re.match(rb"From [^\r\n]*\r?\n", start):
        raise ValueError("it does not begin with a From line that ends in a line feed, as an mbox does")
    with TemporaryDirectory() as scratch:
        with path.open("rb") as file:
            if file.read(3) == codecs.BOM_UTF8:  # The library would pass over the first mail.
                path = Path(scratch, "mbox")
                with path.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
        with closing(mailbox.mbox(path, create=False)) as box:
            for data in _messages(box, records):
                add_mail(re.sub(rb"(?m)^>(>*From )", rb"\1", data), Location(folder), records)


def read_eml(path: Path, records: ImportedRecords) -> None:
    """Read a file that holds one mail."""
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    if not _MAIL_HEADERS.match(data.partition(b"\n")[2] if data.startswith(b"From ") else data):
        raise ValueError("it has none of a mail's headers")
    add_mail(data, _location(path), records)


def _location(path: Path) -> Location:
    """A Maildir keeps new mail in new/ and the rest in cur/, where a name ends in flags: S is seen, T is trashed."""
    if path.parent.name not in ("cur", "new"):
        return Location(folder_named(path.parent.name))
    folder = folder_named(path.parent.parent.name.rpartition(".")[2])
    if flags := _MAILDIR_FLAGS.search(path.name):
        return Location("trash" if "T" in flags[1] else folder, unread="S" not in flags[1])
    return Location(folder, unread=path.parent.name == "new")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(65536).removeprefix(codecs.BOM_UTF8)


def _messages(box: mailbox.mbox, records: ImportedRecords) -> Iterator[bytes]:
    """Each mail with its From line. A From line with no headers after it is a line of the body before it."""
    pieces: list[bytes] = []
    for done, key in enumerate(box.iterkeys()):
        records.progress(done, len(box))
        data = box.get_bytes(key, from_=True)
        if pieces and _MAIL_HEADERS.match(data.partition(b"\n")[2]):
            yield b"\n".join(pieces)
            pieces = []
        pieces.append(data)
    if pieces:
        yield b"\n".join(pieces)
