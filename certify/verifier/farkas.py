"""Farkas proofs: a goal is a sum of axioms."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, json_number
from certify.verifier.axioms import STEPS, Axioms, Step, weighted_sum
from certify.verifier.goals import Goal
from certify.verifier.inequalities import Inequality
from certify.verifier.quadratics import quadratic, times
from certify.verifier.shapes import NUMBER, SET, Shape, list_of, record, require, write_set


@dataclass(frozen=True)
class Proof:
    """The goal's alternatives times ``weights`` are at least the sum of the ``steps``.

    With ``blocks``, the sum is first averaged over the permutations that keep each block. A quadratic goal
    may have ``products`` of two steps in the sum too.
    """

    steps: Sequence[Step]
    weights: Sequence[Exact] = (1,)
    blocks: Sequence[int] | None = None
    products: Sequence[Sequence[Step]] = ()

    def document(self) -> Document:
        """The proof as certificates hold it."""
        data: Document = {"steps": [step.document() for step in self.steps]}
        if self.products:
            data["products"] = [[step.document() for step in pair] for pair in self.products]
        if tuple(self.weights) != (1,):
            data["weights"] = [json_number(weight) for weight in self.weights]
        return data if self.blocks is None else data | {"blocks": [write_set(block) for block in self.blocks]}


_FIELDS = record(
    {"steps": STEPS}, {"weights": list_of(NUMBER), "blocks": list_of(SET), "products": list_of(STEPS)}
)


def _read_proof(data: Any, n: int) -> Proof:
    return Proof(**_FIELDS.read(data, n))


PROOF = Shape(_FIELDS.schema, _read_proof)


def profile(mask: int, blocks: Sequence[int]) -> tuple[int, ...]:
    """How many items of each block a set has."""
    return tuple((mask & block).bit_count() for block in blocks)


def is_symmetric(inequality: Inequality, blocks: Sequence[int]) -> bool:
    """Whether all sets with one profile have one coefficient. The blocks must partition the items."""
    counts = Counter((profile(mask, blocks), c) for mask, c in inequality.terms.items())
    sizes = [block.bit_count() for block in blocks]
    return all(count == math.prod(map(math.comb, sizes, taken)) for (taken, _), count in counts.items())


def check_proof(proof: Proof, goal: Goal, axioms: Axioms) -> None:
    """Reject unless the proof shows the goal for every function that satisfies the axioms."""
    alternatives = goal.alternatives
    if alternatives is None:
        if (only := quadratic(goal.formula, axioms.n)) is None or proof.blocks is not None:
            raise Rejected("a sum of axioms proves only linear goals, or quadratic ones without blocks")
        alternatives = (only,)
    else:
        require(not proof.products, "products are for quadratic goals")
    require(len(proof.weights) == len(alternatives), "there must be one weight for each alternative")
    require(all(len(pair) == 2 for pair in proof.products), "a product has two steps")
    weighted = list(zip(proof.weights, alternatives, strict=True))
    wanted = weighted_sum((w, x) for w, (x, _) in weighted)
    products = (
        times(axioms.total([first]), axioms.total([second]), axioms.n) for first, second in proof.products
    )
    shown = weighted_sum((1, part) for part in (axioms.total(proof.steps), *products))
    blocks = proof.blocks
    if blocks is not None:
        sizes = sum(block.bit_count() for block in blocks)
        require(
            sum(blocks) == (1 << axioms.n) - 1 and sizes == axioms.n, "the blocks do not partition the items"
        )
        require(is_symmetric(wanted, blocks), "the goal changes when items of one block are swapped")
    rest: dict[object, Exact] = {}
    for sign, side in ((1, wanted), (-1, shown)):
        for mask, c in side.terms.items():
            key = mask if blocks is None else profile(mask, blocks)
            rest[key] = rest.get(key, 0) + sign * c
    require(not any(rest.values()), "the steps do not add up to the goal")
    # If every alternative failed, their weighted sum would be at most 0, and less if a weak one has weight.
    surplus = wanted.constant - shown.constant
    has_weak = any(w > 0 and not strict for w, (_, strict) in weighted)
    require(surplus > 0 or (surplus == 0 and has_weak), "the steps add up to something weaker than the goal")
