"""The particulars of one chore, and the records that it needs. Nothing here is given a hidden rule."""

from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import File, Mail, Meeting, Person
from past_env.core.streams import Stream
from past_env.families.background.times import working_day
from past_env.families.cast import Cast
from past_env.families.matters import EARLIER_THOUGHTS
from past_env.families.script import Planted
from past_env.language.chores import CHORES
from past_env.language.meanings import Meaning, Remark, Request
from past_env.language.phrasebook import say
from past_env.language.templates import Voice

# The background's recurring meetings keep clear of these starts, and of the hour after each.
_STARTS = tuple(round(hour * HOUR) for hour in (10, 10.5, 11, 13, 13.5, 14, 14.5, 15))
MOVED_LENGTH = 45


class Task(NamedTuple):
    """A chore for a scope. `topics` are those that rules settle, and `extras` go into the request."""

    chore: str
    scope: str
    topics: tuple[str, ...] = ()
    extras: tuple[Meaning, ...] = ()


class Job(NamedTuple):
    request: Request
    person: Person
    """Who wrote the mail, or is to be met."""
    gist: str
    """The sentence that only the right mail or document holds."""
    start: int
    """When the meeting is to be."""
    source: str = ""
    """The right mail's body, or the right document's path."""


class Props:
    """Makes a job, with the record that it acts on and a look-alike of that record."""

    def __init__(self, cast: Cast, day: int, stream: Stream, voice: Voice) -> None:
        self._cast, self._day, self._stream, self._voice = cast, day, stream, voice
        self._zone, self._user = cast.world.zone, cast.world.user

    def job(self, task: Task, matter: tuple[str, str], document: str) -> tuple[Job, Planted]:
        (title, gist), source = matter, CHORES[task.chore].source
        person, other = self._stream.some(self._cast.peers + self._cast.outsiders, 2)
        wall = self._slot()
        named = person.name if source == "mail" or task.chore == "book" else ""
        request = Request(task.chore, task.scope, title, named, wall if task.chore in ("book", "move") else None)
        job = Job(request, person, gist, clock.to_instant(wall, self._zone))
        planted = Planted(kept_free=wall // DAY)
        if source == "event":
            return job, planted._replace(calendar=self._meetings(job, other))
        if source == "file":
            path, _, files = self._documents(title, gist)
            return job._replace(source=path), planted._replace(files=files)
        if source != "mail":
            return job, planted
        right, wrong = gist, self._stream.pick(EARLIER_THOUGHTS)
        if task.chore == "book-asked":
            times = (wall, working_day(wall // DAY, 1) * DAY + self._stream.pick(_STARTS))
            proposals = [say(Remark("time", time), self._voice) for time in times]
            right, wrong = f"{right} {proposals[0]}", f"{wrong} {proposals[1]}"
        elif task.chore == "routine-asked":
            path, old_path, files = self._documents(document, gist)
            right = f"It is finished at last. {say(Remark('path', path), self._voice)}"
            wrong = f"{wrong} {say(Remark('path', old_path), self._voice)}"
            planted = planted._replace(files=files)
        mails = (self.mail(person, title, right), self.mail(other, title, wrong))
        return job._replace(source=mails[0].body), planted._replace(mail=mails)

    def lately(self) -> int:
        """A time on the last working day."""
        wall = working_day(self._day, -1) * DAY + self._stream.between(13 * 60, 18 * 60) * MINUTE
        return clock.to_instant(wall, self._zone)

    def mail(self, sender: Person, subject: str, text: str) -> Mail:
        body = f"Hi {self._user.first_name},\n\n{text}\n\n{sender.first_name}"
        return Mail(self.lately(), sender, (self._user,), subject, body, "", "inbox", True)

    def _slot(self) -> int:
        return working_day(self._day, self._stream.between(1, 4)) * DAY + self._stream.pick(_STARTS)

    def _documents(self, title: str, gist: str) -> tuple[str, str, tuple[tuple[str, File], ...]]:
        path, old_path = f"/Drafts/{title}.md", f"/Drafts/{title} (superseded).md"
        current = File(f"# {title}\n\n{gist}", self.lately(), self._user)
        old = File(f"# {title}\n\n{self._stream.pick(EARLIER_THOUGHTS)}", current.modified - 7 * DAY, self._user)
        return path, old_path, tuple(self._stream.shuffled([(path, current), (old_path, old)]))

    def _meetings(self, job: Job, other: Person) -> tuple[Meeting, ...]:
        def meeting(title: str, person: Person, days: int) -> Meeting:
            wall = working_day(clock.day_of(job.start, self._zone), days) * DAY + self._stream.pick(_STARTS)
            start = clock.to_instant(wall, self._zone)
            if job.request.chore in ("accept", "decline"):
                return Meeting(start, start + HOUR, title, person, (self._user,), response="not answered")
            return Meeting(start, start + MOVED_LENGTH * MINUTE, title, self._user, (person,))

        first, second = self._stream.shuffled((1, 2))
        return meeting(job.request.title, job.person, first), meeting(f"{job.request.title} debrief", other, second)
