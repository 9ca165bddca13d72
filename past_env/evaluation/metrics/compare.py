"""The difference between two runs, on the chains that they share."""

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Any

from past_env.core.errors import UsageError, quoted
from past_env.evaluation.metrics.run_figures import RunFigures, Table, success_rates
from past_env.evaluation.metrics.statistics import Samples, estimate
from past_env.evaluation.metrics.summary import FORMAT, rounded
from past_env.evaluation.metrics.warnings import unbounded_warning
from past_env.evaluation.metrics.weights import by_capability, chances, strata
from past_env.storage.folders import differences
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import ChainKey

_MAY_DIFFER = ("agent", "families", "seeds", "first_seed", "trials", "interventions", "isolate", "timeout")
"""How the names of the settings start that leave a chain's tasks the same."""
_LARGEST_DIFFERENCE = {"lift": 1, "delta": 2, "on": 1}


def compare(a: str | PathLike[str], b: str | PathLike[str]) -> dict[str, Any]:
    """How far run B is from run A, paired by family and seed.

    The result has the rows `overall`, `capabilities` and `families`. Each row has `lift`, `delta` and `on`, and each
    of those has `a`, `b`, their `difference`, its 95% interval `ci`, and whether it is `within_noise`. `lift` is None
    where no family has a chance. In the apprentice suite, `unbounded` says of `a` and of `b` whether its home outgrew
    the store.

    Args:
        a: A folder that `bench` has written.
        b: Another, on the same split.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as runs:
        ...     for agent in ("idle", "reference"):
        ...         summary = past_env.bench(agent, family="preference", seeds=2, out=f"{runs}/{agent}")
        ...     past_env.compare(f"{runs}/idle", f"{runs}/reference")["overall"]["lift"]["difference"]
        1.0
    """
    pair = _RunPair(RunFolder(a), RunFolder(b))
    first, second = pair.runs
    families = list(pair.seeds)
    comparison = {
        "format": FORMAT,
        "a": first.header.config.agent,
        "b": second.header.config.agent,
        "pairs": pair.count,
        "warnings": list(pair.warnings()),
        "overall": pair.row(families),
        "capabilities": {name: pair.row(group) for name, group in by_capability(pair.facts, families).items()},
        "families": {name: pair.row([name]) for name in families},
    }
    if any(run.largest_home for run in pair.figures):
        comparison["unbounded"] = {side: run.unbounded for side, run in zip("ab", pair.figures, strict=True)}
    return dict(rounded(comparison))


class _RunPair:
    """Two runs, cut down to the seeds that both have scored."""

    def __init__(self, first: RunFolder, second: RunFolder) -> None:
        self.runs = first, second
        self.facts = first.header.families
        self._changed = differences(first.header.config.settings(), second.header.config.settings())
        if splits := self._changed.get("split"):
            raise UsageError(f"The runs share no chain: one is on the {splits[0]} split and the other on {splits[1]}.")
        self.figures = one, other = RunFigures.read(first), RunFigures.read(second)
        in_both = [name for name in self.facts if name in second.header.families]
        shared = {name: sorted({*one.seeds(name)} & {*other.seeds(name)}) for name in in_both}
        self.seeds = {name: seeds for name, seeds in shared.items() if seeds}
        if not self.seeds:
            raise UsageError("The runs share no chain: no family and seed is scored in both.")
        self.count = sum(map(len, self.seeds.values()))
        self._tables = [{name: run.table(name, seeds) for name, seeds in self.seeds.items()} for run in self.figures]

    def row(self, families: Iterable[str]) -> dict[str, Any]:
        with_chance = chances(self.facts, families)
        return {
            "lift": self._difference("lift", with_chance) if with_chance else None,
            "delta": self._difference("delta", families),
            "on": self._difference("on", families),
        }

    def warnings(self) -> Iterator[str]:
        first, second = (run.header for run in self.runs)
        settings = {name: both for name, both in self._changed.items() if not name.startswith(_MAY_DIFFER)}
        for name, (one, other) in settings.items():
            yield f"The environments differ: {name} is {quoted(one)} in A and {quoted(other)} in B."
        if not settings and not all(map(self._has_same_content, self.seeds)):
            yield "The runs come from versions that generate other content, so a seed may not be the same task."
        if first.grader != second.grader:
            older = "A" if first.grader < second.grader else "B"
            yield f"An older grader scored {older}. Run its bench command again to have its stored actions graded anew."
        for side, run in zip("AB", self.figures, strict=True):
            if run.largest_home and run.unbounded:
                yield unbounded_warning(run.largest_home, side)
            if spare := sum(len(run.seeds(name)) for name in run.header.families) - self.count:
                yield f"{spare} of the pairs of {side} are not in the other run, and are left out."

    def _difference(self, measure: str, families: Iterable[str]) -> dict[str, Any]:
        a, b = ({name: self._samples(measure, name, tables[name]) for name in families} for tables in self._tables)
        gaps = strata(self.facts, {name: b[name] - a[name] for name in families})
        gap = estimate(gaps, usual=(0, 0), bound=_LARGEST_DIFFERENCE[measure])
        return {
            "a": sum(weight * samples.mean() for weight, samples in strata(self.facts, a)),
            "b": sum(weight * samples.mean() for weight, samples in strata(self.facts, b)),
            "difference": gap.mean,
            "ci": [float(gap.low), float(gap.high)],
            "within_noise": gap.low <= 0 <= gap.high,
        }

    def _samples(self, measure: str, family: str, table: Table) -> Samples:
        if measure == "lift":  # Both runs are set against A's chance, so the difference is that of their pass rates.
            return success_rates(table, "on") - (self.facts[family].chance or 0)
        if measure == "delta":
            return table["score", "on"] - table["score", "off"]
        return table["score", "on"]

    def _has_same_content(self, family: str) -> bool:
        first, second = (run.header for run in self.runs)
        if first.families[family].content == second.families[family].content:
            return True
        if first.versions == second.versions:
            return False
        # Two versions may hash the same content differently, so compare what the agents were asked.
        key = ChainKey(family, self.seeds[family][0], 0, "off")
        one, other = ([session.opening for session in run.chain(key).sessions] for run in self.runs)
        return one == other
