"""For each learner, the targets that its guarantee covers, with the parameters that go with them."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from certify import fourier, strategies
from certify.core.numbers import simplest
from certify.core.setfunction import SetFunction
from certify.core.sets import members
from certify.hunting.claims import Case
from certify.strategies.choices import Functions

Given = dict[str, Any]
# Parameters are drawn before the target, so that they stay put while the target loses items.
Setting = Callable[[st.DrawFn], tuple[SetFunction, Given]]

_EPSILONS = st.sampled_from([Fraction(1, 10), Fraction(1, 2), Fraction(1, 4), Fraction(1, 100)])
# With a smaller ε, the junta learners ask for 2^63 samples or more.
_L2_EPSILONS = st.sampled_from([Fraction(1, 4), Fraction(1, 2), Fraction(1, 5)])
_DELTAS = st.sampled_from([Fraction(1, 1000), Fraction(1, 100), Fraction(1, 10)])
_BOUNDS = st.integers(1, 3)
_KINDS = ("xos-leaves", "xos-trees", "oxs-trees", "oxs-leaves")
# Offers cost a row for each set and price, so their targets are smaller.
_PRICED: dict[str, Any] = {"max_size": 4, "max_weight": 99}


def _of_kind(kind: str, bound: int, **options: Any) -> Functions:
    family, part = kind.split("-")
    return strategies.members(family, **{f"max_{part}": bound}, **options)


def members_of(functions: Functions) -> Setting:
    """A learner without parameters."""
    return lambda draw: (draw(functions), {})


def bounded(parameter: str, *kinds: str) -> Setting:
    """Targets with a bound on their trees or leaves, which the learner is told as ``parameter``."""

    def setting(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        kind, bound = draw(st.sampled_from(kinds)), draw(_BOUNDS)
        return draw(_of_kind(kind, bound)), {parameter: bound}

    return setting


def also(setting: Setting, **more: st.SearchStrategy[Any]) -> Setting:
    """Further parameters that do not depend on the target."""

    def extended(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        drawn = {name: draw(strategy) for name, strategy in more.items()}
        f, given = setting(draw)
        return f, given | drawn

    return extended


def separating(setting: Setting) -> Setting:
    """The options that all presets of Algorithm 1 have."""
    return also(setting, slack=st.sampled_from([1, Fraction(1, 100)]), coins=st.booleans())


def _with_ratio(functions: Functions, powers: list[int]) -> Setting:
    def setting(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        power, f = draw(st.sampled_from(powers)), draw(functions)
        # A multiple of w(S) = Σ f(i)^p has w ≤ f^p ≤ R·w. Both are 0 on the same sets, as f is subadditive.
        ratios = [
            Fraction(value**power, sum(f.at(1 << i) ** power for i in members(mask)))
            for mask, value in enumerate(f.values())
            if value
        ]
        return f, {"power": power, "ratio": simplest(max(ratios) / min(ratios)) if ratios else 1}

    return setting


def near_linear(*powers: int) -> Setting:
    """Subadditive valuations, with a power p and a ratio R for which some w has w ≤ f^p ≤ R·w."""
    return _with_ratio(strategies.subadditive_functions(valuation=True), list(powers))


def priced(setting: Setting) -> Setting:
    """Add a bound on the values, often an exact one."""

    def with_highest(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        room = draw(st.integers(0, 9))
        f, given = setting(draw)
        return f, given | {"highest": max(f.values()[-1], 1) + room}

    return with_highest


def offered(*powers: int) -> Setting:
    """As ``near_linear``, for learners that see only whether an offer is taken."""
    return priced(_with_ratio(strategies.subadditive_functions(valuation=True, **_PRICED), list(powers)))


def any_kind(draw: st.DrawFn) -> tuple[SetFunction, Given]:
    """The four classes that the singletons approximate."""
    kind, bound = draw(st.sampled_from(_KINDS)), draw(_BOUNDS)
    return draw(_of_kind(kind, bound)), {"kind": kind, "bound": bound}


def own_class(*names: str) -> Setting:
    """Targets of one of some classes, which the learner is told as ``kind``."""

    def setting(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        name = draw(st.sampled_from(names))
        return draw(strategies.members(name)), {"kind": name}

    return setting


def noisy(functions: Functions) -> Setting:
    """Targets in [0, 1] whose labels are corrupted."""

    def setting(draw: st.DrawFn) -> tuple[SetFunction, Given]:
        labels = draw(strategies.noisy_labels(functions))
        return labels.function, {"labels": labels}

    return setting


@st.composite
def exact_cases(draw: st.DrawFn, setting: Setting) -> Case:
    """Cases for a claim that allows no failure."""
    return Case(*setting(draw))


@st.composite
def pmac_cases(draw: st.DrawFn, setting: Setting) -> Case:
    """Cases with any distribution, ε and δ."""
    epsilon, delta = draw(_EPSILONS), draw(_DELTAS)
    f, given = setting(draw)
    return Case(f, given | {"distribution": draw(strategies.distributions(f.n)), "epsilon": epsilon}, delta)


@st.composite
def short_sample_cases(draw: st.DrawFn, setting: Setting) -> Case:
    """Cases with a few samples, and the seed of the sample and of the learner's coins."""
    run = {"samples": draw(st.integers(1, 30)), "seed": draw(st.integers(0, 99))}
    f, given = setting(draw)
    return Case(f, given | {"distribution": draw(strategies.distributions(f.n))} | run)


@st.composite
def l2_cases(draw: st.DrawFn, setting: Setting) -> Case:
    """Cases under the uniform distribution."""
    epsilon, delta = draw(_L2_EPSILONS), draw(_DELTAS)
    f, given = setting(draw)
    return Case(f, given | {"epsilon": epsilon}, delta)


def _with_junta_size(case: Case) -> Case:
    f, error = case.function, case.given["epsilon"] / 6
    close = fourier.moment(f, 2) - error**2
    size = min(s.bit_count() for s in range(1 << f.n) if fourier.moment(fourier.project(f, s), 2) >= close)
    return Case(f, {**case.given, "size": max(size, 1)}, case.delta)


def junta_cases(setting: Setting) -> st.SearchStrategy[Case]:
    """As ``l2_cases``, with the fewest items on which a function within ε/6 of the target depends."""
    return l2_cases(setting).map(_with_junta_size)
