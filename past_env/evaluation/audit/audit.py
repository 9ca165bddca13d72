"""Every gate, on every seed and split of some families."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from past_env.envs.chain import chosen_families
from past_env.envs.make import make_chain
from past_env.evaluation.audit import apprentice_gates, gates, negotiation_gates, plan_gates
from past_env.evaluation.audit.audited_chain import AuditedChain, AuditedLevel
from past_env.evaluation.execution.content import content_digest
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Lost, Progress, executor, require_some
from past_env.families import known_families, list_families
from past_env.families.apprentice.dials import DEFAULT_LEVEL, FAMILIES
from past_env.language.editions import DEFAULT_EDITION
from past_env.tasks.difficulty import CONTESTED
from past_env.tasks.splits import SPLITS

_ELSEWHERE = """
import json, sys
from past_env.evaluation.execution.content import content_digest
from past_env.evaluation.execution.plugins import Plugins, Source
sys.path, sources, chains = json.load(sys.stdin)
Plugins([(name, Source(*source)) for name, source in sources]).load()
print(json.dumps([content_digest(*chain) for chain in chains]))
"""
_REPRODUCED_SEEDS = 2
_ALL = "all families"
PLAN_GATES: dict[str, Mapping[str, Callable[[AuditedLevel], Iterator[str]]]] = {
    "schedule": plan_gates.GATES,
    "itinerary": plan_gates.GATES,
    "negotiate": negotiation_gates.GATES,
}
"""The gates of each family that is graded by cost."""


class Fault(NamedTuple):
    family: str
    """A family's name, or `update` or `all families` for a gate that those pass together."""
    split: str
    gate: str
    text: str


def audit(
    family: Iterable[str] | None = None,
    splits: Sequence[str] = SPLITS,
    seeds: int = 20,
    difficulty: int = 1,
    workers: int = 1,
    progress: Progress | None = None,
    background: str | None = None,
    edition: int = DEFAULT_EDITION,
    levels: Sequence[int] = (DEFAULT_LEVEL,),
) -> list[Fault]:
    """Every fault that the gates find in these families, or by default in all. `levels` count where there are any."""
    require_some("seeds", seeds)
    names = chosen_families(None, family)
    keywords: dict[str, Any] = {"difficulty": difficulty, "background": background, "edition": edition}
    for split in splits:  # A mistake should show before any work is done.
        plugins = Plugins.of(make_chain(family=names, split=split, **keywords))
    work = partial(_faults, plugins, seeds, partial(AuditedChain, **keywords), levels)
    together = ["update"] if {*list_families("update")} <= {*names} else []
    if difficulty >= CONTESTED and {*list_families()} <= {*names}:
        together.append(_ALL)
    jobs = [(name, split) for name in (*names, *together) for split in splits]
    faults = []
    with closing(executor(workers)) as pool:
        for done, (job, found) in enumerate(pool.run(work, jobs), 1):
            faults += [Fault(*job, "not_run", found.reason)] if isinstance(found, Lost) else found
            if progress:
                progress(done, len(jobs))
    chains = [
        (name, split, seed, background, edition, difficulty if name in list_families() else 1)
        for name in names
        for split in splits
        for seed in range(min(seeds, _REPRODUCED_SEEDS))
    ]
    return faults + list(reproducible(chains, plugins))


def _faults(
    plugins: Plugins, seeds: int, chain_of: Callable[..., AuditedChain], levels: Sequence[int], job: tuple[str, str]
) -> list[Fault]:
    name, split = job
    plugins.load()
    if name == "update":
        chains = [chain_of(family, split, seed) for family in list_families(name) for seed in range(seeds)]
        return [Fault(*job, "updating_matters", text) for text in gates.updating_matters(chains)]
    if name == _ALL:
        chains = [chain_of(family, split, seed) for family in list_families() for seed in range(seeds)]
        return [Fault(*job, "judgment_matters", text) for text in gates.judgment_matters(chains)]
    faults = []
    if name in FAMILIES:
        for level in levels:
            audited = apprentice_gates.AuditedJob(chain_of(name, split, 0), seeds, level)
            for title, check in apprentice_gates.GATES.items():
                faults += [Fault(*job, title, f"Level {level}. {text}") for text in check(audited)]
        return faults
    if known_families()[name].by_cost:
        for level in levels:
            plans = AuditedLevel(chain_of(name, split, 0), seeds, level)
            for title, plan_gate in PLAN_GATES[name].items():
                faults += [Fault(*job, title, f"Level {level}. {text}") for text in plan_gate(plans)]
        return faults
    for seed in range(seeds):
        chain = chain_of(name, split, seed)
        for title, gate in gates.GATES.items():
            faults += [Fault(*job, title, f"Seed {seed}: {text}") for text in gate(chain)]
    chains = [chain_of(name, split, seed) for seed in range(seeds)]
    return faults + [Fault(*job, "needs_memory", text) for text in gates.guessing_fails(chains)]


def reproducible(chains: Sequence[tuple[Any, ...]], plugins: Plugins | None = None) -> Iterator[Fault]:
    """Another process, with another hash seed and time zone, generates the same bytes."""
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    variables = {**os.environ, "PYTHONHASHSEED": hash_seed, "TZ": "Pacific/Kiritimati"}
    theirs = subprocess.check_output(
        [sys.executable, "-c", _ELSEWHERE],
        input=json.dumps([sys.path, plugins.sources if plugins else (), chains]).encode(),
        env=variables,
    )
    for (name, split, seed, *more), digest in zip(chains, json.loads(theirs.splitlines()[-1]), strict=True):
        if digest != content_digest(name, split, seed, *more):
            yield Fault(name, split, "reproducible", f"Seed {seed}: another process generates other bytes.")
