"""The chain of classes from OXS to subadditive, and the constructions behind its links."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from certify import families
from certify.catalogue import (
    ALL_N,
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Printed,
    Step,
    Theorem,
    at_most,
    belongs,
    below,
    equal,
    fact,
    given,
    up_to,
)
from certify.catalogue.entries import INSTANCES
from certify.catalogue.premises import certified
from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.sets import members, set_sizes
from certify.engines import smt
from certify.verifier.axioms import Axioms

CHAIN = ("oxs", "gross-substitutes", "submodular", "xos", "subadditive")
# For each link of the chain, a valuation in the larger class only.
SEPARATIONS = (
    (0, 2, 2, 2, 2, 3, 3, 3, 2, 3, 3, 3, 2, 3, 3, 3),
    (0, 1, 1, 2, 2, 2, 2, 2),
    (0, 1, 1, 1, 1, 1, 2, 2),
    (0, 1, 1, 1, 1, 1, 1, 2),
)


def _links(form: Form) -> list[tuple[str, str]]:
    return list(pairwise(form.pick(CHAIN, tightened=CHAIN[::-1])))


def _lemma_1(case: Case) -> Iterator[Step]:
    for small, large in _links(case.form):
        if (outer := certified(case.f, large)).status == "holds":
            yield fact(f"{small} ⇒ {large}", True, f"f is {large}")
        else:
            inside = case.is_in(small)
            reason = outer.explanation.split("\n")[0]
            yield fact(
                f"{small} ⇒ {large}", not inside, f"f is {small}, but {reason}" if inside else "f is neither"
            )


def _strict(form: Form) -> Iterator[Step]:
    for (small, large), table in zip(_links(form), SEPARATIONS, strict=True):
        yield belongs(f"{table} is {large}", table, large)
        yield belongs(f"{table} is not {small}", table, small, inside=False)


def _first_link(form: Form) -> Iterator[smt.Script]:
    from certify.prover.encoding import Encoding

    remark = "Fewer items are the case of items worth nothing."
    encoding = Encoding(3, "An OXS function that is not gross substitutes.", remark)
    encoding.inside(Axioms(3, (form.pick("oxs", tightened="polymatroid"),)))
    encoding.script.require(encoding.outside("gross-substitutes"))
    yield encoding.script


def _third_link(form: Form) -> Iterator[dict[str, Any]]:
    classes = form.pick(["polymatroid"], tightened=["valuation", "subadditive"])
    return ({"implies": "xos", "classes": classes, "n": n, "from_axioms": True} for n in range(1, 6))


def _last_link(form: Form) -> Iterator[dict[str, Any]]:
    text = form.pick("f(A | B) <= f(A) + f(B)", tightened="f(A | B) + f(A & B) <= f(A) + f(B)")
    yield {"text": text, "classes": ["xos"], "n": form.pick(None, tightened=3)}


def _footnote_3(case: Case) -> Iterator[Step]:
    n, cells = case.n, case.table.numerators(2 * case.n)
    sets = np.arange(1 << n)
    # best[P][S] is the most that S gets from the marginals along any order of P.
    best = {0: np.zeros(1 << n, cells.dtype)}
    for prefix in range(1, 1 << n):
        checkpoint("going through the orders", prefix / (1 << n))
        lasts = list(members(prefix))[: case.pick(n, tightened=1)]
        gains = ((i, cells[prefix] - cells[prefix ^ 1 << i]) for i in lasts)
        options = [best[prefix ^ 1 << i] + (sets >> i & 1).astype(cells.dtype) * gain for i, gain in gains]
        best[prefix] = np.maximum.reduce(options)
    largest = Column(best[(1 << n) - 1], case.values.denominator)
    yield equal("max over the orders of the marginals' sum on S = f(S)", largest, case.values, case.show)


def _orders(form: Form) -> Iterator[smt.Script]:
    from certify.prover.encoding import Encoding

    n = form.pick(5, tightened=3)
    remark = (
        "The order 1, 2, ... stands for all, by renaming; fewer items are the case of items worth nothing."
    )
    encoding = Encoding(n, "Footnote 3: the marginals exceed f on a set, or miss it on a prefix.", remark)
    encoding.inside(Axioms(n, (form.pick("polymatroid", tightened="xos"),)))
    marginals = [smt.subtract(encoding.value((2 << i) - 1), encoding.value((1 << i) - 1)) for i in range(n)]
    sums = {mask: smt.add(marginals[i] for i in members(mask)) for mask in range(1 << n)}
    over = [smt.gt(total, encoding.value(mask)) for mask, total in sums.items()]
    short = [smt.lt(sums[(1 << k) - 1], encoding.value((1 << k) - 1)) for k in range(n + 1)]
    encoding.script.require(smt.any_of([*over, *short]))
    yield encoding.script


def _matched(trees: list[list[Exact]], n: int) -> terms.TermSource:
    return terms.TermSource(terms.Matching(dict(enumerate(tree)) for tree in trees), n)


def _tree_bound(case: Case) -> Iterator[Step]:
    n, sizes, top = case.n, set_sizes(case.n), case.values.max()
    (spanning,) = case.values.equals(top).nonzero()
    basis = int(spanning[sizes[spanning].argmin()])
    kept = list(case.trees)
    for tree in case.trees:
        others = list(kept)
        others.remove(tree)
        if _matched(others, n).at(basis) == top:
            kept = others
    kept = case.pick(kept, tightened=kept[1:])
    yield at_most("trees kept ≤ r", len(kept), basis.bit_count(), f"B = {case.show(basis)}")
    yield equal(
        "best matching into the kept trees = f(S)", _matched(kept, n).tabulate(), case.values, case.show
    )
    (fewer,) = (sizes < basis.bit_count()).nonzero()
    yield below("f(S) < f(all items) if |S| < r", case.values[fewer], top, lambda k: case.show(int(fewer[k])))


_WITHOUT_ZERO = ("submodular", "monotone", "nonnegative")

ENTRIES = [
    Entry(
        "bciw.lemma-1",
        "Among valuations, which have f(∅) = 0: OXS ⊂ gross substitutes ⊂ submodular ⊂ XOS ⊂ subadditive, "
        "and each inclusion is strict.",
        _lemma_1,
        lambda: [given([0, 2, 2, 3]), *map(given, SEPARATIONS)],
        premises=("valuation",),
        proofs=(
            Calculation(
                "strict",
                INSTANCES,
                "A valuation separates each two neighbouring classes.",
                _strict,
                partial=True,
            ),
            Obligation(
                "substitutes", up_to(3), "OXS functions are gross substitutes.", _first_link, partial=True
            ),
            Theorem("xos", up_to(5), "Submodular valuations are XOS.", _third_link, partial=True),
            Theorem("subadditive", ALL_N, "XOS functions are subadditive.", _last_link, partial=True),
        ),
        printed=Printed(
            "Among monotone, non-negative functions, with f(∅) left free: "
            "OXS ⊂ gross substitutes ⊂ submodular ⊂ XOS ⊂ subadditive.",
            lambda: [given([1, 1])],
            ("monotone", "nonnegative"),
        ),
    ),
    Entry(
        "bciw.footnote-3",
        "A submodular valuation is the maximum, over all orders of the items, of the additive function "
        "whose weights are the marginal values along the order.",
        _footnote_3,
        lambda: [given(SEPARATIONS[0]), given(SEPARATIONS[1]), given(families.fano())],
        premises=("polymatroid",),
        proofs=(
            Obligation(
                "orders",
                up_to(5),
                "An order's marginals sum to at most f on every set, and to f on its prefixes.",
                _orders,
            ),
        ),
        printed=Printed(
            "A monotone, non-negative submodular function, with f(∅) left free, is that maximum over orders.",
            lambda: [given([1, 1])],
            _WITHOUT_ZERO,
        ),
        most_items=12,
    ),
    Entry(
        "bciw.oxs-decide",
        "An OXS function needs exactly r trees, where r is the size of a smallest set B that is worth as "
        "much as all items: those of a best matching of B.",
        _tree_bound,
        lambda: [
            given([0, 2, 2, 3]),
            given(families.oxs([[3, 1, 0], [1, 1, 1], [2, 2, 0], [0, 1, 0], [1, 0, 4]])),
            given(families.oxs([[5, 4, 4, 1], [2, 3, 1, 2]])),
        ],
        premises=("oxs",),
        derived="The whole statement.",
    ),
]
