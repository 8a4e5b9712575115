"""``certify check``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from certify.cli import options
from certify.cli.checking import Request
from certify.cli.output import say, wants_colour
from certify.cli.reading import with_read_options
from certify.cli.sweeping import CertificateSaver, sweep
from certify.cli.words import is_count
from certify.core.budget import time_limit
from certify.core.errors import InputError
from certify.core.numbers import parameter
from certify.core.setfunction import SetFunction
from certify.core.text import quoted
from certify.engines.executors import working_on
from certify.formats.options import ReadOptions
from certify.formats.reading import read
from certify.formats.writing import check_apart
from certify.verifier.definitions import DEFINITIONS, class_name

if TYPE_CHECKING:
    from certify.classes.beyond import Formula

_FORMULAS = "Formulas"
_SWEEPS = "Sweeps"


@with_read_options
def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Files of functions; `-` is standard input.")
    ] = None,
    classes: options.Classes = None,
    statement: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Test your own inequality, such as `f(A | B) <= f(A) + f(B)`."),
    ] = None,
    formula: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Check a formula, not a file.", rich_help_panel=_FORMULAS),
    ] = None,
    n: Annotated[
        str | None,
        typer.Option("-n", metavar="N", help="The number of items, or `all`.", rich_help_panel=_FORMULAS),
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="A condition on parameters; repeatable.", rich_help_panel=_FORMULAS
        ),
    ] = None,
    a: options.Factor = "1",
    tolerance: options.Tolerance = None,
    verify: Annotated[bool, typer.Option("--verify", help="Recheck all evidence before showing it.")] = False,
    certificate: options.CertificatePath = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Draw the function's place among the classes.")
    ] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="Stream JSON lines here.", rich_help_panel=_SWEEPS
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from where `--output` ends.", rich_help_panel=_SWEEPS)
    ] = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    *,
    reading: ReadOptions,
) -> int:
    """Decide which classes a function is in, with evidence either way.

    Without `--class` or `--statement` this reports on every class and exits 0. Each function gets 60 seconds
    unless `--timeout` says otherwise.

    Example: certify check examples/xos.json --class xos --certificate xos.cert.json
    """
    paths = files or []
    if bool(paths) == (formula is not None):
        raise InputError("give files to check or a --formula, and not both. See certify check --help")
    if stray := [path for path in paths if path in DEFINITIONS and not Path(path).exists()]:
        raise InputError(
            f"there is no file {quoted(stray[0])}. To ask about the class, write --class {stray[0]}"
        )
    if n is not None and not is_count(n) and not (n == "all" and formula):
        raise InputError(f'-n takes a number of items, or "all" with --formula, not {quoted(n)}')
    if assume and formula is None:
        raise InputError("--assume is about the parameters of a --formula")
    if resume and (output is None or certificate is not None):
        raise InputError(
            "--resume needs --output, and cannot go with --certificate, which is saved only whole"
        )
    if output is not None and (formula is not None or plot is not None):
        raise InputError("--output is for a sweep over files; use --json with --formula or --plot")
    check_apart({"--output": output, "--certificate": certificate, "--plot": plot}, paths)
    # Refused here, once, and not again for each function of a sweep.
    with time_limit(timeout):
        parameter(a, "--a", least=0)
        parameter(tolerance or 0, "--tolerance", least=0)
    names = tuple(dict.fromkeys(map(class_name, classes or ())))
    request = Request(
        names, statement, tolerance, a, timeout, verify, as_json, wants_colour(), bool(certificate), reading
    )
    with working_on(jobs, scheduler):
        if formula is None and plot is None:
            return sweep(paths, request, certificate, output, resume)
        subject: SetFunction | Formula
        if formula is not None:
            subject, source = _formula(formula, n, assume or []), formula
        elif len(paths) == 1:
            subject, source = read(paths[0], **reading.keywords()), paths[0]
        else:
            raise InputError("--plot draws one function; give one file")
        return _check_one(subject, source, request, paths, certificate, plot)


def _formula(text: str, n: str | None, assumptions: list[str]) -> "Formula":
    from certify.classes.beyond import Formula

    if n is None:
        raise InputError("--formula needs -n: the number of items, or all")
    return Formula(text, "all" if n == "all" else int(n), assumptions)


def _check_one(
    subject: "SetFunction | Formula",
    source: str,
    request: Request,
    inputs: list[str],
    certificate: Path | None,
    plot: Path | None,
) -> int:
    if plot is not None:
        from certify.exporters.plots.figures import check_plot

        check_plot(plot, inputs)
    with CertificateSaver(certificate, inputs) as saver:
        verdicts = request.verdicts(subject)
        outcome = request.outcome(source, subject.n, verdicts)
        saver.add(outcome.certificates)
    say(outcome.text)
    if plot is not None:
        from certify.exporters.plots.classes import plot_classes

        plot_classes(verdicts, plot, source)
    return 0 if request.is_report else outcome.code
