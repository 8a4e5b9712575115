"""Finding the built-in properties that an id names."""

from typing import Any

from certify.catalogue import entries
from certify.core.errors import InputError
from certify.core.text import no_such
from certify.hunting.guarantees import GUARANTEES, Guarantee
from certify.hunting.lemmas import Lemma, is_huntable

BuiltIn = Guarantee | Lemma


def built_in() -> dict[str, BuiltIn]:
    """Every built-in property by its name, ID/NAME. The learners' guarantees come first."""
    lemmas = [Lemma(entry) for entry in entries().values() if is_huntable(entry)]
    everything: list[BuiltIn] = [*GUARANTEES, *lemmas]
    return {hunted.name: hunted for hunted in everything}


def statement_of(name: str) -> str:
    """The id in a property's name."""
    return name.partition("/")[0]


def _subjects() -> dict[str, list[BuiltIn]]:
    subjects: dict[str, list[BuiltIn]] = {}
    for name, hunted in built_in().items():
        learner = [hunted.learner.name] if isinstance(hunted, Guarantee) else []
        for subject in (statement_of(name), name, *learner):
            subjects.setdefault(subject, []).append(hunted)
    return subjects


def named(text: str, as_printed: bool = False) -> tuple[str, list[BuiltIn]]:
    """The proper spelling and the properties of an id, an ID/NAME or a learner's name, in any letter case."""
    key, subjects = text.strip().lower(), _subjects()
    spelled = {subject.lower(): subject for subject in subjects}
    if key not in spelled:
        if key in map(str.lower, entries()):
            raise InputError(
                f"{key} takes no function that a hunt could draw; check it with: certify lemma {key}"
            )
        if statement := spelled.get(statement_of(key)):
            raise InputError(no_such("hunt", text, [hunted.name for hunted in subjects[statement]]))
        raise InputError(no_such("hunt", text, [name for name in subjects if "/" not in name]))
    found = [hunted for hunted in subjects[spelled[key]] if hunted.printed or not as_printed]
    if not found:
        raise InputError(f"{key} has no separate printed form to hunt; leave out --as-printed")
    return spelled[key], found


def guarantees_of(learner: type[Any], as_printed: bool = False) -> list[Guarantee]:
    """The guarantees of the nearest built-in learner that this class derives from."""
    for base in learner.__mro__:
        if found := [hunted for hunted in GUARANTEES if hunted.learner is base]:
            if as_printed and not all(hunted.printed for hunted in found):
                raise InputError(f"{learner.__name__} has no separate printed form to hunt")
            return found
    raise InputError(
        f"{learner.__name__} derives from no built-in learner; state its guarantee with certify.hunting.pmac"
    )
