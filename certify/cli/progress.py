"""A progress bar on stderr, on a terminal only, for runs that turn out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from certify.core.budget import reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.7


class _Bar:
    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._quiet_since = time.monotonic()

    def show(self, task: str, done: float | None) -> None:
        if self._progress is None:
            if time.monotonic() - self._quiet_since < _QUIET_SECONDS:
                return
            from rich import progress
            from rich.console import Console

            self._progress = progress.Progress(
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._progress.add_task(task, total=None)
            self._progress.start()
        shown = self._progress.tasks[0]
        shown.description, shown.total, shown.completed = task, None if done is None else 1, done or 0

    def hide(self) -> None:
        if self._progress is not None:
            self._progress.stop()
        self._progress, self._quiet_since = None, time.monotonic()


_bar = _Bar()
hide_progress = _bar.hide


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw the checkpoints passed inside, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    try:
        with reporting_to(_bar.show):
            yield
    finally:
        _bar.hide()
