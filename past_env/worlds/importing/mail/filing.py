"""A mail's folder, labels and read mark, as Gmail, Thunderbird and other programs record them."""

import csv
import json
import quopri
import re
from email.message import EmailMessage
from importlib.resources import files
from typing import NamedTuple

from past_env.core.system.text import decoded
from past_env.worlds.importing.records import Entry, ImportedRecords, one_line
from past_env.worlds.importing.vocabulary import folded

_WORDINGS = json.loads((files(__package__) / "labels.json").read_text("utf-8"))
_MEANINGS = {folded(label): meaning for meaning, labels in _WORDINGS.items() for label in labels.split(", ")}
"""What each of a mail program's own labels and folder names means, in the languages of labels.json."""
_FOLDERS = ("trash", "spam", "junk", "drafts", "inbox", "sent", "archive")
"""A mail with several of these labels is filed under the first."""
_MOZILLA_READ = 0x1
_MOZILLA_DELETED = 0x8
_MOZILLA_TAGS = {f"$label{n}": tag for n, tag in enumerate(("important", "work", "personal", "to do", "later"), 1)}
_MOZILLA_STATES = re.compile(r"\$?(non|not)?junk|\$(forwarded|mdnsent)")
_LONGEST_LABEL = 40


class Location(NamedTuple):
    """What the place of a mail on disk says about it."""

    folder: str = ""
    unread: bool = False


def folder_named(name: str) -> str:
    """The standard folder that a file's or directory's name stands for, or "" to leave it to the mail's sender."""
    meaning = _MEANINGS.get(folded(name), "")
    return meaning if meaning in _FOLDERS and meaning != "inbox" else ""


def is_deleted(message: EmailMessage) -> bool:
    """Whether Thunderbird has deleted the mail, and not yet removed it from its file."""
    return bool(_mozilla_flags(message) & _MOZILLA_DELETED)


def read_filing(message: EmailMessage, location: Location, records: ImportedRecords) -> Entry:
    """The `folder`, `unread` and `labels` of a mail's entry."""
    folder = location.folder
    unread = location.unread or not _mozilla_flags(message) & _MOZILLA_READ or "R" not in message.get("status", "R")
    labels = _mozilla_tags(message)
    if "x-gmail-labels" in message:
        meanings = _gmail_labels(str(message["x-gmail-labels"]))
        own = [label for label, meaning in meanings.items() if not meaning]
        placed = [name for name in _FOLDERS if name in meanings.values()]
        if not placed:
            records.unplaced_labels |= dict.fromkeys(own)
        folder = placed[0] if placed else "archive"
        unread = "unread" in meanings.values()
        labels += [label.lower() for label in own]
        labels += [meaning for meaning in meanings.values() if meaning in ("important", "starred")]
    if any(len(label) > _LONGEST_LABEL for label in labels):
        records.change(f"mails with labels that were cut at {_LONGEST_LABEL} characters")
    return {"folder": folder, "unread": unread, "labels": [label[:_LONGEST_LABEL] for label in labels if label]}


def _gmail_labels(header: str) -> dict[str, str]:
    """Each label in the header with its meaning, which is "" for a label of the user's own."""
    (row,) = csv.reader([" ".join(header.split())[:100_000]], skipinitialspace=True)
    meanings = {}
    for label in filter(None, map(one_line, row)):
        first_word = re.split(r"[\s:_]", folded(label))[0]
        is_category = _MEANINGS.get(first_word) == "category"
        meanings[label] = "category" if is_category else _MEANINGS.get(folded(label), "")
    return meanings


def _mozilla_flags(message: EmailMessage) -> int:
    status = str(message.get("x-mozilla-status", ""))
    return int(status, 16) if re.fullmatch(r"[0-9a-fA-F]{4}", status) else _MOZILLA_READ


def _mozilla_tags(message: EmailMessage) -> list[str]:
    keys = [key for key in message.get("x-mozilla-keys", "").lower().split() if not _MOZILLA_STATES.fullmatch(key)]
    return [_MOZILLA_TAGS.get(key) or one_line(decoded(quopri.decodestring(key.encode()))) for key in keys]
