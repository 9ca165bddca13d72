"""Finding names in the places that give a world no people: rarer headers, attachments, and records that are left out.

A name that is noted here is swapped wherever it is mentioned. Without `--anonymize` these functions do nothing.
"""

import csv
import re
from contextlib import suppress
from email.message import EmailMessage
from html import unescape

from past_env.worlds.importing.contact_tables import TABLE_SUFFIXES, find_table, note_names_in_table
from past_env.worlds.importing.content_lines import unfolded
from past_env.worlds.importing.mime import attached_mails, children, part_text, split_people
from past_env.worlds.importing.records import ImportedRecords

_PEOPLE_HEADER = re.compile(r"(?i)(.*-)?(from|(?<!in-reply-)to|b?cc|sender|author|recipients?|behalf-of)(-name)?")
_OTHER_HEADER = re.compile(
    r"(?i).*(id|references|reply-to|received.*|signature|results|subject|topic|spf)|(list|arc)-.*"
)
_QUOTED_HEADER = re.compile(
    r"(?im)^[> *]*(?:from|to|cc|bcc|von|an|de|à|para|da|van|aan|organizer|attendees)\** ?:\**(.*@.*(?:\n[ \t]+\S.*)*)"
)
"""A header of a forwarded or quoted mail, within a text."""
_NAME_BEFORE_ADDRESS = re.compile(r"((?:(?<!\S)[^\W\d_][^\s\d<>@,:;]{0,30} ){1,4})<([^\s<>@]+@[^\s<>]+)>")
_PROPERTY = re.compile(r'(?:[\w-]+\.)?([\w-]+)((?:;(?:"[^"]*"|[^:"])*)?):(.*)')
_NAME_PARAMETER = re.compile(r'(?i);(?:CN|SORT-AS)=("[^"]*"|(?:\\.|[^;])*)')
_NAME_PROPERTY = re.compile(
    r"FN|NICKNAME|CONTACT|RELATED|SORT-STRING|X-ABRELATEDNAMES|X-MS-OLK-SENDER"
    r"|X-(.*-)?(SPOUSE|MANAGER|ASSISTANT|CHILD|MAIDENNAME|(FIRST|MIDDLE|LAST)-NAME)"
)
_CARD_OR_CALENDAR = re.compile(r"(?i)\s*BEGIN:(VCALENDAR|VCARD|VEVENT)")


def note_names_in_mail(part: EmailMessage, records: ImportedRecords) -> None:
    """Note the names in every header and part of a mail, and of any mail attached to it."""
    if not records.options.anonymize:
        return
    for header, value in part.raw_items():
        if _PEOPLE_HEADER.fullmatch(header):
            _note_people(value, records)
        elif "@" in value and not _OTHER_HEADER.fullmatch(header):
            _note_names_before_addresses(value, records)
    encoding = records.options.encoding
    for inner in attached_mails(part, encoding) if part.get_content_maintype() == "message" else children(part):
        note_names_in_mail(inner, records)
    name = part.get_filename() or ""
    is_text = part.get_content_maintype() == "text" or name.lower().endswith((".ics", ".vcf", ".eml", *TABLE_SUFFIXES))
    if not part.is_multipart() and (is_text or part.get_content_type() == "application/ics"):
        text = part_text(part, encoding)
        if part.get_content_type() == "text/html":
            text = unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<(br|p|div|tr)\b", r"\n<\1", text)))
        note_names_in_file(name, text, records)


def note_names_in_file(name: str, text: str, records: ImportedRecords) -> None:
    """Note the names in a text that is an invitation, a vCard or an address book, or that quotes a mail's headers."""
    if not records.options.anonymize:
        return
    if _CARD_OR_CALENDAR.match(text):
        note_names_in_lines(unfolded(text, records.options.encoding), records)
    elif name.lower().endswith(TABLE_SUFFIXES):
        with suppress(csv.Error):
            if table := find_table(text):
                note_names_in_table(table, records)
    elif "@" in text:
        for value in _QUOTED_HEADER.findall(text):
            _note_people(" ".join(value.split()), records)
        _note_names_before_addresses(text, records)


def note_names_in_lines(lines: list[str], records: ImportedRecords) -> None:
    """Note the names in the unfolded lines of a calendar or of vCards."""
    if not records.options.anonymize:
        return
    for found in filter(None, map(_PROPERTY.match, lines)):
        key, parameters, value = found[1].upper(), found[2], found[3].replace("\\", "")
        for name in _NAME_PARAMETER.findall(parameters):
            records.note_name(name.replace("\\", ""), value)
        if key == "N":
            family, *given = value.split(";")[:3]
            records.note_name(" ".join([*given, family]).replace(",", " "))
        elif key in ("ATTENDEE", "ORGANIZER", "EMAIL"):
            _note_people(re.sub(r"(?i)^(urn|invalid|https?):.*|^/.*", "", value), records)
        elif _NAME_PROPERTY.fullmatch(key) and ":" not in value:
            records.note_name(value)


def _note_people(value: str, records: ImportedRecords) -> None:
    for name, address in split_people(value):
        if len(name.split()) <= 8:  # Anything longer is a sentence.
            records.note_name(name, address)


def _note_names_before_addresses(text: str, records: ImportedRecords) -> None:
    """Note the capitalised words before an address in angle brackets, as in "On Monday, Ole Finck <...> wrote"."""
    for before, address in _NAME_BEFORE_ADDRESS.findall(text):
        words = [word for word in before.split()[-3:] if not word.islower() and word not in ("AM", "PM")]
        records.note_name(" ".join(words[-2:]), address)
