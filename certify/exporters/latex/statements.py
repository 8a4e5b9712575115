"""A user's statement, set as mathematics. One with a form that has no common notation is quoted as typed."""

import ast
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from certify.core.numbers import Exact
from certify.core.statements.reading import parse_statement
from certify.exporters.latex.syntax import lines, number, text

# How tightly each form binds. A big operator, such as a sum over a set, takes in the product that follows it.
_LOGIC, _RELATION, _SUM, _BIG, _PRODUCT, _POWER, _ATOM = range(7)
_LETTER = re.compile(r"([A-Za-z])([0-9]*)")
_SET_SIGNS: dict[type, str] = {
    ast.BitOr: r"\cup",
    ast.BitAnd: r"\cap",
    ast.Sub: r"\setminus",
    ast.BitXor: r"\bigtriangleup",
}
# Between numbers, and between sets.
_RELATIONS: dict[type, tuple[str, str]] = {
    ast.LtE: (r"\le", r"\subseteq"),
    ast.GtE: (r"\ge", r"\supseteq"),
    ast.Lt: ("<", r"\subset_{\ne}"),
    ast.Gt: (">", r"\supset_{\ne}"),
    ast.Eq: ("=", "="),
    ast.NotEq: (r"\ne", r"\ne"),
}

# For each variable of an enclosing loop, whether it is a set.
_Scope = dict[str, bool]


class _NoNotation(Exception):
    pass


class _Math(NamedTuple):
    text: str
    binding: int = _ATOM
    is_set: bool = False

    def at(self, binding: int) -> str:
        """In brackets, unless it binds at least so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


def _spaced(*parts: str) -> str:
    return ("\n" if sum(map(len, parts)) > 100 else " ").join(parts)


def _letter(name: str) -> str:
    match = _LETTER.fullmatch(name)
    return text(name) if match is None else f"{match[1]}_{{{match[2]}}}" if match[2] else name


def _item(node: ast.expr, scope: _Scope) -> str:
    is_label = isinstance(node, ast.Name) and node.id not in scope and node.id != "n"
    return text(cast(ast.Name, node).id) if is_label else _math(node, scope).text


def _range(loop: ast.comprehension, scope: _Scope) -> tuple[str, _Scope]:
    """What a loop runs over, and the scope inside it."""
    name = cast(ast.Name, loop.target).id
    letter, is_set = _letter(name), False
    match loop.iter:
        case ast.Call(func=ast.Name(id="subsets"), args=[whole, *size]):
            sizes = "".join(f",\\ |{letter}| = {_math(k, scope).text}" for k in size)
            over, is_set = f"{letter} \\subseteq {_math(whole, scope).text}{sizes}", True
        case ast.Call(func=ast.Name(id="range"), args=[*start, stop]) if len(start) < 2:
            over = f"{_math(start[0], scope).text if start else 0} \\le {letter} < {_math(stop, scope).text}"
        case _:
            over = f"{letter} \\in {_math(loop.iter, scope).text}"
    inner = scope | {name: is_set}
    return ",\\ ".join([over, *(_math(test, inner).at(_RELATION) for test in loop.ifs)]), inner


def _ranges(loops: list[ast.comprehension], scope: _Scope) -> tuple[str, _Scope]:
    written = []
    for loop in loops:
        over, scope = _range(loop, scope)
        written.append(over)
    return ",\\ ".join(written), scope


def _call(name: str, arguments: list[ast.expr], scope: _Scope) -> _Math:
    match name, arguments:
        case "sum" | "min" | "max" | "all" | "any", [ast.GeneratorExp(elt=body, generators=loops)]:
            over, inner = _ranges(loops, scope)
            if name in ("all", "any"):
                sign = r"\forall" if name == "all" else r"\exists"
                return _Math(f"{sign}\\, {over}\\colon {_math(body, inner).at(_RELATION)}", _LOGIC)
            # A maximum of a product is not the product with a maximum, so only a sum goes without brackets.
            return _Math(
                f"\\{name}_{{{over}}} {_math(body, inner).at(_BIG if name == 'sum' else _ATOM)}", _BIG
            )
        case "f", [argument]:
            return _Math(f"f({_math(argument, scope).text})")
        case "len" | "abs", [argument]:
            return _Math(f"\\mathopen|{_math(argument, scope).text}\\mathclose|")
        case "comb", [top, bottom]:
            return _Math(f"{{{_math(top, scope).text} \\choose {_math(bottom, scope).text}}}")
        case "min" | "max", [_, _, *_]:
            listed = ",\n".join(_math(argument, scope).text for argument in arguments)
            return _Math(f"\\{name}({listed})")
    raise _NoNotation


def _binary(op: ast.operator, left: _Math, right: _Math) -> _Math:
    if left.is_set:
        sign = _SET_SIGNS[type(op)]
        # Set operations have no agreed order, so only a run of unions or of intersections goes unbracketed.
        run = {ast.BitOr: _SUM, ast.BitAnd: _PRODUCT}.get(type(op))
        first, second = (x.text if x.binding == run else x.at(_ATOM) for x in (left, right))
        return _Math(_spaced(first, sign, second), run or _BIG, True)
    match op:
        case ast.Add():
            second = f"({right.text})" if right.text.startswith("-") else right.text
            return _Math(_spaced(left.text, "+", second), _SUM)
        case ast.Sub():
            return _Math(_spaced(left.text, "-", right.at(_BIG)), _SUM)
        case ast.Mult():
            binding = _BIG if right.binding == _BIG else _PRODUCT
            return _Math(_spaced(left.at(_PRODUCT), r"\cdot", right.at(_BIG)), binding)
        case ast.Div():
            return _Math(f"\\frac{{{left.text}}}{{{right.text}}}", _POWER)
        case ast.Pow():
            return _Math(f"{left.at(_ATOM)}^{{{right.text}}}", _POWER)
    raise _NoNotation


def _comparison(node: ast.Compare, scope: _Scope) -> _Math:
    if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
        sign = r"\in" if isinstance(node.ops[0], ast.In) else r"\notin"
        return _Math(
            _spaced(_item(node.left, scope), sign, _math(node.comparators[0], scope).text), _RELATION
        )
    first = _math(node.left, scope)
    parts = [first.text]
    for op, side in zip(node.ops, node.comparators, strict=True):
        if type(op) not in _RELATIONS:
            raise _NoNotation
        parts += [_RELATIONS[type(op)][first.is_set], _math(side, scope).text]
    return _Math(_spaced(*parts), _RELATION)


def _math(node: ast.expr, scope: _Scope) -> _Math:
    match node:
        case ast.Constant():
            value = Fraction(cast(Exact, node.value))
            return _Math(number(value), _ATOM if value.denominator == 1 else _PRODUCT)
        case ast.Name(id=name):
            return _Math(_letter(name), is_set=scope.get(name, bool(re.fullmatch("[A-Z][0-9]*", name))))
        case ast.Dict():
            return _Math(r"\emptyset", is_set=True)
        case ast.Set():
            return _Math(
                "\\{" + _spaced(*(f"{_item(x, scope)}," for x in node.elts))[:-1] + "\\}", is_set=True
            )
        case ast.SetComp():
            over, inner = _ranges(node.generators, scope)
            return _Math(f"\\{{{_item(node.elt, inner)} : {over}\\}}", is_set=True)
        case ast.UnaryOp(op=ast.Not()):
            return _Math(f"\\neg({_math(node.operand, scope).text})", _RELATION)
        case ast.UnaryOp(op=ast.USub()):
            return _Math(f"-{_math(node.operand, scope).at(_BIG)}", _SUM)
        case ast.BinOp():
            return _binary(node.op, _math(node.left, scope), _math(node.right, scope))
        case ast.BoolOp():
            word = (
                "\n\\mathrel{\\mbox{ and }} "
                if isinstance(node.op, ast.And)
                else "\n\\mathrel{\\mbox{ or }} "
            )
            return _Math(word.join(_math(x, scope).at(_RELATION) for x in node.values), _LOGIC)
        case ast.Compare():
            return _comparison(node, scope)
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _call(name, node.args, scope)
    raise _NoNotation


def formula(source: str) -> str:
    r"""A statement that the verifier has read.

    >>> print(formula("2 * f(A | B) <= sum(f({i}) for i in N - A)"))
    $2 \cdot f(A \cup B) \le \sum_{i \in N \setminus A} f(\{i\})$
    >>> print(formula("n % 2 == 0"))
    \texttt{n\ \symbol{37}\ 2\ \symbol{61}\symbol{61}\ 0}
    """
    try:
        return f"${_math(parse_statement(source), {}).text}$"
    except _NoNotation:
        return text(" ".join(source.split()))


def set_off(source: str, for_all: Sequence[str] = ()) -> str:
    """The statement on lines of its own, and then what its letters stand for."""
    names = {node.id for node in ast.walk(parse_statement(source)) if isinstance(node, ast.Name)}
    meanings = {"N": "$N$ is the set of all items", "n": "$n$ is the number of items"}
    used = " and ".join(meaning for name, meaning in meanings.items() if name in names)
    clauses = [
        f"for all sets ${', '.join(map(_letter, for_all))}$" * bool(for_all),
        f"where {used}" * bool(used),
    ]
    after = ", ".join(filter(None, clauses))
    return lines([formula(source)]) + f"\n{after}." * bool(after)
