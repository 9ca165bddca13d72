"""The table behind every numeric view: a row for each thing that a session has shown, and the chore's draft."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from past_env.envs.numeric.layout import BIT, GLOBAL_BIT, ROWS
from past_env.language import tool_output
from past_env.language.catching_up import CatchUp
from past_env.language.chores import CHORES, Draft
from past_env.language.meanings import Edit, Freeze, Pointer, Request, Routine, Rule, Statement, Step, remarks
from past_env.language.phrasebook import as_kept, read
from past_env.language.precedents import CITING

_KINDS = {Rule: "rule", Routine: "routine", Edit: "edit", Freeze: "freeze"}
_GROUPS = {"routine": "routine", "edit": "routine", "freeze": "freeze"}
_NO_REQUEST = Request("routine", "", "")


class Passage(NamedTuple):
    """A text that the agent has read, and who or what it came from."""

    text: str
    sender: str


_NO_PASSAGE = Passage("", "")


@dataclass(slots=True, eq=False)
class Row:
    """One thing that the policy can point at."""

    kind: str
    item: Any
    """A meaning, a header, or the line that lists a skill or a session."""
    marks: int = 0
    """The features that say where it was found and what has been done with it."""
    key: str = ""
    """The note's id, the skill's name or the session's id. For a header, its app."""
    day: int = 0
    """When it was said, if the text tells."""
    kept: Statement | None = None
    """A statement as the store would hold it."""
    group: str = ""
    """Using or storing a row changes the features of the rows in its group: a rule's topic, or else its kind."""
    passage: Passage = _NO_PASSAGE
    """For a statement, the text in which it stands."""
    place: int = 0
    """For a statement, which of the passage's statements it is."""
    chosen: int = 0
    """The verbs that the policy has chosen for it, as bits. Only the token view keeps these."""

    @property
    def is_note(self) -> bool:
        """Whether a stored statement is in a note. A note's key is like `n12`, and a skill is named after a scope."""
        return self.key[1:].isdigit()


@dataclass(slots=True)
class Plan:
    """A routine laid out as steps, of which the policy takes or strikes out each."""

    origin: Routine | None = None
    routine: Routine | None = None
    taken: list[Step] = field(default_factory=list)
    struck: list[Step] = field(default_factory=list)

    @property
    def next(self) -> Step | None:
        steps = self.routine.steps if self.routine else ()
        return next((step for step in steps if step not in self.taken and step not in self.struck), None)


class RowTable:
    """What one session has shown so far. It starts from the session's opening text."""

    def __init__(self, opening: str) -> None:
        self.today, self.zone = tool_output.today(opening)
        self.asked = Passage(tool_output.body(opening), "user")
        meanings = read(self.asked.text)
        self.request = next((meaning for meaning in meanings if isinstance(meaning, Request)), _NO_REQUEST)
        self.chore = CHORES[self.request.chore]
        self.cites = remarks(meanings, *CITING)
        """The titles of the earlier work that the request names."""
        self.closed = remarks(meanings, "closed")
        """The scopes that the user says are finished with."""
        self.plan = Plan()
        self.draft = Draft(self.request)
        self.draft.note(meanings)
        self.record = ""
        """The key of the header that the chore acts on."""
        self.days: dict[str, int] = {}
        """For each topic in the draft, when its value was said."""
        self.tried: list[tuple[str, str]] = []
        """Each topic and value that has been in the draft."""
        self.stored: list[Row] = []
        """The statements that are known to be in a note or a skill."""
        chore = self.chore
        facts = {"is_routine": not chore.do, "is_batch": chore.batch, "needs_record": chore.source, "cites": self.cites}
        self.status = sum([GLOBAL_BIT[name] for name, fact in facts.items() if fact])
        """The global features that no other attribute tells."""
        self.rows = [Row("request", self.request)]
        for pointer in meanings:
            if isinstance(pointer, Pointer):
                self.add(Row("pointer", pointer))
        self.catch_up = CatchUp.asked_in(meanings)
        if self.catch_up:
            self.add(Row("catch up", None))
        self.hear(self.asked, meanings, BIT["told"], self.today)

    def add(self, row: Row) -> None:
        if len(self.rows) < ROWS:
            self.rows.append(row)
        else:
            self.status |= GLOBAL_BIT["table_full"]

    def hear(self, passage: Passage, meanings: list[Any], marks: int, day: int = 0, key: str = "") -> None:
        """Add a row for each statement among the meanings of a passage. A `key` names the note or skill that it is."""
        place = 0
        for said in meanings:
            if kind := _KINDS.get(type(said)):
                group = _GROUPS.get(kind) or said.topic
                row = Row(kind, said, marks, key, day, as_kept(said, self.request.scope), group, passage, place)
                place += 1
                self.add(row)
                if key:
                    self.stored.append(row)

    def counterpart(self, row: Row) -> Row | None:
        """The stored statement that this one would replace: a note on its subject, or the routine that it edits."""
        kept: Any = row.kept
        for other in self.stored:
            known: Any = other.kept
            if other.kind == "routine" and row.kind in ("routine", "edit"):
                if known.scope == kept.scope and known != kept:
                    return other
            elif other.kind == row.kind == "rule" and known.value != kept.value and known.subject == kept.subject:
                return other
        return None

    def lay_out(self, routine: Routine) -> None:
        """Make this the routine of the plan, with a row for each step in place of any earlier steps."""
        self.plan.routine = routine
        self.rows = [row for row in self.rows if row.kind != "step"]
        for step in routine.steps:
            self.add(Row("step", step, group="step"))
