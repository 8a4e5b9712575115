"""Deciding the classes of one function, without doing any work twice."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from certify.classes.explaining import describe
from certify.classes.scanning import Scan, scan
from certify.core.discovery import find_module
from certify.core.documents import Document
from certify.core.errors import Rejected, TooLarge, Undecided
from certify.core.numbers import Exact, json_number, read_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.values import Table
from certify.core.verdict import Basis, Certificate, Status, Verdict
from certify.verifier.claims.membership import write_claim
from certify.verifier.conditions import Condition, Monotone, Place
from certify.verifier.definitions import DEFINITIONS, conditions_of, larger_classes
from certify.verifier.envelope import accept
from certify.verifier.inequalities import broken, violation_size
from certify.verifier.membership import Question
from certify.verifier.shapes import write_set

# Cheap classes first. Those not listed come last.
_ORDER = (
    *("monotone", "valuation", "additive", "unit-demand", "submodular", "supermodular", "polymatroid"),
    *("matroid-rank", "self-bounding", "coverage", "lien-yan", "gross-substitutes", "subadditive", "xos"),
)


class Survey:
    """What is known so far about one function, at one tolerance (None: the function's own) and one ``a``."""

    def __init__(self, function: SetFunction, tolerance: Exact | None = None, a: Exact = 1) -> None:
        self.function, self.given_tolerance, self.a = function, tolerance, a
        self.known: dict[str, Verdict] = {}
        self._scans: dict[Condition, Scan] = {}

    @property
    def table(self) -> Table:
        """The function's table."""
        return self.function.table()

    @property
    def tolerance(self) -> Exact:
        """The tolerance in force. A function is not known to be rounded until it is tabulated."""
        if self.given_tolerance is not None:
            return self.given_tolerance
        return self._own_tolerance if self.function.tabulated else 0

    @cached_property
    def _own_tolerance(self) -> Exact:
        return self.table.tolerance

    def verdicts(self, names: Iterable[str], too_large_is_unknown: bool = False) -> dict[str, Verdict]:
        """Decide several classes, the cheap ones first. Giving up on one makes it ``unknown``."""
        found = dict.fromkeys(names, "")
        for name in sorted(found, key=lambda name: (*_ORDER, name).index(name)):
            try:
                self.verdict(name)
            except (Undecided, TooLarge) as reason:
                if isinstance(reason, TooLarge) and not too_large_is_unknown:
                    raise
                found[name] = str(reason)
        return {name: self._best_known(name, reason) for name, reason in found.items()}

    def _best_known(self, name: str, reason: str) -> Verdict:
        inferred = self.known[name] if name in self.known else self.inferred(name)
        return Verdict(name, "unknown", reason) if inferred is None else inferred

    def verdict(self, name: str) -> Verdict:
        """Decide one class. Raises ``Undecided`` rather than return ``unknown``."""
        if name not in self.known:
            if isinstance(self.function.source, Table):
                self.known[name] = self.from_table(name)
            else:
                from certify.classes import beyond

                self.known[name] = beyond.decide(self, name)
        return self.known[name]

    def from_table(self, name: str) -> Verdict:
        """Decide one class from the table: by its own module if it has one, else by its conditions."""
        self.function.table()
        if module := find_module("certify.classes", name):
            verdict: Verdict = module.decide(self)
            return verdict
        return self.by_conditions(name)

    def inferred(self, name: str) -> Verdict | None:
        """The verdict that an inclusion gives from those already known, if there is one."""
        for other, verdict in self.known.items():
            if verdict.basis != "verifier":
                continue
            if verdict.status == "holds" and name in larger_classes(other, self.a):
                return self.inherit(name, verdict)
            # Only the claim about self-bounding itself records its factor.
            if verdict.status == "fails" and other in larger_classes(name, 1 if self.a == 1 else 0):
                return self.inherit(name, verdict)
        return None

    def inherit(self, name: str, source: Verdict) -> Verdict:
        """Take ``holds`` from a smaller class, or ``fails`` from a larger one."""
        if (backing := source.backing) is None or backing.basis != "verifier" or source.status == "nearly":
            raise ValueError(f"nothing follows for {name} from {source}")
        holds, other = source.status == "holds", source.subject
        rule = {"rule": "smaller-class" if holds else "larger-class", "class": other}
        details = {key: source.details[key] for key in ("witness",) if key in source.details}
        details["because"] = because = source.details.get("because", other)
        if holds:
            explanation = f"since {because} holds"
        else:
            reason = source.details.get("witness", {}).get("inequality", source.explanation.split("\n")[0])
            explanation = source.explanation.split("\n")[0] if because != other else f"not {other}: {reason}"
        tolerance = read_number(backing.claim["tolerance"])[0]
        return self.conclude(
            name,
            source.status,
            lambda: rule | {"evidence": backing.evidence},
            explanation,
            verified=source.verified,
            details=details,
            function=backing.function,
            tolerance=tolerance,
        )

    def scan(self, condition: Condition) -> Scan:
        """Scan the table for a condition, once."""
        if condition not in self._scans:
            monotone = condition.name == "subadditive" and self.scan(Monotone()).place is None
            self._scans[condition] = scan(self.function, condition, self.tolerance, monotone)
        return self._scans[condition]

    def by_conditions(self, name: str) -> Verdict:
        """Decide a class by an inclusion if one applies, else by scanning for its conditions."""
        inferred = self.inferred(name)
        return self.by_scanning(name) if inferred is None else inferred

    def by_scanning(self, name: str) -> Verdict:
        """Decide a class by scanning for each of its conditions in turn."""
        function, verified = self.function, True
        slight = []
        for condition in conditions_of(name, self.a):
            place, checked = self.scan(condition)
            verified &= checked
            if place is None:
                continue
            requirements = condition.requirements(function.n, place)
            if broken(requirements, function, self.tolerance):
                return self.violation(name, condition, place)
            worst = max(requirements, key=lambda requirement: violation_size(requirement, function))
            slight.append((violation_size(worst, function), condition, place, worst))
        if not slight:
            return self.conclude(
                name, "holds", {"rule": "rescan"}, DEFINITIONS[name].meaning, verified=verified
            )
        size, condition, place, worst = max(slight, key=lambda entry: entry[0])
        if size <= 0:
            raise RuntimeError(f"the {condition.name} scan reported a place that is not violated")
        text, witness = describe(function, condition, place, worst, heading=False)
        tolerance = show_number(self.tolerance, 2)
        text = f"off by at most {show_number(size, 2)}, which the tolerance {tolerance} explains: {text}"
        return self.conclude(
            name, "nearly", {"rule": "rescan"}, text, verified=verified, details={"witness": witness}
        )

    def violation(
        self,
        name: str,
        condition: Condition,
        place: Place,
        function: SetFunction | None = None,
        tolerance: Exact | None = None,
    ) -> Verdict:
        """Conclude ``fails`` from one of the class's conditions, broken at ``place``."""
        function = self.function if function is None else function
        tolerance = self.tolerance if tolerance is None else tolerance
        requirement = broken(condition.requirements(function.n, place), function, tolerance)
        if requirement is None:
            raise RuntimeError(f"the {condition.name} condition is not broken where the search said")
        text, witness = describe(function, condition, place, requirement, len(conditions_of(name)) > 1)
        evidence = {"rule": "violation", "condition": condition.name, "sets": [write_set(s) for s in place]}
        details = {"witness": witness}
        return self.conclude(
            name, "fails", evidence, text, details=details, function=function, tolerance=tolerance
        )

    def conclude(
        self,
        name: str,
        status: Status,
        evidence: Document | Callable[[], Document],
        explanation: str,
        *,
        basis: Basis = "verifier",
        verified: bool = False,
        details: Document | None = None,
        function: SetFunction | None = None,
        tolerance: Exact | None = None,
    ) -> Verdict:
        """Make a verdict. The evidence for a ``fails`` goes through the verifier first.

        ``function`` and ``tolerance`` replace the survey's own in the certificate.
        """
        function = self.function if function is None else function
        tolerance = self.tolerance if tolerance is None else tolerance
        claim = write_claim(Question(function, name, tolerance, self.a), status)
        backing = Certificate(claim, function, evidence, basis)
        if status == "fails" and basis == "verifier" and not verified:
            try:
                accept(backing)
            except Rejected as error:
                raise RuntimeError(f"the verifier rejected the witness against {name}: {error}") from error
            verified = True
        details = (details or {}) | ({"tolerance": json_number(tolerance)} if tolerance else {})
        return Verdict(name, status, explanation, backing, verified, details)


def annotated(verdict: Verdict, line: str, **details: object) -> Verdict:
    """The verdict with one more line of explanation, and more details."""
    return replace(
        verdict, explanation=f"{verdict.explanation}\n{line}".strip(), details=verdict.details | details
    )
