"""A table as the digits of one number, which is how Lean's kernel scans it quickly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from certify.core.errors import TooLarge
from certify.core.limits import show_bytes
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.exporters.lean.syntax import BY_KERNEL, listed, long_natural, natural, rational

# Up to here the values are listed, so that the theorem can be read.
MAX_LISTED_ITEMS = 8
MAX_PACKED_BYTES = 1 << 22


def listed_definition(function: SetFunction) -> str:
    """Define ``f`` by its values."""
    return f"def f : Nat → Rat := ofList\n  {listed(map(rational, function.values()))}"


def _joined(digits: list[int], width: int) -> int:
    while len(digits) > 1:
        digits = [low | high << width for low, high in zip(digits[::2], digits[1::2], strict=True)]
        width *= 2
    return digits[0]


@dataclass(frozen=True)
class Packed:
    """The value at S is (digit S − offset) / scale. Digits are below 2^bits, and guard + 1 bits wide."""

    function: SetFunction
    bits: int
    guard: int
    digits: int
    offset: int
    scale: int
    clauses: list[tuple[int, list[int]]]

    @staticmethod
    def of(function: SetFunction, clauses: Sequence[Sequence[Exact]] = ()) -> "Packed":
        """Pack a table, with digits wide enough to compare these clauses with it."""
        table = function.table().integral()
        offset = max(0, -table.bounds[0])
        bits = (table.bounds[1] + offset).bit_length()
        whole = []
        for clause in clauses:
            weights = [Fraction(weight) * table.denominator for weight in clause]
            divisor = math.lcm(*(weight.denominator for weight in weights))
            whole.append((divisor, [int(weight * divisor) for weight in weights]))
        largest = max((max(divisor << bits, sum(weights)) for divisor, weights in whole), default=0)
        guard = max(bits + 1, largest.bit_length())
        if (size := (guard + 1 << table.n) // 8) > MAX_PACKED_BYTES:
            raise TooLarge(
                f"for Lean the table would take {show_bytes(size)}, at {guard + 1:,} bits a value, "
                f"and the limit is {show_bytes(MAX_PACKED_BYTES)}"
            )
        digits = _joined([cell + offset for cell in table.cells.tolist()], guard + 1)
        return Packed(function, bits, guard, digits, offset, table.denominator, whole)

    @property
    def size(self) -> int:
        """The bytes of one vector."""
        return (self.guard + 1 << self.function.n) // 8

    def definitions(self) -> list[str]:
        """Define ``f`` and ``table``, and prove ``packed``: that the one is the table of the other."""
        n, ending = self.function.n, f"{natural(self.offset)} {natural(self.scale)}"
        digits = f"def digits : Nat :=\n  {long_natural(self.digits)}"
        table = f"def table : Table := .mk {self.bits} {self.guard} digits {ending}"
        packed = f"theorem packed : table.Of {n} f :="
        if n <= MAX_LISTED_ITEMS:
            proof = f"table.of_values {n} f {BY_KERNEL} {BY_KERNEL}"
            return [listed_definition(self.function), digits, table, f"{packed} {proof}"]
        function = f"def f : Nat → Rat := ofDigits {self.guard + 1} digits {ending}"
        return [digits, function, table, f"{packed} .mk {BY_KERNEL} fun _ _ => rfl"]
