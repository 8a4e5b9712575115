"""The Fourier spectrum of a function, with items called by their names."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from certify import fourier
from certify.core.budget import time_limit
from certify.core.documents import Document
from certify.core.numbers import Exact, Number, json_number, parameter, show_number
from certify.core.setfunction import SetFunction, require_function
from certify.core.sets import members
from certify.core.terms import by_count
from certify.core.text import counted
from certify.core.values import Table
from certify.formats.files import PathLike
from certify.fourier import BySize, Levels

if TYPE_CHECKING:
    from certify.fourier.bounds import TailBound

# Past this level the printed table shows only the powers of two, and the last level.
_LEVELS_SHOWN = 32


class Spectrum(Levels):
    """The exact level weights of a function, and the rest of its Fourier analysis on demand."""

    def __init__(self, function: SetFunction) -> None:
        self.function = function
        self._values = fourier.compact_values(function)
        levels = fourier.levels(self._values)
        super().__init__(levels.numerators, levels.denominator)

    @property
    def rounded(self) -> bool:
        """Whether the input was rounded, so that the smallest weights may be those of its rounding."""
        return bool(self._values.rounding)

    def _position(self, item: Hashable) -> int:
        return self.function.ground.mask([item]).bit_length() - 1

    def _named(self, values: Table | BySize, depends_on: int = -1) -> SetFunction:
        ground = self.function.ground
        if isinstance(values, Table):
            return SetFunction(values, ground)
        items = members(depends_on & (1 << self.n) - 1)
        return SetFunction.from_term(by_count(items, values.tolist()), ground)

    def coefficients(self) -> SetFunction:
        """The function S ↦ f̂(S)."""
        return self._named(fourier.coefficients(self._values))

    def moebius(self) -> SetFunction:
        """The function m for which f(S) = Σ_{T⊆S} m(T)."""
        return self._named(fourier.moebius(self._values))

    def derivative(self, item: Hashable) -> SetFunction:
        """S ↦ f(S + item) − f(S − item)."""
        i = self._position(item)
        return self._named(fourier.derivative(self._values, i), ~(1 << i))

    def second_derivative(self, first: Hashable, second: Hashable) -> SetFunction:
        """The derivative in one item of the derivative in another."""
        i, j = self._position(first), self._position(second)
        return self._named(fourier.second_derivative(self._values, i, j), ~(1 << i | 1 << j))

    def energy(self, items: Iterable[Hashable] | None = None) -> Exact:
        """D(items) = Σ E(∂_ij f)² over the ordered pairs i ≠ j of these items; by default, of all."""
        if items is None:
            return super().energy()
        return fourier.second_derivative_energy(self._values, self.function.ground.mask(items))

    def influences(self, power: int = 2) -> dict[Hashable, Exact]:
        """E|∂_i f / 2|^power for each item i."""
        return dict(zip(self.function.items, fourier.influences(self._values, power), strict=True))

    def threshold_norm_cubed(self, item: Hashable | None = None) -> Exact:
        """The cube of sup{α: Pr[|g| ≥ α] ≥ α³}, where g is the derivative in ``item``, or else f."""
        values = self._values if item is None else fourier.derivative(self._values, self._position(item))
        return fourier.threshold_norm_cubed(values)

    def project(self, items: Iterable[Hashable]) -> SetFunction:
        """The nearest function that depends on these items alone: the average over all others."""
        junta = self.function.ground.mask(items)
        return self._named(fourier.project(self._values, junta), junta)

    def mean(self) -> Exact:
        """E f."""
        return fourier.mean(self._values)

    def moment(self, power: int) -> Exact:
        """E|f|^power."""
        return fourier.moment(self._values, power)

    def sup_norm(self) -> Exact:
        """max |f|."""
        return fourier.sup_norm(self._values)

    def bound(self, timeout: float | None = None) -> "TailBound | None":
        """The proved bound on the tail for the smallest class that f is certified to be in, if any.

        A class that is not settled within ``timeout`` seconds (60 by default) is passed over.
        """
        from certify.fourier.bounds import tail_bound

        return tail_bound(self.function, self._values, timeout)

    def plot(
        self,
        path: PathLike,
        epsilon: Number | None = None,
        *,
        timeout: float | None = None,
        inputs: Iterable[PathLike] = (),
    ) -> "TailBound | None":
        """Draw the weights, and the tail against ``bound(timeout)``, which is returned.

        ``path`` ends in .png, .svg or .pdf, and may not be one of ``inputs``.
        """
        from certify.exporters.plots.figures import check_plot
        from certify.exporters.plots.spectrum import plot_spectrum

        check_plot(path, inputs)
        exact = None if epsilon is None else parameter(epsilon, "epsilon", 0)
        bound = self.bound(timeout)
        plot_spectrum(self, bound, path, self.function.name, exact, inputs)
        return bound

    def to_json(self) -> Document:
        """The spectrum as ``--json`` prints it."""
        return {
            "status": "holds",
            "n": self.n,
            "weights": list(map(json_number, self.weights)),
            "tails": list(map(json_number, self.tails)),
            "degree": self.degree(),
            "variance": json_number(self.variance()),
            "total_influence": json_number(self.total_influence()),
            "rounded": self.rounded,
        }

    def __repr__(self) -> str:
        shown = [j for j in range(self.n + 1) if j <= _LEVELS_SHOWN or j.bit_count() == 1 or j == self.n]
        rows = [("level", "weight", "weight above")]
        rows += [(str(j), show_number(self.weight(j)), show_number(self.tail(j))) for j in shown]
        width = max(len(weight) for _, weight, _ in rows)
        lines = [
            f"{counted(self.n, 'item')}, degree {self.degree()}, variance {show_number(self.variance())}, "
            f"total influence {show_number(self.total_influence())}",
            *(f"{level:>5}  {weight:{width}}  {tail}" for level, weight, tail in rows),
        ]
        if len(shown) <= self.n:
            lines.append(f"{len(shown)} of the {self.n + 1:,} levels are shown; JSON output has them all")
        if self.rounded:
            lines.append("the input is rounded, so the smallest weights may come from its rounding")
        return "\n".join(lines)


def spectrum(function: SetFunction, *, timeout: float | None = None) -> Spectrum:
    """The exact Fourier weight on each level, as ``.weights``; methods give the rest of the analysis.

    A formula or family that depends on the size alone needs no table, and may have thousands of items.
    Past ``timeout`` seconds this raises ``Undecided``.

    >>> spectrum(SetFunction.from_table([0, 1, 1, 1]))
    2 items, degree 2, variance 0.1875, total influence 0.25
    level  weight  weight above
        0  0.5625  0.1875
        1  0.125   0.0625
        2  0.0625  0
    """
    require_function(function)
    with time_limit(timeout):
        return Spectrum(function)
