from fractions import Fraction

import pytest

from certify import InputError, SetFunction
from certify.core.errors import TooLarge


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("0.1*x1 + 0.7*x2 - 1e-2", lambda x, s: Fraction(10 * x[0] + 70 * x[1] - 1, 100)),
        ("-x1**2 - -x2 + +3", lambda x, s: -x[0] + x[1] + 3),
        ("(size - 2) // 2 + size % 3", lambda x, s: (s - 2) // 2 + s % 3),
        ("1/size if size else 0", lambda x, s: Fraction(1, s) if s else 0),
        ("size > 0 and 2/size < 1", lambda x, s: s > 2),
        ("x1 or 2*x2 or 7", lambda x, s: x[0] or 2 * x[1] or 7),
        ("1 <= size < 3 != x1", lambda x, s: 1 <= s < 3),
        ("(not x1) + (size ≥ 2) + (size == n)", lambda x, s: (not x[0]) + (s >= 2) + (s == 4)),
        (
            "1 - 0.5**size + (-1)**size + 2**-x1",
            lambda x, s: 1 - Fraction(1, 2**s) + (-1) ** s + Fraction(1, 2 ** x[0]),
        ),
        ("abs(count(1, n//2) - count(3, n)) + count(5, 4)", lambda x, s: abs(x[0] + x[1] - x[2] - x[3])),
        ("  min(size,\n 1_0, max(x1, x4))", lambda x, s: max(x[0], x[3])),
        ("-x1 // 2" + " - size // 2 + x2 * 3" * 20, lambda x, s: -x[0] // 2 + 20 * (x[1] * 3 - s // 2)),
        ("1 - " + " * ".join(["-(1 + x1)"] * 21), lambda x, s: 1 + (1 + x[0]) ** 21),
    ],
)
def test_a_formula_means_what_python_would(text, plain):
    f = SetFunction.from_formula(text, 4)
    expected = [plain([mask >> i & 1 for i in range(4)], mask.bit_count()) for mask in range(16)]
    assert [f.at(mask) for mask in range(16)] == expected == f.values()


def test_long_flat_sums():
    n = 10_000
    f = SetFunction.from_formula(f"min({' + '.join(f'{i}*x{i}' for i in range(1, n + 1))}, 12000)", n)
    assert (f({3, n}), f({n - 1, n})) == (n + 3, 12000)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "empty"),
        ("x5", "outside the items 1..4"),
        ("x0", "outside"),
        ("k * size", "parameter"),
        ("2x1", "operator, such as"),
        ("x1 ^ 2", r"\*\*"),
        ("min(x1", "never closed"),
        ("x1)", "character 3"),
        ("x1 +", "syntax"),
        ("1 if x1 = 1 else 0", "=="),
        ("__import__('os')", "does not belong"),
        ("print(1)", "not a call"),
        ("size.real", "does not belong"),
        ("[x1]", "cannot be part"),
        ("True", "not a number"),
        ("1 + size**0.5", "outermost"),
        ("count(1, size)", "fixed whole"),
        ("count(4, 1)", "backwards"),
        ("min()", "arguments"),
        ("1/size", "divides by zero"),
        ("0 * (1/0)", "divides by zero"),
        ("2**(size/2)", "whole number"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        SetFunction.from_formula(text, 4).values()


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "x1" + ")" * 10_000,
        "-" * 10_000 + "x1",
        "x1" + "**x1" * 10_000,
        "x1 if x2 else " * 10_000 + "0",
        "1e999999999",
        "9**9**9**9",
        "size**size**size**size",
        "((size**999)**999)**999",
        "abs(" * 60 + "x1 - x2*x3" + " - 1)" * 60,
        "1" * 3_000_000,
    ],
    ids=range(10),
)
def test_limits_are_met_before_any_evaluation(text):
    with pytest.raises(TooLarge):
        SetFunction.from_formula(text, 4)
