"""What an added family writes its chain with. Its sessions take the keys of a session in a world file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial
from typing import Any

from pydantic import ValidationError

from past_env.apps import TOOLS
from past_env.core import clock
from past_env.core.errors import UsageError, require_known
from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.core.state import World
from past_env.families.everyday import EVERYDAY_CHORES
from past_env.language.chores import CHORES
from past_env.language.lexicon import Chore, Fact
from past_env.language.meanings import Rule
from past_env.language.templates import Voice
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.filler_text import SMALL_TALK
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.specs import ROLES, USUAL, GeneratedSession, Setup
from past_env.tasks.written import Parts, WrittenSession
from past_env.worlds import building, schema
from past_env.worlds.document import Place


class Author:
    """Draw all that a probe shows from `public`, and only what has to be remembered from `hidden`."""

    def __init__(self, story: ChainBuilder, tools: tuple[str, ...]) -> None:
        self.public, self.hidden = story.public, story.hidden
        self.user: Person = story.cast.world.user
        self.manager: Person = story.cast.officials[0]
        self.colleagues: tuple[Person, ...] = story.cast.contacts + story.cast.copies
        self.projects = [f"Project {name}" for name in story.cast.projects]
        self._story, self._tools = story, tools
        self._begin()

    @property
    def today(self) -> date:
        """The day of the next session, which begins at nine. Sessions are a week apart."""
        return clock.to_date(self._story.cast.monday + 7 * (self._story._week + 1) + self._weekday)

    def say(self, what: Fact | Chore, /, **slots: object) -> str:
        """One of its phrasings, filled in."""
        return what.say(Voice(self._words, self._story._unseen_wording), slots)

    def prose(self, *sentences: str) -> str:
        """The sentences in any order among small talk, so that nothing marks those that matter."""
        return " ".join(self._words.shuffled([*sentences, *self._words.some(SMALL_TALK, 2)]))

    def chore(self, role: str, name: str, scope: str, saying: str = "", **rules: object) -> None:
        """A session with a built-in chore for a scope, which has to be done by these rules, such as `length=25`."""
        require_known("role", role, ROLES)
        require_known("chore", name, [chore for chore in EVERYDAY_CHORES if CHORES[chore].topics])
        for topic, value in rules.items():
            require_known(f"topic of {name}", topic, CHORES[name].topics)
            require_known(topic, str(value), self.values(topic))
        scene = self._story.scene(ChoreSpec(name, scope, tuple(rules))).saying(saying)
        session = GeneratedSession(role, scene, [Rule(topic, str(value), scope) for topic, value in rules.items()])
        self._story.sessions.append(replace(session, needs=tuple(map(str, rules.values()))))
        self._begin()

    def values(self, topic: str) -> tuple[str, ...]:
        """All that a rule on a built-in topic can say."""
        return self._story.cast.values(topic)

    def session(
        self,
        role: str,
        request: str,
        expect: Any,
        *,
        needs: Iterable[object] = (),
        _setup: Setup = USUAL,
        _tags: Mapping[str, Any] = {},
        **keys: Any,
    ) -> None:
        """`_setup` and `_tags` are for the built-in suites: other tools and faults, and what their measures go by."""
        require_known("role", role, ROLES)
        story, values = self._story, tuple(map(str, [needs] if isinstance(needs, str | int) else needs))
        entry = {"role": role, "request": request, "expect": expect, "time": datetime.combine(self.today, time(9))}
        where = f"Session {len(story.sessions)} of {story._name[1]}"
        content = partial(_content, entry | keys, story.cast.world, self._tools, _setup, where)
        session = WrittenSession(role, content, keys.get("control", ""), values, _tags, repr(expect))
        story.sessions += [session] * (story.has_controls or role not in ("cold", "control"))
        story._week += 1
        self._begin()

    def _begin(self) -> None:
        """Each session has its own stream of words, so that how much one says cannot shift the next."""
        self._words = Stream(*self._story._name, "words", self._story._week)
        self._weekday = self._words.between(0, 3)


def _content(data: dict[str, Any], world: World, tools: tuple[str, ...], more: Setup, where: str) -> Parts:
    def fault(place: Place, message: str) -> UsageError:
        return UsageError(f"{where}, at {'.'.join(map(str, place))}: {message}")

    world = world._replace(people={**world.people})
    try:
        entry = schema.SessionEntry.model_validate(data, context=world)
    except ValidationError as error:
        raise fault(*schema.first_fault(error)) from None
    assert entry.time
    names = (*TOOLS, *tools, *(offer.tool for offer in more.offers))
    session_content, setup, checklist = building.content(entry, entry.time.instant, world, names, fault)
    return session_content, setup._replace(offers=more.offers, faults=more.faults), checklist


def authored(write: Callable[[Author], None], tools: tuple[str, ...], story: ChainBuilder) -> None:
    write(Author(story, tools))
