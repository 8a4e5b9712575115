"""``certify extend``."""

from typing import Annotated

import typer

from certify.cli import options
from certify.cli.reading import with_read_options
from certify.cli.searching import Output, check_outputs, finish_search
from certify.formats.options import ReadOptions
from certify.formats.reading import read_partial


@with_read_options
def command(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A table with blank or missing values; `-` is standard input."),
    ],
    classes: options.Classes = None,
    output: Output = None,
    tolerance: options.Tolerance = None,
    a: options.Factor = "1",
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Complete a partial table inside some classes, or show the given values that make it impossible.

    Example: certify extend examples/partial.csv --class xos -o complete.csv
    """
    from certify.api.extend import extend

    check_outputs(output, certificate, [file])
    found = extend(
        read_partial(file, **reading.keywords()), classes or (), tolerance=tolerance, a=a, timeout=timeout
    )
    return finish_search(found, as_json, output, certificate, [file])
