"""A world file as a background: of generated chains, whose cast its people join, or of another world file."""

import re
from bisect import bisect_left
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from past_env.core import clock
from past_env.core.lazy import lazy
from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.core.state import State
from past_env.core.table import Table
from past_env.language.editions import Edition
from past_env.language.grammar import load_grammar
from past_env.tasks.background import Background
from past_env.tasks.cast import Cast, draw_cast
from past_env.tasks.cast.names import FEWEST_NAMES, Pool
from past_env.tasks.fixtures import Fixtures
from past_env.worlds.archive import Archive
from past_env.worlds.loading import WorldFile, load_world

_PARTS = ("officials", "peers", "contacts", "copies", "outsiders", "colleagues")
_PREFIXES = re.compile(r"^(?:(?:re|fwd?|aw|wg):\s*)+", re.IGNORECASE)
_TITLE = re.compile(r"(?=.{8,36}$)[^\W_]+(?:[,:]?[ '-][^\W_]+)+")
"""A subject that can stand in a request, and be the name of a file."""
_MOST_TITLES = 24

_LAST: list["ImportedBackground"] = []


class ImportedBackground:
    """The people and records of a world file, as `build_chain` takes them."""

    def __init__(self, loaded: WorldFile) -> None:
        self.loaded = loaded
        self._world = loaded.spec.cast.world
        self._records = loaded.archive.records
        self._times = [sent.time for sent in self._records.mail] or [event.start for event in self._records.calendar]
        self._taken = {
            word for person in self._world.people.values() for word in re.findall(r"\w+", str(person).lower())
        }
        self._archives: dict[str, Archive] = {}

    def cast(self, stream: Stream, names: Pool, size: float, edition: Edition) -> Cast:
        """The chain begins in the week after one of the file's mails, so that the dates in real text fit it."""
        free = tuple([name for name in names.last if self._taken.isdisjoint(map(str.lower, name))])
        cast = draw_cast(stream, names._replace(last=free) if len(free) >= FEWEST_NAMES else names, size, edition)
        user, zone, known, channels, _ = self._world

        def moved(person: Person) -> Person:
            inside = person.domain == cast.world.user.domain
            return person._replace(address=f"{person.address.partition('@')[0]}@{user.domain}") if inside else person

        drawn = [moved(person) for person in cast.world.people.values() if person != cast.world.user]
        people = known | {person.address: person for person in drawn}
        day = clock.day_of(stream.pick(self._times), zone) + 7 if self._times else cast.monday
        monday = day - clock.weekday(day)
        world = self._world._replace(people=people, channels=tuple(dict.fromkeys((*cast.world.channels, *channels))))
        titles = self._titles_before(clock.to_instant(monday * clock.DAY, zone)) if edition.real_titles else ()
        parts = {part: tuple(map(moved, getattr(cast, part))) for part in _PARTS}
        return cast._replace(world=world, monday=monday, real_titles=titles, **parts)  # type: ignore[arg-type]

    def behind(self, generated: Background, cast: Cast) -> Background:
        if (folder := cast.edition.grammar) not in self._archives:
            self._archives[folder] = Archive(self._without_titles_of(folder))
        return _Both(self._archives[folder], self._world.zone, generated)

    def _without_titles_of(self, grammar: str) -> Fixtures:
        """A request that names a file or an event has to mean the one that was planted for it."""
        data = load_grammar(grammar)["chores"]
        memos = [f"/Memos/{subject}" for subjects in data["subjects"].values() for subject in subjects]
        titles = re.compile("|".join(map(re.escape, [*(title for title, _ in data["work_items"]), *memos])), re.I)
        return self._records._replace(
            calendar=tuple([event for event in self._records.calendar if not titles.search(event.title)]),
            files=tuple([file for file in self._records.files if not titles.search(file[0])]),
        )

    def _titles_before(self, instant: int) -> tuple[str, ...]:
        """The latest different subjects. A search for one finds the real mail beside the planted one."""
        titles: dict[str, str] = {}
        for place in reversed(range(bisect_left(self._subjects, (instant,)))):
            title = self._subjects[place][1]
            titles.setdefault(title.casefold(), title)
            if len(titles) == _MOST_TITLES:
                break
        return tuple(titles.values())

    @lazy
    def _subjects(self) -> list[tuple[int, str]]:
        """The time and subject of each mail whose subject can be a title, and is not that of a real file or event."""
        mail, calendar, files, *_ = self._records
        names = {event.title.casefold() for event in calendar} | {PurePosixPath(p).stem.casefold() for p, _ in files}
        subjects = [(sent.time, _PREFIXES.sub("", sent.subject)) for sent in mail]
        return [(time, title) for time, title in subjects if _TITLE.fullmatch(title) and title.casefold() not in names]


class _Both(NamedTuple):
    """A generated background with the imported records among its own."""

    imported: Archive
    zone: str
    generated: Background

    def tables(self, now: int, fixtures: Fixtures, before: tuple[int, State] | None = None) -> list[Table[Any]]:
        real = self.imported.until(now)
        events = tuple([event for event in real.calendar if clock.day_of(event.start, self.zone) != fixtures.kept_free])
        both = fixtures._replace(
            mail=real.mail + fixtures.mail, calendar=events + fixtures.calendar, chat=real.chat + fixtures.chat
        )
        mail, calendar, files, chat = self.generated.tables(now, both)
        return [mail, calendar, Table(dict(real.files) | files.rows), chat]


def load_background(path: Path) -> ImportedBackground:
    """The last one is kept for as long as its file is unchanged, since a run makes an env for every chain."""
    loaded = load_world(path)
    if not _LAST or _LAST[0].loaded is not loaded:
        _LAST[:] = [ImportedBackground(loaded)]
    return _LAST[0]
