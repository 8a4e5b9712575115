"""OXS functions: the trees, or the reason that there are none."""

from certify.classes import oxs_verdicts as verdicts
from certify.classes.oxs_verdicts import NAME
from certify.classes.survey import Survey
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of
from certify.core.values import Cells
from certify.core.verdict import Verdict
from certify.engines.oxs.search import Located, lift, obstruct, search
from certify.engines.oxs.walk import Care, fewest_trees
from certify.verifier.rules.oxs import restricted

# From this many items on, finding a few trees costs less than scanning the triples.
_WALK_FIRST_ITEMS = 12
_FEW_ITEMS = 10


def _larger(survey: Survey, name: str) -> Verdict:
    """A verdict on a class that holds OXS, of a basis that can be inherited."""
    verdict = survey.known.get(name)
    if verdict is None or verdict.basis != "verifier":
        verdict = survey.from_table(name)
        survey.known.setdefault(name, verdict)
    return verdict


def _cells(survey: Survey) -> Cells:
    return survey.table.numerators(2)


def _by_few_trees(survey: Survey) -> Verdict | None:
    n = survey.function.n
    if n < _WALK_FIRST_ITEMS or survey.tolerance or "gross-substitutes" in survey.known:
        return None
    if 3 * fewest_trees(cells := _cells(survey)) > n:
        return None
    found = search(cells, care=Care.HASTY)
    return None if isinstance(found, Located) else verdicts.holding(survey, found)


def _by_restriction(survey: Survey) -> Verdict | None:
    """``fails``, if a few of the items show it. They mostly do, and the full search is far slower."""
    n = survey.function.n
    if n < _FEW_ITEMS + 5:
        return None
    items = mask_of(k * n // _FEW_ITEMS for k in range(_FEW_ITEMS))
    found = search(restricted(_cells(survey), items), care=Care.HASTY)
    if not isinstance(found, Located):
        return None
    located = Located(lift(found.items, items), found.obstruction)
    return verdicts.obstructed(survey, located, verdicts.cell_unit(survey))


def _exactly(survey: Survey) -> Verdict:
    """Decide a gross-substitutes valuation, at the tolerance 0."""
    if (verdict := _by_restriction(survey)) is not None:
        return verdict
    found = search(_cells(survey))
    if not isinstance(found, Located) and (verdict := verdicts.holding(survey, found)) is not None:
        return verdict
    located = found if isinstance(found, Located) else obstruct(_cells(survey))
    verdict = None if located is None else verdicts.obstructed(survey, located, verdicts.cell_unit(survey))
    if verdict is None:
        from certify.classes.oxs_solving import by_solver

        return by_solver(survey, None)
    return verdict


def decide(survey: Survey) -> Verdict:
    """``nearly`` means that f is not exactly OXS, and that trees come within twice the tolerance of it."""
    inferred = survey.inferred(NAME)
    # A smaller class would settle it too, but would not give the trees.
    if inferred is not None and inferred.status == "fails":
        return inferred
    inexact = None
    for name in ("valuation", "gross-substitutes"):
        if name != "valuation" and inexact is None and (verdict := _by_few_trees(survey)) is not None:
            return verdict
        larger = _larger(survey, name)
        if larger.status == "fails":
            return survey.inherit(NAME, larger)
        if larger.status == "nearly":
            inexact = inexact or name
    if not survey.tolerance:
        return _exactly(survey)
    strict = Survey(SetFunction(survey.table, survey.function.ground), 0)
    exact = _exactly(strict) if inexact is None else strict.inherit(NAME, strict.by_scanning(inexact))
    if exact.status == "holds":
        evidence = verdicts.evidence_of(exact)
        return survey.conclude(
            NAME, "holds", evidence, exact.explanation, verified=True, details=exact.details
        )
    from certify.classes.oxs_rounded import within_tolerance

    return within_tolerance(survey, exact)
