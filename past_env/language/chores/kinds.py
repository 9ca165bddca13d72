"""`ChoreKind`, which describes a built-in chore, and `Draft`, from which its call is made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from past_env.engine.calls import Call
from past_env.language.meanings import Case, Meaning, Remark, Request, items_of
from past_env.language.tool_output import OpeningHeader
from past_env.language.vocabulary import CODE_LABEL


@dataclass(slots=True)
class Draft:
    """What an agent has found out and decided so far about the chore that it was asked to do."""

    request: Request
    key: str = ""
    """The id or path of the record that it acts on."""
    text: str = ""
    """What that record says."""
    when: int | None = None
    """The wall time that is asked for."""
    traits: Case = ()
    group: tuple[str, ...] = ()
    choice: str = ""
    """Which of the chore's `choices` the request asks for."""
    values: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, topic: str) -> str:
        return self.values.get(topic, "")

    def take_in(self, text: str, meanings: Iterable[Meaning]) -> None:
        """Take the text of the mail that the request names, and the particulars among what it means."""
        self.text = text
        self.note(meanings)

    def note(self, meanings: Iterable[Meaning]) -> None:
        """Take the time, the path, the traits, the working group and the choice from the remarks among these."""
        for meaning in meanings:
            match meaning:
                case Remark("time" | "slot", int(wall)):
                    self.when = wall
                case Remark("path", str(path)):
                    self.key = path
                case Remark("case", str(traits)):
                    self.traits = items_of(traits)
                case Remark("group", str(names)):
                    self.group = items_of(names)
                case Remark("yes" | "no" | "viewer" | "editor" as choice):
                    self.choice = choice

    @property
    def case(self) -> Case:
        return (*self.traits, self.request.person)

    @property
    def start(self) -> int:
        """The wall time at which the event starts: as a freeze has put it off, or else as asked."""
        return int(self["start"] or self.request.when or self.when or 0)

    def exempts(self, item: OpeningHeader) -> bool:
        return any(client in item.title for client in items_of(self["exempt"]))

    def people(self, topic: str) -> list[str]:
        return list(items_of(self[topic]))

    def recipients(self) -> list[str]:
        return [name for name in self.group if name not in self.people("barred")] or self.people("contact")

    def coded(self, text: str) -> str:
        """The text with the cost centre's line after it, if a code is known."""
        return f"{text}\n{CODE_LABEL}: {self['code']}".strip() if self["code"] else text


class ChoreKind(NamedTuple):
    """All that an agent may know of one built-in chore."""

    phrasings: tuple[str, ...]
    """The ways to ask for it, with a `{title}` and perhaps a `{person}` and a `{when}`. The last third are held out.

    Each is a clause for `phrasings.requests.ASKING`. Those of a routine are whole sentences, with a `{scope}`.
    """
    do: Callable[[Draft], Call] | None
    """Makes the call that does the chore. It is None for a routine, which takes one call a step."""
    source: str = ""
    """Where the record that it acts on is to be found: `mail`, `file` or `event`."""
    topics: tuple[str, ...] = ()
    """The topics on which a rule can say how it is done."""
    needs: str = ""
    """The topic without whose value it cannot be done."""
    reads: bool = False
    """Whether the record has to be read, not only found."""
    batch: bool = False
    """Whether it is done once for each of several records."""
    code_goes_in: str = ""
    """Where the request asks for the cost centre's line, if `code` is among the topics."""
    case_in_mail: bool = False
    """Whether the traits of the case are told in the mail that the request names, and not in the request."""
    choices: tuple[str, ...] = ()
    """In an edition with strict goals, the request asks for one of these, in a remark of that kind."""

    @property
    def names_person(self) -> bool:
        return "{person}" in self.phrasings[0]

    @property
    def names_time(self) -> bool:
        return "{when}" in self.phrasings[0]
