"""The warnings of a summary: reasons not to take its Δ at face value."""

from collections.abc import Iterator

import numpy as np

from past_env.evaluation.metrics.ledger import Ledger, Table
from past_env.evaluation.metrics.statistics import luck

_FALSE_ALARMS = 0.01
"""At most this share of honest runs is warned of a leak."""
_SOLVABLE = 0.5
_NAMED = 4


def cautions(ledger: Ledger, tables: dict[str, Table], errors: int, lost: str) -> Iterator[str]:
    if ledger.unscored:
        yield f"{ledger.unscored} of {ledger.total // 2} pairs are not scored. {lost or 'The run is unfinished.'}"
    if absent := [name for name in ledger.header.families if name not in tables]:
        yield f"These have no scored pair, and are left out: {_some(absent)}."
    if errors and ledger.first_error:
        job, error = ledger.first_error
        first, *rest = error.split("\n")
        where = next((f" ({line.strip()})" for line in reversed(rest) if line.startswith("  File ")), "")
        yield (
            f"The agent broke down in {errors} session{'s' * (errors > 1)}, which scored 0. "
            f"The first was in {job.family}, seed {job.seed}: {first[:300]}{where}"
        )
    yield from ledger.warnings
    if "world" in ledger.header.config.keywords:
        yield "A world file is one chain, which every seed repeats. The interval covers only how the agent varies."
    if leaking := _leaking(ledger, tables):
        advice = "Look for files, services or caches outside context.home."
        yield (
            f"The off arm beats chance in {_some(leaking)}, so state is leaking around the store and Δ is too low. "
            + (advice if ledger.header.config.isolate else "Use --isolate to give each session its own process.")
        )
    shortcuts = {
        name: table["control", "shortcut"] for name, table in tables.items() if ("control", "shortcut") in table
    }
    if failing := [name for name, passed in shortcuts.items() if passed.mean() < _SOLVABLE]:
        yield (
            f"The shortcut control fails in {_some(failing)}: the agent cannot do the chore even when the request "
            "states the rule, so a low Δ says little about its memory."
        )


def _leaking(ledger: Ledger, tables: dict[str, Table]) -> list[str]:
    """Each family is tested, and all together, which finds a small leak that is spread over many."""
    rates = {name: table["pass", "off"] for name, table in tables.items() if ledger.header.families[name].chance}
    chances = {name: np.full(len(rates[name]), ledger.header.families[name].chance) for name in rates}

    def beat(*names: str) -> bool:
        passed, chance = (np.concatenate([columns[name] for name in names]) for columns in (rates, chances))
        return luck(float(passed.mean()), float(chance.mean()), len(passed)) < _FALSE_ALARMS / tests

    tests = len(rates) + (len(rates) > 1)
    return [name for name in rates if beat(name)] or ["the families together"] * (len(rates) > 1 and beat(*rates))


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
