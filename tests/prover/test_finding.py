import pytest

import certify
from certify import InputError
from certify.classes import oxs
from certify.prover import finding
from certify.verifier.definitions import DEFINITIONS
from tests.definitions import TEXTBOOK
from tests.prover.searching import SMALL_TEXTBOOK, tables, verified

# Inside, outside, the least n, and there the least f(N).
HIERARCHY = [
    ("additive", "unit-demand", 2, 2),
    ("unit-demand", "additive", 2, 1),
    ("oxs", "additive unit-demand", 2, 3),
    ("gross-substitutes", "oxs", 4, 3),
    ("submodular coverage", "gross-substitutes", 3, 2),
    ("gross-substitutes oxs", "coverage", 3, 2),
    ("xos", "submodular", 3, 2),
    ("subadditive", "xos self-bounding", 3, 2),
    ("monotone self-bounding", "xos subadditive", 3, 3),
    ("subadditive self-bounding", "xos", 4, 4),
]


@pytest.mark.parametrize(("inside", "outside", "n", "largest"), HIERARCHY)
def test_the_separations_of_the_hierarchy(inside, outside, n, largest):
    found = verified(certify.find([*inside.split(), "valuation"], outside.split()))
    values = found.function.values()
    assert (found.function.n, values[-1], found.basis) == (n, largest, "verifier")
    assert found.details["least_n"] and found.details["least_values"]
    for name in TEXTBOOK.keys() & {*inside.split(), *outside.split()}:
        assert TEXTBOOK[name](values) == (name in inside.split())


@pytest.mark.parametrize("inside", DEFINITIONS)
def test_every_pair_of_classes_on_two_items(inside):
    for outside in DEFINITIONS:
        wanted = set(tables(inside, 2, 3, -3)) - set(tables(outside, 2, 3, -3))
        found = verified(certify.find(inside, outside, 2))
        assert bool(found) == bool(wanted), outside
        if found:
            assert tuple(found.function.values()) in wanted and found.details["least_values"]
            assert found.details["largest"] == min(max(map(abs, f)) for f in wanted)


@pytest.mark.slow
@pytest.mark.parametrize("inside", DEFINITIONS)
def test_every_pair_of_classes_of_valuations_on_three_items(inside):
    for outside in DEFINITIONS:
        wanted = set(tables("valuation", 3, 2)) & set(tables(inside, 3, 2)) - set(tables(outside, 3, 2))
        found = verified(certify.find(["valuation", inside], outside, 3))
        if found:
            values = found.function.values()
            assert SMALL_TEXTBOOK[inside](values) and not SMALL_TEXTBOOK[outside](values)
        if wanted:
            assert found.details["largest"] == min(map(max, wanted))
        else:
            assert not found or found.details["largest"] > 2


@pytest.mark.parametrize(("inside", "outside", "n", "largest"), [HIERARCHY[2], HIERARCHY[6], HIERARCHY[8]])
def test_the_solver_finds_the_least_values_when_listing_gives_up(inside, outside, n, largest, monkeypatch):
    monkeypatch.setattr(finding, "MOST_TRIED", 2)
    found = verified(certify.find([*inside.split(), "valuation"], outside.split(), n))
    assert (found.details["largest"], found.details["least_values"]) == (largest, True)


def test_values_are_not_called_least_where_the_solver_cannot_see_every_example(monkeypatch):
    monkeypatch.setattr(finding, "MOST_TRIED", 2)
    assert not verified(certify.find("polymatroid", "oxs", 3)).details["least_values"]


def test_none_is_said_only_for_the_sizes_that_it_is_proved_for():
    assert verified(certify.find("oxs", "xos")).details["n"] == "all"
    found = verified(certify.find("xos", "submodular", 2))
    assert (found.status, found.basis, found.details["n"], found.function) == ("fails", "solver", 2, None)
    assert certify.find("matroid-rank", "oxs", 4).status == "unknown"
    assert certify.find("xos", "submodular", timeout=1e-6).status == "unknown"


@pytest.mark.parametrize("n", [4, pytest.param(8, marks=pytest.mark.slow)])
def test_a_given_size_is_not_called_least(n):
    found = verified(certify.find("polymatroid", "gross-substitutes", n))
    assert (found.function.n, found.details["least_n"], found.details["largest"]) == (n, False, 2)


def test_the_factor_of_self_bounding():
    assert verified(certify.find("xos", "self-bounding", a="1/2")).function.values() == [0, 1]
    assert verified(certify.find("xos", "self-bounding", a=2)).status == "fails"


def test_an_example_that_only_a_solver_puts_outside_oxs(monkeypatch):
    monkeypatch.setattr(oxs.verdicts, "obstructed", lambda *_: None)
    found = verified(certify.find(["valuation", "gross-substitutes"], "oxs", 4))
    assert (found.status, found.basis, found.verified) == ("holds", "solver", False)
    assert "(check-sat)" in certify.export(found.certificate, "smtlib")


@pytest.mark.parametrize("arguments", [(), ("convex",), ("xos", "oxs", 9), ("xos", "oxs", -1), ("xos", 7)])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        certify.find(*arguments)
