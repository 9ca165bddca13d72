"""`past-env import`: its options, and the summary that it prints."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from past_env.cli.printing import progress_bar, show
from past_env.core.errors import UsageError

if TYPE_CHECKING:
    from past_env.worlds.importing.records import ImportedRecords

_MOST_NAMED_LABELS = 20
_DAY: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "DATE"}


def command(
    files: Annotated[list[Path], Argument(help=".mbox, .eml, .ics, .vcf, contact CSVs, Maildirs, folders of text.")],
    user: Annotated[str, Option(metavar="ADDRESS", help="Whose workspace it is.")],
    timezone: Annotated[str, Option(metavar="ZONE", help="Theirs, such as Europe/Berlin.")],
    out: Annotated[Path, Option(metavar="FILE", help="The world file to write.")],
    anonymize: Annotated[bool, Option("--anonymize", help="Swap names and addresses for made-up ones.")] = False,
    since: Annotated[datetime | None, Option(help="Leave out earlier mail and events.", **_DAY)] = None,
    until: Annotated[datetime | None, Option(help="Leave out later mail and events.", **_DAY)] = None,
    longest: Annotated[int, Option(min=1, max=10**6, help="Cut each text at so many characters.")] = 20_000,
    encoding: Annotated[str, Option(help="For text that is not UTF-8 and does not say what it is.")] = "cp1252",
) -> None:
    """Make a world file of real mail, calendars, contacts and text files."""
    try:
        from past_env.worlds.importing.importer import import_world
        from past_env.worlds.importing.records import Options
    except ImportError:
        raise UsageError('This needs more libraries. Install them with: pip install "past-env[import]"') from None

    first = since.date() if since else None
    last = until.date() if until else None
    with progress_bar("Records") as progress:
        records = import_world(files, out, Options(user, timezone, first, last, longest, encoding, anonymize), progress)
    _show_summary(records, out)


def _show_summary(records: "ImportedRecords", out: Path) -> None:
    user = records.options.user
    counts = {
        "mails": len(records.mail),
        "events": len(records.calendar),
        "people": len(records.people.keys() - {user}),
        "files": len(records.files),
    }
    show(f"Wrote {out}. Read: {', '.join(f'{what} {count:,}' for what, count in counts.items())}.")
    for (done, what), count in sorted(records.remarks.items(), reverse=True):
        show(f"{done.capitalize()}: {count:,} {what}.")
    if not any(done == "skipped" for done, _ in records.remarks):
        show("Skipped: nothing.")
    if labels := list(records.unplaced_labels):
        named = ", ".join(f'"{label}"' for label in labels[:_MOST_NAMED_LABELS])
        if len(labels) > _MOST_NAMED_LABELS:
            named += f" and {len(labels) - _MOST_NAMED_LABELS:,} more"
        show(f"Warning: these labels name no known folder, so their mails are in the archive: {named}.")
    if records.mail and user not in records.people:
        show(f"Warning: no mail is from or to {user}. Is --user right?")
    if records.options.anonymize:
        show("Only names and addresses were swapped. Read the file before you share it.")
