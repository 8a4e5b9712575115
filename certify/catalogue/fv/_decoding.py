"""What the lower bounds for learning share: a good hypothesis decodes, and few labels cannot give one."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certify.catalogue import Column, Step, at_most, equal, select, supporting
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.values import Cells


class Embedding(NamedTuple):
    """``function`` holds bit ``hidden[y]`` at the set ``places[y]``; ``decode`` rounds at ``threshold``."""

    function: SetFunction
    hidden: Cells
    places: Cells
    threshold: Exact
    decode: Callable[[SetFunction], SetFunction]

    def decoded(self, guess: Column) -> Column:
        """The decoder's answer for a hypothesis."""
        return Column.of(self.decode(SetFunction(guess.table(), self.function.ground)).table())


def decoding(embedding: Embedding, factor: Exact, exponent: int, bound: str) -> Iterator[Step]:
    """That Pr[h′ ≠ h] ≤ factor·E|f − g|^exponent for every g. ``bound`` is the right side in words.

    Each error moves g from f across the threshold at a set of its own, so it is enough to price one error.
    """
    f, ones = Column.of(embedding.function.table()), embedding.hidden.astype(np.int64)
    places, threshold = embedding.places, embedding.threshold
    yield equal("f decodes to h", embedding.decoded(f), ones)
    yield equal("each bit of h has a set of its own", len(np.unique(places)), len(ones))
    margin = ((f[places] - threshold) * (2 * ones - 1)).min()
    text = f"for any g, one error's share of Pr[h′ ≠ h] ≤ its least share of {bound}"
    yield at_most(text, Fraction(1, len(ones)), factor * Fraction(max(margin, 0) ** exponent, len(f)))
    # The cheapest way to spoil a bit is to move f onto the threshold, or just below it.
    spoiled = np.zeros(len(f), np.bool_)
    spoiled[places[::-3]] = True
    guess = select(spoiled, select(f >= threshold, threshold - Fraction(1, 1000), threshold), f)
    wrong = Column.of(~embedding.decoded(guess).equals(ones)).mean()
    text = f"Pr[h′ ≠ h] ≤ {bound}, for a g that spoils every third bit"
    yield at_most(text, wrong, factor * (abs(f - guess) ** exponent).mean())


def guessing(k: int) -> Iterator[Step]:
    """The least expected error about a uniformly random Boolean function on k items, given q labels."""
    points = 1 << k
    functions = np.arange(1 << points)
    bits = functions[:, None] >> np.arange(points) & 1
    for q in range(points + 1):
        # For each outcome of the labels, the best guess at a point is the majority among the functions left.
        ones = bits.reshape(-1, 1 << q, points).sum(axis=0)
        errors = np.minimum(ones, (1 << points - q) - ones).sum()
        text = f"at k = {k}, over every h, q labels leave an expected error ≥ (1 − q/2^k)/2"
        least = Fraction(points - q, 2 * points)
        yield supporting(at_most(text, least, Fraction(int(errors), bits.size), f"q = {q}"))
