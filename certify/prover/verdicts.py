"""What the prover found, as a verdict."""

from contextlib import suppress
from dataclasses import replace

from certify.core.budget import time_limit
from certify.core.documents import Document, function_document
from certify.core.errors import TooLarge, Undecided
from certify.core.numbers import show_number
from certify.core.sets import Ground, size_order
from certify.core.statements import read_statement
from certify.core.text import counted
from certify.core.verdict import Verdict
from certify.prover.checking import show_at
from certify.prover.counterexamples import Counterexample
from certify.prover.explaining import region_namer, show_proof
from certify.prover.proving import Proved, is_known_inclusion, settle
from certify.verifier.choices import write_choice
from certify.verifier.farkas import Proof
from certify.verifier.theorems import Theorem

_MOST_PROOFS_SHOWN = 3
_MOST_ITEMS_SHOWN = 5
_SECONDS_FOR_A_REMARK = 3.0


def subject_of(theorem: Theorem) -> str:
    """The short name under which the verdict is shown."""
    return (
        "statement"
        if theorem.implies is None
        else f"{' and '.join(theorem.classes) or 'anything'} implies {theorem.implies}"
    )


def only_zero(theorem: Theorem) -> bool:
    """Whether the classes hold nothing but the zero function, which is in every class.

    Otherwise they hold |S ∩ {1}| or, if none of them fixes f(∅), the constants.
    """
    conditions = replace(theorem, n=0).axioms().conditions
    return "normalised" in conditions and (
        theorem.n == 0 or ("self-bounding" in theorem.classes and theorem.a < 1)
    )


def _proof_lines(proved: Proved) -> list[str]:
    if proved.goals is None:
        return ["this is one of the inclusions that the verifier knows, for every n"]
    if not proved.goals:
        return ["there is nothing to prove: it is true whatever f is"]
    axioms, pairs = proved.theorem.axioms(proved.regions), list(zip(proved.goals, proved.proofs, strict=True))
    sums = [(goal, proof) for goal, proof in pairs if isinstance(proof, Proof)]
    lines = []
    if proved.regions and axioms.n > 1:
        lines.append(f"proved on the {axioms.n} Venn regions of the sets, which covers every n")
    if len(pairs) > 1 or not sums:
        counts = {"by sums of axioms": len(sums), "by z3": len(pairs) - len(sums)}
        how = " and ".join(f"{count:,} {way}" for way, count in counts.items() if count)
        lines.append(f"{counted(len(pairs), 'case')}, up to symmetry: {how}")
    shown = (
        sums if len(pairs) <= _MOST_PROOFS_SHOWN else sorted(sums, key=lambda pair: len(pair[0].sets))[-1:]
    )
    for goal, proof in shown:
        name = region_namer(goal.choice, axioms.n) if proved.regions else Ground.of(axioms.n).show
        if len(pairs) > 1:
            lines.append("one case:")
        lines += show_proof(proof, goal, axioms, name)
    return lines


def _lacks_only_valuation(theorem: Theorem) -> bool:
    if theorem.implies in (None, "valuation", "monotone") or is_known_inclusion(
        replace(theorem, implies="valuation")
    ):
        return False
    repaired = replace(theorem, classes=(*theorem.classes, "valuation"))
    if is_known_inclusion(repaired):
        return True
    with suppress(Undecided, TooLarge), time_limit(_SECONDS_FOR_A_REMARK):
        return isinstance(settle(repaired), Proved)
    return False


def _refutation(found: Counterexample) -> tuple[list[str], Document]:
    theorem, function = found.theorem, found.function
    document = function_document(function)
    if function.n <= _MOST_ITEMS_SHOWN:
        values = [
            f"f({function.ground.show(s)}) = {show_number(function.at(s))}"
            for s in size_order(function.n).tolist()
        ]
        lines = [", ".join(values[k : k + 6]) for k in range(0, len(values), 6)]
    else:
        lines = [
            f"its {'table' if 'values' in document else 'term'} is in the certificate, and in the JSON output"
        ]
    details: Document = {"counterexample": document}
    if found.outside is not None:
        lines.append(found.outside.explanation)
        if _lacks_only_valuation(theorem):
            lines.append("it fails only for lack of valuation: with that class added, the inclusion holds")
            details["missing"] = "valuation"
    else:
        lines.append(
            show_at(read_statement(str(theorem.statement), function.ground).truth, function, found.choice)
        )
        details["choice"] = write_choice(found.choice)
    return lines, details


def verdict_of(result: Proved | Counterexample) -> Verdict:
    """The verdict, not yet rechecked."""
    theorem, certificate = result.theorem, result.certificate()
    details: Document = {"n": certificate.claim["n"], "classes": list(theorem.classes)}
    if isinstance(result, Counterexample):
        lines, own = _refutation(result)
        explanation = "\n".join([f"{theorem.in_words('fails')}:", *lines])
        return Verdict(subject_of(theorem), "fails", explanation, certificate, details=details | own)
    lines = [theorem.in_words("holds"), *_proof_lines(result)]
    if only_zero(theorem):
        lines.append("note: these classes have no member but the zero function, so this says little")
        details["only_zero"] = True
    return Verdict(subject_of(theorem), "holds", "\n".join(lines), certificate, details=details)
