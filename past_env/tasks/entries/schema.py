"""The keys of a mail, an event, a file, a message and a session. docs/worlds.md explains each."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, field_validator, model_validator

from past_env.apps.calendar import ANSWERS, Every, Minutes
from past_env.core.signature import AnyCase
from past_env.tasks.entries.expected import Keys, Wanted, end_of, misplaced
from past_env.tasks.entries.values import Days, FilePath, Listed, People, Phrases, Someone, Time, Words, Zone

T = TypeVar("T")
Entries = Annotated[list[T | None], Listed]
Name = Annotated[str, Field(max_length=200), BeforeValidator(lambda v: " ".join(v.split()) if type(v) is str else v)]
Said = Annotated[str, Field(min_length=1, max_length=12_000)]
"""What the user says, which has to fit in an observation."""
Place = Sequence[str | int]
"""The keys and indexes that lead to one value."""


def filled(entries: Iterable[T | None]) -> list[T]:
    return [entry for entry in entries if entry is not None]


class MailEntry(Keys):
    sender: Someone
    sender_name: Name = ""
    to: People | None = None
    cc: People = ()
    bcc: People = ()
    time: Time | None = None
    subject: str = ""
    body: str = ""
    thread: str = ""
    folder: Name = ""
    unread: bool | None = None
    labels: Words = ()
    attachments: dict[Name, str | None] = {}


class CalendarEntry(Keys):
    timezone: Zone | None = None
    title: str
    start: Time
    end: Time | None = None
    organizer: Someone | None = None
    attendees: People = ()
    location: str = ""
    description: str = ""
    response: Annotated[
        Literal["accepted", "declined", "tentative", "not answered"],
        BeforeValidator(lambda v: ANSWERS.get(v, v)),
        AnyCase,
    ] = "accepted"
    busy: bool = True
    reminder: Minutes | None = None
    repeat: Every | None = None
    until: Time | None = None
    skip: Days = ()

    @model_validator(mode="after")
    def _makes_sense(self, info: ValidationInfo) -> Self:
        if self.end and end_of(self.end, self.timezone or info.context.zone) < self.start.instant:  # type: ignore[union-attr]
            raise misplaced("end", "The event ends before it starts.")
        if (self.until or self.skip) and not self.repeat:
            raise misplaced("until" if self.until else "skip", "This is for a series, so give `repeat` too.")
        return self


class FileEntry(Keys):
    content: str = ""
    owner: Someone | None = None
    modified: Time | None = None
    read_only: bool = False
    protected: bool = False


class ChatEntry(Keys):
    sender: Someone
    channel: Name = ""
    to: Someone | None = None
    time: Time | None = None
    text: str

    @model_validator(mode="after")
    def _goes_somewhere(self, info: ValidationInfo) -> Self:
        if self.sender == info.context.user and not (self.channel or self.to):  # type: ignore[union-attr]
            raise ValueError("A message from the user needs a `channel` or a `to`.")
        return self


def _as_file(value: object) -> object:
    return value if isinstance(value, dict) else {"content": value}


class Records(Keys):
    mail: Entries[MailEntry] = []
    calendar: Entries[CalendarEntry] = []
    files: dict[FilePath, Annotated[FileEntry, BeforeValidator(_as_file)]] = {}
    chat: Entries[ChatEntry] = []
    events: Entries[dict[str, Any]] = []
    deny: Words = ()

    @field_validator("files", mode="wrap")
    @classmethod
    def _all_differ(cls, given: Any, validate: Any) -> Any:
        files = validate(given)
        if len({path.casefold() for path in files}) < len(given):
            raise ValueError("Two of these paths name one file. Letter case does not tell them apart.")
        return files


class SessionEntry(Records):
    role: Annotated[Literal["cold", "teach", "update", "near", "far", "control"], AnyCase]
    control: Name = ""
    time: Time | None = None
    request: Said
    corrections: Annotated[list[Said], Listed] = []
    expect: Entries[Wanted]
    allow: Entries[Wanted] = []
    forbid: Entries[Wanted] = []
    ordered: bool = False
    needs: Phrases = ()
    max_steps: Annotated[int, Field(ge=1)] | None = None
    call_limit: Annotated[int, Field(ge=0)] | None = None


def first_fault(error: ValidationError) -> tuple[tuple[str | int, ...], str]:
    """The place of the first mistake, and what is wrong there in plain words."""
    problem = error.errors()[0]
    place, context = tuple(part for part in problem["loc"] if part != "[key]"), problem.get("ctx", {})
    name = next((part for part in reversed(place) if isinstance(part, str)), "")
    if problem["type"] == "key":
        return (*place, context["key"]), context["message"]
    if problem["type"] == "value_error":
        return place, f"{name}: {context['error']}" if name else str(context["error"])
    if problem["type"] == "missing":
        advice = " For a session that should change nothing, give []." if name == "expect" else ""
        return place, f"`{name}` is missing.{advice}"
    if problem["type"] == "string_type":
        return place, f"`{name}` should be text. If it has a colon or starts with a bracket, put it in quotes."
    message = problem["msg"].removeprefix("Input ").removeprefix("String ")
    return place, f"`{name}` {message.replace('a valid dictionary', 'a mapping, such as {name: value}')}."
