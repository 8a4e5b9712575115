"""NumPy's .npy tables and shapiq's .npz games. Nothing is unpickled, and no header is taken on trust."""

import io
import math
import os
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from certify.core.errors import InputError, located
from certify.core.limits import require_memory, require_table, show_bytes
from certify.core.setfunction import SetFunction, boolean_rows
from certify.core.sets import Ground
from certify.core.text import printable, quoted
from certify.core.values import Values
from certify.formats.contents import Contents, Records, named
from certify.formats.files import PathLike, reopened
from certify.formats.lists import from_list
from certify.formats.options import ReadOptions


def _read_array(stream: IO[bytes], size: int, mapped: bool = False) -> np.ndarray:
    """The array in a stream that is said to hold ``size`` bytes."""
    try:
        old = npy.read_magic(stream) == (1, 0)
        shape, fortran, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
    except (ValueError, SyntaxError, TokenError, TypeError, RecursionError, MemoryError):
        raise InputError("this is not a NumPy array, or its header is damaged") from None
    if dtype.hasobject:
        raise InputError("the array holds pickled Python objects, which are never loaded. Save numbers.")
    if dtype.kind not in "biuf":
        raise InputError(f"the array holds {printable(dtype)}, not real numbers")
    count, held = math.prod(shape), size - stream.tell()
    if min(shape, default=1) <= 0:
        raise InputError("there are no values")
    if len(shape) == 1:
        require_table(count.bit_length() - 1, dtype.itemsize if not mapped or count >> 31 else 1)
    if count * dtype.itemsize != held:
        raise InputError(
            f"the header claims the shape {quoted(shape)}, which takes {show_bytes(count * dtype.itemsize)}, "
            f"but {show_bytes(held)} follow it"
        )
    if mapped:
        # The values are then copied once, straight into their narrowest type.
        flat: np.ndarray = np.memmap(stream, dtype, "r", stream.tell(), count)
    else:
        require_memory(2 * held, "the array")
        if len(data := stream.read(held)) != held:
            raise InputError("the array is cut short")
        flat = np.frombuffer(data, dtype)
    return flat.reshape(shape, order="F" if fortran else "C")


def _values(array: np.ndarray) -> Values:
    if array.size != max(array.shape, default=1):
        raise InputError(f"the values must be one flat list, not an array of shape {array.shape}")
    return Values.read(array.ravel(), lambda index: f"the value at index {index}")


def _table(array: np.ndarray, options: ReadOptions) -> SetFunction:
    return from_list(_values(array), options, options.order or "bitmask")


def parse_npy(payload: PathLike | bytes, options: ReadOptions) -> Contents:
    """A table, in bitmask order unless the user says otherwise."""
    with reopened(payload) as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        return _table(_read_array(stream, size, mapped=not isinstance(stream, io.BytesIO)), options)


def _members(stream: IO[bytes]) -> dict[str, Any]:
    import zipfile
    import zlib

    arrays: dict[str, Any] = {}
    try:
        with zipfile.ZipFile(stream) as archive:
            found = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
            if not found.keys() >= {"values", "coalitions"}:
                raise InputError(
                    'a game needs the arrays "values" and "coalitions", and this file has '
                    f"{quoted(', '.join(found), 100)}. A table alone goes in a .npy file."
                )
            for name in ("values", "coalitions", "n_players"):
                if name in found:
                    with located(f'"{name}"'), archive.open(found[name]) as member:
                        arrays[name] = _read_array(member, found[name].file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"this is not a readable .npz file: {printable(error)}") from None
    return arrays


def parse_npz(payload: PathLike | bytes, options: ReadOptions) -> Contents:
    """A game as shapiq saves it. The values are taken as stored, with no normalization."""
    with reopened(payload) as stream:
        arrays = _members(stream)
    rows, values = boolean_rows(arrays["coalitions"]), _values(arrays["values"])
    if len(rows) != len(values):
        raise InputError(f"there are {len(rows):,} coalitions, but {len(values):,} values")
    if "n_players" in arrays and arrays["n_players"].ravel().tolist() != [rows.shape[1]]:
        raise InputError(f'the coalitions have {rows.shape[1]} players, but "n_players" says otherwise')
    return Records(named(Ground.of(rows.shape[1]), options), rows, values, lambda i: f"the row at index {i}")
