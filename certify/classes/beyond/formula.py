"""A formula as the subject of a check: one function, or all that its n and its parameters allow."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal

from certify.classes.beyond.ladder import refuted, solver_explanation
from certify.classes.beyond.obligations import Subject
from certify.classes.beyond.solving import Counterexample, Solver, show_member
from certify.classes.survey import Survey
from certify.core.documents import Document
from certify.core.errors import InputError, TooLarge, Undecided
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact, json_number
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.terms.formulas import Template
from certify.core.text import counted, quoted
from certify.core.verdict import Certificate, Verdict

# When the solver cannot settle every n, this many of the smallest are tried one by one.
_SIZES_TRIED = 9


def scope_of(template: Template) -> str:
    """Which functions a formula stands for, in words."""
    sizes = f"for every n ≥ {template.least}" if template.n is None else f"on {counted(template.n, 'item')}"
    assumed = " and ".join(quoted(text, len(text)) for text in template.assumptions)
    return f"{sizes}, whenever {assumed}" if assumed else sizes


def _member_document(n: int, parameters: dict[str, Exact]) -> Document:
    return {"n": n, "parameters": {name: json_number(value) for name, value in parameters.items()}}


class Formula:
    """A formula on ``n`` items, or on "all" numbers of items. A name in an assumption is a real parameter.

    ``holds`` is about every function that the assumptions allow; ``fails`` shows one of them.

    >>> from certify import check
    >>> check(Formula("min(size, k)", "all", ["k >= 0"]), "submodular").status
    'holds'
    """

    def __init__(self, text: str, n: int | Literal["all"], assume: str | Iterable[str] = ()) -> None:
        if n != "all" and (isinstance(n, bool) or not hasattr(n, "__index__")):
            raise InputError(f'n must be a number of items or "all", not {quoted(n)}')
        self.n = n
        self.template = Template(
            text, None if n == "all" else Ground.of(n).n, [assume] if isinstance(assume, str) else assume
        )

    @cached_property
    def function(self) -> SetFunction | None:
        """The function, if the formula stands for just one."""
        template = self.template
        if template.n is None or template.parameters:
            return None
        if not template.admits(template.n, {}):
            raise InputError(f"the assumptions are false for n = {template.n}")
        return SetFunction.from_term(template.term, template.n, root=template.degree)

    def verdicts(self, names: Iterable[str], tolerance: Exact | None, a: Exact) -> dict[str, Verdict]:
        """Decide several classes."""
        if self.function is not None:
            return Survey(self.function, tolerance, a).verdicts(names, True)
        inquiry = _Inquiry(self.template, tolerance, a)
        return {name: inquiry.verdict(name) for name in names}

    def __repr__(self) -> str:
        return f"<Formula {quoted(self.template.text)} {scope_of(self.template)}>"


class _Inquiry:
    """The classes of all the functions of a template."""

    def __init__(self, template: Template, tolerance: Exact | None, a: Exact) -> None:
        self.template, self.tolerance, self.a = template, tolerance, a
        self.solver = Solver(Subject.of(template))
        self._surveys: dict[str, Survey] = {}

    def _survey(self, n: int, parameters: dict[str, Exact]) -> Survey:
        if not self.template.admits(n, parameters):
            raise Undecided("z3's model did not meet the assumptions when it was replayed")
        if (key := repr((n, [*map(json_number, parameters.values())]))) not in self._surveys:
            function = SetFunction.from_formula(self.template.text, n, parameters)
            self._surveys[key] = Survey(function, self.tolerance, self.a)
        return self._surveys[key]

    def _about(self, n: int, parameters: dict[str, Exact], verdict: Verdict) -> Verdict:
        explanation = f"with {show_member(n, parameters)}: {verdict.explanation}"
        return replace(
            verdict,
            explanation=explanation,
            details=verdict.details | {"instance": _member_document(n, parameters)},
        )

    def _by_solver(self, name: str) -> Verdict:
        template, example = self.template, self.solver.example()
        if template.degree != 1:
            raise Undecided("the solver does not take roots")
        answer = self.solver.settle(name, self.a)
        if isinstance(answer, Counterexample):
            survey = self._survey(answer.n, answer.parameters)
            verdict = refuted(survey, name, answer.owner, answer.condition, answer.place, self.tolerance or 0)
            return self._about(answer.n, answer.parameters, verdict)
        if not template.admits(*example):
            raise Undecided("z3's model did not meet the assumptions when it was replayed")
        factor = {"a": json_number(self.a)} if name == "self-bounding" else {}
        claim: Document = {
            "kind": "formula",
            "class": name,
            "status": "holds",
            "formula": template.text,
            **factor,
        }
        claim |= {"n": "all" if template.n is None else template.n, "assume": list(template.assumptions)}
        evidence = {"rule": "formula-counts", "class": answer, "example": _member_document(*example)}
        backing = Certificate(claim, None, evidence, "solver")
        return Verdict(
            name, "holds", solver_explanation(name, answer, scope_of(template)), backing, details=factor
        )

    def _by_examples(self, name: str) -> Verdict | None:
        first, parameters = self.solver.example()
        for n in range(first, min(first + (_SIZES_TRIED if first < _SIZES_TRIED else 1), MAX_ITEMS + 1)):
            if self.template.admits(n, parameters):
                (verdict,) = self._survey(n, parameters).verdicts([name], True).values()
                if verdict.status == "fails":
                    return self._about(n, parameters, verdict)
        return None

    def verdict(self, name: str) -> Verdict:
        """Decide one class, or say why not."""
        try:
            return self._by_solver(name)
        except Undecided as error:
            reason = str(error)
        try:
            if (verdict := self._by_examples(name)) is not None:
                return verdict
            reason += "; the examples that were tried gave no violation"
        except (Undecided, TooLarge):
            reason += "; no example could be tried"
        return Verdict(name, "unknown", reason)
