"""One statement of the papers, on your own instance or on the catalogue's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from certify.catalogue import Entry, Form, Instance, Theorem, find_entry, proving, replay
from certify.catalogue.entries import INSTANCES, Calculation, Obligation
from certify.catalogue.parameters import read_parameters
from certify.core.budget import checkpoint, or_default, time_limit
from certify.core.documents import Document
from certify.core.errors import Undecided, located
from certify.core.setfunction import SetFunction, require_function
from certify.core.text import counted
from certify.core.verdict import Status, Verdict

_GRAVITY: tuple[Status, ...] = ("holds", "unknown", "fails")


@dataclass(frozen=True, repr=False)
class LemmaReport(Verdict):
    """The gravest of ``parts``, which has a verdict for each instance and each proof.

    ``certificate`` is that of the first part with this status, and ``certificates`` has them all.
    """

    parts: tuple[Verdict, ...] = ()

    @property
    def certificates(self) -> list[Document]:
        """The certificate of each part that has one."""
        return [part.backing.document() for part in self.parts if part.backing]


def gravest(verdicts: list[Verdict]) -> Verdict:
    """The first that fails, or else the first that is unknown, or else the first."""
    return max(verdicts, key=lambda verdict: _GRAVITY.index(verdict.status))


def _attempt(work: Callable[[], Verdict], subject: str, text: str, details: Document) -> Verdict:
    try:
        return work()
    except Undecided as reason:
        return Verdict(subject, "unknown", f"{text}\n{reason}", details=details)


def _asked(entry: Entry, proof: Theorem, form: Form, question: Mapping[str, Any]) -> Verdict:
    from certify.api.prove import prove

    verdict = prove(question.get("text"), **{key: value for key, value in question.items() if key != "text"})
    asked = question.get("text") or f"it is {question['implies']}"
    where = "every n" if question.get("n") is None else f"n = {question['n']}"
    text, details = proving.heading(proof)
    line = f"{' and '.join(question['classes'])}, {where}: {asked}"
    if verdict.status != "holds":
        line += f"\n{verdict.explanation}"
    return replace(verdict, subject=entry.subject(form), explanation=f"{text}\n{line}", details=details)


def proved(
    entry: Entry, proof: Obligation | Calculation | Theorem, form: Form = Form.DEFAULT
) -> list[Verdict]:
    """The verdicts of one proof: one for each question to the prover, and otherwise just one."""
    works: list[Callable[[], Verdict]]
    if isinstance(proof, Theorem):
        works = [partial(_asked, entry, proof, form, question) for question in proof.questions(form)]
    else:
        works = [partial(proving.run_proof, entry, proof, form)]
    return [_attempt(work, entry.subject(form), *proving.heading(proof)) for work in works]


def _on_default(entry: Entry, instance: Instance, form: Form) -> Verdict:
    if instance.function is None:
        return replay.run(entry, instance, form)
    # A parameter that is wrong in itself is not the default function's doing.
    read_parameters(entry.parameters, instance.parameters)
    with located(f"no function was given, and on a default one of {counted(instance.function.n, 'item')}"):
        return replay.run(entry, instance, form)


def _parts(entry: Entry, own: Instance, form: Form) -> Iterator[Verdict]:
    checkpoint(entry.id)
    if own.function is not None or (own.parameters and entry.premises is None):
        works = [partial(replay.run, entry, own, form)]
    else:
        works = [
            partial(_on_default, entry, Instance(f, {**usual, **own.parameters}), form)
            for f, usual in entry.instances_in(form)
        ]
    for work in works:
        yield _attempt(work, entry.subject(form), "on an instance", {"scope": INSTANCES})
    if own.function is None and not own.parameters and form is Form.DEFAULT:
        for proof in entry.proofs:
            yield from proved(entry, proof)


def _report(entry: Entry, form: Form, parts: list[Verdict], as_printed: bool) -> LemmaReport:
    lines = [entry.statement_in(form), *replay.caveats(entry, form)]
    if entry.printed and form is Form.DEFAULT:
        lines.append("This is a corrected form; --as-printed runs the printed one.")
    if as_printed and not entry.printed:
        lines.append("The catalogue has no separate printed form of this statement, so the default was run.")
    for part in parts:
        basis = f" ({part.basis})" * (part.basis is not None)
        lines.append(f"{part.status}{basis}, " + part.explanation.replace("\n", "\n  "))
    details = {
        "id": entry.id,
        "form": form.value,
        "about": replay.about(entry),
        "statement": entry.statement_in(form),
        "not_proved": entry.core_of or None,
        "derived": entry.derived if entry.derived and form is Form.DEFAULT else None,
        "parts": [part.to_json() for part in parts],
    }
    worst, verified = gravest(parts), all(part.verified for part in parts)
    text = "\n".join(lines)
    return LemmaReport(
        entry.subject(form), worst.status, text, worst.backing, verified, details, tuple(parts)
    )


def run_lemma(
    name: str, own: Instance, as_printed: bool = False, timeout: float | None = None
) -> LemmaReport:
    """``lemma``, with the parameters kept apart from the options."""
    entry = find_entry(name)
    if own.function is not None:
        require_function(own.function)
    form = Form.PRINTED if as_printed and entry.printed else Form.DEFAULT
    with time_limit(or_default(timeout)), located(entry.id):
        parts: list[Verdict] = []
        try:
            parts.extend(_parts(entry, own, form))
        except Undecided as reason:
            text = f"on the instances that were left\n{reason}"
            parts.append(Verdict(entry.subject(form), "unknown", text, details={"scope": INSTANCES}))
        return _report(entry, form, parts, as_printed)


def lemma(
    name: str,
    function: SetFunction | None = None,
    /,
    *,
    as_printed: bool = False,
    timeout: float | None = None,
    **parameters: Any,
) -> LemmaReport:
    """Certify a statement's premises, and evaluate each of its steps exactly.

    With neither a function nor parameters, this runs the default instances and every proof that goes beyond
    them. An unmet premise raises ``UnmetPremise``, an ``InputError`` with ``.premise`` and ``.witness``.
    ``as_printed`` runs the statement as the paper prints it, where the default is a corrected form.

    >>> lemma("bciw.lemma-5", n=4, size=3, c=2).status
    'holds'
    """
    return run_lemma(name, Instance(function, parameters), as_printed, timeout)
