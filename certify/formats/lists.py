"""A bare list of values, whose order the user has to state."""

import numpy as np

from certify.core.errors import InputError
from certify.core.limits import require_table
from certify.core.listing import Listing
from certify.core.numbers import show_number
from certify.core.setfunction import SetFunction, items_for_count
from certify.core.sets import Ground, size_order
from certify.core.values import Table, Values
from certify.formats.contents import empty_value, joined, named, renamed
from certify.formats.options import ReadOptions


def _both_readings(values: Values, ground: Ground) -> str:
    by_size = [0, *(1 << i for i in range(min(ground.n, 7))), 3, 5, 9 if ground.n > 3 else 6, 7]
    shown = 8 if ground.n != 4 else 7
    lines = [
        ", ".join(f"f({ground.show(m)}) = {show_number(values.at(i))}" for i, m in enumerate(masks[:shown]))
        + (", …" if ground.n > 3 else "")
        for masks in (list(range(8)), by_size)
    ]
    return (
        f"a bare list of {len(values):,} values can be read in two ways. Say which:\n"
        f"  --order bitmask   {lines[0]}\n  --order size      {lines[1]}"
    )


def _with_empty(values: Values, options: ReadOptions) -> Values:
    count = len(values)
    one_short = count > 0 and count & (count + 1) == 0
    if options.empty is None:
        if one_short and count > 1:
            raise InputError(
                f"there are {count:,} values, one short of the {count + 1:,} sets of {count.bit_length()} "
                "items. If the list leaves out the empty set, give its value with --empty VALUE; "
                "if not, a value was lost."
            )
        return values
    empty = empty_value(options.empty)
    if one_short:
        return joined(empty, values)
    items_for_count(count)
    if empty.at(0) != values.at(0):
        raise InputError(
            f"the empty set has the value {show_number(values.at(0))}, and --empty gives another"
        )
    return values


def from_list(
    values: Values, options: ReadOptions, order: str | None = None, items: list[int | str] | None = None
) -> SetFunction:
    """The function with these values. ``order`` and ``items`` are what the file itself states."""
    if order and options.order not in (None, order):
        raise InputError(f"the file is in {order} order, but --order says {options.order}")
    order = order or options.order
    values = _with_empty(values, options)
    ground = (renamed if items else named)(Ground.of(items, items_for_count(len(values))), options)
    require_table(ground.n, 32 if order == "size" else 1)
    if order is None and ground.n >= 3:
        raise InputError(_both_readings(values, ground))
    if order == "size":
        table = Listing(ground, size_order(ground.n), values, str).table()
    else:
        table = Table(values.cells, values.denominator, values.rounding, values.bounds)
    if options.moebius:
        from certify.formats.moebius import from_coefficients

        return from_coefficients(Listing(ground, np.arange(len(table)), table, str))
    return SetFunction(table, ground)
