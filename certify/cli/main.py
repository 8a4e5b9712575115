"""The ``certify`` command: finding the subcommand, and turning every outcome into its exit code."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import certify
from certify.cli.output import EXIT_BAD_INPUT, EXIT_CODES, EXIT_INTERNAL, complain
from certify.cli.progress import showing_progress
from certify.core.discovery import find_module, module_names
from certify.core.errors import InputError, Rejected, Undecided

_COMMANDS = "certify.cli.commands"
_EXIT_INTERRUPTED = 130
_EXIT_PIPE_CLOSED = 141


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"certify {certify.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact, certified answers about set functions.

    Exit codes: 0 holds or nearly, 1 fails or rejected, 2 bad input, 3 unknown, 4 internal error.

    Example: certify check examples/xos.json
    """


class _Command(TyperCommand):
    """Typer keeps the last of a repeated option, which would drop a question without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = [] if ctx.resilient_parsing else self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise InputError(
                    f"{option.opts[0]} takes one value, and is given {given.count(option)} times"
                )
        return super().parse_args(ctx, args)


def _finish(code: int, **_: object) -> None:
    raise typer.Exit(code)


def build_app(first_argument: str | None = None) -> typer.Typer:
    """The application. If the command is already known, no other one is imported."""
    names = module_names(_COMMANDS)
    known = first_argument in names
    app = typer.Typer(
        name="certify",
        callback=_root,
        result_callback=_finish,
        no_args_is_help=True,
        add_completion=not known,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_argument] if known else names:
        if module := find_module(_COMMANDS, name):
            app.command(name, cls=_Command)(_guarded(module.command))
    return app


def _guarded(command: Callable[..., int]) -> Callable[..., int]:
    """Typer would end a closed pipe with exit code 1, which means "fails" here."""

    @wraps(command)
    def guarded(*arguments: object, **options: object) -> int:
        try:
            code = command(*arguments, **options)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _EXIT_PIPE_CLOSED
        return code

    return guarded


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        with showing_progress():
            build_app(arguments[0] if arguments else None)(list(arguments), prog_name="certify")
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else EXIT_INTERNAL
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except (InputError, OSError) as error:
        complain(f"error: {error}")
        return EXIT_BAD_INPUT
    except MemoryError:
        complain("error: the job ran out of memory")
        return EXIT_BAD_INPUT
    except Rejected as error:
        complain(f"rejected: {error}")
        return EXIT_CODES["fails"]
    except Undecided as error:
        complain(f"unknown: {error}")
        return EXIT_CODES["unknown"]
    except Exception:
        import traceback

        complain(f"{traceback.format_exc()}internal error: this is a fault in certify, and not a verdict")
    return EXIT_INTERNAL


def main() -> None:
    """The entry point."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
