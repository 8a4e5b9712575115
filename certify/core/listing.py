"""Sets listed with their values, in any order: the one place that deals with repeats and holes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.core.errors import InputError
from certify.core.limits import require_table
from certify.core.numbers import show_apart
from certify.core.sets import Ground
from certify.core.text import counted
from certify.core.values import Namer, Table, Values

_SHOWN = 3


class Incomplete(InputError):
    """Some sets have no value."""


@dataclass(frozen=True)
class Listing:
    """The set ``masks[i]`` has the value ``values.at(i)``, and ``place(i)`` says where that was written.

    >>> Listing(Ground("a"), np.array([1, 0, 1]), Values.read([5, 0, 5]), str).table().tolist()
    [0, 5]
    """

    ground: Ground
    masks: NDArray[Any]
    values: Values
    place: Namer

    def distinct(self) -> "Listing":
        """Each set once, by increasing bitmask. A set with two different values is refused."""
        order = np.argsort(self.masks, kind="stable")
        masks, cells = self.masks[order], self.values.cells[order]
        fresh = np.ones(len(order), np.bool_)
        fresh[1:] = masks[1:] != masks[:-1]
        if len(clashes := np.flatnonzero(~fresh[1:] & (cells[1:] != cells[:-1]))):
            clash = clashes[order[clashes + 1].argmin()]
            first, second = int(order[clash]), int(order[clash + 1])
            old, new = show_apart(self.values.at(first), self.values.at(second))
            raise InputError(
                f"{self.place(second)}: {self.ground.show(int(masks[clash]))} already has the value {old} "
                f"({self.place(first)}), and here it has {new}. Keep one of the two."
            )
        kept = order[fresh]
        values = Values(cells[fresh], self.values.denominator, self.values.rounding)
        return replace(self, masks=masks[fresh], values=values, place=lambda i: self.place(int(kept[i])))

    def table(self) -> Table:
        """The whole table. Raises ``Incomplete``, naming the first missing sets, if it has holes."""
        size, listing = 1 << self.ground.n, self
        if len(self.masks) != size or not self._covers_all():
            listing = self.distinct()
            if len(listing.masks) < size:
                raise Incomplete(listing._holes())
        values = listing.values
        require_table(self.ground.n, values.cells.itemsize)
        cells = np.empty_like(values.cells)
        cells[listing.masks] = values.cells
        return Table(cells, values.denominator, values.rounding)

    def _covers_all(self) -> bool:
        seen = np.zeros(len(self.masks), np.bool_)
        seen[self.masks] = True
        return bool(seen.all())

    def _holes(self) -> str:
        n, given = self.ground.n, len(self.masks)
        seen = np.zeros(min(given + _SHOWN, 1 << n), np.bool_)
        seen[self.masks[self.masks < len(seen)].astype(np.intp)] = True
        shown = [self.ground.show(int(mask)) for mask in np.flatnonzero(~seen)[:_SHOWN]]
        others = (1 << n) - given - len(shown)
        more = "" if not others else f" and {counted(others, 'other set') if n < 50 else 'many other sets'}"
        return (
            f"there is no value for {', '.join(shown)}{more}: the items {self.ground.show((1 << n) - 1)} "
            f"have {f'{1 << n:,}' if n < 50 else f'2^{n}'} sets, and {given:,} of them "
            f"{'has' if given == 1 else 'have'} a value"
        )
