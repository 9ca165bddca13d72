"""One import from start to end: check the options, read every file, and write the world."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from past_env.core import clock
from past_env.core.errors import ToolError, UsageError
from past_env.tasks.entries.values import read_address
from past_env.worlds import schema
from past_env.worlds.importing import sources
from past_env.worlds.importing.anonymize.swapping import Anonymizer
from past_env.worlds.importing.calendars.events import add_events
from past_env.worlds.importing.output import write_world
from past_env.worlds.importing.records import ImportedRecords, Options, Progress


def import_world(paths: Sequence[Path], out: Path, options: Options, progress: Progress) -> ImportedRecords:
    """Write the world file `out` from these files and folders, and return what was read."""
    records = ImportedRecords(_checked(options), progress)
    if out.is_dir() or not out.parent.is_dir():
        raise UsageError(f"Cannot write {out}: give the name of a file, in a folder that exists.")
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        if path.resolve() == out.resolve():
            raise UsageError(f"{out} is one of the files to import. Write to another.")
    for path in paths:
        if path.is_dir():
            sources.read_folder(path, out, records)
        else:
            sources.read_file(path, records)
    add_events(records)
    if not (records.mail or records.calendar or records.files or records.people):
        skipped = "".join(f" Skipped: {count} {why}." for (_, why), count in records.remarks.items())
        cause = skipped or " The files hold no mail, event, contact or text."
        raise UsageError(f"There was nothing to import, so nothing was written.{cause}")
    write_world(_world(records), out)
    return records


def _checked(options: Options) -> Options:
    try:
        codecs.lookup(options.encoding)
        return options._replace(user=read_address(options.user), zone=clock.zone_named(options.zone))
    except (ValueError, LookupError, ToolError) as error:
        raise UsageError(str(error)) from None


def _world(records: ImportedRecords) -> dict[str, Any]:
    address = records.options.user
    user = {"email": address, **records.people.get(address, {}), "timezone": records.options.zone}
    people = [{"email": email, **rest} for email, rest in records.people.items() if email != address]
    world = {"user": user, "people": people, "mail": records.mail, "calendar": records.calendar, "files": records.files}
    if records.options.anonymize:
        names = [(person.get("name", ""), person["email"]) for person in (user, *people)]
        world = Anonymizer([*names, *records.names]).swapped(world)
    return {"format": schema.FORMAT, **{key: part for key, part in world.items() if part}}
