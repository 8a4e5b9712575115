"""The flags that say how to read a file, shared by every command that reads one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar

import typer

from certify.formats.options import FORMATS, ReadOptions

Result = TypeVar("Result")

# Option: its type, what its value is called, and its help.
_FLAGS: dict[str, tuple[Any, str | None, str]] = {
    "format": (str, "NAME", f"The file's format, if its name does not tell: {', '.join(FORMATS)}."),
    "order": (str, "bitmask|size", "The order of a bare list of values."),
    "empty": (str, "VALUE", "The value of the empty set, if the file leaves it out."),
    "n": (int, "N", "The number of items, if the file does not tell."),
    "rank": (int, "R", "The rank of the matroids in a file of basis strings."),
    "items": (str, "A,B,...", "The items' names, in order."),
    "value_column": (str, "COLUMN", "The column of values, by name or number."),
    "set_column": (str, "COLUMN", "The column of sets, by name or number."),
    "item_columns": (str, "A,B,...", "The 0/1 columns, one an item; FIRST..LAST is a range."),
    "absent": (str, "SYMBOLS", "What the item columns hold for the empty set, if not 0."),
    "moebius": (bool, None, "The numbers are Möbius coefficients; a set left out has 0."),
    "bit_order": (str, "left|right", "The end of a bit string that is item 1; left unless given."),
    "sheet": (str, "SHEET", "The sheet of a workbook, by name or number."),
    "bidder": (int, "K", "Read only this bidder of a CATS file, counted from 1."),
    "delimiter": (str, "SIGN", "What separates the cells: a sign, tab or space."),
    "decimal": (str, "point|comma", "The decimal mark, where 1,234 or 1.234 could mean either."),
    "encoding": (str, "NAME", "The text encoding, if not UTF-8."),
}
_SPELLINGS = {"n": ["-n"], "moebius": ["--moebius", "--mobius"]}


def _parameter(name: str) -> inspect.Parameter:
    kind, metavar, text = _FLAGS[name]
    spellings = _SPELLINGS.get(name, ["--" + name.replace("_", "-")])
    option = typer.Option(
        *spellings, metavar=metavar, help=text, show_default=False, rich_help_panel="Reading files"
    )
    annotation = Annotated[bool, option] if kind is bool else Annotated[kind | None, option]
    default = False if kind is bool else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_read_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """Replace a command's parameter ``reading: ReadOptions`` by all the flags that make one.

    A parameter that the command has itself stays its own. A whole number in its own ``n`` is also
    ``reading.n``.
    """
    signature = inspect.signature(command, eval_str=True)
    own = [parameter for name, parameter in signature.parameters.items() if name != "reading"]
    added = [name for name in _FLAGS if name not in signature.parameters]

    @wraps(command)
    def run(**arguments: Any) -> Result:
        options = {name: value for name in added if (value := arguments.pop(name, None)) is not None}
        if (n := str(arguments.get("n"))).isdecimal() and len(n) < 20:
            options["n"] = int(n)
        return command(**arguments, reading=ReadOptions(**options))

    parameters = own + [_parameter(name) for name in added]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
