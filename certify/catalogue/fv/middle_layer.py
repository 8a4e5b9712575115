"""Section 6.1: any Boolean function hides in a monotone submodular one."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb

from certify.catalogue import (
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    at_most,
    belongs,
    equal,
    given,
    sqrt,
    supporting,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._decoding import Embedding, decoding, guessing
from certify.catalogue.fv._symbolic import Values, curvature, drop
from certify.core.setfunction import SetFunction
from certify.core.sets import members, set_sizes
from certify.engines import smt
from certify.families.fv_embeddings import (
    middle_layer,
    middle_layer_decode,
    middle_layer_places,
    middle_layer_width,
    truth_table,
)
from certify.families.fv_examples import hockey_stick


def _decoding_factor(k: int, t: int) -> int:
    return 16 * t * t << 2 * t - k


def _embedded(case: Case) -> Iterator[Step]:
    k, t = case.n, middle_layer_width(case.n)
    stick, built = Column.of(hockey_stick(2 * t).table()), middle_layer(case.f)
    values = stick + (Column.of(built.table()) - stick) * Fraction(case.pick(100, tightened=101), 100)
    f, places = SetFunction(values.table(), built.ground), middle_layer_places(k)
    yield equal("β maps into the middle layer", set_sizes(2 * t)[places], t, case.show)
    yield equal("f(β(y)) = 1 − (1 − h(y))/(2t)", values[places], 1 - (1 - case.values) / (2 * t), case.show)
    yield belongs("f is monotone and submodular, and f(∅) = 0", f, "polymatroid")
    yield supporting(at_most("f ≤ 1", values, 1, f.ground.show))
    embedding = Embedding(
        f, truth_table(case.f), places, 1 - Fraction(1, 4 * t), lambda g: middle_layer_decode(g, k)
    )
    factor = _decoding_factor(k, t)
    yield from decoding(embedding, factor, 2, "16t²·2^(2t−k)·‖f − g‖²")
    yield at_most("16t²·2^(2t−k) ≤ 128·t^(5/2)", factor, 128 * sqrt(t**5), f"t = {t}")


def _is_unit_polymatroid(f: Values, n: int, top: str) -> str:
    claims = [smt.all_of([smt.ge(f(x), 0), smt.le(f(x), top)]) for x in range(1 << n)]
    claims += [smt.ge(drop(f, x, i), 0) for x in range(1 << n) for i in members(x)]
    claims += [
        smt.le(curvature(f, x, i, j), 0) for x in range(1 << n) for i, j in combinations(members(x), 2)
    ]
    return smt.all_of(claims)


def _every_function(form: Form) -> Iterator[smt.Script]:
    script, claims = smt.Script("QF_LRA", "The middle-layer embedding, with the embedded bits unknown."), []
    for k in range(1, 5):
        low, high = (middle_layer(bits=[bit] * (1 << k)).values() for bit in (0, 1))
        f = list(map(smt.real, high))
        for y, x in enumerate(middle_layer_places(k).tolist()):
            dipped = high[x] + (low[x] - high[x]) * form.pick(1, tightened=2)
            f[x] = script.define(f"f_{k}_{y}", smt.ite(script.boolean(f"h_{k}_{y}"), high[x], dipped))
        claims.append(_is_unit_polymatroid(f.__getitem__, 2 * middle_layer_width(k), smt.real(1)))
    script.require(smt.negate(smt.all_of(claims)))
    yield script


def _every_width(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_LIRA", "2t·f on the four sets between S and S+i+j; any of them may be a dip.")
    t, size = (smt.to_real(script.integer(name)) for name in ("t", "size"))
    script.require(smt.ge(t, 1), smt.ge(size, 0))
    f = []
    for corner in range(4):
        w = smt.add([size, corner.bit_count()])
        dip = smt.ite(
            smt.all_of([smt.eq(w, t), script.boolean(f"dip_{corner}")]), form.pick(1, tightened=2), 0
        )
        f.append(script.define(f"f_{corner}", smt.subtract(smt.scale(2, smt.minimum([t, w])), dip)))
    script.require(smt.negate(_is_unit_polymatroid(f.__getitem__, 2, smt.scale(2, t))))
    yield script


def _hard_to_learn(case: Case) -> Iterator[Step]:
    k, t = case["k"], middle_layer_width(case["k"])
    yield supporting(at_most("the middle layer has room: 2^k ≤ C(2t,t)", 1 << k, comb(2 * t, t), f"t = {t}"))
    error = _decoding_factor(k, t) * sqrt(Fraction(1, t**5)) * Fraction(1, case.pick(512, tightened=64))
    yield at_most("the decoding error 16t²·2^(2t−k)·ε² ≤ 1/4", error, Fraction(1, 4), f"t = {t}")
    yield from guessing(min(k, 3))


ENTRIES = [
    Entry(
        "fv.lemma-6.2",
        "Given a Boolean h on k items, take the least t with C(2t,t) ≥ 2^k, and let β list sets of t out "
        "of 2t items in lexicographic order. Lower hs_2t by 1/(2t) at each β(y) with h(y) = 0. The result "
        "f is monotone and submodular into [0, 1], and any g decodes to an h′ with Pr[h′ ≠ h] ≤ "
        "128·t^(5/2)·‖f − g‖².",
        _embedded,
        lambda: [given([0, 0]), given(samples.XOR), given([0] * 16), given(samples.boolean(6))],
        premises=("boolean",),
        proofs=(
            Obligation(
                "bits",
                up_to(4, "k"),
                "The function that certify builds is monotone and submodular into [0, 1], whatever the "
                "2^k bits are.",
                _every_function,
                partial=True,
            ),
            Obligation(
                "widths",
                "all k",
                "For every t and any dips on the middle layer, f is monotone and submodular into [0, 1]. "
                "Each of these inequalities involves at most four sets.",
                _every_width,
                partial=True,
            ),
        ),
        derived="The constants 16 and 128 of the decoding.",
        most_items=16,
    ),
    Entry(
        "fv.thm-6.3",
        "At ε² = 1/(512·t^(5/2)), a hypothesis within ε of a middle-layer embedding decodes to an error "
        "of at most 1/4. But q labels of a uniformly random Boolean function leave an expected error of "
        "at least (1 − q/2^k)/2; this is counted out for at most 3 items.",
        _hard_to_learn,
        lambda: [given(k=k) for k in (8, 1, 2, 3, 100, 1000)],
        parameters={"k": whole(8, 1, 10_000)},
        core_of="Learning monotone submodular functions into [0, 1] needs 2^Ω(ε^(−4/5)) examples or value "
        "queries.",
        derived="The constant 512.",
    ),
]
