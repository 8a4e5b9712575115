"""The exact test of f(A∪B) ≤ f(A) + f(B) over all pairs, in at most 3^n/2 vector lanes."""

from fractions import Fraction
from functools import cache, cached_property
from itertools import product

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import Exact
from certify.core.sets import members, subsets
from certify.core.values import Cells, Table
from certify.engines.digits import Digits
from certify.engines.subadditive_kernels import LANE_ITEMS, LEAF_ITEMS, LIMB_BITS, ROW, node_cells, search
from certify.engines.threads import run_chunks, thread_count
from certify.engines.vector import aligned_empty

Pair = tuple[int, int]

# One task walks a tree on this many items, whose three nodes should about fill L2.
TREE_ITEMS = 12
# With more limbs than this the tree is made smaller, so that a task stays short.
LIMBS_FOR_A_WHOLE_TREE = 8
_WEIGHT_SAMPLES = 64
_TASK = "the subadditive scan"


def worst_subadditive(table: Table, allowance: Exact, monotone: bool) -> Pair | None:
    """Bitmasks A, B with f(A) + f(B) < f(A∪B), or None if there are none.

    The pair is violated by more than ``allowance`` if any is; otherwise its violation is the largest.
    ``monotone`` promises that the table is exactly monotone, so that disjoint pairs suffice.
    """
    scan = _Scan(table, monotone)
    allowed = allowance * scan.denominator // 1
    worst, largest, done = None, 0, 0
    while done < scan.tasks and largest <= allowed:
        hits = scan.until_hit(done, largest)
        done += len(hits)
        if hits[-1] is not None:
            worst, largest = scan.largest_in(done - 1, hits[-1], allowed)
    return worst


@cache
def _lane_sets() -> tuple[Cells, Cells]:
    """The cases of the lowest items, in groups of one row, and the number of overlaps in each group."""
    # Swapping A and B if need be, the lowest of these items that is in the union is in A.
    cases = [(a, b) for a, b in product(range(ROW), repeat=2) if not a & b and ((a | b) & -(a | b)) & b == 0]
    cases.sort(key=lambda case: case[0].bit_count())
    cases[:0] = cases[:1] * (-len(cases) % ROW)
    sets = np.empty((len(cases) // ROW, 2 + ROW, ROW), np.int16)
    for index, (a, b) in enumerate(cases):
        overlaps = [b | overlap for overlap in subsets(a)][::-1]
        sets[index // ROW, :, index % ROW] = [a, a | b, *overlaps * (ROW // len(overlaps))]
    return sets, 1 << np.bitwise_count(sets[:, 0]).max(axis=1).astype(np.int64)


@cache
def _leaf_pairs(monotone: bool) -> Cells:
    """The offsets in a leaf of the rows of A, B and their union."""
    sets = range(1 << LEAF_ITEMS)
    pairs = [(a, b, a | b) for a in sets for b in sets if not (monotone and a & b)]
    return np.array([[ROW * (1 + row) for row in rows] for rows in pairs])


@cache
def _layout(items: int) -> tuple[Cells, Cells]:
    """The offset of each leaf in a node, and the size of a node of each height."""
    sizes = np.array([node_cells(k) for k in range(LEAF_ITEMS, items + 1)])
    leaves = np.zeros(1, np.int64)
    for half in sizes[:-1]:
        leaves = ROW + np.concatenate([leaves, leaves + half])
    return leaves, sizes


class _Scan:
    """One table, split into tasks: one for each case of the items above the tree."""

    def __init__(self, table: Table, monotone: bool) -> None:
        self.table, self.monotone = table, bool(monotone)
        digits = Digits(table)
        self.denominator = digits.denominator
        # A slack, x + y − z, must fit 16 bits.
        extra = max(digits.bit_length - (13 if table.bounds[0] < 0 else 14), 0)
        count, self.padding = 1 - -extra // LIMB_BITS, -extra % LIMB_BITS
        # Items that f ignores bring a small table up to one leaf.
        self.n = max(table.n, LANE_ITEMS + LEAF_ITEMS)
        self.tree = min(self.n - LANE_ITEMS, TREE_ITEMS)
        while self.tree > LEAF_ITEMS and count * 3**self.tree > LIMBS_FOR_A_WHOLE_TREE * 3**TREE_ITEMS:
            self.tree -= 1
        self.tasks = 3 ** (self.n - LANE_ITEMS - self.tree)
        self.threads = min(thread_count(), self.tasks)
        scratch = 5 * node_cells(self.tree) * count * self.threads
        require_memory(2 * (((count + 1) << self.n) + scratch), _TASK)
        self.limbs = aligned_empty(count << self.n, np.int16).reshape(count, -1)
        for plane, limb in enumerate(digits.limbs(self.padding, LIMB_BITS, count, np.int16)):
            self.limbs[-1 - plane].reshape(-1, len(table))[:] = limb
        self.weights = self._weights()
        self.work: dict[int, Cells] = {}

    def _weights(self) -> Cells:
        """A typical marginal value of each item of the tree, in top limbs. Any w ≥ 0 would be sound."""
        top = self.limbs[0]
        sets = np.arange(_WEIGHT_SAMPLES)[:, None] * 0x9E3779B1 >> 2 & len(top) - 1
        bits = ROW << np.arange(self.tree)
        weights = np.maximum((top[sets | bits] - top[sets & ~bits]).sum(axis=0) // _WEIGHT_SAMPLES, 0)
        # The bound on a slack takes w off twice, and must still fit 16 bits.
        room = (2**15 - 1 + 2 * min(int(top.min()), 0) - max(int(top.max()), 0)) // 2
        if weights.sum() > room:
            weights = weights * room // weights.sum()
        in_leaf = np.arange(1 << LEAF_ITEMS)[:, None] >> np.arange(LEAF_ITEMS) & 1
        return np.concatenate([in_leaf @ weights[:LEAF_ITEMS], weights[LEAF_ITEMS:]]).astype(np.int16)

    @cached_property
    def _largest_possible(self) -> int:
        low, high = map(Fraction, self.table.bounds)
        return (high - 2 * low) * self.denominator // self.table.denominator

    def until_hit(self, first: int, threshold: int) -> list[Pair | None]:
        """The outcome of each task from ``first`` on, up to one with a violation above the threshold."""
        limbs = self._in_limbs(threshold)
        return run_chunks(
            _TASK,
            self.tasks - first,
            lambda chunk, worker: self._search(first + chunk, limbs, worker),
            stop=lambda pair: pair is not None,
            threads=self.threads,
        )

    def largest_in(self, task: int, pair: Pair, allowed: int) -> tuple[Pair, int]:
        """Improve a pair until it is past ``allowed`` or the worst of its task; give its violation too."""
        largest, ceiling, leap = self._violation(pair), min(allowed, self._largest_possible), False
        while largest <= allowed:
            checkpoint(_TASK, task / self.tasks)
            # Every other step bisects, lest violations that rise in the order of the walk be taken singly.
            threshold = max((largest + ceiling) // 2, largest) if leap else largest
            if (better := self._search(task, self._in_limbs(threshold), 0)) is not None:
                pair, largest = better, self._violation(better)
            elif threshold == largest:
                break
            else:
                ceiling = threshold
            leap = not leap
        return pair, largest

    def _violation(self, pair: Pair) -> int:
        (a, b), value = pair, self.table.at
        return int((value(a | b) - value(a) - value(b)) * self.denominator)

    def _in_limbs(self, threshold: int) -> Cells:
        limbs, rest = [], threshold << self.padding
        for _ in range(len(self.limbs) - 1):
            limbs.append(rest & (1 << LIMB_BITS) - 1)
            rest >>= LIMB_BITS
        return np.array([rest, *reversed(limbs)], np.int16)

    def _top_sets(self, task: int) -> Pair:
        # Striding by the golden ratio spreads the tasks out, so that a bad region is met early.
        cases, a, b = task * (self.tasks * 618 // 3000 * 3 + 1) % self.tasks, 0, 0
        for item in range(LANE_ITEMS + self.tree, self.n):
            cases, case = divmod(cases, 3)
            a, b = a | (case == 1) << item, b | (case == 2) << item
        return a, b

    def _search(self, task: int, threshold: Cells, worker: int) -> Pair | None:
        (leaves, sizes), (lane_sets, patterns) = _layout(self.tree), _lane_sets()
        if worker not in self.work:
            self.work[worker] = aligned_empty(5 * sizes[-1] * len(self.limbs), np.int16)
            self.work[worker].fill(0)
        work, pairs = self.work[worker].reshape(len(self.limbs), -1), _leaf_pairs(self.monotone)
        stack, hit = np.empty((2 * len(sizes), 5), np.int64), np.empty(4, np.int64)
        top_a, top_b = self._top_sets(task)
        plan = lane_sets, patterns, leaves, sizes, self.weights, pairs
        group = search(self.limbs, top_a, top_b, self.monotone, threshold, *plan, work, stack, hit)
        if group < 0:
            return None
        lane = next(members(int(hit[3])))
        in_tree = np.searchsorted(leaves, hit[:2] % sizes[-1]) << LEAF_ITEMS | pairs[hit[2], ::2] // ROW - 1
        found = in_tree << LANE_ITEMS | lane_sets[group, :2, lane] | [top_a, top_a | top_b]
        a, union = (found & len(self.table) - 1).tolist()
        return a, union ^ a if self.monotone else self._cheapest_partner(a, union)

    def _cheapest_partner(self, a: int, union: int) -> int:
        """The B of least value for which A∪B is ``union``."""
        n = self.table.n
        axes = tuple(slice(None) if a >> item & 1 else union >> item & 1 for item in reversed(range(n)))
        choice = int(self.table.cells.reshape((2,) * n)[(*axes, ...)].argmin())
        return union ^ a | sum(1 << item for k, item in enumerate(members(a)) if choice >> k & 1)
