"""Getting the chains of a run played, and played again after an outside failure."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from past_env.agents.protocol import Factory
from past_env.core.errors import Unavailable, UsageError, is_full_disk
from past_env.core.rng import Stream
from past_env.core.system.api_keys import concealed
from past_env.evaluation.execution.budget import Budget, Metered
from past_env.evaluation.execution.content import family_digest
from past_env.evaluation.execution.guard import Guarded
from past_env.evaluation.execution.isolation import Isolated
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.workers import Executor, Lost, Progress
from past_env.evaluation.metrics.run_figures import ChainFigures, RunFigures
from past_env.evaluation.runs.recording import record_chain
from past_env.storage.log import as_line
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import ARMS, ChainKey, RunHeader, StoredChain

_PAUSES = (0.0, 0.5, 2.0)
"""The seconds before each pass over the chains that are still missing."""
_MOST_LOSSES_IN_A_ROW = 20
"""A pass ends when this many chains in a row are lost."""


class _PlayedChain(NamedTuple):
    figures: ChainFigures | Lost
    line: bytes = b""
    """The chain as a line of the log, if the run has a folder."""
    unreported_tokens: int = 0
    """What another process has spent from its copy of the budget."""


class ChainWorker(NamedTuple):
    """All that a thread or a process needs to play any chain of a run."""

    load_factory: Callable[[], Factory]
    secrets: tuple[str, ...]
    header: RunHeader
    keywords: dict[str, Any]
    """The keywords of the environment as they were given. The header has them only as JSON."""
    plugins: Plugins
    budget: Budget
    in_other_process: bool
    has_folder: bool

    def play(self, key: ChainKey) -> _PlayedChain:
        spent_before = self.budget.spent
        chain = self._recorded(key)
        unreported = self.budget.spent - spent_before if self.in_other_process else 0
        if isinstance(chain, Lost):
            return _PlayedChain(chain, b"", unreported)
        line = as_line(chain) if self.has_folder else b""
        return _PlayedChain(ChainFigures.of(chain, self.header.prices), line, unreported)

    def _recorded(self, key: ChainKey) -> StoredChain | Lost:
        config, content = self.header.config, self.header.families[key.family].content
        self.plugins.load()
        if self.in_other_process and content and content != family_digest(key.family, config.split, self.keywords):
            raise UsageError("A worker generates other content than this machine. Install one past-env on all of them.")
        host: Factory
        if config.isolate:
            host = partial(Isolated, partial(self.plugins.before, self.load_factory), config.timeout)
        else:
            host = partial(Guarded, self.load_factory())
        make = partial(Metered, host, self.budget)
        try:
            chain = record_chain(make, key, {**self.keywords, "split": config.split}, config.interventions)
        except (Unavailable, OSError) as error:
            if isinstance(error, OSError) and not is_full_disk(error):
                raise
            return Lost(concealed(f"The agent was unavailable: {error}", self.secrets))
        for session in chain.all_sessions:
            session.error = concealed(session.error, self.secrets)
        return chain


def play_missing(
    figures: RunFigures, pool: Executor, worker: ChainWorker, run: RunFolder | None, progress: Progress | None
) -> str:
    """Play the chains that `figures` lacks, and add them to it and to the folder. Give why any is still missing."""
    lost: dict[ChainKey, str] = {}
    losses_in_a_row = 0

    def worth_starting(key: ChainKey) -> bool:
        return losses_in_a_row < _MOST_LOSSES_IN_A_ROW and not worker.budget.exhausted

    for pause in _PAUSES:
        time.sleep(pause)
        lost.clear()
        losses_in_a_row = 0
        missing = (key for key in _playing_order(figures.header) if key not in figures)
        for key, result in pool.run(worker.play, takewhile(worth_starting, missing)):
            played = _PlayedChain(result) if isinstance(result, Lost) else result
            worker.budget.spend(played.unreported_tokens)
            if isinstance(played.figures, Lost):
                lost[key] = played.figures.reason
                losses_in_a_row += 1
                continue
            losses_in_a_row = 0
            if run is not None:
                run.append(key, played.line)
            figures.add(key, played.figures)
            if progress:
                progress(figures.chain_count, figures.header.chain_count)
        if worker.budget.exhausted:
            return worker.budget.reason
        if not lost:
            return ""
    return lost[min(lost)]


def _playing_order(header: RunHeader) -> Iterator[ChainKey]:
    """Seed by seed, in a seeded order that interleaves the arms, so that a drifting endpoint favours neither."""
    config = header.config
    chains = [(trial, arm) for trial in range(config.trials) for arm in ARMS]
    for seed in config.seed_range:
        stream = Stream("order", config.split, seed)
        for family in stream.shuffled(config.families):
            for trial, arm in stream.shuffled(chains):
                yield ChainKey(family, seed, trial, arm)
