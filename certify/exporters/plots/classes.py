"""A function's place in the hierarchy of classes and, for few items, its lattice of subsets."""

from collections.abc import Mapping
from typing import Any

from certify.core.numbers import read_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import members, size_order
from certify.core.verdict import Verdict
from certify.exporters.plots.figures import BLUE, GREEN, GREY, ORANGE, drawing, literal
from certify.formats.files import PathLike
from certify.verifier.conditions import Place
from certify.verifier.definitions import DEFINITIONS, conditions_of
from certify.verifier.inequalities import broken
from certify.verifier.shapes import SET

MOST_LATTICE_ITEMS = 6

# Placed so that few edges cross. A class that is not listed gets a row of its own, below.
_PLACES = {
    "monotone": (1.2, 6),
    "valuation": (1.2, 5),
    "subadditive": (0.1, 5),
    "self-bounding": (2.35, 5),
    "xos": (1.2, 4),
    "submodular": (2.5, 4),
    "lien-yan": (3.6, 4),
    "polymatroid": (1.6, 3),
    "gross-substitutes": (3.1, 3),
    "coverage": (1.0, 1.7),
    "oxs": (2.2, 1.7),
    "matroid-rank": (3.4, 1.7),
    "supermodular": (0.1, 2.4),
    "additive": (0.8, 0.5),
    "unit-demand": (2.1, 0.5),
}
_LOOKS = {"holds": (GREEN, "✓"), "nearly": (BLUE, "≈"), "fails": (ORANGE, "✗"), "unknown": (GREY, "?")}
# The witnesses that are most worth a picture.
_PREFERRED = ("submodular", "monotone", "subadditive", "xos", "lien-yan", "self-bounding")


def _box(axes: Any, at: tuple[float, float], text: str, colour: str | None, size: float) -> None:
    frame = {"boxstyle": "round,pad=0.35", "facecolor": colour or "white", "edgecolor": colour or "#bbbbbb"}
    axes.text(
        *at, text, ha="center", va="center", color="white" if colour else "#333333", size=size, bbox=frame
    )


def _edge(axes: Any, low: tuple[float, float], high: tuple[float, float]) -> None:
    axes.plot(*zip(low, high, strict=True), color="#c4c4c4", linewidth=0.9, zorder=0)


def _hierarchy(axes: Any, verdicts: Mapping[str, Verdict]) -> None:
    unplaced = [name for name in DEFINITIONS if name not in _PLACES]
    places = _PLACES | {name: (1.2 * k, -0.5) for k, name in enumerate(unplaced)}
    for name, definition in DEFINITIONS.items():
        for larger in definition.inside:
            _edge(axes, places[name], places[larger])
        colour, sign = _LOOKS[verdicts[name].status] if name in verdicts else (None, "")
        _box(axes, places[name], f"{sign} {name}".strip(), colour, 10)
    axes.margins(0.12, 0.08)
    axes.set_title("Each class lies inside those above it\n✓ holds    ≈ nearly    ✗ fails    ? unknown")


def _witness_terms(verdict: Verdict, function: SetFunction) -> dict[int, bool]:
    """The sets in a witness, and whether each is on the side that came out too small."""
    evidence = verdict.backing.evidence if verdict.backing else {}
    name = verdict.subject
    while "evidence" in evidence:
        name, evidence = evidence.get("class", name), evidence["evidence"]
    if evidence.get("rule") == "cover":
        return {SET.read(s, function.n): True for s in evidence["sets"]} | {
            SET.read(evidence["set"], function.n): False
        }
    if evidence.get("rule") != "violation" or verdict.backing is None:
        return {}
    a = read_number(verdict.backing.claim.get("a", 1))[0]
    (condition,) = (c for c in conditions_of(name, a) if c.name == evidence["condition"])
    place: Place = tuple(SET.read(listed, function.n) for listed in evidence["sets"])
    requirement = broken(condition.requirements(function.n, place), function, 0) or ()
    return {mask: c > 0 for inequality in requirement for mask, c in inequality.terms.items()}


def _lattice(axes: Any, function: SetFunction, verdicts: Mapping[str, Verdict]) -> None:
    failed = [verdicts[name] for name in (*_PREFERRED, *verdicts) if name in verdicts]
    witnesses = ((v, _witness_terms(v, function)) for v in failed if v.status == "fails")
    shown, marked = next(((v, terms) for v, terms in witnesses if terms), (None, {}))
    places: dict[int, tuple[float, float]] = {}
    for size in range(function.n + 1):
        level = [mask for mask in size_order(function.n).tolist() if mask.bit_count() == size]
        places |= {mask: ((k + 0.5) / len(level), size) for k, mask in enumerate(level)}
    for mask, place in places.items():
        for i in members(mask):
            _edge(axes, places[mask ^ 1 << i], place)
        colour = (BLUE if marked[mask] else ORANGE) if mask in marked else None
        label = f"{literal(function.ground.show(mask), 24)}\n{literal(show_number(function.at(mask), 3), 12)}"
        _box(axes, place, label, colour, 10 if function.n < 5 else 7)
    title = "The value of each set"
    if shown is not None:
        inequality = shown.details.get("witness", {}).get("inequality", shown.explanation)
        lines = ",\nand ".join(literal(part, 80) for part in inequality.split(", and ", 1))
        title = f"Not {shown.subject}: blue is worth too little against orange\n{lines}"
    axes.set(xlim=(0, 1), ylim=(-0.4, function.n + 0.4), title=title)


def plot_classes(verdicts: Mapping[str, Verdict], path: PathLike, title: str = "") -> None:
    """Save the picture of a report, such as ``certify.classify`` gives."""
    function = next((v.backing.function for v in verdicts.values() if v.backing and v.backing.function), None)
    widths = [6.5]
    if function is not None and function.n <= MOST_LATTICE_ITEMS:
        widths.append({5: 8.0, 6: 14.0}.get(function.n, 6.5))
    with drawing(path, (sum(widths), 5.8)) as figure:
        panels: Any = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)
        _hierarchy(panels[0, 0], verdicts)
        if function is not None and len(widths) > 1:
            _lattice(panels[0, 1], function, verdicts)
        for axes in panels[0]:
            axes.set_axis_off()
        figure.suptitle(literal(title), weight="bold")
