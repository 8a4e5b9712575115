"""Brute force for the tests of find, enumerate, gap and extend."""

import json
from functools import cache
from itertools import combinations, product

import certify
from tests.definitions import TEXTBOOK, bits, feasible, gross_substitutes, valuation

# On up to three items, OXS is the gross-substitutes valuations.
SMALL_TEXTBOOK = TEXTBOOK | {"oxs": lambda f: valuation(f) and gross_substitutes(f)}


@cache
def tables(name, n, high, low=0):
    """The tables of a class on up to three items, in lexicographic order."""
    return [f for f in product(range(low, high + 1), repeat=1 << n) if SMALL_TEXTBOOK[name](f)]


def verified(verdict):
    """The verdict, once its certificate has been through JSON and the verifier."""
    assert verdict.status != "unknown", verdict
    certify.verify(json.loads(json.dumps(verdict.certificate)), expect=verdict.status)
    return verdict


def fits(name, n, lower, upper):
    """Whether a member of xos, polymatroid, coverage or additive lies between bounds on some sets."""
    sets = range(1 << n)
    if name == "xos":

        def has_clause(s):
            rows = [[int(t & i > 0) for i in bits(sets[-1])] for t in (*upper, s)]
            return feasible([*rows[:-1], [-c for c in rows[-1]]], [*upper.values(), -lower[s]])

        return all(map(has_clause, lower))
    if name == "polymatroid":
        forms = [[int(s == t) for t in sets[1:]] for s in sets]
        axioms = [((a | b, a & b), (a, b)) for a, b in combinations(sets, 2)]
        axioms += [((a,), (b,)) for a, b in combinations(sets, 2) if a & b == a]
    else:
        columns = sets[1:] if name == "coverage" else bits(sets[-1])
        forms, axioms = [[int(s & t > 0) for t in columns] for s in sets], []
    rows = [[small.count(t) - large.count(t) for t in sets[1:]] for small, large in axioms]
    rows += [forms[s] for s in upper] + [[-c for c in forms[s]] for s in lower]
    return feasible(rows, [0] * len(axioms) + [*upper.values(), *(-x for x in lower.values())])
