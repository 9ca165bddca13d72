"""`Author`, the public part of a `ChainBuilder`, which a function under `register_family` is given."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from past_env.core.records import Person
from past_env.language.lexicon import Chore, Fact
from past_env.tasks.chain_builder import ChainBuilder


class Author:
    """Writes the chain of a family of your own. The examples below are lines of such a family's function.

    Attributes:
        public: The random stream for all that a probe shows.
        hidden: The random stream for what has to be remembered, and for nothing else.
        user: The person for whom the agent works.
        manager: The user's manager.
        colleagues: Twelve people who have no other part in the chain.
        projects: The names of four projects.
    """

    def __init__(self, chain: ChainBuilder) -> None:
        self._chain = chain
        self.public = chain.public
        self.hidden = chain.hidden
        self.user: Person = chain.cast.world.user
        self.manager: Person = chain.cast.manager
        self.colleagues: tuple[Person, ...] = chain.cast.contacts[:6] + chain.cast.copies[:6]
        self.projects = [*chain.cast.project_scopes]

    @property
    def today(self) -> date:
        """The day of the next session, which begins at nine. Sessions are a week apart."""
        return self._chain.today

    def say(self, what: Fact | Chore, /, **slots: object) -> str:
        """One phrasing of a fact or a chore, as fits the split.

        Args:
            what: The `Fact` or the `Chore`.
            **slots: A value for each slot of its phrasings.

        Example:
            `author.say(FIRM, value="Swift")` may give `"My taxi firm is Swift."`
        """
        return self._chain.say(what, **slots)

    def prose(self, *sentences: str) -> str:
        """The sentences in random order among small talk, so that no position marks those that count.

        Args:
            *sentences: Whole sentences, such as `say` gives.

        Example:
            `request += " " + author.prose(author.say(FIRM, value=firm))`
        """
        return self._chain.prose(*sentences)

    def values(self, topic: str) -> tuple[str, ...]:
        """Every value that a rule on a built-in topic can have.

        Args:
            topic: Such as `"length"`, `"room"` or `"contact"`.

        Example:
            `room = author.hidden.pick(author.values("room"))`
        """
        return self._chain.cast.values(topic)

    def chore(self, role: str, name: str, scope: str, saying: str = "", **rules: object) -> None:
        """Add a session with a built-in chore, which the scripted baselines can do without a solver.

        Args:
            role: `"cold"`, `"teach"`, `"update"`, `"near"`, `"far"` or `"control"`.
            name: The chore, such as `"book"` or `"forward"`.
            scope: The project that it is for.
            saying: What the user adds to the request.
            **rules: For each topic, the value that the chore has to be done with.

        Example:
            `author.chore("near", "book", author.projects[0], length=25)`
        """
        self._chain.add_chore(role, name, scope, saying, **rules)

    def session(self, role: str, request: str, expect: Any, *, needs: Iterable[object] = (), **keys: Any) -> None:
        """Add a session whose request and goal you write out.

        Args:
            role: `"cold"`, `"teach"`, `"update"`, `"near"`, `"far"` or `"control"`.
            request: What the user asks.
            expect: The effects that do it, as under `expect` in a world file.
            needs: The values that have to be remembered for it. Mech looks for them in the store.
            **keys: The other keys of a session in a world file, such as `files`, `forbid` and `corrections`.

        Example:
            `author.session("near", "Get me a taxi.", {"book_taxi": {"firm": firm}}, needs=[firm])`
        """
        self._chain.add_written(role, request, expect, needs=needs, **keys)


def write_as_author(write: Callable[[Author], None], chain: ChainBuilder) -> None:
    write(Author(chain))
