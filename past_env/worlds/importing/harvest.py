"""What an import has read so far, and the count of all that it has left out or changed."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from past_env.core import clock
from past_env.core.errors import UsageError
from past_env.worlds import document
from past_env.worlds.values import read_address

_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SUFFIX = re.compile(r"(inc|ltd|llc|gmbh|jr|sr|phd|md)\b", re.IGNORECASE)

Entry = dict[str, Any]


class Options(NamedTuple):
    user: str
    zone: str
    since: date | None = None
    until: date | None = None
    longest: int = 20_000
    encoding: str = "cp1252"


class Harvest:
    def __init__(self, options: Options, progress: Callable[[int, int], None]) -> None:
        self.options, self.zone, self.progress = options, ZoneInfo(options.zone), progress
        self.people: dict[str, Entry] = {}
        self.other_names: dict[str, None] = {}
        """Of those who are left out of `people`, but may be spoken of."""
        self.mail: list[Entry] = []
        self.calendar: list[Entry] = []
        self.versions: dict[object, dict[object, list[Any]]] = {}
        """Calendar entries by UID and occurrence. They wait until all files are read, as any may hold a later one."""
        self.files: dict[str, Entry] = {}
        self.seen: set[object] = set()
        self.threads: dict[str, str] = {}
        self.remarks: Counter[tuple[str, str]] = Counter()
        """By what was done, `skipped` or `changed`, and why."""
        self._size = 0

    def skip(self, what: str, count: int = 1) -> None:
        self.remarks["skipped", what] += count

    def change(self, what: str) -> None:
        self.remarks["changed", what] += 1

    def is_new(self, key: object, what: str) -> bool:
        if key in self.seen:
            self.skip(f"{what} that had been read already")
            return False
        self.seen.add(key)
        return True

    def person(self, name: str, address: str, listed: bool = False, **more: str) -> str | None:
        """Their address, if it is one. The name in an address book counts for more than that in a header."""
        try:
            address = read_address(re.sub(r"^'(.*)'$", r"\1", address.strip()))  # Outlook adds those quotes.
        except ValueError:
            self.other_names[line(name)] = None
            return None
        name = line(name).strip("\"' ")
        last, comma, first = name.partition(", ")
        name = f"{first} {last}" if comma and "," not in first and not _SUFFIX.match(first) else name
        given = {key: line(text) for key, text in {"name": name * ("@" not in name), **more}.items() if text}
        known = self.people.setdefault(address, {})
        known |= given if listed else given | known
        return address

    def text(self, text: str) -> str:
        text = _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()
        if len(text) > self.options.longest:
            self.change("texts that were cut at --longest characters")
            text = text[: self.options.longest]
        self._size += len(text)
        if self._size > document.LARGEST_FILE:
            raise too_large()
        return text

    def local(self, moment: datetime) -> datetime:
        """A time with no zone is the user's."""
        return moment.replace(tzinfo=self.zone) if moment.tzinfo is None else moment.astimezone(self.zone)

    def wants(self, day: date, what: str, last: date | None = None) -> bool:
        """What takes several days is wanted if any of them is."""
        if day.year not in clock.YEARS[1:-1]:
            self.skip(f"{what} from before {clock.YEARS[1]} or after {clock.YEARS[-2]}")
        elif (last or day) < (self.options.since or day) or day > (self.options.until or day):
            self.skip(f"{what} outside --since and --until")
        else:
            return True
        return False


def line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:200]


def written(moment: date) -> str:
    if not isinstance(moment, datetime):
        return moment.isoformat()
    west = (moment.utcoffset() or timedelta()) < timedelta()  # With no seconds, 09:00-10:00 would be a span of time.
    return moment.isoformat(" ", "seconds" if moment.second or west else "minutes")


def too_large() -> UsageError:
    return UsageError(
        f"This would be more than a world file holds, which is {document.LARGEST_FILE / 10**6:g} MB. Import less: give "
        "--since DATE or --until DATE, cut long texts with --longest 1000, or name fewer files. Nothing was written."
    )
