"""Running jobs in this process or in several."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from past_env.core.errors import UsageError
from past_env.envs.base import whole_number

Job = TypeVar("Job")
Done = TypeVar("Done")
Progress = Callable[[int, int], None]
"""Called with how many jobs are done, and how many there are."""


def require_work(seeds: int, workers: int) -> None:
    if min(whole_number("number of seeds", seeds), whole_number("number of workers", workers)) == 0:
        raise UsageError("There must be at least one seed and one worker.")


def results(work: Callable[[Job], Done], jobs: Iterable[Job], workers: int) -> Iterator[Done]:
    """In the order of the jobs."""
    if workers == 1:
        yield from map(work, jobs)
        return
    # A forked worker would inherit the threads and locks of whatever an agent has loaded.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _print_to_stderr) as pool:
        try:
            yield from pool.map(work, jobs)
        finally:
            pool.shutdown(cancel_futures=True)


def _print_to_stderr() -> None:
    """What an agent prints in a worker must not end up in a summary on standard output."""
    sys.stdout = sys.stderr
