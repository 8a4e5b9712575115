"""Section 6.3: any Boolean function hides in a self-bounding one, on the words of a Hamming code."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from certify import fourier
from certify.catalogue import (
    Calculation,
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
    number,
    select,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._decoding import Embedding, decoding, guessing
from certify.catalogue.fv._symbolic import drop, positive_parts
from certify.core.setfunction import SetFunction
from certify.core.values import Cells
from certify.engines import smt
from certify.families.fv_embeddings import (
    hamming,
    hamming_checks,
    hamming_columns,
    hamming_decode,
    hamming_redundancy,
    truth_table,
)


def _words(r: int) -> Cells:
    k = (1 << r) - 1 - r
    return np.arange(1 << k) | hamming_checks(k, r) << k


def _embedding(case: Case) -> tuple[Embedding, int]:
    r = hamming_redundancy(case.n)
    words = _words(r)
    hidden = np.resize(truth_table(case.f), len(words))
    return Embedding(hamming(case.f), hidden, words, Fraction(1, 2), hamming_decode), r


def _embedded(case: Case) -> Iterator[Step]:
    embedding, _ = _embedding(case)
    built, words = embedding.function, embedding.places
    on_code = np.zeros(1 << built.n, np.bool_)
    on_code[words] = True
    values, sets = select(on_code, built.table(), case.pick(1, tightened=0)), np.arange(len(on_code))
    yield equal("f is 1 off the code", built.table(), values, built.ground.show)
    yield equal("f(y, c(y)) = h(y)", values[words], embedding.hidden)
    near = sum((on_code[sets ^ 1 << i] for i in range(built.n)), on_code.astype(np.int64))
    yield equal("each set is within one item of exactly one codeword", near, 1, built.ground.show)
    yield belongs("f is self-bounding", SetFunction(values.table(), built.ground), "self-bounding")


def _every_function(form: Form) -> Iterator[smt.Script]:
    script, claims = smt.Script("QF_LRA", "The Hamming embedding, with the embedded bits unknown."), []
    for r in 2, 3:
        off_code = hamming(r=r)
        f = [smt.real(form.pick(value, tightened=0)) for value in off_code.values()]
        for y, x in enumerate(_words(r).tolist()):
            f[x] = script.define(f"f_{r}_{y}", smt.ite(script.boolean(f"h_{r}_{y}"), 1, 0))
        for x, value in enumerate(f):
            claims.append(smt.le(positive_parts(drop(f.__getitem__, x, i) for i in range(off_code.n)), value))
    script.require(smt.negate(smt.all_of(claims)))
    yield script


def _distance(form: Form) -> Iterator[Step]:
    for r in range(2, 17):
        columns = set(hamming_columns(r)[form.pick(0, tightened=1) :]) & set(range(1, 1 << r))
        yield equal("the items have distinct non-zero syndromes", len(columns), (1 << r) - 1, f"r = {r}")


def _hard_to_learn(case: Case) -> Iterator[Step]:
    embedding, r = _embedding(case)
    yield from decoding(embedding, case.pick(4, tightened=3) << r, 2, "4·2^r·‖f − g‖²")
    yield from guessing(min(case.n, 3))


def _witness(r: int) -> Iterator[Step]:
    f = hamming(r=r)
    expected = Column.of(np.arange(1, f.n + 1) == 1 << r - 1) * Fraction(f.n, 4**r)
    text = "the embedding of h = 0 has all its non-constant weight, (2^r − 1)/4^r, on level 2^(r−1)"
    yield equal(text, fourier.levels(f).weights[1:], expected, lambda place: f"r = {r}, level {place + 1}")


def _degree(case: Case) -> Iterator[Step]:
    levels = fourier.levels(case.compact)
    scale = case["a"] * Fraction(fourier.mean(case.compact), case.pick(2, tightened=3))
    for d in range(case.n + 1):
        yield at_most("W^{>d} ≤ a·E f / (2(d+1))", levels.tail(d), scale / (d + 1), f"d = {d}")
    yield from _witness(case["r"])


ENTRIES = [
    Entry(
        "fv.lemma-6.11",
        "Let h be Boolean on at most 2^r − 1 − r items, and c the r check bits of the Hamming code. Put "
        "f(y, z) = h(y) if z = c(y), and 1 otherwise. Then f is self-bounding.",
        _embedded,
        lambda: [
            given([1, 1]),
            given([0, 1]),
            given(samples.XOR),
            given(samples.boolean(4)),
            given(samples.boolean(11)),
        ],
        premises=("boolean",),
        proofs=(
            Obligation(
                "bits",
                up_to(4, "k"),
                "f is self-bounding for r = 2 and r = 3, whatever the bits of h are.",
                _every_function,
            ),
            Calculation(
                "distance",
                "all r ≤ 16",
                "The code that certify builds has distance 3, so no set can drop to two codewords.",
                _distance,
                partial=True,
            ),
        ),
        derived="The choice of check bits; any Hamming code serves.",
        most_items=11,
    ),
    Entry(
        "fv.thm-6.12",
        "Any hypothesis g for the Hamming embedding f of h decodes to an h′ with Pr[h′ ≠ h] ≤ 4·2^r·‖f − "
        "g‖², which is 1/4 at ε² = 2^(−r−4). But q labels of a uniformly random h leave an expected error "
        "of at least (1 − q/2^k)/2; this is counted out for at most 3 items.",
        _hard_to_learn,
        lambda: [given([0, 1]), given(samples.boolean(4)), given(samples.boolean(11))],
        premises=("boolean",),
        core_of="Learning self-bounding functions into [0, 1] needs 2^Ω(1/ε²) examples or value queries.",
        derived="The factor 4·2^r and the value of ε.",
        most_items=11,
    ),
    Entry(
        "fv.thm-6.13",
        "An a-self-bounding f into [0, 1] has W^{>d} ≤ a·E f / (2(d+1)). The Hamming embedding of h = 0 "
        "nearly meets this: its non-constant weight, (2^r − 1)/4^r, is all on level 2^(r−1).",
        _degree,
        lambda: [
            given(hamming(r=3)),
            given([0, 1], r=2),
            given(samples.XOR, a=2),
            given(samples.unit_xos()[-1], r=4),
        ],
        premises=("self-bounding", "unit"),
        parameters={"a": number(1), "r": whole(3, 2, 4)},
        core_of="Some self-bounding function into [0, 1] has deg_ε = Ω(1/ε²).",
        derived="The witness h = 0 with its weight, and the constant of the upper bound.",
        by_size=True,
    ),
]
