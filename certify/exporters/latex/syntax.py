"""Text, numbers, sets and linear forms in LaTeX. Long formulas may break at any sign."""

import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from certify.core.numbers import Exact, absolute
from certify.core.sets import Ground, members
from certify.core.text import printable
from certify.verifier.inequalities import Inequality

_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"', "\u0327": "c"}
_DIGITS_IN_A_ROW = 40
_CLASSES = {
    "valuation": "a valuation",
    "polymatroid": "a polymatroid",
    "xos": "XOS",
    "oxs": "OXS",
    "lien-yan": "Lien--Yan",
    "gross-substitutes": "gross substitutes",
    "coverage": "a coverage function",
    "matroid-rank": "the rank function of a matroid",
}


def _character(character: str) -> str:
    if character.isascii():
        # By its code, so that no package can have made it active.
        return (
            character
            if character.isalnum()
            else "\\ "
            if character == " "
            else f"\\symbol{{{ord(character)}}}"
        )
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"[U+{ord(character):04X}]"


def text(words: object) -> str:
    r"""Users' text, in typewriter type. A character that plain LaTeX lacks is given by its code point.

    >>> print(text(r"\input 5% é 茶"))
    \texttt{\symbol{92}input\ 5\symbol{37}\ \'{e}\ [U+8336]}
    """
    pieces = list(map(_character, printable(words)))
    rows = ("".join(pieces[start : start + 60]) for start in range(0, len(pieces), 60))
    return "\\allowbreak\n".join(f"\\texttt{{{row}}}" for row in rows) or "\\texttt{}"


def _digits(value: int) -> str:
    digits = format(Decimal(value), "f")
    rows = range(0, len(digits), _DIGITS_IN_A_ROW)
    return "\\allowbreak\n".join(digits[start : start + _DIGITS_IN_A_ROW] for start in rows)


def number(value: Exact) -> str:
    """An exact number, in math mode."""
    top, bottom = "-" * (value < 0) + _digits(abs(value.numerator)), _digits(value.denominator)
    if bottom == "1":
        return top
    if len(top + bottom) > _DIGITS_IN_A_ROW:
        return f"{top}/\\allowbreak {bottom}"
    return "-" * (value < 0) + f"\\frac{{{top.lstrip('-')}}}{{{bottom}}}"


def item(ground: Ground, position: int) -> str:
    """An item, in math mode."""
    label = ground.labels[position]
    return number(label) if isinstance(label, int) else text(label)


def subset(ground: Ground, mask: int) -> str:
    """A set, in math mode. In a long one, runs of consecutive items are shortened."""
    runs: list[list[int]] = []
    for i in members(mask):
        if ground.named or mask.bit_count() <= 6 or not runs or runs[-1][-1] != i - 1:
            runs.append([])
        runs[-1].append(i)
    parts = [
        f"{run[0] + 1},\\dots,{run[-1] + 1}" if len(run) > 3 else ",".join(item(ground, i) for i in run)
        for run in runs
    ]
    separator = ",\\allowbreak\n" if len(parts) > 6 or len("".join(parts)) > 80 else ","
    return f"\\{{{separator.join(parts)}\\}}" if parts else "\\emptyset"


def linear(terms: Iterable[tuple[Exact, str]]) -> str:
    r"""A sum of multiples of symbols. The empty symbol stands for 1.

    >>> print(linear([(2, "x"), (-1, "y"), (0, "z"), (3, "")]))
    2\,x - y + 3
    """
    written = ""
    for count, (coefficient, symbol) in enumerate(term for term in terms if term[0]):
        size = absolute(coefficient)
        term = symbol if symbol and size == 1 else number(size) + (f"\\,{symbol}" if symbol else "")
        sign = ("- " if coefficient < 0 else "+ ") if count else "-" * (coefficient < 0)
        written += ("" if count == 0 else "\n" if count % 4 == 0 else " ") + sign + term
    return written or "0"


def form(ground: Ground, inequality: Inequality) -> str:
    """The left side of an inequality."""
    terms = [(c, f"f({subset(ground, mask)})") for mask, c in inequality.terms.items()]
    return linear([*terms, (inequality.constant, "")])


def class_words(name: str, a: Exact = 1) -> str:
    """What follows "f is"."""
    return f"${number(a)}$-self-bounding" if name == "self-bounding" else _CLASSES.get(name, name)


def lines(entries: Iterable[str]) -> str:
    """Formulas set off one under another. Unlike a display, they break across lines and pages."""
    return "\\begin{quote}\\raggedright\n" + "\\par\n".join(entries) + "\n\\end{quote}"
