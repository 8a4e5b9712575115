"""What the readers find in a file, and how it becomes a function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from certify.core.errors import InputError, located
from certify.core.listing import Incomplete, Listing
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, Rows, masks_of
from certify.core.text import quoted
from certify.core.values import Namer, Values
from certify.formats.files import require_decoded
from certify.formats.options import ReadOptions


class Samples(NamedTuple):
    """Sets, one Boolean row each, and their values. A set may occur more than once."""

    ground: Ground
    rows: Rows
    values: Values


@dataclass(frozen=True)
class Records:
    """Sets and values as a file lists them.

    ``blank`` describes the first set whose value was left blank; such sets are not among the rows.
    If the rows have holes, ``suspect`` starts the refusal with a likely cause, and ``advice`` ends it.
    """

    ground: Ground
    rows: Rows
    values: Values
    place: Namer
    blank: str | None = None
    suspect: Callable[[], str] = str
    advice: str = ""
    title: str | None = None

    def with_empty(self, empty: object) -> "Records":
        """The same, with the value of the empty set added, unless that is None."""
        if empty is None:
            return self
        rows = np.concatenate([self.rows, np.zeros((1, self.ground.n), np.bool_)])
        values, place, last = joined(self.values, empty_value(empty)), self.place, len(self.rows)
        return replace(self, rows=rows, values=values, place=lambda i: "--empty" if i == last else place(i))

    def listing(self) -> Listing:
        """The same, with the sets as bitmasks."""
        return Listing(self.ground, masks_of(self.rows), self.values, self.place)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Incomplete as error:
            cause = f"{self.blank}. In all, " if self.blank else self.suspect()
            empty = (
                ""
                if self.blank or not self.rows.any(axis=1).all()
                else " Give the empty set's value with --empty VALUE."
            )
            raise Incomplete(
                f"{cause}{error}.{self.advice}{empty} "
                "`certify extend` asks whether a partial table can be completed inside a class."
            ) from None

    def function(self, moebius: bool) -> SetFunction:
        """The function with these values, or with these Möbius coefficients."""
        if moebius:
            from certify.formats.moebius import from_coefficients

            if self.blank:
                raise InputError(f"{self.blank}. Write 0, or leave the set out.")
            return from_coefficients(self.listing().distinct())
        with self._explained():
            return SetFunction(self.listing().table(), self.ground)


Contents = SetFunction | Records


def empty_value(empty: object) -> Values:
    """The value given with ``--empty``. A float means the decimal that was typed."""
    return Values.read([str(empty) if isinstance(empty, float) else empty], lambda _: "--empty")


def joined(first: Values, second: Values) -> Values:
    """One list of values after another."""
    numbers = first.tolist() + second.tolist()
    return Values.from_exact(numbers, max(first.rounding, second.rounding))


def named(ground: Ground, options: ReadOptions) -> Ground:
    """The items of a file that lists them by position, under the names and the count that the user gave."""
    if options.n not in (None, ground.n):
        raise InputError(f"-n is {options.n}, but the function has {ground.n} items")
    return ground if options.items is None else Ground.of(options.items, ground.n)


def renamed(ground: Ground, options: ReadOptions) -> Ground:
    """The same for items that the file names itself. A name may be replaced, but may not move."""
    new = named(ground, options)
    if new is not ground:
        own = list(map(str, ground.labels))
        exact, folded = set(own), {name.casefold() for name in own}
        for old, name in zip(own, map(str, new.labels), strict=True):
            if name != old and (name in exact or old.casefold() != name.casefold() in folded):
                raise InputError(
                    f"the file names its items {ground.show((1 << ground.n) - 1)}, in this order, and "
                    f"--items would give the values of {quoted(old)} to {quoted(name)}. Keep that order."
                )
    return new


class Entry(NamedTuple):
    """One function of a file, not yet parsed. It can be sent to another process."""

    source: str
    parser: Callable[[Any, ReadOptions], Contents]
    payload: Any
    options: ReadOptions

    def contents(self) -> Contents:
        """What the entry holds, which may be a table with holes."""
        if isinstance(self.payload, str):
            require_decoded(self.payload)
        return self.parser(self.payload, self.options)

    def load(self) -> SetFunction:
        """Parse the function. An ``InputError`` concerns this entry alone."""
        try:
            found = self.contents()
            title = found.title
            if isinstance(found, Records):
                found = found.with_empty(self.options.empty).function(self.options.moebius)
        except InputError:
            # Entered only on failure: a batch loads an entry in a few microseconds.
            with located(self.source):
                raise
        found.name, found.title = self.source, title
        return found
