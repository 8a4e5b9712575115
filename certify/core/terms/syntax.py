"""Turning a user's expression into a Python syntax tree, within limits. Nothing is ever executed."""

import ast
import re
import warnings
from collections.abc import Iterator
from keyword import iskeyword
from typing import Any

from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_NESTING
from certify.core.numbers import read_number
from certify.core.text import quoted

MAX_LENGTH = 2_000_000
MAX_BRACKETS = 80

_NUMBER = r"(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9]+)?"
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|(?P<name>\w+)|(?P<sign>\*\*|//|[<>=!]=|[-+*/%<>=|&^~,:()\[\]{{}}])|\S"
)
_TYPOGRAPHY = str.maketrans({"−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "·": "*"})
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", "~")
_LONG_CHAIN = 16


def _is_operand(token: str) -> bool:
    return token[0] in "'([{_" or (token[0].isalnum() and not iskeyword(token))


def _balanced(parts: list[str], sign: str) -> str:
    if len(parts) == 1:
        return f"({parts[0]})"
    middle = len(parts) // 2
    return f"({_balanced(parts[:middle], sign)} {sign} {_balanced(parts[middle:], sign)})"


def _chain(tokens: list[str]) -> str:
    """Write one stretch of arithmetic. Python nests a + b + c + … as deep as it is long, so regroup it."""
    summands: list[list[str]] = [[]]
    for previous, token in zip(["+", *tokens], tokens, strict=False):
        if token in ("+", "-") and _is_operand(previous):
            summands.append([])
        summands[-1].append(token)
    parts: list[tuple[str, str]] = []
    for summand in summands:
        sign, body = (summand[0], summand[1:]) if parts else ("", summand)
        if body.count("*") > _LONG_CHAIN and not {"/", "//", "%"} & set(body):
            factors: list[list[str]] = [[]]
            for token in body:
                factors.append([]) if token == "*" else factors[-1].append(token)
            body = [_balanced([" ".join(factor) for factor in factors], "*")]
        parts.append((sign, " ".join(body)))
    if len(parts) <= _LONG_CHAIN:
        return " ".join(f"{sign} {body}" for sign, body in parts)
    return _balanced([f"-({body})" if sign == "-" else body for sign, body in parts], "+")


def _regrouped(tokens: Iterator[re.Match[str]], opener: str = "", depth: int = 0) -> str:
    """Copy the text up to the bracket that closes ``opener``, with numbers quoted so that they stay exact."""
    if depth > MAX_BRACKETS:
        raise TooLarge(f"brackets are nested more than {MAX_BRACKETS} deep, which is the limit")
    done: list[str] = []
    stretch: list[str] = []
    for match in tokens:
        token, place = match[0], f"{quoted(match[0])} at character {match.start() + 1}"
        if token == _CLOSERS.get(opener):
            return " ".join([opener, *done, _chain(stretch), token])
        if match.lastgroup is None or token in _CLOSERS.values():
            raise InputError(f"{place} does not belong there")
        if token in _CLOSERS:
            stretch.append(_regrouped(tokens, token, depth + 1))
        elif _is_operand(token) or match.lastgroup == "number":
            if stretch and _is_operand(stretch[-1]):
                raise InputError(f"an operator, such as *, is missing before {place}")
            stretch.append(f"'{token}'" if match.lastgroup == "number" else token)
        elif token in _ARITHMETIC:
            stretch.append(token)
        else:
            done += [_chain(stretch), token]
            stretch = []
    if opener:
        raise InputError(f'a "{opener}" is never closed')
    return " ".join([*done, _chain(stretch)])


def parse_expression(text: str) -> ast.expr:
    """The syntax tree of an expression, at most ``MAX_NESTING`` deep.

    Each number is an ``ast.Constant`` that holds an int or an exact Fraction. Long sums and products come
    back as balanced trees. The caller must refuse every kind of node that it does not know.

    >>> shown(parse_expression("0.1 * x1 ≥ 2"))
    '"(1/10) * x1 >= 2"'
    """
    if not isinstance(text, str):
        raise InputError(f"expected text, not a {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    if not text.strip():
        raise InputError("the text is empty")
    source = _regrouped(_TOKEN.finditer(text.translate(_TYPOGRAPHY))).strip()
    too_deep = TooLarge(f"the expression is nested more than {MAX_NESTING} deep, which is the limit")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise too_deep from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise too_deep from None
        at = (error.offset or len(source) + 1) - 1
        near = " ".join(source[max(at - 15, 0) : at + 15].replace("'", "").split())
        hint = "; write == to compare" if re.search(r"(?<![<>=!])=(?!=)", near) else ""
        raise InputError(f"the syntax is wrong near {quoted(near)}{hint}") from None
    level: list[Any] = [tree]
    for _ in range(MAX_NESTING):
        for node in level:
            if isinstance(node, ast.Constant):
                if not isinstance(node.value, str):
                    raise InputError(f"{node.value!r} is not a number")
                node.value = read_number(node.value.replace("_", ""))[0]  # type: ignore[assignment]
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree


def shown(node: ast.AST) -> str:
    """Quote part of an expression in a message."""
    try:
        return quoted(re.sub(r"Fraction\((\d+), (\d+)\)", r"(\1/\2)", ast.unparse(node)))
    except (RecursionError, ValueError):
        return "a long expression"
