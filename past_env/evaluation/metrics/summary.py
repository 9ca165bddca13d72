"""From a run's figures to its summary."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import numpy as np

from past_env.evaluation.metrics.ledger import CELLS, Key, Ledger, Table
from past_env.evaluation.metrics.lifelong_metrics import measures
from past_env.evaluation.metrics.mechanism.evidence import PARTS, parts
from past_env.evaluation.metrics.mechanism.interventions import INTERVENTIONS, READ_THE_STORE
from past_env.evaluation.metrics.statistics import Stratum, detectable, estimate
from past_env.evaluation.metrics.warnings import cautions
from past_env.storage.run_records import ARMS, FamilyFacts, RunHeader

FORMAT = 1
"""Of the summary and of a comparison. A run folder has its own."""

Weights = dict[str, float]
"""Each family's share of a row."""
Row = dict[str, Any]


def summarize(ledger: Ledger, lost: str = "") -> dict[str, Any]:
    """`lost` is why some chains are missing, if that is known."""
    header, config = ledger.header, ledger.header.config
    rows = _Rows(header, {name: ledger.table(name) for name in header.families if ledger.seeds(name)})
    overall, capabilities = weights(header.families, rows.tables)
    used = rows.counts(overall, "used")
    figures = {
        "overall": (total := rows.row(overall)),
        "capabilities": {name: rows.row(shares) for name, shares in capabilities.items()},
        "families": {name: rows.row({name: 1}) | {"chance": header.families[name].chance} for name in rows.tables},
        **({"interventions": total["interventions"]} if config.interventions else {}),
        "usage": {"steps": used.get("steps", 0), "tokens": used.get("tokens")},
    }
    if ledger.streams:
        figures["lifelong"] = measures([pair for job in sorted(ledger.streams) for pair in ledger.streams[job]])
    errors = sum(int(table["errors",].sum()) for table in rows.tables.values())
    counts = {
        "format": FORMAT,
        "sessions": config.seeds * config.trials * sum(facts.sessions for facts in header.families.values()),
        "unscored": ledger.unscored,
        "warnings": list(cautions(ledger, rows.tables, errors, lost)),
    }
    return {**counts, **rounded(figures)}


def weights(facts: Mapping[str, FamilyFacts], families: Iterable[str]) -> tuple[Weights, dict[str, Weights]]:
    """Overall, and for each capability. Families count equally within a capability, and capabilities equally."""
    groups: dict[str, list[str]] = {}
    for name in families:
        groups.setdefault(facts[name].capability, []).append(name)
    shares = {capability: dict.fromkeys(names, 1 / len(names)) for capability, names in groups.items()}
    return {name: share / len(shares) for group in shares.values() for name, share in group.items()}, shares


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(float(value), 6) + 0.0 if isinstance(value, float) else value  # Adding zero turns -0.0 into 0.0.


class _Rows:
    def __init__(self, header: RunHeader, tables: dict[str, Table]) -> None:
        self._config, self.tables = header.config, tables
        self._means = {name: _column_means(table) for name, table in tables.items()}
        at_home, wrote = (any(m.get(key) for m in self._means.values()) for key in (("home",), ("evidence", "wrote")))
        self._unseen = {
            n for n, m in self._means.items() if at_home and not (wrote or m.get(("evidence", "came_back")))
        }
        """The families in which the agent's memory, if it has one, is all in its home."""

    def row(self, shares: Weights) -> Row:
        def mean(*key: str) -> float | None:
            return _weighted(shares, {name: self._means[name].get(key) for name in shares})

        on, off = mean("score", "on"), mean("score", "off")
        gains = [Stratum(w, self.tables[n]["score", "on"] - self.tables[n]["score", "off"]) for n, w in shares.items()]
        gain, readable = estimate(gains) if gains else None, self._unseen.isdisjoint(shares)
        controls = dict.fromkeys(key[1] for name in shares for key in self._means[name] if key[0] == "control")
        row: Row = {
            "on": on,
            "off": off,
            "delta": gain and gain.mean,
            "ci": [gain.low, gain.high] if gain else [-1.0, 1.0],
            "pass_on": mean("pass", "on"),
            "pass_off": mean("pass", "off"),
            **self._mech(shares if readable else {}),
            "headroom_share": gain.mean / (1 - off) if gain and off is not None and off < 1 - 1e-9 else None,
            "detectable": detectable(gains) if gains else None,
            "pass_k": {arm: [mean("pass_k", arm, str(k + 1)) for k in range(self._config.trials)] for arm in ARMS},
            "probes": dict.fromkeys(CELLS.values(), 0) | self.counts(shares, "cell"),
            "steps": {arm: mean("steps", arm) for arm in ARMS},
            "tokens": {arm: mean("tokens", arm) for arm in ARMS},
            "causes": {arm: self.counts(shares, "cause", arm) for arm in ARMS},
            "controls": {name: mean("control", name) for name in sorted(controls)},
        }
        for name in INTERVENTIONS if self._config.interventions else ():
            applies = readable or name not in READ_THE_STORE
            found = {
                figure: mean("rerun", name, figure) if applies else None for figure in ("pass", "followed", "score")
            }
            drop = None if on is None or found["score"] is None else on - found["score"]
            row.setdefault("interventions", {})[name] = found | {"drop": drop}
        for name in dict.fromkeys(key[1] for n in shares for key in self._means[n] if key[0] == "measure"):
            row.setdefault("measures", {})[name] = {arm: mean("measure", name, arm) for arm in ARMS}
        return row

    def counts(self, families: Iterable[str], *prefix: str) -> dict[str, int]:
        """The largest first."""
        total: Counter[str] = Counter()
        for table in map(self.tables.__getitem__, families):
            total.update({key[-1]: int(np.nansum(column)) for key, column in table.items() if key[:-1] == prefix})
        return dict(sorted(total.items(), key=lambda item: (-item[1], item[0])))

    def _mech(self, shares: Weights) -> Row:
        found = {n: parts({key[1]: x for key, x in self._means[n].items() if key[0] == "evidence"}) for n in shares}
        return {
            "mech": _weighted(shares, {name: fmean(figures.values()) for name, figures in found.items() if figures}),
            "mech_parts": {part: _weighted(shares, {n: found[n].get(part) for n in shares}) for part in PARTS},
        }


def _column_means(table: Table) -> dict[Key, float]:
    return {key: float(np.nanmean(column)) for key, column in table.items()}


def _weighted(shares: Weights, figures: Mapping[str, float | None]) -> float | None:
    """Over the families that have the figure."""
    known = [(shares[name], figure) for name, figure in figures.items() if figure is not None]
    return sum(share * figure for share, figure in known) / sum(share for share, _ in known) if known else None
