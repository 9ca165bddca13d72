"""Getting the chains of a run played, and played again after an outside failure."""

import time
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from past_env.agents.protocol import Factory
from past_env.core.api_keys import concealed
from past_env.core.errors import Unavailable, UsageError, is_full_disk
from past_env.evaluation.execution.budget import Budget, Metered
from past_env.evaluation.execution.content import family_digest
from past_env.evaluation.execution.guard import Guarded
from past_env.evaluation.execution.isolation import Isolated
from past_env.evaluation.execution.plugins import Plugins
from past_env.evaluation.execution.recording import record
from past_env.evaluation.execution.workers import Executor, Lost, Progress
from past_env.evaluation.metrics.ledger import ChainFigures, Ledger
from past_env.storage.run_folder import Writer, as_line
from past_env.storage.run_records import Job, RunHeader

_PAUSES = (0.0, 0.5, 2.0)
"""The seconds before each pass over the chains that are still missing."""
_HOPELESS = 20
"""A pass ends when this many chains in a row are lost."""


class _Result(NamedTuple):
    tally: ChainFigures | Lost
    line: bytes
    spent: int
    """The tokens that the run's own budget has not yet heard of."""


class Work(NamedTuple):
    """What a worker needs to play any chain of a run."""

    load: Callable[[], Factory]
    secrets: tuple[str, ...]
    header: RunHeader
    keywords: dict[str, Any]
    plugins: Plugins
    budget: Budget
    remote: bool
    keep: bool

    def play(self, job: Job) -> _Result:
        before = self.budget.spent
        tally, line = self._played(job)
        return _Result(tally, line, (self.budget.spent - before) * self.remote)

    def _played(self, job: Job) -> tuple[ChainFigures | Lost, bytes]:
        config, content = self.header.config, self.header.families[job.family].content
        self.plugins.load()
        if self.remote and content and content != family_digest(job.family, config.split, self.keywords):
            raise UsageError("A worker generates other content than this machine. Install one past-env on all of them.")
        load = partial(self.plugins.before, self.load)
        hosted = partial(Isolated, load, config.timeout) if config.isolate else partial(Guarded, self.load())
        try:
            make = partial(Metered, hosted, self.budget)
            chain = record(make, job, {**self.keywords, "split": config.split}, config.interventions)
        except (Unavailable, OSError) as error:
            if isinstance(error, OSError) and not is_full_disk(error):
                raise
            return Lost(concealed(f"The agent was unavailable: {error}", self.secrets)), b""
        for session in (*chain.sessions, *chain.reruns):
            session.error = concealed(session.error, self.secrets)
        return ChainFigures.of(chain), as_line(chain) if self.keep else b""


def fill(ledger: Ledger, pool: Executor, work: Work, writer: Writer | None, progress: Progress | None) -> str:
    """Play what is missing. Gives why a chain was lost for good, if any was."""
    lost: dict[Job, str] = {}
    in_a_row = 0

    def worth_starting(job: Job) -> bool:
        return in_a_row < _HOPELESS and not work.budget.exhausted

    for pause in _PAUSES:
        time.sleep(pause)
        lost, in_a_row = {}, 0
        for job, result in pool.run(work.play, takewhile(worth_starting, ledger.missing())):
            tally, line, spent = _Result(result, b"", 0) if isinstance(result, Lost) else result
            work.budget.spend(spent)
            if isinstance(tally, Lost):
                lost[job], in_a_row = tally.reason, in_a_row + 1
                continue
            if writer:
                writer.append(job, line)
            ledger.add(job, tally)
            in_a_row = 0
            if progress:
                progress(ledger.done, ledger.total)
        if work.budget.exhausted or not lost:
            return work.budget.reason * work.budget.exhausted
    return lost[min(lost)]
