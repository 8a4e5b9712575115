"""Goals as SMT-LIB obligations, for classes that are not convex and statements that are not linear."""

from collections.abc import Collection
from dataclasses import dataclass

from certify.core.documents import Document
from certify.core.statements.nodes import Node, Value
from certify.engines import smt
from certify.prover.encoding import Encoding
from certify.verifier.axioms import Axioms
from certify.verifier.goals import Goal
from certify.verifier.shapes import write_set


@dataclass(frozen=True)
class Unsatisfiable:
    """No function violates the goal and meets the axioms: all of them, or those among ``sets``."""

    sets: Collection[int] | None = None

    def document(self) -> Document:
        """The record of it in a certificate."""
        return {} if self.sets is None else {"sets": [write_set(mask) for mask in sorted(self.sets)]}


def _text(value: Value, encoding: Encoding) -> str:
    if not isinstance(value, Node):
        return (smt.TRUE if value else smt.FALSE) if isinstance(value, bool) else smt.real(value)
    if value.op == "f":
        return encoding.value(value.args[0])
    parts = [_text(arg, encoding) for arg in value.args]
    if value.op == "max":
        return smt.maximum(parts)
    return smt.apply(value.op, *parts, *[0] * (value.op in (">=", ">")))


def _is_homogeneous(value: Value) -> bool:
    """Whether multiplying f by a positive number leaves each comparison as it is."""
    if not isinstance(value, Node) or value.op == "f":
        return True
    if value.op in ("+", "max"):
        degrees = {arg.degree if isinstance(arg, Node) else 0 for arg in value.args if arg != 0}
        if len(degrees) > 1:
            return False
    return all(map(_is_homogeneous, value.args))


def obligation(
    axioms: Axioms, goal: Goal, sets: Collection[int] | None = None, whole: bool = False
) -> Encoding:
    """A script that every function in the classes satisfies, up to scale, if it violates the goal."""
    classes = ", ".join(axioms.classes) or "none"
    encoding = Encoding(
        axioms.n,
        f"A function on {axioms.n} items that violates one goal. Its classes: {classes}.",
        "f_X is the value of the set whose bitmask is X in hexadecimal.",
        whole=whole,
    )
    encoding.inside(axioms, None if sets is None else set(sets))
    script = encoding.script
    script.comment("the goal is false")
    if goal.alternatives is not None:
        script.require(
            *[(smt.le if strict else smt.lt)(encoding.form(x), 0) for x, strict in goal.alternatives]
        )
        return encoding
    script.require(smt.negate(_text(goal.formula, encoding)))
    if goal.formula.degree > 1:
        script.logic = "QF_NIRA" if whole else "QF_NRA"
        names = axioms.conditions.keys()
        is_cone = not {"at-most-size", "whole"} & names
        if not whole and is_cone and {"normalised", "monotone"} <= names and _is_homogeneous(goal.formula):
            script.comment("neither the classes nor the goal depend on scale")
            top = encoding.value((1 << axioms.n) - 1)
            script.require(smt.any_of([smt.eq(top, 0), smt.eq(top, 1)]))
    return encoding
