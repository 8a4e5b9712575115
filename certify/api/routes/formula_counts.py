"""Every function of a formula is in a class: for all n, or for all values of its parameters."""

from typing import Any

from certify.classes.beyond.formula import Formula, scope_of
from certify.classes.beyond.obligations import Subject, obligations_for
from certify.core.documents import Document
from certify.core.numbers import show_number
from certify.core.setfunction import SetFunction
from certify.core.terms.formulas import Template
from certify.core.text import quoted
from certify.engines import smt
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.shapes import INTEGER, NUMBER, OBJECT, TEXT, Shape, list_of, one_of, record, require

BASIS = "solver"
_SIZE = Shape(
    {"oneOf": [INTEGER.schema, {"const": "all"}]},
    lambda data, n: data if data == "all" else INTEGER.read(data, n),
)
_VALUES = Shape(
    {"type": "object", "additionalProperties": NUMBER.schema},
    lambda data, n: {name: NUMBER.read(value, n) for name, value in OBJECT.read(data, n).items()},
)
CLAIM = record(
    {
        "kind": one_of(["formula"]),
        "class": one_of(DEFINITIONS),
        "status": one_of(["holds"]),
        "formula": TEXT,
        "n": _SIZE,
        "assume": list_of(TEXT),
    },
    {"a": NUMBER},
)
EVIDENCE = record(
    {
        "rule": one_of(["formula-counts"]),
        "class": one_of(DEFINITIONS),
        "example": record({"n": INTEGER, "parameters": _VALUES}),
    }
)


def _read(function: SetFunction | None, claim: Document) -> tuple[dict[str, Any], Template]:
    require(function is None, "a claim about a formula holds no function")
    fields = CLAIM.read(claim, 0)
    require(
        ("a" in fields) == (fields["class"] == "self-bounding"), '"a" goes with self-bounding, and only there'
    )
    require(fields.get("a", 1) >= 0, '"a" must not be negative')
    return fields, Formula(fields["formula"], fields["n"], fields["assume"]).template


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The scripts that must be unsatisfiable, rebuilt from the claim."""
    (fields, template), given = _read(function, claim), EVIDENCE.read(evidence, 0)
    require(template.degree == 1, "the solver does not take roots")
    example = given["example"]
    require(template.admits(example["n"], example["parameters"]), "the example does not meet the assumptions")
    return obligations_for(Subject.of(template), fields["class"], given["class"], fields.get("a", 1))


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the assumptions can be met and every obligation is unsatisfiable."""
    for script in obligations(function, claim, evidence):
        smt.confirm_unsat(script)
    fields, template = _read(function, claim)
    factor = f" (scale-free, a = {show_number(fields['a'])})" if "a" in fields else ""
    return f"the formula {quoted(template.text, 2000)} is {fields['class']}{factor} {scope_of(template)}"
