"""The level weights of a function, and its tail beside a proved bound."""

import math
from collections.abc import Iterable, Mapping
from textwrap import fill
from typing import Any

from certify.core.numbers import Exact, show_number
from certify.core.text import counted
from certify.exporters.plots.figures import BLUE, GREEN, GREY, ORANGE, drawing, literal
from certify.formats.files import PathLike
from certify.fourier.bounds import TailBound
from certify.fourier.levels import Levels

# Past this many items the levels go on a logarithmic axis.
_MOST_LINEAR_LEVELS = 48
_BELOW_AXES = -0.17


def plot_spectrum(
    levels: Levels,
    bound: TailBound | None,
    path: PathLike,
    name: str | None = None,
    epsilon: Exact | None = None,
    inputs: Iterable[PathLike] = (),
) -> None:
    """Draw the weights on the left, and on the right the tail, the bound, and the degree for ``epsilon``."""
    with drawing(path, (12, 5.6), inputs) as figure:
        left, right = figure.subplots(1, 2)
        title = f"Fourier spectrum of {literal(name or 'f')}, on {counted(levels.n, 'item')}"
        figure.suptitle(title, fontsize=13, fontweight="bold")
        _draw_weights(left, levels)
        _draw_tail(right, levels, bound, epsilon)
        note = (
            bound.credit if bound else "No bound is drawn: f is not certified to be in a class that has one."
        )
        left.text(
            0, _BELOW_AXES - 0.02, fill(note, 64), transform=left.transAxes, va="top", size=9, color=GREY
        )


def _exponents(values: Mapping[int, Exact]) -> dict[int, float]:
    """The base-10 logarithm of each positive value. Exact weights can lie far outside the range of floats."""
    return {k: math.log10(v.numerator) - math.log10(v.denominator) for k, v in values.items() if v > 0}


def _frame(axes: Any, n: int, heights: Iterable[float], zeros: list[int]) -> float:
    """Set up both axes, with a row of its own for exact zeros, and give the height of the lowest tick."""
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    heights = list(heights) or [0]
    # The margin keeps the smallest bar visible.
    low, high = math.floor(min(heights) - 0.2), math.ceil(max(heights))
    ticks = [int(tick) for tick in MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]).tick_values(low, high)]
    gap = (ticks[-1] - ticks[0]) / 12
    labels = {float(tick): f"$10^{{{tick}}}$" for tick in ticks} | ({ticks[0] - gap: "0"} if zeros else {})
    axes.set_yticks(list(labels), list(labels.values()))
    axes.set_ylim(ticks[0] - (1.5 * gap if zeros else 0), ticks[-1] + gap / 2)
    axes.plot(zeros, [ticks[0] - gap] * len(zeros), "o", color=BLUE, markerfacecolor="white", ms=_dot(n))
    if n > _MOST_LINEAR_LEVELS:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set_xlim(-0.4, 1.3 * n)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    else:
        axes.set_xlim(-0.6, n + 0.6)
        axes.xaxis.set_major_locator(MaxNLocator(13, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.grid(axis="y")
    return ticks[0]


def _dot(n: int) -> float:
    return 5 if n <= _MOST_LINEAR_LEVELS else 2.5


def _draw_weights(axes: Any, levels: Levels) -> None:
    heights = _exponents(dict(enumerate(levels.weights)))
    floor = _frame(axes, levels.n, heights.values(), [j for j in range(levels.n + 1) if j not in heights])
    if levels.n <= _MOST_LINEAR_LEVELS:
        axes.bar(list(heights), [height - floor for height in heights.values()], 0.7, floor, color=BLUE)
    else:
        axes.plot(list(heights), list(heights.values()), "o", color=BLUE, ms=_dot(levels.n))
    axes.set(
        title="Weight on each level", xlabel="level $j$", ylabel=r"$W^{j} = \Sigma_{|S|=j}\,\hat f(S)^2$"
    )


def _draw_tail(axes: Any, levels: Levels, bound: TailBound | None, epsilon: Exact | None) -> None:
    heights = _exponents(dict(enumerate(levels.tails)))
    limits = _exponents(bound.values if bound else {})
    allowed = _exponents({0: (epsilon or 0) ** 2})
    shown = [*heights.values(), *limits.values(), *allowed.values()]
    _frame(axes, levels.n, shown, list(range(len(heights), levels.n + 1)))
    if bound is not None:
        label, marker = f"{bound.name} bound: {bound.formula}", "." * (levels.n <= _MOST_LINEAR_LEVELS)
        axes.plot(list(limits), list(limits.values()), f"{marker}--", color=ORANGE, label=label)
    axes.plot(list(heights), list(heights.values()), "o-", color=BLUE, ms=_dot(levels.n), label="tail of f")
    if epsilon is not None:
        label = f"ε = {show_number(epsilon)}: degree {levels.degree(epsilon)}"
        axes.axvline(levels.degree(epsilon), color=GREEN, linestyle=":", label=label)
        for height in allowed.values():
            axes.axhline(height, color=GREEN, linestyle=":")
            place = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
            axes.annotate("ε²", (1, height), (0, 3), ha="right", color=GREEN, **place)
    axes.set(title="Weight above each degree", xlabel="degree $d$", ylabel="$W^{>d}$")
    axes.legend(fontsize=9, loc="upper left", bbox_to_anchor=(0, _BELOW_AXES), borderaxespad=0)
