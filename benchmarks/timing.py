"""Timing a job, and one row of the table of results."""

import time
from collections.abc import Callable
from dataclasses import dataclass


def best_of(job: Callable[[], object], runs: int = 7, budget: float = 3.0, warm: bool = True) -> float:
    """The least wall time in seconds over up to ``runs`` runs, stopping once ``budget`` seconds are spent."""
    if warm:
        job()
    times: list[float] = []
    while len(times) < runs and sum(times) < budget:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def amount(value: float, unit: str) -> str:
    if unit != "s":
        return f"{value:,.0f} {unit}"
    scale, name = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{value * scale:.3g} {name}"


@dataclass(frozen=True)
class Row:
    """Ours against a peer. The target is a least speed-up or, ``within``, a greatest multiple of the peer."""

    job: str
    ours: float
    peer_name: str
    peer: float
    target: float
    within: bool = False
    unit: str = "s"

    def __str__(self) -> str:
        ratio = self.ours / self.peer if self.within else self.peer / self.ours
        met = ratio <= self.target if self.within else ratio >= self.target
        shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}"
        cells = [
            self.job,
            amount(self.ours, self.unit),
            f"{self.peer_name}: {amount(self.peer, self.unit)}",
            f"{shown}× {'as much' if self.within else 'as fast'}",
            f"{'≤' if self.within else '≥'} {self.target:,g}×{'' if met else ', missed'}",
        ]
        return f"| {' | '.join(cells)} |"


HEADER = "| job | certify | baseline | ratio | target |\n|---|---|---|---|---|"
