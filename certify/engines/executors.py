"""One interface for running many independent tasks: here, in local processes, or on a Dask cluster."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeVar

from certify.core.budget import checkpoint
from certify.core.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
# Tasks travel in parcels that take about this long, so that tiny ones are not drowned in messages.
_PARCEL_SECONDS = 0.1
_LARGEST_PARCEL = 2000
_PARCELS_A_WORKER = 3
_POLL_SECONDS = 0.2


class Pending(Protocol):
    """The part of a future that is used here."""

    def result(self, timeout: float) -> Any: ...
    def cancel(self) -> object: ...


def _run_parcel(work: Callable[[Task], Result], parcel: list[Task]) -> tuple[list[Result], float]:
    start = time.perf_counter()
    return [work(task) for task in parcel], time.perf_counter() - start


class Executor:
    """Runs tasks in the calling process. Subclasses spread them."""

    workers = 1

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield ``work(task)`` for each task, in order, looking only a bounded way ahead.

        To be spread, ``work``, the tasks and the results must pickle. An exception in ``work`` is raised
        here. Closing the iterator drops the tasks that are left.
        """
        return map(work, tasks)


class _Spreading(Executor):
    def _submit(self, work: Callable[[Task], Result], parcel: list[Task]) -> Pending:
        raise NotImplementedError

    def _wait(self, future: Pending) -> Any:
        while True:
            try:
                return future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                checkpoint("the work of other processes")

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        remaining, size = iter(tasks), 1
        pending: deque[Pending] = deque()
        try:
            while True:
                while len(pending) < _PARCELS_A_WORKER * self.workers and (
                    parcel := list(islice(remaining, size))
                ):
                    pending.append(self._submit(work, parcel))
                if not pending:
                    return
                results, seconds = self._wait(pending[0])
                pending.popleft()
                fitting = int(len(results) * _PARCEL_SECONDS / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, _LARGEST_PARCEL))
                yield from results
        finally:
            for future in pending:
                future.cancel()


def _start_worker() -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("CERTIFY_THREADS", "1")
    threading.Thread(target=end_with_parent, daemon=True).start()


class _Processes(_Spreading):
    def __init__(self, pool: Any, workers: int) -> None:
        self._pool, self.workers = pool, workers

    def _submit(self, work: Callable[[Task], Result], parcel: list[Task]) -> Pending:
        future: Pending = self._pool.submit(_run_parcel, work, parcel)
        return future


class _Cluster(_Spreading):
    def __init__(self, client: Any) -> None:
        self._client, self.workers = client, max(1, sum(client.nthreads().values()))

    def _submit(self, work: Callable[[Task], Result], parcel: list[Task]) -> Pending:
        # Bound first, or Dask would search the parcel for task graphs. It reruns what a dead worker held.
        future: Pending = self._client.submit(
            partial(_run_parcel, work, parcel), key=f"certify-{os.urandom(16).hex()}"
        )
        return future


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield _Processes(pool, jobs)
    finally:
        # Shutting down alone would wait for running tasks, which nobody wants any more.
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: in the checkout, run pip install ".[dask]"') from None
    if address.startswith(("http://", "https://")):
        raise InputError(
            f"{address} looks like a dashboard; --scheduler takes an address such as tcp://HOST:8786"
        )
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot use the Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            import logging

            # An adaptive cluster starts its workers only once it has tasks.
            logging.getLogger("certify").warning("the Dask cluster has no workers yet; waiting for one")
        yield _Cluster(client)


_SERIAL = Executor()
_current: ContextVar[Executor] = ContextVar("executor", default=_SERIAL)


def current_executor() -> Executor:
    """The executor of the enclosing ``working_on``; the serial one outside any."""
    return _current.get()


@contextmanager
def working_on(jobs: int = 1, scheduler: str | None = None) -> Iterator[Executor]:
    """Spread the work done inside over ``jobs`` processes, or over the Dask cluster at ``scheduler``."""
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    if scheduler is not None and jobs > 1:
        raise InputError("give --jobs or --scheduler, not both: a cluster has its own number of workers")
    if scheduler is None and jobs == 1:
        yield current_executor()
        return
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as executor:
        token = _current.set(executor)
        try:
            yield executor
        finally:
            _current.reset(token)
