"""Valid inputs for the fuzzer to start from."""

import json
from pathlib import Path
from typing import Any

import certify
from certify.core.documents import function_document
from certify.core.verdict import Certificate
from certify.verifier.definitions import DEFINITIONS
from tests.oxs_tables import NOT_OXS

_ROOT = Path(__file__).parent.parent

# Spliced into any input: extremes, and signs that Unicode counts as digits, letters or spaces.
# libFuzzer drops a word of more than 64 bytes.
WORDS = [
    *(
        "999999",
        "9" * 19,
        "9" * 60,
        "e99999",
        "e-99999",
        "**9999",
        "**-",
        "/0",
        "**(1/999)",
        "(" * 60,
        "-" * 60,
    ),
    *("²", "٣", "①", "ﬁ", "ß", "\u00a0", "\u2028", "\ufeff", "\x1c", "\x85", "\0", "\\ud800", "#REF!", '""'),
    *(
        " for i in ",
        " if ",
        " else ",
        " not ",
        "lambda",
        "await ",
        "None",
        "range(",
        "subsets(",
        "comb(",
        "n",
    ),
]
NUMBERS = ["0\n-1.5\n3/2\n2e-3", "1.200,50\n0,5", "$1,200.50\n−$3", "1 200\n.5E+10\n9223372036854775808"]
SETS = [
    "{}\n{a}\n{b}\n{a,b}",
    "∅\n1\n2\n12",
    "00\n10\n01\n11",
    "(0, 1)\n(1, 1)",
    "none\nNew York;Rome\nRome",
    "set()\nfrozenset({'x9', 'x10'})\na + b",
]
FORMULAS = [
    "min(size, 2) + 0.5*x1",
    "max(x1 + x2, x3) - abs(count(1, 3) - n) / 3",
    "sqrt(size)",
    "(1 + size) ** (2/3)",
    "2 ** size // 3 % 2 if x1 and not x2 or 1 < size <= 2 else 1e3 / (x3 + 1)",
]
STATEMENTS = [
    "f(A | B) + f(A & B) <= f(A) + f(B)",
    "sum(f({i}) for i in A if i != 2) >= f(A - {1}) or not A <= B",
    "all(f(S) * comb(n, len(S)) >= 0 for S in subsets(N, 2))",
    "max((f({i, j}) for i in N for j in range(1, 3)), default=0) ** 2 > abs(f(∅)) / 2",
    "any(f({i for i in A if i in B} ^ N) == (1 if len(A) == 2 else min(2, f(N))) for k in [1, 2])",
]
TABLES = [
    *(path.read_text()[:400] for path in sorted(_ROOT.glob("examples/*.csv"))),
    'Bids\n\nid,set,value,note\n1,{},0,\n2,{a},1.5,"two\nlines"\n3,{b},2,\n4,"{a,b}",3,\nSource: a survey.\n',
    "sep=;\na;b;value\n;;0\nx;;1,5\n;x;2\nx;x;3\n",
    "# rounding=1/1024\n'a%28\t'2\tvalue\n0\t0\t0\n1\t0\t1\n0\t1\t2\n1\t1\t3\n",
    "mask,value\n0,0\n1,5\n",
    "00 0\n10 1\n01 2\n11 3\n",
    "{},{a},{b},{a b}\n0,1,2,3\n",
    "0 1 1 2",
]
BIDS = [(_ROOT / "examples/auction.txt").read_text(), "goods 2\nbids 2\ndummy 2\n0 1.5 0 2 #\n1 2 1 2 3 #\n"]
_FAMILIES = [
    {"family": "budget-additive", "weights": [1, 2, 2], "budget": 3},
    {"family": "additive", "weights": {"a": 1, "b": "1/2"}},
    {"formula": "min(size, 3) + x1", "n": 40},
    {"formula": "max(x1 + x2, x3 + x40)", "n": 40},
    {"formula": "sqrt(size)", "n": 3},
]


def _described() -> list[certify.SetFunction]:
    families = certify.families
    fano, pair = families.from_description({"family": "fano"}), families.from_description(_FAMILIES[1])
    trees = families.from_description({"family": "oxs", "trees": [[1, 2, 0], [0, 1, 1]]})
    return [*map(families.from_description, _FAMILIES), fano, pair, trees]


def documents() -> list[str]:
    """Functions in each JSON layout."""
    listed = [
        {
            "name": "f",
            "items": ["a", "b"],
            "n": 2,
            "order": "size",
            "rounding": "1/9",
            "values": [0, 1, 1, 2],
        },
        {"items": ["a", "b"], "values": {"": 0, "a": 1, "b": 1.5, "a b": 2}},
        [[[], 0], [["a"], 1]],
        [{"set": [], "value": 0}, {"set": [1], "value": "3/2"}],
        {"family": "sum", "functions": _FAMILIES[:1] * 2},
        {"family": "oxs", "trees": [[1, 2, 0], [0, 1, 1]]},
        json.loads((_ROOT / "examples/xos.json").read_text()),
    ]
    return list(map(json.dumps, [*listed, *_FAMILIES, *map(function_document, _described())]))


def _by_solver() -> list[dict[str, Any]]:
    """Sound certificates of the kinds that the search gives only on large inputs."""
    table, formula = certify.SetFunction.from_table(NOT_OXS), certify.families.from_description(_FAMILIES[2])
    no_trees = {"rule": "no-trees", "items": [1, 2, 3, 4]}
    inside = [{"basis": "verifier", "evidence": {"rule": "rescan"}}]
    outside = {"basis": "solver", "evidence": no_trees}
    member, theorem = {"kind": "membership", "tolerance": 0}, {"kind": "theorem", "classes": ["submodular"]}
    parts = [
        (member | {"class": "oxs", "status": "fails"}, table, no_trees),
        (member | {"class": "monotone", "status": "holds"}, formula, {"rule": "counts", "class": "monotone"}),
        (
            {"kind": "separation", "status": "holds", "in": ["submodular"], "not_in": ["oxs"], "n": 4},
            table,
            {"rule": "solver-example", "inside": inside, "outside": [outside]},
        ),
        (
            theorem | {"status": "fails", "n": 4, "implies": "oxs"},
            table,
            {"rule": "solver-counterexample", "members": inside, "outside": outside},
        ),
        (
            theorem | {"status": "holds", "n": 2, "implies": "gross-substitutes"},
            None,
            {"rule": "class-solver", "regions": False, "proofs": [{}]},
        ),
    ]
    return [Certificate(*part, "solver").document() for part in parts]


def certificates() -> list[str]:
    """Real certificates of every kind of claim."""
    tables = ([0, 1, 1, 2, 1, 2, 2, 2], [0, 1, 1, 1, 1, 1, 1, 2], [0, 2, 2, 3, 1, 3, 2, 3], [1, 0, 3, 8])
    functions = [*map(certify.SetFunction.from_table, (*tables, [0, 0.1, 0.7, 0.8])), *_described()]
    verdicts = [v for f in functions for v in certify.classify(f, list(DEFINITIONS), timeout=2).values()]
    verdicts += [certify.check(f, statement=text) for f in functions[:2] for text in STATEMENTS]
    verdicts += [certify.gap(f, name) for f in functions[1:4] for name in ("xos", "coverage")]
    verdicts += [
        certify.gap(functions[0], against=functions[1]),
        certify.check(certify.Formula("min(size, k)", "all", ["k > 0"]), "submodular"),
        certify.prove(STATEMENTS[0], ["polymatroid"]),
        certify.prove(STATEMENTS[0], ["valuation"], 2),
        certify.prove("f({1}) + f({2}) >= f({1,2})", ["xos"], 2),
        certify.prove(classes=["polymatroid"], implies="subadditive"),
        certify.prove(classes=["gross-substitutes"], n=3, implies="submodular", from_axioms=True),
        certify.find(["valuation", "subadditive"], "xos"),
        certify.find("xos", "subadditive"),
        certify.find(["valuation", "subadditive"], "xos", 2),
        certify.extend({(1,): 1, (2,): 2, (1, 2, 3): 7}, "additive"),
        certify.extend({(1,): 1, (2, 3): 2, (1, 2, 3): 4}, "xos"),
        certify.extend({(1,): 1, (2,): 1, (1, 2): 2}, "unit-demand"),
        certify.enumerate("polymatroid", 2, 2, count=True),
    ]
    made = [json.dumps(verdict.certificate) for verdict in verdicts if verdict.backing]
    made += map(json.dumps, _by_solver())
    # A lemma's default instances take seconds to replay, so a few small ones stand for all.
    kept = ("bciw.lemma-5.instance-1", "bciw.lemma-5.counts-1", "fv.hockey-stick.coefficients-1")
    return made + [(_ROOT / f"proofs/papers/{name}.cert.json").read_text() for name in kept]
