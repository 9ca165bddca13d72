"""What a workspace and a store hold. Times are instants; a record's id is its key in a table."""

from typing import NamedTuple


class Person(NamedTuple):
    name: str
    address: str
    team: str = ""
    role: str = ""

    @property
    def first_name(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} <{self.address}>"


class Attachment(NamedTuple):
    name: str
    content: str


class Mail(NamedTuple):
    time: int
    sender: Person
    to: tuple[Person, ...]
    subject: str
    body: str
    thread: str
    folder: str = "inbox"
    unread: bool = False
    attachments: tuple[Attachment, ...] = ()
    cc: tuple[Person, ...] = ()
    bcc: tuple[Person, ...] = ()
    labels: tuple[str, ...] = ()

    def searchable(self, key: str) -> str:
        text = f"{self.subject}\n{self.sender.name} {self.sender.address}\n{self.body}"
        for person in self.to + self.cc:
            text += f"\n{person.name} {person.address}"
        for attachment in self.attachments:
            text += f"\n{attachment.name}"
        return text


class Repeat(NamedTuple):
    """A series. It keeps its time of day in `zone`, whatever daylight saving does elsewhere."""

    every: str
    zone: str
    last_day: int | None = None
    skipped: tuple[int, ...] = ()


class Meeting(NamedTuple):
    start: int
    end: int
    title: str
    organizer: Person
    attendees: tuple[Person, ...] = ()
    location: str = ""
    description: str = ""
    response: str = "accepted"
    repeat: Repeat | None = None
    reminder: int | None = None
    cancelled: bool = False
    busy: bool = True
    """False for an event that blocks nobody's time, such as a birthday."""

    def searchable(self, key: str) -> str:
        names = " ".join(f"{person.name} {person.address}" for person in (self.organizer, *self.attendees))
        return f"{self.title}\n{self.location}\n{self.description}\n{names}"


class Share(NamedTuple):
    person: Person
    role: str


class File(NamedTuple):
    content: str
    modified: int
    owner: Person
    read_only: bool = False
    protected: bool = False
    shares: tuple[Share, ...] = ()

    def searchable(self, key: str) -> str:
        return f"{key}\n{self.content}"


class Message(NamedTuple):
    """A chat message. `channel` is `#name`, or the other person's address for a direct message."""

    time: int
    sender: Person
    channel: str
    text: str
    thread: str = ""

    def searchable(self, key: str) -> str:
        return f"{self.channel} {self.sender.name}\n{self.text}"


class Transcript(NamedTuple):
    time: int
    text: str


class Store(NamedTuple):
    """All that crosses a session boundary. The dicts are replaced, never changed."""

    notes: dict[str, str]
    skills: dict[str, str]
    history: tuple[Transcript, ...] = ()


EMPTY_STORE = Store({}, {})
