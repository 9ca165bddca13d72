"""What the transcript of an earlier session has to say about later ones."""

from typing import NamedTuple

from past_env.language import tool_output
from past_env.language.meanings import PASSING, Request, Rule, Statement, items_of, remarks
from past_env.language.phrasebook import read

CITING = ("redo", "spare")
"""The kinds of remark that name earlier work by its title."""


class Precedent(NamedTuple):
    day: int
    title: str
    cites: list[str]
    statements: list[Statement]
    """What the user said. A value for that day's chore has the scope and the traits of that chore."""


def precedent(transcript: str) -> Precedent:
    meanings = read(tool_output.first_request(transcript))
    request = next((meaning for meaning in meanings if isinstance(meaning, Request)), Request("", "", ""))
    traits = items_of("".join(remarks(meanings, "case")))
    statements = [
        said._replace(scope=request.scope, case=traits) if isinstance(said, Rule) and said.stance in PASSING else said
        for said in meanings
        if isinstance(said, Statement)
    ]
    return Precedent(tool_output.today(transcript)[0], request.title, remarks(meanings, *CITING), statements)
