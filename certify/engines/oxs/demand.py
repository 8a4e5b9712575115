"""The demand matroid of a gross-substitutes table at given prices.

With k trees, its bases are the demanded sets of at most k items, each filled up to k with dummies, which
stand for idle trees. In a set of its elements, bit n stands for all the dummies.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.values import Cells, cell_bytes, integer_type

Flags = NDArray[np.bool_]

_PIECE = 1 << 16
_ALL = slice(None)


def _subset_sums(numbers: list[int]) -> list[int]:
    sums = [0]
    for number in numbers:
        sums += [total + number for total in sums]
    return sums


class Market:
    """The sets of at most ``trees`` items, which are all that the search looks at."""

    def __init__(self, cells: Cells, trees: int) -> None:
        n = len(cells).bit_length() - 1
        self.n, self.trees = n, trees
        self.price_bound = 2 * max(int(cells.max()), -int(cells.min()))
        room = (2 * n + 2) * self.price_bound
        count = sum(comb(n, size) for size in range(trees + 1))
        require_memory(count * (8 * n + 64 + 4 * cell_bytes(room)), "the search for OXS trees")
        masks = np.zeros(1, np.int32)
        for item in range(n):
            masks = np.concatenate([masks, masks[np.bitwise_count(masks) < trees] | 1 << item])
        self.masks, self.sizes = masks, np.bitwise_count(masks).astype(np.int8)
        self.values = cells[masks].astype(integer_type(room))
        # The place of S − i (S itself if it lacks i), and of S + i (past the end if there is no such set).
        self._down = np.empty((n, count), np.int32)
        self._up = np.full((n, count), count, np.int32)
        for item in range(n):
            checkpoint("preparing the search for OXS trees", item / n)
            self._down[item] = np.searchsorted(masks, masks & ~(1 << item))
            holding = np.flatnonzero(masks >> item & 1)
            self._up[item, self._down[item, holding]] = holding
        self._bits = (1 << np.arange(n, dtype=np.int32))[:, None]

    def surplus(self, prices: list[int]) -> Cells:
        """Value less price, for each set. No price may be beyond ``price_bound``."""
        half = self.n // 2
        low, high = (np.array(_subset_sums(p), self.values.dtype) for p in (prices[:half], prices[half:]))
        return np.asarray(self.values - low[self.masks & (1 << half) - 1] - high[self.masks >> half])

    def overlap(self, subset: int, places: NDArray[np.intp] | slice = _ALL) -> NDArray[np.int8]:
        """How many elements of ``subset`` each set has, once it is filled up with dummies."""
        items = np.bitwise_count(self.masks[places] & (subset & (1 << self.n) - 1)).astype(np.int8)
        if subset >> self.n:
            items += self.trees - self.sizes[places]
        return np.asarray(items)

    def cyclic_flats(self, demanded: Flags) -> dict[int, int]:
        """Every cyclic flat with its corank, and perhaps some cyclic sets that span the dummies."""
        smallest = int(self.sizes[demanded].min())
        # Bit 0: independent. Bit 1: independent once the dummies are contracted.
        independent = np.zeros(len(self.masks) + 1, np.uint8)
        independent[:-1] = demanded + 2 * (demanded & (self.sizes == smallest))
        for larger in self._up:
            independent[:-1] |= independent[larger]
        flats: dict[int, int] = {}
        for bit, dummies, rank in ((1, 0, self.trees), (2, 1 << self.n, smallest)):
            for flat, size in self._cyclic_closures((independent & bit) != 0).items():
                flats[flat | dummies] = rank - size
        return flats

    def _cyclic_closures(self, independent: Flags) -> dict[int, int]:
        """The cyclic flats of a matroid on the items, with their ranks."""
        places = np.flatnonzero(independent)
        closure = np.zeros(len(self.masks), np.int32)
        found: dict[int, int] = {}
        # Subsets come first, so their closures are ready.
        for start in range(0, len(places), _PIECE):
            checkpoint("searching for OXS trees")
            piece = places[start : start + _PIECE]
            spanned = ~independent.take(self._up.take(piece, axis=1))
            closure[piece] = own = (spanned * self._bits).sum(axis=0, dtype=np.int32)
            # An item is a coloop of the flat if the closure loses only that item without it.
            coloops = (closure.take(self._down.take(piece, axis=1)) ^ own) == self._bits
            cyclic = ~coloops.any(axis=0)
            flats, first = np.unique(own[cyclic], return_index=True)
            found.update(zip(flats.tolist(), self.sizes[piece[cyclic][first]].tolist(), strict=True))
        return found
