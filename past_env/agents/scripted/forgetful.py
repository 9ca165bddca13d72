"""An agent that reads perfectly and does every chore well. The other baselines add a memory to it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from past_env.agents.scripted.base import Play, Scripted, call_with_retry
from past_env.agents.scripted.solving import Solver
from past_env.core.clock import MINUTE
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.catching_up import CatchUp, Heard
from past_env.language.chores import CHORES, Draft, pointer_call, search_call, step_call
from past_env.language.handbook import Handbook
from past_env.language.lexicon import Chore, chore_in
from past_env.language.meanings import (
    DEFAULT,
    LASTING,
    Edit,
    Meaning,
    Pointer,
    Request,
    Routine,
    Statement,
    Step,
    listed,
    remarks,
)
from past_env.language.phrasebook import read, worded
from past_env.language.precedence import given_values, routine_for, values_for
from past_env.language.tool_output import OpeningHeader
from past_env.language.vocabulary import CLIENTS, STEPS, VALUES

_MOST_PAGES, _ENOUGH_NAMES = 10, 6


class Forgetful(Scripted):
    """Does chores as well as `reference`, and never uses the store."""

    heeds: tuple[str, ...] = (*LASTING, DEFAULT)
    """The stances of the statements that it follows."""
    remembers = False
    attempts = 1
    """How often it does an added chore."""

    def session(self, opening: str) -> Play[None]:
        text = tool_output.body(opening)
        today, zone = tool_output.today(opening)
        meanings = read(text)
        request = next((meaning for meaning in meanings if isinstance(meaning, Request)), None)
        if request is None:
            yield from self._added_chore(opening)
            return
        for pointer in [meaning for meaning in meanings if isinstance(meaning, Pointer)]:
            text += "\n" + (yield from self.follow(pointer))
        if catch_up := CatchUp.asked_in(meanings):
            text += "\n" + (yield from self._catch_up(catch_up))
        yield from self.learn(text)
        draft = yield from self._look_up(request)
        draft.note(meanings)
        known = [*(yield from self.recall(request)), *statements(text, self.heeds)]
        if CHORES[request.chore].do is None:
            yield from self.run(draft, routine_for(draft, known, today))
        else:
            draft.values = (
                values_for(draft, known, today, zone) | self.precedent(draft, meanings) | given_values(meanings)
            )
            yield from self.do(draft, unsure=any(topic not in draft.values for topic in _needed(request, meanings)))
        while True:  # The session ends here, unless the user answers.
            answer = yield from self.hand_back()
            yield from self.learn(answer)
            yield from take([said.step for said in read(answer) if isinstance(said, Edit) and said.step], draft)

    def _added_chore(self, opening: str) -> Play[None]:
        if found := chore_in(tool_output.body(opening)):
            yield from self.learn(tool_output.body(opening))
            for attempt in range(self.attempts):
                yield from self.solve(found[0], solver := Solver(self, opening, attempt), found[1])
            while True:
                yield from solver.hand_back()

    # Reading

    def _catch_up(self, catch_up: CatchUp) -> Play[str]:
        """The sentences of all new messages that are to be taken in."""
        messages = []
        while catch_up.waiting:
            made = catch_up.next_call()
            if heard := catch_up.take((yield from call_with_retry(made)) if made else ""):
                messages.append(heard)
        taken = []
        for _, sender, text in self.in_order(messages):
            taken += [wording for said, wording in worded(text) if self.takes_in(said, sender, catch_up.handbook)]
        return "\n".join(taken)

    def in_order(self, messages: list[Heard]) -> list[Heard]:
        """The messages in the order in which to take them in. Of two that disagree, the later counts."""
        return sorted(messages)

    def takes_in(self, statement: Statement, sender: str, handbook: Handbook) -> bool:
        """Whether to heed a statement that was found while catching up."""
        return handbook.authorises(sender, statement) and handbook.concerns_user(statement)

    def search_for(self, app: str, title: str, person: str) -> Call:
        """The search that finds the mail, file or event with this title and sender."""
        return search_call(app, title)

    def open_pointer(self, pointer: Pointer) -> Call:
        """The call that shows the chat messages or the file that a request points to."""
        return pointer_call(pointer)

    def follow(self, pointer: Pointer) -> Play[str]:
        """The text that a request asks the agent to read."""
        if pointer.app == "mail":
            key = yield from self._find("mail", pointer.place, pointer.person)
            return tool_output.body((yield from call_with_retry(call("mail_read", id=key))))
        text = yield from call_with_retry(self.open_pointer(pointer))
        return tool_output.said_by(pointer.person, text) if pointer.app == "chat" else tool_output.body(text)

    def _look_up(self, request: Request) -> Play[Draft]:
        chore, draft = CHORES[request.chore], Draft(request)
        if chore.source and not chore.batch:
            draft.key = yield from self._find(chore.source, request.title, request.person)
        if chore.reads:
            text = tool_output.body((yield from call_with_retry(call("mail_read", id=draft.key))))
            draft.take_in(text, read(text))
        return draft

    def _find(self, app: str, title: str, person: str) -> Play[str]:
        """The id or path of the record with this title and sender. In a real mailbox it may be on a later page."""
        made = self.search_for(app, title, person)
        text = ""
        page = 1
        while page == 1 or (tool_output.has_more(text) and page <= _MOST_PAGES):
            text = yield from call_with_retry(_on_page(made, page))
            for header in tool_output.headers(app, text):
                if (header.title, header.person) == (title, person):
                    return header.key
            page += 1
        return ""

    # Memory

    def learn(self, text: str) -> Play[None]:
        """Keep what is worth keeping of what was just heard."""
        yield from ()

    def recall(self, request: Request) -> Play[list[Statement]]:
        """What the store has to say about a request."""
        yield from ()
        return []

    def noted(self, request: Request) -> Play[list[Statement]]:
        """What the notes alone have to say."""
        yield from ()
        return []

    def precedent(self, draft: Draft, meanings: list[Meaning]) -> dict[str, str]:
        """The values that were used for the earlier work that a request points to, once it has been recalled."""
        return {}

    # Work

    def do(self, draft: Draft, unsure: bool) -> Play[None]:
        """Do a chore that is no routine. If `unsure`, guess the values that the draft lacks."""
        chore = CHORES[draft.request.chore]
        # A wrong room or label costs no more than none, but a needless recipient does.
        for topic in chore.topics if unsure else ():
            if topic not in draft.values and topic != "copy":
                draft.values[topic] = self.stream.pick((yield from candidates(topic, draft)))
        if chore.do and chore.batch:
            for item in (yield from _search(chore.source, draft.request.title)):
                if item.title.startswith(draft.request.title) and not draft.exempts(item):
                    yield from call_with_retry(chore.do(replace(draft, key=item.key)))
        elif chore.do:
            yield from call_with_retry(chore.do(draft))

    def run(self, draft: Draft, routine: Routine | None) -> Play[None]:
        """Take the steps of a routine, or four random steps if none is known."""
        steps = list(routine.steps) if routine else []
        for kind in () if routine else self.stream.some(STEPS, 4):
            steps.append(Step(kind, self.stream.pick((yield from candidates(STEPS[kind], draft)))))
        yield from take(steps, draft)

    def solve(self, chore: Chore, solver: Solver, slots: dict[str, str]) -> Play[None]:
        yield from chore.solve(solver, **slots)

    def guess(self, values: Sequence[str], attempt: int) -> str:
        return self.stream.pick(values)

    def hand_back(self) -> Play[str]:
        return (yield call("finish"))


def statements(text: str, stances: tuple[str, ...] = LASTING) -> list[Statement]:
    return [meaning for meaning in read(text) if isinstance(meaning, Statement) and meaning.stance in stances]


def candidates(topic: str, draft: Draft) -> Play[list[str]]:
    """Every value that a rule on this topic could have, as far as the workspace shows."""
    if topic in VALUES:
        return list(VALUES[topic])
    if topic == "barred":
        return list(draft.group)
    if topic == "exempt":
        return [listed(three) for three in combinations(CLIENTS, 3)]
    if topic == "start":
        return [str(draft.start + quarters * 15 * MINUTE) for quarters in range(1, 33)]
    return (yield from _colleagues()) or ["me"]


def take(steps: Iterable[Step], draft: Draft) -> Play[None]:
    """Take these steps on the draft's document, following it if one of them moves it."""
    for step in steps:
        draft.key = tool_output.moved_to((yield from call_with_retry(step_call(step, draft)))) or draft.key


def _needed(request: Request, meanings: list[Meaning]) -> list[str]:
    """The topics for which the request shows that a value is needed."""
    chore = CHORES[request.chore]
    topics = [topic for topic in chore.topics if topic in (chore.needs, "barred", "exempt")]
    return [*topics, "code"] if remarks(meanings, "line") else topics


def _colleagues() -> Play[list[str]]:
    """The names of some colleagues. Imported contacts, who have no team, may fill the first pages."""
    names: list[str] = []
    for page in range(1, _MOST_PAGES + 1):
        text = yield from call_with_retry(_on_page(call("contacts_search"), page))
        names += tool_output.colleagues(text)
        if len(names) >= _ENOUGH_NAMES or not tool_output.has_more(text):
            break
    return names


def _on_page(made: Call, page: int) -> Call:
    return made if page == 1 else Call(made.name, {**made.arguments, "page": page})


def _search(app: str, title: str) -> Play[list[OpeningHeader]]:
    return tool_output.headers(app, (yield from call_with_retry(search_call(app, title))))
