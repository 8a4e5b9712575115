"""The rank of a set of vectors over a prime field. Graphic matroids are the case of two ones a vector."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact
from certify.core.terms.base import Cube, Live, Run, Sets, Term, count_of, reach_of
from certify.core.terms.vectors import Vector, type_for
from certify.core.values import Cells, integer_type

MAX_PRIME = 2**31 - 1
_DENSE_ENTRIES = 4096
Sparse = dict[int, int]


def _eliminate(vectors: Iterable[Sparse], prime: int) -> tuple[int, list[Sparse]]:
    """The rank, and each vector's coordinates in a basis that is numbered in the order in which it grew."""
    basis: dict[int, tuple[int, Sparse]] = {}
    coordinates: list[Sparse] = []
    for vector in vectors:
        rest, own = dict(vector), {}
        while rest:
            lead = max(rest)
            if lead not in basis:
                checkpoint("finding a rank")
                inverse = pow(rest[lead], -1, prime)
                basis[lead] = len(basis), {place: x * inverse % prime for place, x in rest.items()}
            number, pivot = basis[lead]
            own[number] = multiple = rest[lead]
            for place, x in pivot.items():
                if left := (rest.pop(place, 0) - multiple * x) % prime:
                    rest[place] = left
        coordinates.append(own)
    return len(basis), coordinates


def _contract(vectors: Cells, prime: int) -> tuple[Cells, Cells]:
    """For each set (the last axis): whether the first vector is non-zero, and the others modulo it."""
    first, rest = vectors[0], vectors[1:]
    if vectors.ndim == 2:
        return first != 0, rest ^ ((rest & (first & -first) != 0) * first)
    place = (first != 0).argmax(axis=0)[None]
    lead = np.take_along_axis(first, place, 0)
    others = rest * np.maximum(lead, 1) - np.take_along_axis(rest, place[None], 1) * first
    return lead[0] != 0, others % prime


class Rank(Term):
    """The dimension that the set's vectors span over GF(prime). Item i's vector maps places to entries."""

    def __init__(self, prime: int, vectors: Iterable[Mapping[int, int]]) -> None:
        if not 2 <= prime <= MAX_PRIME or any(prime % d == 0 for d in range(2, math.isqrt(prime) + 1)):
            raise InputError("the field's order must be a prime below 2^31")
        self.prime = prime
        self.vectors = tuple({k: x % prime for k, x in sorted(v.items()) if x % prime} for v in vectors)
        count = len(self.vectors)
        size = count + sum(map(len, self.vectors))
        super().__init__(reach=reach_of(range(count)), size=size, bits=count.bit_length())

    def _chosen(self, row: bytes) -> list[Sparse]:
        return [vector for vector, taken in zip(self.vectors, row, strict=False) if taken]

    def at(self, row: bytes) -> Exact:
        return _eliminate(self._chosen(row), self.prime)[0]

    def _dense(self, vectors: list[Sparse], skipped: int, rank: int) -> Cells:
        """The coordinates from ``skipped`` to ``rank``; over GF(2), as an integer's bits if they fit."""
        if self.prime == 2 and rank - skipped < 63:
            packed = [sum(1 << place for place in vector) >> skipped for vector in vectors]
            return np.array(packed, integer_type(1 << (rank - skipped)))[:, None]
        lists = [[vector.get(place, 0) for place in range(skipped, rank + 1)] for vector in vectors]
        return np.array(lists, integer_type(self.prime**2))[..., None]

    def on(self, sets: Sets, live: Live = None) -> Vector:
        ranks = self._on_cube(sets) if isinstance(sets, Cube) else self._on_rows(sets)
        return self.one_by_one(sets) if ranks is None else Vector(ranks, 1, 0, self.reach)

    def _on_cube(self, cube: Cube) -> Cells:
        inside = self._chosen(cube.base)
        free = [self.vectors[item] if item < self.reach else {} for item in cube.free]
        rank, coordinates = _eliminate(inside + free, self.prime)
        start = _eliminate(inside, self.prime)[0]
        vectors = self._dense(coordinates[len(inside) :], start, rank)
        type_for(self.prime**2, count_of(cube) * (1 if self.prime == 2 else rank - start + 1))
        ranks = np.full(1, start, integer_type(self.reach))
        for _ in free:
            grows, others = _contract(vectors, self.prime)
            ranks, vectors = np.concatenate([ranks, ranks + grows]), np.concatenate([vectors[1:], others], -1)
        return ranks

    def _on_rows(self, rows: Cells) -> Cells | None:
        if self.reach > _DENSE_ENTRIES:
            return None
        rank, coordinates = _eliminate(self.vectors, self.prime)
        dense = self._dense(coordinates, 0, rank)
        if dense.size > _DENSE_ENTRIES:
            return None
        ranks = np.zeros(len(rows), integer_type(self.reach))
        for start in range(0, len(rows), 512):
            checkpoint("finding ranks")
            part = rows[start : start + 512, : self.reach].T
            vectors = dense * (part if dense.ndim == 2 else part[:, None])
            for _ in range(self.reach):
                grows, vectors = _contract(vectors, self.prime)
                ranks[start : start + 512] += grows
        return ranks

    def groupings(self) -> Iterator[Sequence[Run]]:
        yield [(item, item + 1, tuple(vector.items())) for item, vector in enumerate(self.vectors)]

    def document(self) -> dict[str, Any]:
        vectors = [[list(entry) for entry in vector.items()] for vector in self.vectors]
        return {"op": "rank", "prime": self.prime, "vectors": vectors}
