"""The figures of a run, as a few numbers for each family and seed, so that a long run holds no transcripts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from past_env.core.rng import Stream
from past_env.evaluation.metrics.lifelong_metrics import Moment, Pair
from past_env.evaluation.metrics.statistics import Samples, pass_hat
from past_env.storage.run_records import ARMS, Job, RunHeader, StoredChain

Key = tuple[str, ...]
Table = dict[Key, Samples]
"""A column for each figure, with a row for each seed. NaN marks a figure that does not apply."""

CELLS = {(True, True): "retained", (True, False): "acquired", (False, True): "lost", (False, False): "missed"}
"""By whether a probe passes with persistence on, and with it off."""
_MOST_WARNINGS = 5


class ChainFigures(NamedTuple):
    """What is kept of one chain. Over a seed's trials, `means` are averaged and `counts` are added."""

    means: dict[Key, float]
    counts: Counter[Key]
    passed: tuple[bool, ...]
    error: str
    warnings: frozenset[str]
    stream: tuple[Moment, ...] = ()

    @classmethod
    def of(cls, chain: StoredChain) -> Self:
        arm, everything = chain.arm, [*chain.sessions, *chain.reruns]
        found: list[tuple[Key, float | None]] = [(("evidence", name), x) for name, x in chain.evidence.items()]
        found.append((("home",), chain.home))
        found += [(("measure", name, arm), figure) for name, figure in chain.measures.items()]
        for session in chain.sessions:
            if session.is_probe:
                found += [(("score", arm), session.verdict.score), (("pass", arm), session.verdict.passed)]
                found += [(("steps", arm), len(session.steps)), (("tokens", arm), session.tokens)]
            elif arm == "on" and session.role in ("cold", "control"):
                found.append((("control", session.control or session.role), session.verdict.passed))
        for rerun in chain.reruns:
            if rerun.is_probe:
                figures = {"score": rerun.verdict.score, "pass": rerun.verdict.passed, "followed": rerun.followed}
                found += [(("rerun", rerun.intervention, name), figure) for name, figure in figures.items()]
        counts: Counter[Key] = Counter(("cause", arm, p.verdict.cause) for p in chain.probes if p.verdict.cause)
        for session in everything:
            counts.update({("used", "steps"): len(session.steps), ("errors",): int(bool(session.error))})
            counts.update({} if session.tokens is None else {("used", "tokens"): session.tokens})
        error = next((session.error for session in everything if session.error), "")
        warnings = frozenset(warning for session in everything for warning in session.warnings)
        passed = tuple([probe.verdict.passed for probe in chain.probes])
        stream = tuple([Moment.of(session) for session in chain.sessions if session.tags])
        return cls(_means(found), counts, passed, error, warnings, stream)


class Ledger:
    """A seed counts once all its chains are in, so one that was lost is unscored in both arms."""

    def __init__(self, header: RunHeader) -> None:
        self.header, self._config = header, header.config
        self._tables: dict[str, Table] = {name: {} for name in header.families}
        self._scored = {name: np.zeros(self._config.seeds, bool) for name in header.families}
        self._waiting: defaultdict[tuple[str, int], dict[Job, ChainFigures]] = defaultdict(dict)
        self.streams: dict[Job, list[Pair]] = {}
        """The sessions of each scored pair of lifelong streams, by the job of its on arm."""
        self.first_error: tuple[Job, str] | None = None
        self.warnings: list[str] = []
        """The first few of the agent's own, in alphabetical order."""
        self.done, self.total = 0, len(header.families) * self._config.seeds * self._config.trials * len(ARMS)

    def __contains__(self, job: Job) -> bool:
        return bool(self._scored[job.family][job.seed]) or job in self._waiting.get(job[:2], ())

    def missing(self) -> Iterator[Job]:
        """In a seeded order that interleaves the arms, so that a drifting endpoint favours neither."""
        chains = [(trial, arm) for trial in range(self._config.trials) for arm in ARMS]
        for seed in range(self._config.seeds):
            stream = Stream("order", self._config.split, seed)
            for family in stream.shuffled(self._config.families):
                jobs = [Job(family, seed, trial, arm) for trial, arm in stream.shuffled(chains)]
                yield from (job for job in jobs if job not in self)

    def add(self, job: Job, tally: ChainFigures) -> None:
        if job in self:
            return
        self.done += 1
        self.warnings = sorted({*self.warnings, *tally.warnings})[:_MOST_WARNINGS]
        if tally.error:
            self.first_error = min(self.first_error or (job, tally.error), (job, tally.error))
        (group := self._waiting[job[:2]])[job] = tally
        if len(group) == self._config.trials * len(ARMS):
            table, self._scored[job.family][job.seed] = self._tables[job.family], True
            for on in [one for one in group if one.arm == "on" and tally.stream]:
                self.streams[on] = list(map(Pair, group[on].stream, group[on._replace(arm="off")].stream))
            for key, figure in _merged(self._waiting.pop(job[:2])).items():
                if key not in table:
                    table[key] = np.full(self._config.seeds, np.nan)
                table[key][job.seed] = figure

    @property
    def unscored(self) -> int:
        return self._config.trials * sum(int((~scored).sum()) for scored in self._scored.values())

    def seeds(self, family: str) -> list[int]:
        """Those that are scored."""
        return [int(seed) for seed in np.flatnonzero(self._scored[family])]

    def table(self, family: str, seeds: list[int] | None = None) -> Table:
        rows = self.seeds(family) if seeds is None else seeds
        return {key: column[rows] for key, column in sorted(self._tables[family].items())}


def _merged(group: dict[Job, ChainFigures]) -> dict[Key, float]:
    on, off = ([tally for job, tally in sorted(group.items()) if job.arm == arm] for arm in ARMS)
    found = [item for tally in (*on, *off) for item in tally.means.items()]
    counts: Counter[Key] = Counter()
    for one, other in zip(on, off, strict=True):
        counts.update(("cell", CELLS[pair]) for pair in zip(one.passed, other.passed, strict=True))
        counts.update(one.counts)
        counts.update(other.counts)
    for arm, tallies in zip(ARMS, (on, off), strict=True):
        for trials in zip(*(tally.passed for tally in tallies), strict=True):
            found += [(("pass_k", arm, str(k)), pass_hat(k, sum(trials), len(on))) for k in range(1, len(on) + 1)]
    return {**_means(found), **counts}


def _means(found: Iterable[tuple[Key, float | None]]) -> dict[Key, float]:
    groups: defaultdict[Key, list[float]] = defaultdict(list)
    for key, figure in found:
        if figure is not None:
            groups[key].append(figure)
    return {key: fmean(figures) for key, figures in groups.items()}
