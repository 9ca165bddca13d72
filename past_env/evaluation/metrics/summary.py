"""From a run's figures to its summary. docs/summary.md defines each key."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import numpy as np

from past_env.evaluation.metrics.cost import cost_of
from past_env.evaluation.metrics.curves import Curves
from past_env.evaluation.metrics.lifelong_metrics import measures
from past_env.evaluation.metrics.mechanism.evidence import PARTS, parts
from past_env.evaluation.metrics.mechanism.interventions import INTERVENTIONS, READ_THE_STORE
from past_env.evaluation.metrics.run_figures import OUTCOMES, RunFigures, Table, success_rates
from past_env.evaluation.metrics.statistics import detectable, estimate
from past_env.evaluation.metrics.warnings import run_warnings
from past_env.evaluation.metrics.weights import Weights, by_capability, lift, strata, weights
from past_env.storage.run_records import ARMS, TOKEN_KINDS, TokenCounts

FORMAT = 1
"""The format of a summary and of a comparison. A run folder has its own."""

Row = dict[str, Any]


def summarize(figures: RunFigures, why_unscored: str = "") -> dict[str, Any]:
    """The summary of a run. `why_unscored` is the reason that some chains are missing, if that is known."""
    header, config = figures.header, figures.header.config
    tables = figures.tables()
    curves = Curves(figures, tables)
    rows = _Rows(figures, tables, curves)
    usage = rows.usage()
    summary: dict[str, Any] = {
        "format": FORMAT,
        "sessions": config.seeds * config.trials * sum(facts.sessions for facts in header.families.values()),
        "unscored": figures.unscored,
        "warnings": list(run_warnings(figures, tables, usage, why_unscored)),
        "overall": rows.row(tables),
        "capabilities": {name: rows.row(group) for name, group in by_capability(header.families, tables).items()},
        "families": {name: rows.row([name]) | {"chance": header.families[name].chance} for name in tables},
    }
    if config.interventions:
        summary["interventions"] = summary["overall"]["interventions"]
    summary["usage"] = usage
    if header.prices:
        summary["prices"] = header.prices.model_dump()
    if figures.streams:
        pairs = [pair for key in sorted(figures.streams) for pair in figures.streams[key]]
        summary["lifelong"] = measures(pairs, header.families["lifelong"].chance)
    if curves.families and figures.largest_home:
        summary["apprentice"] = curves.summary()
        summary["home"] = figures.largest_home.model_dump() | {"unbounded": figures.unbounded}
        if curves.has_ceiling:
            summary["ceiling"] = summary["overall"]["ceiling"] | {"curve": curves.reference_curve(curves.families)}
    return dict(rounded(summary))


def rounded(value: Any) -> Any:
    """Nested figures, each to six decimal places."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(float(value), 6) + 0.0 if isinstance(value, float) else value  # Adding zero turns -0.0 into 0.0.


class _Rows:
    """Makes the row of any group of a run's scored families."""

    def __init__(self, figures: RunFigures, tables: dict[str, Table], curves: Curves) -> None:
        self._header = figures.header
        self._unbounded = figures.unbounded
        self._curves = curves
        self._tables = tables
        self._means = {
            name: {figure: float(np.nanmean(column)) for figure, column in table.items()}
            for name, table in tables.items()
        }
        self._memory_in_home = self._families_with_memory_in_home()

    def row(self, families: Iterable[str]) -> Row:
        config = self._header.config
        shares = weights(self._header.families, families)
        store_shows_memory = self._memory_in_home.isdisjoint(shares)
        on, off = self._mean(shares, "score", "on"), self._mean(shares, "score", "off")
        gains = strata(self._header.families, {name: self._gains(name) for name in shares})
        delta = estimate(gains) if gains else None
        above_chance = lift(self._header.families, {name: success_rates(self._tables[name], "on") for name in shares})
        has_headroom = off is not None and off < 1 - 1e-9
        row: Row = {
            "lift": above_chance.mean if above_chance else None,
            "lift_ci": [above_chance.low, above_chance.high] if above_chance else None,
            "on": on,
            "off": off,
            "delta": delta.mean if delta else None,
            "ci": [delta.low, delta.high] if delta else [-1.0, 1.0],
            "pass_on": self._mean(shares, "pass", "on"),
            "pass_off": self._mean(shares, "pass", "off"),
            **self._mech(shares if store_shows_memory else {}),
            "headroom_share": delta.mean / (1 - (off or 0)) if delta and has_headroom else None,
            "detectable": detectable(gains) if gains else None,
            "pass_k": {
                arm: [self._mean(shares, "pass_k", arm, str(k)) for k in range(1, config.trials + 1)] for arm in ARMS
            },
            "probes": dict.fromkeys(OUTCOMES.values(), 0) | self._counts(shares, "outcome"),
            "steps": self._by_arm(shares, "steps"),
            "tokens": self._by_arm(shares, "tokens"),
            **({"cost": self._by_arm(shares, "cost")} if self._header.prices else {}),
            "causes": {arm: self._counts(shares, "cause", arm) for arm in ARMS},
            "controls": {name: self._mean(shares, "control", name) for name in sorted(self._names(shares, "control"))},
        }
        if (followed := self._mean(shares, "evidence", "planted_followed")) is not None:
            stored = self._mean(shares, "evidence", "planted_stored") if store_shows_memory else None
            row["planted"] = {"stored": stored, "followed": followed}
        if config.interventions:
            row["interventions"] = {
                name: self._intervention(shares if store_shows_memory or name not in READ_THE_STORE else {}, name, on)
                for name in INTERVENTIONS
            }
        if any(name in shares for name in self._curves.families):
            row |= {"cases": self._by_arm(shares, "cases"), "unbounded": self._unbounded}
            if self._curves.has_ceiling:
                row["ceiling"] = self._curves.ceiling(shares)
        if own_measures := self._names(shares, "measure"):
            row["measures"] = {name: self._by_arm(shares, "measure", name) for name in own_measures}
        return row

    def usage(self) -> Row:
        """What all the scored sessions have used."""
        used = self._counts(self._tables, "used")
        by_kind = {kind: used[kind] for kind in TOKEN_KINDS if kind in used}
        usage: Row = {"steps": used.get("steps", 0), "tokens": used.get("tokens"), **by_kind}
        if prices := self._header.prices:
            usage["cost"] = cost_of(TokenCounts(**by_kind), prices)
        return usage

    def _families_with_memory_in_home(self) -> set[str]:
        """The families in which the agent's memory, if it has one, is all in its home, where it cannot be read."""
        uses_home = any(means.get(("home",)) for means in self._means.values())
        writes_to_store = any(means.get(("evidence", "wrote")) for means in self._means.values())
        if writes_to_store or not uses_home:
            return set()
        return {name for name, means in self._means.items() if not means.get(("evidence", "came_back"))}

    def _gains(self, family: str) -> Any:
        return self._tables[family]["score", "on"] - self._tables[family]["score", "off"]

    def _mean(self, shares: Weights, *figure: str) -> float | None:
        return _weighted_mean(shares, {name: self._means[name].get(figure) for name in shares})

    def _by_arm(self, shares: Weights, *figure: str) -> Row:
        return {arm: self._mean(shares, *figure, arm) for arm in ARMS}

    def _names(self, families: Iterable[str], kind: str) -> list[str]:
        """The names of the controls, or of the measures, that any of these families has."""
        return list(dict.fromkeys(figure[1] for name in families for figure in self._means[name] if figure[0] == kind))

    def _counts(self, families: Iterable[str], *prefix: str) -> dict[str, int]:
        """The totals of the figures whose names start like this, the largest first."""
        totals: Counter[str] = Counter()
        for name in families:
            for figure, column in self._tables[name].items():
                if figure[:-1] == prefix:
                    totals[figure[-1]] += int(np.nansum(column))
        return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))

    def _intervention(self, shares: Weights, name: str, score_without: float | None) -> Row:
        row = {figure: self._mean(shares, "rerun", name, figure) for figure in ("pass", "followed", "score")}
        if self._curves.families:
            row["cases"] = self._mean(shares, "rerun", name, "cases")
        score = row["score"]
        return row | {"drop": None if score_without is None or score is None else score_without - score}

    def _mech(self, shares: Weights) -> Row:
        found = {}
        for name in shares:
            found[name] = parts({figure[1]: x for figure, x in self._means[name].items() if figure[0] == "evidence"})
        return {
            "mech": _weighted_mean(shares, {name: fmean(own.values()) for name, own in found.items() if own}),
            "mech_parts": {
                part: _weighted_mean(shares, {name: found[name].get(part) for name in shares}) for part in PARTS
            },
        }


def _weighted_mean(shares: Weights, figures: Mapping[str, float | None]) -> float | None:
    """The mean over the families that have the figure."""
    known = [(shares[name], figure) for name, figure in figures.items() if figure is not None]
    return sum(share * figure for share, figure in known) / sum(share for share, _ in known) if known else None
