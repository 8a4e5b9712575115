"""Reading a statement's text, and expanding its loops for given items."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from certify.core.budget import checkpoint
from certify.core.errors import InputError, Malformed, TooLarge, located
from certify.core.numbers import show_number, simplest
from certify.core.sets import Ground, members
from certify.core.statements import nodes
from certify.core.statements.nodes import Node, Value, join, make, minus, negation
from certify.core.terms.syntax import parse_expression, shown
from certify.core.text import counted, quoted

MOST_STEPS = 10_000_000
MOST_POWER = 32
MOST_LOOPS = 20
MOST_REGION_VARIABLES = 12

Choice = dict[str, int]

_VARIABLE = re.compile(r"[A-Z][0-9]*")
_SET_SIGNS = str.maketrans({"∪": "|", "∩": "&", "∖": "-", "\\": "-", "∅": "{}"})
_SET_OPERATIONS: dict[type, str] = {ast.BitOr: "|", ast.BitAnd: "&", ast.Sub: "without", ast.BitXor: "^"}
_FUNCTIONS = "f, sum, min, max, abs, len, comb, all, any, set, range or subsets"


@dataclass(frozen=True)
class Statement:
    """A statement about given items: ``truth`` must hold for every choice of sets for the ``variables``.

    It is ``anonymous`` if it never tells items apart, so that renaming them only permutes the choices.
    """

    truth: Value
    variables: tuple[str, ...]
    anonymous: bool


class _Typed(NamedTuple):
    """A value of the kind "set", "number", "condition" or "item" (a position)."""

    kind: str
    value: Value


_Scope = dict[str, _Typed]


def parse_statement(text: str) -> ast.expr:
    if not isinstance(text, str):
        raise InputError(f"expected text, not a {type(text).__name__}")
    return parse_expression(text.translate(_SET_SIGNS))


def read_statement(text: str, ground: Ground) -> Statement:
    """Expand a statement about a function on these items.

    >>> read_statement("sum(f({i}) for i in A) >= f(A)", Ground.of(3)).variables
    ('A',)
    """
    expander = _Expander(ground)
    with located("the statement"):
        truth = expander.of("condition", parse_statement(text), {})
    return Statement(truth, tuple(sorted(expander.variables)), expander.anonymous)


def count_regions(text: str) -> int | None:
    """The number of Venn regions of the variables, if the statement sees nothing but f on unions of them.

    >>> count_regions("f(A | B) <= f(A) + f(B)"), count_regions("f(A) <= len(A)")
    (4, None)
    """
    variables: set[str] = set()

    def is_region(node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            variables.add(node.id)
            return bool(_VARIABLE.fullmatch(node.id))
        if isinstance(node, ast.BinOp):
            return is_region(node.left) and is_region(node.right)
        return isinstance(node, ast.Dict) and not node.keys

    def is_blind(node: ast.AST) -> bool:
        match node:
            case ast.Call(func=ast.Name(id="f")):
                return all(map(is_region, node.args))
            case ast.Call(func=ast.Name(id="min" | "max" | "abs"), keywords=[]):
                return all(map(is_blind, node.args))
            case ast.BinOp() | ast.UnaryOp() | ast.BoolOp() | ast.Compare():
                return all(is_blind(x) for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
        return isinstance(node, ast.Constant)

    with located("the statement"):
        blind = is_blind(parse_statement(text))
    count = len(variables - {"N"})
    return 1 << count if blind and count <= MOST_REGION_VARIABLES else None


def _item_numbers(ground: Ground) -> list[int]:
    """The number by which each item goes: its name if that is one, else its place, or one past the names."""
    named = [int(x) if re.fullmatch("0|-?[1-9][0-9]{0,17}", str(x)) else None for x in ground.labels]
    last = max((number for number in named if number is not None), default=0)
    return [last + place if number is None else number for place, number in enumerate(named, 1)]


def _is_empty(mask: Value) -> Value:
    return make(">=", minus(make("len", mask)))


class _Expander:
    def __init__(self, ground: Ground) -> None:
        self.ground, self.full = ground, (1 << ground.n) - 1
        self.variables: set[str] = set()
        self.anonymous = True
        self._numbers = _item_numbers(ground)
        self._by_number = {number: position for position, number in enumerate(self._numbers)}
        self._by_name = {str(label): position for position, label in enumerate(ground.labels)}
        self._steps = 0

    def _work(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps % 4096 < steps:
            checkpoint("expanding the statement")
        # A set of many items is itself a long number.
        if self._steps * (1 + self.ground.n // 512) > MOST_STEPS:
            raise TooLarge(
                f"expanding it on {counted(self.ground.n, 'item')} is past the limit of {MOST_STEPS:,} steps"
            )

    def of(self, kind: str, node: ast.expr, scope: _Scope) -> Value:
        """The value of an expression that must be of this kind."""
        name = node.id if isinstance(node, ast.Name) else None
        if kind == "item" and name is not None and name in self._by_name and name not in scope:
            self.anonymous = False
            return self._by_name[name]
        return self._converted(kind, self._expand(node, scope), node)

    def _converted(self, kind: str, found: _Typed, node: ast.expr) -> Value:
        if found.kind == kind:
            return found.value
        if {found.kind, kind} != {"item", "number"} or isinstance(found.value, Node):
            hint = {"condition": "; compare with <=, >= or ==", "set": "; a set of one item is {i}"}.get(
                kind, ""
            )
            raise Malformed(
                f"{shown(node)} is of the kind {found.kind}, where the kind {kind} is needed{hint}"
            )
        self.anonymous = False
        if kind == "number":
            return self._numbers[found.value]
        if found.value not in self._by_number:
            raise InputError(
                f"{show_number(found.value)} is not one of the items {self.ground.show(self.full)}"
            )
        return self._by_number[found.value]

    def _fixed(self, node: ast.expr, scope: _Scope, whole: bool = True) -> Any:
        number = self.of("number", node, scope)
        if isinstance(number, Node) or (whole and number.denominator != 1):
            need = "a fixed whole number" if whole else "a fixed number; multiply both sides by it instead"
            raise (Malformed if isinstance(number, Node) else InputError)(f"{shown(node)} must be {need}")
        return number

    def _guard(self, node: ast.expr, scope: _Scope) -> Value:
        if nodes.degree(truth := self.of("condition", node, scope)):
            raise Malformed(f'the condition {shown(node)} after "if" must not mention f; use "or" instead')
        return truth

    def _expand(self, node: ast.expr, scope: _Scope) -> _Typed:
        self._work()
        match node:
            case ast.Constant():
                return _Typed("number", node.value)
            case ast.Name(id=name):
                return scope.get(name) or self._name(name)
            case ast.Dict(keys=[]):
                return _Typed("set", 0)
            case ast.Set():
                return _Typed("set", join("|", [1 << self.of("item", x, scope) for x in node.elts]))
            case ast.SetComp():
                return self._collected(node, scope)
            case ast.UnaryOp(op=ast.Not()):
                return _Typed("condition", negation(self.of("condition", node.operand, scope)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                number = self.of("number", node.operand, scope)
                return _Typed("number", minus(number) if isinstance(node.op, ast.USub) else number)
            case ast.BinOp():
                return self._binary(node, scope)
            case ast.BoolOp():
                truths = [self.of("condition", x, scope) for x in node.values]
                return _Typed("condition", join("and" if isinstance(node.op, ast.And) else "or", truths))
            case ast.Compare():
                sides = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return _Typed("condition", join("and", [self._compare(op, *two, scope) for op, two in sides]))
            case ast.IfExp():
                return self._conditional(node, scope)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node, scope)
        raise Malformed(f"{shown(node)} cannot be part of a statement")

    def _name(self, name: str) -> _Typed:
        if name in ("N", "n"):
            return _Typed("set", self.full) if name == "N" else _Typed("number", self.ground.n)
        if _VARIABLE.fullmatch(name):
            self.variables.add(name)
            return _Typed("set", Node("variable", name))
        if name in self._by_name:
            self.anonymous = False
            return _Typed("item", self._by_name[name])
        raise InputError(
            f"the name {quoted(name)} is unknown. A capital letter is any set, N is all items and n "
            "their number; an item needs a loop, as in all(f({i}) >= 0 for i in N)"
        )

    def _conditional(self, node: ast.IfExp, scope: _Scope) -> _Typed:
        test = self._guard(node.test, scope)
        if not isinstance(test, Node):
            return self._expand(node.body if test else node.orelse, scope)
        first = self._expand(node.body, scope)
        kind = "number" if first.kind == "item" else first.kind
        then, otherwise = self._converted(kind, first, node.body), self.of(kind, node.orelse, scope)
        if kind == "condition":
            return _Typed(kind, make("and", make("or", negation(test), then), make("or", test, otherwise)))
        return _Typed(kind, make("if", test, then, otherwise))

    def _binary(self, node: ast.BinOp, scope: _Scope) -> _Typed:
        left = self._expand(node.left, scope)
        if left.kind == "set" and (op := _SET_OPERATIONS.get(type(node.op))):
            a, b = left.value, self.of("set", node.right, scope)
            return _Typed(
                "set", make("without", make("|", a, b), make("&", a, b)) if op == "^" else make(op, a, b)
            )
        a = self._converted("number", left, node.left)
        match node.op:
            case ast.Add() | ast.Sub() | ast.Mult():
                b = self.of("number", node.right, scope)
                op = "*" if isinstance(node.op, ast.Mult) else "+"
                return _Typed("number", make(op, a, minus(b) if isinstance(node.op, ast.Sub) else b))
            case ast.Pow():
                return _Typed("number", self._power(a, self._fixed(node.right, scope), node))
            case ast.Div() | ast.FloorDiv() | ast.Mod():
                if not (b := self._fixed(node.right, scope, whole=False)):
                    raise InputError(f"{shown(node)} divides by zero")
                if isinstance(node.op, ast.Div):
                    return _Typed("number", make("*", a, 1 / Fraction(b)))
                if not isinstance(a, Node):
                    return _Typed("number", simplest(a % b if isinstance(node.op, ast.Mod) else a // b))
        hint = "; write a power as **" if isinstance(node.op, ast.BitXor) else ""
        raise Malformed(f"the operator in {shown(node)} cannot be used there{hint}")

    def _power(self, base: Value, exponent: int, node: ast.expr) -> Value:
        if isinstance(base, Node):
            if not 0 <= exponent <= MOST_POWER:
                raise InputError(f"the exponent in {shown(node)} must be from 0 to {MOST_POWER}")
            return join("*", [base] * exponent)
        if base == 0 and exponent < 0:
            raise InputError(f"{shown(node)} divides by zero")
        nodes.require_digits((nodes.bits(base) - 1) * abs(exponent))
        return simplest(Fraction(base) ** exponent)

    def _compare(self, op: ast.cmpop, left: ast.expr, right: ast.expr, scope: _Scope) -> Value:
        if isinstance(op, ast.Is | ast.IsNot):
            raise Malformed('write == and not "is"')
        if isinstance(op, ast.In | ast.NotIn):
            absent = _is_empty(make("&", 1 << self.of("item", left, scope), self.of("set", right, scope)))
            return absent if isinstance(op, ast.NotIn) else negation(absent)
        if isinstance(op, ast.Lt | ast.LtE):
            left, right = right, left
        first, second = self._expand(left, scope), self._expand(right, scope)
        if first.kind == second.kind == "item" and isinstance(op, ast.Eq | ast.NotEq):
            return (first.value == second.value) == isinstance(op, ast.Eq)
        kind = "set" if first.kind == "set" else "number"
        a, b = self._converted(kind, first, left), self._converted(kind, second, right)
        if kind == "set":
            above, below = _is_empty(make("without", b, a)), _is_empty(make("without", a, b))
        else:
            difference = make("+", a, minus(b))
            above, below = make(">=", difference), make(">=", minus(difference))
        if isinstance(op, ast.Eq | ast.NotEq):
            equal = make("and", above, below)
            return equal if isinstance(op, ast.Eq) else negation(equal)
        if isinstance(op, ast.GtE | ast.LtE):
            return above
        return make("and", above, negation(below)) if kind == "set" else negation(below)

    def _call(self, name: str, node: ast.Call, scope: _Scope) -> _Typed:
        if name in ("min", "max") and node.args and [k.arg for k in node.keywords] in ([], ["default"]):
            return _Typed("number", self._extreme(name, node, scope))
        match name, [] if node.keywords else node.args:
            case "f" | "len", [argument]:
                return _Typed("number", make(name, self.of("set", argument, scope)))
            case "abs", [argument]:
                number = self.of("number", argument, scope)
                return _Typed("number", make("max", number, minus(number)))
            case "comb", [top, bottom]:
                count, chosen = self._fixed(top, scope), self._fixed(bottom, scope)
                if not 0 <= chosen <= count:
                    return _Typed("number", 0)
                nodes.require_digits(min(count, min(chosen, count - chosen) * count.bit_length()))
                return _Typed("number", math.comb(count, chosen))
            case "sum", [argument]:
                listed = self._listed("number", argument, scope)
                return _Typed("number", join("+", [make("if", guard, x, 0) for guard, x in listed]))
            case "all", [argument]:
                listed = self._listed("condition", argument, scope)
                return _Typed(
                    "condition", join("and", [make("or", negation(guard), x) for guard, x in listed])
                )
            case "any", [argument]:
                listed = self._listed("condition", argument, scope)
                return _Typed("condition", join("or", [make("and", guard, x) for guard, x in listed]))
            case "set", [argument]:
                return self._collected(argument, scope)
            case "set", [] if not node.keywords:
                return _Typed("set", 0)
            case "f", _:
                raise Malformed(f"in {shown(node)}, f takes one set, as in f({{1, 2}}) or f({{}})")
        raise Malformed(f"{shown(node)} is not a proper call of {_FUNCTIONS}")

    def _collected(self, node: ast.expr, scope: _Scope) -> _Typed:
        listed = self._listed("item", node, scope, inside_braces=True)
        return _Typed("set", join("|", [make("if", guard, 1 << item, 0) for guard, item in listed]))

    def _extreme(self, name: str, node: ast.Call, scope: _Scope) -> Value:
        listed = self._listed("number", node.args[0] if len(node.args) == 1 else ast.List(node.args), scope)
        sure = [x for guard, x in listed if guard is True]
        if not sure and not node.keywords:
            raise InputError(
                f"{shown(node)} may range over nothing; give it a default, as in max((…), default=0)"
            )
        # What is left out is replaced by something that is not.
        stand_in = sure[0] if sure else self.of("number", node.keywords[0].value, scope)
        for guard, x in () if sure else listed:
            stand_in = make("if", guard, x, stand_in)
        numbers = [make("if", guard, x, stand_in) for guard, x in listed] or [stand_in]
        return join("max", numbers) if name == "max" else minus(join("max", map(minus, numbers)))

    def _listed(
        self, kind: str, node: ast.expr, scope: _Scope, inside_braces: bool = False
    ) -> list[tuple[Value, Value]]:
        """What an iterable may yield, each with the condition on the variables under which it does."""
        if isinstance(node, ast.GeneratorExp | ast.ListComp) or (
            inside_braces and isinstance(node, ast.SetComp)
        ):
            return [
                (guard, self.of(kind, node.elt, inner))
                for guard, inner in self._passes(node.generators, True, scope)
            ]
        return [(guard, self._converted(kind, x, node)) for guard, x in self._elements(node, scope)]

    def _passes(
        self, loops: list[ast.comprehension], guard: Value, scope: _Scope
    ) -> Iterator[tuple[Value, _Scope]]:
        loop, *rest = loops
        if len(loops) > MOST_LOOPS:
            raise TooLarge(f'one expression has more than {MOST_LOOPS} of "for", which is the limit')
        if not isinstance(loop.target, ast.Name) or loop.is_async:
            raise Malformed(f'"for" takes one name, not {shown(loop.target)}')
        for present, element in self._elements(loop.iter, scope):
            self._work()
            inner, kept = scope | {loop.target.id: element}, make("and", guard, present)
            for test in loop.ifs:
                kept = kept is not False and make("and", kept, self._guard(test, inner))
            if kept is not False:
                yield from self._passes(rest, kept, inner) if rest else [(kept, inner)]

    def _elements(self, node: ast.expr, scope: _Scope) -> Iterator[tuple[Value, _Typed]]:
        match node:
            case ast.List() | ast.Tuple():
                yield from ((True, self._expand(x, scope)) for x in node.elts)
            case ast.Call(func=ast.Name(id="range"), args=[_] | [_, _] | [_, _, _], keywords=[]):
                bounds = [self._fixed(x, scope) for x in node.args]
                if bounds[2:] == [0]:
                    raise InputError(f"the step of {shown(node)} is 0")
                self._work(len(range(*bounds)[: MOST_STEPS + 1]))
                for number in range(*bounds):
                    yield True, _Typed("number", number)
            case ast.Call(func=ast.Name(id="subsets"), args=[whole, *size], keywords=[]) if len(size) < 2:
                mask = self.of("set", whole, scope)
                items = [1 << i for i in members(self.full if isinstance(mask, Node) else mask)]
                sizes: list[int] = [self._fixed(size[0], scope)] if size else list(range(len(items) + 1))
                self._work(sum(math.comb(len(items), k) for k in sizes[:40] if k >= 0))
                for part in (sum(p) for k in sizes if 0 <= k <= len(items) for p in combinations(items, k)):
                    yield _is_empty(make("without", part, mask)), _Typed("set", part)
            case _:
                mask = self.of("set", node, scope)
                for i in members(self.full if isinstance(mask, Node) else mask):
                    yield negation(_is_empty(make("&", 1 << i, mask))), _Typed("item", i)
