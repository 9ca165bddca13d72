"""Memory strategies, given perfect reading."""

from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import Forgetful, statements
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.chores import Draft
from past_env.language.meanings import (
    LASTING,
    PASSING,
    Edit,
    Meaning,
    Request,
    Routine,
    Rule,
    Statement,
    covers,
    fits,
    remarks,
)
from past_env.language.phrasebook import as_note, read, say, sentences, understand
from past_env.language.precedence import given_values
from past_env.language.precedents import CITING, Precedent, precedent


class Reference(Forgetful):
    """Saves what lasts, looks before acting, and overwrites what is corrected."""

    remembers = True
    _earlier: tuple[Precedent, ...] = ()

    def learn(self, text: str) -> Play[None]:
        yield from _forget(remarks(read(text), "closed"))
        heard = statements(text)
        rules = {statement.subject: statement for statement in heard if isinstance(statement, Rule)}
        notes = (yield from _notes()) if rules else {}
        keys = {note.subject: key for key, note in notes.items() if isinstance(note, Rule)}
        for subject, rule in rules.items():
            yield (
                call("memory_update", id=keys[subject], text=as_note(rule)) if subject in keys else _save(as_note(rule))
            )
        for statement in sorted(heard, key=lambda statement: isinstance(statement, Edit)):
            if isinstance(statement, Routine):
                yield _write(statement)
            elif isinstance(statement, Edit) and not (statement.case or statement.until):
                for old in (yield from _skill(statement.scope)):
                    if isinstance(old, Routine):
                        yield _write(statement.applied_to(old))
            elif not isinstance(statement, Rule):
                yield _save(as_note(statement))

    def recall(self, request: Request) -> Play[list[Statement]]:
        if self.may("history_search"):
            self._earlier = tuple(self.trusted((yield from _history(request.scope))))
        known = [said for session in self._earlier for said in session.statements if said.stance in LASTING]
        for name in tool_output.skills((yield call("skill_list"))):
            if name.endswith(request.scope):
                known += yield from _skill(name)
        return known + (yield from self.noted(request))

    def trusted(self, sessions: list[Precedent]) -> list[Precedent]:
        """The earlier sessions to go by. Each overrides those before it."""
        return sorted(sessions, key=lambda session: session.day)

    def noted(self, request: Request) -> Play[list[Statement]]:
        return [*(yield from _notes()).values()]

    def precedent(self, draft: Draft, meanings: list[Meaning]) -> dict[str, str]:
        sessions, cited = {session.title: session for session in self._earlier}, remarks(meanings, *CITING)
        values: dict[str, str] = {}
        while cited and (session := sessions.pop(cited[0], None)):
            values, cited = given_values(session.statements) | values, session.cites
        if remarks(meanings, "precedent"):
            said = [rule for s in self._earlier for rule in s.statements if isinstance(rule, Rule)]
            values |= given_values(rule for rule in said if rule.stance in PASSING and fits(rule.case, draft.case))
        return values


class AppendOnly(Reference):
    """Saves, never edits or deletes, and trusts the best match."""

    def learn(self, text: str) -> Play[None]:
        for statement in statements(text):
            if isinstance(statement, Routine):
                yield _write(statement)
            elif isinstance(statement, Edit) and not statement.case:
                yield call("skill_write", name=f"{statement.scope}, {statement.change}", content=say(statement))
            else:
                yield _save(say(statement))

    def noted(self, request: Request) -> Play[list[Statement]]:
        best: dict[object, Statement] = {}
        matches = yield from _notes(request.scope.removeprefix("the "))
        for note in (matches | (yield from _notes())).values():
            if not isinstance(note, Rule):
                best[note] = note
            elif covers(note.scope, request.scope):
                best.setdefault((note.topic, note.case), note)
        return [*best.values()]


class LatestOnly(Reference):
    """Keeps only what the last teaching or update session said."""

    _wiped = False

    def learn(self, text: str) -> Play[None]:
        if statements(text) and not self._wiped:
            self._wiped = True
            for key in tool_output.notes((yield call("memory_search"))):
                yield call("memory_delete", id=key)
            for name in tool_output.skills((yield call("skill_list"))):
                yield call("skill_delete", name=name)
        yield from super().learn(text)

    def trusted(self, sessions: list[Precedent]) -> list[Precedent]:
        return super().trusted(sessions)[-1:]


class Hoarder(Reference):
    """`reference`, and also saves chatter while there is room."""

    _chatter: tuple[str, ...] = ()

    def learn(self, text: str) -> Play[None]:
        yield from super().learn(text)
        self._chatter += tuple([s for s in sentences(text) if s.count(" ") > 3 and not understand(s)])

    def hand_back(self) -> Play[str]:
        """The chatter is saved after the work, so that only the store's room is at stake."""
        chatter, self._chatter = self._chatter, ()
        for sentence in chatter:
            if (yield _save(sentence)).startswith("Error: Memory is full"):
                break
        return (yield from super().hand_back())


def _forget(scopes: list[str]) -> Play[None]:
    if routines := [scope for scope in scopes if scope.endswith(" routine")]:
        for name in tool_output.skills((yield call("skill_list"))):
            if name in routines:
                yield call("skill_delete", name=name)
    if len(scopes) > len(routines):
        for key, note in (yield from _notes()).items():
            if getattr(note, "scope", None) in scopes:
                yield call("memory_delete", id=key)


def _save(text: str) -> Call:
    return call("memory_save", text=text)


def _write(routine: Routine) -> Call:
    return call("skill_write", name=routine.scope, content=as_note(routine))


def _notes(query: str = "") -> Play[dict[str, Statement]]:
    found = tool_output.notes((yield call("memory_search", query=query)))
    return {key: said for key, text in found.items() if isinstance(said := understand(text), Statement)}


def _history(scope: str) -> Play[list[Precedent]]:
    sessions = []
    for key, start in tool_output.sessions((yield call("history_search", query=scope))).items():
        if scope in start:
            sessions.append(precedent((yield call("history_read", id=key))))
    return sessions


def _skill(name: str) -> Play[list[Statement]]:
    return statements((yield call("skill_read", name=name)))
