"""Times, people and lists as people type them. Each reader raises a `ValueError` that says how to mend the value."""

import re
import warnings
from collections.abc import Callable
from datetime import date, datetime
from typing import Annotated, Any, NamedTuple

from dateutil import parser
from pydantic import BeforeValidator, PlainValidator, ValidationInfo, WithJsonSchema

from past_env.apps.contacts import person_named
from past_env.apps.files import clean_path
from past_env.core import clock
from past_env.core.errors import ToolError, quoted, suggestion
from past_env.core.records import Person
from past_env.core.state import World

_ADDRESS = re.compile(r"[^\s@<>]+@[^\s@<>]+")
_CLOCK_TIME = re.compile(r"\d\d?(:\d\d){1,2}( ?[ap]m)?|\d\d? ?[ap]m", re.IGNORECASE)
_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d{4}")
_SPAN = re.compile(
    r"(?<![\d:+-])(?P<start>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\d\d? ?[ap]m)"
    r"(?P<between> *(?:[-\u2010-\u2015/]|to|until|till) *| +(?=\d\d?:))"
    r"(?P<end>\d\d?(?::\d\d){0,2}(?: ?[ap]m)?)(?![\d:./-])",
    re.IGNORECASE,
)
_ITEM = re.compile(r'(?:"[^"]*"|[^,;\n])+')
_LIKE = "Write it like 2026-03-02 14:30."


class When(NamedTuple):
    instant: int
    whole_day: bool


def read_time(value: object, zone: str, same_day_as: When | None = None) -> When:
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if (span := _SPAN.search(text[:100])) and not _is_offset(span):
        advice = "Give one time, with any other under `end`. Write an offset from UTC like 2026-03-02T09:00:00-10:00."
        raise ValueError(f"{quoted(text)} looks like a span of time. {advice}")
    if _CLOCK_TIME.fullmatch(text):
        if same_day_as is None:
            raise ValueError(f"{quoted(text)} has no date. {_LIKE}")
        text = f"{clock.to_date(clock.day_of(same_day_as.instant, zone))} {text}"
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d?:\d\d[\d:.+Z-]*)?", text):
        text = _as_iso(text)
    return When(clock.parse(text, zone), clock.is_date(text))


def _is_offset(span: re.Match[str]) -> bool:
    """Whether the -05:00 after a time is written as no span would be."""
    start, between, end = span.groups()
    if not re.fullmatch(r"(0\d|1[0-2])(:\d\d)?", end):
        return False
    in_iso = span.string[: span.start()].endswith("T")
    return between == " -" or (between == "-" and (start.count(":") == 2 or (in_iso and end <= start.zfill(5))))


def _as_iso(text: str) -> str:
    """It is read with two sets of defaults and in both orders, which shows what it leaves open."""
    year_first, dotted = re.match(r"\D*\d{4}\b", text), _DOTTED.search(text)
    orders = (False, False) if year_first else (True, True) if dotted else (False, True)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # That is how dateutil reports a zone that it cannot place.
            zones = {name: 0 if name in ("UTC", "GMT", "Z") else None for name in re.findall(r"[A-Z]+\b", text)}
            one, other = (
                parser.parse(text[:100], default=datetime(*start), dayfirst=order, tzinfos=zones)
                for start, order in zip(((2000, 1, 1, 0), (2004, 3, 3, 1)), orders, strict=True)
            )
    except (ValueError, OverflowError, Warning):
        raise ValueError(f"{quoted(text)} is not a time. {_LIKE}") from None
    if re.search(r"\d\s*(?![AP]M|UTC|GMT)[A-Z]{2,5}$|(UTC|GMT)[+-]", text):
        raise ValueError(f"The zone in {quoted(text)} is ambiguous. Leave it out, or give an offset such as +01:00.")
    if one.date() != other.date():
        swapped = (one.year, one.month, one.day) == (other.year, other.day, other.month)
        problem = f"could be {one.date()} or {other.date()}" if swapped else "is not a whole date"
        raise ValueError(f"{quoted(text)} {problem}. {_LIKE}")
    named = [day for day in clock.WEEKDAYS if re.search(rf"\b{day[:3]}", text, re.IGNORECASE)]
    if named and named != [clock.WEEKDAYS[one.weekday()]]:
        raise ValueError(f"{one.date()} is a {clock.WEEKDAYS[one.weekday()]}, not a {named[0]}.")
    return (one if one.hour == other.hour else one.date()).isoformat()


def read_address(value: object) -> str:
    address = str(value).rpartition("<")[2].strip(" >").lower().removeprefix("mailto:")
    if not (isinstance(value, str) and _ADDRESS.fullmatch(address) and address.isprintable()):
        raise ValueError(f"{quoted(value)} is not a mail address.")
    return address


def read_person(value: object, world: World, meeting: bool = True) -> Person:
    """When `meeting` someone, a colleague who is not listed joins the address book. Otherwise that is a mistake."""
    if isinstance(value, Person):
        return value
    if not isinstance(value, str):
        raise ValueError("Give a person as an address or a name.")
    if value in world.people:
        return world.people[value]
    if "@" not in value:
        try:
            return person_named(world, value)
        except ToolError as error:
            names = [person.name for person in world.people.values()][:200]
            unknown = f"{quoted(value)} is not among the people. {suggestion(value, names)}"
            raise ValueError(unknown if error.code == "not_found" else str(error)) from None
    address = read_address(value)
    name = " ".join(value.rpartition("<")[0].strip(' "').split())
    person = world.people.get(address) or Person(name or address, address)
    if person.domain == world.user.domain and address not in world.people:
        if not meeting:
            raise ValueError(f"Nobody has the address {address}. {suggestion(address, [*world.people][:200])}")
        world.people[address] = person
    return person


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _items(value: object) -> list[Any]:
    """A list, one item, or items separated by commas."""
    if isinstance(value, str):
        return [item.strip() for item in _ITEM.findall(value) if item.strip()]
    listed = value if isinstance(value, list | tuple) and not isinstance(value, Person) else [value]
    return [item for item in listed if item not in (None, "")]


def _texts(values: list[Any]) -> tuple[str, ...]:
    if any(isinstance(value, dict | list | tuple) for value in values):
        raise ValueError("This should be text. If it has a colon in it, put it in quotes.")
    return tuple(map(str, values))


def reader(read: Callable[[Any, Any], Any], many: bool = False) -> tuple[Any, Any]:
    """The annotations of a value that is typed as text, and read by `read(value, info)`."""

    def validate(value: Any, info: ValidationInfo) -> Any:
        try:
            return read(value, info)
        except ToolError as error:
            raise ValueError(str(error)) from None

    text = {"type": ["string", "number"]}
    return PlainValidator(validate), WithJsonSchema({"anyOf": [text, {"type": "array"}]} if many else text)


def _time(value: object, info: Any) -> When:
    return read_time(value, info.data.get("timezone") or info.context.zone, info.data.get("start"))


def _is_channel(name: object) -> bool:
    return isinstance(name, str) and name.startswith("#")


def _addresses(value: object, info: Any) -> tuple[str, ...]:
    if channel := next(filter(_is_channel, _items(value)), None):
        raise ValueError(f"{quoted(channel)} is a channel, which only chat_send can reach.")
    return _destinations(value, info)


def _destinations(value: object, info: Any) -> tuple[str, ...]:
    """Addresses and #channels."""
    found = {
        x.lower() if _is_channel(x) else read_person(x, info.context, meeting=False).address for x in _items(value)
    }
    return tuple(sorted(found))


Time = Annotated[When, *reader(_time)]
Zone = Annotated[str, *reader(lambda value, _: clock.zone_named(str(value).strip()))]
Address = Annotated[str, *reader(lambda value, _: read_address(value))]
Someone = Annotated[Person, *reader(lambda value, info: read_person(value, info.context))]
People = Annotated[
    tuple[Person, ...], *reader(lambda v, i: tuple([read_person(x, i.context) for x in _items(v)]), True)
]
Addresses = Annotated[tuple[str, ...], *reader(_addresses, many=True)]
Destinations = Annotated[tuple[str, ...], *reader(_destinations, many=True)]
Days = Annotated[tuple[When, ...], *reader(lambda value, info: tuple([_time(x, info) for x in _items(value)]), True)]
Words = Annotated[tuple[str, ...], *reader(lambda value, _: _texts(_items(value)), many=True)]
Phrases = Annotated[tuple[str, ...], *reader(lambda v, _: _texts(_items([v] if isinstance(v, str) else v)), True)]
FilePath = Annotated[str, *reader(lambda value, _: clean_path(str(value)))]
Listed = BeforeValidator(as_list)
