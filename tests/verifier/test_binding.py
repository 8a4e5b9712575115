"""A certificate is accepted for the caller's function only if its claim carries over."""

import pytest

from certify import Rejected, SetFunction
from certify.core.documents import read_function
from certify.core.verdict import Certificate
from certify.verifier import binding
from certify.verifier.binding import require_about, require_same_function

table, formula = SetFunction.from_table, SetFunction.from_formula


def test_one_description_needs_no_table():
    require_same_function(formula("min(size, 2)", 99), formula("min(size, 2)", 99))


def test_two_descriptions_are_compared_by_table_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(binding, "MAX_TABLE_ITEMS", 2)
    for other in (formula("max(x1, x2)", 2), table([0, 1, 1, 1])):
        require_same_function(formula("min(size, 1)", 2), other)
        require_same_function(other, formula("min(size, 1)", 2))
    with pytest.raises(Rejected, match=r"f\(\{1,2\}\) = 1, and the input has 2"):
        require_same_function(formula("min(size, 1)", 2), formula("size", 2))
    with pytest.raises(Rejected, match="too large"):
        require_same_function(formula("min(size, 1)", 3), formula("max(x1, x2, x3)", 3))


def test_functions_without_a_description_are_not_taken_as_equal():
    with pytest.raises(Rejected, match="another function"):
        require_same_function(SetFunction.from_callable(len, 2), SetFunction.from_callable(sum, 2))


def test_an_excerpt_is_compared_at_each_of_its_sets():
    excerpt = read_function({"n": 40, "excerpt": [[[], 0], [[1, 40], 2]]})
    require_same_function(excerpt, formula("size", 40))
    for other in ("min(size, 1)", "max(size, 1)"):
        with pytest.raises(Rejected, match="another function"):
            require_same_function(excerpt, formula(other, 40))


def test_a_claim_about_a_class_is_about_no_function():
    with pytest.raises(Rejected, match="not about one function"):
        require_about(Certificate({"kind": "theorem"}, None, {}), table([0]))


def about(statement, items):
    claim = {"kind": "statement", "statement": statement, "status": "holds", "tolerance": 0}
    return Certificate(claim, table([0, 1, 5, 6], items), {"rule": "rescan"})


@pytest.mark.parametrize(("certified", "given"), [([2, 1], None), (None, [2, 1])])
def test_a_statement_that_names_items_needs_the_same_names(certified, given):
    f = table([0, 1, 5, 6], given)
    require_about(about("f({1}) > f({2})", given), f)
    require_about(about("f(A) >= 0", certified), f)
    require_about(Certificate({"kind": "membership"}, about("", certified).function, {}), f)
    with pytest.raises(Rejected, match="other names"):
        require_about(about("f({1}) > f({2})", certified), f)
    with pytest.raises(Rejected, match="the statement"):
        require_about(about(7, certified), f)


def partial(*sets):
    """Some values of the function that counts two items."""
    return read_function({"n": 2, "excerpt": [[items, len(items)] for items in sets]})


def test_an_input_with_holes_must_have_each_value_of_the_certificate():
    given = partial([1], [2])
    require_same_function(partial([1]), given)
    require_same_function(partial([2], [1]), given)
    for certified in (partial([1], [1, 2]), table([0, 1, 1, 2]), formula("size", 2)):
        with pytest.raises(Rejected, match="the input lacks"):
            require_same_function(certified, given)
    with pytest.raises(Rejected, match="the input has 1"):
        require_same_function(read_function({"n": 2, "excerpt": [[[1], 5]]}), given)


@pytest.mark.parametrize("status", ["holds", "nearly"])
def test_a_completion_must_be_of_all_the_values_of_the_input(status):
    def extension(status, *sets):
        return Certificate({"kind": "extension", "status": status}, partial(*sets), {})

    require_about(extension(status, [1], [2]), partial([2], [1]))
    require_about(extension(status, [], [1], [2], [1, 2]), table([0, 1, 1, 2]))
    for given in (partial([1], [2]), table([0, 1, 1, 2])):
        require_about(extension("fails", [1]), given)
        require_about(Certificate({"kind": "membership"}, partial([1]), {}), given)
        with pytest.raises(Rejected, match="leaves out"):
            require_about(extension(status, [1]), given)
