"""OXS by SMT, for what the walk leaves open: chiefly tolerances as wide as the gaps between values."""

from itertools import combinations

from certify.classes import oxs_verdicts as verdicts
from certify.classes.oxs_rounded import Grid
from certify.classes.survey import Survey
from certify.core.errors import TimeUp, Undecided
from certify.core.numbers import show_number
from certify.core.sets import mask_of
from certify.core.verdict import Verdict
from certify.engines import smt
from certify.engines.oxs.obligation import obligation
from certify.engines.oxs.search import Located, errors, search
from certify.engines.oxs.walk import Care
from certify.verifier.rules.oxs import restricted
from certify.verifier.shapes import write_set

MOST_ITEMS = 6
# In z3's units of work, so that the answer does not depend on the machine.
_EFFORT = 20_000_000
_MOST_QUERIES = 300
_TASK = "solving for OXS trees"


def _plainly_fits(grid: Grid, items: int) -> bool:
    """Whether the walk finds trees within the tolerance of a restriction, which spares the solver."""
    cells = restricted(grid.cells, items)
    walks = (search(cells, width, Care.HASTY) for width in (0, 4 * grid.tolerance))
    return any(
        not isinstance(found, Located) and int(abs(errors(cells, found)).max()) < max(grid.tolerance, 1)
        for found in walks
    )


def _refuted(survey: Survey, items: int) -> Verdict:
    ground = survey.function.ground
    text = f"an SMT solver finds that no trees give f on the subsets of {ground.show(items)}"
    text += f", even to within {show_number(survey.tolerance, 2)}" if survey.tolerance else ""
    evidence = {"rule": "no-trees", "items": write_set(items)}
    witness = {"inequality": text, "items": ground.listed(items)}
    return survey.conclude(
        verdicts.NAME, "fails", evidence, text, basis="solver", details={"witness": witness}
    )


def by_solver(survey: Survey, exact: Verdict | None) -> Verdict:
    """Find a smallest restriction without trees; ``exact`` is the failure at tolerance 0, if it is known."""
    function, tolerance, n = survey.function, survey.tolerance, survey.function.n
    grid = Grid.of(survey) if tolerance else Grid(survey.table.numerators(2), verdicts.cell_unit(survey), 0)
    failure = "no trees were found, and no evidence that there are none"
    failure += " within the tolerance; a smaller or a larger one may settle it" if tolerance else ""
    sizes = range(min(n, 2), min(n, MOST_ITEMS) + 1)
    queries = 0
    for items in (mask_of(chosen) for size in sizes for chosen in combinations(range(n), size)):
        whole = items.bit_count() == n
        if not whole and _plainly_fits(grid, items):
            continue
        if (queries := queries + 1) > _MOST_QUERIES:
            break
        script, weights = obligation(function, items, tolerance)
        try:
            answer = smt.solve(script, task=_TASK, effort=_EFFORT)
        except TimeUp:
            raise
        except Undecided as reason:
            raise Undecided(f"{failure} ({reason})") from None
        if not answer.sat:
            return _refuted(survey, items)
        trees = [[answer.model[weight] for weight in tree] for tree in weights]
        if whole and (verdict := verdicts.nearly(survey, trees, exact)) is not None:
            return verdict
    raise Undecided(failure)
