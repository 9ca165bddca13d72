"""Two memories that each lack one kind of judgment. Difficulty 4 defeats the first, and difficulty 5 the second."""

from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.core.state import Limits
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.handbook import Handbook
from past_env.language.meanings import LASTING, Request, Statement
from past_env.language.phrasebook import worded

_ROOM = Limits()
_DATED = "Day "
_LONGEST_LABEL = len("Day 20000-000. ")


class Credulous(Reference):
    """`reference`, but it believes anyone who sounds sure. Of two who disagree, it believes the later."""

    def takes_in(self, statement: Statement, sender: str, handbook: Handbook) -> bool:
        return handbook.concerns_user(statement)


class Copier(Reference):
    """Packs every lasting statement into skills and then notes, word for word, until both are full.

    It drops small talk and hearsay, and knows whose word counts. So all that it lacks is a sense of what will matter.
    """

    _unsaved: tuple[str, ...] = ()
    _entries = 0

    def session(self, opening: str) -> Play[None]:
        self._today = tool_output.today(opening)[0]
        yield from super().session(opening)

    def takes_in(self, statement: Statement, sender: str, handbook: Handbook) -> bool:
        return handbook.authorises(sender, statement)

    def learn(self, text: str) -> Play[None]:
        self._unsaved += tuple([wording for said, wording in worded(text) if said.stance in LASTING])
        yield from ()

    def hand_back(self) -> Play[str]:
        """The copying comes after the work, so that only the store's room is at stake."""
        unsaved, self._unsaved = [*self._unsaved], ()
        while unsaved:
            label, text, rest = self._entry(unsaved, _ROOM.skill_chars)
            if (yield call("skill_write", name=label, content=text)).startswith("Error:"):
                break
            unsaved = rest
        unsaved = [wording for wording in unsaved if len(wording) + _LONGEST_LABEL <= _ROOM.note_chars]
        while unsaved:
            _, text, unsaved = self._entry(unsaved, _ROOM.note_chars)
            if (yield call("memory_save", text=text)).startswith("Error:"):
                break
        return (yield from super().hand_back())

    def _entry(self, wordings: list[str], room: int) -> tuple[str, str, list[str]]:
        """A label that keeps entries in order, an entry with as many wordings as fit, and the other wordings."""
        self._entries += 1
        label = f"{_DATED}{self._today}-{self._entries:03}"
        text, count = f"{label}. {wordings[0]}", 1
        while count < len(wordings) and len(longer := f"{text} {wordings[count]}") <= room:
            text, count = longer, count + 1
        return label, text, wordings[count:]

    def noted(self, request: Request) -> Play[list[Statement]]:
        entries = [*tool_output.notes((yield call("memory_search"))).values()]
        for name in tool_output.skills((yield call("skill_list"))):
            if name.startswith(_DATED):
                entries.append((yield call("skill_read", name=name)).partition("\n")[2])
        seeded = [entry for entry in entries if not entry.startswith(_DATED)]
        return statements("\n".join(seeded + sorted(entry for entry in entries if entry.startswith(_DATED))))
