"""``certify spectrum``."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from certify.api.spectrum import spectrum
from certify.cli import options
from certify.cli.output import gravest, say, say_unknown
from certify.cli.reading import with_read_options
from certify.core.errors import InputError, Undecided, located
from certify.core.numbers import Exact, json_number, parameter, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import printable
from certify.exporters.plots.figures import check_plot
from certify.formats.options import ReadOptions
from certify.formats.reading import read, read_all


@with_read_options
def command(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A file of functions; `-` is standard input.")
    ] = None,
    formula: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Analyse a formula, not a file.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", metavar="N", help="The number of items.")] = None,
    epsilon: Annotated[
        str | None,
        typer.Option(
            metavar="NUMBER", help="Also give the least degree that comes this close in the 2-norm."
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Draw the weights, and the tail against its class's proved bound."),
    ] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Give the exact Fourier weight on each level.

    A formula or family that depends on the size alone may have thousands of items.

    Example: certify spectrum examples/xos.json --epsilon 0.1 --plot spectrum.png
    """
    if (file is None) == (formula is None):
        raise InputError("give a file or a --formula, and not both. See certify spectrum --help")
    exact = None if epsilon is None else parameter(epsilon, "--epsilon", least=0)
    inputs = [] if file is None else [file]
    if plot is not None:
        check_plot(plot, inputs)
    functions: Iterable[SetFunction]
    if file is not None:
        functions = (
            read_all(file, **reading.keywords()) if plot is None else [read(file, **reading.keywords())]
        )
    elif n is None:
        raise InputError("--formula needs -n, the number of items")
    else:
        function = SetFunction.from_formula(formula or "", n)
        functions = [SetFunction(function.source, function.ground, formula)]
    return gravest(_report(function, exact, plot, inputs, timeout, as_json) for function in functions)


def _report(
    function: SetFunction,
    epsilon: Exact | None,
    plot: Path | None,
    inputs: list[str],
    timeout: float | None,
    as_json: bool,
) -> int:
    source = printable(function.name)
    try:
        with located(source):
            found = spectrum(function, timeout=timeout)
    except Undecided as reason:
        return say_unknown(str(function.name), reason, as_json)
    data = {"source": function.name} | (found.to_json() if as_json else {})
    lines = [f"{source}: {found}"]
    if epsilon is not None:
        degree = found.degree(epsilon)
        data |= {"epsilon": json_number(epsilon), "approximate_degree": degree}
        lines.append(f"approximate degree for ε = {show_number(epsilon)}: {degree}")
    if plot is not None:
        bound = found.plot(plot, epsilon, timeout=timeout, inputs=inputs)
        data["bound"] = bound and {"class": bound.name, "formula": bound.formula, "credit": bound.credit}
        against = f"the {bound.name} bound, {bound.formula}" if bound else "no bound"
        lines.append(f"saved {printable(plot)}, with {against}")
    say(json.dumps(data) if as_json else "\n".join(lines))
    return 0
