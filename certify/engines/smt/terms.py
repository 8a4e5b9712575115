"""SMT-LIB terms, as text. Wherever a term is expected, an exact number stands for a Real constant."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

from certify.core.numbers import Exact

Term = str | Exact

TRUE, FALSE = "true", "false"


def _digits(value: int) -> str:
    # str() refuses more than 4,300 digits.
    return str(value) if value.bit_length() < 10_000 else format(Decimal(value), "f")


def integer(value: int) -> str:
    """An Int constant.

    >>> integer(-3)
    '(- 3)'
    """
    if type(value) is not int:
        raise TypeError(f"an SMT integer must be an int, not a {type(value).__name__}")
    return _digits(value) if value >= 0 else f"(- {_digits(-value)})"


def real(value: Exact) -> str:
    """A Real constant. Floats are refused, and the decimal points keep "/" from meaning integer division.

    >>> real(2), real(Fraction(-1, 3))
    ('2.0', '(- (/ 1.0 3.0))')
    """
    if type(value) not in (int, Fraction):
        raise TypeError(f"an SMT constant must be an int or a Fraction, not a {type(value).__name__}")
    text = f"{_digits(abs(value.numerator))}.0"
    if value.denominator != 1:
        text = f"(/ {text} {_digits(value.denominator)}.0)"
    return text if value >= 0 else f"(- {text})"


def as_text(term: Term) -> str:
    """The text of a term or of a number."""
    return term if isinstance(term, str) else real(term)


def apply(operator: str, *arguments: Term) -> str:
    """Any operator or defined function, applied."""
    return f"({operator} {' '.join(map(as_text, arguments))})" if arguments else operator


def _joined(operator: str, terms: Iterable[Term], neutral: str) -> str:
    # The standard wants at least two arguments.
    kept = [text for text in map(as_text, terms) if text != neutral]
    return apply(operator, *kept) if len(kept) > 1 else kept[0] if kept else neutral


def add(terms: Iterable[Term], sort: str = "Real") -> str:
    """A sum; ``sort`` is that of the empty sum."""
    return _joined("+", terms, "0" if sort == "Int" else "0.0")


def multiply(terms: Iterable[Term], sort: str = "Real") -> str:
    """A product; ``sort`` is that of the empty product."""
    return _joined("*", terms, "1" if sort == "Int" else "1.0")


def subtract(left: Term, right: Term) -> str:
    """left - right."""
    return apply("-", left, right)


def scale(factor: Exact, term: Term) -> str:
    """A Real term times a constant."""
    if not isinstance(term, str):
        return real(factor * term)
    return apply("-", term) if factor == -1 else multiply([factor, term])


def linear(coefficients: Mapping[str, Exact] | Iterable[tuple[str, Exact]], constant: Exact = 0) -> str:
    """A linear form over Real terms.

    >>> linear({"x": 1, "y": -1, "z": Fraction(1, 2), "w": 0}, 3)
    '(+ x (- y) (* (/ 1.0 2.0) z) 3.0)'
    """
    pairs = coefficients.items() if isinstance(coefficients, Mapping) else coefficients
    return add([*(scale(factor, term) for term, factor in pairs if factor), constant])


def to_real(term: str) -> str:
    """An Int term as a Real."""
    return apply("to_real", term)


def all_of(terms: Iterable[str]) -> str:
    """A conjunction; true if empty."""
    return _joined("and", terms, TRUE)


def any_of(terms: Iterable[str]) -> str:
    """A disjunction; false if empty."""
    return _joined("or", terms, FALSE)


def negate(term: str) -> str:
    """Logical negation."""
    return apply("not", term)


def implies(premise: str, conclusion: str) -> str:
    """Implication."""
    return apply("=>", premise, conclusion)


def ite(condition: str, then: Term, otherwise: Term) -> str:
    """If, then, else."""
    return apply("ite", condition, then, otherwise)


def eq(left: Term, right: Term) -> str:
    """left = right."""
    return apply("=", left, right)


def le(left: Term, right: Term) -> str:
    """left ≤ right."""
    return apply("<=", left, right)


def lt(left: Term, right: Term) -> str:
    """left < right."""
    return apply("<", left, right)


def ge(left: Term, right: Term) -> str:
    """left ≥ right."""
    return apply(">=", left, right)


def gt(left: Term, right: Term) -> str:
    """left > right."""
    return apply(">", left, right)


def _extreme(comparison: str, terms: list[str]) -> str:
    if not terms:
        raise ValueError("the maximum or minimum of no terms is undefined")
    if len(terms) == 1:
        return terms[0]
    # Halving keeps the nesting shallow, and "let" writes each term once. Declared names cannot hold "?".
    left, right = (_extreme(comparison, half) for half in (terms[::2], terms[1::2]))
    return f"(let ((?a {left}) (?b {right})) (ite ({comparison} ?a ?b) ?a ?b))"


def maximum(terms: Iterable[Term]) -> str:
    """The greatest of some terms."""
    return _extreme(">=", list(map(as_text, terms)))


def minimum(terms: Iterable[Term]) -> str:
    """The least of some terms."""
    return _extreme("<=", list(map(as_text, terms)))
