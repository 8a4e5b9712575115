"""A column of sets as people write them: ``{a,b}``, ``a b``, ``a;b``, ``ab``, or a bit string."""

import re
from dataclasses import dataclass

import numpy as np

from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_ITEMS, require_memory
from certify.core.sets import Ground, Rows, rows_of
from certify.core.text import counted, printable, quoted
from certify.formats.columns import Column, Indices, factorize, packed, require_no_error
from certify.formats.contents import named
from certify.formats.numerals import read_numbers
from certify.formats.options import ReadOptions, items_named

MAX_NAME_BYTES = 256
EMPTY_SIGNS = ("∅", "Ø", "ø", "⌀", "\\emptyset", "\\varnothing")
_EMPTY_WORDS = {"empty", "empty set", "emptyset", "none", "nothing", "null", "-", "–", "—"}
_OPENING = re.compile(r"(?:(?:frozenset|set|c)\()?[{\[(\s]*")
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?|sum:?")
_MOST_WORDS_IN_A_NAME = 3
_BITS = re.compile(r"[01]+|[{\[(]?\s*[01](?:[,; ]+[01])+\s*[}\])]?")


def looks_like_set(text: str) -> bool:
    """Whether a cell can be nothing but a set."""
    return text in EMPTY_SIGNS or (
        text.startswith(("{", "[", "(", "set(", "frozenset(")) and text[-1] in "}])"
    )


def _item_name(piece: str) -> str:
    """The name in what stands between two separators: without the set's brackets, and without quotes."""
    name = _OPENING.sub("", piece.strip(), count=1)
    extra = sum(map(name.count, "}])")) - sum(map(name.count, "{[("))
    while extra > 0 and name and name[-1] in "}])":
        name, extra = name[:-1].rstrip(), extra - 1
    if len(name) > 1 and name[0] in "'\"‘“" and name[-1] in "'\"’”":
        name = name[1:-1]
    return "" if name in EMPTY_SIGNS else name


@dataclass
class _Mentions:
    """Row after row, the items that are named: ``counts[r]`` numbers of ``names`` for row r."""

    names: list[str]
    numbers: Indices
    counts: Indices

    def rename(self, new: list[str]) -> None:
        """Give each item a new name. Equal names merge, and an empty one drops the item."""
        self.names = [name for name in dict.fromkeys(new) if name]
        if len(self.names) < len(new):
            position = {name: i for i, name in enumerate(self.names)} | {"": -1}
            self.numbers = np.array([position[name] for name in new], np.int32)[self.numbers]
            dropped = np.flatnonzero(self.numbers < 0)
            np.subtract.at(self.counts, np.searchsorted(self.counts.cumsum(), dropped, "right"), 1)
            self.numbers = np.delete(self.numbers, dropped)

    def first_row(self, number: int) -> int:
        """The first row that names an item."""
        return int(np.searchsorted(self.counts.cumsum(), (self.numbers == number).argmax(), "right"))

    def only_alone(self, number: int) -> bool:
        """Whether an item is never named beside another."""
        rows = np.searchsorted(self.counts.cumsum(), np.flatnonzero(self.numbers == number), "right")
        return bool((self.counts[rows] == 1).all())


def _mentions(column: Column, separators: bytes) -> _Mentions:
    table = bytes.maketrans(separators, bytes(len(separators)))
    by_name: dict[str, int] = {"": -1}
    by_piece: dict[bytes, int] = {}
    numbers, counts = [], []
    for rows, matrix in column.blocks():
        data = b"\0" + matrix.tobytes().translate(table)
        codes = np.frombuffer(data, np.uint8)
        inside = codes != 0
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]
        found = np.zeros(0, np.int32)
        if len(starts):
            if (longest := int(lengths.max())) > MAX_NAME_BYTES:
                row = rows.start + int(starts[lengths.argmax()]) // matrix.shape[1]
                raise TooLarge(f"{column.place(row)}: an item's name has at most {MAX_NAME_BYTES} bytes")
            first, kinds = factorize(packed(codes, starts, lengths, -(-longest // 8)))
            pieces = [
                data[a : a + k] for a, k in zip(starts[first].tolist(), lengths[first].tolist(), strict=True)
            ]
            for piece in pieces:
                if piece not in by_piece:
                    by_piece[piece] = by_name.setdefault(_item_name(piece.decode()), len(by_name) - 1)
            found = np.array([by_piece[piece] for piece in pieces], np.int32).take(kinds)
            if found.min() < 0:
                starts, found = starts[found >= 0], found[found >= 0]
        numbers.append(found)
        counts.append(np.diff(np.searchsorted(starts, np.arange(len(matrix) + 1) * matrix.shape[1])))
        if len(by_name) > MAX_ITEMS + 1:
            raise TooLarge(f"a function has at most {MAX_ITEMS:,} items")
    return _Mentions(list(by_name)[1:], np.concatenate(numbers), np.concatenate(counts))


def _named_items(column: Column, options: ReadOptions) -> _Mentions:
    """Split at commas and the like. Split further where the names so found are made of other names."""
    stated = [str(item) for item in options.items or ()]
    separators = b",;|"
    sample = "".join(column.sample())
    if not any(sign in sample for sign in ",;|"):
        # A name may have spaces in it only if another sign separates the names.
        sign = "+" if re.search(r"\w ?\+ ?\w", sample) else " "
        separators += b"" if any(sign in name for name in stated) else sign.encode()
    found = _mentions(column, separators)
    require_no_error(found.names, lambda number: column.place(found.first_row(number)))
    if stated and set(found.names) <= set(stated):
        return found
    if not stated and _TOTAL.fullmatch(column.text(len(column) - 1)):
        _require_no_total(found, column)
    for sign in " +&":
        names = set(found.names)
        compounds = [name for name in names if sign in name and name.casefold() not in _EMPTY_WORDS]
        words = {word.strip() for name in compounds for word in name.split(sign)} - {""}
        if compounds and words <= names | set(stated) and len(column) != 1 << len(names):
            separators += sign.encode()
            found = _mentions(column, separators)
    tidy = [
        "" if n.casefold() in _EMPTY_WORDS and found.only_alone(i) else n for i, n in enumerate(found.names)
    ]
    found.rename(tidy)
    if _run_together(found, column, options):
        texts = np.full(len(column), "", object)
        texts[found.counts > 0] = np.array([",".join(name) for name in found.names], object)[found.numbers]
        found = _mentions(Column.of(texts.tolist(), column.place), b",")
    _merge_letter_case(found, len(column))
    if b" " in separators and not stated and options.n != len(found.names):
        _require_whole_names(found, column)
    return found


def _require_no_total(found: _Mentions, column: Column) -> None:
    """Among few sets, a spreadsheet's last row of totals would pass for one more item."""
    last = len(column) - 1
    if found.first_row(int(found.numbers[-1])) == last > 1:
        raise InputError(
            f"{column.place(last)}: {quoted(column.text(last))} is in no other set. Remove the row if it is "
            "a total; if it is an item, list the items with --items."
        )


def _run_together(found: _Mentions, column: Column, options: ReadOptions) -> bool:
    """Whether a label such as ``bc`` or ``12`` is several items. Refuses where nothing tells."""
    longer = [name for name in found.names if len(name) > 1]
    if not longer or found.counts.max() > 1 or any(len(set(name)) < len(name) for name in longer):
        return False
    signs, alone = set("".join(found.names)), set(found.names) - set(longer)
    if options.items is not None:
        stated = set(map(str, options.items))
        return signs <= stated and stated.isdisjoint(longer)
    digits = all(map(str.isdecimal, signs))
    if digits and options.n is not None:
        return options.n < 10
    if signs == alone and (not digits or len(column) + 1 >= 1 << len(signs)):
        return True
    if len(column) + 1 >= 1 << len(found.names) or not (digits or all(map(str.isalpha, signs))):
        return False
    if not alone and all(list(name) != sorted(name) for name in longer):
        return False
    if len(signs) != len(found.names) and options.n in (len(signs), len(found.names)):
        return options.n == len(signs)
    row = found.first_row(found.names.index(longer[0]))
    split = printable(",".join(longer[0]))
    raise InputError(
        f"{column.place(row)}: {quoted(longer[0])} may be one item or the set {{{split}}}. "
        f"List the items with --items{', or give their number with -n' * digits}."
    )


def _require_whole_names(found: _Mentions, column: Column) -> None:
    """Refuse where a split at spaces may have cut a name such as New York in two."""
    if len(column) + 1 >= 1 << len(found.names):
        return
    words = np.array([len(name) > 1 and not re.search(r"\d", name) for name in found.names])
    numbers, rows = found.numbers, np.repeat(np.arange(len(column)), found.counts)
    if found.counts.max() <= _MOST_WORDS_IN_A_NAME:
        words[numbers[found.counts[rows] == 1]] = False
        doubtful = np.flatnonzero(words)
    else:
        # Among longer sets, a name shows as two words that never part.
        beside = rows[1:] == rows[:-1]
        pairs, times = np.unique(
            numbers[:-1][beside].astype(np.int64) * len(words) + numbers[1:][beside], return_counts=True
        )
        (left, right), uses = np.divmod(pairs, len(words)), np.bincount(numbers)
        doubtful = left[words[left] & words[right] & (uses[left] == times) & (uses[right] == times)]
    for number in doubtful[:1].tolist():
        row = found.first_row(number)
        raise InputError(
            f"{column.place(row)}: {quoted(found.names[number])} is never a set on its own, so a space in "
            f"{quoted(column.text(row))} may be part of a name. List the items with --items."
        )


def _merge_letter_case(found: _Mentions, rows: int) -> None:
    """Take ``A`` and ``a`` for one item where the rows are enough for that, and far too few for two."""
    merged = len({name.casefold() for name in found.names})
    if merged < len(found.names) and (1 << merged) - 1 <= rows <= 1 << merged:
        usual = np.argsort(np.bincount(found.numbers), kind="stable").tolist()
        spelling = {found.names[i].casefold(): found.names[i] for i in usual}
        found.rename([spelling[name.casefold()] for name in found.names])


def _natural(name: str) -> tuple[list[tuple[int, str]], str]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(p := part.lstrip("0")), p) if k % 2 else (0, part) for k, part in enumerate(parts)], name


def _ground(names: list[str], options: ReadOptions) -> Ground:
    if options.items is not None:
        return Ground.of(options.items, options.n)
    items = items_named(sorted(names, key=_natural))
    if options.n in (None, len(items)):
        return Ground(items)
    numbers = range(0 if 0 in items else 1, (options.n or 0) + (0 not in items))
    if all(isinstance(item, int) and item in numbers for item in items):
        return Ground(numbers)
    raise InputError(
        f"-n is {options.n}, but the sets name {counted(len(items), 'item')}. List them all with --items."
    )


def _rows_named(column: Column, options: ReadOptions, found: _Mentions) -> tuple[Ground, Rows]:
    ground = _ground(found.names, options)
    position = {str(label): i for i, label in enumerate(ground.labels)}
    ends = found.counts.cumsum()
    for number, name in enumerate(found.names):
        if name not in position:
            row = found.first_row(number)
            known = ground.show((1 << ground.n) - 1)
            raise InputError(f"{column.place(row)}: {quoted(name)} is not one of the items {known}")
    require_memory(len(column) * ground.n, f"{len(column):,} sets of {ground.n:,} different items")
    rows = np.zeros((len(column), ground.n), np.bool_)
    positions = np.array([position[name] for name in found.names], np.intp)
    for start in range(0, len(column), 8192):
        counts, block = found.counts[start : start + 8192], rows[start : start + 8192]
        numbers = found.numbers[ends[start] - counts[0] : ends[start + len(counts) - 1]]
        block.ravel()[np.repeat(np.arange(len(counts)) * ground.n, counts) + positions.take(numbers)] = True
        if np.count_nonzero(block) < len(numbers):
            row = start + int((block.sum(axis=1) < counts).argmax())
            raise InputError(f"{column.place(row)}: {quoted(column.text(row))} names an item twice")
    return ground, rows


def looks_like_bits(sample: list[str]) -> bool:
    """Whether these cells are bit strings, or lists of 0 and 1 that cannot be sets of the items 0 and 1."""
    bits = [text for text in sample if _BITS.fullmatch(text)]
    if 4 * len(bits) <= 3 * len(sample) - (len(sample) >= 4):
        return False
    return all(map(str.isdigit, bits)) or any(text.count("0") > 1 or text.count("1") > 1 for text in bits)


def _are_item_numbers(column: Column, options: ReadOptions) -> bool:
    """Whether cells such as 1, 10 and 11 are items, and no bit strings. Refuses where nothing tells."""
    sample = set(column.sample()) - {""}
    if options.items is not None:
        stated = {"", *map(str, options.items)}
        return sample <= stated and all(column.text(i) in stated for i in range(len(column)))
    if not 1 < column.width <= len(str(MAX_ITEMS)) or not all(
        re.fullmatch("0|[1-9][0-9]*", t) for t in sample
    ):
        return False
    labels = {column.text(i) for i in range(len(column))}
    if not all(re.fullmatch("0?|[1-9][0-9]*", label) for label in labels):
        return False
    if options.n is None:
        empty = "0" in labels or options.empty is not None
        if empty and not options.moebius and len(labels - {"0"}) + 1 >= 1 << column.width:
            return False
    elif max(int(label or 0) for label in labels) > options.n:
        return False
    if not all(map(_BITS.fullmatch, labels)):
        return options.n is not None
    row = int(column.lengths.argmax())
    bits = "give their number with -n" if options.n is None else "write their leading zeros"
    raise InputError(
        f"{column.place(row)}: {quoted(column.text(row))} may be one item or a string of bits. "
        f"List the items with --items; or, for bits, {bits}."
    )


def _bit_rows(column: Column, options: ReadOptions) -> Rows:
    if not all(text.isdigit() for text in column.sample()):
        texts = [column.text(i) for i in range(len(column))]
        column = Column.of([re.sub(r"\D", "", t) if _BITS.fullmatch(t) else t for t in texts], column.place)
    stated = options.n if options.items is None else len(options.items)
    n = column.width if stated is None else stated
    require_memory(len(column) * max(n, column.width), "the sets")
    rows = np.zeros((len(column), n), np.bool_)
    for span, matrix in column.blocks():
        lengths = column.lengths[span]
        bits = (matrix | 1) == ord("1")
        if np.count_nonzero(bits) < lengths.sum() or not lengths.all():
            row = span.start + int(((bits.sum(axis=1) < lengths) | (lengths == 0)).argmax())
            raise InputError(f"{column.place(row)}: {quoted(column.text(row))} is not a string of 0s and 1s")
        present = np.flatnonzero(np.bincount(lengths)).tolist()
        for length in present:
            alike = slice(None) if len(present) == 1 else lengths == length
            rows[span][alike, max(n - length, 0) :] = matrix[alike, : min(length, n)] == ord("1")
    if (column.lengths != n).any():
        # Spreadsheets drop leading zeros. They are put back only where n is beyond doubt.
        dropped = ((column.buffer[column.starts] == ord("1")) | (column.lengths == 1)).all()
        if column.width > n or not dropped or (stated is None and len(column) < (1 << n) - 1):
            usual = int(np.bincount(column.lengths).argmax()) if stated is None and not dropped else n
            row = int(
                (column.lengths > n).argmax() if column.width > n else (column.lengths != usual).argmax()
            )
            advice = " If leading zeros were lost, give the number of items with -n." if dropped else ""
            raise InputError(
                f"{column.place(row)}: {quoted(column.text(row))} has "
                f"{counted(int(column.lengths[row]), 'bit')}, not {usual}.{advice * (column.width <= n)}"
            )
    return rows if options.bit_order == "left" else rows[:, ::-1]


def read_masks(column: Column, options: ReadOptions) -> tuple[Ground, Rows]:
    """A column of bitmasks written as whole numbers, whose lowest bit is item 1."""
    numbers = read_numbers(column, "point")
    n = options.n if options.items is None else len(options.items)
    n = int(numbers.bounds[1] // numbers.denominator).bit_length() if n is None else n
    if numbers.denominator != 1 or numbers.bounds[0] < 0 or numbers.bounds[1] >> n:
        row = next(i for i, x in enumerate(numbers.tolist()) if x.denominator != 1 or not 0 <= x < 1 << n)
        raise InputError(f"{column.place(row)}: {quoted(column.text(row))} is not a bitmask of {n} items")
    require_memory(2 * len(column) * n, "the sets")
    return named(Ground.of(n), options), rows_of(numbers.cells, n)


def read_sets(column: Column, options: ReadOptions) -> tuple[Ground, Rows]:
    """The items, and one Boolean row a cell. Named items are put in natural order, whatever the rows' order.

    >>> ground, rows = read_sets(Column.of(["x10; x9", "∅"], str), ReadOptions())
    >>> ground.items, rows.tolist()
    (('x9', 'x10'), [[True, True], [False, False]])
    """
    if looks_like_bits(column.sample()) and not _are_item_numbers(column, options):
        rows = _bit_rows(column, options)
        return named(Ground.of(rows.shape[1]), options), rows
    return _rows_named(column, options, _named_items(column, options))


def read_lists(sets: list[list[str]], column: Column, options: ReadOptions) -> tuple[Ground, Rows]:
    """The same for sets that come as lists of names, in which no sign is special."""
    number: dict[str, int] = {}
    numbers = np.array([number.setdefault(name, len(number)) for names in sets for name in names], np.intp)
    return _rows_named(column, options, _Mentions(list(number), numbers, np.array(list(map(len, sets)))))


def stray_item(ground: Ground, rows: Rows, column: Column) -> str:
    """Point at an item that looks like a slip of the pen, for a table that turned out to have holes."""
    uses = rows.sum(axis=0)
    if len(rows) < 4 or not ground.n or uses.min() != 1 or uses.max() < 2:
        return ""
    item = int(np.flatnonzero(uses == 1)[-1])
    place = column.place(int(rows[:, item].argmax()))
    return f"{place}: {quoted(ground.labels[item])} is in no other set. Is it meant as an item? If so, "
