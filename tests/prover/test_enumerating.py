import math
from fractions import Fraction
from itertools import islice, permutations, product

import pytest

import certify
from certify import InputError
from certify.core.errors import Undecided
from certify.engines import backtracking
from certify.engines.executors import Executor
from certify.prover import enumerating
from tests.definitions import TEXTBOOK, self_bounding
from tests.prover.searching import SMALL_TEXTBOOK, tables, verified


def listed(*arguments, **options):
    return [tuple(f.values()) for f in certify.enumerate(*arguments, **options)]


def counted(*arguments, **options):
    return certify.enumerate(*arguments, count=True, **options).details["count"]


def first_renaming(f, n):
    return min(
        tuple(f[sum(1 << order[i] for i in range(n) if s >> i & 1)] for s in range(1 << n))
        for order in permutations(range(n))
    )


@pytest.mark.parametrize("name", SMALL_TEXTBOOK)
def test_against_every_table(name, engines):
    for n, high in ((0, 2), (1, 3), (2, 4), (3, 0), (3, 2)):
        expected = tables(name, n, high)
        unlabelled = sorted({first_renaming(f, n) for f in expected})
        for flag, wanted in ((False, expected), (True, unlabelled)):
            assert listed(name, n, high, up_to_isomorphism=flag) == wanted
            verdict = certify.enumerate(name, n, high, count=True, up_to_isomorphism=flag)
            assert verdict.details["count"] == len(wanted)
            assert verdict.certificate is None if name == "oxs" else verified(verdict)


@pytest.mark.parametrize("a", [0, Fraction(1, 2), 2, 1 - Fraction(1, 10**30)])
def test_the_factor_of_self_bounding(a, engines):
    assert listed("self-bounding", 2, 4, a=a) == [
        f for f in product(range(5), repeat=4) if self_bounding(f, a)
    ]
    verified(certify.enumerate("self-bounding", 2, 4, a=a, count=True))


def test_intersections():
    for names in [
        ("xos", "lien-yan"),
        ("monotone", "subadditive"),
        ("submodular", "supermodular"),
        ("oxs", "coverage"),
    ]:
        assert listed(names, 3, 2) == sorted(set(tables(names[0], 3, 2)) & set(tables(names[1], 3, 2)))


@pytest.mark.parametrize(
    ("n", "labelled", "unlabelled"),
    [
        *((1, 2, 2), (2, 5, 4), (3, 16, 8), (4, 68, 17), (5, 406, 38), (6, 3807, 98)),
        pytest.param(7, 75164, 306, marks=pytest.mark.slow),
    ],
)
def test_published_counts_of_matroids(n, labelled, unlabelled):
    assert verified(certify.enumerate("matroid-rank", n, n, count=True)).details["count"] == labelled
    assert counted("matroid-rank", n, n, up_to_isomorphism=True) == unlabelled


def test_other_known_counts():
    assert (counted("valuation", 3, 2), counted(["valuation", "gross-substitutes"], 3, 2)) == (148, 34)
    assert sum(map(TEXTBOOK["gross-substitutes"], listed("valuation", 3, 2))) == 34
    assert [counted("monotone", n, 1) for n in range(7)] == [2, 3, 6, 20, 168, 7581, 7828354]
    # A coverage function is a way to put up to V points into the non-empty sets.
    assert counted("coverage", 5, 3) == math.comb(31 + 3, 3)


def test_the_matroids_on_six_items_that_are_not_transversal():
    every, transversal = (
        listed(["matroid-rank", *more], 6, 6, up_to_isomorphism=True) for more in ([], ["oxs"])
    )
    ranks_and_bases = [
        (f[-1], sum(x == f[-1] == s.bit_count() for s, x in enumerate(f)))
        for f in every
        if f not in transversal
    ]
    # Three parallel pairs, and the graph K4.
    assert sorted(ranks_and_bases) == [(2, 12), (3, 16)]


def test_xos_beyond_the_listed_covers():
    candidates = listed(["valuation", "subadditive"], 4, 2)
    assert listed("xos", 4, 2) == [
        f for f in candidates if certify.check(certify.SetFunction.from_table(f), "xos")
    ]
    # With values 0 and 1, each is 1 on the sets that meet one set.
    assert [counted("xos", n, 1) for n in (5, 6, 7)] == [32, 64, 128]


@pytest.mark.parametrize("workers", [1, 3])
def test_the_order_does_not_depend_on_how_work_is_cut(workers, monkeypatch):
    executor = Executor()
    executor.workers = workers
    monkeypatch.setenv("CERTIFY_ENGINES", "never")
    monkeypatch.setattr(backtracking, "PLAIN_WORK", 30)
    monkeypatch.setattr(enumerating, "_WINDOW_A_WORKER", 4)
    monkeypatch.setattr(enumerating, "current_executor", lambda: executor)
    for name in ("submodular", "lien-yan", "oxs"):
        assert listed(name, 3, 2) == tables(name, 3, 2)
        assert counted(name, 3, 2) == len(tables(name, 3, 2))


def test_the_list_is_lazy_and_never_ends_early_in_silence():
    assert len(list(islice(certify.enumerate("monotone", 8, 10**9), 5))) == 5
    with pytest.raises(Undecided, match="time limit"):
        list(certify.enumerate("monotone", 8, 3, timeout=0.05))
    verdict = certify.enumerate("monotone", 8, 3, count=True, timeout=0.05)
    assert (verdict.status, verdict.certificate, "count" in verdict.details) == ("unknown", None, False)


@pytest.mark.parametrize(
    "arguments",
    [
        ([], 2, 1),
        ("convex", 2, 1),
        (7, 2, 1),
        ("xos", -1, 1),
        ("xos", 11, 1),
        ("monotone", 13, 1),
        ("self-bounding", 10, 1),
        ("xos", 2, 1.5),
        ("xos", 2, 10**10),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        certify.enumerate(*arguments)
