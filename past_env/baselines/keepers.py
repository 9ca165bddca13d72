"""Memory strategies, given perfect reading."""

from past_env.baselines.forgetful import Forgetful, choices, lasting, remarks
from past_env.baselines.scripted import Play
from past_env.engine.calls import Call, call
from past_env.language import screens
from past_env.language.chores import CHORES
from past_env.language.meanings import Edit, Meaning, Request, Routine, Rule, Statement, covers
from past_env.language.phrasebook import as_note, read, say, sentences, understand


class Reference(Forgetful):
    """Saves what lasts, looks before acting, and overwrites what is corrected."""

    def learn(self, text: str) -> Play[None]:
        heard = lasting(text)
        rules = [statement for statement in heard if isinstance(statement, Rule)]
        notes = (yield from _notes()) if rules else {}
        for rule in rules:
            outdated = next((key for key, note in notes.items() if rule.replaces(note)), None)
            yield call("memory_update", id=outdated, text=as_note(rule)) if outdated else _save(as_note(rule))
        for statement in heard:
            if isinstance(statement, Edit):
                for old in (yield from _skill(statement.scope)):
                    yield _write(statement.applied_to(old))
            elif isinstance(statement, Routine):
                yield _write(statement)

    def recall(self, request: Request) -> Play[list[Statement]]:
        if CHORES[request.chore].do is None:
            return [*(yield from _skill(request.scope))]
        return [*(yield from _notes()).values()]

    def precedent(self, title: str) -> Play[dict[str, str]]:
        requests = yield from _earlier_requests()
        values: dict[str, str] = {}
        while meanings := requests.pop(title, None):
            values = choices(meanings) | values
            title = "".join(map(str, remarks(meanings, "redo")))
        return values


class AppendOnly(Reference):
    """Saves, never edits or deletes, and trusts the best match."""

    def learn(self, text: str) -> Play[None]:
        for statement in lasting(text):
            if isinstance(statement, Rule):
                yield _save(say(statement))
            else:
                name = f"{statement.scope}, {statement.change}" if isinstance(statement, Edit) else statement.scope
                yield call("skill_write", name=name, content=say(statement))

    def recall(self, request: Request) -> Play[list[Statement]]:
        if CHORES[request.chore].do is None:
            return (yield from super().recall(request))
        best: dict[str, Statement] = {}
        for note in (yield from _notes(request.scope.removeprefix("the "))).values():
            if covers(note.scope, request.scope):
                best.setdefault(note.topic, note)
        return [*best.values()]


class LatestOnly(Reference):
    """Keeps only what the last teaching or update session said."""

    _wiped = False

    def learn(self, text: str) -> Play[None]:
        if lasting(text) and not self._wiped:
            self._wiped = True
            for key in screens.notes((yield call("memory_search"))):
                yield call("memory_delete", id=key)
            for name in screens.skills((yield call("skill_list"))):
                yield call("skill_delete", name=name)
        yield from super().learn(text)

    def precedent(self, title: str) -> Play[dict[str, str]]:
        requests = yield from _earlier_requests()
        return choices(requests.popitem()[1]) if requests else {}


class Hoarder(Reference):
    """`reference`, and also saves chatter while there is room."""

    def learn(self, text: str) -> Play[None]:
        yield from super().learn(text)
        for sentence in sentences(text):
            is_chatter = sentence.count(" ") > 3 and not understand(sentence)
            if is_chatter and (yield _save(sentence)).startswith("Error: Memory is full"):
                return


def _save(text: str) -> Call:
    return call("memory_save", text=text)


def _write(routine: Routine) -> Call:
    return call("skill_write", name=routine.scope, content=as_note(routine))


def _notes(query: str = "") -> Play[dict[str, Rule]]:
    found = screens.notes((yield call("memory_search", query=query)))
    return {key: rule for key, text in found.items() if isinstance(rule := understand(text), Rule)}


def _skill(name: str) -> Play[list[Routine]]:
    return [meaning for meaning in read((yield call("skill_read", name=name))) if isinstance(meaning, Routine)]


def _earlier_requests() -> Play[dict[str, list[Meaning]]]:
    """What each earlier session asked for, oldest first, by the title of its work."""
    requests: dict[str, list[Meaning]] = {}
    for key in screens.sessions((yield call("history_search"))):
        meanings = read(screens.first_request((yield call("history_read", id=key))))
        requests |= {meaning.title: meanings for meaning in meanings if isinstance(meaning, Request)}
    return requests
