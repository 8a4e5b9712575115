"""Time limits and progress. Long loops call ``checkpoint``; callers set the limit and the listener."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from certify.core.errors import InputError, TimeUp
from certify.core.limits import DEFAULT_TIMEOUT

Listener = Callable[[str, float | None], None]

_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(math.inf, math.inf))
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Make checkpoints raise ``TimeUp`` after ``seconds``. An earlier outer limit still applies."""
    if seconds is not None and not seconds > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
    own = math.inf if seconds is None else seconds
    token = _deadline.set(min(_deadline.get(), (time.monotonic() + own, own)))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    """Time until the limit, for solvers that keep their own clock; infinite without a limit."""
    return _deadline.get()[0] - time.monotonic()


def or_default(timeout: float | None) -> float:
    """The caller's time limit, or the default one."""
    return DEFAULT_TIMEOUT if timeout is None else timeout


def share_of_time(share: float, most: float = math.inf) -> float:
    """A limit for one attempt: this share of the time left, up to ``most`` seconds. It is always positive."""
    return max(min(share * seconds_left(), most), 1e-3)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send each checkpoint's task and completed fraction to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def checkpoint(task: str, done: float | None = None) -> None:
    """Report that ``task`` is the fraction ``done`` complete, and stop if time is up.

    Call it from the thread that the user called, at least every few tenths of a second.
    """
    end, seconds = _deadline.get()
    if time.monotonic() > end:
        raise TimeUp(f"the time limit of {seconds:g} s passed during {task}")
    if listener := _listener.get():
        listener(task, done)
