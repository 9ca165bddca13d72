"""One session being written: the chore, and who says what through which app."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from past_env.core import clock
from past_env.core.clock import DAY, MINUTE
from past_env.core.lazy import lazy
from past_env.core.records import File, Message, Person
from past_env.core.rng import Name, Stream
from past_env.language.chores import CHORES
from past_env.language.meanings import DEFAULT, Meaning, Pointer, Remark, Rule, Statement, listed, remarks, values_of
from past_env.language.phrasebook import say
from past_env.language.templates import Voice
from past_env.language.vocabulary import TOPICS
from past_env.tasks.cast import NOTICE_BOARDS, Cast
from past_env.tasks.filler_text import SMALL_TALK, SUBJECTS
from past_env.tasks.fixtures import ChoreSpec, FixtureFactory, Fixtures, Job

# "In its text" would leave open whether the mail or its attachment is meant.
_CODE_GOES_IN = {
    **dict.fromkeys(("book", "book-asked"), "the description of the event"),
    **dict.fromkeys(("forward", "send", "reply"), "the body of your mail"),
    **dict.fromkeys(("write", "save"), "the new file"),
    **dict.fromkeys(("post", "announce", "message"), "your chat message"),
}
_DEFAULTS_AGE = 52 * 7 * DAY
_SETTLED = ("standing", "wish", "aside")


class SessionContent(NamedTuple):
    now: int
    request: str
    fixtures: Fixtures
    corrections: tuple[str, ...]


class _Relay(NamedTuple):
    apps: Sequence[str]
    senders: Sequence[Person]
    statements: Sequence[Statement]


class SessionBuilder:
    """Every draw here is public. A scene shows a hidden value only where it is told to say one."""

    def __init__(
        self, cast: Cast, name: Name, unseen: bool, week: int, task: ChoreSpec, matter: tuple[str, str], document: str
    ) -> None:
        self.cast, self.task, self.title = cast, task, matter[0]
        self._name, self._unseen, self._week, self._matter, self._document = name, unseen, week, matter, document
        self._asked: list[Meaning] = [*task.extras]
        self._told: list[Statement] = []
        self._relays: list[_Relay] = []
        self._corrections: list[tuple[str, Sequence[Statement]]] = []
        self._chatter, self._slips, self._postscript, self._day = 1, 0.0, "", 0

    def ask(self, *rules: Rule) -> Self:
        """The request gives values for this chore alone."""
        self._asked += [rule._replace(scope="") for rule in rules]
        return self

    def tell(self, *statements: Statement) -> Self:
        """The user says these along with the request."""
        self._told += statements
        return self

    def saying(self, text: str) -> Self:
        """The user adds these very words."""
        self._postscript += f"\n{text}" * bool(text)
        return self

    def announce(self, *statements: Statement, apps: Sequence[str] = ("mail", "chat")) -> Self:
        """Someone with authority says these, in something that the user asks the agent to read."""
        self._relays.append(_Relay(apps, self.cast.officials, statements))
        return self

    def gossip(self, *statements: Statement, apps: Sequence[str] = ("mail", "chat")) -> Self:
        """A colleague says these, and the user points to them in just the same way."""
        self._relays.append(_Relay(apps, self.cast.peers, statements))
        return self

    def write_down(self, *statements: Statement) -> Self:
        """The user says these in a document of their own."""
        self._relays.append(_Relay(("file",), (self.cast.world.user,), statements))
        return self

    def correct(self, *statements: Statement, greeting: str = "Thanks.") -> Self:
        """The user says these in answer to `finish`."""
        self._corrections.append((greeting, statements))
        return self

    def on(self, day: int) -> Self:
        """In place of a day in its week."""
        self._day = day
        return self

    def __copy__(self) -> Self:
        """One that can be written on further, since it has none of the cached words."""
        twin = object.__new__(type(self))
        own = {name: value for name, value in vars(self).items() if name not in vars(SessionBuilder)}
        vars(twin).update({name: [*value] if type(value) is list else value for name, value in own.items()})
        return twin

    def add_noise(self, chatter: int, slips: float, buried: bool) -> Self:
        """More small talk, a chance of getting a rule wrong at first, and perhaps nothing told to the agent's face."""
        self._chatter, self._slips = chatter, slips
        if buried and self._told:
            self.write_down(*self._told)._told = []
        return self

    @property
    def job(self) -> Job:
        return self._setting[1]

    @property
    def statements(self) -> list[Statement]:
        """All that anyone says in it, whatever their stance."""
        relayed = [statement for relay in self._relays for statement in relay.statements]
        answered = [statement for _, statements in self._corrections for statement in statements]
        return [*(said for said in self._asked if isinstance(said, Rule)), *self._told, *relayed, *answered]

    @lazy
    def given(self) -> dict[str, str]:
        """The values that the request states."""
        return values_of(meaning for meaning in self._particulars if isinstance(meaning, Rule))

    @lazy
    def content(self) -> SessionContent:
        """The scene in words and records."""
        day, job, fixtures, _ = self._setting
        stream = Stream(*self._name, "words", self._week)
        voice = Voice(stream, self._unseen)
        now = clock.to_instant(day * DAY + stream.between(8 * 60, 9 * 60 + 30) * MINUTE, self.cast.world.zone)
        pointers: list[Pointer] = []
        for relay in self._relays:
            fixtures = self._plant(relay, fixtures, pointers, FixtureFactory(self.cast, day, stream, voice), stream)
        request = " ".join([say(m, voice) for m in (job.request, *self._particulars, *stream.shuffled(pointers))])
        if self._told:
            request += f"\n{self._prose(self._told, stream)}"
        corrections = [f"{greeting} {self._prose(statements, stream)}" for greeting, statements in self._corrections]
        return SessionContent(now, request + self._postscript, fixtures, tuple(corrections))

    @lazy
    def _setting(self) -> tuple[int, Job, Fixtures, str]:
        """The day, the job, its records, and a value for what the chore needs if no rule gives one."""
        stream, needs = Stream(*self._name, "week", self._week), CHORES[self.task.chore].needs
        usual = self.cast.monday + 7 * self._week + stream.between(0, 3)
        day = self._day or usual
        props = FixtureFactory(self.cast, day, stream, Voice(stream, self._unseen))
        job, fixtures = props.job(self.task, self._matter, self._document)
        return day, job, fixtures, stream.pick(self.cast.values(needs)) if needs else ""

    @lazy
    def _particulars(self) -> list[Meaning]:
        task, chore, asked = self.task, CHORES[self.task.chore], list(self._asked)
        if task.case and task.chore != "routine-asked":
            asked.insert(0, Remark("case", task.case))
        if "length" in chore.topics and remarks(asked, "redo", "precedent"):
            asked.append(Remark("guest"))
        if chore.needs and chore.needs not in task.topics:
            asked.append(Rule(chore.needs, self._setting[3], stance="given"))
        if "code" in task.topics and "code" in chore.topics:
            asked.append(Remark("line", _CODE_GOES_IN[task.chore]))
        if "barred" in chore.topics:
            asked.append(Remark("group", listed(sorted(self.cast.values("barred")))))
        return asked

    def _prose(self, statements: Sequence[Statement], stream: Stream) -> str:
        """The statements in any order, among small talk, so that no place or wording marks the one that matters."""
        voice, said, afterthought = Voice(stream, self._unseen), list(statements), []
        # Only a rule with one value can be taken back by giving another. Two bars could both hold.
        rules = [s for s in said if self._slips and isinstance(s, Rule) and s.stance in _SETTLED and s.topic in TOPICS]
        if rules and stream.random() < self._slips:
            rule = stream.pick(rules)
            values = self.cast.values(rule.topic)
            said[said.index(rule)] = rule._replace(value=values[values.index(rule.value) - 1])
            afterthought = [say(rule._replace(stance="retraction"), voice)]
        talk = stream.some(SMALL_TALK, stream.between(self._chatter, self._chatter + 1))
        separator = "\n" if any(statement.stance == "observed" for statement in said) else " "
        return separator.join(stream.shuffled([say(statement, voice) for statement in said] + talk) + afterthought)

    def _plant(
        self, relay: _Relay, fixtures: Fixtures, pointers: list[Pointer], props: FixtureFactory, stream: Stream
    ) -> Fixtures:
        """Put what is relayed in the workspace, and add a pointer to it."""
        taken = [pointer.place.removeprefix("/Memos/").removesuffix(".md") for pointer in pointers]
        free = {
            app: [p for p in (NOTICE_BOARDS if app == "chat" else SUBJECTS) if p not in taken] for app in relay.apps
        }
        app, sender = stream.pick([app for app in free if free[app]]), stream.pick(relay.senders)
        place, text = stream.pick(free[app]), self._prose(relay.statements, stream)
        pointers.append(Pointer(app, f"/Memos/{place}.md" if app == "file" else place, sender.name))
        if app == "mail":
            return fixtures._replace(mail=(*fixtures.mail, props.mail(sender, place, text)))
        if app == "file":
            content = f"# {place}\n\n{text}\n\n{sender.name}, {sender.role}"
            # A default that was written yesterday would seem to replace whatever the store holds.
            age = _DEFAULTS_AGE * all(statement.stance == DEFAULT for statement in relay.statements)
            memo = File(content, props.lately() - age, sender, sender != self.cast.world.user)
            return fixtures._replace(files=(*fixtures.files, (pointers[-1].place, memo)))
        began = props.lately()
        posts = [Message(began + 2 * n * MINUTE, sender, place, line) for n, line in enumerate(text.split("\n"))]
        return fixtures._replace(chat=(*fixtures.chat, *posts))
