"""People from .vcf files, through vobject, and from the CSV files of address books."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import vobject

from past_env.core.text import decoded
from past_env.worlds.importing.harvest import Harvest

_COLUMNS = {
    "email": r"((primary|secondary|work|home|business|other) )?e ?mail( \d)?( (address|adresse|value))?( \d)?|mail",
    "name": r"((full|display|contact) )?name|anzeigename",
    "first": r"(first|given) ?name|vorname|prénom",
    "last": r"(last|family|sur) ?name|nachname|nom",
    "team": r"(organization (\d )?)?department|team|abteilung",
    "role": r"(job|organization( \d)?) title|role|position",
}
_HEADING_WITHIN = 20


def read_vcf(path: Path, harvest: Harvest) -> None:
    """Each card is read by itself, so that a broken one costs no others."""
    cards = re.split(r"(?im)^(?=BEGIN:VCARD)", decoded(path.read_bytes(), harvest.options.encoding))[1:]
    if not cards:
        raise ValueError("it holds no vCard")
    for text in cards:
        try:
            fields = vobject.readOne(text, allowQP="QUOTED-PRINTABLE" in text.upper(), ignoreUnreadable=True).contents
        except (vobject.base.VObjectError, ValueError, StopIteration):
            harvest.skip("contacts that cannot be read")
            continue
        first: dict[str, Any] = {name: lines[0].value for name, lines in fields.items() if hasattr(lines[0], "value")}
        team = "".join(first.get("org", [])[1:2])
        addresses = [str(found.value) for found in fields.get("email", ())]
        _add(harvest, addresses, str(first.get("fn") or first.get("n", "")), team, str(first.get("title", "")))


def read_csv(path: Path, harvest: Harvest) -> None:
    """The delimiter is the one under which some early row has a column of addresses."""
    text = decoded(path.read_bytes(), harvest.options.encoding)
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for _, heading in zip(range(_HEADING_WITHIN), rows, strict=False):
            names = [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in heading]
            columns = {key: [n for n, x in enumerate(names) if re.fullmatch(form, x)] for key, form in _COLUMNS.items()}
            if columns["email"]:
                _rows(rows, columns, harvest)
                return
    raise ValueError('no column is headed "E-mail Address", "Email" or the like')


def note_names(path: Path, harvest: Harvest) -> None:
    """A table that is kept as a file may be an address book too."""
    book = Harvest(harvest.options, harvest.progress)
    with suppress(ValueError, csv.Error):
        read_csv(path, book)
    harvest.other_names |= book.other_names | dict.fromkeys(one.get("name", "") for one in book.people.values())


def _rows(rows: Iterable[list[str]], columns: dict[str, list[int]], harvest: Harvest) -> None:
    for row in rows:
        if "".join(row).strip().strip("`"):  # A pasted table may end with a Markdown fence.
            cells = {key: [row[n].strip() for n in places if n < len(row)] for key, places in columns.items()}
            one = {key: next(filter(None, found), "") for key, found in cells.items()}
            name = f"{one['first']} {one['last']}".strip() or one["name"]
            _add(harvest, re.split(r":::|[;,]", ";".join(cells["email"])), name, one["team"], one["role"])


def _add(harvest: Harvest, addresses: list[str], name: str, team: str, role: str) -> None:
    if not [one for one in addresses or [""] if harvest.person(name, one.strip(), True, team=team, role=role)]:
        harvest.skip("contacts with no mail address")
