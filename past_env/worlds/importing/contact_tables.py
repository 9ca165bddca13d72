"""People from the CSV files that address books and spreadsheets export."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from past_env.core.system.text import decoded
from past_env.worlds.importing.records import ImportedRecords, one_line
from past_env.worlds.importing.vocabulary import folded

TABLE_SUFFIXES = (".csv", ".tsv")
_HEADINGS = {
    "email": r"(?!.*\b(type|typ|label|display|name|anzeigename|status|manager|assistant|supervisor)\b).*"
    r"(\be? ?mail|correo|courriel|\bmel\b|\be ?post|posta elettronica|sahkoposti|почта|メール|邮箱|邮件|郵件|이메일).*",
    "name": r"((full|display|contact|employee|customer|person s?) ?)?name|contact|person|employee|anzeigename"
    r"|vollstandiger name|nom (complet|a afficher|affiche)|nombre (completo|y apellidos?|para mostrar)"
    r"|nome (completo|e cognome|visualizzato)|(volledige |weergave)?naam|namn|navn|nimi|nev|imie i nazwisko"
    r"|ad[i]? soyad[i]?|фио|полное имя|氏名|名前|姓名|이름|성명",
    "first": r"(first|given|fore|christian) ?names?|first|fname|vorname|prenom|nombres?|nombre de pila|(primeiro )?nome"
    r"|voornaam|fornamn|fornavn|etunimi|imie|(krestni )?jmeno|keresztnev|prenume|adi?|имя|名|名字",
    "last": r"(last|family|sur) ?names?|last|lname|nachname|familienname|nom( de famille)?|(primer )?apellidos?"
    r"|cognome|sobrenome|apelido|achternaam|efternamn|e[ft]ternavn|sukunimi|nazwisko|prijmeni|vezeteknev|nume"
    r"|soyadi?|фамилия|姓|姓氏|성",
    "team": r"(organization (\d )?)?department|dept|team|abteilung|departement|service|departamento|reparto|afdeling"
    r"|avdelning|dzial|отдел|部署|部门",
    "role": r"(job|organization( \d)?) title|role|position|funktion|fonction|poste|cargo|puesto|ruolo|functie"
    r"|stanowisko|должность|役職|职位",
}
"""The headings of each column that is read, as patterns over folded words."""
_PATTERNS = {field: re.compile(folded(pattern)) for field, pattern in _HEADINGS.items()}
_OTHER_NAMES = re.compile(
    r"(?!.*(company|organi|account|file|group|list|product|project|firm|phone|type|label))"
    r".*(name|spouse|partner|manager|assistant|supervisor|child|relation|vorgesetzte|surnom|apodo).*"
)
"""The headings of further columns that hold people's names."""
_HEADING_WITHIN = 20
_MOST_NAMED_COLUMNS = 12


class Table(NamedTuple):
    """An address book. `columns` gives the places of the columns for each field of `_HEADINGS`."""

    headings: list[str]
    columns: dict[str, list[int]]
    rows: list[list[str]]

    def cells(self, row: list[str], field: str) -> list[str]:
        """The row's cells for a field, without the empty ones."""
        return [row[place].strip() for place in self.columns[field] if place < len(row) and row[place].strip()]

    def cell(self, row: list[str], field: str) -> str:
        return next(iter(self.cells(row, field)), "")

    def addresses(self, row: list[str]) -> list[str]:
        return [found.strip() for cell in self.cells(row, "email") for found in re.split(r":::|[;,\n]", cell)]

    def name(self, row: list[str]) -> str:
        """The whole name. Beside a Surname column, Name is the given name; beside a First Name, the family name."""
        whole, first, last = (self.cell(row, field) for field in ("name", "first", "last"))
        if first and last:
            return f"{first} {last}"
        if folded(first or last) in folded(whole) and (" " in whole or whole == (first or last)):
            return whole
        return f"{first or whole} {last or (whole if first else '')}".strip()

    def unread_columns(self) -> list[int]:
        read = {place for places in self.columns.values() for place in places}
        return [place for place, heading in enumerate(self.headings) if heading.strip() and place not in read]

    def lacks_names(self) -> bool:
        """Whether a name, or half of one, may stand in a column that is not read."""
        if self.columns["first"] and self.columns["last"]:
            return False
        return not any(" " in self.name(row) for row in self.rows)


def read_csv(path: Path, records: ImportedRecords) -> None:
    table = find_table(decoded(path.read_bytes(), records.options.encoding))
    if table is None:
        raise ValueError('no column is headed "E-mail Address", "Email" or the like')
    note_names_in_table(table, records)
    if table.lacks_names() and (unread := table.unread_columns()):
        named = ", ".join(f'"{one_line(table.headings[place])}"' for place in unread[:_MOST_NAMED_COLUMNS])
        advice = 'Head any that holds names "Name", "First Name" or "Last Name"'
        records.skip(f"columns of {path.name} that were not read: {named}. {advice}", len(unread))
    for row in table.rows:
        add_contact(records, table.addresses(row), table.name(row), table.cell(row, "team"), table.cell(row, "role"))


def add_contact(records: ImportedRecords, addresses: list[str], name: str, team: str, role: str) -> None:
    """Add a person for each of a contact's addresses."""
    added = [records.add_person(name, one, from_address_book=True, team=team, role=role) for one in addresses]
    if not any(added):
        records.skip("contacts with no mail address")


def find_table(text: str) -> Table | None:
    """The address book in a text, under the delimiter and the early row that give the most known headings."""
    best: tuple[int, str, int] | None = None
    for delimiter in ",;\t|":
        for index, row in enumerate(islice(_rows(text, delimiter), _HEADING_WITHIN)):
            columns = _columns(row)
            known = sum(map(len, columns.values()))
            # A line that is split at the wrong delimiter, or a title, is one cell that may mention mail.
            score = 100 * known + min(len(row), 99)
            if columns["email"] and (best is None or score > best[0]):
                best = score, delimiter, index
    if best is None:
        return None
    headings, *rows = islice(_rows(text, best[1]), best[2], None)
    # A pasted table may end with a Markdown fence.
    return Table(headings, _columns(headings), [row for row in rows if "".join(row).strip().strip("`")])


def note_names_in_table(table: Table, records: ImportedRecords) -> None:
    """Note each row's person for `--anonymize`, with those in columns such as Nickname, Spouse and Manager."""
    if not records.options.anonymize:
        return
    others = table.unread_columns()
    lacks_names = table.lacks_names()
    if not lacks_names:
        others = [place for place in others if _OTHER_NAMES.fullmatch(_heading_words(table.headings[place]))]
    for row in table.rows:
        records.note_name(table.name(row), next(iter(table.addresses(row)), ""))
        cells = [cell for field in ("name", "first", "last") for cell in table.cells(row, field)]
        cells += [row[place] for place in others if place < len(row)]
        if lacks_names:  # The first two columns are most likely a given and a family name.
            cells.insert(0, " ".join(cells[:2]))
        for cell in cells:
            if len(cell.split()) <= 5:
                records.note_name(cell)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _columns(row: list[str]) -> dict[str, list[int]]:
    headings = {place: _heading_words(cell) for place, cell in enumerate(row) if "@" not in cell}
    return {
        field: [place for place, heading in headings.items() if pattern.fullmatch(heading)]
        for field, pattern in _PATTERNS.items()
    }


def _heading_words(cell: str) -> str:
    return " ".join(re.findall(r"(?:[^\W_]|[\u3099\u309a])+", folded(one_line(cell))))
