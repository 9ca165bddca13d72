"""People from vCard (.vcf) files, through vobject."""

import re
from pathlib import Path
from typing import Any

import vobject

from past_env.worlds.importing.anonymize.finding import note_names_in_lines
from past_env.worlds.importing.contact_tables import add_contact
from past_env.worlds.importing.content_lines import read_lines
from past_env.worlds.importing.records import ImportedRecords

_USED_LINE = re.compile(r'(?i)\s*(?:[\w-]+\.)?(FN|N|EMAIL|ORG|TITLE)(?:;(?:"[^"]*"|[^:"])*)?:(.*)')


def read_vcf(path: Path, records: ImportedRecords) -> None:
    """Read each card by itself, so that a broken one costs no others."""
    lines = read_lines(path.read_bytes(), records.options.encoding)
    note_names_in_lines(lines, records)
    cards = re.split(r"(?im)^\ufeff?BEGIN:VCARD$", "\n".join(lines))[1:]
    if not cards:
        raise ValueError("it holds no vCard")
    for card in cards:
        try:
            fields = _fields(card)
        except (vobject.base.VObjectError, ValueError):
            records.skip("contacts that cannot be read")
            continue
        first = {name: found[0].value for name, found in fields.items()}
        name = str(first.get("fn", "")).strip()
        if not name or "@" in name:
            name = str(first.get("n", ""))
        team = "".join(first.get("org", [])[1:2])
        add_contact(
            records, [str(found.value) for found in fields.get("email", ())], name, team, first.get("title", "")
        )


def _fields(card: str) -> dict[str, list[Any]]:
    """Parse only the lines that are used: the library refuses a whole card for a bad photo or a PROFILE line."""
    used = [f"{found[1]}:{found[2]}" for line in card.split("\n") if (found := _USED_LINE.match(line))]
    if not used:
        raise ValueError("The card has no name and no address.")
    # Phones leave a comma in a name unescaped, and the library would drop what follows it.
    text = re.sub(r"(?<!\\),", r"\\,", "\n".join(["BEGIN:VCARD", *used, "END:VCARD"]))
    return dict(vobject.readOne(text).contents)
