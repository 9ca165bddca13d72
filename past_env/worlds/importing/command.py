"""Reading each file as what it is, and writing the world only once it is whole and known to load."""

import codecs
import csv
import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import yaml

from past_env.apps.files import clean_path
from past_env.core import clock
from past_env.core.atomic import replacing
from past_env.core.errors import ToolError, UsageError
from past_env.core.text import decoded
from past_env.worlds import document, schema
from past_env.worlds.importing import mail
from past_env.worlds.importing.anonymize import Anonymizer
from past_env.worlds.importing.harvest import Harvest, Options, too_large
from past_env.worlds.loading import load_world
from past_env.worlds.values import read_address

try:
    from past_env.worlds.importing import calendars, contacts
except ImportError:
    raise UsageError('This needs the calendar libraries. Install them with: pip install "past-env[import]"') from None

Reader = Callable[[Path, Harvest], None]
_READERS: dict[str, Reader] = {".mbox": mail.read_mbox, ".eml": mail.read_eml}
_READERS |= {".ics": calendars.read_ics, ".vcf": contacts.read_vcf}
_TABLES = (".csv", ".tsv")
_INDEX = ".msf"


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def represent_text(self, text: str) -> Any:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def import_world(
    paths: Sequence[Path], out: Path, options: Options, anonymize: bool, progress: Callable[[int, int], None]
) -> Harvest:
    harvest = Harvest(_checked(options), progress)
    if out.is_dir() or not out.parent.is_dir():
        raise UsageError(f"Cannot write {out}: give the name of a file, in a folder that exists.")
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        if path.resolve() == out.resolve():
            raise UsageError(f"{out} is one of the files to import. Write to another.")
    for path in paths:
        if path.is_dir():
            _folder(path, out, harvest, anonymize)
        else:
            _file(path, harvest)
    calendars.finish(harvest)
    if not (harvest.mail or harvest.calendar or harvest.files or harvest.people):
        skipped = "".join(f" Skipped: {count} {why}." for (_, why), count in harvest.remarks.items())
        cause = skipped or " The files hold no mail, event, contact or text."
        raise UsageError(f"There was nothing to import, so nothing was written.{cause}")
    _write(_world(harvest, anonymize), out, progress)
    return harvest


def _checked(options: Options) -> Options:
    try:
        codecs.lookup(options.encoding)
        return options._replace(user=read_address(options.user), zone=clock.zone_named(options.zone))
    except (ValueError, LookupError, ToolError) as error:
        raise UsageError(str(error)) from None


def _reader(path: Path) -> Reader | None:
    """Thunderbird and Apple Mail give an mbox no suffix, and its name may have dots."""
    if path.suffix.lower() in _READERS:
        return _READERS[path.suffix.lower()]
    if not path.stat().st_size and Path(f"{path}{_INDEX}").exists():
        return mail.read_mbox
    with path.open("rb") as file:
        envelope, _, rest = file.read(65536).removeprefix(codecs.BOM_UTF8).partition(b"\n")
    if path.suffix and not re.search(rb"\d\d:\d\d:\d\d", envelope):  # A memo may begin "From the desk of".
        return None
    return mail.read_mbox if envelope.startswith(b"From ") and mail.HEADERS.match(rest) else None


def _file(path: Path, harvest: Harvest) -> None:
    try:
        if read := contacts.read_csv if path.suffix.lower() in _TABLES else _reader(path):
            read(path, harvest)
        elif not _text_file(path, f"/{path.name}", harvest):
            raise ValueError("it is not text. Export mail as .mbox or .eml, a calendar as .ics, and people as .vcf")
    except UsageError:
        raise
    except (ValueError, OSError, csv.Error) as error:
        reason = str(getattr(error, "strerror", None) or error)[:300].rstrip(".")
        raise UsageError(f"{path} cannot be imported: {reason}. Nothing was written.") from None


def _folder(folder: Path, out: Path, harvest: Harvest, anonymize: bool) -> None:
    """A file that cannot be read is counted, and does not stop the rest."""
    found = sorted(_walked(folder, harvest))
    for done, path in enumerate(found):
        harvest.progress(done, len(found))
        try:
            if path.resolve() == out.resolve():
                harvest.skip("files that are this import's own output")
            elif path.suffix == _INDEX:
                harvest.skip("files that are Thunderbird's indexes")
            elif read := _reader(path):
                read(path, harvest)
            else:
                _text_file(path, f"/{folder.resolve().name}/{path.relative_to(folder).as_posix()}", harvest)
                if anonymize and path.suffix.lower() in _TABLES:
                    contacts.note_names(path, harvest)
        except UsageError:
            raise
        except (ValueError, OSError):
            harvest.skip(f"files that cannot be read as {path.suffix.lower() or 'text'}")


def _walked(folder: Path, harvest: Harvest) -> Iterator[Path]:
    try:
        inside = list(folder.iterdir())
    except OSError:
        inside = []
        harvest.skip("folders that cannot be opened")
    for path in inside:
        if path.name.startswith(".") or path.is_symlink() or not (path.is_dir() or path.is_file()):
            harvest.skip("hidden files, hidden folders and links")
        else:
            yield from _walked(path, harvest) if path.is_dir() else [path]


def _text_file(path: Path, name: str, harvest: Harvest) -> bool:
    with path.open("rb") as file:
        data = file.read(4 * harvest.options.longest + 8)
        whole = not file.read(1)
    text = decoded(
        data if whole or b"\0" in data else data.rstrip(bytes(range(0x80, 0x100))) or data, harvest.options.encoding
    )
    if "\0" in text or text.startswith("%PDF"):
        harvest.skip("files that are not text")
        return False
    try:
        name = clean_path(name)
    except ToolError:
        harvest.skip("files whose paths are too long or unprintable")
        return True
    if harvest.is_new(("file", name.casefold()), "files with a path"):
        day = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
        dated = {"modified": str(day)} if day.year in clock.YEARS else {}
        harvest.files[name] = {"content": harvest.text(text), **dated}
    return True


def _world(harvest: Harvest, anonymize: bool) -> dict[str, Any]:
    address = harvest.options.user
    user = {"email": address, **harvest.people.get(address, {}), "timezone": harvest.options.zone}
    people = [{"email": email, **rest} for email, rest in harvest.people.items() if email != address]
    world = {"user": user, "people": people, "mail": harvest.mail, "calendar": harvest.calendar, "files": harvest.files}
    if anonymize:
        world = Anonymizer([user, *people], harvest.other_names).swapped(world)
    return {"format": schema.FORMAT, **{key: part for key, part in world.items() if part}}


def _write(world: dict[str, Any], out: Path, progress: Callable[[int, int], None]) -> None:
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "world.json" if out.suffix.lower() == ".json" else "world.yaml")
        with draft.open("w", encoding="utf-8", newline="") as file:
            if draft.suffix == ".json":
                json.dump(world, file, ensure_ascii=False)
            else:
                _dump(world, file, progress)
        if draft.stat().st_size > document.LARGEST_FILE:
            raise too_large()
        try:
            load_world(draft)
        except UsageError as error:
            if "holds at most" in str(error):
                raise too_large() from None
            raise UsageError(f"The result is no valid world, so nothing was written: {error}") from None
        with draft.open(encoding="utf-8", newline="") as source, replacing(out) as target:
            shutil.copyfileobj(source, target)


def _dump(world: dict[str, Any], file: IO[str], progress: Callable[[int, int], None]) -> None:
    """An entry at a time, since the library holds all that it is given several times over."""

    def write(data: object, flow: bool | None = False) -> None:
        text = yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=120)
        file.write(text.removesuffix("...\n"))

    for key, part in world.items():
        if not isinstance(part, list):
            write({key: part})
            continue
        file.write(f"{key}:\n")
        for done, entry in enumerate(part):
            progress(done, len(part))
            write([entry], None if key == "people" else False)
