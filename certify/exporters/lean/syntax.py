"""Numbers, lists, classes and conditions in Lean's syntax."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from certify.core.numbers import Exact
from certify.core.sets import Ground
from certify.core.text import printable
from certify.exporters.chains import refuse

BY_KERNEL = "(by decide +kernel)"
# Lean reads a long numeral, or a long list, in quadratic time.
_NUMERAL_BITS = 1 << 12
LIST_LENGTH = 64

_CLASSES = {
    "monotone": "Monotone",
    "submodular": "Submodular",
    "supermodular": "Supermodular",
    "valuation": "Valuation",
    "polymatroid": "Polymatroid",
    "lien-yan": "LienYan",
    "gross-substitutes": "GrossSubstitutes",
    "xos": "XOS",
    "subadditive": "Subadditive",
    "self-bounding": "SelfBounding",
    "matroid-rank": "MatroidRank",
}


@dataclass(frozen=True)
class Proof:
    """Lean text that ends in ``theorem claim``, and the modules of the library that it needs."""

    modules: tuple[str, ...]
    text: str


def comment(text: str) -> str:
    """Any text as line comments. Only a line break ends one, and ``printable`` escapes those."""
    return "\n".join(f"-- {line}" for line in textwrap.wrap(printable(text), 107, break_on_hyphens=False))


def item_names(ground: Ground) -> list[str]:
    """Comments that say which bit is which item, if the items have names."""
    return [comment(f"Bit {i} is the item {label}") for i, label in enumerate(ground.labels) if ground.named]


def natural(value: int) -> str:
    """A numeral. Python refuses to write very long ones in decimal."""
    return str(value) if value.bit_length() < _NUMERAL_BITS else hex(value)


def long_natural(value: int) -> str:
    """A number of any length, as a balanced sum of short numerals."""
    if value.bit_length() <= _NUMERAL_BITS:
        return hex(value)
    half = value.bit_length() // 2
    low, high = long_natural(value & (1 << half) - 1), long_natural(value >> half)
    return f"(Nat.add {low}\n  (Nat.shiftLeft {high} {half}))"


def rational(value: Exact) -> str:
    """A number, to stand where Lean expects a ``Rat``, in brackets if it is an argument.

    >>> from fractions import Fraction
    >>> rational(Fraction(-1, 3))
    '-1/3'
    """
    top = "-" * (value < 0) + natural(abs(value.numerator))
    return top if value.denominator == 1 else f"{top}/{natural(value.denominator)}"


def argument(value: Exact) -> str:
    """A ``Rat`` as the argument of a function."""
    return rational(value) if value >= 0 and value.denominator == 1 else f"({rational(value)})"


def bitmask(mask: int) -> str:
    """A set: in binary, with item 1 at the right, unless that is too long to read."""
    return bin(mask) if mask.bit_length() <= 32 else hex(mask)


def listed(entries: Iterable[str]) -> str:
    """A list, in lines of a readable length."""
    lines = [""]
    for entry in entries:
        if lines[-1] and len(lines[-1]) + len(entry) > 100:
            lines.append("")
        lines[-1] += f"{entry}, "
    return "[" + "\n    ".join(line.rstrip() for line in lines).removesuffix(",") + "]"


def list_definition(name: str, element: str, entries: Sequence[str]) -> str:
    """Define a list of any length, in parts if it is long."""
    if len(entries) <= LIST_LENGTH:
        return f"def {name} : List ({element}) :=\n  {listed(entries)}"
    parts = [entries[start : start + LIST_LENGTH] for start in range(0, len(entries), LIST_LENGTH)]
    names = [f"{name}_{number}" for number in range(len(parts))]
    definitions = [list_definition(own, element, part) for own, part in zip(names, parts, strict=True)]
    return "\n".join([*definitions, f"def {name} : List ({element}) :=\n  List.flatten {listed(names)}"])


def weighted_sets(pairs: Iterable[tuple[Exact, int]]) -> list[str]:
    """The entries of a list of coefficients and sets."""
    return [f"({rational(c)}, {bitmask(mask)})" for c, mask in pairs]


def membership(name: str, n: int | str, a: Exact) -> str:
    """The proposition that ``f`` is in a class."""
    if name not in _CLASSES:
        refuse("Lean", "class", name)
    return f"{_CLASSES[name]} {n} f" + f" {argument(a)}" * (name == "self-bounding")


def _constructor(name: str) -> str:
    first, *others = name.split("-")
    return "." + first + "".join(map(str.capitalize, others))


def class_term(name: str, a: Exact) -> str:
    """A value of Lean's type ``Class``."""
    if name not in _CLASSES:
        refuse("Lean", "class", name)
    return f"(.selfBounding {argument(a)})" if name == "self-bounding" else _constructor(name)


def condition_term(name: str, place: Sequence[int], a: Exact) -> str:
    """A value of Lean's type ``Condition``."""
    if name in ("coverage-weight", "sum", "maximum"):
        refuse("Lean", "condition", name)
    arguments = list(map(bitmask, place))
    if name == "triple":
        arguments[1:] = [str(single.bit_length() - 1) for single in place[1:]]
    if name == "self-bounding":
        arguments.insert(0, argument(a))
    return f"({' '.join([_constructor(name), *arguments])})"


def cover_term(target: int, sets: Sequence[int], weights: Sequence[Exact]) -> str:
    """The condition that this fractional cover is no cheaper than its target."""
    return f"(.cover {bitmask(target)} {listed(weighted_sets(zip(weights, sets, strict=True)))})"
