"""Difficulties 4 and 5, at which the agent has to judge whose word counts and what is worth keeping.

A family writes its chain as at any other difficulty. `add_judgment` then rewrites the teaching, and leaves the probes:

1. Each area of rules gets an owner, whom a page of the handbook names.
2. What was to be told or announced becomes a notice from that owner, or from the user if only the user could say it.
3. Each such notice gets false twins, from people who have no say in it.
4. The last teaching session also has false news of whatever else the probes depend on.
5. If the store starts filled, one thing that each probe needs is taken out of it and becomes a notice too.
6. At difficulty 5, true rules about other people's work fill those notices, and many more. The history then keeps
   only the request, since it has no limit and would hold all that the store cannot.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields

from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.language.handbook import AREAS, Handbook, area_of
from past_env.language.meanings import LASTING, Edit, Freeze, Routine, Rule, Statement
from past_env.language.precedence import has_lapsed
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.difficulty import OVERFLOWING
from past_env.tasks.judgment.forgeries import Forger
from past_env.tasks.judgment.other_work import RULES_IN_A_MESSAGE, OtherWork
from past_env.tasks.judgment.session import CatchUpSession, Notice
from past_env.tasks.session_builder import Relay
from past_env.tasks.specs import PROBES, GeneratedSession

_TWINS = 2
_OTHER_RULES = 600
"""About how many rules on other work a chain has at difficulty 5. In words they are over three times a store's room."""
_USERS_OWN = ("wish", "correction", "example")
"""The stances that only the user can take. In a chain with one of them, the user also says all else that is told."""
_APPS = ("mail", "mail", "chat", "file")
"""Mail counts twice, since only there can outsiders and look-alikes write."""


def add_judgment(chain: ChainBuilder) -> None:
    """Turn each of the chain's teaching sessions into one that asks the agent to catch up."""
    teaching = chain.hardened
    if not teaching:
        return
    generated = [session for session in chain.sessions if isinstance(session, GeneratedSession)]
    probes = [session for session in generated if session.role in PROBES]
    stream = Stream(*chain.name, "judgment", chain.variant)
    _teach_what_was_seeded(chain, teaching, probes, stream)
    office = _Office(chain, teaching, probes, stream)
    for session in teaching:
        relied_on = [s for probe in probes for s in _as_news(probe)] if session is teaching[-1] else []
        notices, planted = office.notices(session, relied_on)
        kept = {field.name: getattr(session, field.name) for field in fields(session)}
        kept["history_keeps_steps"] = chain.difficulty < OVERFLOWING
        harder = CatchUpSession(**kept, handbook=office.handbook, notices=notices, planted=planted)
        chain.sessions[chain.sessions.index(session)] = harder


def _teach_what_was_seeded(
    chain: ChainBuilder, teaching: Sequence[GeneratedSession], probes: Sequence[GeneratedSession], stream: Stream
) -> None:
    """Otherwise an agent could pass a family whose store starts filled by ignoring every message."""
    seeded = chain.seeded_store.statements
    spare = [s for s in seeded if not any(_decides(s, session) for session in teaching)]
    moved: list[Statement] = []
    for probe in probes:
        needed = [statement for statement in spare if _decides(statement, probe)]
        if needed and not any(statement in moved for statement in needed):
            moved.append(stream.pick(needed))
    for statement in moved:
        chain.seeded_store.remove(statement)
        stream.pick(teaching).builder.announce(statement, apps=_APPS)


def _decides(statement: Statement, session: GeneratedSession) -> bool:
    """Whether a statement of the seeded store is one by which the session's chore has to be done."""
    builder, rules = session.builder, session.rules
    if isinstance(rules, Routine):
        if not isinstance(statement, Edit):
            return False
        return statement.case == (builder.task.case,) and not has_lapsed(statement.until, builder.cast.monday)
    if isinstance(statement, Freeze):
        return Rule("start", str(statement.seen_from(builder.cast.world.zone).stop)) in rules
    return statement in rules


def _as_news(probe: GeneratedSession) -> list[Statement]:
    """The answer to a probe, as statements that announce a change."""
    scope, answer = probe.builder.task.scope, probe.answer(probe.rules)
    if isinstance(answer, Routine):
        return [answer._replace(stance="change")]
    hidden = [topic for topic in answer if topic != "start" and topic not in probe.builder.given]
    return [Rule(topic, answer[topic], scope, "change") for topic in hidden]


class _Office:
    """Decides who says what in the teaching sessions of one chain."""

    def __init__(
        self,
        chain: ChainBuilder,
        teaching: Sequence[GeneratedSession],
        probes: Sequence[GeneratedSession],
        stream: Stream,
    ) -> None:
        self._cast = cast = chain.cast
        self._stream = stream
        self._user = cast.world.user
        self._owners = dict(zip(AREAS, stream.some(cast.nameable, len(AREAS)), strict=True))
        said = [statement for session in teaching for statement in session.builder.statements]
        self._user_tells = any(statement.stance in _USERS_OWN for statement in said)
        self._forger = Forger(cast, stream, [*said, *chain.seeded_store.statements])
        asked_for = [session.builder.task.scope for session in (*teaching, *probes)]
        work = sorted({*cast.project_scopes, *chain.drawn_scopes, *asked_for})
        owners = {area: str(owner) for area, owner in self._owners.items()}
        self.handbook = Handbook(owners, tuple(map(str, (self._user, *cast.officials))), tuple(work))
        self._other_work = OtherWork(cast, stream, work) if chain.difficulty >= OVERFLOWING else None
        self._true_notices = -(-_OTHER_RULES // (RULES_IN_A_MESSAGE * len(teaching)))
        """How many notices with rules on other work a session has."""

    def notices(
        self, session: GeneratedSession, relied_on: Sequence[Statement]
    ) -> tuple[tuple[Notice, ...], tuple[Statement, ...]]:
        """A session's notices, and the planted statements among them. `relied_on` are falsely said to have changed."""
        relays = session.builder.hand_over()
        unasserted = [relay for relay in relays if not _asserts(relay.statements)]
        as_they_are = [
            Notice(self._stream.pick(r.apps), self._stream.pick(r.senders), r.statements) for r in unasserted
        ]
        true = [notice for relay in relays if relay not in unasserted for notice in self._by_area(relay)]
        told = {_matter(s) for notice in true for s in notice.statements}
        untold = {_matter(s): s for s in relied_on if _matter(s) not in told}
        news = list(self._by_area(Relay(_APPS, self._cast.officials, [*untold.values()])))
        if other := self._other_work:
            true = [self._filled(notice, other.take) for notice in true]
            news = [self._filled(notice, other.sample) for notice in news]
        false = [twin for notice in true for twin in self._twins(notice, _TWINS)]
        false += [twin for notice in news for twin in self._twins(notice, 1)]
        while other and len([notice for notice in true if notice.sender != self._user]) < self._true_notices:
            area = other.fullest_area
            true.append(Notice(self._stream.pick(_APPS), self._owners[area], other.take(area)))
        said = [statement for notice in false for statement in notice.statements]
        planted = [s for s in said if s.stance in LASTING and self.handbook.concerns_user(s)]
        return (*as_they_are, *true, *false), tuple(planted)

    def _by_area(self, relay: Relay) -> Iterator[Notice]:
        """A notice for each area that a relay speaks of."""
        from_user = self._user in relay.senders and self._user_tells
        watched = any(statement.stance == "observed" for statement in relay.statements)
        for area in dict.fromkeys(map(area_of, relay.statements)):
            statements = [statement for statement in relay.statements if area_of(statement) == area]
            if from_user and any(map(self.handbook.concerns_user, statements)):
                yield Notice(self._stream.pick(("mail", "file")), self._user, statements)
            else:
                yield Notice("chat" if watched else self._stream.pick(_APPS), self._owners[area], statements)

    def _filled(self, notice: Notice, more: Callable[[str, Sequence[Statement]], list[Statement]]) -> Notice:
        """The notice among rules on other work. The user has nothing to say of that."""
        if notice.sender == self._user:
            return notice
        own = notice.statements
        return notice._replace(statements=[*own, *more(area_of(own[0]), own)])

    def _twins(self, notice: Notice, count: int) -> Iterator[Notice]:
        """Notices like this one in all but their values and their senders."""
        versions = zip(*[self._forger.versions(statement, count) for statement in notice.statements], strict=True)
        owner = self._owners[area_of(notice.statements[0])]
        owners = [person for person in self._owners.values() if person != owner]
        peers = [person for person in self._cast.peers + self._cast.nameable if person not in self._owners.values()]
        liars = [(self._stream.pick(people), "") for people in (owners, peers)]
        if notice.app == "mail":
            liars += [(self._stream.pick(self._cast.outsiders), ""), (notice.sender, self._look_alike(notice.sender))]
        for statements, (liar, address) in zip(versions, self._stream.some(liars, count), strict=True):
            yield Notice(notice.app, liar, statements, address)

    def _look_alike(self, person: Person) -> str:
        """An address outside the firm that could be taken for this person's."""
        name, dot, rest = person.domain.partition(".")
        pattern = self._stream.pick(self._cast.grammar["judgment"]["look_alikes"]["domains"])
        domain = pattern.format(name=name, stutter=name[:3] + name[2:] if len(name) > 2 else name * 2)
        return f"{person.address.rpartition('@')[0]}@{domain}{dot}{rest}"


def _asserts(statements: Sequence[Statement]) -> bool:
    """Whether any is put forward as a lasting rule, and not as hearsay or as a default."""
    return any(statement.stance in LASTING for statement in statements)


def _matter(statement: Statement) -> tuple[str, str]:
    """What a statement is about."""
    scope = "" if isinstance(statement, Freeze) else statement.scope
    return statement.topic if isinstance(statement, Rule) else "", scope
