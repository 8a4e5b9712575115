"""Ways to state a claim about a whole class, for the prover or for a solver."""

from collections.abc import Callable, Iterable

from certify.core.numbers import Exact
from certify.core.sets import Ground
from certify.engines import smt
from certify.engines.smt.terms import Term

Values = Callable[[int], str]


def linear_text(coefficients: list[int]) -> str:
    """Σ coefficients[S]·f(S) over all sets of a few items, in the prover's language."""
    ground = Ground.of(len(coefficients).bit_length() - 1)
    return " + ".join(f"({c})*f({ground.show(mask)})" for mask, c in enumerate(coefficients) if c)


def refutation(
    n: int, name: str, claim: Callable[[Values], str], low: Exact | None = None, high: Exact | None = None
) -> smt.Script:
    """Ask for a function of a class, with values from low to high, of which the claim is false."""
    from certify.prover.encoding import Encoding
    from certify.verifier.axioms import Axioms

    encoding = Encoding(n, f"A counterexample among the {name} functions on {n} items.")
    encoding.inside(Axioms(n, (name,)))
    for value in map(encoding.value, range(1 << n)):
        encoding.script.require(*[smt.ge(value, low)] if low is not None else [])
        encoding.script.require(*[smt.le(value, high)] if high is not None else [])
    encoding.script.require(smt.negate(claim(encoding.value)))
    return encoding.script


def absolute(term: Term) -> str:
    """|term|."""
    return smt.maximum([term, smt.scale(-1, term)])


def positive_parts(terms: Iterable[Term]) -> str:
    """Σ max(0, term)."""
    return smt.add(smt.maximum([0, term]) for term in terms)


def drop(f: Values, x: int, i: int) -> str:
    """f(x) − f(x with item i flipped)."""
    return smt.subtract(f(x), f(x ^ 1 << i))


def curvature(f: Values, x: int, i: int, j: int) -> str:
    """∂_ij f(x)."""
    both = x | 1 << i | 1 << j
    return smt.subtract(drop(f, both, i), drop(f, both ^ 1 << j, i))
