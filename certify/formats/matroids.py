"""Matroids as basis strings: one character for each r-set, by increasing bitmask, with * for a basis."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from certify.core.budget import checkpoint
from certify.core.errors import InputError, located
from certify.core.limits import require_table
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.text import counted, quoted
from certify.core.values import Table
from certify.formats.contents import Entry, named
from certify.formats.options import ReadOptions

# Up to this many items a rank table is about as small as its line, and a block of them stays in cache.
_EAGER_ITEMS = 12
_BLOCK_BYTES = 1 << 19


@lru_cache(maxsize=1)
def _layout(n: int, rank: int) -> tuple[NDArray[np.int8], NDArray[np.intp]]:
    """The size of every set, and the sets of size ``rank``."""
    sizes = np.zeros(1, np.int8)
    for _ in range(n):
        sizes = np.concatenate([sizes, sizes + 1])
    return sizes, np.flatnonzero(sizes == rank)


def rank_tables(lines: list[str], n: int, rank: int) -> NDArray[np.int8]:
    """The largest |S ∩ B| for each S, one row a line. The lines must be well formed.

    >>> rank_tables(["**0"], 3, 1).tolist()
    [[0, 1, 1, 1, 0, 1, 1, 1]]
    """
    sizes, candidates = _layout(n, rank)
    # One column a line, so that every step below runs along contiguous memory.
    ranks = np.zeros((1 << n, len(lines)), np.int8)
    ranks[candidates] = (
        (np.frombuffer("".join(lines).encode(), np.uint8) == ord("*")).reshape(len(lines), -1).T
    )
    halves = [ranks.reshape(-1, 2, len(lines) << i).swapaxes(0, 1) for i in range(n)]
    for without, within in halves:
        without |= within
    ranks *= sizes[:, None]
    for without, within in halves:
        if n > _EAGER_ITEMS:
            checkpoint("filling the rank table")
        np.maximum(within, without, out=within)
    return np.ascontiguousarray(ranks.T)


def _from_ranks(payload: tuple[bytes, int, Ground | int], options: ReadOptions) -> SetFunction:
    ranks, rank, items = payload
    return SetFunction(Table(np.frombuffer(ranks, np.int8), 1, 0, (0, rank)), Ground.of(items))


def _from_line(payload: tuple[str, int, int, Ground | int], options: ReadOptions) -> SetFunction:
    line, n, rank, items = payload
    if stray := re.search(r"[^*0]", line):
        raise InputError(
            f"character {stray.start() + 1} is {quoted(stray[0])}; a basis string has only * and 0"
        )
    if len(line) != math.comb(n, rank):
        raise InputError(
            f"the line has {counted(len(line), 'character')}, but {counted(n, 'item')} and rank {rank} "
            f"need {math.comb(n, rank):,}, one for each set of that size"
        )
    if "*" not in line:
        raise InputError("the line has no *, and a matroid has at least one basis")
    require_table(n, 5)
    return SetFunction(Table(rank_tables([line], n, rank)[0], 1, 0, (0, rank)), Ground.of(items))


def _shape(name: str, options: ReadOptions) -> tuple[int, int]:
    stated = re.search(r"(?i)(?<![a-z])n(\d{1,6})_?r(\d{1,6})", PurePath(name).name)
    n = int(stated[1]) if options.n is None and stated else options.n
    rank = int(stated[2]) if options.rank is None and stated else options.rank
    if n is None or rank is None:
        raise InputError(
            "basis strings need the number of items and the rank: give -n and --rank, "
            "or name the file like n08r04.txt"
        )
    if rank > n:
        raise InputError(f"the rank {rank} is more than the {counted(n, 'item')}")
    if options.moebius:
        raise InputError("--moebius is for listed numbers, and this file holds basis strings")
    require_table(n, 5)
    return n, rank


def matroid_entries(lines: Iterable[tuple[int, str]], name: str, options: ReadOptions) -> Iterator[Entry]:
    """One entry a line. Small rank tables are filled here, a block of lines at a time."""
    strings = ((number, text) for number, line in lines if (text := line.strip())[0] not in "#%")
    if (first := next(strings, None)) is None:
        raise InputError(f"{name}: the file holds no basis string")
    with located(name):
        n, rank = _shape(name, options)
        items = n if options.items is None else named(Ground.of(n), options)
    well_formed = re.compile(rf"(?=0*\*)[*0]{{{math.comb(n, rank)}}}").fullmatch
    remaining = chain([first], strings)
    while block := list(islice(remaining, _BLOCK_BYTES >> n if n <= _EAGER_ITEMS else 1)):
        eager = [n <= _EAGER_ITEMS and well_formed(line) for _, line in block]
        good = [match[0] for match in eager if match]
        ranks, start = rank_tables(good, n, rank).tobytes() if good else b"", 0
        for (number, line), filled in zip(block, eager, strict=True):
            if filled:
                yield Entry(
                    f"{name}:{number}", _from_ranks, (ranks[start : start + (1 << n)], rank, items), options
                )
                start += 1 << n
            else:
                yield Entry(f"{name}:{number}", _from_line, (line, n, rank, items), options)
