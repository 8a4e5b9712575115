"""The appendix and the remarks: Rademacher complexity, the separating example, and other classes' degrees."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import product

from certify import families, fourier
from certify.catalogue import (
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    Theorem,
    any_item,
    at_most,
    belongs,
    below,
    equal,
    given,
    larger,
    lists,
    sqrt,
    supporting,
    up_to,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import spectrum
from certify.catalogue.parameters import Parameter
from certify.core.errors import TooLarge
from certify.core.numbers import parameter
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, members, set_sizes
from certify.engines import smt
from certify.families.fv_examples import rademacher, rademacher_clause, rademacher_vectors, separating_example

_MOST_COORDINATES = 12
# Past this many items, listing the signed vectors takes too long: there can be nearly 4^n.
_MOST_SIGNED = 7


def _complexity(case: Case) -> Iterator[Step]:
    vectors = case["vectors"]
    if any(len(vector) > _MOST_COORDINATES for vector in vectors):
        raise TooLarge(f"it is checked on vectors of up to {_MOST_COORDINATES} entries")
    f = rademacher(vectors)
    values = Column.of(f.table())
    if case.form is Form.TIGHTENED:
        values *= Column.of([Fraction(1, max(size, 1)) for size in set_sizes(f.n).tolist()])
    yield belongs("R_V is XOS", SetFunction(values.table(), f.ground), "xos")
    for mask in range(len(values)):
        weights, where = rademacher_clause(vectors, mask), f"A = {f.ground.show(mask)}"
        clause = Column.over_sets(weights)
        yield supporting(at_most("the clause of A has no negative weight", 0, min(weights, default=0), where))
        yield equal("it reaches R_V on A", clause.at(mask), values.at(mask), where)
        yield supporting(at_most("it is nowhere above R_V", clause, values, where))


def _two_vectors(form: Form) -> Iterator[smt.Script]:
    from certify.prover.encoding import Encoding

    encoding = Encoding(3, "The Rademacher complexity of two unknown vectors, outside XOS.")
    vectors = [[encoding.script.real(f"{name}_{i + 1}") for i in range(3)] for name in "uv"]
    for mask in range(8):
        chosen = list(members(mask))
        best = [
            smt.maximum(
                smt.linear(zip([vector[i] for i in chosen], signs, strict=True)) for vector in vectors
            )
            for signs in product((1, -1), repeat=len(chosen))
        ]
        share = Fraction(1, len(best) * form.pick(1, tightened=max(len(chosen), 1)))
        encoding.script.require(smt.eq(encoding.value(mask), smt.scale(share, smt.add(best))))
    encoding.script.require(encoding.outside("xos"))
    yield encoding.script


def _as_complexity(case: Case) -> Iterator[Step]:
    n = min(case.n, _MOST_SIGNED)
    part = case.values[: 1 << n]
    vectors = rademacher_vectors(SetFunction(part.table(), Ground.of(n)))
    kept = [v for v in vectors if case.form is not Form.TIGHTENED or min(v) >= 0]
    text = "R_V = f, with V listed in full" + f", on the first {n} items" * (n < case.n)
    yield equal(text, rademacher(kept).table(), part, case.show)
    if n < case.n:
        # Whatever σ is, V holds each clause with those very signs, and no other signs do better.
        best = reduce(larger, map(Column.over_sets, case.clauses), Column.of(0))
        yield equal(
            "R_V = f, taking for each σ the vectors whose signs match it", best, case.values, case.show
        )


def _separation(case: Case) -> Iterator[Step]:
    values = separating_example().values()
    values[-1] = case.pick(values[-1], tightened=Fraction(4, 5))
    yield belongs("f is monotone, and f(∅) = 0", values, "valuation")
    yield supporting(at_most("f ≤ 1, so no step exceeds 1", values, 1))
    yield belongs("f is self-bounding", values, "self-bounding")
    yield below("f({1}) + f({2,3}) < f({1,2,3})", values[0b001] + values[0b110], values[0b111])
    yield belongs("f is not XOS", values, "xos", inside=False)


def _other_classes(case: Case) -> Iterator[Step]:
    n, levels = case.n, fourier.levels(case.table)
    for d in range(n + 1):
        yield at_most(
            "W^{>d} ≤ √n / (4(d+1))", levels.tail(d), sqrt(n) * Fraction(1, 4 * (d + 1)), f"d = {d}"
        )
    if case.is_in("coverage"):
        for d in range(n + 1):
            bound = Fraction(1, case.pick(2, tightened=8) << d)
            yield at_most("W^{>d} ≤ 2^(−d−1), as f is a coverage function", levels.tail(d), bound, f"d = {d}")
        yield at_most("Σ |f̂(S)| ≤ 2, as f is a coverage function", abs(spectrum(case.table)).sum(), 2)
    parity = families.symmetric([Fraction(1 + size % 2, 2) for size in range(n + 1)])
    values = Column.of(parity.table())
    yield supporting(
        at_most(
            "(1 + |x| mod 2)/2 is subadditive: its largest value ≤ twice its least",
            values.max(),
            2 * values.min(),
        )
    )
    yield equal("it has W^n = 1/16", fourier.levels(parity).weight(n), Fraction(1, 16))


ENTRIES = [
    Entry(
        "fv.thm-A.1",
        "For a nonempty finite set V of vectors and uniform signs σ, R_V(A) = E max over v of Σ_A σ_i·v_i "
        "is XOS. The clause of A gives item i the weight E[σ_i·v_i], where v is a maximiser.",
        _complexity,
        lambda: [
            given(),
            given(vectors=[[3, -1, 0, 2, "1/2"], [-2, 2, 1, 0, 1], [0, 1, -4, 1, 1], [1, 1, 1, -1, -3]]),
        ],
        parameters={
            "vectors": lists([[1, 1, 1], [-1, -1, -1]], Parameter(None, parameter), depth=2, most=1000)
        },
        proofs=(
            Obligation(
                "pairs",
                "all pairs of vectors for n ≤ 3",
                "R_V is XOS, with the entries as unknowns. Zero entries pad a smaller n.",
                _two_vectors,
                partial=True,
            ),
        ),
        derived="The explicit clauses.",
    ),
    Entry(
        "fv.thm-A.2",
        "If V holds every clause of an XOS function f under every choice of signs, then R_V = f.",
        _as_complexity,
        lambda: samples.each([*samples.unit_xos(), any_item(9)]),
        premises=("xos",),
    ),
    Entry(
        "fv.example-A.2",
        "On 3 items, the values (0, 1, 2, 3, 3, 4, 3, 5)/5 in bitmask order are monotone and "
        "self-bounding, but not subadditive, and so not XOS. No such function with f(∅) = 0 has 2 items.",
        _separation,
        lambda: [given()],
        proofs=(
            Theorem(
                "least",
                up_to(2),
                "Every monotone self-bounding function with f(∅) = 0 is XOS.",
                lambda form: [
                    {"implies": "xos", "classes": ["valuation", "self-bounding"], "n": n}
                    for n in (1, form.pick(2, tightened=3))
                ],
                partial=True,
            ),
        ),
        derived="The values, which may differ from the paper's, and that 3 items are needed.",
    ),
    Entry(
        "fv.remark-degrees",
        "A monotone f into [0, 1] has W^{>d} ≤ √n / (4(d+1)). If it is a coverage function, W^{>d} ≤ "
        "2^(−d−1) and Σ |f̂(S)| ≤ 2. The subadditive, non-monotone function (1 + |x| mod 2)/2 has W^n = "
        "1/16.",
        _other_classes,
        lambda: samples.each([[0, 1], *samples.unit_xos(), *samples.formulas()]),
        premises=("monotone", "unit"),
        core_of="Coverage functions have deg_ε = O(log(1/ε)). At a constant ε, monotone functions can "
        "need the degree Ω(√n), and subadditive ones Ω(n).",
        derived="The constants, and the subadditive example.",
    ),
]
