"""Each guarantee of a learner, under the id of its statement."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from certify import learners, strategies
from certify.hunting import targets, trials
from certify.hunting.claims import Case, Property
from certify.hunting.targets import Setting, also, bounded, members_of, noisy, priced, separating


@dataclass(frozen=True)
class Kind:
    """A form of guarantee: its words, the cases that it speaks of, and one run."""

    claim: str
    cases: Callable[[Setting], st.SearchStrategy[Case]]
    run: trials.Run


_PROBABLY = "With its sample size, and with probability 1 − δ,"
PMAC = Kind(f"{_PROBABLY} its factor holds on mass 1 − ε.", targets.pmac_cases, trials.pmac)
REAL = Kind("From any sample, its hypothesis is real on every set.", targets.short_sample_cases, trials.real)
QUERIES = Kind(
    "Within its number of queries, its factor holds on every set.", targets.exact_cases, trials.queries
)
POLYNOMIAL = Kind(
    f"{_PROBABLY} its ℓ2 error is within ε of the best polynomial's.",
    targets.l2_cases,
    trials.near_polynomial,
)
AGNOSTIC = Kind(
    f"{_PROBABLY} its ℓ2 error is within ε of that of a member of the class.",
    targets.l2_cases,
    trials.near_target,
)
PAC = Kind(f"{_PROBABLY} its ℓ2 error is at most ε.", targets.l2_cases, trials.near_target)
JUNTA = Kind(PAC.claim, targets.junta_cases, trials.near_target)


@dataclass(frozen=True)
class Guarantee:
    """``printed`` lists the values of the learner's ``as_printed``, where the paper's own form differs."""

    learner: type[Any]
    kind: Kind
    setting: Setting
    printed: tuple[bool | str, ...] = ()
    own_name: str = ""

    @property
    def name(self) -> str:
        """The statement's id, a slash, and the learner's name unless the guarantee has its own."""
        return f"{self.learner.statement}/{self.own_name or self.learner.name}"

    @property
    def claim(self) -> str:
        """The guarantee in words."""
        return f"Learner {self.learner.name}. {self.kind.claim}"

    def property_of(self, as_printed: bool = False, learner: type[Any] | None = None) -> Property:
        """The property to hunt, for the learner or for a subclass of it."""
        setting = also(self.setting, as_printed=st.sampled_from(self.printed)) if as_printed else self.setting
        trial = trials.trial_of(learner or self.learner, self.kind.run)
        claim = f"Learner {learner.__name__}. {self.kind.claim}" if learner else self.claim
        return Property(self.name, claim, self.kind.cases(setting), trial)


_XOS = strategies.xos_functions()
_SUBADDITIVE = strategies.subadditive_functions(valuation=True)
_SUBMODULAR = strategies.submodular_functions(nonnegative=True)
_DEGREES = st.integers(1, 3)
_ETAS = st.sampled_from([1, Fraction(1, 2)])
_FEW_TREES = ("xos-leaves", "oxs-trees")

GUARANTEES = [
    Guarantee(learners.Algorithm1, REAL, targets.near_linear(2), (True,), "real"),
    Guarantee(learners.Algorithm1, PMAC, separating(targets.near_linear(2, 1, 3)), (True,)),
    Guarantee(
        learners.LeastFactor, PMAC, also(members_of(_SUBADDITIVE), power=_DEGREES, degree=st.integers(1, 2))
    ),
    Guarantee(learners.XOS, PMAC, separating(members_of(_XOS))),
    Guarantee(learners.Subadditive, PMAC, separating(members_of(_SUBADDITIVE))),
    Guarantee(learners.XOSTrees, PMAC, separating(also(bounded("trees", "xos-trees"), degree=_DEGREES))),
    Guarantee(learners.Algorithm2, PMAC, bounded("leaves", *_FEW_TREES)),
    Guarantee(learners.UnitDemand, PMAC, members_of(strategies.unit_demand_functions())),
    Guarantee(learners.MetaItems, PMAC, bounded("trees", *_FEW_TREES)),
    Guarantee(learners.OXSLeaves, PMAC, separating(bounded("leaves", "oxs-leaves"))),
    Guarantee(learners.Singletons, QUERIES, targets.any_kind),
    Guarantee(learners.Ellipsoid, QUERIES, targets.own_class("xos", "matroid-rank")),
    Guarantee(learners.Prices, REAL, targets.offered(2), (True,), "real"),
    Guarantee(learners.Prices, PMAC, also(targets.offered(2, 1), eta=_ETAS), (True,)),
    Guarantee(
        learners.MixedPricing,
        PMAC,
        also(targets.offered(2, 1), rho=st.sampled_from([Fraction(1, 2), Fraction(1, 10), 1])),
        (True,),
    ),
    Guarantee(learners.PriceDoubling, QUERIES, priced(targets.any_kind), ("powers", "halvings")),
    Guarantee(learners.PriceSearch, QUERIES, priced(targets.any_kind)),
    Guarantee(
        learners.LowDegree,
        POLYNOMIAL,
        also(noisy(strategies.self_bounding_functions(a=5)), degree=st.integers(0, 3)),
    ),
    Guarantee(learners.AgnosticSubmodular, AGNOSTIC, noisy(_SUBMODULAR)),
    Guarantee(learners.AgnosticXOS, AGNOSTIC, noisy(_XOS)),
    Guarantee(learners.JuntaSubmodular, JUNTA, members_of(strategies.unit_functions(_SUBMODULAR))),
    Guarantee(
        learners.JuntaXOS, PAC, members_of(strategies.unit_functions(strategies.xos_functions(max_size=4)))
    ),
]
