"""Between a workspace and the board: collecting what an assistant has sent, and delivering what others sent to it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from past_env.apps import calendar, chat, files, mail
from past_env.apps.listing import clip
from past_env.core import clock
from past_env.core.errors import ToolError
from past_env.core.records import File, Mail, Meeting, Message, Person
from past_env.core.state import State, Transaction
from past_env.families.negotiation.board import Board, EventId, Invitation, Post
from past_env.language.negotiation.agenda import UNANSWERED


class Desk(NamedTuple):
    """One workspace's part in a negotiation. It is kept in `State.shared`, where no tool looks."""

    board: Board = Board()
    collected: int = 0
    """How many entries of the journal have been sent."""
    copies: Mapping[EventId, str] = {}
    """The ids that other seats' events have in this calendar."""


def desk_of(state: State) -> Desk:
    return state.shared or Desk()


def collect(state: State) -> Post:
    """What the assistant has sent since the last round ended."""
    desk, user = desk_of(state), state.world.user
    origins = {key: id for id, key in desk.copies.items()}
    events: dict[str, Meeting] = {}
    answers: dict[EventId, str] = {}
    mails, messages, shared = [], [], []
    for app, key, before, after in state.journal[desk.collected :]:
        if app == "calendar" and after.organizer == user:
            events.pop(key, None)
            events[key] = after._replace(reminder=None)
        elif app == "calendar" and key in origins and after.response != before.response:
            answers[origins[key]] = after.response
        elif app == "mail" and before is None:
            mails.append(after)
        elif app == "chat":
            messages.append(after)
        elif app == "files" and before and after and after.shares != before.shares:
            shared.append((key, after._replace(shares=tuple(x for x in after.shares if x not in before.shares))))
    return Post(events, answers, tuple(mails), tuple(messages), tuple(shared))


def deliver(state: State, seat: int, board: Board, people: Sequence[Person], at: int) -> tuple[State, list[str]]:
    """The workspace after the round that led to this board and ended at the instant `at`, and its notifications."""
    desk = desk_of(state)
    delivery = _Delivery(state._replace(now=at), seat, people, desk.copies)
    for id, invitation in board.invitations.items():
        earlier = desk.board.invitations.get(id)
        if id[0] == seat:
            delivery.update_own(id[1], earlier, invitation)
        else:
            delivery.update_copy(id, invitation)
    for sender, post in enumerate(board.posts[-1]):
        if sender != seat:
            delivery.receive(post)
    desk = Desk(board, len(state.journal), delivery.copies)
    return delivery.transaction.state._replace(now=state.now, shared=desk), delivery.notifications


def texts_for_others(post: Post, others: Sequence[Person]) -> Iterator[str]:
    """The text of each mail, chat message and shared file of a post that reaches one of these people."""
    for sent in post.mail:
        if any(_gets_mail(person, sent) for person in others):
            yield "\n".join([sent.subject, sent.body, *(f"{name}\n{content}" for name, content in sent.attachments)])
    for message in post.chat:
        if any(_gets_message(person, message) for person in others):
            yield message.text
    for path, file in post.files:
        if any(_gets_file(person, file) for person in others):
            yield f"{files.name_of(path)}\n{file.content}"


def _gets_mail(person: Person, sent: Mail) -> bool:
    return person in sent.to + sent.cc + sent.bcc


def _gets_message(person: Person, message: Message) -> bool:
    return message.channel.startswith("#") or message.channel == person.address


def _gets_file(person: Person, file: File) -> bool:
    return any(share.person == person for share in file.shares)


class _Delivery:
    """One round's changes to one workspace. They are the world's doing, so none enters the journal."""

    def __init__(self, state: State, seat: int, people: Sequence[Person], copies: Mapping[EventId, str]) -> None:
        self.transaction = Transaction(state, {})
        self.copies = dict(copies)
        self.notifications: list[str] = []
        self._seat, self._people = seat, people
        self._now, self._user = state.now, state.world.user

    def update_own(self, key: str, earlier: Invitation | None, invitation: Invitation) -> None:
        """Cancel an offer that a newer one has replaced, and file each new answer as a mail, as calendars do."""
        own, event = self.transaction.state.calendar.rows[key], invitation.event
        if event.cancelled and not own.cancelled:
            self.transaction.put("calendar", key, own._replace(cancelled=True))
            self.notifications.append(f"Cancelled, as you sent a newer invitation: [{key}] {clip(own.title)}")
        for guest, answer in invitation.answers.items():
            if earlier and answer not in (UNANSWERED, earlier.answers.get(guest)):
                subject = f"{answer.capitalize()}: {clip(event.title)}"
                body = f"This answers [{key}], {clock.span(event.start, event.end, self.transaction.zone)}."
                mail.deliver(self.transaction, Mail(self._now, self._people[guest], (self._user,), subject, body, ""))

    def update_copy(self, id: EventId, invitation: Invitation) -> None:
        """Bring this calendar's copy of another seat's event up to date. A guest who was dropped learns only that."""
        table, key = self.transaction.state.calendar, self.copies.get(id)
        copy = table.rows[key] if key else None
        if invitation.event.cancelled or self._seat not in invitation.answers:
            if key and copy and not copy.cancelled:
                self.transaction.put("calendar", key, copy._replace(cancelled=True))
                self.notifications.append(f"Cancelled: [{key}] {clip(copy.title)}")
            return
        reminder = copy.reminder if copy else None
        updated = invitation.event._replace(response=invitation.answers[self._seat], reminder=reminder)
        if updated != copy:
            key = self.copies[id] = key or table.next_id("e")
            line = calendar.save(self.transaction, key, updated)
            self.notifications.append(f"{'Changed' if copy and not copy.cancelled else 'New'} event: {line}")

    def receive(self, post: Post) -> None:
        for sent in post.mail:
            if _gets_mail(self._user, sent):
                self._mail(sent)
        for message in post.chat:
            if _gets_message(self._user, message):
                self._message(message)
        for path, file in post.files:
            if _gets_file(self._user, file):
                self._file(path, file)

    def _mail(self, sent: Mail) -> None:
        """Ids are each mailbox's own, so a reply finds its thread by the subject."""
        rows = self.transaction.state.mail.rows.values()
        threads = [one.thread for one in rows if sent.subject in (f"Re: {one.subject}", one.subject)]
        thread = threads[-1] if threads and sent.subject.startswith("Re: ") else ""
        arrived = sent._replace(time=self._now, thread=thread, folder="inbox", unread=True, bcc=())
        key = mail.deliver(self.transaction, arrived)
        if self.transaction.may(sent.sender.address, "mail_read"):
            self.notifications.append(f"New mail [{key}] from {sent.sender.name}: {clip(sent.subject)}")

    def _message(self, message: Message) -> None:
        in_channel = message.channel.startswith("#")
        channel = message.channel if in_channel else message.sender.address
        key = chat.post(self.transaction, Message(self._now, message.sender, channel, message.text))
        if self.transaction.may(channel, "chat_read"):
            where = f" in {channel}" if in_channel else ""
            self.notifications.append(
                f"New message [{key}] from {message.sender.name}{where}: {clip(message.text, 200)}"
            )

    def _file(self, path: str, file: File) -> None:
        copy = File(file.content, self._now, file.owner, read_only=True)
        # As in any drive, a file cannot arrive where the user has a folder of that name.
        with suppress(ToolError):
            path = files.place(self.transaction, f"/Shared/{file.owner.name}/{files.name_of(path)}", copy)
            if self.transaction.may(path, "files_list"):
                self.notifications.append(f"File shared by {file.owner.name}: {path}")
