"""The address book, and turning what an agent calls someone into a person."""

import re
from collections.abc import Callable, Iterable

from past_env.apps.listing import Page, paged, search
from past_env.core.errors import ToolError, quoted
from past_env.core.folding import folded
from past_env.core.records import Person
from past_env.core.state import Transaction, World
from past_env.core.tool import tool

MOST_PEOPLE = 50
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63}){1,4}")


@tool("read")
def contacts_search(transaction: Transaction, query: str = "", page: Page = 1) -> str:
    """Find people by name, address, team or role, or list all. The user follows the rules of any "Head of"."""
    people = transaction.state.world.people
    keys, what = search({key: folded(" ".join(person)) for key, person in people.items()}, query)

    def line(key: str) -> str:
        person = people[key]
        entry = f"{person} | {person.team} | {person.role}"
        if person == transaction.user:
            return f"{entry} | the user"
        return entry if person.domain == transaction.user.domain else f"{entry} | external"

    return paged(what, sorted(keys), line, page, size=25)


def person_named(world: World, text: str) -> Person:
    """The person meant by an address, `Name <address>`, or a name that only one contact has."""
    if text in world.people:
        return world.people[text]
    wanted = text.rpartition("<")[2].strip(" >\t\n").lstrip("@").lower()
    if _ADDRESS.fullmatch(wanted):
        return world.people.get(wanted) or Person(wanted, wanted)
    if wanted == "me":
        return world.user
    found = _called(world, wanted, str.lower) or _called(world, folded(wanted), folded)
    if len(found) == 1:
        return found[0]
    if found:
        raise ToolError("ambiguous", f"{quoted(text)} could be {' or '.join(map(str, found))}. Give the address.")
    raise ToolError("not_found", f"{quoted(text)} is no address and no contact's name. Try contacts_search.")


def _called(world: World, name: str, spelled: Callable[[str], str]) -> list[Person]:
    """Those with this full name, or failing that with this first name, surname or mailbox name."""
    people = world.people.values()
    return [person for person in people if spelled(person.name) == name] or [
        person for person in people if name in (*spelled(person.name).split(), person.address.partition("@")[0])
    ]


def recipients(transaction: Transaction, names: Iterable[str]) -> tuple[Person, ...]:
    """The people that a call is addressed to, each once."""
    return reachable(transaction, [person_named(transaction.state.world, name) for name in names]) if names else ()


def reachable(transaction: Transaction, people: Iterable[Person]) -> tuple[Person, ...]:
    """These people, each once, if the call may reach them all."""
    found = tuple(dict.fromkeys(people))
    if len(found) > MOST_PEOPLE:
        raise ToolError("limit", f"That is {len(found)} people. Name at most {MOST_PEOPLE}.")
    for person in found:
        transaction.require(person.address)
        if person.address not in transaction.state.world.people and person.domain == transaction.user.domain:
            raise ToolError("not_found", f"Nobody here has the address {person.address}. Try contacts_search.")
    return found


def joined(people: Iterable[Person]) -> str:
    return ", ".join(map(str, people))
