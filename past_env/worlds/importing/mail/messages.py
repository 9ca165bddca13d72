"""One mail as an entry of a world file."""

import re
from contextlib import suppress
from datetime import datetime
from email.errors import MessageError
from email.message import EmailMessage
from email.utils import parsedate_to_datetime

from past_env.core.errors import UsageError
from past_env.worlds.importing.anonymize.finding import note_names_in_mail
from past_env.worlds.importing.mail import filing
from past_env.worlds.importing.mail.bodies import read_body
from past_env.worlds.importing.mime import parse_mail, people_in
from past_env.worlds.importing.records import Entry, ImportedRecords, display_name, time_text, valid_address

NOBODY = "unknown@unknown.example"
_THREAD_HEADERS = ("references", "in-reply-to", "message-id")
_UNREADABLE = (MessageError, ValueError, LookupError, AttributeError, TypeError, RecursionError)
"""What the standard library raises on a malformed mail."""


def add_mail(data: bytes, location: filing.Location, records: ImportedRecords) -> None:
    """Add a mail to the records. One that cannot be read is counted as skipped."""
    try:
        message = parse_mail(data, records.options.encoding)
        note_names_in_mail(message, records)
        if filing.is_deleted(message):
            records.skip("mails that are marked as deleted")
            return
        time = _time(message, records)
        if time and not records.wants(time.date(), "mails"):
            return
        # An mbox's From line may differ between two copies of one mail.
        content = data.partition(b"\n")[2] if message.get_unixfrom() else data
        if records.is_new(str(message.get("message-id", "")) or hash(content), "mails"):
            records.mail.append(_entry(message, time, location, records))
    except UsageError:
        raise
    except _UNREADABLE:
        records.skip("mails that cannot be read")


def _entry(message: EmailMessage, time: datetime | None, location: filing.Location, records: ImportedRecords) -> Entry:
    attachments: dict[str, str] = {}
    body = records.text(read_body(message, attachments, records))
    if time is None:
        records.change("mails with no date, which are put just before the first session")
    entry = {
        **_sender(message, records),
        **{header: _addresses(message, header, records) for header in ("to", "cc", "bcc")},
        "time": time_text(time) if time else None,
        "subject": records.text(str(message.get("subject", ""))),
        "thread": _thread(message, records),
        **filing.read_filing(message, location, records),
        "body": body,
        "attachments": attachments,
    }
    # Left out, `to` would mean the user, and `unread` would mean yes.
    return {key: value for key, value in entry.items() if value or key in ("to", "unread")}


def _sender(message: EmailMessage, records: ImportedRecords) -> Entry:
    """The sender's address, and their name if it is not the one known for it: a tracker sends for many people."""
    senders = _addresses(message, "from", records)
    replies = {valid_address(address) for _, address in people_in(message, "reply-to")}
    if replies - {None, *senders}:
        records.change("mails whose Reply-To is left out, so that a reply goes to the sender")
    if not senders:
        records.change(f"mails with no sender, which are from {NOBODY}")
        return {"sender": NOBODY}
    name = next(display_name(name) for name, address in people_in(message, "from") if valid_address(address))
    known = records.people[senders[0]].get("name", "")
    if senders[0] == records.options.user or set(name.casefold().split()) <= set(known.casefold().split()):
        return {"sender": senders[0]}
    return {"sender": senders[0], "sender_name": name}


def _addresses(message: EmailMessage, header: str, records: ImportedRecords) -> list[str]:
    found = [records.add_person(name, address) for name, address in people_in(message, header)]
    if lost := found.count(None):
        records.skip("senders and recipients with no mail address, such as Exchange's /O=...", lost)
    return list(dict.fromkeys(filter(None, found)))


def _time(message: EmailMessage, records: ImportedRecords) -> datetime | None:
    """When the mail was sent: by its Date, or else its last Received, or else the mbox's From line."""
    received = str(message.get("received", "")).rpartition(";")[2]
    for text in (str(message.get("date", "")), received, (message.get_unixfrom() or "")[-31:]):
        # Gmail's From line has the offset before the year.
        text = re.sub(r"^.*?(\w{3} \w{3} +\d+ [\d:]+)( [+-]\d{4})? (\d{4})\s*", r"\1 \3\2", text.strip())
        with suppress(ValueError, OverflowError):
            return records.local(parsedate_to_datetime(re.sub(r"-0000\b", "+0000", text)))
        with suppress(ValueError, OverflowError):
            return records.local(datetime.fromisoformat(text))
    return None


def _thread(message: EmailMessage, records: ImportedRecords) -> str:
    """The thread of the first known mail that this one refers to, or else a new one."""
    headers = [value for name, value in message.raw_items() if name.lower() in _THREAD_HEADERS]
    ids = re.findall(r"<[^<>]+>", " ".join(headers))
    thread = next((records.threads[one] for one in ids if one in records.threads), f"t{len(records.mail) + 1}")
    for one in ids:
        records.threads.setdefault(one, thread)
    return thread
