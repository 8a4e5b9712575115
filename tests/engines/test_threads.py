import threading
import time

import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import InputError, TimeUp
from certify.engines import threads
from certify.engines.threads import run_chunks, thread_count


def nap(chunk, worker):
    time.sleep(0.002)
    return chunk, worker, threading.get_ident()


def test_results_come_in_order_and_each_worker_is_one_thread():
    results = run_chunks("napping", 40, nap, threads=3)
    assert [chunk for chunk, _, _ in results] == list(range(40))
    workers = {result[1:] for result in results}
    assert 1 < len(workers) == len(dict(workers)) and set(dict(workers)) <= {0, 1, 2}
    assert run_chunks("nothing", 0, nap) == []


def test_the_first_stop_wins_even_if_it_finishes_last():
    def work(chunk, worker):
        time.sleep(0.05 if chunk == 3 else 0.002)
        if chunk == 4:
            raise ZeroDivisionError
        return chunk

    assert run_chunks("napping", 99, work, lambda chunk: chunk >= 3, threads=4) == [0, 1, 2, 3]
    with pytest.raises(ZeroDivisionError):
        run_chunks("napping", 99, work, lambda chunk: chunk >= 5, threads=4)


def test_a_small_job_starts_no_thread(monkeypatch):
    monkeypatch.setattr(threads, "WORTH_THREADS_SECONDS", 1000)
    assert {worker for _, worker, _ in run_chunks("napping", 9, nap, threads=4)} == {0}


def test_time_limits_and_interrupts_stop_every_thread():
    before = threading.active_count()
    with time_limit(0.02), pytest.raises(TimeUp, match="napping"):
        run_chunks("napping", 10**6, nap, threads=3)
    callers = set()

    def interrupt(task, done):
        callers.add(threading.get_ident())
        if done > 1e-5:
            raise KeyboardInterrupt

    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        run_chunks("napping", 10**6, nap, threads=3)
    assert callers == {threading.get_ident()}
    assert threading.active_count() == before


def test_the_thread_count_can_be_set(monkeypatch):
    monkeypatch.setenv("CERTIFY_THREADS", " 5")
    assert thread_count() == 5
    for bad in ("0", "-1", "two", "1.5", "99999"):
        monkeypatch.setenv("CERTIFY_THREADS", bad)
        with pytest.raises(InputError, match="CERTIFY_THREADS"):
            thread_count()
