"""The figures of a run, as a few numbers for each family and seed, so that a long run holds no transcripts."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import nan
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from past_env.evaluation.metrics.cost import cost_of
from past_env.evaluation.metrics.lifelong_metrics import SessionFigures, SessionPair
from past_env.evaluation.metrics.statistics import Samples, pass_hat
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import ARMS, TOKEN_KINDS, ChainKey, HomeSize, Prices, RunHeader, StoredChain

Figure = tuple[str, ...]
"""The name of a figure, such as `("score", "on")`."""
Table = dict[Figure, Samples]
"""A column for each figure, with a row for each seed. NaN marks a figure that does not apply."""

OUTCOMES = {(True, True): "retained", (True, False): "acquired", (False, True): "lost", (False, False): "missed"}
"""A probe's outcome, by whether it passes with persistence on and with it off."""


def success_rates(table: Table, arm: str) -> Samples:
    """What is set against chance: the share of cases in the apprentice suite, and elsewhere that of probes passed."""
    return table.get(("cases", arm), table["pass", arm])


class ChainFigures(NamedTuple):
    """What is kept of one chain."""

    means: dict[Figure, float]
    """The figures that are averaged over a seed's trials."""
    counts: Counter[Figure]
    """The figures that are added up."""
    passed: tuple[bool, ...]
    """Whether each probe passed."""
    error: str
    """How the agent first broke down, if it did."""
    warnings: tuple[Counter[str], ...]
    """For each session in which the agent gave warnings, how often it gave each."""
    stream: tuple[SessionFigures, ...]
    """Each session, if the chain is a lifelong stream."""
    home_size: HomeSize | None

    @classmethod
    def of(cls, chain: StoredChain, prices: Prices | None) -> Self:
        sessions = chain.all_sessions
        return cls(
            means=_means(_averaged_figures(chain, prices)),
            counts=_counted_figures(chain),
            passed=tuple([probe.verdict.passed for probe in chain.probes]),
            error=next((session.error for session in sessions if session.error), ""),
            warnings=tuple([Counter(session.warnings) for session in sessions if session.warnings]),
            stream=tuple(map(SessionFigures.of, chain.sessions)) if chain.family == "lifelong" else (),
            home_size=chain.home_size,
        )


class RunFigures:
    """The figures of the chains so far. A seed is scored once all its chains are in: in both arms, or in neither."""

    def __init__(self, header: RunHeader) -> None:
        self.header = header
        self.chain_count = 0
        self.streams: dict[ChainKey, list[SessionPair]] = {}
        """The sessions of each scored pair of lifelong streams, by the key of its on arm."""
        self.ceiling: dict[tuple[str, int], tuple[float, ...]] = {}
        """`reference`'s share of the cases in each session, by family and seed, where it has played."""
        self.largest_home: HomeSize | None = None
        """In the apprentice suite, the largest home, and if any has outgrown its store then the largest of those."""
        self.first_error: tuple[ChainKey, str] | None = None
        self.warning_counts: Counter[str] = Counter()
        """How often the agent gave each of its warnings."""
        self.warned_sessions: Counter[str] = Counter()
        """In how many sessions it gave each."""
        self._scored = {name: _SeedRows() for name in header.families}
        self._waiting: defaultdict[tuple[str, int], dict[ChainKey, ChainFigures]] = defaultdict(dict)

    @classmethod
    def read(cls, run: RunFolder) -> Self:
        figures = cls(run.header)
        for chain in run.scan():
            figures.add(chain.key, ChainFigures.of(chain, run.header.prices))
        figures.ceiling = run.ceiling()
        return figures

    def __contains__(self, key: ChainKey) -> bool:
        return key.seed in self._scored[key.family].rows or key in self._waiting.get((key.family, key.seed), ())

    def add(self, key: ChainKey, chain: ChainFigures) -> None:
        if key in self:
            return
        self.chain_count += 1
        for warnings in chain.warnings:
            self.warning_counts.update(warnings)
            self.warned_sessions.update(warnings.keys())
        if chain.error and (self.first_error is None or key < self.first_error[0]):
            self.first_error = key, chain.error
        if chain.home_size:
            homes = (chain.home_size, self.largest_home or chain.home_size)
            self.largest_home = max(homes, key=lambda home: (home.unbounded, home.bytes, -home.room))
        group = self._waiting[key.family, key.seed]
        group[key] = chain
        if len(group) == self.header.config.trials * len(ARMS):
            del self._waiting[key.family, key.seed]
            self._scored[key.family].add(key.seed, _figures_of_seed(group))
            for on, figures in group.items():
                if on.arm == "on" and figures.stream:
                    self.streams[on] = list(map(SessionPair, figures.stream, group[on._replace(arm="off")].stream))

    @property
    def unscored(self) -> int:
        """How many pairs of chains are not scored."""
        config = self.header.config
        return config.trials * sum(config.seeds - len(scored.rows) for scored in self._scored.values())

    @property
    def unbounded(self) -> bool:
        """Whether the agent has kept more in its home than the store has room for."""
        return self.largest_home is not None and self.largest_home.unbounded

    def seeds(self, family: str) -> list[int]:
        """The family's scored seeds, in order."""
        return sorted(self._scored[family].rows)

    def tables(self) -> dict[str, Table]:
        """The figures of each family that has a scored seed."""
        return {name: self.table(name) for name in self.header.families if self.seeds(name)}

    def table(self, family: str, seeds: list[int] | None = None) -> Table:
        """The figures of these seeds, or of all that are scored."""
        return self._scored[family].table(self.seeds(family) if seeds is None else seeds)


class _SeedRows:
    """One family's figures, in columns that grow by a row for each scored seed."""

    def __init__(self) -> None:
        self.rows: dict[int, int] = {}
        self._columns: dict[Figure, array[float]] = {}

    def add(self, seed: int, figures: dict[Figure, float]) -> None:
        for name in figures.keys() - self._columns.keys():
            self._columns[name] = array("d", [nan] * len(self.rows))
        for name, column in self._columns.items():
            column.append(figures.get(name, nan))
        self.rows[seed] = len(self.rows)

    def table(self, seeds: list[int]) -> Table:
        rows = [self.rows[seed] for seed in seeds]
        return {name: np.array(self._columns[name])[rows] for name in sorted(self._columns)}


def _averaged_figures(chain: StoredChain, prices: Prices | None) -> Iterator[tuple[Figure, float | None]]:
    arm = chain.arm
    yield ("home",), chain.home
    for name, figure in chain.evidence.items():
        yield ("evidence", name), figure
    for name, figure in chain.measures.items():
        yield ("measure", name, arm), figure
    for session in chain.sessions:
        if session.is_probe:
            yield ("score", arm), session.verdict.score
            yield ("pass", arm), session.verdict.passed
            yield ("steps", arm), len(session.steps)
            yield ("tokens", arm), session.tokens
            if prices:
                yield ("cost", arm), cost_of(session, prices)
        elif arm == "on" and session.role in ("cold", "control"):
            verdict = session.verdict
            yield ("control", session.control or session.role), verdict.reward if chain.has_cases else verdict.passed
    for rerun in chain.reruns:
        if rerun.is_probe:
            yield ("rerun", rerun.intervention, "score"), rerun.verdict.score
            yield ("rerun", rerun.intervention, "pass"), rerun.verdict.passed
            yield ("rerun", rerun.intervention, "followed"), rerun.followed
    if chain.has_cases:
        yield from _shares_of_cases(chain)


def _shares_of_cases(chain: StoredChain) -> Iterator[tuple[Figure, float]]:
    for session in chain.sessions:
        if session.role != "control":
            yield ("curve", chain.arm, str(session.index)), session.verdict.reward
        if session.is_probe:
            yield ("cases", chain.arm), session.verdict.reward
        if session.tags.get("drifted"):
            yield ("drift", str(session.index)), 1
    for rerun in chain.reruns:
        if rerun.is_probe:
            yield ("rerun", rerun.intervention, "cases"), rerun.verdict.reward


def _counted_figures(chain: StoredChain) -> Counter[Figure]:
    causes = [probe.verdict.cause for probe in chain.probes if probe.verdict.cause]
    counts: Counter[Figure] = Counter(("cause", chain.arm, cause) for cause in causes)
    counts["errors",] = len([session for session in chain.all_sessions if session.error])
    for session in chain.all_sessions:
        counts["used", "steps"] += len(session.steps)
        for kind in ("tokens", *TOKEN_KINDS):
            if (tokens := getattr(session, kind)) is not None:
                counts["used", kind] += tokens
    return counts


def _figures_of_seed(group: dict[ChainKey, ChainFigures]) -> dict[Figure, float]:
    """One row, from both arms of all the trials of a seed."""
    on, off = ([group[key] for key in sorted(group) if key.arm == arm] for arm in ARMS)
    averaged = [item for chain in (*on, *off) for item in chain.means.items()]
    counts: Counter[Figure] = Counter()
    for one, other in zip(on, off, strict=True):
        counts.update(("outcome", OUTCOMES[pair]) for pair in zip(one.passed, other.passed, strict=True))
        counts.update(one.counts)
        counts.update(other.counts)
    trials = len(on)
    for arm, chains in zip(ARMS, (on, off), strict=True):
        for passed in zip(*(chain.passed for chain in chains), strict=True):
            passes = passed.count(True)
            averaged += [(("pass_k", arm, str(k)), pass_hat(k, passes, trials)) for k in range(1, trials + 1)]
    return {**_means(averaged), **counts}


def _means(figures: Iterable[tuple[Figure, float | None]]) -> dict[Figure, float]:
    groups: defaultdict[Figure, list[float]] = defaultdict(list)
    for name, figure in figures:
        if figure is not None:
            groups[name].append(figure)
    return {name: fmean(group) for name, group in groups.items()}
