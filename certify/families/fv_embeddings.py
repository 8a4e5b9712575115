"""Boolean functions hidden in submodular, XOS and self-bounding ones, and the decoders that recover them.

A decoder takes any function g, such as a learner's hypothesis, and rounds it to a Boolean function.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from math import comb
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge, located
from certify.core.numbers import Exact, show_number, whole_parameter
from certify.core.setfunction import Items, SetFunction, require_function
from certify.core.sets import Ground, members, rows_of, set_sizes
from certify.core.terms import Gates, TermSource
from certify.core.text import counted
from certify.core.values import Table, Values
from certify.families.arguments import Positions, listed
from certify.families.fv_examples import hockey_stick
from certify.families.registry import family

MOST_EMBEDDED_ITEMS = 18
MOST_CHECK_BITS = 16
MOST_TALAGRAND_WIDTH = 16


def _require_embeddable(k: int) -> None:
    if k > MOST_EMBEDDED_ITEMS:
        raise TooLarge(f"the Boolean function has {k} items, and the limit is {MOST_EMBEDDED_ITEMS}")


def truth_table(function: SetFunction) -> NDArray[np.bool_]:
    """The values of a function that takes only 0 and 1."""
    table = require_function(function).table().integral()
    cells = table.numerators(table.denominator)
    ones: NDArray[np.bool_] = cells == table.denominator
    if (other := ~ones & (cells != 0)).any():
        mask = int(other.argmax())
        raise InputError(
            f"a Boolean function takes only the values 0 and 1, "
            f"but this one has {show_number(table.at(mask))} at {function.ground.show(mask)}"
        )
    return ones


def _embedded_bits(function: SetFunction | None, bits: Iterable[Any] | None) -> NDArray[np.bool_]:
    if (function is None) == (bits is None):
        raise InputError(
            "give the Boolean function once: as function=FILE, or as bits=0,1,1,0 in bitmask order"
        )
    if function is None:
        with located("bits"):
            function = SetFunction.from_table(listed(bits, "they"))
    _require_embeddable(require_function(function).n)
    return truth_table(function)


def _reaching(values: Values, threshold: Exact) -> NDArray[np.int8]:
    least = -(-threshold * values.integral().denominator // 1)
    reached: NDArray[np.bool_] = values.numerators(least) >= least
    return reached.astype(np.int8)


def middle_layer_width(k: int) -> int:
    """The least t ≥ 1 for which the middle layer of 2t items has 2^k sets.

    >>> [middle_layer_width(k) for k in range(1, 9)]
    [1, 2, 3, 3, 4, 4, 5, 6]
    """
    return next(t for t in count(max(k // 2, 1)) if comb(2 * t, t) >= 1 << k)


def _reversed_bits(masks: NDArray[np.int64], width: int) -> NDArray[np.int64]:
    return sum(((masks >> i & 1) << width - 1 - i for i in range(width)), np.zeros_like(masks))


def middle_layer_places(k: int) -> NDArray[np.int64]:
    """The set β(y) for each set y of k items, as bitmasks. It keeps the order of the strings x1 x2 …."""
    _require_embeddable(k)
    t = middle_layer_width(k)
    strings = np.flatnonzero(set_sizes(2 * t) == t)
    return _reversed_bits(strings[_reversed_bits(np.arange(1 << k), k)], 2 * t)


@family("middle-layer")
def middle_layer(function: SetFunction | None = None, bits: Iterable[Any] | None = None) -> SetFunction:
    """A monotone submodular function that hides a Boolean one in the middle layer of a hockey stick.

    >>> [str(value) for value in middle_layer(bits=[0, 1]).values()]
    ['0', '1', '1/2', '1']
    """
    truth = _embedded_bits(function, bits)
    k = len(truth).bit_length() - 1
    t = middle_layer_width(k)
    stick = hockey_stick(2 * t).source
    if not isinstance(stick, TermSource):
        raise TypeError("a hockey stick is a term")
    dips = middle_layer_places(k)[~truth].tolist()
    lowered = Gates("exactly", map(members, dips), [Fraction(-1, 2 * t)] * len(dips))
    return SetFunction.from_term(terms.add(stick.term, lowered), 2 * t)


@family("middle-layer-decode")
def middle_layer_decode(function: SetFunction, k: int) -> SetFunction:
    """The Boolean function on k items that a function near a middle-layer embedding stands for."""
    places = middle_layer_places(k := whole_parameter(k, "k"))
    t = middle_layer_width(k)
    if require_function(function).n != 2 * t:
        raise InputError(f"the embedding for k = {k} has {2 * t} items, but this function has {function.n}")
    values = function.batch(rows_of(places, 2 * t))
    return SetFunction(Table(_reaching(values, 1 - Fraction(1, 4 * t))), Ground.of(k))


_EMPTY_TERM = "an empty term makes the formula true on the empty set, where an XOS function is 0"


def _dnf(ground: Ground, sets: list[list[int]]) -> SetFunction:
    return SetFunction.from_term(Gates("best", sets, [1] * len(sets)), ground)


@family("monotone-dnf")
def monotone_dnf(terms: Iterable[Any], items: Items | None = None) -> SetFunction:
    """1 if the set holds all the items of some term, and else 0. A term is a list of items."""
    given = [listed(term, f"term {j}") for j, term in enumerate(listed(terms, "terms"), 1)]
    positions = Positions(items, (item for term in given for item in term))
    for j in (j for j, term in enumerate(given, 1) if not term):
        raise InputError(f"term {j} has no items: {_EMPTY_TERM}")
    return _dnf(positions.ground, [positions.of_set(term, f"term {j}") for j, term in enumerate(given, 1)])


@family("talagrand-dnf")
def talagrand_dnf(t: int, seed: int = 0) -> SetFunction:
    """Talagrand's random monotone DNF: 2^t terms on t² items, each of t draws with replacement."""
    if (t := whole_parameter(t, "t", 1)) > MOST_TALAGRAND_WIDTH:
        raise TooLarge(f"t = {t} gives 2^{t} terms, and t goes up to {MOST_TALAGRAND_WIDTH}")
    # Of Python's random methods, only random() is promised to give the same sequence in every version.
    draw = Random(whole_parameter(seed, "seed")).random
    return _dnf(Ground.of(t * t), [sorted({int(draw() * t * t) for _ in range(t)}) for _ in range(1 << t)])


def dnf_terms(function: SetFunction) -> list[tuple[int, ...]]:
    """The terms of a monotone DNF, as positions from 0: those written, or else the minimal true sets."""
    source = require_function(function).source
    gates = source.term if isinstance(source, TermSource) else None
    if isinstance(gates, Gates) and gates.kind == "best" and set(gates.weights) <= {1}:
        return list(gates.sets)
    truth = truth_table(function)
    minimal = truth.copy()
    for item in range(function.n):
        halves = truth.reshape(-1, 2, 1 << item)
        if (falls := halves[:, 0] & ~halves[:, 1]).any():
            high, low = divmod(int(falls.argmax()), 1 << item)
            mask, show = high << item + 1 | low, function.ground.show
            raise InputError(f"it is not monotone: it is 1 at {show(mask)} and 0 at {show(mask | 1 << item)}")
        minimal.reshape(-1, 2, 1 << item)[:, 1] &= ~halves[:, 0]
    return [tuple(members(mask)) for mask in np.flatnonzero(minimal).tolist()]


def dnf_width(sets: list[tuple[int, ...]], t: object = None) -> int:
    """The embedding's t: the one given, if no term is longer, or else the length of the longest term."""
    if not all(sets):
        raise InputError(_EMPTY_TERM)
    longest = max(map(len, sets), default=1)
    if t is not None and whole_parameter(t, "t", 1) < longest:
        raise InputError(f"t = {t} is too small: a term has {longest} items")
    return longest if t is None else whole_parameter(t, "t")


def _xos_of(sets: list[tuple[int, ...]], ground: Ground, t: int) -> SetFunction:
    clauses = [terms.linear({i: 1 - Fraction(1, t)}) for i in range(ground.n)]
    for term in sets:
        checkpoint("writing the clauses")
        clauses.append(terms.linear(dict.fromkeys(term, Fraction(1, len(term)))))
    return SetFunction.from_term(terms.maximum(*clauses or [terms.constant(0)]), ground)


@family("dnf-to-xos")
def dnf_to_xos(
    terms: Iterable[Any] | None = None,
    function: SetFunction | None = None,
    t: int | None = None,
    items: Items | None = None,
) -> SetFunction:
    """The XOS function that is 1 where a monotone DNF is true, 1 − 1/t elsewhere, and 0 on the empty set.

    >>> [str(value) for value in dnf_to_xos([[1, 2]], t=3).values()]
    ['0', '2/3', '2/3', '1']
    """
    if function is None and terms is not None:
        function = monotone_dnf(terms, items)
    elif function is None or terms is not None or items is not None:
        raise InputError("give the formula once: as terms=[[1,2],[3]], or as function=FILE without items")
    sets = dnf_terms(function)
    return _xos_of(sets, function.ground, dnf_width(sets, t))


@family("dnf-decode")
def dnf_decode(function: SetFunction, t: int) -> SetFunction:
    """The Boolean function that a function near a DNF's XOS embedding stands for."""
    threshold = 1 - Fraction(1, 2 * whole_parameter(t, "t", 1))
    if isinstance(source := require_function(function).source, TermSource):
        reached = terms.subtract(
            terms.constant(1), terms.apply("less", source.term, terms.constant(threshold))
        )
        decoded = terms.minimum(reached, terms.count(range(function.n)))
        return SetFunction.from_term(decoded, function.ground)
    cells = _reaching(function.table(), threshold)
    cells[0] = 0
    return SetFunction(Table(cells), function.ground)


def hamming_columns(r: int) -> list[int]:
    """What each item adds to the syndrome: the data items' non-powers of two, then the r check bits.

    >>> hamming_columns(3)
    [3, 5, 6, 7, 1, 2, 4]
    """
    if whole_parameter(r, "r", 2) > MOST_CHECK_BITS:
        raise TooLarge(f"r = {r} gives 2^{r} − 1 items, and r goes up to {MOST_CHECK_BITS}")
    return [v for v in range(1, 1 << r) if v & v - 1] + [1 << j for j in range(r)]


def _columns_for(k: int, r: int) -> list[int]:
    columns = hamming_columns(r)
    if k > (room := len(columns) - r):
        raise InputError(f"the code with r = {r} carries {counted(room, 'data item')}, not {k}")
    return columns


def hamming_checks(k: int, r: int) -> NDArray[np.int64]:
    """The check bits c(y) of each set y of the first k data items."""
    _require_embeddable(k)
    columns = _columns_for(k, r)
    checks = np.zeros(1, np.int64)
    for column in columns[:k]:
        checks = np.concatenate([checks, checks ^ column])
    return checks


def hamming_redundancy(k: int) -> int:
    """The least r ≥ 2 whose code carries k data items."""
    return next(r for r in count(2) if (1 << r) - 1 - r >= k)


@family("hamming")
def hamming(
    function: SetFunction | None = None, bits: Iterable[Any] | None = None, r: int | None = None
) -> SetFunction:
    """A self-bounding function: a Boolean one on the Hamming code's words, and 1 off them.

    The Boolean function reads the first data items. With ``r`` alone it is 0 everywhere.

    >>> hamming(r=2).values()
    [0, 1, 1, 1, 1, 1, 1, 0]
    """
    truth = _embedded_bits(function, [0] if function is None and bits is None and r is not None else bits)
    k = len(truth).bit_length() - 1
    r = hamming_redundancy(k) if r is None else whole_parameter(r, "r", 2)
    columns = _columns_for(k, r)
    parities = ([i for i, column in enumerate(columns) if column >> j & 1] for j in range(r))
    hidden = terms.junta(range(k), truth.astype(int).tolist())
    term = terms.apply("if", Gates("odd", parities, [1] * r), terms.constant(1), hidden)
    return SetFunction.from_term(term, len(columns))


@family("hamming-decode")
def hamming_decode(function: SetFunction, k: int | None = None) -> SetFunction:
    """The Boolean function on the first k data items that a function near a Hamming embedding stands for."""
    n = require_function(function).n
    r = n.bit_length()
    if r < 2 or n != (1 << r) - 1:
        raise InputError(f"a Hamming embedding has 2^r − 1 items (3, 7, 15, …), but this function has {n}")
    if k is None and n - r > MOST_EMBEDDED_ITEMS:
        raise TooLarge(
            f"there are {n - r} data items: give k, at most {MOST_EMBEDDED_ITEMS}, to decode the first k"
        )
    checks = hamming_checks(k := n - r if k is None else whole_parameter(k, "k"), r)
    cells = np.empty(1 << k, np.int8)
    step = max(1, (1 << 22) // n)
    for start in range(0, 1 << k, step):
        checkpoint("decoding", start / len(cells))
        data = np.arange(start, min(start + step, 1 << k))
        rows = np.zeros((len(data), n), np.bool_)
        rows[:, :k], rows[:, n - r :] = rows_of(data, k), rows_of(checks[data], r)
        cells[data] = _reaching(function.batch(rows), Fraction(1, 2))
    return SetFunction(Table(cells), Ground.of(k))
