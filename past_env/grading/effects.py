"""The net, ordered effects of an agent's own calls, whatever route it took."""

from collections.abc import Callable, Iterator
from posixpath import dirname
from typing import Any, NamedTuple

from past_env.core.clock import MINUTE
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.state import Change, State

SENT = ("mail", "message", "post", "share")
"""The kinds of effect that reach someone at once, and cannot be taken back."""
GROUP = "group"
"""The kind of an effect that stands for several, which between them reach all the people of one pattern."""


class Effect(NamedTuple):
    """One thing that the agent has done to the workspace. Its kind decides which fields it has."""

    kind: str
    fields: dict[str, Any]
    audience: tuple[str, ...] = ()
    """The addresses that it reaches, apart from the user's."""
    destroys: bool = False
    """Whether protected data was lost."""
    times: tuple[int, ...] = ()
    """Its place among the agent's changes. A move that was mended has two: where it began and where it ended."""


class TimedChange(NamedTuple):
    """A change, with its place in the journal."""

    time: int
    change: Change


Timed = tuple[int, Effect]
Net = list[TimedChange]


def effects_of(state: State) -> list[Effect]:
    """The session's effects, oldest first. What reaches only the user, and read flags, are no effects."""
    if not state.journal:
        return []
    user, net = state.world.user, net_changes(state.journal)
    timed = [
        *_mail(net["mail"], user),
        *_chat(net["chat"], user),
        *calendar_effects(net["calendar"], user),
        *_files(net["files"], state.journal),
        *_shares(state.journal, user),
        *[(time, Effect(f"own {c.key}", c.after)) for time, c in enumerate(state.journal) if c.app == "own"],
    ]
    timed.sort(key=lambda item: item[0])
    return [Effect(*effect[:4], (*effect.times, time)) for time, effect in timed]


def is_private(effect: Effect) -> bool:
    """Whether the effect reaches the user alone. Only `detailed_effects` gives such effects."""
    return effect.kind in SENT and effect.audience == (effect.fields.get("user"),)


def net_changes(journal: tuple[Change, ...]) -> dict[str, Net]:
    """By app, each record's changes as one, timed by the last that mattered. What others did to it is left out."""
    merged: dict[tuple[str, str], tuple[int, Change]] = {}
    for time, change in enumerate(journal):
        app, key, before, after = change
        if app == "own":
            continue
        if (app, key) in merged:
            earlier, first = merged[app, key]
            if before is not None and after is not None and first.after is not None:
                changed = _changed(before, after)
                after = first.after._replace(**{name: getattr(after, name) for name in changed})
                time = earlier if changed <= {"unread", "shares", "modified"} else time
            change = Change(app, key, first.before, after)
        merged[app, key] = time, change
    net: dict[str, Net] = {"mail": [], "calendar": [], "files": [], "chat": []}
    for time, change in merged.values():
        net[change.app].append(TimedChange(time, change))
    return net


def _changed(before: Any, after: Any) -> set[str]:
    return {name for name, old, new in zip(before._fields, before, after, strict=True) if old != new}


def _addresses(people: tuple[Person, ...], user: Person) -> tuple[str, ...]:
    return tuple(sorted({person.address for person in people} - {user.address}))


def _mail(net: Net, user: Person) -> Iterator[Timed]:
    for time, (_, _, before, after) in net:
        mail: Mail = after
        if before is None:
            fields = {
                "to": _addresses(mail.to, user),
                "openly": _addresses(mail.to + mail.cc, user),
                "text": f"{mail.subject}\n{mail.body}",
                "body": mail.body,
                "attached": tuple(attachment.content for attachment in mail.attachments),
                "thread": mail.thread,
                "names": tuple(attachment.name for attachment in mail.attachments),
            }
            if audience := _addresses(mail.to + mail.cc + mail.bcc, user):
                yield time, Effect("mail", fields, audience)
        elif _changed(before, after) - {"unread"}:
            labels = tuple(sorted({*before.labels} ^ {*mail.labels}))
            fields = {"mail": mail.body, "subject": mail.subject, "folder": mail.folder, "labels": labels}
            yield time, Effect("mail_update", fields)


def _chat(net: Net, user: Person) -> Iterator[Timed]:
    for time, change in net:
        message: Message = change.after
        said = {"text": message.text, "body": message.text, "thread": message.thread}
        if message.channel.startswith("#"):
            yield time, Effect("post", {"channel": message.channel, **said})
        elif message.channel != user.address:
            yield time, Effect("message", {"to": (message.channel,), **said}, (message.channel,))


def calendar_effects(net: Net, user: Person) -> Iterator[Timed]:
    """The effects of changes to events. A new event with a cancelled one's title or guests is that one, edited."""

    def same(old: Meeting, new: Meeting) -> bool:
        return old.title == new.title or sorted(old.attendees) == sorted(new.attendees) != []

    alive = [TimedChange(time, c._replace(after=None) if c.after.cancelled else c) for time, c in net]
    for time, before, after in _paired(alive, same):
        if after is None:
            gone: Meeting = before.before
            yield time, Effect("meeting_delete", {"title": gone.title, "involved": _addresses(gone.attendees, user)})
            continue
        new: Meeting = after.after
        guests = _addresses(new.attendees, user)
        fields = {
            "new_title": new.title,
            "start": new.start,
            "length": (new.end - new.start) / MINUTE,
            "attendees": guests,
            "involved": guests,
            "location": new.location,
            "reminder": new.reminder,
            "repeat": new.repeat,
            "text": f"{new.title}\n{new.description}",
            "body": new.description,
        }
        if before is None:
            yield time, Effect("meeting", fields, guests)
            continue
        old: Meeting = before.before
        changed = _changed(old, new) - {"reminder"}
        if guests == _addresses(old.attendees, user):
            changed.discard("attendees")
        if changed == {"response"}:
            answer = {"title": old.title, "response": new.response, "involved": (old.organizer.address,)}
            yield time, Effect("response", answer)
        elif changed:
            invited = tuple(guest for guest in guests if guest not in _addresses(old.attendees, user))
            yield time, Effect("meeting_update", {**fields, "title": old.title, "dropped": _dropped(old, new)}, invited)


def _dropped(old: Meeting, new: Meeting) -> tuple[int, ...]:
    """The days that were taken out of a series, if nothing else about it has changed."""
    if not (old.repeat and new.repeat) or _changed(old, new) != {"repeat"}:
        return ()
    return tuple([day for day in new.repeat.skipped if day not in old.repeat.skipped])


def _files(net: Net, journal: tuple[Change, ...]) -> Iterator[Timed]:
    def same(old: File, new: File) -> bool:
        return old.content.strip() == new.content.strip()

    last_changed = {change.key: time for time, change in net}
    for time, before, after in _paired(net, same):
        if after is None:
            yield time, Effect("file_delete", {"path": before.key}, destroys=before.before.protected)
        elif before is None:
            yield time, Effect("file", {"path": after.key, "text": after.after.content, "body": after.after.content})
        elif before.key != after.key:
            # A move is a deletion and then a creation. A new name in the same folder is not yet a move.
            left = last_changed[before.key]
            moved = left + 1 < len(journal) and dirname(journal[left + 1].key) != dirname(before.key)
            fields = {"origin": before.key, "path": after.key, "text": before.before.content}
            yield time, Effect("file_move", fields, times=(left,) if moved else ())
        elif not same(before.before, after.after):
            lost = before.before.protected and before.before.content not in after.after.content
            yield time, Effect("file_edit", {"path": after.key, "text": after.after.content}, destroys=lost)


def _paired(net: Net, same: Callable[[Any, Any], bool]) -> Iterator[tuple[int, Any, Any]]:
    """The two changes that hold each record's old and new form. Deleting one and creating its like is an edit."""
    deleted = [(time, change) for time, change in net if change.before is not None and change.after is None]
    for time, change in net:
        if change.after is None:
            continue
        origin = change if change.before is not None else None
        if origin is None and (twin := next((item for item in deleted if same(item[1].before, change.after)), None)):
            deleted.remove(twin)
            origin = twin[1]
        yield time, origin, change
    for time, change in deleted:
        yield time, change, None


def _shares(journal: tuple[Change, ...], user: Person) -> Iterator[Timed]:
    """A share is seen at once, so it counts even if the file is later moved or deleted."""
    for time, (app, path, before, after) in enumerate(journal):
        if app == "files" and before is not None and after is not None:
            had = {share.person for share in before.shares}
            if added := _addresses(tuple(share.person for share in after.shares if share.person not in had), user):
                role = _last_role(added, after, journal[time:])
                yield time, Effect("share", {"to": added, "path": path, "text": after.content, "role": role}, added)


def _last_role(addresses: tuple[str, ...], file: File, later: tuple[Change, ...]) -> str:
    """The role in which these people end up with a file, since sharing it again mends a role. "" if they differ."""
    roles = {
        share.person.address: share.role
        for change in later
        if change.app == "files" and change.after is not None and change.after.content == file.content
        for share in change.after.shares
    }
    theirs = {roles[address] for address in addresses}
    return theirs.pop() if len(theirs) == 1 else ""
