"""Running HiGHS under the time limit."""

from typing import Any

from certify.core.budget import checkpoint


def run_highs(highs: Any, task: str) -> None:
    """Solve, passing checkpoints on the way. An exception in one stops HiGHS, and is raised here."""
    reasons: list[BaseException] = []

    def poll(event: Any) -> None:
        try:
            checkpoint(task)
        except BaseException as reason:
            reasons.append(reason)
            event.interrupt()

    checkpoint(task)
    callbacks = highs.cbSimplexInterrupt, highs.cbIpmInterrupt
    for callback in callbacks:
        callback.subscribe(poll)
    highs.run()
    for callback in callbacks:
        callback.unsubscribe(poll)
    if reasons:
        raise reasons[0]
