"""``certify gap``."""

from typing import Annotated

import typer

from certify.cli import options
from certify.cli.reading import with_read_options
from certify.cli.searching import Output, check_outputs, finish_search
from certify.core.errors import InputError
from certify.formats.options import ReadOptions
from certify.formats.reading import read


@with_read_options
def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The function f; `-` is standard input.")],
    classes: Annotated[
        list[str] | None,
        typer.Option("--class", "-c", metavar="CLASS", help="One of: xos, polymatroid, coverage, additive."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Your own approximant, on the same items. The flags for reading apply to f only.",
        ),
    ] = None,
    output: Output = None,
    tolerance: options.Tolerance = None,
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Find the least α with g ≤ f ≤ α·g, for g in a class or a multiple of your approximant.

    The factor is exact, and `inf` where there is none. `-o` saves g.

    Example: certify gap examples/xos.json --class polymatroid
    """
    from certify.api.gap import gap

    if len(classes or ()) + (against is not None) != 1:
        raise InputError("give one --class, or --against FILE. See certify gap --help")
    if against is not None and output is not None:
        raise InputError("--against finds no function, so there is nothing for -o to save")
    inputs = [file] if against is None else [file, against]
    check_outputs(output, certificate, inputs)
    function, approximant = read(file, **reading.keywords()), None if against is None else read(against)
    found = gap(
        function, classes[0] if classes else None, against=approximant, tolerance=tolerance, timeout=timeout
    )
    return finish_search(found, as_json, output, certificate, inputs)
