"""Running jobs in this thread, in several, in other processes or on a Dask cluster, behind one interface."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import islice
from threading import Thread
from typing import Any, NamedTuple, Protocol, TypeVar

from past_env.core.errors import UsageError
from past_env.envs.base import whole_number

Job = TypeVar("Job")
Done = TypeVar("Done")
Progress = Callable[[int, int], None]
"""Called with how many jobs are done, and how many there are."""
UNGUARDED = 'In a script, put the call under `if __name__ == "__main__":`.'


class Lost(NamedTuple):
    """In place of a result, after a failure that was not the job's own."""

    reason: str


class Executor(Protocol):
    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        """Each job with its result, as they finish. Jobs are taken only as there is room for them."""

    def close(self) -> None: ...


def executor(workers: int = 1, scheduler: str | None = None, concurrency: int = 1) -> Executor:
    many, threads = require_some("workers", workers) > 1, require_some("threads", concurrency) > 1
    if many + threads + (scheduler is not None) > 1:
        raise UsageError("Give only one of workers, concurrency and a scheduler.")
    if scheduler is not None:
        from past_env.evaluation.execution.cluster import Cluster

        return Cluster(scheduler)
    return Processes(workers) if many else Threads(concurrency) if threads else Here()


def require_some(what: str, count: object) -> int:
    if not (whole := whole_number(f"number of {what}", count)):
        raise UsageError(f"There must be at least one {what[:-1]}.")
    return whole


class Here:
    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        return ((job, work(job)) for job in jobs)

    def close(self) -> None:
        pass


class Threads:
    """For agents that mostly wait for a server."""

    def __init__(self, count: int) -> None:
        self._count, self._pool = count, ThreadPoolExecutor(count)

    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        waiting = iter(jobs)
        running = {self._pool.submit(work, job): job for job in islice(waiting, self._count)}
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            yield running.pop(future), future.result()
            running |= {self._pool.submit(work, job): job for job in islice(waiting, 1)}

    def close(self) -> None:
        self._pool.shutdown(wait=False)


class Processes:
    """Each worker is a pool of its own, so that one that dies takes no other's job with it."""

    def __init__(self, count: int) -> None:
        self._count, self._has_worked = count, False
        self._pools: list[ProcessPoolExecutor] = []
        self._running: dict[Future[Any], tuple[Any, ProcessPoolExecutor]] = {}

    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        waiting = iter(jobs)
        self._start(work, islice(waiting, self._count))
        while self._running:
            future = wait(self._running, return_when=FIRST_COMPLETED).done.pop()
            job, pool = self._running.pop(future)
            self._pools.append(pool)
            try:
                result, self._has_worked = future.result(), True
            except BrokenProcessPool:
                result = Lost("A worker process died." if self._has_worked else f"A worker process died. {UNGUARDED}")
            self._start(work, islice(waiting, 1))
            yield job, result

    def close(self) -> None:
        for _, pool in self._running.values():
            for process in pool._processes.values():  # A chain with a model can take minutes to end by itself.
                process.terminate()
            self._pools.append(pool)
        while self._pools:
            self._pools.pop().shutdown()

    def _start(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> None:
        for job in jobs:
            pool = self._pools.pop() if self._pools else _pool()
            try:
                future = pool.submit(work, job)
            except BrokenProcessPool:
                future = (pool := _pool()).submit(work, job)
            self._running[future] = (job, pool)


def _pool() -> ProcessPoolExecutor:
    """A forked worker would inherit the threads and locks of whatever an agent has loaded."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), become_worker)


def become_worker() -> None:
    """Keep an agent's printing out of the summary, leave Ctrl-C to the parent, and do not outlive it."""
    with suppress(OSError):
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, lambda *_: None)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
