"""A statement on one function: its status, and the violating or the tightest choice of sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certify.core.numbers import Exact, show_apart, simplest
from certify.core.setfunction import SetFunction
from certify.core.statements import Choice, Statement, nodes
from certify.core.statements.evaluation import Choices, Numbers, aligned, all_choices, combined, constant
from certify.core.statements.nodes import Node, Value
from certify.core.values import Cells
from certify.core.verdict import Status
from certify.prover.explaining import show_sum
from certify.verifier.inequalities import Inequality

_MOST_COMPARISONS = 4


@dataclass(frozen=True)
class Finding:
    """A status, and the choice that shows it best. ``slack`` is None if f plays no part there."""

    status: Status
    choice: Choice | None = None
    slack: Exact | None = None


def _margin(truth: Value, choices: Choices) -> tuple[Numbers, Cells]:
    """By how much the truth holds, and where that depends on f at all."""
    if not nodes.degree(truth):
        return constant(0), np.array([False])
    if truth.op in (">=", ">"):
        return choices.numbers(truth.args[0]), np.array([True])
    parts = [_margin(arg, choices) for arg in truth.args if nodes.degree(arg)]
    if truth.op == "or":
        matters = np.array([True])
        for live in (
            *(live for _, live in parts),
            *(~choices.truths(x) for x in truth.args if not nodes.degree(x)),
        ):
            matters = matters & live
        return combined(np.maximum, [margin for margin, _ in parts]), matters
    cells, unit, bound = aligned([margin for margin, _ in parts])
    least, matters = np.full(1, bound, cells[0].dtype), np.array([False])
    for own, (_, live) in zip(cells, parts, strict=True):
        least, matters = np.where(live, np.minimum(least, own), least), matters | live
    return Numbers(least, unit, bound), matters


def _comparisons(truth: Value) -> Iterator[Node]:
    if nodes.degree(truth):
        if truth.op in (">=", ">"):
            yield truth
        else:
            yield from (found for arg in truth.args for found in _comparisons(arg))


def _tightest(status: Status, truth: Value, choices: Choices, best: Finding) -> Finding:
    """The best finding so far, or a tighter one among these choices."""
    margin, wanted = _margin(truth, choices)
    if best.status == status and best.slack is not None:
        ceiling = min(max(-(-best.slack * margin.unit // 1), -margin.bound), margin.bound)
        wanted = wanted & (margin.cells < ceiling)
    if wanted.any() and status == "holds" and choices.sets and isinstance(truth, Node) and truth.op == ">=":
        # Where all the terms cancel, as in f(A) ≥ f(A), there is nothing to be tight.
        choices = choices.where(wanted)
        margin, wanted = choices.numbers(truth.args[0]), choices.reach(truth.args[0], 1).cells != 0
    if not wanted.any():
        return best if best.status == status else Finding(status, choices.at(0))
    cells, wanted = np.broadcast_to(margin.cells, choices.shape), np.broadcast_to(wanted, choices.shape)
    index = int(np.flatnonzero(wanted)[cells[wanted].argmin()])
    return Finding(status, choices.at(index), simplest(Fraction(int(cells.flat[index]), margin.unit)))


def examine(statement: Statement, function: SetFunction, tolerance: Exact) -> Finding:
    """Try every choice of sets, stopping soon after one that violates the statement."""
    truth, best = statement.truth, Finding("holds")
    for choices in all_choices(statement, function):
        if (true := choices.truths(truth)).all():
            if best.status == "holds" and best.slack != 0:
                best = _tightest("holds", truth, choices, best)
            continue
        violating = choices.where(~true)
        if not (excused := violating.truths(truth, tolerance)).all():
            return _tightest("fails", truth, violating.where(~excused), best)
        best = _tightest("nearly", truth, violating, best)
    return best


def _show_comparison(comparison: Node, function: SetFunction) -> str:
    parts = list(nodes.summands(comparison.args[0]))
    sides: list[Exact] = [0, 0]
    if all(node is None or node.op == "f" for _, node in parts):
        terms = [(c, node.args[0]) for c, node in parts if node is not None]
        inequality = Inequality.of(terms, sum(c for c, node in parts if node is None))
        texts = []
        for side, sign in enumerate((1, -1)):
            own = [(s, c * sign) for s, c in inequality.terms.items() if c * sign > 0]
            offset = max(inequality.constant * sign, 0)
            sides[side] = offset + sum(c * function.at(s) for s, c in own)
            texts.append(show_sum(own, offset, function.ground.show) if own else "")
    else:
        texts = ["one side", "the other"]
        for c, node in parts:
            sides[c < 0] += (-c if c < 0 else c) * (
                1 if node is None else nodes.substitute(node, {}, function.at)
            )
    left, right = show_apart(*sides)
    relation = "<" if sides[0] < sides[1] else "=" if sides[0] == sides[1] else ">"
    return f"{texts[0] and texts[0] + ' = '}{left} {relation} {right}{texts[1] and ' = ' + texts[1]}".replace(
        "= ≈", "≈ "
    )


def show_at(truth: Value, function: SetFunction, choice: Choice) -> str:
    """The statement at one choice with its numbers: the comparisons that fail, or else the tightest one."""
    instance = nodes.substitute(truth, choice)
    slacks = {x: nodes.substitute(x.args[0], {}, function.at) for x in _comparisons(instance)}
    ordered = sorted(slacks, key=slacks.__getitem__)
    failing = [x for x in ordered if not nodes.make(x.op, slacks[x])]
    if nodes.substitute(instance, {}, function.at):
        shown = [x for x in ordered if x not in failing][:1]
    else:
        shown = failing[: 1 if isinstance(instance, Node) and instance.op == "and" else _MOST_COMPARISONS]
    text = ", and ".join(_show_comparison(x, function) for x in shown) or "f plays no part"
    where = ", ".join(f"{name} = {function.ground.show(mask)}" for name, mask in sorted(choice.items()))
    return f"at {where}: {text}" if where else text
