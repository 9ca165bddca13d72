"""Format 1 of a world file. docs/worlds.md explains each key, and `tasks.entries` has those of its sessions."""

from typing import Annotated

from pydantic import Field

from past_env.core.signature import AnyCase
from past_env.tasks.entries.expected import Keys
from past_env.tasks.entries.schema import Entries, Name, Records, SessionEntry
from past_env.tasks.entries.values import Address, Phrases, Time, Words, Zone

FORMAT = 1


class Contact(Keys):
    name: Name = ""
    email: Address
    team: Name = ""
    role: Name = ""


class User(Contact):
    timezone: Zone


class StoreEntry(Keys):
    notes: Phrases = ()
    skills: dict[Name, str] = {}


class Cast(Keys):
    """It is read first, since the rest refers to these people and this zone."""

    user: User
    people: Entries[Contact] = []


class WorldFile(Records, Cast):
    format: int = FORMAT
    name: Name = ""
    description: str = ""
    capability: Annotated[Name, AnyCase] = "custom"
    time: Time | None = None
    channels: Words = ()
    store: StoreEntry = Field(default_factory=StoreEntry)
    stores: Words = ("memory", "skills")
    tools: Words = ()
    keep_workspace: bool = False
    sessions: Entries[SessionEntry] = []
