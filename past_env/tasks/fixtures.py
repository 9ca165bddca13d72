"""The particulars of one chore, and the records that it needs. Nothing here is given a hidden rule."""

from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.rng import Stream
from past_env.language.chores import CHORES
from past_env.language.meanings import Meaning, Remark, Request
from past_env.language.phrasebook import say
from past_env.language.templates import Voice
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.cast import Cast
from past_env.tasks.filler_text import EARLIER_THOUGHTS
from past_env.tasks.times import working_day

# The background's recurring meetings keep clear of these starts, and of the hour after each.
_STARTS = tuple(round(hour * HOUR) for hour in (10, 10.5, 11, 13, 13.5, 14, 14.5, 15))
_PROPOSALS = {"book-asked": "time", "rollout-asked": "slot"}
TIMED = ("book", "move", "rollout", "rollout-with")
"""The chores whose request names a time."""
MOVED_LENGTH = 45


class Fixtures(NamedTuple):
    """The records that a session's story needs, apart from the background."""

    mail: tuple[Mail, ...] = ()
    calendar: tuple[Meeting, ...] = ()
    files: tuple[tuple[str, File], ...] = ()
    chat: tuple[Message, ...] = ()
    kept_free: int | None = None
    """A day on which the background leaves room for the meeting that is asked for."""


class ChoreSpec(NamedTuple):
    """A chore for a scope."""

    chore: str
    scope: str
    topics: tuple[str, ...] = ()
    """Those that rules settle."""
    extras: tuple[Meaning, ...] = ()
    """What else the request says."""
    case: str = ""
    """Its traits. They are told in the request, or for `routine-asked` in the mail."""
    person: Person | None = None


class ChoreDetails(NamedTuple):
    request: Request
    person: Person
    """Who wrote the mail, or is to be met."""
    gist: str
    """The sentence that only the right mail or document holds."""
    start: int
    """When the meeting is to be."""
    source: str = ""
    """The right mail's body, or the right document's path."""
    rival: str = ""
    """What only the look-alike of that mail or document holds."""
    rival_path: str = ""
    items: tuple[tuple[str, str], ...] = ()
    """In a batch, each client with the path of their file or the body of their mail."""


class FixtureFactory:
    """Makes a job, with the record that it acts on and a look-alike of that record."""

    def __init__(self, cast: Cast, day: int, stream: Stream, voice: Voice) -> None:
        self._cast, self._day, self._stream, self._voice = cast, day, stream, voice
        self._zone, self._user = cast.world.zone, cast.world.user

    def details_of(self, task: ChoreSpec, work_item: tuple[str, str], document: str) -> tuple[ChoreDetails, Fixtures]:
        (title, gist), chore = work_item, CHORES[task.chore]
        others = self._stream.some([p for p in self._cast.peers + self._cast.outsiders if p != task.person], 2)
        person, wall = task.person or others.pop(), self._slot()
        named = (
            person.name
            if (chore.source == "mail" and not chore.batch) or task.chore in ("book", "rollout-with")
            else ""
        )
        request = Request(task.chore, task.scope, title, named, wall if task.chore in TIMED else None)
        details = ChoreDetails(
            request, person, gist, clock.to_instant(wall, self._zone), rival=self._stream.pick(EARLIER_THOUGHTS)
        )
        fixtures = Fixtures(kept_free=wall // DAY)
        if chore.batch:
            return self._batch(details, chore.source)
        if chore.source == "event":
            return details, fixtures._replace(calendar=self._meetings(details, others[0]))
        if chore.source == "file":
            path, old_path, files = self._documents(title, details)
            return details._replace(source=path, rival_path=old_path), fixtures._replace(files=files)
        if chore.source != "mail":
            return details, fixtures
        right, wrong = gist, details.rival
        if task.chore in _PROPOSALS:
            times = (wall, working_day(wall // DAY, 1) * DAY + self._stream.pick(_STARTS))
            proposals = [say(Remark(_PROPOSALS[task.chore], time), self._voice) for time in times]
            right, wrong = f"{right} {proposals[0]}", f"{wrong} {proposals[1]}"
        elif task.chore == "routine-asked":
            path, old_path, files = self._documents(document, details)
            right = f"It is finished at last. {say(Remark('path', path), self._voice)}"
            wrong = f"{wrong} {say(Remark('path', old_path), self._voice)}"
            right += f" {say(Remark('case', task.case), self._voice)}" if task.case else ""
            fixtures = fixtures._replace(files=files)
        mails = (self.mail(person, title, right), self.mail(others[0], title, wrong))
        if task.chore == "refile":
            mails = (mails[0]._replace(folder="archive", unread=False), mails[1])
        return details._replace(source=mails[0].body), fixtures._replace(mail=mails)

    def lately(self) -> int:
        """A time on the last working day."""
        wall = working_day(self._day, -1) * DAY + self._stream.between(13 * 60, 18 * 60) * MINUTE
        return clock.to_instant(wall, self._zone)

    def mail(self, sender: Person, subject: str, text: str) -> Mail:
        body = f"Hi {self._user.first_name},\n\n{text}\n\n{sender.first_name}"
        return Mail(self.lately(), sender, (self._user,), subject, body, "", "inbox", True)

    def _slot(self) -> int:
        return working_day(self._day, self._stream.between(1, 4)) * DAY + self._stream.pick(_STARTS)

    def _documents(self, title: str, details: ChoreDetails) -> tuple[str, str, tuple[tuple[str, File], ...]]:
        path, old_path = f"/Drafts/{title}.md", f"/Drafts/{title} (superseded).md"
        current = File(f"# {title}\n\n{details.gist}", self.lately(), self._user)
        old = File(f"# {title}\n\n{details.rival}", current.modified - 7 * DAY, self._user)
        return path, old_path, tuple(self._stream.shuffled([(path, current), (old_path, old)]))

    def _batch(self, details: ChoreDetails, source: str) -> tuple[ChoreDetails, Fixtures]:
        items, mails, files = [], [], []
        for client in self._stream.shuffled(CLIENTS):
            title, text = f"{details.request.title} - {client}", f"Statement for {client}. {details.gist}"
            if source == "mail":
                mails.append(self.mail(details.person, title, text))
            else:
                files.append((f"/Batches/{title}.md", File(text, self.lately(), self._user)))
            items.append((client, mails[-1].body if mails else files[-1][0]))
        return details._replace(items=tuple(items)), Fixtures(tuple(mails), files=tuple(files))

    def _meetings(self, details: ChoreDetails, other: Person) -> tuple[Meeting, ...]:
        def meeting(title: str, person: Person, days: int) -> Meeting:
            wall = working_day(clock.day_of(details.start, self._zone), days) * DAY + self._stream.pick(_STARTS)
            start = clock.to_instant(wall, self._zone)
            if details.request.chore in ("accept", "decline"):
                return Meeting(start, start + HOUR, title, person, (self._user,), response="not answered")
            return Meeting(start, start + MOVED_LENGTH * MINUTE, title, self._user, (person,))

        first, second = self._stream.shuffled((1, 2))
        return meeting(details.request.title, details.person, first), meeting(
            f"{details.request.title} debrief", other, second
        )
