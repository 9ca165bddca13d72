"""The figures of the apprentice suite: shares of cases, learning curves, and the share of `reference`'s gain."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import numpy as np

from past_env.evaluation.metrics.run_figures import RunFigures, Table
from past_env.evaluation.metrics.statistics import estimate
from past_env.evaluation.metrics.weights import chances, strata
from past_env.storage.run_records import ARMS

_LEAST_GAIN = 0.05
"""Where `reference` gains less than this over chance, a share of its gain would be noise."""

Row = dict[str, Any]


class Curves:
    """The scored apprentice families of a run. Families count equally."""

    def __init__(self, figures: RunFigures, tables: Mapping[str, Table]) -> None:
        self._figures = figures
        self._facts = figures.header.families
        self._tables = {name: table for name, table in tables.items() if ("cases", "on") in table}

    @property
    def families(self) -> list[str]:
        return list(self._tables)

    @property
    def has_ceiling(self) -> bool:
        """Whether `reference` has played every scored chain."""
        played = self._figures.ceiling
        return all((name, seed) in played for name in self._tables for seed in self._figures.seeds(name))

    def summary(self) -> Row:
        """The summary's key `apprentice`."""
        return {
            **self._shares(self.families),
            "curve": {arm: _mean_curve(self._curve(name, arm) for name in self._tables) for arm in ARMS},
            "families": {name: self._shares([name]) for name in self._tables},
        }

    def ceiling(self, families: Iterable[str]) -> Row:
        """`reference`'s share of the probes' cases, and the agent's gain over chance as a share of `reference`'s."""
        best = {name: self._references(name)[:, 1:].mean(axis=1) for name in families if name in self._tables}
        row: Row = {"reference": fmean(shares.mean() for shares in best.values()), "share": None, "share_ci": None}
        if not (chance := chances(self._facts, best)):
            return row
        gains = {name: self._tables[name]["cases", "on"] - chance[name] for name in best}
        best_gains = {name: best[name] - chance[name] for name in best}
        whole = fmean(gain.mean() for gain in best_gains.values())
        if whole < _LEAST_GAIN:
            return row
        share = fmean(gain.mean() for gain in gains.values()) / whole
        # The error of a ratio is that of these residuals, divided by its denominator.
        residuals = {name: gains[name] - share * best_gains[name] for name in best}
        error = estimate(strata(self._facts, residuals), usual=(0, 0))
        return row | {"share": share, "share_ci": [share + error.low / whole, share + error.high / whole]}

    def reference_curve(self, families: Iterable[str]) -> list[float]:
        return _mean_curve(self._references(name).mean(axis=0).tolist() for name in families)

    def chart(self, family: str) -> Row:
        """What the report draws: each curve by its name, and in how many chains the policy drifts at each session."""
        curves = {arm: self._curve(family, arm) for arm in ARMS}
        table = self._tables[family]
        return {
            "curves": {**curves, **({"reference": self.reference_curve([family])} if self.has_ceiling else {})},
            "chance": self._facts[family].chance,
            "drifts": {int(name[1]): int(np.nansum(column)) for name, column in table.items() if name[0] == "drift"},
        }

    def _shares(self, families: list[str]) -> Row:
        shares: Row = {arm: fmean(self._tables[name]["cases", arm].mean() for name in families) for arm in ARMS}
        chance = chances(self._facts, families)
        return {**shares, "chance": fmean(chance.values()) if chance else None}

    def _curve(self, family: str, arm: str) -> list[float]:
        columns = {int(name[2]): column for name, column in self._tables[family].items() if name[:2] == ("curve", arm)}
        return [float(columns[session].mean()) for session in sorted(columns)]

    def _references(self, family: str) -> Any:
        """`reference`'s share of cases, with a row for each scored seed and a column for each session."""
        return np.array([self._figures.ceiling[family, seed] for seed in self._figures.seeds(family)])


def _mean_curve(curves: Iterable[list[float]]) -> list[float]:
    return [fmean(shares) for shares in zip(*curves, strict=True)]
