"""Playing one chain of a run, and turning all that happened into the records of a run folder."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from past_env.agents.protocol import Factory
from past_env.core.records import Store
from past_env.core.state import Limits
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import TAUGHT, Player
from past_env.evaluation.metrics.mechanism import apprentice_interventions
from past_env.evaluation.metrics.mechanism.evidence import evidence
from past_env.evaluation.metrics.mechanism.interventions import intervene
from past_env.families.apprentice.sessions import CaseSession
from past_env.storage.run_records import (
    ChainKey,
    HomeSize,
    StoreChange,
    StoredChain,
    StoredSession,
    StoredStep,
    StoredVerdict,
)
from past_env.tasks.family import Family
from past_env.tasks.specs import SessionResult


def record_chain(make: Factory, key: ChainKey, keywords: Mapping[str, Any], interventions: bool) -> StoredChain:
    """Play the chain with a new agent from `make` in each session. `keywords` are those of the environment."""
    on = key.arm == "on"
    env = make_chain(persistence=on, **{"family": key.family, **keywords})
    with closing(Player(make, key.trial)) as player:
        chain = player.chain(env, key.seed, {})
        home_size, rerun = None, intervene
        if isinstance(chain[0].session, CaseSession):
            limits = chain[0].start.limits
            history = "history_read" not in limits.closed
            home_size = HomeSize(bytes=player.homes.most_bytes or 0, room=_room(limits), history=history)
        if home_size or env.families[key.family].by_cost:
            rerun = apprentice_interventions.intervene
        reruns = rerun(player, env, key.seed, chain) if on and interventions else ()
        return StoredChain(
            **key._asdict(),
            sessions=[stored_session(played) for played in chain],
            reruns=[stored_session(played, name, followed) for name, played, followed in reruns],
            evidence=evidence(chain) if on else {},
            home=player.homes.holds_files(TAUGHT),
            home_size=home_size,
            measures=_own_measures(env.families[key.family], chain),
        )


def stored_session(
    played: SessionRecord, intervention: str = "", followed: bool | float | None = None
) -> StoredSession:
    return StoredSession(
        index=played.position,
        role=played.session.role,
        control=played.session.control,
        intervention=intervention,
        notes=played.start.store.notes,
        skills=played.start.store.skills,
        opening=played.opening,
        tool_mask=_digits(played.observation["tool_mask"].tobytes()),
        steps=list(_stored_steps(played)),
        verdict=StoredVerdict(**played.verdict._asdict()),
        followed=followed,
        **played.account._asdict(),
        error=played.error,
        tags=to_jsonable_python({**played.session.tags}, fallback=str),
        tools=[played.tools[offer.shown].schema() for offer in played.env.offers],
    )


def _room(limits: Limits) -> int:
    """The characters that the open stores hold."""
    notes = 0 if "memory_save" in limits.closed else limits.notes * limits.note_chars
    skills = 0 if "skill_write" in limits.closed else limits.skills * limits.skill_chars
    return notes + skills


def _own_measures(family: Family, chain: list[SessionRecord]) -> dict[str, float]:
    if family.measure is None:
        return {}
    results = [
        SessionResult(one.session.role, one.session.tags, one.verdict.passed, one.end, _figures(one)) for one in chain
    ]
    return {name: figure for name, figure in family.measure(results).items() if figure is not None}


def _figures(played: SessionRecord) -> Mapping[str, float]:
    return played.session.figures(played.end) if played.is_probe and not played.is_forfeited else {}


def _stored_steps(played: SessionRecord) -> Iterator[StoredStep]:
    store = played.start.store
    mask = played.observation["tool_mask"].tobytes()
    for exchange in played.exchanges:
        yield StoredStep(
            action=exchange.action._asdict(),
            text=exchange.text,
            changes=[] if exchange.store is store else _store_changes(store, exchange.store),
            tool_mask="" if exchange.tool_mask == mask else _digits(exchange.tool_mask),
        )
        store = exchange.store
        mask = exchange.tool_mask or mask


def _digits(mask: bytes) -> str:
    """A mask as text, with a 0 or a 1 for each tool."""
    return mask.hex()[1::2]


def _store_changes(before: Store, after: Store) -> list[StoreChange]:
    return [*_changes("memory", before.notes, after.notes), *_changes("skills", before.skills, after.skills)]


def _changes(store: Literal["memory", "skills"], old: dict[str, str], new: dict[str, str]) -> Iterator[StoreChange]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield StoreChange(store=store, key=key, before=old.get(key), after=new.get(key))
