"""`SessionBuilder`, with which a family says what one session asks, and who says what through which app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from past_env.core import clock
from past_env.core.clock import DAY, MINUTE
from past_env.core.lazy import lazy
from past_env.core.records import File, Message, Person
from past_env.core.rng import Name, Stream
from past_env.language.chores import CHORES
from past_env.language.meanings import DEFAULT, Meaning, Pointer, Remark, Rule, Statement, listed, remarks
from past_env.language.phrasebook import say
from past_env.language.vocabulary import MEMOS, NOTICE_BOARDS, TOPICS
from past_env.tasks.cast import Cast
from past_env.tasks.chores import RECIPES
from past_env.tasks.fixtures import ChoreDetails, ChoreSpec, FixtureFactory, Fixtures
from past_env.tasks.writer import Writer

DEFAULTS_AGE = 52 * 7 * DAY
_SETTLED = ("standing", "wish", "aside")


class SessionContent(NamedTuple):
    """All of a session that an agent can see, apart from the background."""

    now: int
    request: str
    fixtures: Fixtures
    corrections: tuple[str, ...]
    """What the user answers to each `finish`, before the one that ends the session."""


class Relay(NamedTuple):
    """Statements that one of these senders passes on, through one of these apps."""

    apps: Sequence[str]
    senders: Sequence[Person]
    statements: Sequence[Statement]


class _Setting(NamedTuple):
    day: int
    details: ChoreDetails
    fixtures: Fixtures
    needed_value: str
    """A value for the topic that the chore needs, which the request gives if no rule does."""


@dataclass(eq=False)
class SessionBuilder:
    """Collects who says what in a session with a built-in chore, and then puts it into words and records.

    Every draw here is public. A hidden value appears only where a statement that holds it is passed in.
    """

    cast: Cast
    chain_name: Name
    unseen_wording: bool
    week: int
    task: ChoreSpec
    work_item: tuple[str, str]
    """The title of what the chore is about, and one sentence on it."""
    document: str
    """The title of a second record, for a chore that needs one."""
    _asked: list[Meaning] = field(default_factory=list)
    _told: list[Statement] = field(default_factory=list)
    _relays: list[Relay] = field(default_factory=list)
    _corrections: list[tuple[str, Sequence[Statement]]] = field(default_factory=list)
    _chatter: int = 1
    _slips: float = 0.0
    _postscript: str = ""
    _day: int = 0
    _handed_over: bool = False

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
        if text:
            self._postscript += f"\n{text}"
        return self

    def announce(self, *statements: Statement, apps: Sequence[str] = ("mail", "chat")) -> Self:
        """Someone with authority says these, in something that the user asks the agent to read."""
        self._relays.append(Relay(apps, self.cast.officials, statements))
        return self

    def gossip(self, *statements: Statement, apps: Sequence[str] = ("mail", "chat")) -> Self:
        """A colleague says these, and the user points to them in just the same way."""
        self._relays.append(Relay(apps, self.cast.peers, statements))
        return self

    def write_down(self, *statements: Statement) -> Self:
        """The user says these in a document of their own."""
        self._relays.append(Relay(("file",), (self.cast.world.user,), statements))
        return self

    def correct(self, *statements: Statement, greeting: str = "Thanks.") -> Self:
        """The user says these in answer to `finish`."""
        self._corrections.append((greeting, statements))
        return self

    def on(self, day: int) -> Self:
        """Hold the session on this day, and not on one drawn from its week."""
        self._day = day
        return self

    def add_noise(self, chatter: int, slips: float, buried: bool) -> Self:
        """Make the teaching harder to pick out.

        Each passage gets at least `chatter` sentences of small talk. With the chance `slips`, a speaker gives a wrong
        value and then takes it back. With `buried`, what the user tells goes into a document instead of the request.
        """
        self._chatter = chatter
        self._slips = slips
        if buried and self._told:
            self.write_down(*self._told)
            self._told = []
        return self

    def hand_over(self) -> list[Relay]:
        """All that is told or relayed, for the caller to put into the workspace. `content` then leaves it out."""
        self._handed_over = True
        told = [Relay(("file",), (self.cast.world.user,), self._told)] if self._told else []
        return [*told, *self._relays]

    def copy(self) -> Self:
        """A builder with the same statements, to which more can be added even if this one has been put into words."""
        lists = {name: [*getattr(self, name)] for name in ("_asked", "_told", "_relays", "_corrections")}
        return replace(self, **lists)  # type: ignore[arg-type]

    @property
    def title(self) -> str:
        return self.work_item[0]

    @property
    def details(self) -> ChoreDetails:
        return self._setting.details

    @property
    def has_corrections(self) -> bool:
        return bool(self._corrections)

    @property
    def statements(self) -> list[Statement]:
        """Every statement that anyone makes in the session, true or not."""
        asked = [said for said in (*self.task.extras, *self._asked) if isinstance(said, Rule)]
        relayed = [statement for relay in self._relays for statement in relay.statements]
        answered = [statement for _, statements in self._corrections for statement in statements]
        return [*asked, *self._told, *relayed, *answered]

    @lazy
    def given(self) -> dict[str, str]:
        """The values that the request states."""
        return {said.topic: said.value for said in self._particulars if isinstance(said, Rule)}

    @property
    def parties(self) -> list[Person]:
        """Those whom the request names, and whom no rule can: the other party, and whoever it points to."""
        cast, request = self.cast, self.content.request
        return [person for person in (*cast.officials, *cast.peers, *cast.outsiders) if person.name in request]

    @lazy
    def content(self) -> SessionContent:
        """The session in words and records."""
        day, details, fixtures, _ = self._setting
        stream = Stream(*self.chain_name, "words", self.week)
        writer = Writer(self.cast, stream)
        voice = writer.voice(self.unseen_wording)
        now = clock.to_instant(day * DAY + stream.between(8 * 60, 9 * 60 + 30) * MINUTE, self.cast.world.zone)
        pointers: list[Pointer] = []
        for relay in () if self._handed_over else self._relays:
            fixtures = self._plant(
                relay, fixtures, pointers, FixtureFactory(self.cast, day, stream, self.unseen_wording), writer
            )
        request = " ".join([say(m, voice) for m in (details.request, *self._particulars, *stream.shuffled(pointers))])
        if self._told and not self._handed_over:
            request += f"\n{self.prose(self._told, writer)}"
        corrections = [
            f"{greeting} {self.prose(statements, writer, app='answer')}" for greeting, statements in self._corrections
        ]
        return SessionContent(now, request + self._postscript, fixtures, tuple(corrections))

    @lazy
    def _setting(self) -> _Setting:
        stream = Stream(*self.chain_name, "week", self.week)
        usual_day = self.cast.monday + 7 * self.week + stream.between(0, 3)
        day = self._day or usual_day
        factory = FixtureFactory(self.cast, day, stream, self.unseen_wording)
        details = factory.details(self.task, self.work_item, self.document)
        details, fixtures = RECIPES[self.task.chore].records(factory, details)
        chore = CHORES[self.task.chore]
        if not chore.batch:
            fixtures = fixtures._replace(kept_free=clock.day_of(details.start, factory.zone))
        if chore.source:
            fixtures = fixtures._replace(about=details.request.title)
        return _Setting(day, details, fixtures, stream.pick(self.cast.values(chore.needs)) if chore.needs else "")

    @lazy
    def _particulars(self) -> list[Meaning]:
        """What the request says after naming the chore."""
        task = self.task
        chore = CHORES[task.chore]
        asked = [*task.extras, *self._asked]
        if choice := self.details.choice:
            asked.insert(0, Remark(choice, self.title))
        if task.case and not chore.case_in_mail:
            asked.insert(0, Remark("case", task.case))
        if "length" in chore.topics and remarks(asked, "redo", "precedent"):
            asked.append(Remark("guest"))
        if chore.needs and chore.needs not in task.topics:
            asked.append(Rule(chore.needs, self._setting.needed_value, stance="given"))
        if "code" in task.topics and "code" in chore.topics:
            asked.append(Remark("line", chore.code_goes_in))
        if "barred" in chore.topics:
            asked.append(Remark("group", listed(sorted(self.cast.values("barred")))))
        return asked

    def prose(
        self, statements: Sequence[Statement], writer: Writer, speaker: Person | None = None, app: str = ""
    ) -> str:
        """The statements in any order, among small talk, so that no place or wording marks the one that matters."""
        stream = writer.stream
        voice = writer.voice(self.unseen_wording, speaker)
        said = list(statements)
        afterthought = []
        # Only a rule with one value can be taken back by giving another. Two bars could both hold.
        rules = [s for s in said if self._slips and isinstance(s, Rule) and s.stance in _SETTLED and s.topic in TOPICS]
        if rules and stream.random() < self._slips:
            rule = stream.pick(rules)
            values = self.cast.values(rule.topic)
            said[said.index(rule)] = rule._replace(value=values[values.index(rule.value) - 1])
            afterthought = [say(rule._replace(stance="retraction"), voice)]
        talk = writer.small_talk(stream.between(self._chatter, self._chatter + 1), speaker, formal=app == "file")
        separator = "\n" if any(statement.stance == "observed" for statement in said) else " "
        told = [say(statement, voice) for statement in said]
        if not self.cast.edition.in_paragraphs:
            return separator.join(stream.shuffled(told + talk) + afterthought)
        return writer.message(separator.join(stream.shuffled(told) + afterthought), talk, app)

    def _plant(
        self, relay: Relay, fixtures: Fixtures, pointers: list[Pointer], factory: FixtureFactory, writer: Writer
    ) -> Fixtures:
        """Put what is relayed in the workspace, and add a pointer to it."""
        stream, text_of_chores = writer.stream, writer.grammar["chores"]
        subjects = subjects_for(relay.statements, text_of_chores["subjects"])
        taken = [pointer.place.removeprefix(f"{MEMOS}/").removesuffix(".md") for pointer in pointers]
        free = {
            app: [p for p in (NOTICE_BOARDS if app == "chat" else subjects) if p not in taken] for app in relay.apps
        }
        app = stream.pick([app for app in free if free[app]])
        sender = stream.pick(relay.senders)
        place = stream.pick(free[app])
        text = self.prose(relay.statements, writer, sender, app)
        pointers.append(Pointer(app, f"{MEMOS}/{place}.md" if app == "file" else place, sender.name))
        if app == "mail":
            return fixtures._replace(mail=(*fixtures.mail, factory.mail(sender, place, text)))
        if app == "file":
            content = writer.write(
                text_of_chores["memos"], sender, title=place, text=text, name=sender.name, role=sender.role
            )
            # A default that was written yesterday would seem to replace whatever the store holds.
            age = DEFAULTS_AGE if all(statement.stance == DEFAULT for statement in relay.statements) else 0
            memo = File(content, factory.lately() - age, sender, sender != self.cast.world.user)
            return fixtures._replace(files=(*fixtures.files, (pointers[-1].place, memo)))
        began = factory.lately()
        posts = [Message(began + 2 * n * MINUTE, sender, place, line) for n, line in enumerate(text.split("\n"))]
        return fixtures._replace(chat=(*fixtures.chat, *posts))


def subjects_for(statements: Sequence[Statement], by_topic: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """The subjects that fit these statements. They go by topic and never by stance, so they hint at nothing."""
    topics = {statement.topic if isinstance(statement, Rule) else "routine" for statement in statements}
    return by_topic.get(topics.pop() if len(topics) == 1 else "", by_topic["general"])
