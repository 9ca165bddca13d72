"""Telling what kind of file each input is, and handing it to its reader."""

import csv
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from past_env.apps.files import clean_path
from past_env.core import clock
from past_env.core.errors import ToolError, UsageError
from past_env.core.system.text import decoded
from past_env.worlds import document
from past_env.worlds.importing.anonymize.finding import note_names_in_file
from past_env.worlds.importing.calendars.parsing import read_ics
from past_env.worlds.importing.contact_tables import TABLE_SUFFIXES, read_csv
from past_env.worlds.importing.mail import mailboxes
from past_env.worlds.importing.records import ImportedRecords
from past_env.worlds.importing.vcards import read_vcf

Reader = Callable[[Path, ImportedRecords], None]
_READERS: dict[str, Reader] = {
    ".mbox": mailboxes.read_mbox,
    ".eml": mailboxes.read_eml,
    ".ics": read_ics,
    ".ical": read_ics,
    ".vcf": read_vcf,
    ".vcard": read_vcf,
}
_THUNDERBIRD_INDEX = ".msf"


def read_file(path: Path, records: ImportedRecords) -> None:
    """Read a file that the user named. If it cannot be read, the import stops."""
    try:
        if read := read_csv if path.suffix.lower() in TABLE_SUFFIXES else _reader(path):
            read(path, records)
        elif not _read_text_file(path, f"/{path.name}", records):
            raise ValueError("it is not text. Export mail as .mbox or .eml, a calendar as .ics, and people as .vcf")
    except UsageError:
        raise
    except (ValueError, OSError, csv.Error) as error:
        reason = str(getattr(error, "strerror", None) or error)[:300].rstrip(".")
        raise UsageError(f"{path} cannot be imported: {reason}. Nothing was written.") from None


def read_folder(folder: Path, out: Path, records: ImportedRecords) -> None:
    """Read every file under a folder. One that cannot be read is counted, and does not stop the rest."""
    found = sorted(_files_under(folder, records))
    for done, path in enumerate(found):
        records.progress(done, len(found))
        try:
            if path.resolve() == out.resolve():
                records.skip("files that are this import's own output")
            elif path.suffix == _THUNDERBIRD_INDEX or mailboxes.is_maildir_index(path):
                records.skip("files that are a mail program's indexes")
            elif read := _reader(path):
                read(path, records)
            else:
                _read_text_file(path, f"/{folder.resolve().name}/{path.relative_to(folder).as_posix()}", records)
        except UsageError:
            raise
        except (ValueError, OSError):
            records.skip(f"files that cannot be read as {path.suffix.lower() or 'text'}")


def _reader(path: Path) -> Reader | None:
    """The reader for a file, or None for plain text. Mail programs use no suffix, so their files go by content."""
    if path.suffix.lower() in _READERS:
        return _READERS[path.suffix.lower()]
    is_empty_mbox = not path.stat().st_size and Path(f"{path}{_THUNDERBIRD_INDEX}").exists()
    if is_empty_mbox or mailboxes.is_mbox(path):
        return mailboxes.read_mbox
    return mailboxes.read_eml if mailboxes.is_single_mail(path) else None


def _files_under(folder: Path, records: ImportedRecords) -> Iterator[Path]:
    try:
        inside = list(folder.iterdir())
    except OSError:
        records.skip("folders that cannot be opened")
        return
    for path in inside:
        hidden = path.name.startswith(".") and not mailboxes.is_maildir(path)
        if hidden or path.is_symlink() or not (path.is_dir() or path.is_file()):
            records.skip("hidden files, hidden folders and links")
        elif path.is_dir():
            yield from _files_under(path, records)
        else:
            yield path


def _read_text_file(path: Path, name: str, records: ImportedRecords) -> bool:
    """Add a file to the workspace under `name`. Return whether it is text."""
    with path.open("rb") as file:
        text = decoded(file.read(document.LARGEST_FILE), records.options.encoding)
    if "\0" in text[: 4 * records.options.longest] or text.startswith("%PDF"):
        records.skip("files that are not text")
        return False
    try:
        name = clean_path(name)
    except ToolError:
        records.skip("files whose paths are too long or unprintable")
        return True
    if records.is_new(("file", name.casefold()), "files with a path"):
        note_names_in_file(name, text, records)
        records.files[name] = {"content": records.text(text)}
        day = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
        if day.year in clock.YEARS:
            records.files[name]["modified"] = str(day)
    return True
