"""A world file as the background of generated chains: its user and people join the cast, and its records the noise."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from past_env.core import clock
from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.core.state import State
from past_env.core.table import Table
from past_env.language.editions import Edition
from past_env.tasks.background import Background
from past_env.tasks.cast import Cast, draw_cast
from past_env.tasks.cast.names import FEWEST_NAMES, Pool
from past_env.tasks.filler_text import SUBJECTS, WORK_ITEMS
from past_env.tasks.fixtures import Fixtures
from past_env.worlds.archive import Archive
from past_env.worlds.loading import WorldFile, load_world

_TITLES = re.compile("|".join([*(title for title, _ in WORK_ITEMS), *(f"/Memos/{name}" for name in SUBJECTS)]), re.I)
"""A request that names one of these has to mean the record that was planted for it."""
_PARTS = ("officials", "peers", "contacts", "copies", "outsiders", "colleagues")

_LAST: list["ImportedBackground"] = []


class ImportedBackground:
    def __init__(self, loaded: WorldFile) -> None:
        self.loaded, self._world = loaded, loaded.spec.cast.world
        mail, calendar, files, chat, _ = loaded.archive.records
        self._files = tuple([file for file in files if not _TITLES.search(file[0])])
        events = tuple([event for event in calendar if not _TITLES.search(event.title)])
        self._archive = Archive(Fixtures(mail, events, (), chat))
        self._times = [sent.time for sent in mail] or [event.start for event in calendar]
        self._taken = {
            word for person in self._world.people.values() for word in re.findall(r"\w+", str(person).lower())
        }

    def cast(self, stream: Stream, names: Pool, size: float, edition: Edition) -> Cast:
        """The chain begins in the week after one of the file's mails, so that the dates in real text fit it."""
        free = tuple([name for name in names.last if self._taken.isdisjoint(map(str.lower, name))])
        cast = draw_cast(stream, names._replace(last=free) if len(free) >= FEWEST_NAMES else names, size, edition)
        user, zone, known, channels = self._world

        def moved(person: Person) -> Person:
            inside = person.domain == cast.world.user.domain
            return person._replace(address=f"{person.address.partition('@')[0]}@{user.domain}") if inside else person

        drawn = [moved(person) for person in cast.world.people.values() if person != cast.world.user]
        people = known | {person.address: person for person in drawn}
        day = clock.day_of(stream.pick(self._times), zone) + 7 if self._times else cast.monday
        world = self._world._replace(people=people, channels=tuple(dict.fromkeys((*cast.world.channels, *channels))))
        parts = {part: tuple(map(moved, getattr(cast, part))) for part in _PARTS}
        return cast._replace(world=world, monday=day - clock.weekday(day), **parts)  # type: ignore[arg-type]

    def behind(self, generated: Background) -> Background:
        return _Both(self, generated)

    def tables(self, generated: Background, now: int, fixtures: Fixtures) -> list[Table[Any]]:
        """A generated session's mail, calendar, files and chat, with the imported records among them."""
        real = self._archive.until(now)
        zone = self._world.zone
        events = tuple([event for event in real.calendar if clock.day_of(event.start, zone) != fixtures.kept_free])
        both = fixtures._replace(
            mail=real.mail + fixtures.mail, calendar=events + fixtures.calendar, chat=real.chat + fixtures.chat
        )
        mail, calendar, files, chat = generated.tables(now, both)
        return [mail, calendar, Table(dict(self._files) | files.rows), chat]


class _Both(NamedTuple):
    imported: ImportedBackground
    generated: Background

    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        return self.imported.tables(self.generated, now, fixtures)


def load_background(path: Path) -> ImportedBackground:
    """The last one is kept for as long as its file is unchanged, since a run makes an env for every chain."""
    loaded = load_world(path)
    if not _LAST or _LAST[0].loaded is not loaded:
        _LAST[:] = [ImportedBackground(loaded)]
    return _LAST[0]
