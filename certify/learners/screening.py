"""Plain signs that samples do not come from a subadditive valuation, which a fit may not meet."""

import numpy as np

from certify.core.budget import checkpoint
from certify.core.values import Cells
from certify.engines.integers import magnitude, totals, widened
from certify.learners.samples import Contradiction, Sample

# Monotonicity is compared pair by pair, so only among this many sets.
MOST_PAIRED = 30_000


def screen(sample: Sample, assumed: str) -> None:
    """Raise ``Contradiction`` for a set worth more than a sampled superset, or than its sampled items."""
    sample = sample.of_valuation(assumed)
    _require_monotone(sample.take(np.arange(min(len(sample.rows), MOST_PAIRED))), assumed)
    _require_no_complements(sample, assumed)


def _bitset(flags: Cells) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _require_monotone(sample: Sample, assumed: str) -> None:
    sample = sample.take(np.argsort(sample.values.cells, kind="stable"))
    cells = widened(sample.values.cells, 2 * magnitude(sample.values.cells))
    holders = [_bitset(column) for column in sample.rows.T]
    for k, cheaper in enumerate(np.searchsorted(cells, cells - sample.allowance(2)).tolist()):
        if not k % 1024:
            checkpoint("comparing the samples", k / len(cells))
        supersets = (1 << cheaper) - 1
        for item in np.flatnonzero(sample.rows[k]).tolist():
            if not (supersets := supersets & holders[item]):
                break
        if supersets:
            pair = sample.origins[[k, supersets.bit_length() - 1]]
            raise Contradiction(assumed, "a set is worth more than a set that contains it", pair)


def _require_no_complements(sample: Sample, assumed: str) -> None:
    sizes, cells = np.count_nonzero(sample.rows, axis=1), sample.values.cells
    if not len(singles := np.flatnonzero(sizes == 1)):
        return
    source = np.full(sample.n, -1)
    source[sample.rows[singles].argmax(axis=1)] = singles
    known = ~sample.rows[:, source < 0].any(axis=1)
    excess = cells.astype(object) - totals(sample.rows, cells[source])
    for k in np.flatnonzero(known & (excess > 0)).tolist():
        if excess[k] > sample.allowance(int(sizes[k]) + 1):
            involved = sample.origins[[k, *source[sample.rows[k]]]]
            raise Contradiction(assumed, "a set is worth more than the sum of its items", involved)
