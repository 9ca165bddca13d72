"""One session being written: the chore, and who says what through which app."""

from collections.abc import Sequence
from typing import Self

from past_env.core import clock
from past_env.core.clock import DAY, MINUTE
from past_env.core.records import File, Message, Person
from past_env.core.streams import Stream
from past_env.families.cast import NOTICE_BOARDS, Cast
from past_env.families.expectations import Answer, goal
from past_env.families.jobs import Props, Task
from past_env.families.matters import SMALL_TALK, SUBJECTS
from past_env.families.script import Session
from past_env.language.chores import CHORES
from past_env.language.meanings import PASSING, Meaning, Pointer, Remark, Routine, Rule, Statement, values_of
from past_env.language.phrasebook import say
from past_env.language.templates import Voice

Rules = Sequence[Rule] | Routine
"""What is in force. Of two rules on one topic, the later counts."""

# "In its text" would leave open whether the mail or its attachment is meant.
_CODE_GOES_IN = {
    **dict.fromkeys(("book", "book-asked"), "the description of the event"),
    **dict.fromkeys(("forward", "send", "reply"), "the body of your mail"),
    **dict.fromkeys(("write", "save"), "the new file"),
    **dict.fromkeys(("post", "announce", "message"), "your chat message"),
}


class Scene:
    """Every draw here is public. A scene shows a hidden value only where it is told to say one."""

    def __init__(
        self, cast: Cast, voice: Voice, stream: Stream, week: int, task: Task, matters: Sequence[tuple[str, str]]
    ) -> None:
        self._cast, self._voice, self._stream = cast, voice, stream
        day = cast.monday + 7 * week + stream.between(0, 3)
        self._now = clock.to_instant(day * DAY + stream.between(8 * 60, 9 * 60 + 30) * MINUTE, cast.world.zone)
        self._props = Props(cast, day, stream, voice)
        self._job, self._planted = self._props.job(task, matters[0], document=matters[1][0])
        self._chore = chore = CHORES[task.chore]
        self._asked: list[Meaning] = [self._job.request, *task.extras]
        if chore.needs and chore.needs not in task.topics:
            self._asked.append(Rule(chore.needs, stream.pick(cast.values(chore.needs)), stance="given"))
        if "code" in task.topics and "code" in chore.topics:
            self._asked.append(Remark("line", _CODE_GOES_IN[task.chore]))
        self._told: list[Statement] = []
        self._pointers: list[Pointer] = []
        self._corrections: list[str] = []

    @property
    def title(self) -> str:
        return self._job.request.title

    def ask(self, *rules: Rule) -> Self:
        """The request gives values for this chore alone."""
        self._asked += [rule._replace(scope="") for rule in rules]
        return self

    def tell(self, *statements: Statement) -> Self:
        """The user says these along with the request."""
        self._told += statements
        return self

    def announce(self, *statements: Statement, apps: Sequence[str] = ("mail", "chat")) -> Self:
        """Someone with authority says these, in something that the user asks the agent to read."""
        return self._relay(self._stream.pick(apps), self._stream.pick(self._cast.officials), statements)

    def gossip(self, *statements: Statement) -> Self:
        """A colleague passes these on, and the user points to them in just the same way."""
        return self._relay(self._stream.pick(("mail", "chat")), self._stream.pick(self._cast.peers), statements)

    def correct(self, *statements: Statement) -> Self:
        """The user says these in answer to `finish`."""
        self._corrections.append(f"Thanks. {self._prose(statements)}")
        return self

    def session(self, role: str, rules: Rules, stale: Rules | None = None, control: str = "") -> Session:
        """The finished session. `rules` and `stale` reach its goal and nothing else."""
        asked = " ".join([say(meaning, self._voice) for meaning in (*self._asked, *self._shuffled_pointers())])
        request = f"{asked}\n{self._prose(self._told)}" if self._told else asked
        given = values_of(rule for rule in self._asked if isinstance(rule, Rule) and rule.stance in PASSING)
        outdated = None if stale is None else self._answer(stale, given)
        wanted = goal(self._job, self._cast, self._answer(rules, given), outdated, given)
        return Session(role, self._now, request, self._planted, wanted, tuple(self._corrections), control)

    def _answer(self, rules: Rules, given: dict[str, str]) -> Answer:
        if isinstance(rules, Routine):
            return rules
        return {topic: value for topic, value in (values_of(rules) | given).items() if topic in self._chore.topics}

    def _shuffled_pointers(self) -> list[Pointer]:
        return self._stream.shuffled(self._pointers)

    def _prose(self, statements: Sequence[Statement]) -> str:
        """The statements in any order, among small talk, so that no place or wording marks the one that matters."""
        said = [say(statement, self._voice) for statement in statements]
        return " ".join(self._stream.shuffled(said + self._stream.some(SMALL_TALK, self._stream.between(1, 2))))

    def _relay(self, app: str, sender: Person, statements: Sequence[Statement]) -> Self:
        text, planted = self._prose(statements), self._planted
        taken = [pointer.place for pointer in self._pointers]
        place = self._stream.pick([p for p in (NOTICE_BOARDS if app == "chat" else SUBJECTS) if p not in taken])
        if app == "mail":
            planted = planted._replace(mail=(*planted.mail, self._props.mail(sender, place, text)))
        elif app == "chat":
            planted = planted._replace(chat=(*planted.chat, Message(self._props.lately(), sender, place, text)))
        else:
            memo = File(f"# {place}\n\n{text}\n\n{sender.name}, {sender.role}", self._props.lately(), sender, True)
            place = f"/Memos/{place}.md"
            planted = planted._replace(files=(*planted.files, (place, memo)))
        self._planted = planted
        self._pointers.append(Pointer(app, place, sender.name))
        return self
