"""Two runs, on the chains that they share."""

from os import PathLike
from typing import Any

from past_env.core.errors import UsageError, quoted
from past_env.evaluation.metrics.ledger import Table
from past_env.evaluation.metrics.statistics import Samples, Stratum, estimate
from past_env.evaluation.metrics.summary import FORMAT, Weights, rounded, weights
from past_env.storage.run_folder import RunFolder, differences

_NOT_THE_TASKS = ("agent", "families", "seeds", "trials", "interventions", "isolate", "timeout")


def compare(a: str | PathLike[str], b: str | PathLike[str]) -> dict[str, Any]:
    """B minus A, in Δ and in the score with persistence on, paired by family and seed."""
    first, second = RunFolder(a), RunFolder(b)
    changed = differences(first.header, second.header)
    if splits := changed.get("split"):
        raise UsageError(f"The runs share no chain: one is on the {splits[0]} split and the other on {splits[1]}.")
    tables: dict[str, tuple[Table, Table]] = {}
    for name in first.header.families:
        if name in second.header.families and (
            seeds := sorted({*first.ledger.seeds(name)} & {*second.ledger.seeds(name)})
        ):
            tables[name] = first.ledger.table(name, seeds), second.ledger.table(name, seeds)
    if not tables:
        raise UsageError("The runs share no chain: no family and seed is scored in both.")

    def row(shares: Weights) -> dict[str, Any]:
        found = {}
        for measure, bound in (("delta", 2), ("on", 1)):
            sides = [(w, _column(tables[n][0], measure), _column(tables[n][1], measure)) for n, w in shares.items()]
            gap = estimate([Stratum(share, other - one) for share, one, other in sides], (0, 0), bound)
            found[measure] = {
                "a": sum(share * one.mean() for share, one, _ in sides),
                "b": sum(share * other.mean() for share, _, other in sides),
                "difference": gap.mean,
                "ci": [float(gap.low), float(gap.high)],
                "within_noise": gap.low <= 0 <= gap.high,
            }
        return found

    shared = sum(len(one["score", "on"]) for one, _ in tables.values())
    warnings = [
        f"The environments differ: {name} is {quoted(one)} in A and {quoted(other)} in B."
        for name, (one, other) in changed.items()
        if not name.startswith(_NOT_THE_TASKS)
    ]
    if any(first.header.families[name].content != second.header.families[name].content for name in tables):
        warnings.append("The runs come from versions that generate other content, so a seed may not be the same task.")
    for side, run in (("A", first), ("B", second)):
        if spare := sum(len(run.ledger.seeds(name)) for name in run.header.families) - shared:
            warnings.append(f"{spare} of the pairs of {side} are not in the other run, and are left out.")
    overall, capabilities = weights(first.header.families, tables)
    figures = {
        "overall": row(overall),
        "capabilities": {name: row(shares) for name, shares in capabilities.items()},
        "families": {name: row({name: 1}) for name in tables},
    }
    agents = {"a": first.header.config.agent, "b": second.header.config.agent}
    return {"format": FORMAT, **agents, "pairs": shared, "warnings": warnings, **rounded(figures)}


def _column(table: Table, measure: str) -> Samples:
    return table["score", "on"] - table["score", "off"] * (measure == "delta")
