"""One world file played among the people and records of another, as `world` with `background` asks."""

from functools import partial

from past_env.core.clock import DAY
from past_env.core.records import Meeting, Person
from past_env.tasks.fixtures import Fixtures
from past_env.worlds.archive import Archive
from past_env.worlds.loading import WorldFile, write_chain

_WEEK = 7 * DAY

_LAST: list[tuple[WorldFile, WorldFile, WorldFile]] = []


def with_background(world: WorldFile, background: WorldFile) -> WorldFile:
    """The world with the background's people and records as well. The last result is kept, as a run asks often."""
    if not _LAST or _LAST[0][0] is not world or _LAST[0][1] is not background:
        _LAST[:] = [(world, background, _merged(world, background))]
    return _LAST[0][2]


def _merged(world: WorldFile, background: WorldFile) -> WorldFile:
    """The background's user becomes the world's. Where both have a path, an address or a name, the world's counts."""
    own, other = world.spec.cast.world, background.spec.cast.world
    by_name = {person.name: person for person in own.people.values()}
    same = {address: by_name[person.name] for address, person in other.people.items() if person.name in by_name}
    same |= own.people | {other.user.address: own.user}
    added = _shifted(_with_people(background.archive.records, same), world.spec.sessions[0].now)
    records = world.archive.records
    paths = {path.casefold() for path, _ in records.files}
    archive = Archive(
        Fixtures(
            tuple(sorted(added.mail + records.mail, key=lambda mail: mail.time)),
            added.calendar + records.calendar,
            (*[file for file in added.files if file[0].casefold() not in paths], *records.files),
            tuple(sorted(added.chat + records.chat, key=lambda message: message.time)),
        ),
        world.archive.keeps,
    )
    people = own.people | {address: person for address, person in other.people.items() if address not in same}
    whole = own._replace(people=people, channels=tuple(sorted({*own.channels, *other.channels})))
    spec = world.spec._replace(cast=world.spec.cast._replace(world=whole), background=archive)
    return world._replace(family=world.family._replace(write=partial(write_chain, spec)), spec=spec, archive=archive)


def _with_people(records: Fixtures, same: dict[str, Person]) -> Fixtures:
    """The records with each person whose address is in `same` replaced."""

    def one(person: Person) -> Person:
        return same.get(person.address, person)

    def each(people: tuple[Person, ...]) -> tuple[Person, ...]:
        return tuple(map(one, people))

    return Fixtures(
        tuple([m._replace(sender=one(m.sender), to=each(m.to), cc=each(m.cc), bcc=each(m.bcc)) for m in records.mail]),
        tuple([e._replace(organizer=one(e.organizer), attendees=each(e.attendees)) for e in records.calendar]),
        tuple(
            (path, f._replace(owner=one(f.owner), shares=tuple([s._replace(person=one(s.person)) for s in f.shares])))
            for path, f in records.files
        ),
        tuple(
            c._replace(sender=one(c.sender), channel=same[c.channel].address if c.channel in same else c.channel)
            if c.channel in same or c.sender.address in same
            else c
            for c in records.chat
        ),
    )


def _shifted(records: Fixtures, start: int) -> Fixtures:
    """If all the mail is from after the world's start, none would show. The records then move back by whole weeks."""
    if not records.mail or records.mail[0].time <= start:
        return records
    back = _WEEK * ((records.mail[-1].time - start) // _WEEK + 1)
    return Fixtures(
        tuple([mail._replace(time=mail.time - back) for mail in records.mail]),
        tuple([_earlier(event, back) for event in records.calendar]),
        tuple([(path, file._replace(modified=file.modified - back)) for path, file in records.files]),
        tuple([message._replace(time=message.time - back) for message in records.chat]),
    )


def _earlier(event: Meeting, seconds: int) -> Meeting:
    days = seconds // DAY
    if repeat := event.repeat:
        last_day = None if repeat.last_day is None else repeat.last_day - days
        repeat = repeat._replace(last_day=last_day, skipped=tuple([day - days for day in repeat.skipped]))
    return event._replace(start=event.start - seconds, end=event.end - seconds, repeat=repeat)
