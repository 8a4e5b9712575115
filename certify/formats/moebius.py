"""Functions given by their Möbius coefficients."""

import numpy as np

from certify.core.limits import require_table
from certify.core.listing import Listing
from certify.core.setfunction import SetFunction
from certify.core.values import Table
from certify.engines.transforms import zeta


def from_coefficients(listing: Listing) -> SetFunction:
    """f(S) is the sum over the subsets of S. Few coefficients stay a term, which works at any n."""
    n = listing.ground.n
    if 16 * len(listing.masks) < 1 << n:
        return SetFunction.from_moebius(listing)
    whole = listing.values.integral()
    require_table(n, whole.cells.itemsize)
    cells = np.zeros(1 << n, whole.cells.dtype)
    cells[listing.masks] = whole.cells
    return SetFunction(Table(zeta(cells), whole.denominator, whole.rounding), listing.ground)
