"""The claim that a function is, or is not, in a class, and its proof, in LaTeX."""

from collections.abc import Callable
from itertools import pairwise

from certify.classes.explaining import sides
from certify.core.errors import Rejected
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import size_order
from certify.core.terms import TermSource
from certify.core.verdict import Certificate
from certify.exporters.chains import Chain, refuse
from certify.exporters.latex.syntax import class_words, form, item, linear, lines, number, subset
from certify.verifier.inequalities import Inequality
from certify.verifier.rules.closure import Derivation
from certify.verifier.rules.oxs import mason_ingleton_sides

_MOST_ITEMS_LISTED = 5
BY_COMPUTER = "A computer check in exact arithmetic confirms"
_TESTS = {
    "normalised": r"$f(\emptyset) = 0$",
    "nonnegative": r"$f(S) \ge 0$ for all $S$",
    "monotone": r"$f(S) \le f(S+i)$ for all $S$ and $i$",
    "submodular": r"$f(S+i) + f(S+j) \ge f(S+i+j) + f(S)$ for all $S$ and distinct $i, j \notin S$",
    "supermodular": r"$f(S+i) + f(S+j) \le f(S+i+j) + f(S)$ for all $S$ and distinct $i, j \notin S$",
    "triple": r"$f(S+a+b) + f(S+c) \le \max(f(S+a+c) + f(S+b), f(S+b+c) + f(S+a))$ "
    r"for all $S$ and distinct $a, b, c \notin S$",
    "subadditive": r"$f(A \cup B) \le f(A) + f(B)$ for all $A$ and $B$",
    "self-bounding": r"$\sum_i \max(0, f(S) - f(S \oplus i)) \le a\,f(S)$ for all $S$",
    "coverage-weight": r"$\sum_{S \subseteq T} (-1)^{|T \setminus S|+1} f(N \setminus S) \ge 0$ "
    r"for all $T \ne \emptyset$",
    "sum": r"$f(A \cup B) = f(A) + f(B \setminus A)$ for all $A$ and $B$",
    "maximum": r"$f(A \cup B) = \max(f(A), f(B))$ for all $A$ and $B$",
    "at-most-size": r"$f(S) \le |S|$ for all $S$",
    "whole": r"$f(S)$ is an integer for all $S$",
}


def introduce(function: SetFunction) -> str:
    """Say which function is meant: by its values if they are few."""
    ground = function.ground
    opening = f"Let $f$ be the function on the subsets of $N = {subset(ground, (1 << ground.n) - 1)}$"
    if function.n > _MOST_ITEMS_LISTED:
        return f"{opening} that the certificate gives."
    values = (f"$f({subset(ground, s)}) = {number(function.at(s))}$" for s in size_order(ground.n).tolist())
    return f"{opening} with\n" + lines([",\n".join(values) + "."])


def evaluated(inequality: Inequality, function: SetFunction) -> str:
    """A violated inequality, with the values of its two sides."""
    larger, smaller = sides(inequality)
    left, right = number(larger.slack(function)), number(smaller.slack(function))
    if larger.terms:
        left = f"{form(function.ground, larger)} = {left}"
    if smaller.terms:
        right = f"{right} = {form(function.ground, smaller)}"
    return f"${left} {'<' if inequality.slack(function) else '='} {right}$"


def _rescan(chain: Chain) -> str:
    return f"{BY_COMPUTER} that\n" + lines([";\\par\n".join(_TESTS[c.name] for c in chain.conditions) + "."])


def _broken(chain: Chain) -> str:
    found = (evaluated(inequality, chain.question.function) for inequality in chain.violated())
    return lines([" and\\par\n".join(found) + "."])


def _violation(chain: Chain) -> str:
    name, demand = class_words(chain.classes[-1], chain.question.a), _TESTS[chain.fields["condition"]]
    if chain.fields["condition"] in ("submodular", "supermodular"):
        sign = "\\ge" if chain.fields["condition"] == "submodular" else "\\le"
        demand = f"$f(A) + f(B) {sign} f(A \\cup B) + f(A \\cap B)$ for all $A$ and $B$"
    if chain.fields["condition"] == "monotone":
        demand = "$f(A) \\le f(B)$ for all $A \\subseteq B$"
    return f"If $f$ were {name}, then {demand}. But\n{_broken(chain)}"


def _cover(chain: Chain) -> str:
    target = subset(chain.question.function.ground, chain.fields["set"])
    return (
        "If $f$ were XOS, then $f(S) \\le \\sum_k \\lambda_k f(T_k)$ whenever $\\lambda \\ge 0$ and the sets "
        "$T_k$ that hold any one item of $S$ weigh at least $1$ in all.\n"
        f"But for $S = {target}$ there is such a cover with\n{_broken(chain)}"
    )


def _fraction(chain: Chain) -> str:
    function, mask = chain.question.function, chain.fields["set"]
    return f"The value $f({subset(function.ground, mask)}) = {number(function.at(mask))}$ is not an integer."


def _weights_of_items(function: SetFunction, rows: list[list[Exact]]) -> str:
    symbols = [f"x_{{{item(function.ground, i)}}}" for i in range(function.n)]
    return lines(f"${linear(zip(row, symbols, strict=True))}$" for row in rows or [[0] * function.n])


def _clauses(chain: Chain) -> str:
    return (
        "Let $x$ be the indicator vector of $S$. For all $S$, the value $f(S)$ is the largest of\n"
        f"{_weights_of_items(chain.question.function, chain.clauses())}\n{BY_COMPUTER} this."
    )


def _trees(chain: Chain) -> str:
    return (
        "Each line below is a unit-demand tree, in which the item $i$ weighs the coefficient of $x_i$.\n"
        f"{_weights_of_items(chain.question.function, chain.fields['trees'])}\n"
        f"{BY_COMPUTER} that each $f(S)$ is the weight of the best matching of $S$ into the trees."
    )


def _weights(chain: Chain) -> str:
    ground, pairs = (
        chain.question.function.ground,
        zip(chain.fields["sets"], chain.fields["weights"], strict=True),
    )
    points = [f"$w({subset(ground, mask)}) = {number(weight)}$" for mask, weight in pairs]
    given = lines([",\n".join(points) + ","]) if points else "$w(\\emptyset) = 0$,"
    return (
        f"Let\n{given}\nand $w = 0$ elsewhere.\n"
        f"{BY_COMPUTER} that $f(S) = \\sum_{{T \\cap S \\ne \\emptyset}} w(T)$ for all $S$."
    )


def _mason_ingleton(chain: Chain) -> str:
    ground, fields = chain.question.function.ground, chain.fields
    common, alternating = mason_ingleton_sides(chain.question, fields)
    sets = (subset(ground, entry["items"]) + " \\cup D" * entry["dummies"] for entry in fields["sets"])
    return (
        f"Give the items of ${subset(ground, fields['items'])}$ the prices "
        f"${', '.join(map(number, fields['prices']))}$.\n"
        f"Take the subsets whose value less price is within ${number(fields['slack'])}$ of the best.\n"
        "If $f$ were OXS, then these, padded to one size from a set $D$ of dummies, would be the bases of a "
        "transversal matroid. Its cyclic sets\n"
        + lines(f"$F_{{{k}}} = {entry}$" for k, entry in enumerate(sets, 1))
        + "\nwould meet the Mason--Ingleton inequality $r(\\bigcap_k F_k) \\le "
        "\\sum_{J \\ne \\emptyset} (-1)^{|J|+1} r(\\bigcup_{k \\in J} F_k)$.\n"
        f"But its sides are ${common}$ and ${alternating}$."
    )


def _closure(chain: Chain) -> str:
    source = chain.question.function.source
    if not isinstance(source, TermSource):
        raise Rejected("the function is not given by a term")
    derivation = Derivation(source.n)
    derivation.facts(source.term)
    return f"The closure rules apply to the parts from which $f$ is built: {'; '.join(derivation.reasons)}."


_RULES: dict[str, Callable[[Chain], str]] = {
    "rescan": _rescan,
    "violation": _violation,
    "cover": _cover,
    "fraction": _fraction,
    "clauses": _clauses,
    "closure": _closure,
    "trees": _trees,
    "weights": _weights,
    "mason-ingleton": _mason_ingleton,
}


def write(certificate: Certificate) -> tuple[str, str]:
    """The claim and the proof."""
    chain = Chain.of(certificate)
    if chain.status == "nearly":
        refuse("LaTeX", "status", "nearly")
    if chain.rule not in _RULES:
        refuse("LaTeX", "rule", chain.rule)
    names = [class_words(name, chain.question.a) for name in chain.classes]
    steps = [_RULES[chain.rule](chain)]
    if chain.classes[-1] == "self-bounding":
        steps.insert(0, f"Let $a = {number(chain.question.a)}$.")
    negation = "not " * (chain.status == "fails")
    steps.append(f"So $f$ is {negation}{names[-1]}.")
    for inner, outer in pairwise(reversed(names)):
        smaller, larger = (outer, inner) if negation else (inner, outer)
        steps.append(f"Whatever is {smaller} is {larger}, so $f$ is {negation}{outer}.")
    return f"{introduce(chain.question.function)}\nThen $f$ is {negation}{names[0]}.", "\n".join(steps)
