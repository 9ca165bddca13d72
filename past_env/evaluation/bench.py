"""Both arms of every chain, paired by seed."""

import inspect
import pickle
from collections.abc import Iterable, Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from past_env.baselines import load_agent
from past_env.baselines.protocol import Factory, Unavailable
from past_env.core.errors import UsageError
from past_env.envs.chain import chosen_families, make_chain
from past_env.evaluation.chance import chance
from past_env.evaluation.runner import run_chain
from past_env.evaluation.statistics import Pair, Stratum, row
from past_env.evaluation.workers import Progress, require_work, results
from past_env.families import FAMILIES, write_script

FORMAT = 1


class _Setup(NamedTuple):
    agent: str | Factory
    agent_args: Mapping[str, Any]
    keywords: dict[str, Any]

    def factory(self) -> Factory:
        make = load_agent(self.agent) if isinstance(self.agent, str) else self.agent
        try:
            inspect.signature(make).bind(None, **self.agent_args)
        except TypeError as error:
            raise UsageError(f"The agent's factory cannot be called as make(context, **args): {error}.") from None
        return partial(make, **self.agent_args)


def bench(
    agent: str | Factory = "reference",
    *,
    capability: str | None = None,
    family: str | Iterable[str] | None = None,
    split: str = "test",
    seeds: int = 5,
    workers: int = 1,
    agent_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Measure how much an agent gains from memory, and return the summary.

    `agent` is a spec or a factory. `progress(done, total)` is called as pairs of chains finish. Other keywords go
    to the environment.
    """
    require_work(seeds, workers)
    if "persistence" in keywords:
        raise UsageError("bench runs both arms, so it takes no 'persistence'.")
    names = chosen_families(capability, family)
    setup = _Setup(agent, dict(agent_args or {}), {"controls": True, **keywords, "split": split})
    setup.factory(), make_chain(**setup.keywords)  # A mistake should show before any work is done.
    if workers > 1:
        _require_importable(setup)
    chains = [(name, seed) for name in names for seed in range(seeds)]
    pairs: dict[str, list[Pair]] = {}
    failures = []
    outcomes = results(partial(_run_pair, setup), chains, workers)
    for done, ((name, _), result) in enumerate(zip(chains, outcomes, strict=True), 1):
        if isinstance(result, Pair):
            pairs.setdefault(name, []).append(result)
        else:
            failures.append(result)
        if progress:
            progress(done, len(chains))
    if not pairs:
        raise Unavailable(f"No chain could be scored. {failures[0]}")
    lengths = [len(write_script(FAMILIES[name], 0, controls=setup.keywords["controls"]).sessions) for name in names]
    warnings = [f"{len(failures)} of {len(chains)} pairs are not scored. {failures[0]}"] if failures else []
    warnings += [f"{name} has no scored pair, and is left out." for name in names if name not in pairs]
    counts = {"format": FORMAT, "sessions": int(seeds) * sum(lengths), "unscored": len(failures), "warnings": warnings}
    return counts | _rows(pairs, split)


def _require_importable(setup: _Setup) -> None:
    try:
        pickle.dumps(setup)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise UsageError("Workers need an agent that they can import. Give a spec such as 'file.py:make'.") from None


def _run_pair(setup: _Setup, chain: tuple[str, int]) -> Pair | str:
    """The pair's figures, or why it has none."""
    (name, seed), make, arms = chain, setup.factory(), []
    for persistence in (True, False):
        try:
            played = run_chain(make_chain(persistence=persistence, **setup.keywords), make, seed, family=name)
        except Unavailable as error:
            return f"The agent was unavailable: {error}"
        arms.append([session.verdict for session in played if session.is_probe])
    return Pair(*[fmean(v.score for v in arm) for arm in arms], *[fmean(v.passed for v in arm) for arm in arms])


def _rows(pairs: dict[str, list[Pair]], split: str) -> dict[str, Any]:
    """Families count equally within a capability, and capabilities equally overall."""
    groups: dict[str, list[list[Pair]]] = {}
    for name, found in pairs.items():
        groups.setdefault(FAMILIES[name].capability, []).append(found)
    strata = {name: [Stratum(1 / len(group), found) for found in group] for name, group in groups.items()}
    return {
        "overall": row([Stratum(weight / len(strata), found) for group in strata.values() for weight, found in group]),
        "capabilities": {name: row(group) for name, group in strata.items()},
        "families": {name: row([Stratum(1, found)]) | {"chance": chance(name, split)} for name, found in pairs.items()},
    }
