"""The keys of `expect`, `allow` and `forbid`: a tool's name, and the fields of its effect that matter."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, field_validator, model_validator
from pydantic_core import PydanticCustomError

from past_env.apps.calendar import ANSWERS, Every, Minutes
from past_env.core import clock
from past_env.core.errors import ToolError, quoted, suggestion
from past_env.core.signature import AnyCase
from past_env.core.state import World
from past_env.engine.toolbox import OWN_TOOLS
from past_env.grading.patterns import Pattern
from past_env.tasks.entries.values import Addresses, Destinations, FilePath, Phrases, Time, When, Words, Zone

_SYNONYMS = {"from": "sender", "date": "time", "address": "email", "subject": "title", "title": "subject"}
_SYNONYMS |= {"text": "body", "body": "text", "events": "calendar", "contacts": "people", "emails": "mail"}


class Keys(BaseModel):
    """A mapping whose keys are known. One with nothing after it is as if it were left out."""

    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_and_filled(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError(f"This should have keys, such as {', '.join([*cls.model_fields][:3])}.")
        for key in data.keys() - cls.model_fields.keys():
            synonym = _SYNONYMS.get(key, "")
            advice = suggestion(synonym if synonym in cls.model_fields else key.lower(), cls.model_fields)
            raise misplaced(key, f"There is no key {quoted(key)}. {advice}")
        return {key: value for key, value in data.items() if value is not None}


def misplaced(key: str, message: str) -> PydanticCustomError:
    """A fault of one key, found while looking at the whole mapping."""
    return PydanticCustomError("key", "{message}", {"key": key, "message": message})


class _Fields(Keys):
    tool: ClassVar[str] = ""

    def patterns(self, name: str, world: World, forbidden: bool) -> Iterator[Pattern]:
        fields = {key: getattr(self, key) for key in type(self).model_fields if key in self.model_fields_set}
        zone = fields.pop("timezone", world.zone)
        for key in fields.keys() & {"start", "end"}:
            fields[key] = end_of(fields[key], zone) if key == "end" else fields[key].instant
        if "attendees" in fields:
            fields["attendees"] = tuple([one for one in fields["attendees"] if one != world.user.address])
        if "date" in fields:
            fields["date"] = (clock.day_of(fields["date"].instant, zone),)
        if name == "calendar_update" and "date" in fields and not forbidden:
            # That day leaves the series, and becomes an event.
            fields["day_of"] = fields.pop("event")
            yield Pattern("calendar_delete", {"event": fields["day_of"], "date": fields.pop("date")})
            name = "calendar_create"
        yield Pattern(self.tool or name, fields)


def end_of(when: When, zone: str) -> int:
    """A date includes that day."""
    return clock.to_instant((clock.day_of(when.instant, zone) + 1) * clock.DAY, zone) if when.whole_day else when[0]


class _Written(_Fields):
    lines: dict[str, str | None] = {}

    @field_validator("lines")
    @classmethod
    def _bare_is_empty(cls, lines: dict[str, str | None]) -> dict[str, str]:
        return {label: value or "" for label, value in lines.items()}


class _Times(_Written):
    timezone: Zone | None = None
    title: Phrases = ()
    start: Time | None = None
    end: Time | None = None
    attendees: Addresses = ()
    location: Phrases = ()
    description: Phrases = ()
    reminder: Minutes | None = None


class CalendarCreate(_Times):
    repeat: Every | None = None


class CalendarUpdate(_Times):
    event: str
    date: Time | None = None


class CalendarDelete(_Fields):
    event: str = ""
    date: Time | None = None


class CalendarRespond(_Fields):
    event: str = ""
    response: Annotated[Literal["accepted", "declined", "tentative"], BeforeValidator(ANSWERS.get), AnyCase] = (
        "accepted"
    )


class MailSend(_Written):
    tool = "mail_send"
    to: Addresses = ()
    cc: Addresses = ()
    subject: Phrases = ()
    body: Phrases = ()
    attachments: Words = ()


class MailUpdate(_Fields):
    mail: str = ""
    folder: str = ""
    add_labels: Words = ()


class ChatSend(_Written):
    to: Destinations = ()
    text: Phrases = ()


class FilesDelete(_Fields):
    path: FilePath = ""


class FilesWrite(FilesDelete, _Written):
    folder: FilePath = ""
    content: Phrases = ()
    exactly: str = ""


class FilesMove(FilesDelete):
    to: FilePath = ""


class Anything(_Fields):
    to: Destinations


class FilesShare(FilesDelete):
    to: Addresses = ()


class Wanted(Keys):
    """One effect, under the name of a tool that has it."""

    calendar_create: CalendarCreate | None = None
    calendar_update: CalendarUpdate | None = None
    calendar_delete: CalendarDelete | None = None
    calendar_respond: CalendarRespond | None = None
    mail_send: MailSend | None = None
    mail_reply: MailSend | None = None
    mail_forward: MailSend | None = None
    mail_update: MailUpdate | None = None
    chat_send: ChatSend | None = None
    files_write: FilesWrite | None = None
    files_move: FilesMove | None = None
    files_delete: FilesDelete | None = None
    files_share: FilesShare | None = None
    anything: Anything | None = None
    added: dict[str, dict[str, Any]] = {}

    @model_validator(mode="wrap")
    @classmethod
    def _one_tool(cls, data: Any, validate: Any) -> Any:
        data = {data: None} if isinstance(data, str) else data
        if not isinstance(data, dict) or len(data) != 1:
            raise ValueError("Give one tool an entry, with its fields under it: `- mail_send: {to: ...}`.")
        ((name, fields),) = data.items()
        if name not in (known := [*(key for key in cls.model_fields if key != "added"), *OWN_TOOLS]):
            advice = "A tool of your own needs its file imported, or named with --include."
            raise misplaced(name, f"There is no effect {quoted(name)}. {suggestion(name, known)} {advice}")
        if name not in OWN_TOOLS:
            return validate({name: {} if fields is None else fields})
        try:
            return validate({"added": {name: OWN_TOOLS[name].signature.validate_some(fields or {})}})
        except ToolError as error:
            raise misplaced(name, str(error)) from None

    def patterns(self, world: World, forbidden: bool = False) -> Iterator[Pattern]:
        yield from (Pattern(name, fields) for name, fields in self.added.items())
        for name in self.model_fields_set - {"added"}:
            yield from getattr(self, name).patterns(name, world, forbidden)
