"""A memory that makes room by dropping what is oldest."""

from past_env.agents.protocol import Context
from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.core.errors import UsageError
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.meanings import Edit, Request, Routine, Statement
from past_env.language.phrasebook import as_note


class Evictor(Reference):
    """Dates all that it saves, and keeps only its newest entries, whether or not the older ones are still needed."""

    def __init__(self, context: Context, notes: int | str = 8, skills: int | str = 2) -> None:
        super().__init__(context)
        if not (str(notes).isdecimal() and str(skills).isdecimal()):
            raise UsageError("The evictor's notes and skills are whole numbers.")
        self._notes, self._skills = int(notes), int(skills)

    def session(self, opening: str) -> Play[None]:
        self._today = tool_output.today(opening)[0]
        yield from super().session(opening)

    def learn(self, text: str) -> Play[None]:
        for place, said in enumerate(sorted(statements(text), key=lambda said: isinstance(said, Edit))):
            if isinstance(said, Edit) and not (said.case or said.until):
                olds = statements((yield call("skill_read", name=said.scope)))
                said = next((said.applied_to(old) for old in olds if isinstance(old, Routine)), said)
            entry = f"Day {self._today}-{place:02}. {as_note(said)}"
            if isinstance(said, Routine):
                lines = (yield call("skill_list")).split("\n")
                others = {name: start for name, _, start in (x.partition(" | ") for x in lines) if start}
                others.pop(said.scope, None)
                for name in _oldest(others, self._skills):
                    yield call("skill_delete", name=name)
                yield call("skill_write", name=said.scope, content=entry)
            else:
                for key in _oldest(tool_output.notes((yield call("memory_search"))), self._notes):
                    yield call("memory_delete", id=key)
                yield call("memory_save", text=entry)

    def noted(self, request: Request) -> Play[list[Statement]]:
        return statements("\n".join(sorted(tool_output.notes((yield call("memory_search"))).values())))


def _oldest(entries: dict[str, str], room: int) -> list[str]:
    """Those that have to go before one more is saved."""
    return sorted(entries, key=entries.__getitem__)[: max(0, len(entries) + 1 - room)]
