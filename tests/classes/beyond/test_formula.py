from fractions import Fraction
from random import Random

import pytest

import certify
from certify import Formula, InputError, Rejected, SetFunction


def test_the_three_examples(cli, tmp_path):
    path = tmp_path / "certificate.json"
    budget = [
        "min(beta + count(11, 100), size, alpha)",
        "-n",
        100,
        "--assume",
        "alpha >= 0",
        "--assume",
        "beta >= 0",
    ]
    for formula, name, code in [
        (budget, "submodular", 0),
        (["min(1, 2*size/k)", "--assume", "k > 0", "-n", "all"], "gross-substitutes", 0),
        (["max(x1 + x2, x3 + x200)", "-n", 200], "submodular", 1),
    ]:
        assert cli("check", "--formula", *formula, "--class", name, "--certificate", path).code == code
        assert cli("verify", path, "--expect", ["holds", "fails"][code]).code == 0


def test_a_failure_names_a_smallest_concrete_function():
    verdict = certify.check(Formula("min(size, k) + (size == 4)", "all", ["k >= 10", "n >= 2"]), "submodular")
    instance = verdict.details["instance"]
    assert instance["n"] == 4
    assert Fraction(instance["parameters"]["k"]) >= 10
    f = SetFunction.from_formula("min(size, k) + (size == 4)", 4, instance["parameters"])
    certify.verify(verdict.certificate, f, expect="fails")


@pytest.mark.parametrize(
    ("text", "n", "assume", "name", "status"),
    [
        ("size * (n - size)", "all", [], "submodular", "holds"),
        ("size * (n - size)", "all", [], "monotone", "fails"),
        ("min(size, k)", "all", ["k >= 0"], "oxs", "holds"),
        ("min(size, k)", "all", ["k >= 0"], "matroid-rank", "fails"),
        ("min(size, k)", "all", ["k >= 0", "k == k // 1"], "matroid-rank", "holds"),
        ("min(size, k / 2)", "all", ["k >= 0", "k == k // 1"], "matroid-rank", "fails"),
        ("min(count(3, n), 2) + x1", "all", [], "gross-substitutes", "holds"),
        ("size - 2*(size > 5000)", "all", [], "monotone", "fails"),
        ("size - 2*(size > 1e9)", "all", [], "monotone", "unknown"),
        ("(1 - 1/size) if size else -1", "all", [], "monotone", "holds"),
        ("size / k", 9, ["1/k > 0"], "additive", "holds"),
        ("2**size", "all", [], "submodular", "fails"),
        ("1 - 0.5**size", "all", [], "submodular", "unknown"),
        ("sqrt(size)", "all", [], "supermodular", "fails"),
        ("c * x1 * x2", 3, ["c * c == 2"], "monotone", "unknown"),
        ("size % 2", "all", [], "self-bounding", "fails"),
    ],
)
def test_verdicts_on_many_functions_at_once(text, n, assume, name, status):
    assert certify.check(Formula(text, n, assume), name).status == status


def test_verdicts_for_all_n_agree_with_tables():
    rng = Random(0)

    def expression(depth):
        if not depth:
            return rng.choice(["size", "size", "x1", "count(1, 2)", "count(2, n)", "k", "1", "2"])
        form = rng.choice(
            ["min({}, {})", "min({}, {})", "max({}, {})", "({} + {})", "({} - {}/2)", "({} if x2 else {})"]
        )
        return form.format(expression(depth - 1), expression(rng.randrange(depth)))

    held = 0
    for _ in range(12):
        text = expression(2)
        report = certify.classify(
            Formula(text, "all", "k >= 0"), ["monotone", "submodular", "lien-yan", "xos"]
        )
        names = [name for name, verdict in report.items() if verdict.status == "holds"]
        held += len(names)
        for n, k in [(2, 0), (5, 1.5), (8, 3)]:
            table = SetFunction.from_table(SetFunction.from_formula(text, n, {"k": k}).values())
            assert all(certify.classify(table, names).values()), text
    assert 12 < held < 48


@pytest.mark.parametrize(
    ("text", "n", "assume", "complaint"),
    [
        ("k * size", 5, ["k > 1", "k < 0"], "contradict"),
        ("x9", "all", ["n < 9"], "contradict"),
        ("size", 5, ["n > 5"], "false for n = 5"),
        ("size / k", "all", ["k >= 0"], "divides by zero .* k = 0"),
        ("size / n", "all", [], "divides by zero .* n = 0"),
        ("size", 5, ["size > 2"], "not about the set"),
        ("k * size", 5, ["k"], "comparison"),
        ("j * size", 5, ["k > 0"], '"j"'),
        ("size", "some", [], "number of items"),
    ],
)
def test_bad_input(text, n, assume, complaint):
    with pytest.raises(InputError, match=complaint):
        certify.check(Formula(text, n, assume), "monotone")


def test_a_changed_claim_is_rejected():
    certificate = certify.check(Formula("k * min(size, 3)", "all", "k >= 0"), "submodular").certificate
    assert "for every n" in certify.verify(certificate).statement
    claim, evidence = certificate["claim"], certificate["evidence"]
    for change in [
        {"claim": claim | {"assume": ["k >= -1"]}},
        {"claim": claim | {"assume": ["k >= 0", "k < 0"]}},
        {"claim": claim | {"formula": "k * max(size, 3)"}},
        {"claim": claim | {"formula": "sqrt(k * min(size, 3))"}},
        {"claim": claim | {"formula": "0 / (size - 77)"}},
        {"claim": claim | {"class": "xos"}},
        {"claim": claim | {"status": "fails"}},
        {"claim": claim | {"a": 1}},
        {"evidence": evidence | {"example": {"n": 1, "parameters": {}}}},
        {"function": {"order": "bitmask", "values": [0, 1]}},
    ]:
        with pytest.raises(Rejected):
            certify.verify(certificate | change)
