"""The baseline `terse`, whose sessions are short enough to train a small language model on."""

import re
from collections.abc import Iterable
from typing import Any, TypeGuard

from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.chores import CHORES
from past_env.language.meanings import CHANGES, Pointer, Request, Rule, Statement, remarks
from past_env.language.phrasebook import read, say
from past_env.language.vocabulary import TOPICS

_ENTRY = re.compile(rf"(?:: |; )({'|'.join(TOPICS)}) (now )?([^;]+)")


class Terse(Reference):
    """`reference` with few calls and short notes, for demonstrations. It adds a change, and never edits a note.

    One note holds all that was just said of one scope: `Project Heron: room Birch; code 20417`. A change is a further
    note, `Project Heron: room now Cedar`, so it cannot tell which of two changes to one rule came last. Whatever is not
    a plain rule it keeps as `reference` does.
    """

    _saved: tuple[Rule, ...] = ()
    _has_case = False

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        action = super().act(observation)
        return action | {"arguments": {name: value for name, value in action["arguments"].items() if value != []}}

    def search_for(self, app: str, title: str, person: str) -> Call:
        return super().search_for(app, f"{title} {person}".strip(), person)

    def open_pointer(self, pointer: Pointer) -> Call:
        if pointer.app == "chat":
            return call("chat_search", query=f"{pointer.person} {pointer.place}")
        return super().open_pointer(pointer)

    def session(self, opening: str) -> Play[None]:
        self._has_case = bool(remarks(read(tool_output.body(opening)), "case"))
        yield from self._note_rules(tool_output.body(opening))
        yield from super().session(opening)

    def follow(self, pointer: Pointer) -> Play[str]:
        text = yield from super().follow(pointer)
        yield from self._note_rules(text)
        return text

    def learn(self, text: str) -> Play[None]:
        yield from self._note_rules(text)
        if others := [said for said in statements(text) if not _is_plain(said)]:
            yield from super().learn("\n".join(map(say, others)))

    def _note_rules(self, text: str) -> Play[None]:
        """Save the plain rules in a text as soon as it has been read, since a small model soon loses track of it."""
        by_scope: dict[str, dict[str, Rule]] = {}
        for rule in filter(_is_plain, statements(text)):
            if rule not in self._saved:
                by_scope.setdefault(rule.scope, {})[rule.topic] = rule
                self._saved += (rule,)
        for scope, rules in by_scope.items():
            yield call("memory_save", text=_as_note(scope, [rules[topic] for topic in TOPICS if topic in rules]))

    def recall(self, request: Request) -> Play[list[Statement]]:
        chore = CHORES[request.chore]
        if self.may("history_search") or not chore.topics or not {*chore.topics} <= {*TOPICS}:
            return (yield from super().recall(request))
        return (yield from self.noted(request))

    def noted(self, request: Request) -> Play[list[Statement]]:
        name = request.scope.removeprefix("Project ").removeprefix("the ").removesuffix(" team")
        # Freezes and decided cases name no scope, so a search by scope would miss them.
        by_scope = request.chore in CHORES and "start" not in CHORES[request.chore].topics and not self._has_case
        notes = tool_output.notes((yield call("memory_search", query=f"{name} every" if by_scope else "")))
        known = [said for note in notes.values() for said in statements(note) or _rules_in(note)]
        return sorted(known, key=lambda said: said.stance == "change")


def _is_plain(said: Statement) -> TypeGuard[Rule]:
    return isinstance(said, Rule) and said.topic in TOPICS and bool(said.scope) and not (said.until or said.case)


def _as_note(scope: str, rules: Iterable[Rule]) -> str:
    entries = [f"{rule.topic} {'now ' if rule.stance in CHANGES else ''}{rule.value}" for rule in rules]
    return f"{scope}: {'; '.join(entries)}"


def _rules_in(note: str) -> list[Statement]:
    scope = note.partition(": ")[0]
    return [Rule(topic, value, scope, "change" if now else "standing") for topic, now, value in _ENTRY.findall(note)]
