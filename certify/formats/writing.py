"""Writing files: whole or not at all, and never over an input."""

import json
import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import numpy as np

from certify.core.documents import function_document
from certify.core.errors import InputError, located
from certify.core.numbers import json_number
from certify.core.setfunction import SetFunction
from certify.core.values import Table, Values
from certify.formats.files import PathLike, source_name


def _is_same_file(path: PathLike, given: PathLike) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(0) if os.fspath(given) == "-" else os.stat(given))
    except OSError:
        return False


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> Path:
    """Refuse a path that cannot or must not be written. Gives the file that it leads to."""
    if os.fspath(path) in ("", "-"):
        raise InputError("the output needs the name of a file")
    name, target = source_name(path), Path(os.path.realpath(path))
    for given in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        if _is_same_file(target, given):
            raise InputError(f"{name}: writing here would overwrite the input. Choose another name.")
    if os.path.isdir(target) or os.fspath(path).endswith(os.sep):
        raise InputError(f"{name}: this is a folder; the output needs the name of a file")
    if os.path.exists(path) and not os.path.isfile(target):
        raise InputError(f"{name}: this is not an ordinary file, so it is not replaced")
    if not os.path.isdir(target.parent):
        raise InputError(f"{name}: the folder {source_name(target.parent)} does not exist")
    if not os.access(target.parent, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise InputError(f"{name}: cannot be written: Permission denied")
    return target


def check_apart(outputs: Mapping[str, PathLike | None], inputs: Sequence[PathLike] = ()) -> None:
    """Check the output of each flag, and refuse two that lead to one file, whether or not it exists yet."""
    flags: dict[Path, str] = {}
    for flag, path in outputs.items():
        if path is not None and (first := flags.setdefault(check_output(path, inputs), flag)) != flag:
            raise InputError(f"{first} and {flag} name the same file. Give each its own.")


@contextmanager
def atomic_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Give a temporary file with the same suffix, which becomes ``path`` if the block succeeds."""
    target = check_output(path, inputs)
    temporary = target.with_name(f".certify-{os.urandom(8).hex()}{Path(path).suffix}")
    try:
        temporary.touch(exist_ok=False)
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        yield temporary
        temporary.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{source_name(path)}: cannot be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def atomic_text(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[TextIO]:
    """Give an open UTF-8 file, which becomes ``path`` if the block succeeds."""
    with (
        atomic_output(path, inputs) as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        yield file


def write_text(text: str, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Write text as UTF-8."""
    with atomic_text(path, inputs) as file:
        file.write(text)


def _json_text(function: SetFunction) -> str:
    document = function_document(function)
    if "values" in document and "order" in document and function.table().rounding:
        document["rounding"] = json_number(function.table().rounding)
    return json.dumps(document) + "\n"


def _exact_array(function: SetFunction) -> np.ndarray:
    """An array that reads back as the same numbers, with the same rounding."""
    if function.ground.named:
        raise InputError("a .npy file cannot hold the items' names. Write .json or .csv.")
    table: Table = function.table()
    for dtype in (np.float64, np.float32, np.float16) if table.rounding else (np.int64,):
        with suppress(OverflowError, InputError), np.errstate(over="ignore"):
            array = (table.cells if table.denominator == 1 else np.array(table.tolist())).astype(dtype)
            back = Values.read(array)
            if back.rounding == table.rounding and back.equals(table):
                return array
    raise InputError("a .npy file cannot hold these values exactly. Write .json or .csv.")


def write(function: SetFunction, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Write a function as .json, .csv, .tsv or .npy. It reads back with the same items and numbers."""
    suffix = Path(path).suffix.lower()
    with atomic_output(path, inputs) as temporary, located(source_name(path)):
        if suffix == ".json":
            temporary.write_text(_json_text(function), encoding="utf-8")
        elif suffix in (".csv", ".tsv"):
            from certify.formats.tablewriter import write_table

            write_table(function, temporary, "," if suffix == ".csv" else "\t")
        elif suffix == ".npy":
            with temporary.open("wb") as file:
                np.save(file, _exact_array(function), allow_pickle=False)
        else:
            raise InputError("the name must end in .json, .csv, .tsv or .npy, which says what to write")
