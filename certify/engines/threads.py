"""Share the chunks of a job among the available cores."""

import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from certify.core.budget import checkpoint
from certify.core.errors import InputError

Result = TypeVar("Result")

MAX_THREADS = 1024
# Other threads join only when the rest of the job looks longer than this.
WORTH_THREADS_SECONDS = 0.001


def thread_count() -> int:
    """How many threads a job may use: ``CERTIFY_THREADS``, or else the cores open to this process."""
    if setting := os.environ.get("CERTIFY_THREADS", "").strip():
        if not (setting.isdecimal() and len(setting) < 10 and 1 <= int(setting) <= MAX_THREADS):
            raise InputError(
                f"CERTIFY_THREADS must be a whole number from 1 to {MAX_THREADS}, not {setting!r}"
            )
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_chunks(
    task: str,
    count: int,
    work: Callable[[int, int], Result],
    stop: Callable[[Result], bool] | None = None,
    threads: int | None = None,
) -> list[Result]:
    """Return ``work(chunk, worker)`` for each chunk below ``count``, up to the first that meets ``stop``.

    The outcome, be it the list or an exception of ``work``, is that of a plain loop, though later chunks may
    have run too. ``worker`` is below ``threads`` (by default ``thread_count()``) and is never shared by two
    running chunks, so it can choose scratch space. The calling thread works too, and passes a checkpoint
    before each of its chunks; keep them to milliseconds. No thread outlives the call, so forking is safe.

    >>> run_chunks("squaring", 9, lambda chunk, worker: chunk**2, stop=lambda square: square > 5)
    [0, 1, 4, 9]
    """
    results: dict[int, Result] = {}
    failures: dict[int, Exception] = {}
    lock = threading.Lock()
    taken, end = 0, count

    def run_next(worker: int) -> bool:
        nonlocal taken, end
        with lock:
            chunk = taken
            if chunk >= end:
                return False
            taken += 1
        try:
            results[chunk] = work(chunk, worker)
            last = stop is not None and stop(results[chunk])
        except Exception as error:
            failures[chunk], last = error, True
        if last:
            with lock:
                end = min(end, chunk + 1)
        return True

    def assist(worker: int) -> None:
        while run_next(worker):
            pass

    assistants: list[threading.Thread] = []
    alone, began = True, time.perf_counter()
    try:
        while taken < end:
            checkpoint(task, taken / count)
            if alone and taken and (time.perf_counter() - began) * (end / taken - 1) >= WORTH_THREADS_SECONDS:
                alone = False
                for worker in range(1, min(threads or thread_count(), end - taken)):
                    assistant = threading.Thread(target=assist, args=(worker,), daemon=True)
                    try:
                        assistant.start()
                    except RuntimeError:  # The system allows no more threads.
                        break
                    assistants.append(assistant)
            run_next(0)
    except BaseException:
        with lock:
            end = 0
        raise
    finally:
        for assistant in assistants:
            assistant.join()
    if end - 1 in failures:
        raise failures[end - 1]
    return [results[chunk] for chunk in range(end)]
