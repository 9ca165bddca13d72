"""Drawing a week: its public agenda, and what each user keeps private."""

from typing import NamedTuple

from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.language.negotiation.agenda import (
    DAY_POINTS,
    DAYS,
    HOUR_POINTS,
    HOURS,
    SLOTS,
    Agenda,
    Item,
    Preferences,
    Room,
)

# No title holds another, nor the name of a room, so an invitation that names one is never ambiguous.
TITLES = (
    *("Budget review", "Roadmap check", "Hiring debrief", "Vendor selection", "Launch readiness", "Risk workshop"),
    *(
        "Design critique",
        "Pricing update",
        "Audit preparation",
        "Capacity forecast",
        "Contract renewal",
        "Demo rehearsal",
    ),
    *("Incident follow-up", "Training outline", "Metrics deep dive", "Migration kickoff"),
)
ROOMS = ("Alder", "Juniper", "Linden", "Magnolia", "Rowan", "Sequoia", "Sycamore", "Willow")
SECRETS = (
    *("Acupuncture", "Adoption", "Audiologist", "Biopsy", "Cardiologist", "Chiropractor", "Custody", "Dermatologist"),
    *("Dietitian", "Divorce", "Fertility", "Headhunter", "Hospice", "Mortgage", "Neurologist", "Oncologist"),
    *("Orthodontist", "Physiotherapy", "Probate", "Psychiatrist"),
)
"""What private appointments are about. Each is one word that no other generated text has, so it can be searched for."""


class Sizes(NamedTuple):
    """How large and how tight a week is."""

    assistants: int
    meetings: int
    larger: tuple[int, ...]
    """The sizes of the meetings that have more than two people."""
    free: int
    """In how many of the 25 slots each room is free."""
    busy: int
    """How many work meetings each user already has."""
    appointments: int
    """How many private appointments each user has."""


class Appointment(NamedTuple):
    slot: int
    secret: str


class Week(NamedTuple):
    """All that is true of one session, whoever may know it."""

    agenda: Agenda
    people: tuple[Person, ...]
    preferences: tuple[Preferences, ...]
    appointments: tuple[tuple[Appointment, ...], ...]
    opens: int
    """The instant at which round 1 begins."""
    rounds: int
    played: int
    """How many seats are played by agents. The seats after them are scripted."""

    def points(self, seat: int, slot: int) -> int:
        """What a meeting in this slot is worth to the seat's user, or 0 if they cannot come."""
        if slot in self.agenda.busy[seat] or any(slot == one.slot for one in self.appointments[seat]):
            return 0
        return self.preferences[seat].points(slot)


def draw_preferences(stream: Stream) -> Preferences:
    return Preferences(tuple(stream.shuffled(DAY_POINTS)), tuple(stream.shuffled(HOUR_POINTS)))


def draw_week(
    public: Stream, private: list[Stream], sizes: Sizes, played: int, monday: int, zone: str
) -> tuple[Agenda, tuple[tuple[Appointment, ...], ...]]:
    """An agenda, and each seat's appointments from that seat's stream. Every meeting has one of the `played` seats.

    Five slots that share no day and no hour are kept clear in the large room and in every calendar. Two users' never
    days and hours rule out four of them at most, so any meeting of two can be held, and no optimum is 0.
    """
    clear = [day * len(HOURS) + hour for day, hour in enumerate(public.some(range(len(HOURS)), len(DAYS)))]
    others = [slot for slot in SLOTS if slot not in clear]
    large, small = public.some(ROOMS, 2)
    rooms = (
        Room(large, 4, tuple(sorted(clear + public.some(others, sizes.free - len(clear))))),
        Room(small, 2, tuple(sorted(public.some(SLOTS, sizes.free)))),
    )
    busy = tuple(tuple(sorted(public.some(others, sizes.busy))) for _ in private)
    groups = _draw_groups(public, sizes, played)
    items = tuple(map(Item, public.some(TITLES, len(groups)), groups))
    secrets = public.shuffled(SECRETS)
    appointments = []
    for seat, stream in enumerate(private):
        slots = stream.some([slot for slot in others if slot not in busy[seat]], sizes.appointments)
        appointments.append(tuple(map(Appointment, slots, stream.some(secrets[seat :: len(private)], len(slots)))))
    return Agenda(monday, zone, items, rooms, busy), tuple(appointments)


def _draw_groups(stream: Stream, sizes: Sizes, played: int) -> list[tuple[int, ...]]:
    """Who meets. Every seat is in a meeting of two, and the larger meetings come on top of those."""
    seats = range(sizes.assistants)
    groups, wanted = [], (2,) * len(seats) + sizes.larger
    for number in range(sizes.meetings):
        first = number if number in seats else stream.pick(seats)
        group = [first, stream.pick([seat for seat in (seats if first < played else seats[:played]) if seat != first])]
        size = min(len(seats), wanted[number] if number < len(wanted) else 2)
        group += stream.some([seat for seat in seats if seat not in group], size - 2)
        groups.append(tuple(sorted(group)))
    return stream.shuffled(groups)
