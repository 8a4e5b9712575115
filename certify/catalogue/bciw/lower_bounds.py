"""The families that hide a value: the XOS lower bound, and the Balcan–Harvey matroids."""

from collections.abc import Iterator
from itertools import compress, product

import numpy as np

from certify.catalogue import (
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Step,
    at_most,
    belongs,
    equal,
    given,
    lists,
    whole,
)
from certify.catalogue.entries import INSTANCES
from certify.core.budget import checkpoint
from certify.core.sets import Ground, mask_of, rows_of, set_sizes
from certify.families.arguments import Positions
from certify.families.bciw import (
    FANO_LINES,
    MOST_SETS,
    balcan_harvey,
    capacities,
    chosen_members,
    polynomial_sets,
    short_capacity,
    xos_lower_bound,
)

_MOST_ITEMS = 16


def _theorem_1_lower(case: Case) -> Iterator[Step]:
    q, d = case["q"], case["d"]
    sets = polynomial_sets(q, d)
    heights, names = np.array(sets), lambda k: f"set {k + 1}"
    rows = rows_of(list(map(mask_of, sets)), q * q)
    yield equal("|A| = q", rows.sum(axis=1), q, names)
    overlap = 0
    for k in range(1, len(sets)):
        checkpoint("intersecting the sets", k / len(sets))
        # Column x lists only items of the form (x, y), so two sets meet exactly where their entries agree.
        overlap = max(overlap, int((heights[:k] == heights[k]).sum(axis=1).max()))
    yield at_most("max |A ∩ A′| ≤ d", overlap, case.pick(d, tightened=d - 1), f"{len(sets)} sets")
    members = chosen_members(len(sets), case["members"], case["seed"])
    f = xos_lower_bound(q, d, [k + 1 for k in members])
    expected = np.where(np.isin(np.arange(len(sets)), members), q, d)
    yield equal("f(A) = q on the chosen sets, and d on the others", f.batch(rows), expected, names)
    if q * q <= _MOST_ITEMS:
        yield belongs("f is XOS", f, "xos")


def _matroid_steps(form: Form, n: int, sets: list[list[int]], b: int, d: int, tau: int) -> Iterator[Step]:
    f = balcan_harvey([[i + 1 for i in items] for items in sets], b, d, tau, n)
    sizes, every = set_sizes(n), np.arange(1 << n)
    independent = sizes <= form.pick(d, tightened=d - 1)
    for _, union, capacity in capacities(sets, b, range(tau)):
        independent &= np.bitwise_count(every & mask_of(union)) <= capacity
    ranks = np.where(independent, sizes, 0)
    for i in range(n):
        ranks = np.maximum(ranks, ranks[every & ~(1 << i)])
    yield equal("f(S) = the size of a largest independent subset", f.table(), ranks, Ground.of(n).show)
    yield belongs("f is a matroid's rank function", f, "matroid-rank")
    yield belongs("f is gross substitutes", f, "gross-substitutes")
    yield at_most("f(A) ≤ b on the chosen sets", [f.at(mask_of(items)) for items in sets], b)


def _theorem_5(case: Case) -> Iterator[Step]:
    n = case["n"] or max((item for items in case["sets"] for item in items), default=1)
    sets = [Positions(n).of_set(items, "sets") for items in case["sets"]]
    reason = short_capacity(sets, case["b"], case["d"], case["tau"])
    case.require(reason is None, "the groups of sets have enough capacity", reason or "")
    yield from _matroid_steps(case.form, n, sets, case["b"], case["d"], case["tau"])


def _fano_subfamilies(form: Form) -> Iterator[Step]:
    lines = [[item - 1 for item in line] for line in FANO_LINES]
    for chosen in product((False, True), repeat=len(lines)):
        yield from _matroid_steps(form, 7, list(compress(lines, chosen)), 2, 3, 2)
        f = balcan_harvey(compress(FANO_LINES, chosen), items=7)
        ranks = [f.at(mask_of(line)) for line in lines]
        yield equal("a line has rank 2 if chosen, and else 3", ranks, 3 - Column.of(np.array(chosen)))


ENTRIES = [
    Entry(
        "bciw.thm-1-lower",
        "The graphs of the q^(d+1) polynomials of degree at most d modulo a prime q have q of the q² items "
        "each, and meet in at most d. For any choice among them, an XOS function is q on the chosen and d on "
        "the others, so one set's value says nothing of another's.",
        _theorem_1_lower,
        lambda: [given(), given(q=5, d=1), given(q=5, d=2), given(q=7, d=2)],
        parameters={
            "q": whole(3, 2, 127),
            "d": whole(1, 0, 20),
            "members": lists(None, whole(None, 1, MOST_SETS)),
            "seed": whole(0, 0, 2**63),
        },
        core_of="XOS is not PMAC-learnable to a factor o(√n / log n).",
        derived="This family, which stands in for the paper's random one at practical sizes.",
    ),
    Entry(
        "bciw.thm-5",
        "Let g(J) = b|J| − Σ|A_j| + |∪A_j| be at least 0 for |J| < τ, and at least d for τ ≤ |J| ≤ 2τ−2. The "
        "sets of at most d items with at most g(J) in ∪A_j for each |J| < τ form a matroid. Its rank "
        "function is gross substitutes, and at most b on each A_j.",
        _theorem_5,
        lambda: [given(), given(sets=[[1, 2, 3, 4], [4, 5, 6, 7], [7, 8, 9, 1]], b=3, d=5, tau=3)],
        parameters={
            "sets": lists(FANO_LINES, whole(None, 1, _MOST_ITEMS), depth=2, most=500),
            "n": whole(None, 1, _MOST_ITEMS),
            "b": whole(2, 0, _MOST_ITEMS),
            "d": whole(3, 0, _MOST_ITEMS),
            "tau": whole(2, 2, _MOST_ITEMS),
        },
        proofs=(
            Calculation(
                "fano",
                INSTANCES,
                "Each of the 128 choices among the Fano plane's lines gives a matroid in which the chosen "
                "lines have rank 2 and the others 3.",
                _fano_subfamilies,
                partial=True,
            ),
        ),
        core_of="Gross substitutes are not PMAC-learnable to a factor o(n^(1/3) / log n).",
        derived="This statement of the matroids of Balcan and Harvey, which the paper cites.",
    ),
]
