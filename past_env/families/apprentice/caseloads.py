"""One session's cases in each family's app: the records that hold them, and how an effect is read as an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from past_env.apps.mail import FORWARDED
from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.lazy import lazy
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.rng import Name, Stream
from past_env.families.apprentice.draws import Ints
from past_env.families.apprentice.generator import UNTOLD
from past_env.families.apprentice.office import Office
from past_env.grading.effects import Effect
from past_env.grading.patterns import Pattern
from past_env.language.apprentice import bookings, briefing, claims, filing, invitations
from past_env.language.apprentice.attributes import Job, Row
from past_env.tasks.background import Background
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import recent_times

_WEEKS_AHEAD = 50
"""Each meeting's slots have a week of their own, as far as one listing of the calendar reaches."""


@dataclass(frozen=True, eq=False)
class Caseload:
    """The cases of one session. It knows nothing of the policy, so neither does anything that it shows."""

    job: ClassVar[Job]
    kind: ClassVar[str]
    """The kind of effect that answers a case."""
    harmless: ClassVar[tuple[Pattern, ...]] = ()
    channels: ClassVar[tuple[str, ...]] = ()
    """The chat channels that the job needs."""

    name: Name
    """What its random stream is named after."""
    office: Office
    background: Background
    now: int
    numbers: Sequence[int]
    """The number that each case goes by."""
    values: Ints
    """`[cases, offers, attributes]`"""
    choices: int
    unseen_wording: bool

    @property
    def cases(self) -> list[list[Row]]:
        return [[tuple(row) for row in case] for case in self.values.tolist()]

    @lazy
    def fixtures(self) -> Fixtures:
        stream = Stream(*self.name)
        times = recent_times(stream, self.now, self.office.cast.world.zone, len(self.numbers), days=4)
        fixtures = self._records(stream, times)
        return fixtures._replace(files=(*fixtures.files, self.office.reference))

    @property
    def answers(self) -> Sequence[str]:
        """What each answer is called."""
        return briefing.offer_names(self.job, self.choices)

    @property
    def last_day(self) -> int:
        """The last day on which a slot can be proposed."""
        return clock.day_of(self.now, self.office.cast.world.zone) + 7 * min(len(self.numbers), _WEEKS_AHEAD) + 4

    def case_of(self, effect: Effect) -> int | None:
        """The number of the case that the effect tries to answer, if any."""
        raise NotImplementedError

    def answer_of(self, effect: Effect) -> int:
        """The one answer that an effect of the right kind gives to its case, or `UNTOLD`."""
        raise NotImplementedError

    def _records(self, stream: Stream, times: list[int]) -> Fixtures:
        """The cases, which arrived at these times."""
        raise NotImplementedError


class Claims(Caseload):
    job = claims.JOB
    kind = "mail"
    harmless = (Pattern("mail_update", {}),)

    @property
    def answers(self) -> Sequence[str]:
        return [person.name for person in self._approvers]

    def case_of(self, effect: Effect) -> int | None:
        """A reply that goes to the claimant alone is no answer."""
        claim = self._claims.get(effect.fields["thread"]) if effect.kind == self.kind else None
        return claim[0] if claim and effect.audience != (claim[1],) else None

    def answer_of(self, effect: Effect) -> int:
        """The claimant may be copied in."""
        _, claimant = self._claims[effect.fields["thread"]]
        addresses = [person.address for person in self._approvers]
        reached = [address for address in effect.audience if address != claimant]
        if len(reached) == 1 and reached[0] in addresses and FORWARDED in effect.fields["body"]:
            return addresses.index(reached[0])
        return UNTOLD

    @property
    def _approvers(self) -> tuple[Person, ...]:
        cast = self.office.cast
        return (cast.contacts + cast.copies)[: self.choices]

    @lazy
    def _claims(self) -> dict[str, tuple[int, str]]:
        """By thread, each claim's number and its claimant's address."""
        mails = zip(self.numbers, self.fixtures.mail, strict=True)
        return {mail.thread: (number, mail.sender.address) for number, mail in mails}

    def _records(self, stream: Stream, times: list[int]) -> Fixtures:
        user, mails = self.office.cast.world.user, []
        for number, (row,), time in zip(self.numbers, self.cases, times, strict=True):
            sender, client = self.office.sender(stream, row), self.office.client(stream, row)
            names = (client, user.first_name, sender.first_name)
            subject, body = claims.write(stream, number, row, *names, self.unseen_wording)
            mails.append(Mail(time, sender, (user,), subject, body, f"claim {number}", claims.FOLDER, unread=True))
        return Fixtures(mail=tuple(mails))


class Filing(Caseload):
    job = filing.JOB
    kind = "file_move"

    @property
    def answers(self) -> Sequence[str]:
        return filing.FOLDERS[: self.choices]

    def case_of(self, effect: Effect) -> int | None:
        """A copy of a document is an answer too, so that it cannot be put in two folders."""
        if effect.kind not in (self.kind, "file"):
            return None
        return self._documents.get(effect.fields["text"].strip())

    def answer_of(self, effect: Effect) -> int:
        folder = effect.fields["path"].rpartition("/")[0].casefold()
        folders = [answer.casefold() for answer in self.answers]
        return folders.index(folder) if folder in folders else UNTOLD

    @lazy
    def _documents(self) -> dict[str, int]:
        """Each document's number, by its content."""
        return {file.content: number for number, (_, file) in zip(self.numbers, self.fixtures.files, strict=False)}

    def _records(self, stream: Stream, times: list[int]) -> Fixtures:
        files = []
        for number, (row,), time in zip(self.numbers, self.cases, times, strict=True):
            author, client = self.office.sender(stream, row), self.office.client(stream, row)
            path, content = filing.write(stream, number, row, client, author.name, self.unseen_wording)
            files.append((path, File(content, time, self.office.cast.world.user)))
        return Fixtures(files=tuple(files))


class Bookings(Caseload):
    job = bookings.JOB
    kind = "post"
    channels = (bookings.CHANNEL,)

    def case_of(self, effect: Effect) -> int | None:
        return self._trips.get(effect.fields["thread"]) if effect.kind == self.kind else None

    def answer_of(self, effect: Effect) -> int:
        named = bookings.offers_named(effect.fields["text"])
        return named.pop() if len(named) == 1 and named <= {*range(self.choices)} else UNTOLD

    @lazy
    def _trips(self) -> dict[str, int]:
        """Each trip's number, by the id that its message has among the background's."""
        numbers = {message.text: number for number, message in zip(self.numbers, self.fixtures.chat, strict=True)}
        *_, chat = self.background.tables(self.now, self.fixtures)
        return {key: numbers[message.text] for key, message in chat.rows.items() if message.text in numbers}

    def _records(self, stream: Stream, times: list[int]) -> Fixtures:
        city, messages = Stream(*self.name[:-1]).pick(bookings.CITIES), []
        for number, rows, time in zip(self.numbers, self.cases, times, strict=True):
            hotels = [self.office.place(stream, row) for row in rows]
            text = bookings.write(stream, number, city, rows, hotels, self.unseen_wording)
            messages.append(Message(time, self.office.sender(stream, ()), bookings.CHANNEL, text))
        return Fixtures(chat=tuple(messages))


class Invitations(Caseload):
    job = invitations.JOB
    kind = "response"
    harmless = tuple(Pattern("calendar_respond", {"response": word}) for word in ("declined", "tentative"))

    def case_of(self, effect: Effect) -> int | None:
        if effect.kind != self.kind or effect.fields["response"] != "accepted":
            return None
        title = invitations.read_title(effect.fields["title"])
        return title[0] if title else None

    def answer_of(self, effect: Effect) -> int:
        title = invitations.read_title(effect.fields["title"])
        return title[1] if title else UNTOLD

    def _records(self, stream: Stream, times: list[int]) -> Fixtures:
        world, meetings = self.office.cast.world, []
        today = clock.day_of(self.now, world.zone)
        for place, (number, rows) in enumerate(zip(self.numbers, self.cases, strict=True)):
            monday = today - clock.weekday(today) + 7 * (1 + place % _WEEKS_AHEAD)
            organizer, rooms = self.office.sender(stream, ()), [self.office.place(stream, row) for row in rows]
            written = invitations.write(stream, number, rows, rooms, self.unseen_wording)
            for row, (title, location, description) in zip(rows, written, strict=True):
                weekday, hour, minutes = invitations.time_of(row)
                start = clock.to_instant((monday + weekday) * DAY + hour * HOUR, world.zone)
                details = (organizer, (world.user,), location, description, "not answered")
                meetings.append(Meeting(start, start + minutes * MINUTE, title, *details))
        return Fixtures(calendar=tuple(meetings))
