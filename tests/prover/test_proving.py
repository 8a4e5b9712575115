import json
import random
from functools import cache
from itertools import product

import pytest

import certify
from certify import InputError
from certify.core.sets import Ground
from certify.prover import reductions
from certify.verifier.definitions import DEFINITIONS, larger_classes
from tests.definitions import TEXTBOOK
from tests.prover.statements import HAN, INGLETON, INGLETON_OF_SETS, SHEARER, SQUARES, TRIANGLE


def settled(statement, classes, n=None, **options):
    """The verdict, once its certificate has been through JSON and the verifier."""
    verdict = certify.prove(statement, classes, n, **options)
    assert verdict.status in ("holds", "fails"), verdict
    certify.verify(json.loads(json.dumps(verdict.certificate)), expect=verdict.status)
    return verdict


def values_of(verdict):
    return verdict.details["counterexample"]["values"]


def text_of(terms, n, constant=0):
    return " + ".join(f"{c} * f({Ground.of(n).show(s)})" for s, c in terms.items()) + f" + {constant}"


@pytest.mark.parametrize(
    ("statement", "n"), [(HAN, 0), (HAN, 1), (HAN, 4), (HAN, 100), (HAN, 450), (SHEARER, 5), (SHEARER, 16)]
)
def test_han_and_shearer(statement, n):
    verdict = settled(statement, ["polymatroid"], n)
    assert (verdict.status, verdict.basis, verdict.verified) == ("holds", "verifier", True)
    assert verdict.details["n"] == n


def test_a_proof_reads_as_a_chain():
    lines = settled("f({1}) + f({2}) >= f({1,2})", ["polymatroid"], 2).explanation.split("\n")
    assert [" ".join(line.split()) for line in lines[1:]] == [
        "f({1}) + f({2})",
        "≥ f({1,2}) + f({}) by submodular at {1}, {2}",
        "≥ f({1,2}) by normalised",
    ]


@pytest.mark.parametrize(("statement", "n"), [(INGLETON, 4), (INGLETON_OF_SETS, 4), (INGLETON_OF_SETS, None)])
def test_ingleton_is_refuted_with_small_values(statement, n):
    values = values_of(settled(statement, ["polymatroid"], n))
    assert len(values) == 16 and max(values) == 4 and TEXTBOOK["polymatroid"](values)


def test_ingleton_elsewhere():
    assert settled(INGLETON, ["polymatroid"], 100).status == "fails"
    assert settled(INGLETON_OF_SETS, ["polymatroid"], 40).status == "fails"
    assert settled(INGLETON, ["coverage"], 4).status == "holds"
    assert settled(INGLETON, ["matroid-rank"], 4).basis == "solver"


@pytest.mark.parametrize("n", [5, 100])
@pytest.mark.parametrize("excess", ["1e-12", "10**-300"])
def test_a_tiny_excess_is_refuted(n, excess):
    assert settled(f"{HAN} + {excess} * f(N)", ["polymatroid"], n).status == "fails"
    assert settled(f"{HAN} - {excess} * f(N)", ["polymatroid"], n).status == "holds"


def test_a_tiny_excess_that_only_the_program_finds():
    """Ingleton's inequality holds once f(N)/4 is added, and no less will do."""
    assert settled(f"f(N) / 4 + {INGLETON}", ["polymatroid"], 4).status == "holds"
    assert max(values_of(settled(f"(1/4 - 1e-12) * f(N) + {INGLETON}", ["polymatroid"], 4))) == 4
    assert settled(f"(10**60 / 4 - 1) * f(N) / 10**60 + {INGLETON}", ["polymatroid"], 4).status == "fails"


@pytest.mark.parametrize(
    ("smaller", "larger", "n", "rule"),
    [("matroid-rank", "gross-substitutes", 8, "class-solver"), ("xos", "self-bounding", 7, "farkas")],
)
def test_inclusions_are_proved_from_the_axioms(smaller, larger, n, rule):
    verdict = settled(None, [smaller], n, implies=larger)
    assert (verdict.status, verdict.certificate["evidence"]["rule"]) == ("holds", rule)


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [(name, other) for name, known in DEFINITIONS.items() for other in known.inside if other != "oxs"],
)
def test_each_inclusion_that_the_verifier_knows(smaller, larger):
    verdict = certify.prove(None, [smaller], 3 if smaller == "oxs" else 4, implies=larger, from_axioms=True)
    assert verdict.status == "holds" and verdict.certificate["evidence"]["rule"] != "inclusion"


def test_a_known_inclusion_serves_for_many_items_and_says_so():
    for n in (None, 50):
        assert (
            "the verifier knows" in settled(None, ["submodular", "valuation"], n, implies="xos").explanation
        )


@pytest.mark.parametrize("n", [2, 3, 20])
def test_lien_yan_is_not_gross_substitutes(n):
    assert settled(None, ["lien-yan"], n, implies="gross-substitutes").status == "fails"


def test_a_missing_valuation_is_named():
    assert "only for lack of valuation" in settled(None, ["gross-substitutes"], 3, implies="xos").explanation
    assert "valuation" not in settled(None, ["subadditive"], 3, implies="submodular").explanation


def test_oxs_as_a_conclusion():
    assert settled(None, ["gross-substitutes", "valuation"], 4, implies="oxs").status == "fails"
    assert certify.prove(None, ["matroid-rank"], 3, implies="oxs").status == "unknown"


@cache
def members(name, n=3):
    """Every table of the class among some small ones, by the textbook."""
    rng = random.Random(0)
    tables = {
        (0, *rest) for rest in product(range(3), repeat=(1 << n) - 1) if TEXTBOOK["monotone"]((0, *rest))
    }
    tables |= {tuple(rng.randint(-1, 1) for _ in range(1 << n)) for _ in range(300)}
    return [table for table in sorted(tables) if TEXTBOOK[name](table)]


@pytest.mark.parametrize("smaller", TEXTBOOK)
def test_every_pair_of_classes_against_the_textbook(smaller):
    for larger in TEXTBOOK:
        verdict = certify.prove(None, [smaller], 3, implies=larger, from_axioms=True)
        if verdict:
            assert set(members(smaller)) <= set(members(larger))
        else:
            assert larger not in larger_classes(smaller)
            assert TEXTBOOK[smaller](values_of(verdict)) and not TEXTBOOK[larger](values_of(verdict))


@pytest.mark.parametrize("name", TEXTBOOK)
def test_random_statements_against_the_textbook(name):
    rng, statuses = random.Random(name), set()
    for _ in range(25):
        terms = {s: rng.choice([-1, 1, 1, 2]) for s in rng.sample(range(8), rng.randint(1, 5))}
        constant, strict = rng.choice([0, 0, 1]), rng.random() < 0.2

        def is_true(f, terms=terms, constant=constant, strict=strict):
            total = constant + sum(c * f[s] for s, c in terms.items())
            return total > 0 if strict else total >= 0

        verdict = certify.prove(f"{text_of(terms, 3, constant)} {'>' if strict else '>='} 0", [name], 3)
        statuses.add(verdict.status)
        if verdict:
            assert all(map(is_true, members(name)))
        else:
            values = verdict.backing.function.values()
            assert TEXTBOOK[name](values) and not is_true(values)
    assert "fails" in statuses


@pytest.mark.parametrize(
    "name", ["polymatroid", "xos", "subadditive", "self-bounding", "coverage", "subadditive valuation"]
)
def test_reductions_agree_with_the_full_program(name, monkeypatch):
    rng, n = random.Random(name), 7
    texts = [HAN, f"{HAN} + f(N) / 9", "f({1,2,3}) + f({3,4,5}) + f({1,2,4,5}) >= 2 * f({1,2,3,4,5})"]
    texts += [
        text_of({rng.getrandbits(n): rng.choice([-1, 2]) for _ in range(5)}, n) + " >= 0" for _ in range(2)
    ]
    reduced = [settled(text, name.split(), n).status for text in texts]
    monkeypatch.setattr(reductions, "QUICK", ())
    monkeypatch.setattr(reductions, "THOROUGH", (reductions.full,))
    assert [settled(text, name.split(), n).status for text in texts] == reduced


@pytest.mark.parametrize("reduction", ["prefixes", "symmetric", "chain"])
def test_one_reduction_alone_proves_han(reduction, monkeypatch):
    monkeypatch.setattr(reductions, "QUICK", (getattr(reductions, reduction),))
    monkeypatch.setattr(reductions, "THOROUGH", ())
    assert settled(HAN, ["polymatroid"], 20).status == "holds"


def test_a_symmetric_counterexample_on_many_items(monkeypatch):
    monkeypatch.setattr(reductions, "QUICK", (reductions.symmetric,))
    verdict = settled("sum(f({i}) for i in N) <= 29 * f(N)", ["polymatroid"], 30)
    assert verdict.status == "fails" and "term" in verdict.details["counterexample"]


def test_every_n():
    for name in ("polymatroid", "xos"):
        verdict = settled(TRIANGLE, [name])
        assert (verdict.status, verdict.details["n"]) == ("holds", "all")
    refuted = settled(TRIANGLE, ["subadditive", "valuation"])
    assert (refuted.status, refuted.details["n"]) == ("fails", 3)
    assert settled(TRIANGLE, ["subadditive", "valuation"], 2).status == "holds"


def test_the_trap_of_sums_over_items():
    statement = "sum(f({i}) for i in A) <= f(A)"
    with pytest.raises(InputError, match="-n"):
        certify.prove(statement, ["polymatroid"])
    assert [settled(statement, ["polymatroid"], n).status for n in (1, 2)] == ["holds", "fails"]


@pytest.mark.parametrize("name", ["gross-substitutes", "lien-yan", "oxs", "matroid-rank", "self-bounding"])
def test_the_trap_of_merging_items(name):
    with pytest.raises(InputError, match="not closed under merging"):
        certify.prove("f(A | B) <= f(A) + f(B)", [name])


def test_merging_is_not_used_for_a_fixed_n_either():
    """Each is true on two items, as many as there are Venn regions, and false on three."""
    assert settled("f(A) <= 2", ["matroid-rank"], 2).status == "holds"
    assert settled("f(A) <= 2", ["matroid-rank"], 3).status == "fails"
    assert settled("f(N) <= f(A) + f(N - A)", ["self-bounding", "valuation"], 2).status == "holds"
    assert settled("f(N) <= f(A) + f(N - A)", ["self-bounding", "valuation"], 3).status == "fails"


def test_statements_that_name_items_are_not_reduced_by_symmetry():
    assert settled("f(A) >= f({1}) or len(A) != 1 or 2 not in A", ["monotone"], 3).status == "fails"
    assert (
        settled("all(f({i}) <= f({j}) for i in A for j in N - A if i > j)", ["monotone"], 2).status == "fails"
    )


def test_premises_equations_and_maxima():
    assert settled("f({1}) != 0 or f({1,2}) == f({2})", ["polymatroid"], 3).basis == "verifier"
    assert settled("f({1}) != 0 or f({1,2}) == f({2})", ["valuation"], 3).status == "fails"
    assert settled("abs(f(A) - f(B)) <= f(A ^ B)", ["polymatroid"]).basis == "verifier"
    assert settled("f(A | B) == max(f(A), f(B))", ["unit-demand"]).status == "holds"
    assert settled("f(N) <= 1000", ["polymatroid"], 2).status == "fails"
    assert settled("not (0 < f(N) < 1)", ["polymatroid"], 2).status == "fails"


def test_polynomial_statements():
    assert settled(SQUARES.replace("{factor}", "5"), ["xos"], 3).basis == "verifier"
    assert settled(SQUARES.replace("{factor}", "1.99"), ["xos"], 3).status == "fails"
    assert settled("(f({1}) - f({2}))**2 >= 0", [], 2).basis == "solver"
    assert settled("f(A)**3 <= f(N)**3", ["valuation"]).status == "holds"
    assert settled("f({1}) * f({2}) != 6 or f({1}) == 1", ["polymatroid"], 2).status == "fails"


def test_classes_with_no_member_but_zero_are_reported():
    verdict = settled("f(N) == 0", ["self-bounding", "valuation"], 3, a="1/2")
    assert verdict.status == "holds" and "no member but the zero function" in verdict.explanation
    assert "only_zero" not in settled("f(N) >= 0", ["self-bounding"], 3, a="1/2").details


def test_a_time_limit_gives_unknown():
    verdict = certify.prove(HAN, ["polymatroid"], 300, timeout=1e-6)
    assert (verdict.status, verdict.certificate) == ("unknown", None)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"statement": HAN, "implies": "xos", "n": 2},
        {"statement": HAN, "n": -1},
        {"statement": HAN, "n": 2.5},
        {"statement": HAN, "n": 10**6},
        {"statement": HAN, "n": 2, "classes": ["convex"]},
        {"statement": HAN, "n": 2, "a": 2},
        {"statement": 7, "n": 2},
        {"implies": "xos", "classes": ["subadditive"]},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        certify.prove(**arguments)
