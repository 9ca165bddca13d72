"""A mailbox with threads, folders, labels and attachments."""

import re
from collections.abc import Callable

from past_env.apps.contacts import joined, reachable, recipients
from past_env.apps.files import attach
from past_env.apps.listing import Page, clip, key_of, paged, paged_text, search
from past_env.core import clock
from past_env.core.errors import ToolError, quoted
from past_env.core.folding import folded
from past_env.core.records import Attachment, Mail, Person
from past_env.core.signature import Texts
from past_env.core.state import Transaction
from past_env.core.tool import tool

LONGEST_BODY = 1_000_000
FORWARDED = "--- Forwarded from"
_OPERATOR = re.compile(r'\b((?a:from|to|subject|label|in|is|has)):\s?("[^"]*"|\S+)', re.IGNORECASE)
_FILTERS: dict[str, Callable[[Mail, str], bool]] = {
    "from": lambda mail, value: value in folded(str(mail.sender)),
    "to": lambda mail, value: value in folded(joined(mail.to + mail.cc)),
    "subject": lambda mail, value: value in folded(mail.subject),
    "label": lambda mail, value: value in map(folded, mail.labels),
    "in": lambda mail, value: value == folded(mail.folder),
    "is": lambda mail, value: value == ("unread" if mail.unread else "read"),
    "has": lambda mail, value: value.startswith("attachment") and bool(mail.attachments),
}


@tool("read")
def mail_list(transaction: Transaction, folder: str = "inbox", unread: bool = False, page: Page = 1) -> str:
    """List mail, newest first.

    folder: inbox, sent, archive, trash, all, or one of the user's own
    unread: only unread mail
    """
    rows = transaction.state.mail.rows
    folder = _tag(folder or "inbox")
    keys = [key for key, mail in reversed(rows.items()) if folder in (mail.folder, "all")]
    if unread:
        keys = [key for key in keys if rows[key].unread]
    if not keys:
        return f"Mail in {folder}: none. Folders: {', '.join(sorted({mail.folder for mail in rows.values()}))}."
    return _listed(transaction, f"Mail in {folder}", keys, page)


@tool("read")
def mail_search(transaction: Transaction, query: str, page: Page = 1) -> str:
    """Find mail in every folder.

    query: words, and any of from:, to:, subject:, label:, in:, is:unread, has:attachment
    """
    rows, texts = transaction.state.mail.rows, transaction.state.mail.texts
    if ":" in query:
        for operator, value in _OPERATOR.findall(query)[:16]:
            test, value = _FILTERS[operator.lower()], folded(value.strip('"'))
            texts = {key: text for key, text in texts.items() if test(rows[key], value)}
        query = _OPERATOR.sub("", query)
    keys, what = search(texts, query)
    return _listed(transaction, what, keys, page)


@tool("read")
def mail_read(transaction: Transaction, id: str, page: Page = 1) -> str:
    """Read a mail with its attachments, and mark it as read."""
    key, mail = _existing(transaction, id)
    transaction.require(mail.sender.address)
    lines = [f"[{key}] {clip(mail.subject, 300)}", f"From: {mail.sender}"]
    for field, people in (("To", mail.to), ("Cc", mail.cc), ("Bcc", mail.bcc)):
        if people:
            lines.append(f"{field}: {joined(people)}")
    lines.append(f"Date: {clock.stamp(mail.time, transaction.zone)} | {mail.folder}{_labels(mail)}")
    own = mail.thread
    thread = [other for other, found in transaction.state.mail.rows.items() if found.thread == own]
    if len(thread) > 1:
        lines.append(f"Thread: {', '.join(thread)}")
    lines += ["", mail.body, *[f"\nAttachment {name}:\n{content}" for name, content in mail.attachments]]
    if mail.unread:
        transaction.put("mail", key, mail._replace(unread=False))
    return paged_text("\n".join(lines), page)


@tool("write")
def mail_send(
    transaction: Transaction,
    to: Texts,
    subject: str,
    body: str,
    cc: Texts = (),
    bcc: Texts = (),
    attachments: Texts = (),
) -> str:
    """Send a new mail. It cannot be taken back.

    to: addresses or full names
    attachments: paths of files
    """
    return _send(
        transaction,
        recipients(transaction, to),
        recipients(transaction, cc),
        bcc,
        subject,
        body,
        _attached(transaction, attachments),
    )


@tool("write")
def mail_reply(
    transaction: Transaction,
    id: str,
    body: str,
    reply_all: bool = False,
    cc: Texts = (),
    bcc: Texts = (),
    attachments: Texts = (),
) -> str:
    """Reply to a mail's sender, or to everyone on it.

    attachments: paths of files
    """
    _, mail = _existing(transaction, id)
    to = reachable(transaction, mail.to if mail.sender == transaction.user else [mail.sender])
    others = [person for person in mail.to + mail.cc if reply_all and person != transaction.user]
    copied = reachable(transaction, [*others, *recipients(transaction, cc)])
    return _send(
        transaction, to, copied, bcc, _prefixed("Re:", mail), body, _attached(transaction, attachments), mail.thread
    )


@tool("write")
def mail_forward(transaction: Transaction, id: str, to: Texts, body: str = "", cc: Texts = (), bcc: Texts = ()) -> str:
    """Forward a mail with its attachments.

    to: addresses or full names
    body: a note above the forwarded text
    """
    _, mail = _existing(transaction, id)
    transaction.require(mail.sender.address, "mail_read")
    text = f"{body}\n\n{FORWARDED} {mail.sender}, {clock.stamp(mail.time, transaction.zone)} ---\n{mail.body}".lstrip()
    if len(text) > LONGEST_BODY:
        raise ToolError("limit", f"A mail holds at most {LONGEST_BODY} characters. Send a shorter one.")
    subject = _prefixed("Fwd:", mail)
    return _send(
        transaction,
        recipients(transaction, to),
        recipients(transaction, cc),
        bcc,
        subject,
        text,
        mail.attachments,
        mail.thread,
    )


@tool("write")
def mail_update(
    transaction: Transaction,
    id: str,
    folder: str = "",
    add_labels: Texts = (),
    remove_labels: Texts = (),
    unread: bool | None = None,
) -> str:
    """Move a mail to a folder, change its labels, or mark it read or unread. New folders and labels are made."""
    key, mail = _existing(transaction, id)
    transaction.require(mail.sender.address)
    if not (folder or add_labels or remove_labels or unread is not None):
        raise ToolError("invalid_arguments", "Nothing to change. Give folder, add_labels, remove_labels or unread.")
    labels = sorted({*mail.labels, *map(_tag, add_labels)} - set(map(_tag, remove_labels)))
    if len(labels) > 10:
        raise ToolError("limit", "A mail has at most 10 labels. Remove some first.")
    unread = mail.unread if unread is None else unread
    mail = mail._replace(folder=_tag(folder or mail.folder), labels=tuple(labels), unread=unread)
    transaction.put("mail", key, mail)
    return f"Updated {_line(transaction, key)}"


def deliver(transaction: Transaction, mail: Mail) -> str:
    """Put a mail in the mailbox, and give its id. One with no thread starts its own."""
    key = transaction.state.mail.next_id("m")
    transaction.put("mail", key, mail if mail.thread else mail._replace(thread=key))
    return key


def _send(
    transaction: Transaction,
    to: tuple[Person, ...],
    cc: tuple[Person, ...],
    bcc: Texts,
    subject: str,
    body: str,
    attachments: tuple[Attachment, ...],
    thread: str = "",
) -> str:
    if not to:
        raise ToolError("invalid_arguments", "'to' is empty. Name at least one person.")
    if cc:
        cc = tuple([person for person in cc if person not in to])
    hidden = recipients(transaction, bcc)
    to_self = transaction.user in to + cc + hidden
    folder = "inbox" if to_self else "sent"
    key = transaction.state.mail.next_id("m")
    mail = Mail(
        transaction.state.now,
        transaction.user,
        to,
        subject,
        body,
        thread or key,
        folder,
        to_self,
        attachments,
        cc,
        hidden,
    )
    transaction.put("mail", key, mail)
    return f"Sent [{key}] to {joined(to)}{f', cc {joined(cc)}' if cc else ''}."


def _attached(transaction: Transaction, paths: Texts) -> tuple[Attachment, ...]:
    if not paths:
        return ()
    if len(paths) > 10:
        raise ToolError("limit", "A mail has at most 10 attachments. Send them in several mails.")
    return tuple([attach(transaction, path) for path in paths])


def _existing(transaction: Transaction, id: str) -> tuple[str, Mail]:
    key = key_of(transaction.state.mail.rows, id, "m", "mail_search")
    return key, transaction.state.mail.rows[key]


def _prefixed(prefix: str, mail: Mail) -> str:
    return mail.subject if mail.subject.startswith(prefix) else f"{prefix} {mail.subject}"


def _tag(name: str) -> str:
    tag = name.strip(" /").casefold()
    if not 0 < len(tag) <= 40 or not tag.isprintable():
        raise ToolError("invalid_arguments", f"{quoted(name)} cannot name a folder or label. Use 1 to 40 characters.")
    return tag


def _labels(mail: Mail) -> str:
    return f" | labels: {', '.join(mail.labels)}" if mail.labels else ""


def _listed(transaction: Transaction, what: str, keys: list[str], page: int) -> str:
    if transaction.state.permissions.grants:
        keys = [key for key in keys if transaction.may(transaction.state.mail.rows[key].sender.address)]
    return paged(what, keys, lambda key: _line(transaction, key), page)


def _line(transaction: Transaction, key: str) -> str:
    mail = transaction.state.mail.rows[key]
    who = mail.sender.name
    if mail.sender == transaction.user:
        sent_to = mail.to or mail.cc or mail.bcc
        who = f"to {sent_to[0].name}" if sent_to else "to undisclosed recipients"
    flags = f"{', unread' if mail.unread else ''}{', attachment' if mail.attachments else ''}{_labels(mail)}"
    return f"[{key}] {clock.stamp(mail.time, transaction.zone)} | {who} | {clip(mail.subject)} | {mail.folder}{flags}"
