"""The files in which clients, hotels and rooms are looked up."""

import re
from collections.abc import Mapping, Sequence

CLIENTS_FILE = "/Reference/Clients.md"
HOTELS_FILE = "/Reference/Hotels.md"
ROOMS_FILE = "/Reference/Rooms.md"

CLIENTS = ("Ambrel", "Bexwick", "Caldmoor", "Dunlow", "Elstow", "Farrant", "Galdry", "Hensell", "Ivorne")
HOTELS = (
    *("Astoria", "Bellevue", "Carlton", "Diplomat", "Europa", "Florian"),
    *("Gallia", "Horizon", "Imperial", "Juno", "Kronos", "Lumen"),
)
ROOMS = ("Alder", "Beech", "Cherry", "Elm", "Fir", "Holly", "Larch", "Oak", "Pine", "Rowan", "Spruce", "Yew")
TEAMS = "Design|Research|Sales|Support"
TIERS = "gold|silver|bronze"

_ENTRY = re.compile(r"^- (\w+): (.+)$", re.MULTILINE)
_CONTACT = re.compile(r"^([^<\n]+) <[^|]+ \| ([^|]+) \| ", re.MULTILINE)


def write(title: str, entries: Mapping[str, Sequence[str]]) -> str:
    """A file with a line for each name, in alphabetical order."""
    return "\n".join([f"# {title}", "", *(f"- {name}: {', '.join(entries[name])}" for name in sorted(entries))])


def read(text: str) -> dict[str, list[str]]:
    """What such a file says of each name."""
    return {name: facts.split(", ") for name, facts in _ENTRY.findall(text)}


def read_teams(contacts: str) -> dict[str, list[str]]:
    """The team of each person in a list of contacts, in the form that `read` gives."""
    return {name: [team] for name, team in _CONTACT.findall(contacts)}


def named(names: Sequence[str], text: str) -> str:
    """The first of these names that the text holds, if any."""
    return next((name for name in names if re.search(rf"\b{name}\b", text)), "")
