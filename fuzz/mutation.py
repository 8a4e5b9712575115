"""Changing JSON so that it stays JSON, and mostly keeps its shape."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random
from typing import Any

Bytewise = Callable[[bytes, int], bytes]
_NUMBERS = [0, 1, -1, 2, 31, 63, 64, 1000, 10**6, 2**31, 2**63 - 1, -(2**63), 2**64, 10**400, "1/3", "-1/2"]
_OTHERS = [None, True, False, 0.5, "", "all", "inf", "1/0", "1e9999", "\ud800", [], [[]], {}]


def _slots(node: Any) -> Iterator[tuple[Any, Any]]:
    """Each container under a node, with each of its keys."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _slots(node[key])


def json_mutator(seeds: list[bytes], bytewise: Bytewise) -> Callable[[bytes, int, int], bytes]:
    """A libFuzzer mutator that edits values, and grafts in what the seeds hold under the same key."""
    donors: dict[Any, list[Any]] = defaultdict(list)
    for seed in seeds:
        for parent, key in _slots(json.loads(seed)):
            if isinstance(key, str):
                donors[key].append(parent[key])

    def edit(parent: Any, key: Any, rng: Random) -> None:
        value, dice = parent[key], rng.random()
        if dice < 0.08:
            del parent[key]
        elif dice < 0.16 and isinstance(parent, list):
            parent.insert(rng.randrange(len(parent)), deepcopy(value))
        elif dice < 0.12:
            new = rng.choice(list(donors))
            parent[new] = deepcopy(rng.choice(donors[new]))
        elif dice < 0.26:
            parent[key] = deepcopy(rng.choice(_NUMBERS + _OTHERS))
        elif dice < 0.75 and key in donors:
            parent[key] = deepcopy(rng.choice(donors[key]))
        elif isinstance(value, int):
            parent[key] = rng.choice([value + 1, value - 1, -value, rng.choice(_NUMBERS)])
        elif isinstance(value, str):
            parent[key] = bytewise(value.encode(errors="replace"), len(value) + 20).decode(errors="ignore")
        elif isinstance(value, list):
            parent[key] = rng.sample(value, rng.randint(0, len(value)))

    def mutate(data: bytes, longest: int, seed: int) -> bytes:
        rng = Random(seed)
        try:
            document = json.loads(data)
        except (ValueError, RecursionError):
            document = json.loads(rng.choice(seeds))
        if rng.random() < 0.05 or not (slots := list(_slots(document))):
            return bytewise(data, longest)
        edit(*rng.choice(slots), rng)
        return json.dumps(document).encode()[:longest]

    return mutate
