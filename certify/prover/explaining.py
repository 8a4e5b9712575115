"""Proofs as chains of inequalities, for a person."""

from collections.abc import Callable, Iterable, Sequence

from certify.classes.explaining import sides
from certify.core.numbers import Exact, absolute, show_number
from certify.core.sets import Ground
from certify.core.statements import Choice
from certify.verifier.axioms import COVER, Axioms, Step, weighted_sum
from certify.verifier.farkas import Proof
from certify.verifier.goals import Goal
from certify.verifier.inequalities import Inequality

Namer = Callable[[int], str]

MOST_STEPS = 24
_MOST_TERMS = 8
_MOST_NAMES = 300
_WIDEST = 60


def region_namer(choice: Choice, n: int) -> Namer:
    """Name unions of Venn regions by short expressions in the variables."""
    names = {(1 << n) - 1: "N", 0: "∅"} | {mask: name for name, mask in choice.items()}
    by_length = [[mask for mask in names if mask]]

    def inner(mask: int, sign: str) -> str:
        bare = set(names[mask]) & set("∪∩∖()") <= ({sign} - {"∖"})
        return names[mask] if bare else f"({names[mask]})"

    while len(names) < _MOST_NAMES * len(choice) and len(by_length) < 6:
        fresh: dict[int, str] = {}
        for sign, combine in (("∪", int.__or__), ("∩", int.__and__), ("∖", lambda a, b: a & ~b)):
            for lefts, rights in zip(by_length, reversed(by_length), strict=True):
                for a, b in ((a, b) for a in lefts for b in rights):
                    if (mask := combine(a, b)) not in names and mask not in fresh:
                        fresh[mask] = f"{inner(a, sign)}{sign}{inner(b, sign)}"
        names |= fresh
        by_length.append(list(fresh))
    return lambda mask: names.get(mask) or f"regions {Ground.of(n).show(mask)}"


def show_sum(terms: Iterable[tuple[int, Exact]], constant: Exact, name: Namer) -> str:
    """Write a sum of multiples of values, with either sign."""
    listed = sorted(terms, key=lambda term: term[1] < 0)
    parts = [
        (c, f"{show_number(absolute(c)) + '·' if absolute(c) != 1 else ''}f({name(s)})")
        for s, c in listed[:_MOST_TERMS]
    ]
    if len(listed) > _MOST_TERMS:
        parts.append((1, f"… ({len(listed) - _MOST_TERMS:,} more terms)"))
    if constant or not parts:
        parts.append((constant, show_number(absolute(constant))))
    return " ".join(f"{'−' if c < 0 else '+'} {text}" for c, text in parts).removeprefix("+ ")


def _shown(form: Inequality, name: Namer) -> str:
    return show_sum(form.terms.items(), form.constant, name)


def show_inequality(inequality: Inequality, name: Namer, strict: bool = False) -> str:
    """Write an inequality with positive coefficients on both sides."""
    larger, smaller = sides(inequality)
    return f"{_shown(larger, name)} {'>' if strict else '≥'} {_shown(smaller, name)}"


def _reason(step: Step, name: Namer) -> str:
    times = f"{show_number(step.multiplier)} × " if step.multiplier != 1 else ""
    if step.condition == COVER:
        return f"{times}a fractional cover of {name(step.sets[0])}"
    sets = (step.sets[0], step.sets[0] | step.sets[1]) if step.condition == "monotone" else step.sets
    return f"{times}{step.condition}" + f" at {', '.join(map(name, sets))}" * bool(sets)


def _misfit(step: Step, row: Inequality, have: dict[int, Exact]) -> tuple[int, bool]:
    """How many terms the step uses up that are not there; and whether it is one to leave for the end."""
    missing = sum(step.multiplier * c > have.get(s, 0) for s, c in row.terms.items() if c > 0)
    return missing, len(row.terms) == 1


def _chain(start: Inequality, steps: Sequence[Step], axioms: Axioms, name: Namer) -> list[tuple[str, str]]:
    """Subtract the steps one by one, each time one that uses only terms that are there, if there is one."""
    left = [(step, axioms.inequality(step)) for step in steps]
    lines, current = [], start
    while left:
        have = current.terms
        misfits = [_misfit(step, row, have) for step, row in left]
        step, row = left.pop(misfits.index(min(misfits)))
        terms = [
            *((c, s) for s, c in have.items()),
            *((-step.multiplier * c, s) for s, c in row.terms.items()),
        ]
        current = Inequality.of(terms, current.constant - step.multiplier * row.constant)
        lines.append((f"≥ {_shown(current, name)}", _reason(step, name)))
    return lines


def _show_products(proof: Proof, axioms: Axioms, name: Namer) -> list[str]:
    listed = [*proof.products, *([step] for step in proof.steps)]
    lines = [
        "one side less the other is the sum of these, in which an axiom says that each bracket is at least 0:"
    ]
    for steps in listed[:MOST_STEPS]:
        factors = " × ".join(f"[{_shown(axioms.inequality(step), name)}]" for step in steps)
        lines.append(
            f"  {show_number(steps[0].multiplier)} × {factors}  {', '.join(x.condition for x in steps)}"
        )
    return lines + [f"  … {len(listed) - MOST_STEPS:,} more, which are in the certificate"] * (
        len(listed) > MOST_STEPS
    )


def show_proof(proof: Proof, goal: Goal, axioms: Axioms, name: Namer) -> list[str]:
    """The proof as a chain from the larger side of the goal down to the smaller one."""
    if (alternatives := goal.alternatives) is None:
        return _show_products(proof, axioms, name)
    wanted = weighted_sum((w, x) for w, (x, _) in zip(proof.weights, alternatives, strict=True))
    lines = []
    if len(alternatives) > 1:
        weights = ", ".join(map(show_number, proof.weights))
        options = ", or ".join(show_inequality(x, name, strict) for x, strict in alternatives)
        lines.append(f"{options}: not all fail, since their sum with the weights {weights} holds:")
    # A chain of long sums would show nothing of what each step changes.
    if proof.blocks is not None or len(proof.steps) > MOST_STEPS:
        blocks = ", ".join(map(name, proof.blocks or ()))
        lines.append(
            f"average these over all permutations within {blocks}, and add them up:"
            if blocks
            else "add these up:"
        )
        for step in proof.steps[:MOST_STEPS]:
            axiom = show_inequality(axioms.inequality(step), name)
            lines.append(f"  {show_number(step.multiplier)} × [{axiom}]  {step.condition}")
        more = len(proof.steps) - MOST_STEPS
        return lines + [f"  … {more:,} more steps, which are in the certificate"] * (more > 0)
    larger, smaller = sides(wanted)
    chain = _chain(larger, proof.steps, axioms, name)
    end = f"≥ {_shown(smaller, name)}"
    if (surplus := wanted.constant - axioms.total(proof.steps).constant) or not chain:
        chain.append((end.replace("≥", ">") if surplus else end, ""))
    width = max((len(text) for text, _ in chain if len(text) <= _WIDEST), default=0)
    steps = [f"{text:{width}}   {reason and 'by ' + reason}".rstrip() for text, reason in chain]
    return [*lines, f"  {_shown(larger, name)}", *steps]
