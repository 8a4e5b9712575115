"""Lemmas 5 and 6, and the lower bound for value queries that they serve."""

from collections.abc import Iterator

from certify.catalogue import ALL_N, Case, Column, Entry, Form, Obligation, Step, equal, given, smaller, whole
from certify.core import terms
from certify.core.sets import Ground, set_sizes
from certify.engines import smt
from certify.families.bciw import goemans, goemans_trees

_ITEMS = whole(6, 1, 18)
_ZERO = smt.integer(0)


def _hidden(case: Case, size: int) -> range:
    case.require(size <= case["n"], "X is a set of items", f"X would have {size} of the {case['n']} items")
    return range(1, size + 1)


def _overlaps(n: int, size: int) -> Column:
    return Column.over_sets(int(i < size) for i in range(n))


def _lemma_5(case: Case) -> Iterator[Step]:
    n, size, c = case["n"], len(_hidden(case, case["size"])), case["c"]
    trees = terms.Matching([dict.fromkeys(range(size), 1)] * case.pick(c, tightened=c - 1))
    matched = terms.TermSource(trees, n).tabulate()
    yield equal("best matching = min(c, |S∩X|)", matched, smaller(c, _overlaps(n, size)), Ground.of(n).show)


def _lemma_6(case: Case) -> Iterator[Step]:
    n, alpha, beta, hidden = case["n"], case["alpha"], case["beta"], _hidden(case, case["size"])
    matched = goemans_trees(n, alpha, case.pick(beta, tightened=beta + 1), hidden).table()
    formula = goemans(n, alpha, beta, hidden).table()
    yield equal("best matching = min(β + |S∖X|, |S|, α)", matched, formula, Ground.of(n).show)


def _theorem_6_1(case: Case) -> Iterator[Step]:
    n, alpha, beta = case["n"], case["alpha"], case["beta"]
    hidden = _hidden(case, alpha)
    case.require(beta <= alpha, "β ≤ α", f"β = {beta} and α = {alpha}")
    f, plain = Column.of(goemans_trees(n, alpha, beta, hidden).table()), smaller(set_sizes(n), alpha)
    yield equal("f_X(X) = β", f.at((1 << alpha) - 1), beta)
    yield equal("min(|X|, α) = α", plain.at((1 << alpha) - 1), alpha)
    (blind,) = (_overlaps(n, alpha) <= case.pick(beta, tightened=beta + 1)).nonzero()
    text = "f_X(S) = min(|S|, α) if |S∩X| ≤ β"
    yield equal(text, f[blind], plain[blind], lambda k: Ground.of(n).show(int(blind[k])))


def _naturals(script: smt.Script, names: str) -> list[str]:
    unknowns = [script.integer(name) for name in names.split()]
    script.require(*(smt.ge(unknown, _ZERO) for unknown in unknowns))
    return unknowns


def _sum(*parts: str) -> str:
    return smt.add(parts, "Int")


def _deny_best_matching(
    script: smt.Script, inside: str, outside: str, wide: str, narrow: str, value: str
) -> None:
    """Assert that ``value`` is not the size of the largest matching of a set into trees of weight 1."""
    script.comment(
        "Wide trees take any item, and narrow trees only those outside X. Trees of one kind are alike, so a\n"
        "matching is three counts: x items of X and y others in wide trees, and z others in narrow trees.\n"
        "Either some matching beats the value, or the greedy one is not a matching of that size."
    )

    def is_matching(x: str, y: str, z: str) -> str:
        limits = [(x, inside), (_sum(y, z), outside), (_sum(x, y), wide), (z, narrow)]
        return smt.all_of(smt.le(low, high) for low, high in [*limits, (_ZERO, x), (_ZERO, y), (_ZERO, z)])

    some = _naturals(script, "x y z")
    z = script.define("greedy_z", smt.minimum([outside, narrow]), "Int")
    y = script.define("greedy_y", smt.minimum([smt.subtract(outside, z), wide]), "Int")
    x = script.define("greedy_x", smt.minimum([inside, smt.subtract(wide, y)]), "Int")
    beaten = smt.all_of([is_matching(*some), smt.gt(_sum(*some), value)])
    reached = smt.all_of([is_matching(x, y, z), smt.eq(_sum(x, y, z), value)])
    script.require(smt.any_of([beaten, smt.negate(reached)]))


def _lemma_5_for_all_n(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_LIA", "Lemma 5. Items outside X are in no tree, so S counts as its part in X.")
    inside, c = _naturals(script, "inside c")
    trees = form.pick(c, tightened=_sum(c, smt.integer(1)))
    _deny_best_matching(script, inside, _ZERO, trees, _ZERO, smt.minimum([c, inside]))
    yield script


def _goemans_script(heading: str) -> tuple[smt.Script, list[str], str]:
    script = smt.Script("QF_LIA", f"{heading} S has `inside` items in X, and `outside` others.")
    inside, outside, alpha, beta = unknowns = _naturals(script, "inside outside alpha beta")
    value = smt.minimum([_sum(beta, outside), _sum(inside, outside), alpha])
    return script, unknowns, script.define("value", value, "Int")


def _lemma_6_for_all_n(form: Form) -> Iterator[smt.Script]:
    script, (inside, outside, alpha, beta), value = _goemans_script("Lemma 6.")
    wide = script.define("wide", form.pick(smt.minimum([alpha, beta]), tightened=beta), "Int")
    narrow = script.define("narrow", smt.maximum([_ZERO, smt.subtract(alpha, beta)]), "Int")
    _deny_best_matching(script, inside, outside, wide, narrow, value)
    yield script


def _theorem_6_1_for_all_n(form: Form) -> Iterator[smt.Script]:
    script, (inside, outside, alpha, beta), value = _goemans_script("The core of Theorem 6(1).")
    limit = form.pick(beta, tightened=_sum(beta, smt.integer(1)))
    seen = [smt.le(inside, limit), smt.negate(smt.eq(value, smt.minimum([_sum(inside, outside), alpha])))]
    at_x = [smt.eq(inside, alpha), smt.eq(outside, _ZERO), smt.negate(smt.eq(value, beta))]
    script.require(smt.le(beta, alpha), smt.any_of([smt.all_of(seen), smt.all_of(at_x)]))
    yield script


ENTRIES = [
    Entry(
        "bciw.lemma-5",
        "min(c, |S∩X|) is OXS: it is the best matching into c trees of weight 1 on X.",
        _lemma_5,
        lambda: [given(), given(n=7, size=3, c=5), given(n=4, size=4, c=0)],
        parameters={"n": _ITEMS, "size": whole(4, 0, 18), "c": whole(2, 0, 100)},
        proofs=(
            Obligation(
                "counts", ALL_N, "The trees give min(c, |S∩X|) for every c, X and S.", _lemma_5_for_all_n
            ),
        ),
    ),
    Entry(
        "bciw.lemma-6",
        "min(β + |S∖X|, |S|, α) is OXS: it is the best matching into min(α, β) trees of weight 1 on all "
        "items and max(0, α − β) trees of weight 1 outside X.",
        _lemma_6,
        lambda: [given(), given(n=7, size=3, alpha=2, beta=5), given(n=5, size=2, alpha=6, beta=0)],
        parameters={
            "n": _ITEMS,
            "size": whole(4, 0, 18),
            "alpha": whole(4, 0, 100),
            "beta": whole(2, 0, 100),
        },
        proofs=(
            Obligation(
                "counts", ALL_N, "The trees give the formula for every α, β, X and S.", _lemma_6_for_all_n
            ),
        ),
    ),
    Entry(
        "bciw.thm-6-1",
        "For |X| = α ≥ β, the OXS function f_X of Lemma 6 equals min(|S|, α) on every S with |S∩X| ≤ β, "
        "yet on X the two are β and α.",
        _theorem_6_1,
        lambda: [given(), given(n=10, alpha=5, beta=1)],
        parameters={"n": _ITEMS, "alpha": whole(4, 0, 18), "beta": whole(2, 0, 18)},
        proofs=(
            Obligation(
                "counts",
                ALL_N,
                "For |X| = α ≥ β, f_X(X) = β, and f_X(S) = min(|S|, α) if |S∩X| ≤ β.",
                _theorem_6_1_for_all_n,
            ),
        ),
        core_of="Polynomially many value queries learn OXS and gross substitutes to the factor √n, up to "
        "logarithms, and no better.",
    ),
]
