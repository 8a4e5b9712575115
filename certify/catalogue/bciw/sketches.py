"""How close XOS and subadditive functions are to roots of linear functions and of polynomials."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from certify import families, fourier
from certify.catalogue import (
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Printed,
    Step,
    any_item,
    at_most,
    equal,
    given,
    larger,
    log,
    supporting,
    up_to,
    whole,
)
from certify.catalogue.bciw._common import (
    NOT_XOS,
    harmonic,
    linear_range,
    marked,
    singles,
    three_clauses,
    xos_instances,
)
from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.sets import mask_of, members, set_sizes
from certify.engines import smt
from certify.families.bciw_ellipsoid import ellipsoid_weights, farthest_clause
from certify.families.bciw_sketches import mean_of_powers
from certify.verifier.axioms import Axioms, cover_inequality
from certify.verifier.balanced import balanced_collections

# The largest gap between a subadditive valuation on n items and the XOS function below it.
WORST_GAPS: dict[int, Exact] = {2: 1, 3: Fraction(4, 3), 4: Fraction(3, 2), 5: Fraction(8, 5)}


def _claim_1(case: Case) -> Iterator[Step]:
    low, high, weights = linear_range(case, 2)
    yield supporting(at_most("max w(S)/f(S)² ≤ 1", 1 / Fraction(low), 1, weights))
    yield at_most("max f(S)²/w(S) ≤ n", high, case.pick(case.n, tightened=case.n - 1))


def _gap(case: Case) -> Exact:
    """max f/g for the largest XOS function g below f: clauses bound it from above, and a cover from below."""
    from certify.engines.xos import widest_gap

    if case.values.max() == 0:
        return 1
    factor, cover, clauses = widest_gap(case.table)
    g = Column.of([0])
    for clause in clauses.tolist():
        checkpoint("summing the clauses")
        g = larger(g, Column.over_sets(clause))
        if min(clause) < 0:
            raise RuntimeError("a clause has a negative weight")
    cheapest: Exact = 1
    if cover is not None:
        cover_inequality(cover.target, list(cover.weights), list(cover.weights.values()))
        cheapest = Fraction(case.table.at(cover.target)) / cover.cost(case.table.at)
    if (g > case.values).any() or (g * factor < case.values).any() or cheapest != factor:
        raise RuntimeError("the clauses and the cover do not meet at the gap")
    return factor


def _subadditive_xos(case: Case) -> Iterator[Step]:
    if case.values.max() == 0:
        yield supporting(at_most("f(S) = 0, so g = w = 0 serve for any factor", case.values, 0, case.show))
        return
    name = case.pick("H_n", printed="ln n")
    bound = log(case.n) if case.form is Form.PRINTED else case.pick(harmonic(case.n), tightened=Fraction(1))
    yield at_most(f"max f(S)/g(S) ≤ {name}", _gap(case), bound)
    low, high, weights = linear_range(case, 2)
    yield supporting(at_most("max w(S)/f(S)² ≤ 1", 1 / Fraction(low), 1, weights))
    yield at_most(f"max f(S)²/w(S) ≤ n·({name})²", high, bound * bound * case.n)


def _distinct_covers(size: int) -> Iterator[dict[int, Exact]]:
    """The minimal balanced collections, up to renaming the items. Their sets determine their weights."""
    seen: set[frozenset[int]] = set()
    for cover in balanced_collections(size):
        if frozenset(cover) not in seen:
            yield cover
            for names in permutations(range(size)):
                seen.add(frozenset(mask_of(names[i] for i in members(part)) for part in cover))


def _worst_gaps(form: Form) -> Iterator[smt.Script]:
    from certify.prover.encoding import Encoding

    remark = (
        "The cheapest cover of a set is a minimal balanced collection. By renaming, the set is 1..k, and one "
        "collection stands for all its images."
    )
    encoding = Encoding(
        5, "A subadditive valuation with a cover that is cheaper than the gap allows.", remark
    )
    encoding.inside(Axioms(5, ("valuation", "subadditive")))
    cheap = []
    for size, gap in WORST_GAPS.items():
        factor = form.pick(gap, tightened=gap - Fraction(1, 1000) * (size == 5))
        for cover in _distinct_covers(size):
            cost = smt.linear([(encoding.value(part), factor * weight) for part, weight in cover.items()])
            cheap.append(smt.lt(cost, encoding.value((1 << size) - 1)))
    encoding.script.require(smt.any_of(cheap))
    yield encoding.script


def _ellipsoid(case: Case) -> Iterator[Step]:
    weights, rounds = ellipsoid_weights(singles(case), farthest_clause(case.clauses))
    linear, squares = Column.over_sets(weights), case.values**2
    yield supporting(at_most("the iteration ends, with w ≥ 0", 0, min(weights), f"round {rounds}"))
    yield supporting(at_most("w(S) ≤ f(S)²", linear, squares, case.show))
    yield at_most(
        "f(S)² ≤ (n+1)·w(S)", squares, linear * case.pick(case.n + 1, tightened=case.n - 1), case.show
    )


def _theorem_2(case: Case) -> Iterator[Step]:
    degree, count = case["L"], len(case.clauses)
    table = terms.TermSource(mean_of_powers(case.clauses, degree), case.n).tabulate()
    polynomial, target = Column.of(table), case.values**degree
    yield supporting(at_most("F(S) ≤ f(S)^L", polynomial, target, case.show))
    factor = case.pick(count, tightened=count - 1)
    yield at_most("f(S)^L ≤ R·F(S)", target, polynomial * factor, lambda s: f"{case.show(s)}, R = {count}")
    features, sizes = Column.of(fourier.moebius(table)), set_sizes(case.n)
    yield supporting(at_most("0 ≤ the weight of the feature [T ⊆ S]", 0, features, case.show))
    absent, name = marked(case, (sizes == 0) | (sizes > degree))
    yield equal("that weight is 0 unless 1 ≤ |T| ≤ L", features[absent], 0, name)


ENTRIES = [
    Entry(
        "bciw.claim-1",
        "For an XOS function f there are weights w ≥ 0 with w(S) ≤ f(S)² ≤ n·w(S) for all S.",
        _claim_1,
        xos_instances,
        premises=("xos",),
    ),
    Entry(
        "bciw.subadditive-xos",
        "A subadditive valuation f has an XOS function g with g ≤ f ≤ H_n·g, where H_n = 1 + … + 1/n, and so "
        "weights w ≥ 0 with w(S) ≤ f(S)² ≤ n·H_n²·w(S).",
        _subadditive_xos,
        lambda: [given(NOT_XOS), given(families.symmetric([0, 1, 1, 1, 2])), given(three_clauses())],
        premises=("valuation", "subadditive"),
        proofs=(
            Obligation(
                "gaps",
                up_to(5),
                "The gap f/g is at most 1, 4/3, 3/2 and 8/5 on sets of 2 to 5 items, which is below H_n.",
                _worst_gaps,
                partial=True,
            ),
        ),
        printed=Printed(
            "A subadditive valuation f has an XOS function g with g ≤ f ≤ (ln n)·g, and so weights w ≥ 0 "
            "with w(S) ≤ f(S)² ≤ n·(ln n)²·w(S). The paper's claim is asymptotic; this reads it at a given "
            "n.",
            lambda: [given(any_item(2)), given(NOT_XOS), given(families.symmetric([0, 1, 1, 1, 2]))],
        ),
        derived="The factor H_n, where the paper has ln n.",
        most_items=16,
    ),
    Entry(
        "bciw.ellipsoid",
        "For an XOS function f, the ellipsoid iteration ends with weights w ≥ 0 such that "
        "w(S) ≤ f(S)² ≤ (n+1)·w(S) for all S.",
        _ellipsoid,
        lambda: [*xos_instances(), given(families.fano())],
        premises=("xos",),
        derived="This form of the iteration, after Goemans, Harvey, Iwata and Mirrokni, whom the paper "
        "cites.",
    ),
    Entry(
        "bciw.thm-2",
        "Eq. (1): if f is the maximum of R clauses k_j, then F = (1/R)·Σ k_j^L has F ≤ f^L ≤ R·F, and F is a "
        "non-negative combination of the features [T ⊆ S] with 1 ≤ |T| ≤ L.",
        _theorem_2,
        lambda: [given(three_clauses(), L=degree) for degree in (1, 2, 4)],
        premises=("xos",),
        parameters={"L": whole(2, 1, 64)},
        core_of="XOS functions with R clauses are PMAC-learnable to the factor (R+s)^(1/L), in time n^O(L).",
    ),
]
