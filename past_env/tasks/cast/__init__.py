"""The user, the people around them, and where and when they work."""

from datetime import date
from typing import NamedTuple

from past_env.core import clock
from past_env.core.errors import require_known
from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.core.state import World
from past_env.language import vocabulary
from past_env.language.editions import EDITIONS, FIRST_EDITION, Edition
from past_env.language.grammar import Grammar, load_grammar
from past_env.tasks.cast.names import Pool

_CHANNELS = (*vocabulary.NOTICE_BOARDS, "#random", vocabulary.BOT)
_OUTSIDERS = ("Account manager", "Buyer")
_FIRST_MONDAY = clock.to_day(date(2025, 1, 6))
_WITH_OWN_PARTS = 5
"""The user, two officials and two peers."""


class Cast(NamedTuple):
    """The people of a chain, by the part that they play.

    Those whom a rule can name play no other part, so a note to anyone else is never taken for an answer.
    """

    world: World
    monday: int
    """The first day of the chain."""
    projects: tuple[str, ...]
    officials: tuple[Person, ...]
    """The user's manager and the head of operations, whose word counts."""
    peers: tuple[Person, ...]
    """Colleagues who write the mails that chores act on, and who pass on hearsay."""
    contacts: tuple[Person, ...]
    """Those whom a rule can name as the contact."""
    copies: tuple[Person, ...]
    """Those whom a rule can name to be copied in."""
    outsiders: tuple[Person, ...]
    colleagues: tuple[Person, ...]
    edition: Edition = EDITIONS[FIRST_EDITION]
    """It gives the chain its words, the values of its rules, and how strict its goals are."""
    undertakings: tuple[int, ...] = ()
    """What each project is about, as a place in the grammar's projects.toml."""
    real_titles: tuple[str, ...] = ()
    """Subjects of imported mail, which chores take as their titles."""

    @classmethod
    def of(cls, world: World) -> "Cast":
        """The cast of a world file, in which nobody is given a part."""
        return cls(world, 0, (), (), (), (), (), (), ())

    @property
    def grammar(self) -> Grammar:
        return load_grammar(self.edition.grammar)

    @property
    def bystanders(self) -> tuple[Person, ...]:
        """The colleagues who are neither officials nor peers, so that no request points to what they write."""
        return self.colleagues[len(self.officials) + len(self.peers) :]

    @property
    def manager(self) -> Person:
        return self.officials[0]

    @property
    def nameable(self) -> tuple[Person, ...]:
        """Everyone whom a rule can name."""
        return self.contacts + self.copies

    @property
    def project_scopes(self) -> list[str]:
        """The projects as a request names them, such as `Project Heron`."""
        return [f"Project {name}" for name in self.projects]

    def values(self, topic: str) -> tuple[str, ...]:
        """Every value that a rule on this topic can have."""
        if topic in vocabulary.VALUES:
            return self.grammar.topic_values[topic]
        require_known("topic", topic, (*vocabulary.TOPICS, "barred", "command"))
        return vocabulary.COMMANDS if topic == "command" else tuple([person.name for person in self.people(topic)])

    def people(self, topic: str) -> tuple[Person, ...]:
        """Those whom a rule on this topic could name. Those who could be `barred` make up the working group."""
        return {"contact": self.contacts, "copy": self.copies, "barred": self.contacts[:6] + self.copies[:4]}[topic]

    def address(self, name: str) -> str:
        return next(person.address for person in self.colleagues if person.name == name)


def draw_cast(stream: Stream, names: Pool, size: float, edition: Edition) -> Cast:
    """A cast with `size` times the usual number of people."""
    grammar = load_grammar(edition.grammar)
    firm = grammar["firm"]
    teams = firm["teams"]
    zone = stream.pick(vocabulary.ZONES)
    monday = _FIRST_MONDAY + 7 * stream.between(0, 103)
    projects = stream.some(firm["projects"], 4)
    company, *partners = stream.some(firm["companies"], 3)
    spare_names = min(len(names.first), len(names.last)) - _WITH_OWN_PARTS - len(partners)
    candidates = min(firm["candidates"], spare_names // 2)  # For the contact, and as many again to be copied in.
    employees = _WITH_OWN_PARTS + 2 * candidates
    count = employees + len(partners)
    firsts, lasts = stream.some(names.first, count), stream.some(names.last, count)
    firsts[stream.between(5, 10)] = firsts[stream.between(11, 16)]  # Two colleagues share a first name.

    def person(first: tuple[str, str], last: tuple[str, str], employer: str, team: str, role: str) -> Person:
        return Person(f"{first[1]} {last[1]}", f"{first[0]}.{last[0]}@{employer.lower()}.example", team, role)

    home = stream.pick(teams)
    posts = [(home, "Project manager"), (home, f"Head of {home}"), ("Operations", "Head of Operations")]
    posts += [(stream.pick(teams), stream.pick(firm["roles"])) for _ in range(employees - len(posts))]
    user, *staff = [person(firsts[n], lasts[n], company, *post) for n, post in enumerate(posts)]
    outsiders = [
        person(firsts[-n], lasts[-n], partner, partner, _OUTSIDERS[-n]) for n, partner in enumerate(partners, 1)
    ]
    people = {someone.address: someone for someone in (user, *staff, *outsiders)}
    stories = grammar["projects"].get("project")
    undertakings = stream.some(range(len(stories)), len(projects)) if stories else []
    # Drawn last, and with other surnames, so that a larger world has the same chain.
    surnames = [last for last in names.last if last not in lasts] if size > 1 else []
    for _ in range(round((count - 1) * (size - 1))):
        extra = person(stream.pick(names.first), stream.pick(surnames), company, stream.pick(teams), "Associate")
        if people.setdefault(extra.address, extra) is extra:
            staff.append(extra)
    channels = (*_CHANNELS, *grammar.topic_values["channel"])
    colleagues = tuple(staff)
    return Cast(
        World(user, zone, people, channels),
        monday,
        tuple(projects),
        officials=colleagues[:2],
        peers=colleagues[2:4],
        contacts=colleagues[4 : 4 + candidates],
        copies=colleagues[4 + candidates : 4 + 2 * candidates],
        outsiders=tuple(outsiders),
        colleagues=colleagues,
        edition=edition,
        undertakings=tuple(undertakings),
    )
