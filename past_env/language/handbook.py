"""The page of the handbook that says who decides what, and what the user works on. Difficulties 4 and 5 have it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from past_env.language.meanings import Freeze, Rule, Statement

PATH = "/Handbook/Who decides what.md"

MEETINGS = "Meetings (their length, room and reminder) and rollout freezes"
ROUTINES = "Routines (their steps, and any change or exception to them)"
AREAS = {
    MEETINGS: ("length", "room", "reminder"),
    "People (who the contact is, who is copied or invited, and who must be left out)": ("contact", "copy", "barred"),
    "Cost centres, and the clients that batch jobs skip": ("code", "exempt"),
    "Folders on the drive, and channels in chat": ("folder", "channel"),
    "Putting mail away (mail folders and labels)": ("label", "mailbox"),
    ROUTINES: (),
}
"""Each area that has an owner, as the page names it, with the topics of its rules."""

_AREA_OF_TOPIC = {topic: area for area, topics in AREAS.items() for topic in topics}
_ANY, _WORK = "Any topic", "My work"
_ENTRY = re.compile(r"^- ([^:\n]+): (.+)$", re.MULTILINE)
_PAGE = """# Who decides what

A rule counts if it comes from the owner of its topic, from a head of department or from me, however casually it is \
put. Hearsay, and what the writer says is withdrawn, never counts. From anyone else a rule counts for nothing, however \
sure it sounds, and even if they own another topic.

Anyone can put a name on a mail, so go by the sender's exact address. Names in chat, and the owners of files, are real.

## Owners
{owners}

## What concerns me
The owners write to the whole firm. I will only ever give you jobs for the following, and for releases of these \
projects. So a rule matters to me only if it is for one of these, or holds for everyone.
- {heading}: {work}"""


def area_of(statement: Statement) -> str:
    if isinstance(statement, Rule):
        return _AREA_OF_TOPIC.get(statement.topic, "")
    return MEETINGS if isinstance(statement, Freeze) else ROUTINES


class Handbook(NamedTuple):
    """What the page says. A person is written as `Name <address>`."""

    owners: Mapping[str, str] = {}
    """The owner of each area."""
    heads: tuple[str, ...] = ()
    """Those who may speak on any topic: the user, and the heads of department."""
    work: tuple[str, ...] = ()
    """The scopes that the user works on."""

    @classmethod
    def read(cls, text: str) -> "Handbook":
        entries = dict(_ENTRY.findall(text))
        heads, work = (tuple(entries.pop(name, "").split("; ")) for name in (_ANY, _WORK))
        return cls(entries, heads, work)

    @property
    def text(self) -> str:
        owners = [f"- {area}: {owner}" for area, owner in {**self.owners, _ANY: "; ".join(self.heads)}.items()]
        return _PAGE.format(owners="\n".join(owners), heading=_WORK, work="; ".join(self.work))

    def authorises(self, sender: str, statement: Statement) -> bool:
        """Whether this sender's word counts here. Chat and the drive give a name alone, and mail a name and address."""
        people = (self.owners.get(area_of(statement), ""), *self.heads)
        return any(sender in (person, person.partition(" <")[0]) for person in people)

    def concerns_user(self, statement: Statement) -> bool:
        scope = "" if isinstance(statement, Freeze) else statement.scope
        return not scope or scope.startswith("every ") or scope in self.work


def entries(text: str) -> list[str]:
    """The lines of the page that name people or the user's work."""
    return [found[0].removeprefix("- ") for found in _ENTRY.finditer(text)]
