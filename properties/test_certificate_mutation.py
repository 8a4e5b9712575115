"""However a certificate is changed, what the verifier accepts is true."""

import copy
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.verifier.definitions import DEFINITIONS
from tests.definitions import TEXTBOOK, gross_substitutes, self_bounding, valuation
from tests.tables import seeded_tables

WORDS = [
    *DEFINITIONS,
    *("holds", "nearly", "fails", "unknown", "verifier", "solver", "replay", "triple", "normalised", "sum"),
    *(
        "rescan",
        "violation",
        "smaller-class",
        "larger-class",
        "clauses",
        "cover",
        "weights",
        "prices",
        "trees",
    ),
]
ATOMS = [None, True, -1, 0, 1, 2, 3, 2**63, "1/2", "-1/3", "1/0", 0.5, "", [], [[]], {}, {"rule": "rescan"}]


@cache
def originals():
    """A few certificates for each class, status and rule."""
    kept = {}
    tables = [table for seed in range(7) for table in seeded_tables(seed, 3)]
    for values, tolerance in [*((t, 0) for t in tables), *((t, Fraction(2, 5)) for t in tables[:44])]:
        f = certify.SetFunction.from_table(values)
        verdicts = [*certify.classify(f, tolerance=tolerance).values()]
        verdicts += [certify.check(f, name, tolerance=tolerance) for name in DEFINITIONS]
        for document in filter(None, (verdict.certificate for verdict in verdicts)):
            claim = document["claim"]
            kept.setdefault((claim["class"], claim["status"], document["evidence"]["rule"]), document)
    return list(kept.values())


def paths(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths(data[key], (*path, key))


def at(data, path):
    return at(data[path[0]], path[1:]) if path else data


REMOVE = object()


def changed(document, path, value):
    document = copy.deepcopy(document)
    if value is REMOVE:
        del at(document, path[:-1])[path[-1]]
    else:
        at(document, path[:-1])[path[-1]] = copy.deepcopy(value)
    return document


def replacements(old):
    if type(old) is int:
        return [REMOVE, old + 1, old - 1, -old, 0, 3 * old + 5, None]
    return [REMOVE, *(WORDS if old in WORDS else ATOMS)]


def accepted_only_if_true(document):
    """Return whether the verifier accepts; fail if it accepts a false claim."""
    try:
        claim = certify.verify(document).claim
    except certify.Rejected:
        return False
    assert document["version"] == 1
    values = [Fraction(value) for value in document["function"]["values"]]
    if claim["class"] == "self-bounding":
        member = self_bounding(values, Fraction(claim["a"]))
    elif claim["class"] == "oxs":
        # On three items these are the same class.
        member = valuation(values) and gross_substitutes(values)
    else:
        member = TEXTBOOK[claim["class"]](values)
    assert member == (claim["status"] == "holds"), document
    assert claim["status"] != "nearly" or Fraction(claim["tolerance"]) > 0
    return True


def test_the_originals_are_accepted_and_cover_the_rules():
    assert all(map(accepted_only_if_true, originals()))
    rules = {document["evidence"]["rule"] for document in originals()}
    assert rules >= {
        "rescan",
        "violation",
        "smaller-class",
        "larger-class",
        "clauses",
        "cover",
        "weights",
        "prices",
    }


@pytest.mark.parametrize("part", ["format", "version", "basis", "claim", "function", "evidence"])
def test_every_single_change(part):
    outcomes = [
        accepted_only_if_true(changed(document, path, value))
        for document in originals()
        for path in paths(document)
        if path[0] == part
        for value in replacements(at(document, path))
    ]
    assert not all(outcomes)


@settings(max_examples=10 * settings().max_examples)
@given(st.data())
def test_several_changes_and_grafts(data):
    document = data.draw(st.sampled_from(originals()))
    for _ in range(data.draw(st.integers(1, 3))):
        path = data.draw(st.sampled_from(list(paths(document))))
        donors = [at(donor, path) for donor in originals()[::3] if path in set(paths(donor))]
        document = changed(
            document, path, data.draw(st.sampled_from(donors + replacements(at(document, path))))
        )
    accepted_only_if_true(document)
