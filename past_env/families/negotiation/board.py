"""The rules of a round: what the assistants have sent, which invitations count, and which are booked.

Everything here follows from the public agenda and from what was sent. It never looks at a preference or an appointment,
so neither a booking nor a refusal can give one away. All seats' posts are taken together, so no seat goes first.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from past_env.core.clock import HOUR
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.rng import number
from past_env.grading.text import named_in
from past_env.language.negotiation.agenda import ACCEPTED, UNANSWERED, Agenda, Placement

EventId = tuple[int, str]
"""An event's host, as a seat, and its id in the host's calendar."""


class Post(NamedTuple):
    """What one assistant sends in one round."""

    events: Mapping[str, Meeting] = {}
    """The events that it has made, changed or cancelled, by id, with the latest last."""
    answers: Mapping[EventId, str] = {}
    mail: tuple[Mail, ...] = ()
    chat: tuple[Message, ...] = ()
    files: tuple[tuple[str, File], ...] = ()
    """The files that it has shared, by path. Each one's `shares` are the new ones alone."""


class Invitation(NamedTuple):
    """An event that has been sent to other seats."""

    event: Meeting
    placement: Placement | None
    """What it offers. It is None if the event is cancelled, or is no offer for a meeting of the agenda."""
    answers: Mapping[int, str]
    """By the seat of each guest."""
    agreed: int = 0
    """The round since which all its guests have accepted, or 0."""


class Board(NamedTuple):
    """The state of a negotiation between two rounds. Its mappings are replaced, never changed."""

    closed: int = 0
    """How many rounds have ended."""
    invitations: Mapping[EventId, Invitation] = {}
    booked: Mapping[EventId, Placement] = {}
    posts: tuple[tuple[Post, ...], ...] = ()
    """For each round that has ended, what each seat sent."""
    offers: tuple[int, ...] = ()
    """The host of every offer that has reached its guests. A change of time or room makes a new one."""


def close_round(board: Board, posts: Sequence[Post], agenda: Agenda, people: Sequence[Person]) -> Board:
    """The board after a round in which each seat has sent its post."""
    invitations = dict(board.invitations)
    # Answers go first: one is to the invitation as its guest saw it, and is lost if the host has changed that since.
    for seat, post in enumerate(posts):
        for id, answer in post.answers.items():
            invitations[id] = invitations[id]._replace(answers={**invitations[id].answers, seat: answer})
    for host, post in enumerate(posts):
        for key, event in post.events.items():
            _enter(invitations, (host, key), event, agenda, people)
    sent = [(host, key) for host, post in enumerate(posts) for key in post.events]
    offers = _new_offers(invitations, board.invitations, sent)
    closed = board.closed + 1
    for id, invitation in invitations.items():
        agreed = invitation.placement and all(answer == ACCEPTED for answer in invitation.answers.values())
        invitations[id] = invitation._replace(agreed=(invitation.agreed or closed) if agreed else 0)
    booked = _bookings(invitations, board.booked, agenda, people)
    arrived = tuple(_as_arrived(post, host, invitations) for host, post in enumerate(posts))
    return Board(closed, invitations, booked, (*board.posts, arrived), (*board.offers, *(host for host, _ in offers)))


def guests_of(event: Meeting, people: Sequence[Person]) -> list[int]:
    """The seats that an event is addressed to."""
    return [seat for seat, person in enumerate(people) if person in event.attendees]


def items_named(event: Meeting, agenda: Agenda) -> list[int]:
    """The meetings of the agenda whose titles stand in the event's title."""
    return named_in(event.title, [item.title for item in agenda.items])


def read_offer(event: Meeting, agenda: Agenda, people: Sequence[Person]) -> Placement | str:
    """The placement that an event offers, or the reason why it offers none."""
    items = items_named(event, agenda)
    rooms = named_in(event.location, [room.name for room in agenda.rooms])
    slot = agenda.slot_at(event.start)
    if len(items) != 1:
        return "its title should name exactly one of the meetings"
    wanted = [people[seat] for seat in agenda.items[items[0]].seats]
    if {event.organizer, *event.attendees} != {*wanted}:
        return f"its people should be exactly {' and '.join(person.name for person in wanted)}"
    if slot is None or event.end - event.start != HOUR or event.repeat:
        return "it should take one hour, once, from one of the start times of that week"
    if len(rooms) != 1:
        return f"its location should be {' or '.join(room.name for room in agenda.rooms)}"
    room = agenda.rooms[rooms[0]]
    if len(wanted) > room.size:
        return f"{room.name} is too small"
    return Placement(items[0], slot, rooms[0]) if slot in room.free else f"{room.name} is not free then"


def _enter(
    invitations: dict[EventId, Invitation], id: EventId, event: Meeting, agenda: Agenda, people: Sequence[Person]
) -> None:
    """Put a new or changed event among the invitations, if it is or was addressed to another seat."""
    old, guests = invitations.get(id), guests_of(event, people)
    if not (old or guests):
        return
    offer = read_offer(event, agenda, people)
    placement = offer if isinstance(offer, Placement) and not event.cancelled else None
    if old and _terms(old.event, old.placement) == _terms(event, placement):
        invitations[id] = old._replace(event=event)
    else:
        invitations[id] = Invitation(event, placement, dict.fromkeys(guests, UNANSWERED))


def _new_offers(
    invitations: dict[EventId, Invitation], earlier: Mapping[EventId, Invitation], sent: Sequence[EventId]
) -> list[EventId]:
    """The events just sent that make a new offer. Each cancels its host's older offers for the same meeting."""
    offers = []
    for id in reversed(sent):
        placement = invitations[id].placement if id in invitations else None
        if placement is None or (id in earlier and earlier[id].placement == placement):
            continue
        offers.append(id)
        for other, older in invitations.items():
            if other != id and other[0] == id[0] and older.placement and older.placement.item == placement.item:
                invitations[other] = older._replace(event=older.event._replace(cancelled=True), placement=None)
    return offers


def _as_arrived(post: Post, host: int, invitations: Mapping[EventId, Invitation]) -> Post:
    """The post with those of its events that are for other seats, as they stand now that older offers are cancelled."""
    return post._replace(
        events={key: invitations[host, key].event for key in post.events if (host, key) in invitations}
    )


def _terms(event: Meeting, placement: Placement | None) -> object:
    """What guests answer to. Their answers outlast a change of anything else, such as the description."""
    return placement or (event.start, event.end, event.location, sorted(event.attendees))


def _bookings(
    invitations: Mapping[EventId, Invitation],
    earlier: Mapping[EventId, Placement],
    agenda: Agenda,
    people: Sequence[Person],
) -> dict[EventId, Placement]:
    """Bookings that still have everyone's consent stay. The others follow by when they were agreed, and then by lot."""
    agreed = {id: one.placement for id, one in invitations.items() if one.agreed and one.placement}

    def priority(id: EventId) -> tuple[int, int]:
        return invitations[id].agreed, number(agenda.monday, people[id[0]].address, *agreed[id])

    booked = {id: placement for id, placement in earlier.items() if agreed.get(id) == placement}
    for id in sorted(agreed, key=priority):
        if not agenda.clash(agreed[id], booked.values()):
            booked[id] = agreed[id]
    return booked
