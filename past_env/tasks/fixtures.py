"""The details of one chore, and the records that are planted for it. Nothing here is given a hidden rule."""

from collections.abc import Sequence
from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.rng import Stream
from past_env.language.chores import CHORES
from past_env.language.meanings import Meaning, Request
from past_env.language.phrasebook import say
from past_env.tasks.cast import Cast
from past_env.tasks.times import working_day
from past_env.tasks.writer import Writer

# The background's recurring meetings keep clear of these starts, and of the hour after each.
_STARTS = tuple(round(hour * HOUR) for hour in (10, 10.5, 11, 13, 13.5, 14, 14.5, 15))


class Fixtures(NamedTuple):
    """The records that a session needs, apart from the background."""

    mail: tuple[Mail, ...] = ()
    calendar: tuple[Meeting, ...] = ()
    files: tuple[tuple[str, File], ...] = ()
    chat: tuple[Message, ...] = ()
    kept_free: int | None = None
    """A day on which the background leaves room for the meeting that is asked for."""
    about: str = ""
    """The title that the agent will search for. The background gives it to a few other records as well."""


class ChoreSpec(NamedTuple):
    """What a family says of a chore: which one it is, for which scope, and what its request adds."""

    chore: str
    scope: str
    topics: tuple[str, ...] = ()
    """The topics on which a rule gives the value. The request gives any other value that the chore needs."""
    extras: tuple[Meaning, ...] = ()
    """What else the request says."""
    case: str = ""
    """The traits of this case, in words, such as `urgent`."""
    person: Person | None = None
    """The other party, who is drawn if this is None."""


class ChoreDetails(NamedTuple):
    """What was drawn for one chore. Its records and its goal are both made from this."""

    request: Request
    person: Person
    """Who wrote the right mail, or is to be met."""
    other: Person
    """Who wrote the look-alike mail, or is in the look-alike meeting."""
    start: int
    """When the meeting is to be."""
    gist: str
    """The sentence that only the right mail or document holds."""
    rival: str
    """The sentence that only its look-alike holds."""
    document: str
    """The title of the document, where the request names a mail that points to one."""
    case: str
    source: str = ""
    """The right mail's body, or the right document's path."""
    rival_path: str = ""
    items: tuple[tuple[str, str], ...] = ()
    """In a batch, each client with the path of their file or the body of their mail."""
    choice: str = ""
    """Which of the chore's `choices` the request asks for."""


class FixtureFactory:
    """Draws a chore's details, and makes records that date from just before its session."""

    def __init__(self, cast: Cast, day: int, stream: Stream, unseen_wording: bool) -> None:
        self.stream = stream
        self.zone = cast.world.zone
        self.user = cast.world.user
        self._cast = cast
        self._day = day
        self._writer = Writer(cast, stream)
        self._text = cast.grammar["chores"]
        self._voice = self._writer.voice(unseen_wording)
        self._around: Sequence[str] = ("{text}",)
        """What a mail says around its text."""

    def details(self, task: ChoreSpec, work_item: tuple[str, str], document: str) -> ChoreDetails:
        title, gist = work_item
        chore = CHORES[task.chore]
        others = self.stream.some([p for p in self._cast.peers + self._cast.outsiders if p != task.person], 2)
        person = task.person or others[1]
        wall = self.slot(self._day, self.stream.between(1, 4))
        named = person.name if chore.names_person else ""
        request = Request(task.chore, task.scope, title, named, wall if chore.names_time else None)
        start = clock.to_instant(wall, self.zone)
        rival = self.stream.pick(self._text["look_alikes"])
        self._around = self._text.get("mails", {}).get(task.chore, self._around)
        document = self._writer.write(self._text["document_names"], title=document)
        choice = self.stream.pick(chore.choices) if chore.choices and self._cast.edition.strict_goals else ""
        return ChoreDetails(request, person, others[0], start, gist, rival, document, task.case, choice=choice)

    def say(self, meaning: Meaning) -> str:
        return say(meaning, self._voice)

    def finished(self) -> str:
        """The sentence with which someone hands in a document."""
        return self._writer.write(self._text["finished"])

    def slot(self, day: int, days_later: int) -> int:
        """A wall time at which a meeting can start, so many working days after a day."""
        return working_day(day, days_later) * DAY + self.stream.pick(_STARTS)

    def lately(self) -> int:
        """An instant on the working day before the session."""
        wall = working_day(self._day, -1) * DAY + self.stream.between(13 * 60, 18 * 60) * MINUTE
        return clock.to_instant(wall, self.zone)

    def mail(self, sender: Person, subject: str, text: str) -> Mail:
        body = self._writer.letter(sender, self._writer.write(self._around, sender, text=text))
        return Mail(self.lately(), sender, (self.user,), subject, body, "", "inbox", True)

    def documents(self, title: str, details: ChoreDetails) -> tuple[str, str, tuple[tuple[str, File], ...]]:
        """The path of the right document, the path of its superseded version, and both files."""
        path = f"/Drafts/{title}.md"
        old_path = f"/Drafts/{title} (superseded).md"
        current = File(self._document(title, details.gist), self.lately(), self.user)
        old = File(self._document(title, details.rival), current.modified - 7 * DAY, self.user)
        return path, old_path, tuple(self.stream.shuffled([(path, current), (old_path, old)]))

    def _document(self, title: str, text: str) -> str:
        return self._writer.write(self._text["documents"], title=title, text=text)

    def events(self, details: ChoreDetails) -> list[tuple[str, Person, int]]:
        """The title, the other party and the start of the right event and of its look-alike."""
        day = clock.day_of(details.start, self.zone)
        right, wrong = (clock.to_instant(self.slot(day, later), self.zone) for later in self.stream.shuffled((1, 2)))
        title = details.request.title
        return [(title, details.person, right), (f"{title} debrief", details.other, wrong)]
