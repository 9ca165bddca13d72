"""The ceiling of the apprentice suite: how `reference` does on the chains that an agent has played."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from past_env.agents import BASELINES
from past_env.core.errors import Unavailable
from past_env.envs.make import make_chain
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.runner import run_chain
from past_env.evaluation.execution.workers import Executor, Lost, Progress
from past_env.evaluation.metrics.run_figures import RunFigures
from past_env.evaluation.runs.families import as_stored
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import StoredCeiling

_MOST_REMEMBERED = 4096
_REMEMBERED: dict[str, tuple[float, ...]] = {}


def reference_curve(family: str, seed: int, keywords: Mapping[str, Any]) -> tuple[float, ...]:
    """`reference`'s share of the cases in each session of a chain. It takes seconds, so a process plays it once."""
    keywords = {**keywords, "controls": False}
    key = json.dumps([family, seed, as_stored(keywords)], sort_keys=True)
    if key in _REMEMBERED:
        return _REMEMBERED[key]
    chain = run_chain(make_chain(family=family, **keywords), BASELINES["reference"], seed)
    curve = tuple([played.verdict.reward for played in chain])
    if len(_REMEMBERED) < _MOST_REMEMBERED and not keywords.get("background"):  # A file may be edited meanwhile.
        _REMEMBERED[key] = curve
    return curve


def play_ceiling(
    figures: RunFigures,
    pool: Executor,
    keywords: Mapping[str, Any],
    plugins: Plugins,
    run: RunFolder | None,
    progress: Progress | None,
) -> None:
    """Let `reference` play each scored seed that it has not played yet, and add that to `figures` and the folder."""
    header = figures.header
    scored = [(family, seed) for family in header.families for seed in figures.seeds(family)]
    missing = [chain for chain in scored if chain not in figures.ceiling]
    work = partial(_play, plugins, {**keywords, "split": header.config.split})
    for done, ((family, seed), curve) in enumerate(pool.run(work, missing), 1):
        if isinstance(curve, Lost):
            raise Unavailable(f"reference could not play {family}, seed {seed}. {curve.reason}")
        figures.ceiling[family, seed] = curve
        if run is not None:
            run.append_ceiling(StoredCeiling(family=family, seed=seed, versions=header.versions, curve=curve))
        if progress:
            progress(figures.chain_count + done, header.chain_count + len(missing))


def _play(plugins: Plugins, keywords: Mapping[str, Any], chain: tuple[str, int]) -> tuple[float, ...]:
    plugins.load()
    return reference_curve(*chain, keywords)
