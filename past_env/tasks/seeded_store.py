"""Store entries that the agent did not write in this chain: what it starts with, and a control's decoy."""

from collections.abc import Mapping
from typing import Self

from past_env.apps.memory import with_notes
from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.records import Store, Transcript
from past_env.core.rng import Name, Stream
from past_env.core.state import Limits
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.meanings import Request, Statement
from past_env.language.phrasebook import say
from past_env.language.templates import Voice
from past_env.tasks.cast import Cast
from past_env.tasks.writer import Writer

_NOTE_CHARS = Limits().note_chars
_TRIES = 8


class SeededStore:
    """Collects notes, skills and earlier sessions as statements, and puts them into words in `added_to`."""

    def __init__(self, cast: Cast, name: Name, unseen: bool) -> None:
        self._cast = cast
        self._name = name
        self._unseen = unseen
        self._notes: list[Statement | str] = []
        self._skills: dict[str, tuple[Statement, ...]] = {}
        self._written: dict[str, str] = {}
        self._sessions: list[tuple[str, tuple[Statement, ...]]] = []

    def note(self, *notes: Statement | str) -> Self:
        self._notes += notes
        return self

    def skill(self, name: str, *statements: Statement) -> Self:
        self._skills[name] = statements
        return self

    def as_written(self, skills: Mapping[str, str]) -> Self:
        """Add skills whose text is given."""
        self._written |= skills
        return self

    def session(self, scope: str, *statements: Statement) -> Self:
        """An earlier session in which the user said these. Each comes a week after the one before."""
        self._sessions.append((scope, statements))
        return self

    def remove(self, statement: Statement) -> None:
        """Take a statement out again. A skill that says nothing else goes with it, and an earlier session stays."""

        def without(statements: tuple[Statement, ...]) -> tuple[Statement, ...]:
            return tuple([other for other in statements if other != statement])

        self._notes = [note for note in self._notes if note != statement]
        self._skills = {name: rest for name, said in self._skills.items() if (rest := without(said))}
        self._sessions = [(scope, without(said)) for scope, said in self._sessions]

    @property
    def statements(self) -> list[Statement]:
        groups = (*self._skills.values(), *(said for _, said in self._sessions))
        return [*(note for note in self._notes if not isinstance(note, str)), *(s for said in groups for s in said)]

    def added_to(self, store: Store) -> Store:
        if not (self._notes or self._skills or self._written or self._sessions):
            return store
        stream = Stream(*self._name, "backstory")  # Released seeds depend on the names of the streams.
        voice = Writer(self._cast, stream).voice(self._unseen)
        notes = [note if isinstance(note, str) else self._note(note, voice) for note in self._notes]
        skills = {name: "\n".join([say(s, voice) for s in statements]) for name, statements in self._skills.items()}
        skills |= self._written
        weeks = range(-len(self._sessions), 0)
        history = [self._transcript(week, *self._sessions[week], stream) for week in weeks]
        return Store(
            with_notes(store.notes, notes), dict(sorted((skills | store.skills).items())), (*history, *store.history)
        )

    def _note(self, statement: Statement, voice: Voice) -> str:
        if not self._cast.edition.short_notes:
            return say(statement, voice)
        wordings = (say(statement, voice) for _ in range(_TRIES))
        return next((text for text in wordings if len(text) <= _NOTE_CHARS), "") or say(statement)

    def _transcript(self, week: int, scope: str, statements: tuple[Statement, ...], stream: Stream) -> Transcript:
        user, zone, *_ = self._cast.world
        writer = Writer(self._cast, stream)
        voice = writer.voice(self._unseen)
        now = clock.to_instant((self._cast.monday + 7 * week + stream.between(0, 4)) * DAY + 9 * HOUR, zone)
        title = f"{stream.pick(writer.grammar['chores']['work_items'])[0]} talk"
        key = f"e{stream.between(8, 24)}"
        prose = " ".join(stream.shuffled([*writer.small_talk(1), *(say(s, voice) for s in statements)]))
        parts = (
            tool_output.opening(user, now, zone, f"{say(Request('cancel', scope, title), voice)}\n{prose}"),
            f"> {call('calendar_delete', id=key).json()}\nCancelled [{key}] {title}.",
            f"> {call('finish').json()}\nThe session is over.",
        )
        return Transcript(now, "\n\n".join(parts))
