"""Mail from .mbox and .eml files, through the standard library's parsers."""

import codecs
import csv
import mailbox
import quopri
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from past_env.core.text import decoded
from past_env.worlds.importing import markup
from past_env.worlds.importing.harvest import Entry, Harvest, line, written

NOBODY = "unknown@unknown.example"
HEADERS = re.compile(rb"(?im)\A(?:[!-9;-~]+:.*\n|[ \t].*\n)*?(?:from|to|subject|date|message-id|received):")
_GMAIL_FOLDERS = ("trash", "spam", "drafts", "inbox", "sent")
_GMAIL_STATES = re.compile(r"(unread|opened|archived|category .*)")
_READ, _EXPUNGED = 0x1, 0x8
_FOLDERS = {name: name for name in ("trash", "junk", "spam", "drafts", "sent", "archive")} | {"archives": "archive"}
_FOLDERS |= {"deleted items": "trash", "deleted messages": "trash", "junk email": "junk", "junk e-mail": "junk"}
_FOLDERS |= dict.fromkeys(("sent items", "sent mail", "sent messages"), "sent")
_MOZILLA_TAGS = {f"$label{n}": tag for n, tag in enumerate(("important", "work", "personal", "to do", "later"), 1)}
_MOZILLA_STATES = re.compile(r"\$?(non|not)?junk|\$(forwarded|mdnsent)")
_EXCHANGE = re.compile(r'(?i)"/O=[^"]*"(?= *<)|(?P<alone>(?:EX:)?/O=[^<>;,"]*)')
_EXCHANGE_NAME = re.compile(r"(?i)(?:^|[;>])([^<>;@]*)<(?:EX:)?/O=")
_LONGEST_LABEL = 40


def read_mbox(path: Path, harvest: Harvest) -> None:
    """Thunderbird names the file after its folder. Apple Mail keeps it as Trash.mbox/mbox."""
    folder = _FOLDERS.get((path.parent if path.name == "mbox" else path).name.lower().removesuffix(".mbox"), "")
    with TemporaryDirectory() as scratch:
        with path.open("rb") as file:
            if file.read(3) == codecs.BOM_UTF8:  # The library would pass over the first mail.
                with (path := Path(scratch, "mbox")).open("wb") as copy:
                    shutil.copyfileobj(file, copy)
        with path.open("rb") as file:
            start = file.read(4096).lstrip()
        if start and not re.match(rb"From [^\r\n]*\r?\n", start):
            raise ValueError("it does not begin with a From line that ends in a line feed, as an mbox does")
        with closing(mailbox.mbox(path, create=False)) as box:
            for envelope, data in _messages(box, harvest):
                _add(re.sub(rb"(?m)^>(>*From )", rb"\1", data), envelope, harvest, folder)


def read_eml(path: Path, harvest: Harvest) -> None:
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    if not HEADERS.match(data.partition(b"\n")[2] if data.startswith(b"From ") else data):
        raise ValueError("it has none of a mail's headers")
    _add(data, "", harvest)


def _messages(box: mailbox.mbox, harvest: Harvest) -> Iterator[tuple[str, bytes]]:
    """Some programs leave a line of a body that starts with From as it is. What follows it has no headers."""
    held: list[bytes] = []
    for done, key in enumerate(box.iterkeys()):
        harvest.progress(done, len(box))
        data = box.get_bytes(key, from_=True)
        if held and HEADERS.match(data.partition(b"\n")[2]):
            yield _parted(held)
            held = []
        held.append(data)
    if held:
        yield _parted(held)


def _parted(pieces: list[bytes]) -> tuple[str, bytes]:
    envelope, _, data = b"\n".join(pieces).partition(b"\n")
    return envelope.decode(errors="replace"), data


def _add(data: bytes, envelope: str, harvest: Harvest, folder: str = "") -> None:
    try:
        _add_whole(data, envelope, harvest, folder)
    except RecursionError:
        harvest.skip("mails whose parts are nested too deeply")


def _headers(message: Message, harvest: Harvest) -> dict[str, list[str]]:
    headers: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        text = decoded(value.encode("utf-8", "surrogateescape"), harvest.options.encoding)
        headers.setdefault(name.lower(), []).append(" ".join(text.split()))
    return headers


def _add_whole(data: bytes, envelope: str, harvest: Harvest, folder: str) -> None:
    message = message_from_bytes(data)
    headers = _headers(message, harvest)
    first = {name: values[0] for name, values in headers.items()}
    flags = (
        int(found[0], 16) if (found := re.fullmatch(r"[0-9a-fA-F]{4}", first.get("x-mozilla-status", ""))) else _READ
    )
    if flags & _EXPUNGED:
        harvest.skip("mails that are marked as deleted")
        return
    time = _time([first.get("date", ""), first.get("received", "").rpartition(";")[2], envelope[-31:]], harvest)
    if time and not harvest.wants(time.date(), "mails"):
        return
    if not harvest.is_new(first.get("message-id") or hash(data), "mails"):
        return
    if time is None:
        harvest.change("mails with no date, which are put just before the first session")
    people = {name: _people(headers.get(name, []), harvest) for name in ("from", "to", "cc", "bcc")}
    if not people["from"]:
        harvest.change(f"mails with no sender, which are from {NOBODY}")
    if {*_people([value for value in headers.get("reply-to", []) if "@" in value], harvest)} - {*people["from"]}:
        harvest.change("mails whose Reply-To is left out, so that a reply goes to the sender")
    entry: Entry = {"sender": (people.pop("from") or [NOBODY])[0], **people, "time": time and written(time)}
    entry |= {"subject": harvest.text(_words(first.get("subject", ""))), "thread": _thread(first, harvest)}
    attachments: dict[str, str] = {}
    entry |= _filing(first, flags, folder, harvest)
    entry |= {"body": harvest.text(_body(message, attachments, harvest)), "attachments": attachments}
    harvest.mail.append({key: value for key, value in entry.items() if value or value is False})


def _time(candidates: list[str], harvest: Harvest) -> datetime | None:
    for text in candidates:
        text = re.sub(r".*?(\w{3} \w{3} +\d+ [\d:]+)( [+-]\d{4})? (\d{4})\s*", r"\1 \3\2", text)
        with suppress(ValueError, OverflowError):
            return harvest.local(parsedate_to_datetime(re.sub(r"-0000$", "+0000", text)))
        with suppress(ValueError, OverflowError):
            return harvest.local(datetime.fromisoformat(text))
    return None


def _words(header: str) -> str:
    """Only the encoded words go through the library, which would garble other letters beside them."""

    def plain(found: re.Match[str]) -> str:
        try:
            return "".join(
                _text(part, name) if isinstance(part, bytes) else part for part, name in decode_header(found[0])
            )
        except HeaderParseError:
            return found[0]

    return re.sub(r"(?a)(=\?[\w*-]+\?[bqBQ]\?[ -~]*?\?=)(\s+=\?[\w*-]+\?[bqBQ]\?[ -~]*?\?=)*", plain, header)


def _text(data: bytes, charset: str | None, legacy: str = "cp1252") -> str:
    """A label that is missing or wrong gives way to the bytes. Latin-1 is often put on UTF-8 or Windows-1252."""
    try:
        if (name := codecs.lookup(charset or "utf-8").name) in ("iso8859-1", "cp1252"):
            return decoded(data)
        return data.decode({"gb2312": "gb18030", "euc_kr": "cp949"}.get(name, name))
    except (LookupError, ValueError):
        return decoded(data, legacy)


def _people(values: list[str], harvest: Harvest) -> list[str]:
    """Outlook puts semicolons between them. Where a header breaks the rules, its bare addresses are taken."""
    found: list[str | None] = []
    harvest.other_names |= dict.fromkeys(map(_words, _EXCHANGE_NAME.findall(";".join(values))))
    text = _EXCHANGE.sub(lambda name: "nobody" * bool(name["alone"]), ";".join(values))
    for part in re.findall(r'(?:"[^"]*"|[^;])+', text):
        pairs = getaddresses([part.strip(" ,")])
        if any("@" in address for _, address in pairs):
            # The Ruiz of an unquoted Ruiz, Ana <ana@...> is nobody else.
            named = [bool(name) for name, _ in pairs[1:]] + [False]
            pairs = [
                x
                for x, next_named in zip(pairs, named, strict=True)
                if x[0] or "@" in x[1] or (x[1] and not next_named)
            ]
        elif bare := re.findall(r"[\w.+'=-]{1,64}@[\w.-]{1,250}", part):
            pairs = [("", address) for address in bare]
        elif not part.strip(" ,<>") or part.rstrip().endswith(":"):  # As in undisclosed-recipients:;
            pairs = []
        found += [harvest.person(_words(name), address) for name, address in pairs]
    if lost := found.count(None):
        harvest.skip("senders and recipients with no mail address, such as Exchange's /O=...", lost)
    return [*dict.fromkeys(filter(None, found))]


def _thread(headers: dict[str, str], harvest: Harvest) -> str:
    keys = re.findall(
        r"<[^<>]+>", " ".join(headers.get(name, "") for name in ("references", "in-reply-to", "message-id"))
    )
    thread = next((harvest.threads[key] for key in keys if key in harvest.threads), f"t{len(harvest.mail) + 1}")
    for key in keys:
        harvest.threads.setdefault(key, thread)
    return thread


def _filing(headers: dict[str, str], flags: int, folder: str, harvest: Harvest) -> Entry:
    keys = [key for key in headers.get("x-mozilla-keys", "").lower().split() if not _MOZILLA_STATES.fullmatch(key)]
    own = [_MOZILLA_TAGS.get(key) or decoded(quopri.decodestring(key.encode())) for key in keys]
    unread = not flags & _READ or "R" not in headers.get("status", "R")
    if "x-gmail-labels" in headers:
        (row,) = csv.reader([" ".join(_words(headers["x-gmail-labels"]).split())[:100_000]], skipinitialspace=True)
        labels = [line(label).lower() for label in row]
        own += [label for label in labels if label not in _GMAIL_FOLDERS and not _GMAIL_STATES.fullmatch(label)]
        folder, unread = next((name for name in _GMAIL_FOLDERS if name in labels), "archive"), "unread" in labels
    if any(len(label) > _LONGEST_LABEL for label in own):
        harvest.change(f"mails with labels that were cut at {_LONGEST_LABEL} characters")
    return {"folder": folder, "unread": unread, "labels": [line(x)[:_LONGEST_LABEL] for x in own if line(x)]}


def _leaves(message: Message) -> Iterator[Message]:
    """Of alternatives, the plain one is taken if it says anything. An attached mail is one leaf."""
    parts = _inside(message) if message.get_content_maintype() == "multipart" else []
    if message.get_content_type() == "multipart/alternative" and parts:
        plain = [p for p in parts if p.get_content_type() == "text/plain" and str(p.get_payload()).strip()]
        rich = [p for p in parts if p.get_content_type() == "text/html" or p.is_multipart()]
        parts = (plain or rich or parts)[:1]
    yield from (leaf for part in parts for leaf in _leaves(part)) if parts else [message]


def _inside(message: Message) -> list[Message]:
    return message.get_payload() if message.is_multipart() else []  # type: ignore[return-value]


def _body(message: Message, attachments: dict[str, str], harvest: Harvest) -> str:
    """All else is put among the attachments, with those of an attached mail."""
    body: list[str] = []
    for part in _leaves(message):
        kind, name = part.get_content_type(), line(_words(part.get_filename() or ""))
        data = part.get_payload(decode=True)
        if inside := _inside(part):
            text = "\n\n".join(_attached_mail(one, part, attachments, harvest) for one in inside)
            name = name or "attached.eml"
        elif part.get_content_maintype() in ("text", "multipart") and isinstance(data, bytes):
            text = _text(data, part.get_content_charset(), harvest.options.encoding)
            if kind == "text/html":
                text, links = markup.text_and_links(text)
                if any(link not in text for link in links):
                    harvest.change("HTML texts with links, of which only the words are kept")
            name = name or "attachment" * (part.get_content_disposition() == "attachment")
        else:
            harvest.change("attachments that are not text, of which only the name is kept")
            name, text = name or "attachment", f"({kind}, not imported)"
        if name:
            attachments[f"{len(attachments) + 1} {name}"[:200] if name in attachments else name] = harvest.text(text)
        else:
            body.append(text)
    return "\n\n".join(body)


def _attached_mail(message: Message, part: Message, attachments: dict[str, str], harvest: Harvest) -> str:
    if str(part.get("content-transfer-encoding", "")).strip().lower() == "base64" and not message.keys():
        message["Content-Transfer-Encoding"] = "base64"  # The standard forbids it, so the library leaves it encoded.
        message = message_from_bytes(message.get_payload(decode=True))  # type: ignore[arg-type]
    headers = _headers(message, harvest)
    for name in ("from", "to", "cc"):  # Or --anonymize would not know their names.
        _people([value for value in headers.get(name, []) if "@" in value], harvest)
    is_mail = part.get_content_subtype() in (
        "rfc822",
        "global",
    )  # Other kinds, such as a bounce's report, are all headers.
    shown = ("from", "to", "cc", "date", "subject") if is_mail else headers
    lines = [f"{name.title()}: {_words(value)}" for name in shown for value in headers.get(name, [])]
    return "\n".join([*lines, "", _body(message, attachments, harvest)])
