"""``certify learn``."""

from collections.abc import Collection
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from certify.cli import options
from certify.cli.output import say, say_json, say_unknown
from certify.cli.reading import with_read_options
from certify.core.errors import InputError, TooLarge, Undecided, located
from certify.core.text import printable
from certify.formats.options import ReadOptions

_PARAMETERS = {
    "ratio": "R in w ≤ f^p ≤ R·w.",
    "power": "p in w ≤ f^p ≤ R·w.",
    "slack": "What is added to the ratio.",
    "degree": "The most items in one feature or parity.",
    "trees": "The most trees of the target.",
    "leaves": "The most leaves of one tree.",
    "kind": "The class of a query learner's target.",
    "bound": "The most trees or leaves, as `--kind` says.",
    "highest": "The greatest value. Default: that of all the items.",
    "eta": "How much the price grid may add to the factor.",
    "rho": "The share of prices that are random.",
    "size": "The number of items that nearly settle the target.",
}


def _option(name: str) -> Any:
    metavar = "NAME" if name == "kind" else "NUMBER"
    return typer.Option(f"--{name}", metavar=metavar, help=_PARAMETERS[name], rich_help_panel="The learner")


def _is_required(kind: type[Any]) -> dict[str, bool]:
    """For each option that a learner takes, whether it must be given."""
    needed = {field.name: field.default is MISSING and field.name != "highest" for field in fields(kind)}
    return {key: needed[key] for key in _PARAMETERS if key in needed}


def _usage(kind: type[Any]) -> str:
    return " ".join(f"--{key}" if needed else f"[--{key}]" for key, needed in _is_required(kind).items())


def _check_options(kind: type[Any], given: Collection[str]) -> None:
    required = _is_required(kind)
    if unknown := [key for key in given if key not in required]:
        raise InputError(
            f"the learner {kind.name} has no --{unknown[0]}. Its options: {_usage(kind) or 'none'}"
        )
    if missing := [f"--{key}" for key, needed in required.items() if needed and key not in given]:
        raise InputError(f"the learner {kind.name} needs {' and '.join(missing)}")


def _list_learners(as_json: bool) -> None:
    from certify.learners import LEARNERS

    for name, kind in LEARNERS.items():
        usage, summary = _usage(kind), (kind.__doc__ or "").strip().partition("\n")[0]
        if as_json:
            about = {"name": name, "statement": kind.statement, "model": kind.model}
            say_json({"status": "holds", **about, "arguments": usage, "summary": summary})
        else:
            say(f"{name} {usage}".rstrip() + f"\n    {summary} ({kind.statement}; {kind.model})")


@with_read_options
def command(
    learner: Annotated[str | None, typer.Argument(metavar="LEARNER", help="See `--list`.")] = None,
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Labelled sets; for a learner that asks queries, a function."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the hypothesis here.")
    ] = None,
    list_all: Annotated[bool, typer.Option("--list", help="Show every learner with its options.")] = False,
    holdout: Annotated[
        str, typer.Option(metavar="SHARE", help="The share of samples kept for testing.")
    ] = "0.2",
    samples: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Read FILE as a function, and draw this many sets.")
    ] = None,
    epsilon: Annotated[
        str, typer.Option(metavar="NUMBER", help="The error that the guarantee allows.")
    ] = "0.1",
    delta: Annotated[
        str, typer.Option(metavar="NUMBER", help="The chance that the guarantee fails.")
    ] = "0.1",
    seed: Annotated[int, typer.Option(metavar="S", help="Fixes the split, the draws and the prices.")] = 0,
    ratio: Annotated[str | None, _option("ratio")] = None,
    power: Annotated[str | None, _option("power")] = None,
    slack: Annotated[str | None, _option("slack")] = None,
    degree: Annotated[str | None, _option("degree")] = None,
    trees: Annotated[str | None, _option("trees")] = None,
    leaves: Annotated[str | None, _option("leaves")] = None,
    kind: Annotated[str | None, _option("kind")] = None,
    bound: Annotated[str | None, _option("bound")] = None,
    highest: Annotated[str | None, _option("highest")] = None,
    eta: Annotated[str | None, _option("eta")] = None,
    rho: Annotated[str | None, _option("rho")] = None,
    size: Annotated[str | None, _option("size")] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Fit a learner, and report its held-out factor or error and the samples that its guarantee needs.

    Example: certify learn least-factor examples/samples.csv -o hypothesis.json
    """
    parameters = {key: value for key, value in locals().items() if key in _PARAMETERS and value is not None}

    from certify.api.learn import DEFAULT_DRAWS, SAMPLE_MODELS, learn
    from certify.cli.searching import check_outputs
    from certify.formats.files import source_name
    from certify.formats.reading import read, read_samples
    from certify.formats.writing import write
    from certify.learners import Contradiction, find

    if list_all and learner is None:
        _list_learners(as_json)
        return 0
    if list_all or learner is None or file is None:
        raise InputError("give a learner and a file, or --list alone to see the learners")
    _check_options(find(learner), parameters)
    labelled = find(learner).model in SAMPLE_MODELS and samples is None
    check_outputs(output, None, [file])
    try:
        data, source = (read_samples if labelled else read)(file, **reading.keywords()), source_name(file)
    except TooLarge as error:
        raise TooLarge(f"{error}{'. To draw sets from a function, pass --samples.' * labelled}") from None
    try:
        result = learn(
            learner,
            data,
            epsilon=epsilon,
            delta=delta,
            holdout=holdout,
            samples=DEFAULT_DRAWS if samples is None else samples,
            seed=seed,
            timeout=timeout,
            **parameters,
        )
    except Contradiction:
        with located(source):
            raise
    except Undecided as reason:
        return say_unknown(file, reason, as_json)
    if output is not None:
        write(result.hypothesis, output, [file])
    if as_json:
        say_json({"source": file} | result.to_json() | {"output": output and str(output)})
    else:
        say(f"{printable(source)}: {result}" + (f"\nwrote {printable(output)}" if output else ""))
    return 0
