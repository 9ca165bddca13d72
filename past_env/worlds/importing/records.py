"""The records that an import has read so far, and the count of all that it has left out or changed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from past_env.core import clock
from past_env.core.errors import UsageError
from past_env.tasks.entries.values import read_address
from past_env.worlds import document
from past_env.worlds.importing.names import natural_order

LONGEST_LINE = 200
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")

Entry = dict[str, Any]
Progress = Callable[[int, int], None]


class Options(NamedTuple):
    """The options of `past-env import`."""

    user: str
    zone: str
    since: date | None = None
    until: date | None = None
    longest: int = 20_000
    encoding: str = "cp1252"
    anonymize: bool = False


class ImportedRecords:
    """The entries of the world file to come. Each reader adds to it."""

    def __init__(self, options: Options, progress: Progress) -> None:
        self.options = options
        self.progress = progress
        self.zone = ZoneInfo(options.zone)
        self.people: dict[str, Entry] = {}
        self.mail: list[Entry] = []
        self.calendar: list[Entry] = []
        self.files: dict[str, Entry] = {}
        self.names: dict[tuple[str, str], None] = {}
        """Every (name, address) that was seen, in order, whether or not its record was kept. Either may be empty."""
        self.event_versions: dict[object, dict[object, list[Any]]] = {}
        """Events by UID and occurrence. They wait until all files are read, as any file may hold a later version."""
        self.threads: dict[str, str] = {}
        """The thread of each Message-ID."""
        self.unplaced_labels: dict[str, None] = {}
        """The Gmail labels of mails that have no label known as a folder."""
        self.remarks: Counter[tuple[str, str]] = Counter()
        """Counts by what was done, `skipped` or `changed`, and to what."""
        self._seen: set[object] = set()
        self._size = 0

    def skip(self, what: str, count: int = 1) -> None:
        self.remarks["skipped", what] += count

    def change(self, what: str) -> None:
        self.remarks["changed", what] += 1

    def is_new(self, key: object, what: str) -> bool:
        """Whether this is the first record with the key. A later one is counted as skipped."""
        if key in self._seen:
            self.skip(f"{what} that had been read already")
            return False
        self._seen.add(key)
        return True

    def note_name(self, name: str, address: str = "") -> None:
        """Remember a name for `--anonymize`, without adding a person to the world."""
        if self.options.anonymize:
            self.names[display_name(name), valid_address(address) or ""] = None

    def add_person(self, name: str, address: str, *, from_address_book: bool = False, **details: str) -> str | None:
        """Add a person and return their address, or None if it is not a mail address.

        An address book's name and details replace those known so far. A header's only fill gaps.
        """
        self.note_name(name, address)
        if not (valid := valid_address(address)):
            return None
        given = {"name": display_name(name)} | {key: one_line(text) for key, text in details.items()}
        known = self.people.setdefault(valid, {})
        for key, text in given.items():
            if text and (from_address_book or key not in known):
                known[key] = text
        return valid

    def text(self, text: str) -> str:
        """Text as a world file keeps it: with Unix line ends, no blank lines around it, and cut at `--longest`."""
        text = _SURROGATE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n").rstrip()
        indent = len(text) - len(text.lstrip())
        text = text[text.rfind("\n", 0, indent) + 1 :]
        if len(text) > self.options.longest:
            self.change("texts that were cut at --longest characters")
            text = text[: self.options.longest]
        self._size += len(text)
        if self._size > document.LARGEST_FILE:
            raise too_large()
        return text

    def local(self, moment: datetime) -> datetime:
        """The moment in the user's zone. A time with no zone is taken to be in it already."""
        return moment.replace(tzinfo=self.zone) if moment.tzinfo is None else moment.astimezone(self.zone)

    def wants(self, day: date, what: str, last: date | None = None) -> bool:
        """Whether any day from `day` to `last` is within `--since` and `--until`. If none is, a skip is counted."""
        if day.year not in clock.YEARS[1:-1]:
            self.skip(f"{what} from before {clock.YEARS[1]} or after {clock.YEARS[-2]}")
            return False
        if (last or day) < (self.options.since or date.min) or day > (self.options.until or date.max):
            self.skip(f"{what} outside --since and --until")
            return False
        return True


def valid_address(text: str) -> str | None:
    """The mail address in small letters, without the single quotes that Outlook adds, or None if it is not one."""
    try:
        return read_address(re.sub(r"^'(.*)'$", r"\1", text.strip()))
    except ValueError:
        return None


def display_name(text: str) -> str:
    """A name as the world shows it: given name first, and without an address that a program has put in it."""
    name = re.sub(r"\S+@\S+", "", unicodedata.normalize("NFC", one_line(text)))
    return one_line(natural_order(name.strip("\"' ")))


def one_line(text: str) -> str:
    """Text as a name or a label: one short line of printable characters."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:LONGEST_LINE]


def time_text(moment: date) -> str:
    """A day or a time as a world file spells it."""
    if not isinstance(moment, datetime):
        return moment.isoformat()
    west = (moment.utcoffset() or timedelta()) < timedelta()  # With no seconds, 09:00-10:00 would be a span of time.
    return moment.isoformat(" ", "seconds" if moment.second or west else "minutes")


def too_large() -> UsageError:
    return UsageError(
        f"This would be more than a world file holds, which is {document.LARGEST_FILE / 10**6:g} MB. Import less: give "
        "--since DATE or --until DATE, cut long texts with --longest 1000, or name fewer files. Nothing was written."
    )
