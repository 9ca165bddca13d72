"""From checked entries to the records, the setup and the goal of a session."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import ToolError, UsageError
from past_env.core.permissions import PassingGrant
from past_env.core.records import Attachment, File, Mail, Meeting, Message, Repeat
from past_env.core.state import World
from past_env.engine.access import grants
from past_env.engine.events import Injection, read_event
from past_env.grading.goal import Goal
from past_env.grading.patterns import ANYTHING
from past_env.tasks.entries.expected import end_of
from past_env.tasks.entries.schema import (
    CalendarEntry,
    ChatEntry,
    MailEntry,
    Place,
    Records,
    SessionEntry,
    filled,
    first_fault,
)
from past_env.tasks.entries.values import read_person, read_time
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.specs import SessionParts, Setup

_REPLY = re.compile(r"^((re|aw|sv|fwd?|wg):\s*)+", re.IGNORECASE)

Fault = Callable[[Place, str], Exception]
"""Makes the error for a mistake at a place."""


def parts_from_keys(
    keys: dict[str, Any], world: World, tools: tuple[str, ...], more: Setup, where: str
) -> SessionParts:
    """Check and build a session that a family has written. `more` has its offers and faults."""

    def fault(place: Place, message: str) -> UsageError:
        return UsageError(f"{where}, at {'.'.join(map(str, place))}: {message}")

    world = world._replace(people={**world.people})  # Reading an entry may add a colleague.
    try:
        entry = SessionEntry.model_validate(keys, context=world)
    except ValidationError as error:
        raise fault(*first_fault(error)) from None
    assert entry.time
    names = (*TOOLS, *tools, *(offer.tool for offer in more.offers))
    parts = content(entry, entry.time.instant, world, names, fault)
    return parts._replace(setup=parts.setup._replace(offers=more.offers, faults=more.faults))


def content(entry: SessionEntry, now: int, world: World, tools: Collection[str], fault: Fault) -> SessionParts:
    expect, allow, forbid = (
        tuple([found for one in filled(part) for found in one.patterns(world, forbidden)])
        for part, forbidden in ((entry.expect, False), (entry.allow, False), (entry.forbid, True))
    )
    for pattern in expect:
        if pattern.tool == ANYTHING:
            raise fault(("expect",), f"`{ANYTHING}` can be forbidden or allowed, but not expected.")
        if pattern.tool not in tools:
            raise fault(("expect",), f"The tool {pattern.tool} is expected, so list it under `tools`.")
    limits = {"steps": entry.max_steps, "calls": entry.call_limit}
    session_content = SessionContent(now, entry.request.strip(), records(entry, now, world), tuple(entry.corrections))
    found = setup(entry, world, tools, fault)._replace(limits={k: v for k, v in limits.items() if v is not None})
    passing = found._replace(events=tuple([event.passing() for event in found.events]))
    return SessionParts(session_content, passing, Goal(expect, allow, forbid, entry.ordered, detailed=True))


def setup(entry: Records, world: World, tools: Collection[str], fault: Fault) -> Setup:
    events = []
    for index, event in enumerate(entry.events):
        with blaming(fault, "events", index):
            events += [_event(event, world, tools)] if event else []
    with blaming(fault, "deny"):
        return Setup(tuple(events), grants(entry.deny, False, tools, PassingGrant))


@contextmanager
def blaming(fault: Fault, *place: str | int) -> Iterator[None]:
    """Report any mistake that is raised inside as one at this place."""
    try:
        yield
    except (ValueError, ToolError, UsageError) as error:
        raise fault(place, str(error)) from None


def _event(given: dict[str, Any], world: World, tools: Collection[str]) -> Injection:
    event = {key: value for key, value in given.items() if value is not None}
    for key in event.keys() & {"at_time", "start", "end"}:
        if not str(event[key]).startswith("+"):
            when = read_time(event[key], world.zone)
            event[key] = clock.iso(end_of(when, world.zone) if key == "end" else when.instant, world.zone)
    for key in event.keys() & {"sender", "organizer", "owner"}:
        event[key] = read_person(event[key], world).address
    return read_event(event | {"type": str(event.get("type", "")).lower()}, tools)


def records(entry: Records, now: int, world: World) -> Fixtures:
    """The entries as records. One that has no time is dated an hour before `now`."""
    then = now - clock.HOUR
    files = []
    for path, file in entry.files.items():
        modified = file.modified.instant if file.modified else then
        files.append((path, File(file.content, modified, file.owner or world.user, file.read_only, file.protected)))
    return Fixtures(
        tuple(sorted([_mail(mail, then, world) for mail in filled(entry.mail)], key=lambda mail: mail.time)),
        tuple([_meeting(event, world) for event in filled(entry.calendar)]),
        tuple(files),
        tuple(sorted([_message(said, then, world) for said in filled(entry.chat)], key=lambda said: said.time)),
    )


def _mail(entry: MailEntry, then: int, world: World) -> Mail:
    own = entry.sender == world.user
    return Mail(
        entry.time.instant if entry.time else then,
        entry.sender._replace(name=entry.sender_name) if entry.sender_name and not own else entry.sender,
        (world.user,) if entry.to is None else entry.to,
        entry.subject,
        entry.body.rstrip(),
        f"on {entry.thread or _REPLY.sub('', entry.subject).casefold()}" if entry.thread or entry.subject else "",
        entry.folder.casefold() or ("sent" if own else "inbox"),
        not own if entry.unread is None else entry.unread,
        tuple([Attachment(name, text or "") for name, text in entry.attachments.items()]),
        entry.cc,
        entry.bcc,
        tuple(sorted({label.casefold() for label in entry.labels})),
    )


def _meeting(entry: CalendarEntry, world: World) -> Meeting:
    zone, start = entry.timezone or world.zone, entry.start
    usual = end_of(start, zone) if start.whole_day else start.instant + 30 * clock.MINUTE
    last, skipped = entry.until and clock.day_of(entry.until[0], zone), [clock.day_of(x[0], zone) for x in entry.skip]
    organizer = entry.organizer or world.user
    guests = dict.fromkeys(person for person in (world.user, *entry.attendees) if person != organizer)
    return Meeting(
        start.instant,
        max(end_of(entry.end, zone), start.instant + 1) if entry.end else usual,
        entry.title,
        organizer,
        tuple(guests),
        entry.location,
        entry.description,
        entry.response,
        Repeat(entry.repeat, zone, last, tuple(sorted(skipped))) if entry.repeat else None,
        entry.reminder,
        busy=entry.busy,
    )


def _message(entry: ChatEntry, then: int, world: World) -> Message:
    other = entry.to if entry.to and entry.sender == world.user else entry.sender
    channel = channel_named(entry.channel) if entry.channel else other.address
    return Message(entry.time.instant if entry.time else then, entry.sender, channel, entry.text.rstrip())


def channel_named(name: str) -> str:
    return "#" + name.lower().removeprefix("#")
