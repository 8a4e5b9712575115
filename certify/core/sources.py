"""Where a set function's values come from."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain, compress
from typing import Any, Protocol

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.limits import require_table
from certify.core.numbers import Exact, json_number
from certify.core.sets import Ground, Rows, masks_of, members, rows_of
from certify.core.values import Table, Values

_BATCH = 1 << 12


class Source(Protocol):
    """Values that are worked out on demand."""

    def at(self, mask: int) -> Exact:
        """The value of one set."""

    def batch(self, rows: Rows) -> Values:
        """The values of many sets, one Boolean row each."""

    def tabulate(self) -> Table:
        """The value of every set. Raises ``TooLarge`` at once if they cannot be held."""

    def document(self) -> dict[str, Any] | None:
        """The keys that describe the function in a file, or None if only its table does."""


class Oracle:
    """A user's Python callable: on one frozenset, or on a batch of Boolean rows."""

    def __init__(self, function: Callable[[Any], Any], ground: Ground, batched: bool) -> None:
        self._function, self._ground, self._batched = function, ground, batched

    def _ask(self, rows: Rows) -> Iterable[object]:
        if not self._batched:
            items: tuple[Hashable, ...] = self._ground.items
            return [self._function(frozenset(compress(items, row))) for row in rows.tolist()]
        answers = self._function(rows)
        if np.shape(answers) not in ((len(rows),), (len(rows), 1)):
            raise InputError(
                f"the callable got {len(rows)} rows and must return one value a row, "
                f"but its answer has the shape {np.shape(answers)}"
            )
        # A copy, since a callable may answer in the same buffer every time.
        return np.array(answers, dtype=None if hasattr(answers, "dtype") else object).ravel()

    def at(self, mask: int) -> Exact:
        return self.batch(rows_of([mask], self._ground.n)).at(0)

    def batch(self, rows: Rows) -> Values:
        return Values.read(self._ask(rows), lambda i: f"f({self._ground.show(int(masks_of(rows)[i]))})")

    def tabulate(self) -> Table:
        n = self._ground.n
        require_table(n, 24 if self._batched else 48)
        parts: list[Any] = []
        start, step = 0, 1 if not self._batched else 64
        while start < 1 << n:
            # Batches start small, so that a slow callable still meets the time limit.
            checkpoint("tabulating the callable", start / (1 << n))
            parts.append(self._ask(rows_of(np.arange(start, min(start + step, 1 << n)), n)))
            start, step = start + step, min(step + step // 4 + 1, _BATCH)
        alike = self._batched and len({part.dtype for part in parts}) == 1
        values = np.concatenate(parts) if alike else list(chain.from_iterable(parts))
        return Table.read(values, lambda mask: f"f({self._ground.show(mask)})")

    def document(self) -> None:
        return None


class Excerpt:
    """A few values of a function that cannot be written down whole. They are enough to show a violation."""

    def __init__(self, values: Mapping[int, Exact], ground: Ground) -> None:
        self.values, self._ground = dict(values), ground

    def at(self, mask: int) -> Exact:
        if mask not in self.values:
            raise InputError(
                f"only some values are listed, and f({self._ground.show(mask)}) is not among them"
            )
        return self.values[mask]

    def batch(self, rows: Rows) -> Values:
        return Values.from_exact([self.at(mask) for mask in masks_of(rows).tolist()])

    def tabulate(self) -> Table:
        raise InputError("only some values are listed, so there is no table")

    def document(self) -> dict[str, Any]:
        pairs = [[[i + 1 for i in members(mask)], json_number(value)] for mask, value in self.values.items()]
        return {"n": self._ground.n, "excerpt": pairs}
