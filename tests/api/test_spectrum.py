import itertools
from fractions import Fraction as F

import numpy as np
import pytest

import certify
from certify import SetFunction
from certify.core.errors import TooLarge
from certify.core.sets import set_sizes


def test_methods_call_items_by_name():
    found = certify.spectrum(SetFunction.from_table([0, 1, 2, 7], items="ab"))
    assert found.weights == [F(25, 4), F(25, 4), 1]
    assert found.coefficients()({"a"}) == F(-3, 2)
    assert found.moebius().values() == [0, 1, 2, 4]
    assert found.derivative("b").values() == [2, 6, 2, 6]
    assert found.second_derivative("a", "b")(set()) == 4
    assert found.project({"a"}).values() == [1, 4, 1, 4]
    assert found.influences() == {"a": F(13, 4), "b": 5}
    assert (found.energy(), found.energy("ab"), found.energy({"a"})) == (32, 32, 0)
    assert (found.mean(), found.moment(2), found.sup_norm()) == (F(5, 2), F(27, 2), 7)
    assert (found.threshold_norm_cubed(), found.threshold_norm_cubed("a")) == (F(3, 4), 1)
    with pytest.raises(certify.InputError, match="not one of the items"):
        found.derivative("c")
    with pytest.raises(certify.InputError, match="expected a SetFunction"):
        certify.spectrum([0, 1])


@pytest.mark.parametrize(
    "text", ["min(1, 2*size/n)", "size**3 % 5 - 2", "sqrt(size)", "7", "min(size, 2) + x2"]
)
@pytest.mark.parametrize("n", [2, 6])
def test_a_formula_agrees_with_its_table(text, n):
    function = SetFunction.from_formula(text, n)
    found = certify.spectrum(function)
    assert function.tabulated == ("x2" in text)
    expected = certify.spectrum(SetFunction(function.table(), function.ground))
    assert found.to_json() == expected.to_json()
    assert found.influences(1) == expected.influences(1)
    for method, *arguments in (
        ["coefficients"],
        ["moebius"],
        ["derivative", 2],
        ["second_derivative", 1, n],
        ["second_derivative", 1, 1],
        ["project", {1, n}],
        ["project", set()],
    ):
        assert getattr(found, method)(*arguments).values() == getattr(expected, method)(*arguments).values()


def test_a_function_of_the_size_reaches_a_thousand_items():
    found = certify.spectrum(SetFunction.from_formula("min(1, 2*size/n)", 1000))
    assert found.weights[1] == found.total_influence() / 2 == F(1, 4000)
    assert found.squared_norm() == found.moment(2)
    assert found.coefficients()({1000}) == F(-1, 2000)
    assert found.derivative(3)({1}) == F(1, 500)
    assert len(repr(found).splitlines()) < 50


@pytest.mark.parametrize(("text", "n"), [("size", 10**5), ("size + x1", 40)])
def test_what_is_too_large_is_refused_at_once(text, n):
    with pytest.raises(TooLarge):
        certify.spectrum(SetFunction.from_formula(text, n))


def test_the_engines_change_nothing(engines):
    cells = np.minimum(set_sizes(14), 7).astype(np.int64) << 55
    expected = certify.spectrum(SetFunction.from_formula("min(size, 7) * 2**55", 14))
    assert certify.spectrum(SetFunction.from_table(cells)).weights == expected.weights


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("min(size, 1) + x1", "coverage"),
        ("min(size, 3)", "symmetric submodular"),
        ("size * (n - size) - 50", "symmetric submodular"),
        ("max(count(1, 3), count(3, 6))", "XOS"),
        ("min(size + x1, 4)", "XOS"),
        ("abs(x1 - x2) + abs(x2 - x3) - 9", "submodular"),
        ("6 + size % 2", "self-bounding"),
        ("1 if size > 3 else 0", "monotone"),
        ("size % 2", None),
    ],
)
def test_the_bound_is_that_of_the_smallest_class(text, name):
    found = certify.spectrum(SetFunction.from_formula(text, 6))
    bound = found.bound()
    assert (bound and bound.name) == name
    if bound:
        assert "derived for certify" in bound.credit
        assert all(found.tail(d) <= limit for d, limit in bound.values.items())
        certify.verify(bound.verdict.certificate, found.function)


def test_no_small_function_is_above_its_bound():
    closest = {}
    for values in itertools.islice(itertools.product((0, 2, 3), repeat=8), 0, None, 7):
        found = certify.spectrum(SetFunction.from_table(values))
        if found.variance() and (bound := found.bound()):
            ratio = max(found.tail(d) / limit for d, limit in bound.values.items())
            closest[bound.name] = max(closest.get(bound.name, 0), ratio)
    assert len(closest) >= 4 and max(closest.values()) <= 1


@pytest.mark.parametrize(
    ("text", "degree", "limit"),
    [
        ("3 * min(size, 1)", 1, F(9, 4)),
        ("3 * min(size, 2)", 4, F(13 * 36, 8 * 32)),
        ("max(x1, x2 + x3)", 1, F(5, 8) * F(13, 8)),
        ("2 * abs(x1 - x2) - 1", 1, 1),
        ("8 + 2 * (size % 2)", 2, 3),
        ("3 * x1 * x2", 0, F(9, 2)),
    ],
)
def test_the_value_of_each_bound(text, degree, limit):
    assert certify.spectrum(SetFunction.from_formula(text, 4)).bound().values[degree] == limit


def test_a_class_that_nearly_holds_lends_no_bound():
    values = [0, 0.1, 0.2, 0.1 + 0.2]
    function = SetFunction.from_table(values)
    assert certify.check(function, "coverage").status == "nearly"
    assert certify.spectrum(function).bound().name == "monotone"


def test_a_formula_too_large_for_a_table_has_its_bound():
    found = certify.spectrum(SetFunction.from_formula("min(1, 2*size/n)", 300))
    bound = found.bound()
    assert bound.name == "symmetric submodular"
    assert all(found.tail(d) <= limit for d, limit in bound.values.items())
