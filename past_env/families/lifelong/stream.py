"""Laying the sessions of many family instances out in one stream, a working day apart.

An instance begins only if a tidy agent has room for it, and the user says when its scopes are closed. So a store of the
default size is always enough, and only for an agent that forgets what is over.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from past_env.core.rng import Stream
from past_env.core.state import Limits
from past_env.families.everyday import DRAWN_EVERYDAY, add_everyday_chore
from past_env.families.lifelong.instances import Instance, cost, new_names
from past_env.families.lifelong.options import LADDER, MEMBERS, ROOM_AROUND, Options
from past_env.language.chores import CHORES
from past_env.language.meanings import Remark
from past_env.language.phrasebook import say
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import USUAL_STORES, family
from past_env.tasks.specs import TEACHING, GeneratedSession
from past_env.tasks.times import working_day
from past_env.tasks.writer import Writer

NAME = "lifelong"
_ERRANDS = [name for name in DRAWN_EVERYDAY if CHORES[name].do]
_ANCHOR_EVERY = 3
"""Every third instance is an anchor, which is taught at the chain's own difficulty even in an adaptive stream."""
_RELATED_RUN = 4
_ROOM = Limits()


@family(NAME, options=Options)
def lifelong(chain: ChainBuilder, options: Options) -> None:
    """Does what was learned last, among many other lessons, in a store that is too small to keep them all?"""
    layout = _Layout(options, chain)
    for _ in range(options.irrelevant_skills):
        unused = layout.new_instance()
        routine = unused.routine(unused.routines(1)[0], 3)
        chain.seeded_store.skill(routine.scope, routine)
    chain.sessions += [layout.session(slot) for slot in range(options.sessions)]


class _Layout:
    """Decides which session comes in each slot. Every draw here is public, so all variants of a seed agree."""

    def __init__(self, options: Options, chain: ChainBuilder) -> None:
        self._options = options
        self._chain = chain
        self._draw = chain.public
        self._names = new_names(Stream(*chain.name, "scopes"))
        self._turns = Stream(*chain.name, "turns")
        self._families = self._order()
        self._next = next(self._families)
        self._planned: dict[int, tuple[GeneratedSession, dict[str, Any]]] = {}
        """By slot, each session that is still to come, with its tags."""
        self._closing: dict[int, Instance] = {}
        """The instances under way, each by the slot in which the user says that its scopes are closed."""
        self._taught: list[str] = []
        """For each session so far, the family that it taught, if any."""
        self._unheard: list[list[str]] = [[]] * options.agents
        """For each agent, the scopes that were closed since its last turn."""
        self._made = 0
        self._begun = 0

    def new_instance(self) -> Instance:
        self._made += 1
        return Instance(self._chain, self._made, self._names)

    def session(self, slot: int) -> GeneratedSession:
        """The session in the next slot: one that is planned, the first of a new instance, or else an errand."""
        options = self._options
        ended = self._closing.pop(slot, None)
        if slot not in self._planned and not self._begin(slot):
            errand = self.new_instance()
            add_everyday_chore(errand, self._draw.pick(_ERRANDS))
            self._planned[slot] = replace(errand.written[0], role="errand"), {"family": ""}
        session, tags = self._planned.pop(slot)
        if distance := tags.get("distance"):
            tags["between"] = sorted({*self._taught[slot - distance + 1 :]} - {""})
        teaches = session.role in TEACHING
        self._taught.append(tags["family"] if teaches and not tags.get("noise") else "")
        member = self._turns.between(0, options.agents - 1)
        session.builder.on(working_day(self._chain.cast.monday, slot)).saying(self._closures(slot, member, ended))
        placed = replace(
            session,
            stores=MEMBERS[tags["family"]].family.stores if tags["family"] else USUAL_STORES,
            tags=tags | {"agent": member},
            always_saves=True,
            member=member,
            store_index=member if options.sharing == "private" else 0,
        )
        if teaches and (tags["anchor"] or not options.adaptive):
            return placed.at_difficulty(self._chain.difficulty)
        return placed

    def _closures(self, slot: int, member: int, ended: Instance | None) -> str:
        """The sentences in which the user tells an agent of the scopes that were closed since its last turn."""
        if ended:
            self._unheard = [[*scopes, *ended.scopes] for scopes in self._unheard]
        closed = self._unheard[member]
        self._unheard[member] = []
        voice = Writer(self._chain.cast, Stream(*self._chain.name, "closing", slot)).voice(self._chain.unseen_wording)
        return " ".join([say(Remark("closed", scope), voice) for scope in closed])

    def _order(self) -> Iterator[str]:
        """Every family has its turn before any comes again. Related ones come several times running."""
        while True:
            for name in self._draw.shuffled(self._options.members):
                yield from [name] * (_RELATED_RUN if self._options.sequence == "related" else 1)

    def _begin(self, slot: int) -> bool:
        """Plan a new instance from this session on, if the store and the stream have room for it."""
        options, live = self._options, self._closing.values()
        notes, skills = cost(self._next, options)
        if notes + sum(x.notes for x in live) > _ROOM.notes or skills + sum(x.skills for x in live) > _ROOM.skills:
            return False
        reach = [
            d
            for d in ([options.distance] if options.distance else LADDER)
            if slot + d + ROOM_AROUND <= options.sessions
        ]
        if not reach:
            return False
        instance = self.new_instance()
        instance.write(self._next, options)
        tags = {"family": instance.family, "anchor": self._begun % _ANCHOR_EVERY == 0}
        plan = {}
        last = slot - 1
        for session in instance.teaching:
            plan[last := self._free(last + 1)] = session, tags | {"repeat": 0}
        taught = last
        distances = sorted(self._draw.pick(reach) for _ in instance.probes)
        for session in instance.between:
            at = taught + 1 + self._draw.between(0, distances[0] // 2)
            plan[last := self._free(at)] = session, tags | {"noise": True}
        corrected = any(session.builder.has_corrections for session in instance.teaching)
        for repeat, (session, distance) in enumerate(zip(instance.probes, distances, strict=True), 1):
            last = self._free(max(last + 1, taught + distance) if instance.teaching else last + 1)
            reached = last - taught if instance.teaching else 0
            plan[last] = session, tags | {"repeat": repeat, "corrected": corrected, "distance": reached}
        if last >= options.sessions:
            return False
        self._planned |= plan
        self._closing[last + 1] = instance
        self._next = next(self._families)
        self._begun += 1
        return True

    def _free(self, slot: int) -> int:
        """The first slot from this one on for which nothing is planned."""
        while slot in self._planned:
            slot += 1
        return slot
