"""The SMT obligation that says: some trees give this restriction, to within the tolerance."""

from itertools import permutations

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.numbers import Exact, absolute, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import members
from certify.engines import smt
from certify.engines.oxs.search import lift

# There is a constraint for each matching: 13,327 on six items, and 130,922 on seven.
MAX_ITEMS = 7


def obligation(function: SetFunction, items: int, tolerance: Exact) -> tuple[smt.Script, list[list[str]]]:
    """A script that is satisfiable if the restriction is within the tolerance of OXS, and its unknowns."""
    m = items.bit_count()
    if m > MAX_ITEMS:
        raise TooLarge(f"the SMT obligation for OXS takes at most {MAX_ITEMS} items, not {m}")
    values = [function.at(lift(subset, items)) for subset in range(1 << m)]
    best = [subset for subset, value in enumerate(values) if absolute(value - values[-1]) <= 2 * tolerance]
    base = min(best, key=int.bit_count)
    # An OXS function needs only one tree for each item of any set that is worth exactly as much as all.
    count = m if tolerance else base.bit_count()
    script = smt.Script(
        "QF_LRA",
        f"Are there trees that give f on the subsets of {function.ground.show(items)}"
        + (f", to within {show_number(tolerance)}?" if tolerance else "?"),
        "w_j_i is the weight of item number i in tree j. If this is unsat, f is not OXS.",
    )
    weights = [[script.real(f"w_{j + 1}_{i + 1}") for i in members(items)] for j in range(count)]
    script.require(*(smt.ge(weight, 0) for tree in weights for weight in tree))
    script.comment(
        f"The trees are numbered along a best matching of {function.ground.show(lift(base, items))}."
    )
    diagonal = smt.add(weights[j][i] for j, i in enumerate(members(base)))
    script.require(smt.ge(diagonal, values[base] - tolerance))
    for subset, value in enumerate(values):
        checkpoint("writing the OXS obligation", subset / len(values))
        inside = list(members(subset))
        script.comment(f"f({function.ground.show(lift(subset, items))}) = {show_number(value)}")
        matchings = [
            smt.add(tree[i] for tree, i in zip(chosen, inside, strict=True))
            for chosen in permutations(weights, len(inside))
        ]
        script.require(*(smt.le(matching, value + tolerance) for matching in matchings))
        # A set that is worth no more than a subset needs no matching of its own.
        if all(values[subset ^ 1 << i] < value for i in inside):
            script.require(smt.any_of(smt.ge(matching, value - tolerance) for matching in matchings))
    return script, weights
