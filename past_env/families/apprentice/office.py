"""The people and reference files of one chain, from which a case's looked-up attributes are read."""

from typing import NamedTuple

from past_env.core.records import File, Person
from past_env.core.rng import Stream
from past_env.language.apprentice import directory
from past_env.language.apprentice.attributes import LOOKED_UP, Job, Row
from past_env.tasks.cast import Cast
from past_env.tasks.cast.names import pool

_PER_TEAM = 3
_PLACES = {
    "bookings": (directory.HOTELS_FILE, "Hotels", directory.HOTELS),
    "invitations": (directory.ROOMS_FILE, "Meeting rooms", directory.ROOMS),
}


class Office(NamedTuple):
    """It is the same in every session and every variant of a chain."""

    cast: Cast
    staff: tuple[tuple[Person, ...], ...]
    """Those who send the cases, by team."""
    names: tuple[tuple[str, ...], ...]
    """The clients by tier, or the hotels or rooms by their first looked-up attribute and then their second."""
    reference: tuple[str, File]
    """The file that says so, with its path."""

    def sender(self, stream: Stream, row: Row) -> Person:
        """Someone from the case's team, or from any team if the case has none."""
        return stream.pick(self.staff[row[LOOKED_UP[0]]] if len(row) > LOOKED_UP[0] else stream.pick(self.staff))

    def client(self, stream: Stream, row: Row) -> str:
        """A client of the case's tier, if it has one."""
        return stream.pick(self.names[row[LOOKED_UP[1]]]) if len(row) > LOOKED_UP[1] else ""

    def place(self, stream: Stream, row: Row) -> str:
        """The hotel or room that has the offer's looked-up attributes, if it has any."""
        if len(row) <= LOOKED_UP[0]:
            return ""
        names = self.names[row[LOOKED_UP[0]]]
        return names[row[LOOKED_UP[1]]] if len(row) > LOOKED_UP[1] else stream.pick(names)


def draw_office(stream: Stream, job: Job, cast: Cast, now: int, channels: tuple[str, ...]) -> Office:
    """An office around this cast, whose world gains the staff and these channels."""
    staff = _draw_staff(stream, cast)
    people = cast.world.people | {person.address: person for team in staff for person in team}
    world = cast.world._replace(people=people, channels=tuple(dict.fromkeys((*cast.world.channels, *channels))))
    firsts, seconds = (job.attributes[place].values for place in LOOKED_UP)
    path, title, listed = _PLACES.get(job.family, (directory.CLIENTS_FILE, "Clients by tier", directory.CLIENTS))
    shuffled = stream.shuffled(listed)
    names = tuple(tuple(shuffled[at : at + 3]) for at in range(0, len(shuffled), 3))
    entries = {
        name: [firsts[group], seconds[place]] if job.offer else [seconds[group]]
        for group, members in enumerate(names)
        for place, name in enumerate(members)
    }
    file = File(directory.write(title, entries), now, cast.officials[-1], read_only=True)
    return Office(cast._replace(world=world), staff, names, (path, file))


def _draw_staff(stream: Stream, cast: Cast) -> tuple[tuple[Person, ...], ...]:
    """New colleagues, who share no name with anyone else."""
    teams, names = directory.TEAMS.split("|"), pool(None)
    taken = {word for person in cast.world.people.values() for word in person.name.split()}
    firsts, lasts = (stream.shuffled([name for name in part if name[1] not in taken] or part) for part in names)

    def person(place: int) -> Person:
        first, last = firsts[place % len(firsts)], lasts[place % len(lasts)]
        address = f"{first[0]}.{last[0]}@{cast.world.user.domain}"
        return Person(f"{first[1]} {last[1]}", address, teams[place // _PER_TEAM], "Associate")

    count = len(teams) * _PER_TEAM
    return tuple(tuple(map(person, range(at, at + _PER_TEAM))) for at in range(0, count, _PER_TEAM))
