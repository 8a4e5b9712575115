"""Random true polymatroid inequalities against psitip, and ``check --statement`` against plain NumPy.

psitip runs in a process of its own, since its solver and ours each bring a HiGHS. ``make bench`` installs it.
"""

import json
import math
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

import certify
from benchmarks.timing import Row, best_of
from certify.core.sets import Ground
from certify.prover.rows import Rows
from certify.verifier.axioms import Axioms
from certify.verifier.inequalities import Inequality

Terms = dict[int, int]

_PSITIP = """
import json, sys, time
import psitip
psitip.PsiOpts.setting(solver="ortools.GLOP")
n, inequalities = json.load(sys.stdin)
x = psitip.rv(*[f"X{i}" for i in range(n)])
seconds = 0
for terms in inequalities:
    sets = [[x[i] for i in range(n) if mask >> i & 1] for mask, _ in terms]
    total = sum(w * psitip.H(sum(s[1:], s[0])) for s, (_, w) in zip(sets, terms))
    start = time.perf_counter()
    if not bool(total >= 0):
        raise SystemExit("psitip did not prove an inequality")
    seconds += time.perf_counter() - start
print(seconds)
"""


def summed(n: int, rng: random.Random) -> Terms:
    """A positive combination of submodularity at random pairs of sets, until it has 6n terms."""
    terms: Counter[int] = Counter()
    while sum(1 for mask, c in terms.items() if mask and c) < 6 * n:
        a, b, weight = rng.getrandbits(n), rng.getrandbits(n), rng.randint(1, 9)
        for mask, sign in ((a, 1), (b, 1), (a | b, -1), (a & b, -1)):
            terms[mask] += sign * weight
    return {mask: c for mask, c in terms.items() if mask and c}


def covering(n: int, rng: random.Random) -> Terms:
    """Shearer's inequality for 6n random weighted sets."""
    terms = {mask: rng.randint(1, 9) for mask in rng.sample(range(1, (1 << n) - 1), 6 * n)}
    return terms | {
        (1 << n) - 1: -min(sum(c for mask, c in terms.items() if mask >> i & 1) for i in range(n))
    }


def barely_true(n: int, rng: random.Random) -> Terms:
    """Random signed weights on 6n random sets, and the least whole weight on f(N) that makes it true.

    No reduction is made for these: their proofs pass through many sets that they do not name.
    """
    full = (1 << n) - 1
    terms = {mask: rng.choice([-1, 1]) * rng.randint(1, 9) for mask in rng.sample(range(1, full), 6 * n)}
    rows = Rows.full(Axioms(n, ("polymatroid",)))
    rows.add(Inequality({full: -1}, 1))
    return terms | {full: math.ceil(-Fraction(rows.minimise(terms).value))}


FAMILIES = {"sums of submodularity": summed, "covers": covering, "barely true": barely_true}


def text_of(terms: Terms, n: int) -> str:
    """The statement that the sum is not negative."""
    return " + ".join(f"{c} * f({Ground.of(n).show(mask)})" for mask, c in terms.items()) + " >= 0"


def _prove_all(texts: list[str], n: int) -> None:
    for text in texts:
        verdict = certify.prove(text, ["polymatroid"], n, timeout=math.inf)
        if verdict.status != "holds" or not verdict.verified or verdict.certificate is None:
            raise RuntimeError(f"a true inequality was not proved: {verdict}")


def _psitip_seconds(inequalities: list[Terms], n: int) -> float:
    command = [sys.executable, "-c", _PSITIP]
    data = json.dumps([n, [list(terms.items()) for terms in inequalities]])
    return float(
        subprocess.run(command, input=data, stdout=subprocess.PIPE, text=True, check=True).stdout.split()[-1]
    )


def _numpy_subadditive(values: np.ndarray) -> bool:
    sets = np.arange(len(values))
    return all((values[a | sets] <= values[a] + values).all() for a in sets)


def rows(sizes: tuple[int, ...] = (10, 11), count: int = 3, checked: int = 12) -> Iterator[Row]:
    """The mean time for each family. Ours includes reading the text, the certificate and its verification."""
    _prove_all([text_of(summed(7, random.Random(0)), 7)], 7)
    for n in sizes:
        for name, family in FAMILIES.items():
            inequalities = [family(n, random.Random(seed)) for seed in range(count if n < 11 else 1)]
            ours = best_of(
                partial(_prove_all, [text_of(terms, n) for terms in inequalities], n), runs=3, warm=False
            )
            peer = _psitip_seconds(inequalities, n)
            yield Row(
                f"prove, {name}, n={n}", ours / len(inequalities), "psitip", peer / len(inequalities), 2
            )
    values = np.minimum(np.bitwise_count(np.arange(1 << checked)), 5).astype(np.int64)
    function = certify.SetFunction.from_table(values)
    ours = best_of(lambda: bool(certify.check(function, statement="f(A | B) <= f(A) + f(B)")))
    yield Row(
        f"check --statement, two sets, n={checked}",
        ours,
        "NumPy",
        best_of(lambda: _numpy_subadditive(values)),
        2,
    )
