"""Claims about one function: what is accepted, and the words for it, which are all that a user reads."""

from fractions import Fraction

import pytest

from certify import Rejected, SetFunction
from certify.core.verdict import Certificate
from certify.verifier.claims.membership import write_claim
from certify.verifier.envelope import accept, open_certificate, rejecting_bad_data
from certify.verifier.membership import Question

F = SetFunction.from_table([0, 3, 3, 8])
RESCAN = {"rule": "rescan"}
PAIR = {"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}
SUBADDITIVE = "f(A | B) <= f(A) + f(B)"


@pytest.mark.parametrize(
    ("question", "status", "evidence", "words"),
    [
        (Question(F, "monotone"), "holds", RESCAN, "is monotone"),
        (Question(F, "self-bounding", 0, 2), "holds", RESCAN, "is self-bounding (scale-free, a = 2)"),
        (Question(F, "submodular"), "fails", PAIR, "is not submodular"),
        (
            Question(F, "submodular", Fraction(1, 3)),
            "fails",
            PAIR,
            "is not submodular, nor is any within 1/3 of it",
        ),
        (
            Question(F, "submodular", 1),
            "nearly",
            RESCAN,
            "is not exactly submodular, but nearly so at the tolerance 1",
        ),
    ],
)
def test_membership(question, status, evidence, words):
    assert (
        accept(Certificate(write_claim(question, status), F, evidence)) == f"the function on 2 items {words}"
    )


def test_a_factor_of_zero():
    zero = SetFunction.from_table([0, 0])
    assert "a = 0" in accept(
        Certificate(write_claim(Question(zero, "self-bounding", 0, 0), "holds"), zero, RESCAN)
    )


def statement(text, status, choice=None, tolerance=0, f=F):
    claim = {"kind": "statement", "statement": text, "status": status, "tolerance": tolerance}
    return accept(Certificate(claim, f, RESCAN if choice is None else {"rule": "choice", "choice": choice}))


SPLIT = {"A": [1], "B": [2]}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (("(f(A)\n >=  0)", "holds"), 'satisfies "(f(A) >= 0)"'),
        ((SUBADDITIVE, "fails", SPLIT), f'violates "{SUBADDITIVE}"'),
        ((SUBADDITIVE, "fails", SPLIT, "1/3"), f'violates "{SUBADDITIVE}", as does any within 1/3 of it'),
        (
            (SUBADDITIVE, "nearly", None, "2/3"),
            f'does not satisfy "{SUBADDITIVE}" exactly, but nearly at the tolerance 2/3',
        ),
    ],
)
def test_a_statement(case, words):
    assert statement(*case) == f"the function on 2 items {words}"


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ((SUBADDITIVE, "holds"), "is violated"),
        ((SUBADDITIVE, "nearly", None, "13/20"), "is violated"),
        ((SUBADDITIVE, "holds", None, 1), 'shows "nearly"'),
        (("f(A) >= 0", "nearly", None, 1), 'shows "holds"'),
        ((SUBADDITIVE, "holds", SPLIT), 'shows "fails"'),
        ((SUBADDITIVE, "fails", SPLIT, "2/3"), "not violated"),
        ((SUBADDITIVE, "fails", {"A": [1], "B": [1]}), "not violated"),
        ((SUBADDITIVE, "fails", {"A": [1]}), "each variable"),
        ((SUBADDITIVE, "fails", SPLIT | {"C": []}), "each variable"),
        ((SUBADDITIVE, "fails", {"A": [1], "B": [3]}), "leaves the items"),
        (("f(A) >= 0", "fails", {"A": []}, -1), "negative"),
        (("f(A) >=", "holds"), "the statement"),
        (("f(A) >= 0", "holds", None, 0, None), "no function"),
    ],
)
def test_a_statement_is_rejected(case, complaint):
    with pytest.raises(Rejected, match=complaint):
        statement(*case)


def test_a_version_of_any_length_is_shown_short():
    with pytest.raises(Rejected, match="format version 1000000000,"):
        open_certificate({"format": "certify-certificate", "version": 10**5000})


def test_the_verifier_does_not_vouch_for_another_basis():
    with pytest.raises(Rejected, match="more than the verifier"):
        accept(Certificate(write_claim(Question(F, "monotone"), "holds"), F, RESCAN, "solver"))


def test_running_out_of_stack_is_a_rejection():
    with pytest.raises(Rejected, match="nested too deeply"), rejecting_bad_data():
        raise RecursionError
