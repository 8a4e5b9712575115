"""Certificates of every kind that the exporters cover, and false ones. The other test files share them."""

import random
from fractions import Fraction

import certify
from certify import SetFunction
from certify.core.verdict import Certificate
from certify.exporters.chains import Chain
from certify.verifier.claims.membership import write_claim
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.envelope import open_certificate
from certify.verifier.membership import Question

LEAN_CLASSES = [name for name in DEFINITIONS if name not in ("oxs", "coverage", "unit-demand", "additive")]
AWKWARD_NAMES = ["-/", "\\input{x}", "% #_^~&$}", 'a\n#eval 1\r(assert false)|"', "é 茶 /-"]
RESCAN = {"rule": "rescan"}


def by_size(n, value):
    return [value(mask.bit_count()) for mask in range(1 << n)]


def maximum_of(clauses):
    n = len(clauses[0])
    return [max(sum(w[i] for i in range(n) if mask >> i & 1) for w in clauses) for mask in range(1 << n)]


def random_clauses(n, count, seed=0):
    generator = random.Random(seed)
    return [[generator.randrange(100) for _ in range(n)] for _ in range(count)]


TABLES = {
    "no items": [0],
    "uniform matroid": by_size(3, lambda k: min(k, 2)),
    "halved matroid": by_size(3, lambda k: Fraction(min(k, 2), 2)),
    "doubled matroid": by_size(2, lambda k: 2 * k),
    "budget": [min(2, (mask & 1) + (mask >> 1 & 1) + 2 * (mask >> 2)) for mask in range(8)],
    "substitutes only": [0, 2, 2, 2, 2, 3, 3, 3, 2, 3, 3, 3, 2, 3, 3, 3],
    "xos only": [0, 1, 1, 1, 1, 1, 2, 2],
    "subadditive only": by_size(3, lambda k: (k + 1) // 2),
    "zigzag": by_size(3, lambda k: 6 + k % 2),
    "convex and negative": by_size(3, lambda k: Fraction(k * k - 5, 3)),
    "huge": by_size(2, lambda k: Fraction(10**5000 + k * (5 - k), 7**30)),
}


def true_certificates(classes=DEFINITIONS):
    """Each class on each table, as the product decides it, and a few more kinds of evidence."""
    found = {}
    for label, values in TABLES.items():
        function = SetFunction.from_table(values)
        for name in classes:
            found[f"{label}: {name}"] = certify.check(function, name).certificate
    zigzag, concave = (SetFunction.from_table(TABLES[label]) for label in ("zigzag", "halved matroid"))
    wide = SetFunction.from_formula("size * size", 100)
    named = SetFunction.from_table(by_size(5, lambda k: k * k), AWKWARD_NAMES)
    verdicts = {
        "a = 1/2": certify.check(zigzag, "self-bounding", a="1/2"),
        "a = 1/10": certify.check(zigzag, "self-bounding", a="1/10"),
        "a = 3/2": certify.check(concave, "self-bounding", a="3/2"),
        "rounded": certify.check(SetFunction.from_table([0, 0.1, 0.1, 0.7]), "submodular"),
        "rounded rank": certify.check(SetFunction.from_table([0, 1 + 2**-50, 1, 3]), "matroid-rank"),
        "names": certify.check(named, "submodular"),
        "names, holds": certify.check(named, "supermodular"),
    }
    for name in ("xos", "self-bounding", "gross-substitutes", "matroid-rank"):
        nine = SetFunction.from_table(by_size(9, lambda k: (k + 1) // 2 * 5 - 4 * (k > 0)))
        verdicts[f"nine items: {name}"] = certify.check(nine, name, a="1/2")
    found |= {label: verdict.certificate for label, verdict in verdicts.items()}
    far = violation("submodular", [1], [100])
    found["a hundred items"] = forged(wide, "submodular", "fails", far).document()
    rounding = {"rule": "rounding", "evidence": violation("at-most-size", [1, 2])}
    for label, value in {"rounding to a whole value": "101/100", "rounding a whole value": 1}.items():
        found[label] = forged([0, value, 1, 3], "matroid-rank", "fails", rounding).document()
        found[label]["claim"]["tolerance"] = "1/10"
    return {label: open_certificate(document) for label, document in found.items()}


def forged(values, name, status, evidence, a=1):
    """A certificate that has not been near the verifier."""
    function = values if isinstance(values, SetFunction) else SetFunction.from_table(values)
    return Certificate(write_claim(Question(function, name, 0, a), status), function, evidence)


def clauses(rows, denominators=None):
    return {"rule": "clauses", "numerators": rows, "denominators": denominators or [1] * len(rows)}


def violation(condition, *sets):
    return {"rule": "violation", "condition": condition, "sets": list(sets)}


def false_certificates():
    """Each misses by as little as it can."""
    rank, xos = TABLES["uniform matroid"], TABLES["xos only"]
    cover = {"rule": "cover", "set": [1, 2, 3], "sets": [[1, 2], [1, 3], [2, 3]]}
    return {
        "monotone": forged([0, 1, 2, 2, 1, 2, 3, 2], "monotone", "holds", RESCAN),
        "submodular": forged(xos, "submodular", "holds", RESCAN),
        "submodular, at the last set": forged(
            [*by_size(9, lambda k: k)[:-1], 10], "submodular", "holds", RESCAN
        ),
        "supermodular": forged(rank, "supermodular", "holds", RESCAN),
        "valuation": forged([1, 1], "valuation", "holds", RESCAN),
        "polymatroid": forged([0, 1, 1, 0], "polymatroid", "holds", RESCAN),
        "lien-yan": forged(TABLES["budget"], "lien-yan", "holds", RESCAN),
        "gross-substitutes": forged([0, 0, 0, 1], "gross-substitutes", "holds", RESCAN),
        "matroid-rank, halves": forged(TABLES["halved matroid"], "matroid-rank", "holds", RESCAN),
        "matroid-rank, steps": forged([0, 2], "matroid-rank", "holds", RESCAN),
        "subadditive": forged([0, 1, 1, 3], "subadditive", "holds", RESCAN),
        "subadditive, overlapping": forged([9, 9, 9, 1, 9, 9, 1, 3], "subadditive", "holds", RESCAN),
        "self-bounding": forged(TABLES["zigzag"], "self-bounding", "holds", RESCAN, Fraction(2, 5)),
        "a clause too high": forged([0, 1, 1, 1], "xos", "holds", clauses([[1, 1]])),
        "a set not reached": forged([0, 1, 1, 2], "xos", "holds", clauses([[1, 0], [0, 1]])),
        "a tie": forged([0, 1, 1, 2], "submodular", "fails", violation("submodular", [1], [2])),
        "a tie in a triple": forged(rank, "lien-yan", "fails", violation("triple", [], [1], [2], [3])),
        "a tie in a cover": forged(by_size(3, lambda k: k), "xos", "fails", cover | {"weights": ["1/2"] * 3}),
    }


def step(condition, *sets, multiplier=1, **more):
    return {"condition": condition, "sets": list(map(list, sets)), "multiplier": multiplier, **more}


def theorem(statement, classes, n, *proofs, **more):
    """A Farkas certificate. A proof is its steps, or the whole of its JSON."""
    claim = {"kind": "theorem", "status": "holds", "classes": classes, "n": n, "statement": statement} | more
    written = [proof if isinstance(proof, dict) else {"steps": proof} for proof in proofs]
    return Certificate(claim, None, {"rule": "farkas", "regions": n == "all", "proofs": written})


def about_function(values, statement, choice=None):
    claim = {"kind": "statement", "statement": statement, "tolerance": 0}
    evidence = RESCAN if choice is None else {"rule": "choice", "choice": choice}
    status = "holds" if choice is None else "fails"
    return Certificate(claim | {"status": status}, SetFunction.from_table(values), evidence)


def counterexample(values, classes, members, **parts):
    claim = {"kind": "theorem", "status": "fails", "classes": classes, "n": len(values).bit_length() - 1}
    claim |= {key: parts.pop(key) for key in ("statement", "implies") if key in parts}
    return Certificate(
        claim, SetFunction.from_table(values), {"rule": "counterexample", "members": members, **parts}
    )


def true_theorems():
    """Claims about whole classes and users' statements, with proofs written out."""
    empty, pair = step("nonnegative", []), step("subadditive", [1], [2])
    halves = step("cover", [1, 2, 3], [1, 2], [1, 3], [2, 3], weights=["1/2"] * 3, multiplier=2)
    chain = [step("subadditive", range(1, i), [i]) for i in range(2, 101)]
    inclusion = {
        "kind": "theorem",
        "status": "holds",
        "classes": ["matroid-rank"],
        "n": 3,
        "implies": "lien-yan",
    }
    rank = TABLES["uniform matroid"]
    return {
        "two items": theorem(
            "f({1}) + f({2}) >= f({1,2})",
            ["polymatroid"],
            2,
            [step("submodular", [1], [2]), step("normalised")],
        ),
        "a cover": theorem("2 * f(N) <= sum(f(N - {i}) for i in N)", ["xos"], 3, [halves]),
        "an equation": theorem(
            "f({}) == 0", ["valuation"], 1, [step("normalised")], [step("normalised", part=1)]
        ),
        "a strict one": theorem("f({1}) < 3/2", ["matroid-rank"], 1, [step("at-most-size", [1])]),
        "alternatives": theorem(
            "max(f({1}), f({2})) >= f(N) / 2", ["subadditive"], 2, {"steps": [pair], "weights": [1, 1]}
        ),
        "flips": theorem(
            "f({1}) + f({2}) >= f(N) / 2",
            ["self-bounding"],
            2,
            [step("self-bounding", [1, 2], [1, 2])],
            a="3/2",
        ),
        "a hundred items": theorem("f(N) <= sum(f({i}) for i in N)", ["subadditive"], 100, chain),
        "each choice": theorem(
            "f(A) <= len(A)", ["matroid-rank"], 2, *([step("at-most-size", s)] for s in ([], [1], [1, 2]))
        ),
        "all n": theorem("f(A | B) <= f(A) + f(B - A)", ["xos"], "all", [step("subadditive", [2, 4], [3])]),
        "all n, a smaller class": theorem(
            "f(A) + f(N - A) >= f(N) + f({})",
            ["gross-substitutes", "monotone"],
            "all",
            [step("submodular", [1], [2])],
        ),
        "all n, no variable": theorem("f({}) >= 0", ["subadditive"], "all", [empty]),
        "nothing to prove": theorem("f(A & B) <= f(B & A)", [], "all"),
        "an inclusion": Certificate(inclusion, None, {"rule": "inclusion"}),
        "a counterexample": counterexample(
            rank,
            ["polymatroid", "xos"],
            [RESCAN, clauses([[1, 1, 0], [1, 0, 1], [0, 1, 1]])],
            statement="f(A) * f(N) >= 2 * len(A)",
            choice={"A": [1, 2, 3]},
        ),
        "a class outside another": counterexample(
            TABLES["budget"],
            ["submodular"],
            [RESCAN],
            implies="lien-yan",
            outside=violation("triple", [], [1], [2], [3]),
        ),
        "a separation": Certificate(
            {"kind": "separation", "status": "holds", "in": ["monotone"], "not_in": ["subadditive"], "n": 2},
            SetFunction.from_table([0, 1, 1, 3]),
            {"rule": "example", "inside": [RESCAN], "outside": [violation("subadditive", [1], [2])]},
        ),
        "satisfied": about_function(
            rank, "sum(f({i}) for i in A) >= max(f(A & B), abs(f(A) - 1) - 1/2)  - 1/2"
        ),
        "violated": about_function(rank, "f(A) < f(A | {3}) or len(A) > 2", {"A": [1, 2]}),
    }


def quadratic_theorem(statement="f({1}) * f({2}) >= 0"):
    product = [step("nonnegative", [1]), step("nonnegative", [2])]
    return theorem(statement, ["subadditive"], 2, {"steps": [], "products": [product]})


def false_theorems():
    pair = "f({1}) + f({2}) >= f({1,2})"
    return {
        "a step short": theorem(pair, ["submodular"], 2, [step("submodular", [1], [2])]),
        "a step of another class": theorem(pair, ["monotone"], 2, [step("subadditive", [1], [2])]),
        "a negative multiplier": theorem(
            "f({1}) <= 0", ["subadditive"], 1, [step("nonnegative", [1], multiplier=-1)]
        ),
        "a constant too small": theorem("f({1}) <= 9/10", ["matroid-rank"], 1, [step("at-most-size", [1])]),
        "no cover": theorem("f(N) <= f({1})", ["xos"], 2, [step("cover", [1, 2], [1], weights=[1])]),
        "not strict": theorem("f({1}) < 1", ["matroid-rank"], 1, [step("at-most-size", [1])]),
        "all n": theorem("f(A | B) <= f(A)", ["xos"], "all", [step("monotone", [2, 4], [3])]),
        "not violated": about_function([0, 1], "f(A) <= 1", {"A": [1]}),
        "not satisfied": about_function([0, 1], "f(A) < 1"),
    }


def test_the_true_samples_are_true_and_reach_every_kind_of_evidence():
    samples = true_certificates().values()
    for certificate in [*samples, *true_theorems().values()]:
        certify.verify(certificate.document())
    chains = [Chain.of(certificate) for certificate in samples]
    assert {(chain.classes[0], chain.status) for chain in chains} == {
        (name, status) for name in DEFINITIONS for status in ("holds", "fails")
    }
    assert {chain.rule for chain in chains} >= {
        "rescan",
        "violation",
        "cover",
        "clauses",
        "fraction",
        "trees",
    }


def test_the_false_samples_are_rejected_by_the_verifier():
    accepted = []
    for label, certificate in (false_certificates() | false_theorems()).items():
        try:
            accepted.append((label, certify.verify(certificate.document())))
        except certify.Rejected:
            continue
    assert accepted == []
