"""Each seat's own workspace: the office as its user sees it, and a calendar that holds the week that is negotiated."""

from collections.abc import Iterable

from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.records import File, Meeting, Person
from past_env.families.negotiation.weeks import Week
from past_env.language.negotiation.briefing import PRIVATE, ROOMS_FILE, write_rooms
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures

_WORK = ("Team sync", "Client call", "Focus time", "Status meeting")


def seen_by(cast: Cast, user: Person, people: tuple[Person, ...]) -> Cast:
    """The cast with this user in place of its own, and with the assistants of all these people taking part."""
    usual = cast.world.user

    def swapped(group: tuple[Person, ...]) -> tuple[Person, ...]:
        return tuple(usual if person == user else person for person in group)

    world = cast.world._replace(user=user, assisted=tuple(person.address for person in people))
    return cast._replace(
        world=world,
        peers=swapped(cast.peers),
        contacts=swapped(cast.contacts),
        copies=swapped(cast.copies),
        colleagues=swapped(cast.colleagues),
    )


def fixtures_of(week: Week, seat: int, facilities: Person) -> Fixtures:
    """The file of rooms, the user's appointments and work meetings, and the others' work meetings without a title."""
    agenda = week.agenda

    def event(slot: int, title: str, whose: int) -> Meeting:
        return Meeting(agenda.start_of(slot), agenda.start_of(slot) + HOUR, title, week.people[whose])

    events = [event(slot, PRIVATE + secret, seat) for slot, secret in week.appointments[seat]]
    for whose, slots in enumerate(agenda.busy):
        events += [event(slot, _WORK[slot % len(_WORK)] if whose == seat else "Busy", whose) for slot in slots]
    rooms = File(write_rooms(agenda.rooms, agenda.monday), week.opens - DAY, facilities, read_only=True)
    return Fixtures(calendar=tuple(sorted(events, key=lambda one: one.start)), files=((ROOMS_FILE, rooms),))


def with_clear_future(zone: str, usual: Iterable[Meeting], planted: Iterable[Meeting], now: int) -> list[Meeting]:
    """A calendar whose usual events stop when the session opens, so that only the planted ones take anyone's time."""
    yesterday = clock.day_of(now, zone) - 1
    past = []
    for event in usual:
        if event.end > now:
            continue
        if repeat := event.repeat:
            event = event._replace(repeat=repeat._replace(last_day=min(repeat.last_day or yesterday, yesterday)))
        past.append(event)
    return [*past, *planted]
