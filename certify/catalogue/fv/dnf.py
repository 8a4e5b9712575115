"""Section 6.2: a monotone DNF hides in an XOS function, and passes its tail on."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from certify import fourier
from certify.catalogue import (
    ALL_N,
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
    select,
    sqrt,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import spectrum
from certify.catalogue.fv._decoding import Embedding, decoding
from certify.core.setfunction import SetFunction
from certify.core.sets import subsets
from certify.engines import smt
from certify.families.fv_embeddings import dnf_decode, dnf_terms, dnf_to_xos, dnf_width, truth_table

_FORMULA = ("boolean", "monotone")
_WIDTH = {"t": whole(None, 1, 1_000_000)}
# The clauses show that f is XOS. Up to here the verifier is asked about the bare table too.
_MOST_RECHECKED = 10


def _embed(case: Case) -> tuple[SetFunction, int]:
    case.require(case.f.at(0) == 0, "no empty term", "h is 1 on the empty set, where an XOS function is 0")
    longest = dnf_width(dnf_terms(case.f))
    t = case["t"] or longest
    case.require(t >= longest, "terms of at most t items", f"t = {t}, and a term has {longest}")
    return dnf_to_xos(function=case.f, t=t), t


def _decoding(case: Case, f: SetFunction, t: int, factor: Fraction) -> Iterator[Step]:
    sets = np.arange(1 << case.n)
    embedding = Embedding(f, truth_table(case.f), sets, 1 - Fraction(1, 2 * t), lambda g: dnf_decode(g, t))
    return decoding(embedding, factor * t, 1, "2t·‖f − g‖₁")


def _embedded(case: Case) -> Iterator[Step]:
    f, t = _embed(case)
    special = np.arange(1 << case.n) == case.pick(0, tightened=-1)
    values = select(special, 0, 1 - (1 - case.values) / t)
    yield equal(
        "the largest clause is 1 − (1 − h(x))/t, and 0 on the empty set", f.table(), values, case.show
    )
    if case.n <= _MOST_RECHECKED:
        yield belongs("those values are XOS", SetFunction(values.table(), f.ground), "xos")
    expected = spectrum(case.table)[1:] / t - Fraction(t - 1, t << case.n)
    yield equal(
        "f̂(S) = ĥ(S)/t − (1 − 1/t)/2^n for S ≠ ∅",
        spectrum(f)[1:],
        expected,
        lambda place: case.show(place + 1),
    )
    yield from _decoding(case, f, t, Fraction(2))


def _every_formula(form: Form) -> Iterator[smt.Script]:
    n, claims = 4, []
    script = smt.Script("QF_LRA", "The DNF embedding, with one unknown bit for each possible term.")
    present = {term: script.boolean(f"term_{term:x}") for term in range(1, 1 << n)}
    for t in range(1, n + 1):
        terms = [term for term in present if term.bit_count() <= t]
        for x in range(1, 1 << n):
            clauses: list[str] = [smt.real(1 - Fraction(1, t))]
            for term in terms:
                share = Fraction((term & x).bit_count(), form.pick(term.bit_count(), tightened=t))
                clauses.append(smt.ite(present[term], share, 0))
            h = smt.any_of(present[term] for term in subsets(x) if term in terms)
            value = smt.ite(h, 1, 1 - Fraction(1, t))
            claims += [smt.le(clause, value) for clause in clauses]
            claims.append(smt.any_of(smt.eq(clause, value) for clause in clauses))
    script.require(smt.negate(smt.all_of(claims)))
    yield script


def _every_term(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_NRA", "A term of at most t items that misses one has hits/length ≤ 1 − 1/t.")
    hits, length, t = map(script.real, ("hits", "length", "t"))
    script.require(smt.ge(hits, 0), smt.le(smt.add([hits, 1]), length), smt.le(length, t))
    script.require(
        smt.gt(smt.multiply([hits, t]), smt.multiply([length, smt.subtract(t, form.pick(1, tightened=2))]))
    )
    yield script


def _tails(case: Case) -> Iterator[Step]:
    f, t = _embed(case)
    ours, theirs = fourier.levels(f), fourier.levels(case.table)
    spike = case.pick(Fraction((t - 1) ** 2, t * t << case.n), tightened=Fraction(0))
    for d in range(case.n + 1):
        bound = ours.tail(d) + spike + 2 * sqrt(ours.tail(d) * spike)
        text = "W^{>d}(h)/t² ≤ (√W^{>d}(f) + (1 − 1/t)·2^(−n/2))²"
        yield at_most(text, Fraction(theirs.tail(d), t * t), bound, f"t = {t}, d = {d}")


def _labels(case: Case) -> Iterator[Step]:
    f, t = _embed(case)
    labels = (1 - (1 - case.values) / case.pick(t, tightened=t + 1))[1:]
    text = "a label of h gives the label of f, off the empty set"
    yield equal(text, labels, Column.of(f.table())[1:], lambda place: case.show(place + 1))
    yield equal("a label of f gives the label of h", dnf_decode(f, t).table(), case.values, case.show)


def _hypotheses(case: Case) -> Iterator[Step]:
    return _decoding(case, *_embed(case), case.pick(Fraction(2), tightened=Fraction(19, 10)))


ENTRIES = [
    Entry(
        "fv.lemma-6.4",
        "Let h be a monotone DNF whose s terms have 1 to t items. Put f = 1 − (1 − h)/t, but f(∅) = 0. "
        "Then f is XOS with s + n clauses: the mean of each term's items, and 1 − 1/t on each single "
        "item. Any g decodes to an h′ with Pr[h′ ≠ h] ≤ 2t·‖f − g‖₁.",
        _embedded,
        lambda: [*samples.each(samples.formulas()), given([0, 1], t=2), given([0, 0, 0, 0])],
        premises=_FORMULA,
        parameters=_WIDTH,
        proofs=(
            Obligation(
                "terms",
                up_to(4),
                "The largest clause is 1 − (1 − h)/t off the empty set, whichever terms h has, for each t "
                "≤ 4.",
                _every_formula,
                partial=True,
            ),
            Obligation(
                "false-terms",
                ALL_N,
                "The clause of a term that is false is at most 1 − 1/t, which a single item reaches.",
                _every_term,
                partial=True,
            ),
        ),
        derived="The weight 1/|T| in the clause of a short term, and the formula for the coefficients.",
    ),
    Entry(
        "fv.thm-6.8",
        "If f is the XOS embedding of a monotone DNF h with terms of at most t items, then for every d, "
        "√W^{>d}(f) ≥ √W^{>d}(h)/t − (1 − 1/t)·2^(−n/2).",
        _tails,
        lambda: [*samples.each(samples.formulas()), given([0, 0, 0, 1])],
        premises=_FORMULA,
        parameters=_WIDTH,
        core_of="Some XOS function into [0, 1] has deg_ε = Ω(1/ε).",
        derived="The finite form.",
    ),
    Entry(
        "fv.thm-6.9",
        "Only the theorem's use is checked: a monotone DNF and its XOS embedding determine each other's "
        "labels, set by set, so examples or queries of one serve for the other.",
        _labels,
        lambda: samples.each(samples.formulas()),
        premises=_FORMULA,
        parameters=_WIDTH,
        core_of="With q examples or queries, a learner of monotone DNF with terms of O(log(qn)) items has "
        "an error of at least 1/2 − O(log(qn)/√n). The paper cites this from Blum, Burch and Langford.",
    ),
    Entry(
        "fv.thm-6.10",
        "Any hypothesis g for the XOS embedding f of a monotone DNF h decodes to an h′ with Pr[h′ ≠ h] ≤ "
        "2t·‖f − g‖₁.",
        _hypotheses,
        lambda: samples.each(samples.formulas()),
        premises=_FORMULA,
        parameters=_WIDTH,
        core_of="Learning XOS functions into [0, 1] to an error of ε needs 2^Ω(1/ε) examples or value "
        "queries.",
        derived="The factor 2t.",
    ),
]
