"""Reference values for Feldman and Vondrák's statements, their tight cases, and what falls outside them."""

from collections import Counter
from fractions import Fraction as Q
from itertools import combinations_with_replacement, product
from random import Random

import numpy as np
import pytest

from certify import InputError, SetFunction, families, fourier, verify
from certify.catalogue import Form, UnmetPremise, entries, find_entry, given, run
from certify.catalogue.fv.hockey_stick import coefficient
from certify.catalogue.fv.noise import enclosed_sensitivity, mean_sensitivity
from certify.catalogue.fv.symmetric import trapezoid_energy
from certify.families.fv_embeddings import hamming
from certify.families.fv_examples import hockey_stick, separating_example
from tests import tables

XOR, OR_2, OR_3 = [0, 1, 1, 0], [0, 1, 1, 1], [0, *[1] * 7]
FV = [entry for name, entry in entries().items() if name.startswith("fv.")]


def sides(name, text, function=None, form=Form.DEFAULT, **parameters):
    """Both sides of the step that starts with this text, at its tightest place."""
    steps = run(find_entry(name), given(function, **parameters), form).details["steps"]
    (step,) = (step for step in steps if step["step"].startswith(text))
    return tuple(Q(str(step[side]).lstrip("≈")) for side in ("left", "right"))


def ratio(*arguments, **parameters):
    left, right = sides(*arguments, **parameters)
    return left / right


def stick(k):
    return fourier.levels(fourier.by_size(hockey_stick(k)))


@pytest.mark.parametrize("name", ["4.9", "5.7", "5.10", "6.3", "6.6", "6.8", "6.9", "6.10", "6.12", "6.13"])
def test_an_asymptotic_theorem_is_only_a_finite_core(name):
    assert "finite core" in find_entry(f"fv.thm-{name}").subject(Form.DEFAULT)


@pytest.mark.parametrize(
    ("name", "text", "function"),
    [
        ("fv.def-self-bounding", "(ii) with a = 2", XOR),
        ("fv.def-self-bounding", "max f ≤ 4", [0, 1, 0, 0]),
        ("fv.eq-1", "max f ≤ 2", [0, 1]),
        ("fv.lemma-4.1", "Σ_A", XOR),
        ("fv.lemma-4.1", "the same with √2", OR_2),
        ("fv.lemma-4.2", "φ(k+1) − φ(k)", hockey_stick(6)),
        ("fv.lemma-4.2", "φ(k) − φ(k+1)", families.symmetric([1, 1, "2/3", "1/3", 0])),
        ("fv.lemma-5.3", "Inf¹ ≤ E f", [0, 1, 2, 3]),
        ("fv.lemma-5.9", "Σ f̂(S)²", XOR),
        ("fv.lemma-5.9", "the same with 1/4", OR_2),
    ],
)
def test_the_tight_cases(name, text, function):
    assert ratio(name, text, function) == 1


def test_a_large_step_is_reported_apart_from_the_drops():
    assert sides("fv.def-self-bounding", "(i),", [0, 2]) == (2, 2)
    assert ratio("fv.def-self-bounding", "(ii) with a = 1", [0, 2]) == 1


def test_the_squares_of_or_reach_twice_its_value():
    assert sides("fv.lemma-3.2", "(2)", OR_2) == (2, 5)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0, 1, 1], Q(8, 3)),
        ([0, 1, 1, 1], Q(24, 7)),
        ([0, 1, 1, "3/2", "3/2"], Q(336, 85)),
        ([0, 1, 1, "3/2", "3/2", "15/8", "15/8"], Q(10760, 2653)),
    ],
)
def test_the_energy_of_xos_functions(values, expected):
    assert 20 * ratio("fv.lemma-3.3", "D ≤ 20", families.symmetric(values)) == expected


def test_the_energy_of_trapezoids_from_their_tables():
    for n in range(2, 7):
        for a, b in combinations_with_replacement(range(n + 1), 2):
            phi = [min(1, Q(k, a) if a else 1, Q(n - k, n - b) if b < n else 1) for k in range(n + 1)]
            assert trapezoid_energy(n, a, b) == fourier.second_derivative_energy(families.symmetric(phi))


def test_the_largest_energy_of_a_tent():
    most = max(trapezoid_energy(n, n // 2, n // 2) ** 2 * n for n in range(2, 201))
    assert Q("12.75") ** 2 < most < Q("12.76") ** 2


@pytest.mark.parametrize(("values", "cube"), [(OR_2, Q(1, 2)), (OR_3, Q(1, 4)), (XOR, 1)])
def test_threshold_norms_of_derivatives(values, cube):
    derivative = fourier.derivative(SetFunction.from_table(values), 0).tolist()
    assert sides("fv.def-4.5", "τ qualifies", derivative)[0] == cube


@pytest.mark.parametrize(
    ("k", "weights", "energy"),
    [
        (4, "169/256 1/16 3/128 0 1/256", "3/2"),
        (6, "729/1024 1/24 15/1024 0 5/3072 0 1/1024", "5/4"),
        (8, "48841/65536 1/32 175/16384 0 35/32768 0 7/16384 0 25/65536", "35/32"),
    ],
)
def test_the_hockey_sticks_weights(k, weights, energy):
    assert stick(k).weights == fourier.levels(hockey_stick(k)).weights == list(map(Q, weights.split()))
    assert stick(k).energy() == Q(energy)


def test_the_hockey_sticks_degrees():
    degrees = {k: [stick(k).degree(Q(1, m)) for m in (10, 20, 50, 100)] for k in (4, 6, 8, 16, 32)}
    assert degrees == {4: [2, 4, 4, 4], 6: [2, 4, 6, 6], 8: [2, 2, 6, 8], 16: [1, 2, 4, 12], 32: [1, 2, 2, 8]}


@pytest.mark.parametrize("k", range(1, 9))
def test_the_closed_form_against_the_definition_of_a_coefficient(k):
    values = hockey_stick(k).values()
    for size in range(1, k + 1):
        total = sum(value * (-1) ** (x % (1 << size)).bit_count() for x, value in enumerate(values))
        assert coefficient(k, size) == Q(total, 1 << k)


def test_equation_5_needs_an_even_k_and_a_majority_of_the_others():
    assert fourier.derivative(fourier.by_size(hockey_stick(3)), 0).tolist() == [Q(2, 3), Q(1, 3), 0]
    assert sides("fv.eq-5", "∂_i", form=Form.PRINTED, k=3) == (Q(1, 3), Q(2, 3))
    assert sides("fv.eq-5", "∂_i", form=Form.TIGHTENED, k=2) == (1, 0)
    assert run(find_entry("fv.eq-5"), given(k=6), Form.PRINTED).status == "holds"


def test_the_constants_that_the_hockey_sticks_tail_allows():
    for k in [*range(2, 41), 299, 300]:
        levels, constant = stick(k), 91 if k % 2 else 32
        assert all((levels.tail(d) * constant * k) ** 2 * d**3 >= 1 for d in range(1, k // 2 + 1))
    assert stick(5).tail(2) == Q(1, 1280)
    assert (Q(1, 1280) * 90 * 5) ** 2 * 2**3 < 1


def test_the_mean_sensitivity_over_all_narrow_formulas():
    terms = [sum(1 << x for x in range(16) if x >> i & x >> j & 1) for i, j in product(range(4), repeat=2)]
    formulas = Counter(a | b | c | d for a, b, c, d in product(terms, repeat=4))
    # At the rate 1/2, y is independent of x.
    total = sum(count * Q(2 * h.bit_count() * (16 - h.bit_count()), 256) for h, count in formulas.items())
    assert total / 16**4 == mean_sensitivity(2) == Q(466721, 1048576)


@pytest.mark.parametrize(
    ("t", "mean"), [(3, 0.3677), (4, 0.3336), (8, 0.2871), pytest.param(16, 0.2648, marks=pytest.mark.slow)]
)
def test_the_mean_sensitivity_of_wider_formulas(t, mean):
    assert round(float(sides("fv.thm-6.6", "1/4 ≤", t=t)[1]), 4) == mean


@pytest.mark.parametrize("bits", [48, 256])
def test_the_enclosure_holds_the_exact_sensitivity(bits):
    low, high = enclosed_sensitivity(5).bounds(bits)
    assert low < mean_sensitivity(5) < high < low + Q(1000, 2 ** (bits // 3))


@pytest.mark.parametrize("name", ["fv.lemma-4.2", "fv.lemma-4.3", "fv.cor-3.4", "fv.thm-6.13"])
def test_a_function_of_the_size_needs_no_table(name):
    entry = find_entry(name)
    small = hockey_stick(8)
    assert run(entry, given(small)).details == run(entry, given(small.values())).details
    verify(run(entry, given(hockey_stick(300))).certificate, hockey_stick(300), expect="holds")
    for function in hockey_stick(30, 40), hockey_stick(5001):
        with pytest.raises(InputError, match="5,000 for a formula or family of the size alone"):
            run(entry, given(function))


def test_a_large_majority_has_the_tail_that_its_sensitivity_forces():
    majority = families.symmetric([int(size > 100) for size in range(202)])
    assert 0 < ratio("fv.cor-6.7", "(NS_α", majority, alpha="1/100") < 1


@pytest.mark.parametrize(
    ("name", "step", "expected"),
    [("fv.lemma-3.2", "(2)", "2/5"), ("fv.lemma-5.8", "|I(a,b)|", "1/8"), ("fv.cor-4.6", "#{i", "1/112")],
)
def test_the_ratio_is_that_of_the_statement_and_not_of_a_step_of_its_proof(name, step, expected):
    details = run(find_entry(name), given(OR_2)).details
    assert (details["ratio"], details["ratio_step"][: len(step)]) == (expected, step)


@pytest.mark.parametrize(("r", "weight"), [(2, Q(3, 16)), (3, Q(7, 64)), (4, Q(15, 256))])
def test_the_hamming_witness(r, weight):
    levels = fourier.levels(hamming(r=r))
    assert levels.weight(1 << r - 1) == levels.variance() == weight
    assert (levels.degree_for_weight(weight - Q(1, 10**9)), levels.degree_for_weight(weight)) == (
        1 << r - 1,
        0,
    )


def test_the_subadditive_example_needs_full_degree():
    assert sides("fv.remark-degrees", "it has W^n", OR_3) == (Q(1, 16), Q(1, 16))


@pytest.mark.parametrize(
    ("name", "function", "parameters", "premise"),
    [
        ("fv.lemma-3.2", separating_example(), {}, "xos"),
        ("fv.lemma-5.9", [0, 2, 2, 0], {}, "unit"),
        ("fv.lemma-4.2", [0, 0, 0, 1], {}, "submodular"),
        ("fv.lemma-4.2", [0, 1, 0, 1], {}, "symmetric"),
        ("fv.lemma-4.7", [0, -2], {}, "values in [−1, 1]"),
        ("fv.boosting-lemma", [0, 0], {}, "nonempty"),
        ("fv.boosting-lemma", [1, 0, 1, 1], {}, "down-closed"),
        ("fv.thm-5.2", [3, 3], {}, "not constant"),
        ("fv.thm-5.2", XOR, {"kappa": 2}, "1 < κ < 2"),
        ("fv.thm-5.10", XOR, {"s": 1}, "within ε/2 of a function of s items"),
        ("fv.eq-5", None, {"k": 3}, "k is even"),
        ("fv.lemma-6.1", None, {"k": 5}, "k is even"),
        ("fv.lemma-6.2", [0, 2], {}, "boolean"),
        ("fv.lemma-6.4", [1, 1], {}, "no empty term"),
        ("fv.lemma-6.4", [0, 0, 0, 1], {"t": 1}, "terms of at most t items"),
        ("fv.thm-6.13", XOR, {}, "self-bounding"),
    ],
)
def test_an_unmet_premise_is_no_verdict(name, function, parameters, premise):
    with pytest.raises(UnmetPremise) as unmet:
        run(find_entry(name), given(function, **parameters))
    assert unmet.value.premise == premise


@pytest.mark.parametrize(
    "parameters", [{"epsilon": 0}, {"epsilon": "1e-9"}, {"epsilon": 2}, {"kappa": "1.999999"}]
)
def test_parameters_out_of_reach_are_refused(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        run(find_entry("fv.thm-5.2"), given(XOR, **parameters))


def variants(values):
    low, high = min(values), max(values)
    yield [value * 10**25 for value in values]
    yield [Q(value - low, high - low or 1) for value in values]
    yield [int(2 * value > high) for value in values]
    yield [int(2 * value <= high) for value in values]


@pytest.mark.parametrize(
    "entry", [entry for entry in FV if entry.premises is not None], ids=lambda entry: entry.id
)
def test_every_seeded_function_that_meets_the_premises_meets_the_statement(entry):
    rng, statuses = Random(entry.id), []
    for n, maker in (
        (2, tables.matroid),
        (3, tables.noise),
        (4, tables.xos),
        (4, tables.budget),
        (3, lambda rng, n: OR_3),
    ):
        for values in variants(maker(rng, n)):
            try:
                statuses.append(run(entry, given(values)).status)
            except UnmetPremise:
                continue
    assert set(statuses) == {"holds"}


@pytest.mark.slow
def test_an_xos_table_on_16_items():
    table = families.xos(np.random.default_rng(0).integers(0, 100, (6, 16)).tolist()).table()
    f = SetFunction.from_table([Q(value, table.at(-1)) for value in table.tolist()])
    for entry in FV:
        if "xos" in (entry.premises or ()):
            assert run(entry, given(f)).status == "holds"
