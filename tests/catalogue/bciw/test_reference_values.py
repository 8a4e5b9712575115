"""Known values for "Learning Valuation Functions", and its statements on random functions."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

import certify
from certify import families
from certify.catalogue import UnmetPremise, entries, given, run
from certify.catalogue.bciw.sketches import _distinct_covers
from certify.catalogue.steps import belongs


def steps(name, values=None, **arguments):
    function = None if values is None else certify.SetFunction.from_table(values)
    return certify.lemma(f"bciw.{name}", function, **arguments).parts[0].details["steps"]


@pytest.mark.parametrize(
    ("inside", "outside", "values"),
    [
        ("additive", "unit-demand", [0, 1, 1, 2]),
        ("unit-demand", "additive", [0, 1, 1, 1]),
        ("oxs", "additive unit-demand", [0, 2, 2, 3]),
        ("gross-substitutes", "oxs", [0, 2, 2, 2, 2, 3, 3, 3, 2, 3, 3, 3, 2, 3, 3, 3]),
        ("submodular coverage", "gross-substitutes", [0, 1, 1, 2, 2, 2, 2, 2]),
        ("gross-substitutes oxs", "coverage", [0, 1, 1, 2, 1, 2, 2, 2]),
        ("xos", "submodular", [0, 1, 1, 1, 1, 1, 2, 2]),
        ("subadditive", "xos self-bounding", [0, 1, 1, 1, 1, 1, 1, 2]),
        ("monotone self-bounding", "xos subadditive", [0, 0, 2, 2, 2, 2, 2, 3]),
        ("subadditive self-bounding", "xos", [0, 1, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3, 3, 3, 3, 4]),
    ],
)
def test_separations(inside, outside, values):
    assert all(belongs("", values, name).holds for name in inside.split())
    assert not any(belongs("", values, name).holds for name in outside.split())


@pytest.mark.parametrize(
    ("values", "prices"), [([0, 0, 0, 1], "1/3, 1/3"), ([0, 1, 1, 2, 2, 2, 2, 2], "0.5, 0.5, 1")]
)
def test_prices_from_a_violation(values, prices):
    assert f"p = ({prices})" in steps("eq-5", values)[-1]["where"]


@pytest.mark.parametrize(
    ("n", "gap", "within_log"), [(2, 1, False), (3, "4/3", False), (4, "3/2", False), (5, "8/5", True)]
)
def test_the_widest_subadditive_gap(n, gap, within_log):
    first = steps("subadditive-xos", [0] + [1] * (2**n - 2) + [2], as_printed=True)[0]
    assert (first["left"], first["holds"]) == (gap, within_log)


def test_the_covers_up_to_renaming():
    assert [len(list(_distinct_covers(size))) for size in range(2, 6)] == [1, 3, 9, 44]


def test_the_printed_ratio_is_infeasible_on_two_items():
    last = steps("subadditive-xos", [0, 1, 1, 1], as_printed=True)[-1]
    assert (last["left"], last["right"][:7], last["holds"]) == (2, "≈0.9609", False)


@pytest.mark.parametrize("n", range(1, 6))
def test_claim_1_is_tight_at_both_extremes(n):
    for values in ([mask.bit_count() for mask in range(2**n)], [0] + [1] * (2**n - 1)):
        assert steps("claim-1", values)[-1]["left"] == n


def test_a_negative_weight_gives_a_negative_radicand():
    sample = {"R": 2, "v": [-1, 6], "heads": [[1, 2]], "tails": [[1]]}
    broken = [
        step for step in steps("algorithm-1", [0, 1, 1, 2], as_printed=True, **sample) if not step["holds"]
    ]
    assert [(step["right"], step["where"]) for step in broken] == [("-1/3", "{1}")]
    with pytest.raises(UnmetPremise, match="v ≥ 0"):
        steps("algorithm-1", [0, 1, 1, 2], **sample)


def test_algorithm_2():
    assert steps("thm-3", families.unit_demand([1] * 10).values())[-1]["where"] == "m = 461"
    first = steps("algorithm-2", [0, 1, 2, 2], sample=[[1, 2]])[0]
    assert (first["count"], first["right"]) == (2, 2)


def test_free_choice_counts_an_item_twice():
    first = steps("thm-4", as_printed=True)[0]
    assert (first["left"], first["right"]) == (2, 1)


@pytest.mark.parametrize(("q", "d", "k"), [(3, 1, 9), (5, 1, 25), (5, 2, 125), (7, 2, 343)])
def test_the_polynomial_family(q, d, k):
    sizes, overlap, *_ = steps("thm-1-lower", q=q, d=d)
    assert (sizes["count"], sizes["left"], overlap["left"]) == (k, q, d)


@pytest.mark.parametrize(
    ("highest", "reading", "value", "estimate"), [(6, "powers", 5, 2), (3, "halvings", 1, 0)]
)
def test_the_printed_price_list(highest, reading, value, estimate):
    last = steps("thm-8", H=highest, reading=reading, as_printed=True)[-1]
    assert (last["left"], last["right"], last["holds"]) == (value, 2 * estimate, False)
    assert certify.lemma("bciw.thm-8", H=8, reading=reading, as_printed=True).status == "holds"


def matroid_ranks(n):
    """Every rank function, from the axioms: each set's rank is chosen after those of its subsets."""
    tables = [[0]]
    for mask in range(1, 1 << n):
        bits = [1 << i for i in range(n) if mask >> i & 1]
        tables = [
            [*r, rank]
            for r in tables
            for rank in range(max(r[mask ^ a] for a in bits), min(r[mask ^ a] for a in bits) + 2)
            if all(rank + r[mask ^ a ^ b] <= r[mask ^ a] + r[mask ^ b] for a, b in combinations(bits, 2))
        ]
    return tables


@pytest.mark.parametrize(
    ("n", "count"), [(1, 2), (2, 5), (3, 16), (4, 68), pytest.param(5, 406, marks=pytest.mark.slow)]
)
def test_every_small_matroid_is_gross_substitutes(n, count):
    statuses = [run(entries()["bciw.lemma-2"], given(ranks)).status for ranks in matroid_ranks(n)]
    assert statuses == ["holds"] * count


@pytest.mark.slow
def test_lemma_6_at_every_choice_of_parameters():
    for n in range(1, 8):
        for size, alpha, beta in product(range(n + 1), range(n + 2), range(n + 2)):
            instance = given(n=n, size=size, alpha=alpha, beta=beta)
            assert run(entries()["bciw.lemma-6"], instance).status == "holds"


def functions(seed):
    rng = random.Random(seed)
    n, unit = rng.randint(1, 5), rng.choice([1, 1, Fraction(1, 3), 2**61])
    rows = [[rng.choice([0, 0, 1, 2, 7]) * unit for _ in range(n)] for _ in range(rng.randint(1, 3))]
    yield from (
        families.xos(rows),
        families.oxs(rows),
        families.unit_demand(rows[0]),
        families.additive([0] * n),
    )
    yield families.oxs([[int(w > 0) for w in row] for row in rows])
    yield families.symmetric([0] + [1] * (n - 1) + [2])


@pytest.mark.parametrize(
    "entry",
    [e for e in entries().values() if e.id.startswith("bciw") and e.premises is not None],
    ids=lambda e: e.id,
)
def test_an_entry_holds_on_random_functions_as_terms_and_as_tables(entry):
    met = 0
    for seed in range(6):
        for f in functions(seed):
            try:
                verdict = run(entry, given(f if seed % 2 else f.values()))
            except UnmetPremise:
                continue
            met += 1
            assert verdict.status == "holds", verdict
            certify.verify(verdict.certificate)
    assert met >= 6
