"""Laying the sessions of many family instances out in one stream, a working day apart.

An instance begins only if a tidy agent has room for it, and the user says when its scopes are closed. So a store of the
default size is always enough, and only for an agent that forgets what is over.
"""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from past_env.core.rng import Stream
from past_env.core.state import Limits
from past_env.families import FAMILIES
from past_env.families.everyday import EVERYDAY_CHORES, everyday
from past_env.families.lifelong.options import LADDER, ROOM_AROUND, Options
from past_env.families.lifelong.strands import Strand, cost, new_names
from past_env.language.chores import CHORES
from past_env.language.meanings import Remark
from past_env.language.phrasebook import say
from past_env.language.templates import Voice
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.difficulty import harden
from past_env.tasks.specs import TEACHING, ChainSpec, Family, GeneratedSession, Setup, Surroundings
from past_env.tasks.times import working_day

NAME = "lifelong"
_ERRANDS = [name for name in EVERYDAY_CHORES if CHORES[name].do]
_ANCHOR_EVERY, _RELATED_RUN = 3, 4
_ROOM = Limits()
_SAME_SESSION = {"needs_memory": "The rule is told in the probe.", "no_leak": "The rule is told in the probe."}


@dataclass(frozen=True)
class StreamSession(GeneratedSession):
    """A stream never rolls back, so what a probe stores is kept too."""

    tags: Mapping[str, Any] = field(default_factory=dict)
    setup: Setup = Setup()  # noqa: RUF009 (it is immutable)
    member: int = 0
    shelf: int = 0

    @property
    def saves_store(self) -> bool:
        return True

    def at(self, difficulty: int) -> "StreamSession":
        """The same lesson, taught at this difficulty. It adds no lasting rule, so the store's room is as planned."""
        scene = copy.copy(self.scene)
        if difficulty > 1:
            harden(scene, difficulty, Stream(*scene._name, "noise", scene._week), elsewhere=False)
        return replace(self, scene=scene, tags={**self.tags, "level": difficulty})


def lifelong(options: Options) -> Family:
    about = "Does what was learned last, among many other lessons, in a store that is too small to keep them all?"
    exempt = _SAME_SESSION if options.scope == "same-session" else {}
    spec = partial(_spec, options)
    return Family(NAME, NAME, None, spec=spec, about=about, exempt=exempt, members=options.members)


def _spec(options: Options, story: ChainBuilder, around: Surroundings) -> ChainSpec:
    layout = _Layout(options, story)
    for _ in range(options.irrelevant_skills):
        unused = layout.new_strand()
        routine = unused.routine(unused.routines(1)[0], 3)
        story.seeded_store.skill(routine.scope, routine)
    sessions = tuple([layout.session(slot) for slot in range(options.sessions)])
    return ChainSpec(
        NAME, story._name, story.variant, story.cast, around, sessions, ("memory", "skills"), story.seeded_store
    )


class _Layout:
    """Every draw here is public, so all variants of a seed have one layout."""

    def __init__(self, options: Options, story: ChainBuilder) -> None:
        self._options, self._story, self._draw = options, story, story.public
        self._names, self._turns = new_names(Stream(*story._name, "scopes")), Stream(*story._name, "turns")
        self._families = self._order()
        self._next = next(self._families)
        self._planned: dict[int, tuple[GeneratedSession, dict[str, Any]]] = {}
        self._closing: dict[int, Strand] = {}
        """By the session in which the user says that it is over."""
        self._taught: list[str] = []
        """For each session so far, the family that it taught, if any."""
        self._unheard: list[list[str]] = [[]] * options.agents
        """For each agent, the scopes that were closed since its last turn."""
        self._strands = self._instances = 0

    def new_strand(self) -> Strand:
        self._strands += 1
        return Strand(self._story, self._strands, self._names)

    def session(self, slot: int) -> StreamSession:
        options, over = self._options, self._closing.pop(slot, None)
        if slot not in self._planned and not self._begin(slot):
            everyday(errand := self.new_strand(), self._draw.pick(_ERRANDS))
            self._planned[slot] = replace(errand.written[0], role="errand"), {"family": ""}
        session, tags = self._planned.pop(slot)
        if distance := tags.get("distance"):
            tags["between"] = sorted({*self._taught[slot - distance + 1 :]} - {""})
        self._taught.append(tags["family"] * (session.role in TEACHING and not tags.get("noise")))
        voice = Voice(Stream(*self._story._name, "closing", slot), self._story._unseen_wording)
        member = self._turns.between(0, options.agents - 1)
        tags = tags | {"agent": member}
        self._unheard = [[*scopes, *(over.scopes if over else ())] for scopes in self._unheard]
        closed = " ".join([say(Remark("closed", scope), voice) for scope in self._unheard[member]])
        self._unheard[member] = []
        scene = session.scene.on(working_day(self._story.cast.monday, slot)).saying(closed)
        stores = FAMILIES[tags["family"]].stores if tags["family"] else ("memory", "skills")
        shelf, setup = member * (options.sharing == "private"), Setup(stores=stores)
        placed = StreamSession(
            session.role, scene, session.rules, session.stale, tags=tags, setup=setup, member=member, shelf=shelf
        )
        fixed = session.role in TEACHING and (tags["anchor"] or not options.adaptive)
        return placed.at(self._story.difficulty) if fixed else placed

    def _order(self) -> Iterator[str]:
        """Every family has its turn before any comes again. Related ones come several times running."""
        while True:
            for family in self._draw.shuffled(self._options.members):
                yield from [family] * (_RELATED_RUN if self._options.sequence == "related" else 1)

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
        (strand := self.new_strand()).tell(self._next, options)
        tags = {"family": strand.family, "anchor": self._instances % _ANCHOR_EVERY == 0}
        plan, last = {}, slot - 1
        for session in strand.teaching:
            plan[last := self._free(last + 1)] = session, tags | {"repeat": 0}
        taught, distances = last, sorted(self._draw.pick(reach) for _ in strand.probes)
        for session in strand.between:
            at = taught + 1 + self._draw.between(0, distances[0] // 2)
            plan[last := self._free(at)] = session, tags | {"noise": True}
        corrected = any(session.scene._corrections for session in strand.teaching)
        for repeat, (session, distance) in enumerate(zip(strand.probes, distances, strict=True), 1):
            last = self._free(max(last + 1, taught + distance * bool(strand.teaching)))
            facts = {"repeat": repeat, "corrected": corrected, "distance": (last - taught) * bool(strand.teaching)}
            plan[last] = session, tags | facts
        if last >= options.sessions:
            return False
        self._planned |= plan
        self._closing[last + 1] = strand
        self._next, self._instances = next(self._families), self._instances + 1
        return True

    def _free(self, slot: int) -> int:
        while slot in self._planned:
            slot += 1
        return slot
