"""`past-env import`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from past_env.cli.printing import progress_bar, show

_DAY: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "DATE"}


def command(
    files: Annotated[list[Path], Argument(help=".mbox, .eml, .ics, .vcf, contact CSVs, and folders of text files.")],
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
    from past_env.worlds.importing.command import import_world
    from past_env.worlds.importing.harvest import Options

    first, last = (day and day.date() for day in (since, until))
    with progress_bar("Records") as progress:
        found = import_world(files, out, Options(user, timezone, first, last, longest, encoding), anonymize, progress)
    others = len(found.people.keys() - {found.options.user})
    counts = {"mails": len(found.mail), "events": len(found.calendar), "people": others, "files": len(found.files)}
    show(f"Wrote {out}. Read: {', '.join(f'{what} {count:,}' for what, count in counts.items())}.")
    for (done, what), count in sorted(found.remarks.items(), reverse=True):
        show(f"{done.capitalize()}: {count:,} {what}.")
    if not any(done == "skipped" for done, _ in found.remarks):
        show("Skipped: nothing.")
    if found.mail and found.options.user not in found.people:
        show(f"Warning: no mail is from or to {found.options.user}. Is --user right?")
    if anonymize:
        show("Only names and addresses were swapped. Read the file before you share it.")
