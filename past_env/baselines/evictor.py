"""A memory that makes room by dropping what is oldest."""

from past_env.baselines.forgetful import statements
from past_env.baselines.keepers import Reference
from past_env.baselines.scripted import Play
from past_env.engine.calls import call
from past_env.language import screens
from past_env.language.meanings import Edit, Request, Routine, Statement
from past_env.language.phrasebook import as_note


class Evictor(Reference):
    """Dates all that it saves, and in a full store drops the oldest entry, whether or not it is still needed."""

    def session(self, opening: str) -> Play[None]:
        self._today = screens.today(opening)[0]
        yield from super().session(opening)

    def learn(self, text: str) -> Play[None]:
        for place, said in enumerate(sorted(statements(text), key=lambda said: isinstance(said, Edit))):
            if isinstance(said, Edit) and not (said.case or said.until):
                olds = statements((yield call("skill_read", name=said.scope)))
                said = next((said.applied_to(old) for old in olds if isinstance(old, Routine)), said)
            entry = f"Day {self._today}-{place:02}. {as_note(said)}"
            if isinstance(said, Routine):
                saving, deleting = call("skill_write", name=said.scope, content=entry), "skill_delete"
            else:
                saving, deleting = call("memory_save", text=entry), "memory_delete"
            if (yield saving).startswith("Error:") and (oldest := (yield from _oldest(deleting))):
                yield call(deleting, **oldest)
                yield saving

    def noted(self, request: Request) -> Play[list[Statement]]:
        return statements("\n".join(sorted(screens.notes((yield call("memory_search"))).values())))


def _oldest(deleting: str) -> Play[dict[str, str]]:
    """The argument that names it."""
    if deleting == "memory_delete":
        notes = screens.notes((yield call("memory_search")))
        return {"id": min(notes, key=notes.__getitem__)} if notes else {}
    lines = [line.split(" | ", 1) for line in (yield call("skill_list")).split("\n") if " | " in line]
    return {"name": min(lines, key=lambda line: line[1])[0]} if lines else {}
