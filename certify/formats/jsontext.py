"""Strict JSON: one document or one a line, with no number passed through a float."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NoReturn

import numpy as np

from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_NESTING
from certify.core.numbers import json_number, parse_integer
from certify.core.text import quoted

# One level of an expression can take an object, a list of terms and a pair.
MAX_JSON_NESTING = 3 * MAX_NESTING + 20


def documents(lines: Iterable[tuple[int, str]], name: str, by_line: bool) -> Iterator[tuple[str, str]]:
    """The source and the text of each document among these numbered lines."""
    lines = iter(lines)
    head = list(islice(lines, 2))
    if not head:
        raise InputError(f"{name}: the file is empty")
    # Within one document, a closing bracket is never followed by an opening one.
    several = len(head) == 2 and head[0][1].rstrip()[-1] in "}]" and head[1][1].lstrip()[0] in "{["
    if several or (by_line and head[0][1].strip() not in ("{", "[")):
        yield from ((f"{name}:{number}", line) for number, line in chain(head, lines))
        return
    pieces, last = [], 0
    for number, line in chain(head, lines):
        pieces.append("\n" * (number - last - 1) + line)
        last = number
    yield name, "".join(pieces)


def _require_shallow(text: str) -> None:
    if text.count("[") + text.count("{") > MAX_JSON_NESTING:
        codes = np.frombuffer(re.sub(r'"(?:[^"\\]++|\\.)*+"?', "", text).encode(), np.uint8) | 32
        brackets = codes[(codes == ord("{")) | (codes == ord("}"))]
        if np.where(brackets == ord("{"), 1, -1).cumsum().max(initial=0) > MAX_JSON_NESTING:
            raise TooLarge(f"the JSON is nested more than {MAX_JSON_NESTING} deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the key {quoted(key)} is given twice. Keep one of the two.")
    return mapping


def _not_finite(text: str) -> NoReturn:
    raise InputError(f"{text} is not a finite number")


def parse_json(
    text: str, decimal: Callable[[str], Any] = str, constant: Callable[[str], Any] = _not_finite
) -> Any:
    """Parse one document. The text of each decimal goes to ``decimal``, and NaN to ``constant``.

    >>> parse_json('{"values": [1, 0.10]}')
    {'values': [1, '0.10']}
    """
    _require_shallow(text)
    hooks: Any = {"object_pairs_hook": _without_repeats, "parse_float": decimal, "parse_constant": constant}
    try:
        try:
            return json.loads(text, **hooks)
        except ValueError as error:
            if type(error) is not ValueError:
                raise
            # An integer too long for Python to read or print becomes "p/1", as we would have written it.
            return json.loads(text, parse_int=lambda digits: json_number(parse_integer(digits)), **hooks)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        rest = text[error.pos : error.pos + 21].partition("\n")[0]
        found = f"at {quoted(rest, 20)}" if text[error.pos :].strip() else "where the text ends"
        reason = error.msg.removesuffix(" at")
        raise InputError(f"{line}column {error.colno}: not valid JSON: {reason} {found}") from None
    except RecursionError:
        raise TooLarge("the JSON is nested too deep") from None
