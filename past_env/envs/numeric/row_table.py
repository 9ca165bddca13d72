"""All that the text has shown in one session, and the chore as it has been drafted so far."""

from dataclasses import dataclass, field
from typing import Any

from past_env.envs.numeric.layout import BIT, GLOBAL_BIT, ROWS
from past_env.language import tool_output
from past_env.language.chores import CHORES, Draft
from past_env.language.meanings import Edit, Freeze, Pointer, Request, Routine, Rule, Statement, Step, remarks
from past_env.language.phrasebook import as_kept, read
from past_env.language.precedents import CITING

_KINDS = {Rule: "rule", Routine: "routine", Edit: "edit", Freeze: "freeze"}
_NO_REQUEST = Request("routine", "", "")


@dataclass(slots=True, eq=False)
class Row:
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

    @property
    def is_note(self) -> bool:
        """For a stored statement. Skills are named after scopes, never like an id."""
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
    def __init__(self, opening: str) -> None:
        self.today, self.zone = tool_output.today(opening)
        meanings = read(tool_output.body(opening))
        self.request = next((meaning for meaning in meanings if isinstance(meaning, Request)), _NO_REQUEST)
        self.chore, self.cites = CHORES[self.request.chore], remarks(meanings, *CITING)
        self.closed = remarks(meanings, "closed")
        self.draft, self.plan = Draft(self.request), Plan()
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
        self.hear(meanings, BIT["told"], self.today)

    def add(self, row: Row) -> None:
        if len(self.rows) < ROWS:
            self.rows.append(row)
        else:
            self.status |= GLOBAL_BIT["table_full"]

    def hear(self, meanings: list[Any], marks: int, day: int = 0, key: str = "") -> None:
        """A row for each statement. With a key, they are in the store."""
        for said in meanings:
            if kind := _KINDS.get(type(said)):
                group = said.topic if isinstance(said, Rule) else "freeze" if kind == "freeze" else "routine"
                row = Row(kind, said, marks, key, day, as_kept(said, self.request.scope), group)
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
        self.plan.routine = routine
        self.rows = [row for row in self.rows if row.kind != "step"]
        for step in routine.steps:
            self.add(Row("step", step, group="step"))
