"""Playing one chain of a run, and writing down all that happened."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from past_env.agents.protocol import Factory
from past_env.core.records import Store
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import TAUGHT, Player
from past_env.evaluation.metrics.mechanism.evidence import evidence
from past_env.evaluation.metrics.mechanism.interventions import intervene
from past_env.storage.run_records import Job, StoreChange, StoredChain, StoredSession, StoredStep, StoredVerdict
from past_env.tasks.family import Family
from past_env.tasks.specs import SessionResult


def record(make: Factory, job: Job, keywords: dict[str, Any], interventions: bool) -> StoredChain:
    on = job.arm == "on"
    env = make_chain(persistence=on, **{"family": job.family, **keywords})
    with closing(Player(make, job.trial)) as player:
        chain = player.chain(env, job.seed, {})
        reruns = intervene(player, env, job.seed, chain) if on and interventions else ()
        return StoredChain(
            **job._asdict(),
            sessions=[as_session(played) for played in chain],
            reruns=[as_session(played, intervention=name, followed=followed) for name, played, followed in reruns],
            evidence=evidence(chain) if on else {},
            home=player.homes.holds_files(TAUGHT),
            measures=_measures(env.families[job.family], chain),
        )


def _measures(family: Family, chain: list[SessionRecord]) -> dict[str, float]:
    if family.measure is None:
        return {}
    found = family.measure([SessionResult(x.session.role, x.session.tags, x.verdict.passed, x.end) for x in chain])
    return {name: figure for name, figure in found.items() if figure is not None}


def as_session(played: SessionRecord, **more: Any) -> StoredSession:
    store, steps = played.start.store, []
    mask = first_mask = played.observation["tool_mask"].tobytes()
    for action, text, after, now in played.exchanges:
        changes = [] if after is store else list(_changes(store, after))
        steps.append(
            StoredStep(action=action._asdict(), text=text, changes=changes, tool_mask=_digits(now) * (now != mask))
        )
        store, mask = after, now or mask
    return StoredSession(
        index=played.position,
        role=played.session.role,
        control=played.session.control,
        notes=played.start.store.notes,
        skills=played.start.store.skills,
        opening=played.opening,
        tool_mask=_digits(first_mask),
        steps=steps,
        verdict=StoredVerdict(**played.verdict._asdict()),
        **played.account._asdict(),
        error=played.error,
        tags={**played.session.tags} if played.session.always_saves else {},
        tools=[played.tools[offer.shown].schema() for offer in played.env.offers],
        **more,
    )


def _digits(mask: bytes) -> str:
    return mask.hex()[1::2]


def _changes(before: Store, after: Store) -> Iterator[StoreChange]:
    for store, old, new in (("memory", before.notes, after.notes), ("skills", before.skills, after.skills)):
        for key in {**old, **new}:
            if old.get(key) != new.get(key):
                yield StoreChange(store=store, key=key, before=old.get(key), after=new.get(key))  # type: ignore[arg-type]
