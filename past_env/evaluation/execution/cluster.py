"""The executor for a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import chain, islice
from typing import Any

from past_env.core.errors import UsageError, quoted
from past_env.evaluation.execution.workers import Done, Job, Lost

_CONNECTING = 10
_JOBS_A_THREAD = 2


class Cluster:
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
