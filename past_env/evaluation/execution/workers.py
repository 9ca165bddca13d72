"""Running jobs in this thread, in several, in other processes or on a Dask cluster, behind one interface."""

import ctypes
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import chain, islice
from threading import Thread
from typing import Any, NamedTuple, Protocol, TypeVar

from past_env.core.errors import UsageError, quoted
from past_env.envs.base import whole_number

Job = TypeVar("Job")
Done = TypeVar("Done")
Progress = Callable[[int, int], None]
"""Called with how many jobs are done, and how many there are."""
MOST_WORKERS = 4096
_CONNECTING = 10
"""The seconds that a Dask scheduler has to answer."""
_JOBS_A_THREAD = 2
_CLONE_FS = 0x200
UNGUARDED = 'In a script, put the call under `if __name__ == "__main__":`.'


class Lost(NamedTuple):
    """In place of a result, after a failure that was not the job's own."""

    reason: str


class Executor(Protocol):
    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        """Each job with its result, as they finish. Jobs are taken only as there is room for them."""

    def close(self) -> None: ...


def executor(workers: int = 1, scheduler: str | None = None, concurrency: int = 1) -> Executor:
    """The executor that these options ask for. At most one of them may be given."""
    for what, count in (("workers", workers), ("threads", concurrency)):
        if require_some(what, count) > MOST_WORKERS:
            raise UsageError(f"There can be at most {MOST_WORKERS:,} {what}, not {quoted(count)}.")
    if [workers > 1, concurrency > 1, scheduler is not None].count(True) > 1:
        raise UsageError("Give only one of workers, concurrency and a scheduler.")
    if scheduler is not None:
        return Cluster(scheduler)
    if workers > 1:
        return Processes(workers)
    return Threads(concurrency) if concurrency > 1 else Here()


def require_some(what: str, count: object) -> int:
    if not (whole := whole_number(f"number of {what}", count)):
        raise UsageError(f"There must be at least one {what[:-1]}.")
    return whole


class Here:
    """Runs each job in the calling thread."""

    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        return ((job, work(job)) for job in jobs)

    def close(self) -> None:
        pass


class Threads:
    """Runs jobs in threads, for agents that mostly wait for a server."""

    def __init__(self, count: int) -> None:
        self._count, self._pool = count, ThreadPoolExecutor(count, initializer=_own_working_folder)

    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        waiting = iter(jobs)
        running = {self._pool.submit(work, job): job for job in islice(waiting, self._count)}
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            yield running.pop(future), future.result()
            running |= {self._pool.submit(work, job): job for job in islice(waiting, 1)}

    def close(self) -> None:
        self._pool.shutdown(wait=False)


def _own_working_folder() -> None:
    """On Linux a thread can have its own, so that an agent that changes folder does not move the others."""
    if sys.platform == "linux":
        ctypes.CDLL(None).unshare(_CLONE_FS)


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
            # A chain with a model can take minutes to end by itself. Pools can be terminated only from Python 3.14.
            for process in pool._processes.values():  # noqa: SLF001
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


class Cluster:
    """The workers of a Dask scheduler."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError('A scheduler needs Dask. Install it with: pip install "past-env[dask]"') from None
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler answers at {quoted(address, 200)}: {error}") from None

    def run(self, work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[Job, Done | Lost]]:
        waiting = iter(jobs)
        running: dict[Any, Job] = {}
        finished = self._dask.as_completed(loop=self._client.loop)
        # Workers come and go under a batch system, so the room is counted afresh each time.
        while room := self._room():
            for job in islice(waiting, max(0, room - len(running))):
                running[future := self._client.submit(work, job, pure=False)] = job
                finished.add(future)
            if not running:
                return
            future = next(finished)
            yield running.pop(future), self._result(future)
        yield from ((job, Lost("The scheduler was lost.")) for job in chain(running.values(), waiting))

    def close(self) -> None:
        self._client.close()

    def _room(self) -> int:
        """How many jobs to have out, which is none once the scheduler has gone."""
        if self._client.status != "running":
            return 0
        try:
            return _JOBS_A_THREAD * max(1, int(sum(self._client.nthreads().values())))
        except (OSError, AttributeError):  # A client that is losing its connection forgets its scheduler.
            return 0

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except self._dask.KilledWorker:
            return Lost("Each worker that took this chain died.")
        except (CancelledError, OSError) as error:
            return Lost(f"The cluster lost this chain: {error}")
