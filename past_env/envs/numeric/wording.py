"""Each row of the table as text: the sentence that it was read from, then who or what said it."""

from functools import lru_cache

from past_env.core import clock
from past_env.envs.numeric.layout import BIT
from past_env.envs.numeric.row_table import Row, RowTable
from past_env.language.meanings import Pointer, Remark, Request, Routine, Step
from past_env.language.phrasebook import say, sentences, understand, worded


def row_text(row: Row, table: RowTable) -> str:
    """The sentence comes first, so that a row that is cut short loses its sender and not what was said."""
    match row.kind:
        case "request":
            return f"{_dated(table.today, table.asked.text, with_pointers=True)} | user"
        case "pointer":
            return f"{_sentence_of(row.item, table.asked.text)} | user"
        case "catch up" if table.catch_up:
            waiting = table.catch_up.waiting
            return f"{waiting[0].kind} {waiting[0].place} | next" if waiting else "nothing more | next"
        case "line":
            return f"{row.item} | handbook"
        case "header":
            return _header_text(row, table)
        case "skill":
            return f"{row.item} | skills"
        case "session":
            return f"{row.item} | sessions"
        case "step" if table.plan.routine:
            return f"{_step_sentence(row.item, table.plan.routine.scope)} | step"
    text, sender = row.passage
    if row.marks & BIT["in_history"]:  # What was said then has to be read beside what was asked then.
        sender = f"{sender} {_dated(row.day, text, with_pointers=False)}"
    return f"{_statements(text)[row.place]} | {sender}"


def _header_text(row: Row, table: RowTable) -> str:
    """A mail that has been chosen and read also shows the particulars in it, such as a time or a case."""
    key, title, person = row.item
    text = key if row.key == "file" else title
    if key == table.record and table.draft.text:
        text = f"{text} {_particulars(table.draft.text, with_pointers=False)}"
    return f"{text} | {row.key} {person}".rstrip()


@lru_cache(maxsize=1024)
def _dated(day: int, text: str, with_pointers: bool) -> str:
    return f"{clock.to_date(day).isoformat()} {_particulars(text, with_pointers)}"


@lru_cache(maxsize=1024)
def _particulars(text: str, with_pointers: bool) -> str:
    """The sentences that ask for a chore or go with it, without the statements, which have rows of their own."""
    kinds = (Request, Remark, Pointer) if with_pointers else (Request, Remark)
    return " ".join([sentence for sentence in sentences(text) if isinstance(understand(sentence), kinds)])


@lru_cache(maxsize=1024)
def _sentence_of(pointer: Pointer, text: str) -> str:
    return next(sentence for sentence in sentences(text) if understand(sentence) == pointer)


@lru_cache(maxsize=1024)
def _step_sentence(step: Step, scope: str) -> str:
    """A step may come from an edit, so it has no sentence of its own. It is worded as a routine of one step."""
    return say(Routine(scope, (step,)))


@lru_cache(maxsize=1024)
def _statements(text: str) -> tuple[str, ...]:
    return tuple([wording for _, wording in worded(text)])
