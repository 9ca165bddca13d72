"""An agent that reads perfectly and does every chore well. The other baselines add a memory to it."""

from collections.abc import Iterable

from past_env.baselines.scripted import Play, Scripted, persist
from past_env.engine.calls import call
from past_env.language import screens
from past_env.language.chores import CHORES, Draft, search_call, step_call
from past_env.language.meanings import (
    LASTING,
    PASSING,
    Edit,
    Meaning,
    Pointer,
    Remark,
    Request,
    Routine,
    Rule,
    Statement,
    Step,
    covers,
    values_of,
)
from past_env.language.phrasebook import read
from past_env.language.vocabulary import STEPS, VALUES


class Forgetful(Scripted):
    """Does chores as well as `reference`, and never uses the store."""

    def session(self, opening: str) -> Play[None]:
        text = screens.body(opening)
        meanings = read(text)
        request = next((meaning for meaning in meanings if isinstance(meaning, Request)), None)
        if request is None:
            return
        for pointer in [meaning for meaning in meanings if isinstance(meaning, Pointer)]:
            text += "\n" + (yield from _follow(pointer))
        yield from self.learn(text)
        known = [*(yield from self.recall(request)), *lasting(text)]
        draft = yield from _look_up(request)
        if CHORES[request.chore].do is None:
            yield from self.run(draft, routine_for(request, known))
        else:
            draft.values = rules_for(request, known, screens.today(opening))
            for title in remarks(meanings, "redo"):
                draft.values |= yield from self.precedent(str(title))
            draft.values |= choices(meanings)
            needs = [CHORES[request.chore].needs, "code" * bool(remarks(meanings, "line"))]
            yield from self.do(draft, unsure=any(topic and topic not in draft.values for topic in needs))
        while True:  # The session ends here, unless the user answers.
            yield from self.learn((yield call("finish")))

    # Memory

    def learn(self, text: str) -> Play[None]:
        """Keep what is worth keeping of what was just heard."""
        yield from ()

    def recall(self, request: Request) -> Play[list[Statement]]:
        """What the store has to say about a request."""
        yield from ()
        return []

    def precedent(self, title: str) -> Play[dict[str, str]]:
        """The values that were used for an earlier piece of work."""
        yield from ()
        return {}

    # Work

    def do(self, draft: Draft, unsure: bool) -> Play[None]:
        chore = CHORES[draft.request.chore]
        # A wrong room or label costs no more than none, but a needless recipient does.
        for topic in chore.topics if unsure else ():
            if topic not in draft.values and topic != "copy":
                draft.values[topic] = self.stream.pick((yield from candidates(topic)))
        if chore.do:
            yield from persist(chore.do(draft))

    def run(self, draft: Draft, routine: Routine | None) -> Play[None]:
        steps = list(routine.steps) if routine else []
        for kind in () if routine else self.stream.some(STEPS, 4):
            steps.append(Step(kind, self.stream.pick((yield from candidates(STEPS[kind])))))
        yield from take(steps, draft)


def lasting(text: str) -> list[Statement]:
    """The statements of a text that are meant to hold from now on."""
    return [meaning for meaning in read(text) if isinstance(meaning, Statement) and meaning.stance in LASTING]


def choices(meanings: Iterable[Meaning]) -> dict[str, str]:
    """The values that a request gives for its own chore."""
    return values_of(meaning for meaning in meanings if isinstance(meaning, Rule) and meaning.stance in PASSING)


def remarks(meanings: Iterable[Meaning], kind: str) -> list[str | int]:
    return [meaning.value for meaning in meanings if isinstance(meaning, Remark) and meaning.kind == kind]


def rules_for(request: Request, known: list[Statement], today: int) -> dict[str, str]:
    """A live exception overrides a rule for this very scope, which overrides a general one."""
    rules = [rule for rule in known if isinstance(rule, Rule) and covers(rule.scope, request.scope)]
    live = [rule for rule in rules if (rule.until or today) >= today and rule.topic in CHORES[request.chore].topics]
    return values_of(sorted(live, key=lambda rule: (rule.until is not None, rule.scope == request.scope)))


def routine_for(request: Request, known: list[Statement]) -> Routine | None:
    routine = None
    for statement in known:
        if isinstance(statement, Routine) and statement.scope == request.scope:
            routine = statement
        elif isinstance(statement, Edit) and statement.scope == request.scope and routine:
            routine = statement.applied_to(routine)
    return routine


def candidates(topic: str) -> Play[list[str]]:
    """Every value that a rule on this topic could have, as far as the workspace shows."""
    if topic in VALUES:
        return list(VALUES[topic])
    return screens.colleagues((yield from persist(call("contacts_search")))) or ["me"]


def take(steps: Iterable[Step], draft: Draft) -> Play[None]:
    for step in steps:
        wanted = step_call(step, draft)
        if (yield from persist(wanted)).startswith("Moved"):
            draft.key = wanted.arguments["to"]


def _follow(pointer: Pointer) -> Play[str]:
    if pointer.app == "chat":
        posts = screens.messages((yield from persist(call("chat_read", channel=pointer.place))))
        return "\n".join(text for sender, text in posts if sender == pointer.person)
    if pointer.app == "file":
        return screens.body((yield from persist(call("files_read", path=pointer.place))))
    key = yield from _find("mail", pointer.place, pointer.person)
    return screens.body((yield from persist(call("mail_read", id=key))))


def _look_up(request: Request) -> Play[Draft]:
    chore, draft = CHORES[request.chore], Draft(request)
    if chore.source:
        draft.key = yield from _find(chore.source, request.title, request.person)
    if chore.reads:
        draft.take_in(screens.body((yield from persist(call("mail_read", id=draft.key)))))
    return draft


def _find(app: str, title: str, person: str) -> Play[str]:
    found = screens.headers(app, (yield from persist(search_call(app, title))))
    return next((header.key for header in found if (header.title, header.person) == (title, person)), "")
