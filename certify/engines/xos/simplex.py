"""A fraction-free dual simplex that finds a clause for one set, or a cover that rules every clause out.

For a set S it solves w(S) = f(S), w(T) ≤ f(T) for all T ⊂ S. No sign constraint is needed, since f is
monotone. This source runs as it stands on Python integers, and ``compiled`` turns it into int64 code, so it
keeps to what numba accepts and bounds every product when ``job.capacity`` is set.
"""

from certify.core.values import Cells
from certify.engines.xos.passes import divided, divisor, mark, most_violated
from certify.engines.xos.workspace import (
    CURSOR,
    DETERMINANT,
    FOUND,
    LARGEST_DUAL,
    LARGEST_ENTRY,
    OVERFLOW,
    PAUSED,
    PIVOTS,
    REFUTED,
    RESUME,
    ROOM,
    SHIFT,
    SIZE,
    SOLVED,
    STALLS,
    WORK,
    Basis,
    Job,
)


def choose(basis: Basis, target: int) -> None:
    """Turn to the set ``target``."""
    size = 0
    for item in range(len(basis.items)):
        basis.whole[item] = 0
        basis.part[item] = 0
        if target >> item & 1:
            basis.items[size] = item
            size += 1
    basis.sets[0] = target
    basis.state[SIZE] = size
    basis.state[DETERMINANT] = 1
    basis.state[SHIFT] = 0


def marginals_fit(job: Job, basis: Basis) -> bool:
    """Try the top marginals. Every clause of the set is at least these, so they often are the clause."""
    target = basis.sets[0]
    value = int(job.lower[target])
    left, room = value, job.capacity
    for i in range(basis.state[SIZE]):
        item = basis.items[i]
        basis.whole[item] = value - int(job.upper[target ^ 1 << item])
        room -= abs(basis.whole[item])
        if job.capacity and room < 0:
            return False
        left -= basis.whole[item]
    return left <= job.allowance and most_violated(job, basis, target, False)[0] < 0


def start_chain(job: Job, basis: Basis) -> None:
    """Take a chain as the basis. It descends through pending sets if it can, dropping the cheapest items.

    Any positive duals make it dual feasible. Heavy ones at the top keep the large sets tight, which saves
    pivots and clauses, and a little noise keeps ties rare.
    """
    size, shift, target = basis.state[SIZE], basis.state[SHIFT], basis.sets[0]
    link = target
    seed = link % 2147483646 + 1
    for i in range(size):
        for r in range(size):
            basis.inverse[i, r] = 0
    for r in range(size):
        basis.sets[r] = link
        basis.values[r] = int(job.upper[link]) + shift if r else int(job.lower[link]) - shift
        seed = seed * 48271 % 2147483647
        basis.inverse[size, r] = ((LARGEST_DUAL - 7) >> r) + seed % 7 + 1
        best, best_score, best_pending = -1, 0, False
        for i in range(size):
            if link >> basis.items[i] & 1:
                child = link ^ 1 << basis.items[i]
                score = int(job.upper[child]) + int(job.upper[target ^ 1 << basis.items[i]])
                pending = job.pending[child] != 0
                if best < 0 or (score > best_score if pending == best_pending else pending):
                    best, best_score, best_pending = i, score, pending
        basis.inverse[best, r] = 1
        if r + 1 < size:
            basis.inverse[best, r + 1] = -1
        link ^= 1 << basis.items[best]
    basis.state[DETERMINANT] = 1
    basis.state[STALLS] = 0


def find_weights(basis: Basis, top: int, capacity: int) -> bool:
    """Solve the basis for the weights. False if they might overflow."""
    size, determinant, room = basis.state[SIZE], basis.state[DETERMINANT], capacity
    if capacity and determinant > capacity // 2:
        return False
    # Each value is split in two digits of this base, so that neither sum of products overflows.
    stretch = 1 << 16 if top // determinant >> 48 else 1
    base = determinant * stretch
    widest, largest = ROOM // max(top // base + 1, base), capacity // stretch
    for r in range(size):
        basis.scratch[0, r] = basis.values[r] // base
        basis.scratch[1, r] = basis.values[r] - basis.scratch[0, r] * base
    for i in range(size):
        high = low = width = 0
        for r in range(size):
            entry = basis.inverse[i, r]
            high += entry * basis.scratch[0, r]
            low += entry * basis.scratch[1, r]
            width += abs(entry)
        if capacity and (width >= widest or abs(high) > largest):
            return False
        carry = low // determinant if low else 0
        basis.whole[basis.items[i]] = high * stretch + carry
        basis.part[basis.items[i]] = low - carry * determinant
        room -= abs(high * stretch + carry) + 1
        if capacity and room < 0:
            return False
    return True


def express(basis: Basis, entering: int, bounded: bool) -> bool:
    """Write a set in terms of the basis. False if a pivot on it might overflow."""
    size = basis.state[SIZE]
    entry = along = 1
    for r in range(size):
        basis.column[r] = 0
    for i in range(size):
        if entering >> basis.items[i] & 1:
            for r in range(size):
                basis.column[r] += basis.inverse[i, r]
    if not bounded:
        return True
    for i in range(size + 1):
        along = max(along, abs(basis.column[min(i, size - 1)]))
        for r in range(size):
            entry = max(entry, abs(basis.inverse[i, r]))
    # The entries that this pivot makes are at most 2 * entry * along / determinant.
    return bool(entry < ROOM // along and 2 * entry * along // basis.state[DETERMINANT] <= LARGEST_ENTRY)


def leaving_row(basis: Basis, pinned: int) -> int:
    """The ratio test on the rows from ``pinned`` on; ties go to the least set. -1 if none can leave."""
    size, best = basis.state[SIZE], -1
    for r in range(pinned, size):
        if basis.column[r] > 0:
            if best < 0:
                best = r
            ahead = basis.inverse[size, best] * basis.column[r] - basis.inverse[size, r] * basis.column[best]
            if ahead > 0 or (ahead == 0 and basis.sets[r] < basis.sets[best]):
                best = r
    return best


def pivot(basis: Basis, leaving: int, entering: int, value: int) -> None:
    """Exchange one constraint. Every division is exact, as in Bareiss's elimination."""
    size, old, new = basis.state[SIZE], basis.state[DETERMINANT], basis.column[leaving]
    basis.state[STALLS] = 0 if basis.inverse[size, leaving] else basis.state[STALLS] + 1
    by = divisor(old)
    for i in range(size + 1):
        kept = basis.inverse[i, leaving]
        if kept or old != new:
            for r in range(size):
                basis.inverse[i, r] = divided(basis.inverse[i, r] * new - kept * basis.column[r], by)
            basis.inverse[i, leaving] = kept
    basis.sets[leaving] = entering
    basis.values[leaving] = value
    basis.state[DETERMINANT] = new
    basis.state[PIVOTS] += 1


def optimise(job: Job, basis: Basis, target: int, pinned: int) -> int:
    """Pivot until the weights fit under every subset of ``target``. The first ``pinned`` rows stay.

    On ``REFUTED``, ``scratch[0, 0]`` is a violated set, and ``column`` has no positive entry but the first.
    """
    while find_weights(basis, job.top, job.capacity):
        entering = most_violated(job, basis, target, basis.state[STALLS] >= job.patience)[0]
        if entering < 0:
            return SOLVED
        if not express(basis, entering, job.capacity > 0):
            break
        leaving = leaving_row(basis, pinned)
        if leaving >= 0:
            pivot(basis, leaving, entering, int(job.upper[entering]) + basis.state[SHIFT])
        elif basis.state[SHIFT] < job.allowance:
            # Clauses that aim at f itself serve many sets. Only now spend the whole allowance on this one.
            basis.state[SHIFT] = job.allowance
            start_chain(job, basis)
        else:
            basis.scratch[0, 0] = entering
            return REFUTED
        if basis.state[WORK] > job.quantum:
            return PAUSED
    return OVERFLOW


def record(basis: Basis, found: Cells) -> None:
    """Write the weights into the next row of ``found``: the wholes, the parts and the determinant."""
    n, row = len(basis.items), basis.state[FOUND]
    for item in range(n):
        found[row, item] = basis.whole[item]
        found[row, n + item] = basis.part[item]
    found[row, 2 * n] = basis.state[DETERMINANT]


def raise_to_zero(basis: Basis, item: int) -> None:
    """A negative weight can be dropped: what is left of a set is a subset, and worth no more."""
    if basis.whole[item] < 0:
        basis.whole[item] = 0
        basis.part[item] = 0


def lift(job: Job, basis: Basis, span: int) -> int:
    """Give each item outside ``span`` in turn the greatest weight that fits. Returns the new span."""
    for item in range(len(basis.items)):
        if not span >> item & 1:
            span |= 1 << item
            basis.whole[item] = job.top
            violated, whole, part = most_violated(job, basis, span, False)
            if violated >= 0:
                basis.whole[item] -= whole + (1 if part else 0)
                basis.part[item] = basis.state[DETERMINANT] - part if part else 0
                raise_to_zero(basis, item)
    return span


def keep(job: Job, basis: Basis, found: Cells) -> None:
    """Save the clause and strike off the sets that it serves. If they are many, lift it to serve more."""
    target, size, n = basis.sets[0], basis.state[SIZE], len(basis.items)
    for item in range(n):
        raise_to_zero(basis, item)
    record(basis, found)
    # A lift costs a few passes over the whole table, however small the set.
    worthwhile = mark(job, basis, target) > size + (1 << n >> 14)
    if worthwhile and size < n and mark(job, basis, lift(job, basis, target)):
        record(basis, found)
    basis.state[FOUND] += 1


def sweep(job: Job, basis: Basis, sets: Cells, found: Cells) -> int:
    """Solve the pending ones of ``sets``, from the cursor on. With no rows in ``found``, keep nothing."""
    state = basis.state
    state[WORK] = 0
    state[FOUND] = 0
    while state[CURSOR] < len(sets):
        target = int(sets[state[CURSOR]])
        if job.pending[target]:
            if state[WORK] > job.quantum or 0 < len(found) == state[FOUND]:
                return PAUSED
            solved = False
            if not state[RESUME]:
                choose(basis, target)
                solved = marginals_fit(job, basis)
                if not solved:
                    start_chain(job, basis)
            if not solved:
                outcome = optimise(job, basis, target, 1)
                state[RESUME] = 1 if outcome == PAUSED else 0
                if outcome != SOLVED:
                    return outcome
            if len(found):
                keep(job, basis, found)
        state[CURSOR] += 1
    return SOLVED
