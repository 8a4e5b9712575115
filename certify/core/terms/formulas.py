"""Formulas: a small subset of Python's expressions, compiled to terms."""

import ast
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise

from certify.core.errors import InputError, TooLarge, located
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact
from certify.core.terms import algebra
from certify.core.terms.algebra import add, apply, constant, divide, multiply, scale, subtract
from certify.core.terms.arithmetic import Apply, Symbol, constant_value
from certify.core.terms.base import Term
from certify.core.terms.syntax import parse_expression, shown
from certify.core.text import quoted

_VARIABLE = re.compile(r"x([0-9]+)")
_FUNCTIONS = ("min", "max", "abs", "count", "sqrt")
_ZERO, _ONE = constant(0), constant(1)
# %, abs, "or" and a < b < c each hold an operand twice, so nesting them doubles the term at each level.
_ENTRIES_A_CHARACTER, _ENTRIES_ALWAYS = 200, 20_000
_ONLY_OUTERMOST = "a root is not a rational number, so it can only be the outermost operation of a formula"


def _is_reserved(name: str) -> bool:
    return name in ("n", "size", *_FUNCTIONS) or bool(_VARIABLE.fullmatch(name))


def _compare(op: ast.cmpop, a: Term, b: Term) -> Term:
    if isinstance(op, ast.Gt | ast.LtE):
        a, b = b, a
    test = apply("equal" if isinstance(op, ast.Eq | ast.NotEq) else "less", a, b)
    return apply("equal", test, _ZERO) if isinstance(op, ast.NotEq | ast.LtE | ast.GtE) else test


def _short_circuit(terms: list[Term], conjunction: bool) -> Term:
    """Python's ``and`` or ``or`` of conditions, grouped in halves to stay shallow."""
    if len(terms) == 1:
        return terms[0]
    first, second = (
        _short_circuit(half, conjunction) for half in (terms[: len(terms) // 2], terms[len(terms) // 2 :])
    )
    return apply("if", first, second, _ZERO) if conjunction else apply("if", first, first, second)


class _Compiler:
    """Compiles for ``n`` items, or for any number of them. ``least`` is the highest item mentioned."""

    def __init__(self, n: int | None, names: Mapping[str, Term], *texts: str) -> None:
        self.n, self.least = n, 0
        self._most_entries = max(_ENTRIES_ALWAYS, _ENTRIES_A_CHARACTER * sum(map(len, texts)))
        size = Symbol("size") if n is None else algebra.count(range(n))
        self.names = {**names, "size": size, "n": Symbol("n") if n is None else constant(n)}

    def term(self, node: ast.expr) -> Term:
        if (term := self._term(node)).size > self._most_entries:
            raise TooLarge(
                f"written out, it has more than {self._most_entries:,} entries, the limit for its length. "
                'Each level of %, abs, "or" or a < b < c doubles what is inside.'
            )
        return term

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int() | Fraction() as value):
                return constant(value)
            case ast.Name(id=name):
                return self._name(name)
            case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return add(*self._summands(node, 1, []))
            case ast.BinOp():
                return self._binary(node, self.term(node.left), self.term(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return apply("equal", self.term(node.operand), _ZERO)
            case ast.BoolOp():
                return _short_circuit(list(map(self.term, node.values)), isinstance(node.op, ast.And))
            case ast.Compare() if not any(
                isinstance(o, ast.In | ast.NotIn | ast.Is | ast.IsNot) for o in node.ops
            ):
                sides = pairwise(map(self.term, [node.left, *node.comparators]))
                return _short_circuit(
                    [_compare(op, *two) for op, two in zip(node.ops, sides, strict=True)], True
                )
            case ast.IfExp():
                test, then, otherwise = self.term(node.test), self.term(node.body), self.term(node.orelse)
                known = constant_value(test)
                return Apply("if", [test, then, otherwise]) if known is None else then if known else otherwise
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _FUNCTIONS:
                return self._call(name, node)
            case ast.Call():
                raise InputError(f"{shown(node)} is not a call of {', '.join(_FUNCTIONS[:-1])} or sqrt")
        raise InputError(f"{shown(node)} cannot be part of a formula")

    def _summands(self, node: ast.expr, sign: int, found: list[Term]) -> list[Term]:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            self._summands(node.left, sign, found)
            return self._summands(node.right, -sign if isinstance(node.op, ast.Sub) else sign, found)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.UAdd):
            return self._summands(node.operand, -sign if isinstance(node.op, ast.USub) else sign, found)
        found.append(self.term(node) if sign > 0 else scale(self.term(node), -1))
        return found

    def _binary(self, node: ast.BinOp, a: Term, b: Term) -> Term:
        match node.op:
            case ast.Mult():
                return multiply(a, b)
            case ast.Div():
                return divide(a, b)
            case ast.FloorDiv():
                return apply("floor", divide(a, b))
            case ast.Mod():
                return subtract(a, multiply(b, apply("floor", divide(a, b))))
            case ast.Pow():
                if (exponent := constant_value(b)) is not None and exponent.denominator != 1:
                    raise InputError(f"{shown(node)}: {_ONLY_OUTERMOST}")
                return Apply("power", [a, b]) if constant_value(a) == 0 else apply("power", a, b)
        hint = "; write a power as **" if isinstance(node.op, ast.BitXor) else ""
        raise InputError(f"the operator in {shown(node)} cannot be part of a formula{hint}")

    def _item(self, number: Exact | None, text: str, lowest: int = 1, beyond: int = 0) -> int:
        highest = MAX_ITEMS if self.n is None else self.n
        if number is None or number.denominator != 1:
            raise InputError(f"{text}: an item's number must be a fixed whole number")
        if not lowest <= number <= highest + beyond:
            raise InputError(f"{text} goes outside the items 1..{highest}")
        self.least = max(self.least, int(number) - beyond)
        return int(number)

    def _name(self, name: str) -> Term:
        if name in self.names:
            return self.names[name]
        if match := _VARIABLE.fullmatch(name):
            item = self._item(int(match[1].lstrip("0")[:20] or 0), quoted(name))
            return algebra.count(range(item - 1, item))
        raise InputError(
            f"{quoted(name)} is not x1, x2, …, size or n. If it is a parameter, give it a value or an "
            f"assumption, such as --assume {quoted(name + ' >= 0')}"
        )

    def _call(self, name: str, node: ast.Call) -> Term:
        terms = list(map(self.term, node.args))
        if name == "sqrt":
            raise InputError(f"{shown(node)}: {_ONLY_OUTERMOST}")
        if name in ("min", "max") and terms:
            return apply(name, *terms)
        if name == "abs" and len(terms) == 1:
            return apply("max", terms[0], scale(terms[0], -1))
        if name == "count" and len(terms) == 2:
            first = self._item(constant_value(terms[0]), shown(node), beyond=1)
            if self.n is None and terms[1] is self.names["n"]:
                return subtract(self.names["size"], algebra.count(range(first - 1)))
            last = self._item(constant_value(terms[1]), shown(node), lowest=0)
            if last < first - 1:
                raise InputError(f"{shown(node)} runs backwards: write count(first, last)")
            return algebra.count(range(first - 1, last))
        raise InputError(f"{shown(node)} has the wrong number of arguments")

    def outermost(self, node: ast.expr) -> tuple[Term, int]:
        """A term, and which root of it is meant: 1 for the term itself."""
        match node:
            case ast.Call(func=ast.Name(id="sqrt"), args=[inner], keywords=[]):
                return self.term(inner), 2
            case ast.BinOp(op=ast.Pow()):
                exponent = constant_value(self.term(node.right))
                if exponent is not None and exponent.denominator != 1:
                    base, times = self.term(node.left), exponent.numerator
                    # An odd power keeps the sign, so that a negative base is still refused.
                    power = multiply(
                        base, apply("power", apply("max", base, scale(base, -1)), constant(times - 1))
                    )
                    return base if times == 1 else power, exponent.denominator
        return self.term(node), 1


def compile_formula(text: str, n: int, parameters: Mapping[str, Exact]) -> tuple[Term, int]:
    """The term of a formula on n items, and the degree of the root that is taken of it (1 for none)."""
    with located("the formula"):
        if taken := [name for name in parameters if _is_reserved(name)]:
            raise InputError(f"{quoted(taken[0])} has a meaning of its own, and cannot be a parameter")
        names = {name: constant(value) for name, value in parameters.items()}
        tree = parse_expression(text)
        return _Compiler(n, names, text).outermost(tree)


class Template:
    """A formula about many functions: n may be None for "all", and assumptions bring in real parameters.

    ``term`` and ``conditions`` hold symbols. With n free, n starts at ``least``, the highest item mentioned.
    """

    def __init__(self, text: str, n: int | None, assumptions: Iterable[str] = ()) -> None:
        self.text, self.n, self.assumptions = text, n, tuple(assumptions)
        self._trees = []
        names: set[str] = set()
        for assumption in self.assumptions:
            with located(f"the assumption {quoted(assumption)}"):
                self._trees.append(tree := parse_expression(assumption))
                names |= (own := {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)})
                if any(map(_is_reserved, own - {"n", "min", "max", "abs"})):
                    raise InputError("an assumption is about parameters and n, not about the set")
                if not isinstance(tree, ast.Compare | ast.BoolOp) and not isinstance(
                    getattr(tree, "op", None), ast.Not
                ):
                    raise InputError('an assumption is a comparison, such as "k > 0"')
        self.parameters = sorted(name for name in names if not _is_reserved(name))
        with located("the formula"):
            formula = parse_expression(text)
        compiler = _Compiler(n, {name: Symbol(name) for name in self.parameters}, text, *self.assumptions)
        self.conditions = []
        for assumption, tree in zip(self.assumptions, self._trees, strict=True):
            with located(f"the assumption {quoted(assumption)}"):
                self.conditions.append(compiler.term(tree))
        with located("the formula"):
            self.term, self.degree = compiler.outermost(formula)
        self.least = compiler.least if n is None else n

    def admits(self, n: int, values: Mapping[str, Exact]) -> bool:
        """Whether this n and these values of the parameters give one of the functions."""
        if n < self.least or self.n not in (None, n) or sorted(values) != self.parameters:
            return False
        names = {name: constant(value) for name, value in values.items()}
        compiler = _Compiler(n, names, self.text, *self.assumptions)
        try:
            return all(compiler.term(tree).at(b"") for tree in self._trees)
        except InputError:
            return False
