"""Functions with few trees or few leaves: what their items' values, or a sample, say about them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from certify import families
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
    choice,
    equal,
    exp,
    fact,
    given,
    larger,
    log,
    select,
    supporting,
    up_to,
)
from certify.catalogue.bciw._common import (
    marked,
    masks,
    most_leaves,
    sample_size,
    singles,
    three_clauses,
    two_trees,
)
from certify.catalogue.bciw.separators import PROBABILITY, SETS
from certify.catalogue.premises import require_class
from certify.core.budget import checkpoint
from certify.core.numbers import Exact, show_number
from certify.core.sets import mask_of, members, set_sizes
from certify.engines import smt


def _sample(case: Case) -> list[int]:
    """The sampled sets: by default, each two neighbouring items."""
    return [3 << i for i in range(case.n - 1)] or [1] if case["sample"] is None else masks(case, "sample")


def _least_labels(case: Case, sample: list[int]) -> list[Exact | None]:
    """Algorithm 2's h(i), or None for an item that no sampled set holds."""
    return [min((case.values.at(s) for s in sample if s >> i & 1), default=None) for i in range(case.n)]


def _hypothesis(labels: list[Exact | None]) -> Column:
    return Column.over_sets((label or 0 for label in labels), np.maximum)


def _algorithm_2(case: Case) -> Iterator[Step]:
    sample, leaves = _sample(case), most_leaves(case.clauses)
    labels, values = _least_labels(case, sample), singles(case)
    seen = [(i, label) for i, label in enumerate(labels) if label is not None]
    lefts, rights = [values[i] for i, _ in seen], [label for _, label in seen]
    yield at_most("eq. (3): f(i) ≤ h(i) if i was seen", lefts, rights, lambda k: case.show(1 << seen[k][0]))
    sets = np.array(sample, np.int64)
    h, f = _hypothesis(labels)[sets], case.values[sets]
    yield at_most("eq. (2): h(S) ≤ f(S) on the sample", h, f, lambda k: case.show(sample[k]))
    factor = case.pick(leaves, tightened=leaves - 1)
    yield at_most(
        "eq. (2): f(S) ≤ R·h(S) on the sample",
        f,
        h * factor,
        lambda k: f"{case.show(sample[k])}, R = {leaves}",
    )


def _theorem_3(case: Case) -> Iterator[Step]:
    labels, leaves = _least_labels(case, _sample(case)), most_leaves(case.clauses)
    h, unseen = _hypothesis(labels), mask_of(i for i, label in enumerate(labels) if label is None)
    settled = (np.arange(1 << case.n) & case.pick(unseen, tightened=0) == 0) & (h <= case.values)
    sets, name = marked(case, settled)
    yield at_most("f(S) ≤ R·h(S) if S would change no h(i)", case.values[sets], h[sets] * leaves, name)
    n, epsilon, delta = case.n, case["epsilon"], case["delta"]
    m = sample_size(n, epsilon, delta)
    yield supporting(
        at_most("n·(1−ε/n)^m ≤ δ", exp(log(1 - Fraction(epsilon, n)) * m) * n, delta, f"m = {m}")
    )


def _lemma_3(case: Case) -> Iterator[Step]:
    sample = _sample(case)
    labels, sets = _least_labels(case, sample), np.array(sample, np.int64)
    yield equal(
        "h(S) = f(S) on the sample",
        _hypothesis(labels)[sets],
        case.values[sets],
        lambda k: case.show(sample[k]),
    )
    allowed = {*singles(case), *case.pick([0], tightened=[], printed=[])}
    text = "each h(i) is " + case.pick("0 or ", printed="") + "the value of some item"
    for i, label in enumerate(labels):
        yield fact(text, (label or 0) in allowed, f"h({case.show(1 << i)}) = {show_number(label or 0)}")


def _lemma_4(case: Case) -> Iterator[Step]:
    count, sets = len(case.trees), np.arange(1 << case.n)
    best = select(set_sizes(case.n) <= case.pick(count, tightened=count - 1), case.values, 0)
    for i in range(case.n):
        best = larger(best, best[sets & ~(1 << i)])
    text = "eq. (6): f(S) = max f(T) over T ⊆ S with |T| ≤ R"
    yield equal(text, case.values, best, lambda s: f"{case.show(s)}, R = {count}")


def _theorem_4(case: Case) -> Iterator[Step]:
    sets, best = np.arange(1 << case.n), case.values * 0
    for tree in case.trees:
        checkpoint("choosing one leaf from each tree")
        before = best
        for i in (i for i, weight in enumerate(tree) if weight):
            rest = before[sets & ~(1 << i)] if case.form is not Form.PRINTED else before
            best = larger(best, select(sets >> i & 1 == 1, rest + tree[i], 0))
    text = (
        f"(1) the best sum of one leaf a tree, {case.pick('no item twice', printed='chosen freely')}, is f(S)"
    )
    yield equal(text, best, case.values, case.show)
    total, leaves = Column.over_sets(singles(case)), most_leaves(case.trees)
    yield at_most("(2) eq. (4): f(S) ≤ Σ f(i)", case.values, total, case.show)
    scaled = case.values * case.pick(leaves, tightened=leaves - 1)
    yield at_most("(2) eq. (4): Σ f(i) ≤ R·f(S)", total, scaled, lambda s: f"{case.show(s)}, R = {leaves}")


def _theorem_6_2(case: Case) -> Iterator[Step]:
    if case["kind"] == "oxs":
        require_class(case.f, "oxs", 1)
        by_max, by_sum = len(case.trees), most_leaves(case.trees)
    else:
        by_max, by_sum = most_leaves(case.clauses), len(case.clauses)
    by_max, by_sum = case.pick((by_max, by_sum), tightened=(by_sum, by_max))
    largest, total = Column.over_sets(singles(case), np.maximum), Column.over_sets(singles(case))
    yield at_most("max f(i) ≤ f(S)", largest, case.values, case.show)
    yield at_most(
        "f(S) ≤ R·max f(i)", case.values, largest * by_max, lambda s: f"{case.show(s)}, R = {by_max}"
    )
    yield at_most(
        "Σ f(i) / R′ ≤ f(S)", total / by_sum, case.values, lambda s: f"{case.show(s)}, R′ = {by_sum}"
    )
    yield at_most("f(S) ≤ Σ f(i)", case.values, total, case.show)


def _unknown_trees(heading: str, n: int, count: int) -> tuple[smt.Script, list[list[str]], list[str]]:
    """A script with unknown trees, their weights, and each set's best matching into them."""
    script = smt.Script("QF_LRA", heading, "Fewer items or trees are the case of weights that are 0.")
    trees = [[script.real(f"w_{j}_{i}") for i in range(1, n + 1)] for j in range(1, count + 1)]
    script.require(*(smt.ge(weight, 0) for tree in trees for weight in tree))
    best = [smt.real(0)] * (1 << n)
    for j, tree in enumerate(trees, 1):
        options = [
            [best[s], *(smt.add([best[s ^ 1 << i], tree[i]]) for i in members(s))] for s in range(1 << n)
        ]
        best = [script.define(f"best_{j}_{s:x}", smt.maximum(listed)) for s, listed in enumerate(options)]
    return script, trees, best


def _equation_6(form: Form) -> Iterator[smt.Script]:
    for count in (1, 2):
        script, _, f = _unknown_trees(f"Eq. (6) for {count} trees, on the set of all 3 items.", 3, count)
        small = (f[s] for s in range(8) if s.bit_count() <= form.pick(count, tightened=1))
        script.require(smt.negate(smt.eq(f[7], smt.maximum(small))))
        yield script


def _equation_4(form: Form) -> Iterator[smt.Script]:
    script, trees, f = _unknown_trees("Eq. (4) for 2 trees, on the set of all 3 items.", 3, 2)
    total = smt.add([f[1], f[2], f[4]])
    broken = [smt.gt(f[7], total)]
    for leaves in (1, 2, 3):
        sparse = (
            smt.any_of(smt.all_of(smt.eq(w, 0) for w in zeros) for zeros in combinations(tree, 3 - leaves))
            for tree in trees
        )
        factor = form.pick(Fraction(leaves), tightened=Fraction(99 * leaves, 100))
        broken.append(smt.all_of([*sparse, smt.gt(total, smt.scale(factor, f[7]))]))
    script.require(smt.any_of(broken))
    yield script


_SAMPLED = {"sample": SETS}

ENTRIES = [
    Entry(
        "bciw.algorithm-2",
        "Let f be XOS with at most R leaves in a clause, h(i) the least value of a sampled set that holds i, "
        "and h(S) = max h(i). Then f(i) ≤ h(i) for each item seen, and h ≤ f ≤ R·h on each sampled set.",
        _algorithm_2,
        lambda: [given(three_clauses()), given(families.additive([1, 1]), sample=[[1], [2], [1, 2]])],
        premises=("xos",),
        parameters=_SAMPLED,
    ),
    Entry(
        "bciw.thm-3",
        "Algorithm 2's h is within the factor R on every set that would neither define nor lower an h(i), "
        "and m = ⌈(n/ε)·ln(n/δ)⌉ has n·(1−ε/n)^m ≤ δ.",
        _theorem_3,
        lambda: [given(three_clauses()), given(three_clauses(), sample=[[1, 3], [2]])],
        premises=("xos",),
        parameters=_SAMPLED | {"epsilon": PROBABILITY, "delta": PROBABILITY},
        core_of="XOS functions with at most R leaves in a clause are PMAC-learnable to the factor R(1+η).",
        derived="The factor R without η, and this sample size.",
    ),
    Entry(
        "bciw.lemma-3",
        "For a unit-demand f, Algorithm 2's h equals f on the sample, and each h(i) is 0 or the value of "
        "some item, so there are at most (n+1)^n hypotheses.",
        _lemma_3,
        lambda: [given(families.unit_demand([3, 1, 4, 1, 5])), given(any_item(2), sample=[[1]])],
        premises=("unit-demand",),
        parameters=_SAMPLED,
        printed=Printed(
            "For a unit-demand f, each h(i) of Algorithm 2 is the value of some item, so there are at most "
            "n^n hypotheses.",
            lambda: [given(any_item(2), sample=[[1]])],
        ),
        core_of="Algorithm 2 PAC-learns unit-demand functions.",
        derived="The count (n+1)^n.",
    ),
    Entry(
        "bciw.lemma-4",
        "Eq. (6): if f is OXS with R trees, f(S) is the largest value of a subset of S with at most R items.",
        _lemma_4,
        lambda: [given(two_trees()), given([0, 2, 2, 3])],
        premises=("oxs",),
        proofs=(
            Obligation(
                "trees", up_to(3), "Eq. (6) holds for any one or two trees.", _equation_6, partial=True
            ),
        ),
        core_of="For a constant R, OXS functions with R trees are PAC-learnable.",
    ),
    Entry(
        "bciw.thm-4",
        "For an OXS f: (1) f is the maximum of the clauses that take one leaf from each tree and no item "
        "twice; (2) with at most R leaves in a tree, eq. (4): f(S) ≤ Σ_{i∈S} f(i) ≤ R·f(S).",
        _theorem_4,
        lambda: [given(two_trees()), given(families.oxs([[1, 1, 1]]))],
        premises=("oxs",),
        proofs=(
            Obligation("trees", up_to(3), "Eq. (4) holds for any two trees.", _equation_4, partial=True),
        ),
        printed=Printed(
            "An OXS f is the maximum of the clauses that take one leaf from each tree, chosen freely.",
            lambda: [given(families.oxs([[1], [1]]))],
        ),
        core_of="OXS functions with R trees, or R leaves in a tree, are PMAC-learnable to about the factor "
        "R.",
    ),
    Entry(
        "bciw.thm-6-2",
        "The items' values give f within a factor on every set. The largest of them gives R, the most leaves "
        "in an XOS clause or the number of OXS trees; their sum gives R′, the number of XOS clauses or the "
        "most leaves in an OXS tree.",
        _theorem_6_2,
        lambda: [given(three_clauses()), given(families.additive([1] * 4)), given(two_trees(), kind="oxs")],
        premises=("xos",),
        parameters={"kind": choice("xos", "oxs")},
    ),
]
