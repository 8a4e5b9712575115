"""Running an entry on one instance, and rechecking the certificate that this gives."""

from collections.abc import Iterable
from typing import Any

from certify import fourier
from certify.catalogue.cases import WEIGHTS, Case, Form
from certify.catalogue.entries import INSTANCES, MOST_BY_SIZE, Entry, Instance
from certify.catalogue.parameters import read_parameters, show_parameter, write_parameters
from certify.catalogue.premises import PLAIN_PREMISES, require_class, require_plain
from certify.catalogue.reals import estimate
from certify.catalogue.registry import find_entry
from certify.catalogue.steps import Step, merged
from certify.core.documents import Document
from certify.core.errors import InputError, Rejected, TooLarge
from certify.core.numbers import show_number
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Certificate, Status, Verdict
from certify.verifier.membership import Question, establish
from certify.verifier.shapes import BOOLEAN, INTEGER, OBJECT, TEXT, Shape, list_of, one_of, record, require

_SIDE = Shape(
    {"type": ["integer", "string"]}, lambda data, n: (TEXT if type(data) is str else INTEGER).read(data, n)
)
STEPS = list_of(record({"step": TEXT, "holds": BOOLEAN, "count": INTEGER}, {"left": _SIDE, "right": _SIDE}))
ABOUT = one_of(["statement", "finite core"])
CLAIM = record(
    {
        "kind": one_of(["lemma"]),
        "id": TEXT,
        "about": ABOUT,
        "form": one_of([Form.DEFAULT.value, Form.PRINTED.value]),
        "parameters": OBJECT,
        "status": one_of(["holds", "fails"]),
    }
)
EVIDENCE = record(
    {
        "rule": one_of(["lemma-instance"]),
        "premises": OBJECT,
        "found": record({}, {"clauses": WEIGHTS, "trees": WEIGHTS}),
        "steps": STEPS,
    }
)


def about(entry: Entry) -> str:
    """Whether a claim is about the statement, or only about a theorem's finite core."""
    return "finite core" if entry.core_of else "statement"


def caveats(entry: Entry, form: Form) -> list[str]:
    """What must be said wherever the entry's result is."""
    core = f"Not proved here: {entry.core_of}" * bool(entry.core_of)
    derived = f"Derived here, not quoted from the paper: {entry.derived}" * bool(entry.derived)
    return [line for line in (core, derived * (form is not Form.PRINTED)) if line]


def evaluated(steps: Iterable[Step]) -> tuple[list[Step], Status]:
    """The tightest step of each kind, and the status that they give."""
    kept = merged(steps)
    if not kept:
        raise InputError("the statement says nothing about this instance")
    return kept, "holds" if all(step.holds for step in kept) else "fails"


def step_details(steps: list[Step]) -> Document:
    """The steps as JSON data, with the largest left side / right side among the statement's own bounds."""
    data = [step.to_json() for step in steps]
    own = ((k, step.ratio) for k, step in enumerate(steps) if not (step.supporting and step.holds))
    ratios = [(estimate(ratio), k) for k, ratio in own if ratio is not None]
    tightest = data[max(ratios)[1]] if ratios else {}
    return {"steps": data, "ratio": tightest.get("ratio"), "ratio_step": tightest.get("step")}


def require_same_steps(recorded: list[Document], steps: list[Step]) -> None:
    """Reject unless a certificate lists exactly these steps."""
    require(len(recorded) == len(steps), f"the replay has {counted(len(steps), 'step')}, not {len(recorded)}")
    for written, step in zip(recorded, steps, strict=True):
        require(written == step.record(), f"a recorded step differs from the replay, which gives: {step}")


def _within_reach(entry: Entry, function: SetFunction) -> bool:
    if function.n <= entry.most_items:
        return True
    return entry.by_size and function.n <= MOST_BY_SIZE and fourier.by_size(function) is not None


def _opened(entry: Entry, instance: Instance, form: Form) -> Case:
    function = instance.function
    if (function is None) != (entry.premises is None):
        raise InputError("it needs a function" if function is None else "it takes no function")
    if function is not None and function.n < entry.least_items:
        raise InputError(f"it needs a function on at least {counted(entry.least_items, 'item')}")
    if function is not None and not _within_reach(entry, function):
        raise TooLarge(f"it is checked on {entry.reach()}, and the function has {function.n:,}")
    case = Case(form, function, read_parameters(entry.parameters, instance.parameters))
    for premise in entry.premises_in(form):
        if premise in PLAIN_PREMISES:
            require_plain(case.f, premise)
    return case


def _classes(entry: Entry, form: Form) -> list[str]:
    return [premise for premise in entry.premises_in(form) if premise not in PLAIN_PREMISES]


def _factor(case: Case, name: str) -> Any:
    return case.parameters.get("a", 1) if name == "self-bounding" else 1


def _claim(entry: Entry, case: Case, status: Status) -> Document:
    head = {"kind": "lemma", "id": entry.id, "about": about(entry), "form": case.form.value}
    return head | {"parameters": write_parameters(case.parameters), "status": status}


def describe(case: Case) -> str:
    """An instance in a few words."""
    parts = []
    if (function := case.function) is not None:
        values = ", ".join(map(show_number, function.values())) if function.n <= 3 else ""
        parts.append(f"f = ({values})" if values else f"a function on {counted(function.n, 'item')}")
    parts += [show_parameter(name, value) for name, value in case.parameters.items() if value is not None]
    return ", ".join(parts) or "the one instance"


def run(entry: Entry, instance: Instance, form: Form = Form.DEFAULT) -> Verdict:
    """Certify the premises and evaluate the steps. Raises ``UnmetPremise``, or ``Undecided`` to give up."""
    case = _opened(entry, instance, form)
    for name in _classes(entry, form):
        case.evidence[name] = require_class(case.f, name, _factor(case, name))
    steps, status = evaluated(entry.steps(case))
    records = [step.record() for step in steps]
    evidence = {"rule": "lemma-instance", "premises": case.evidence, "found": case.found, "steps": records}
    backing = Certificate(_claim(entry, case, status), case.function, evidence, "replay")
    premises = list(entry.premises_in(form))
    heading = f"on {describe(case)}" + f"; premises certified: {', '.join(premises)}" * bool(premises)
    details = {"scope": INSTANCES, "instance": describe(case), "premises": premises} | step_details(steps)
    explanation = "\n".join([heading, *map(str, steps)])
    return Verdict(
        entry.subject(form), status, explanation, None if form is Form.TIGHTENED else backing, True, details
    )


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the verifier accepts the premises, and the steps come out as recorded."""
    fields, n = CLAIM.read(claim, 0), 0 if function is None else function.n
    EVIDENCE.read(evidence, n)
    entry, form = find_entry(fields["id"]), Form(fields["form"])
    require(form is Form.DEFAULT or entry.printed, f"{entry.id} has no separate printed form")
    case = _opened(entry, Instance(function, fields["parameters"]), form)
    require(
        claim == _claim(entry, case, fields["status"]), f"the claim is not written as {entry.id} writes it"
    )
    require(
        set(evidence["premises"]) == set(_classes(entry, form)), "the premises are not those of the statement"
    )
    for name, shown in evidence["premises"].items():
        if establish(Question(case.f, name, 0, _factor(case, name)), shown) != "holds":
            raise Rejected(f"the evidence does not show the premise {name}")
    case.evidence, case.found = evidence["premises"], dict(evidence["found"])
    steps, status = evaluated(entry.steps(case))
    require(
        case.used == set(evidence["found"]), "the recorded clauses or trees are not those that the steps use"
    )
    require_same_steps(evidence["steps"], steps)
    require(status == fields["status"], f'the replay shows "{status}", and the claim is "{fields["status"]}"')
    words = f"{entry.subject(form)} {status} on one instance, {describe(case)}."
    return " ".join([words, "Statement:", entry.statement_in(form), *caveats(entry, form)])
