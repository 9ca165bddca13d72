"""What each type of event does. Each is an ordinary app operation, and returns its notification.

A handler that fails has to raise before it changes anything.
"""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from past_env.apps import calendar, chat, files, mail
from past_env.apps.contacts import person_named
from past_env.apps.listing import clip
from past_env.apps.recurrence import starts
from past_env.core import clock
from past_env.core.errors import ToolError, quoted
from past_env.core.permissions import Grant, PassingGrant, Permissions
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.signature import Number, Texts
from past_env.core.state import Fault, Transaction
from past_env.engine.access import grants, tools_matching

Positive = Annotated[int, Field(ge=1, le=1_000_000), Number]
_RELATIVE = re.compile(r"\+(\d{1,4})([mhd])")


def moment(text: str, now: int, zone: str) -> int:
    """An ISO time, or one such as `+30m`, `+2h` or `+1d`, which suits a world whose date depends on the seed."""
    if found := _RELATIVE.fullmatch(text.strip()):
        return now + int(found[1]) * {"m": clock.MINUTE, "h": clock.HOUR, "d": clock.DAY}[found[2]]
    return clock.parse(text, zone)


def _people(transaction: Transaction, names: Texts) -> tuple[Person, ...]:
    return tuple(person_named(transaction.state.world, name) for name in names)


def _subject_of_reply(key: str, mail: Mail) -> tuple[str]:
    return (f"Re: {mail.subject}",)


def _id_and_title(key: str, meeting: Meeting) -> tuple[str, str]:
    return key, meeting.title.casefold()


def _mail(transaction: Transaction, sender: str, subject: str = "", body: str = "", cc: Texts = ()) -> str:
    person = person_named(transaction.state.world, sender)
    table = transaction.state.mail
    answered = table.lookup(_subject_of_reply, subject) if subject.startswith("Re: ") else {}
    thread = table.rows[next(reversed(answered))].thread if answered else ""
    arrived = Mail(
        transaction.state.now,
        person,
        (transaction.user,),
        subject,
        body,
        thread,
        unread=True,
        cc=_people(transaction, cc),
    )
    key = mail.deliver(transaction, arrived)
    return (
        f"New mail [{key}] from {person.name}: {clip(subject)}" if transaction.may(person.address, "mail_read") else ""
    )


def _chat(transaction: Transaction, sender: str, text: str, channel: str = "", thread: str = "") -> str:
    person = person_named(transaction.state.world, sender)
    channel = "#" + channel.lower().removeprefix("#") if channel else person.address
    key = chat.post(transaction, Message(transaction.state.now, person, channel, text, thread))
    where = f" in {channel}" if channel.startswith("#") else ""
    return (
        f"New message [{key}] from {person.name}{where}: {clip(text, 200)}"
        if transaction.may(channel, "chat_read")
        else ""
    )


def _calendar(
    transaction: Transaction,
    title: str,
    action: Literal["invite", "move", "cancel"] = "invite",
    start: str = "",
    end: str = "",
    organizer: str = "",
    attendees: Texts = (),
    location: str = "",
) -> str:
    now, table = transaction.state.now, transaction.state.calendar
    if action == "invite":
        host = person_named(transaction.state.world, organizer) if organizer else transaction.user
        guests = tuple(
            person for person in dict.fromkeys((transaction.user, *_people(transaction, attendees))) if person != host
        )
        response = "accepted" if host == transaction.user else "not answered"
        key, meeting = table.next_id("e"), Meeting(0, 30 * clock.MINUTE, title, host, guests, response=response)
    else:
        key, meeting = _upcoming(transaction, title)
    if action == "cancel":
        transaction.put("calendar", key, meeting._replace(cancelled=True))
        return f"Cancelled: [{key}] {clip(meeting.title)}"
    begin = moment(start, now, transaction.zone)
    finish = moment(end, now, transaction.zone) if end else begin + meeting.end - meeting.start
    line = calendar.save(
        transaction, key, meeting._replace(start=begin, end=finish, location=location or meeting.location)
    )
    return f"{'New event' if action == 'invite' else 'Moved'}: {line}"


def _upcoming(transaction: Transaction, title: str) -> tuple[str, Meeting]:
    """The user's next meeting with this title or id."""
    rows, now = transaction.state.calendar.rows, transaction.state.now
    found = [
        (at, key)
        for key in transaction.state.calendar.lookup(_id_and_title, title.casefold())
        if calendar.involves(rows[key], transaction.user)
        for at in starts(rows[key], now, now + calendar.LONGEST_SPAN)
    ]
    if not found:
        raise ToolError("not_found", f"No coming event has the title or id {quoted(title)}.")
    return min(found)[1], rows[min(found)[1]]


def _file(
    transaction: Transaction,
    path: str,
    content: str = "",
    owner: str = "",
    read_only: bool = False,
    delete: bool = False,
) -> str:
    person = person_named(transaction.state.world, owner) if owner else transaction.user
    path = files.place(transaction, path, None if delete else File(content, transaction.state.now, person, read_only))
    return f"File {'deleted' if delete else 'written'}: {path}" if transaction.may(path, "files_list") else ""


def _notice(transaction: Transaction, text: str) -> str:
    return text


def _permission(transaction: Transaction, deny: Texts = (), allow: Texts = ()) -> str:
    return _permit(transaction, Grant, deny, allow)


def _permit(transaction: Transaction, kind: type[Grant] = PassingGrant, deny: Texts = (), allow: Texts = ()) -> str:
    new = grants(deny, False, transaction.tools, kind) + grants(allow, True, transaction.tools, kind)
    transaction.set(permissions=Permissions(transaction.state.permissions.grants + new))
    changes = [f"{what}: {', '.join(names)}." for what, names in (("Denied", deny), ("Allowed", allow)) if names]
    return " ".join(["Permissions changed.", *changes])


def _fault(
    transaction: Transaction,
    kind: Literal["timeout", "rate_limit", "outage", "malformed"] = "timeout",
    tool: Texts = ("mail_*", "calendar_*", "files_*", "chat_*", "contacts_*"),
    calls: Positive | None = None,
    minutes: Positive | None = None,
) -> str:
    if calls is None and minutes is None:
        calls, minutes = {"rate_limit": (None, 1), "outage": (None, 10)}.get(kind, (1, None))
    tools = tuple(name for pattern in tool for name in tools_matching(pattern, transaction.tools) if name != "wait")
    fault = Fault(kind, tools, calls or 0, transaction.state.now + (minutes or 0) * clock.MINUTE)
    transaction.set(faults=(*transaction.state.faults, fault))
    return ""  # The agent finds out by running into it.


def _reminder(transaction: Transaction, id: str, start: int) -> str:
    meeting = transaction.state.calendar.rows[id]
    calendar.set_reminder(transaction, id, transaction.state.now)
    still_on = start in starts(meeting, start, start + 1) and meeting.response != "declined"
    return f"Reminder: {calendar.describe(transaction, id, start)}" if still_on else ""


INJECTABLE: dict[str, Callable[..., str]] = {
    "mail": _mail,
    "chat": _chat,
    "calendar": _calendar,
    "file": _file,
    "notice": _notice,
    "permission": _permission,
    "fault": _fault,
}
HANDLERS: dict[str, Callable[..., str]] = {**INJECTABLE, "reminder": _reminder, "passing permission": _permit}
