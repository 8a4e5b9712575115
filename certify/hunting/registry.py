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


def named(text: str, as_printed: bool = False) -> list[BuiltIn]:
    """The properties of a statement, or the one with this full name; in any letter case."""
    key, known = text.strip().lower(), built_in()
    found = [hunted for name, hunted in known.items() if key in (name.lower(), statement_of(name).lower())]
    if not found and key in map(str.lower, entries()):
        raise InputError(
            f"{key} takes no function that a hunt could draw; check it with: certify lemma {key}"
        )
    if not found:
        choices = known if "/" in key else dict.fromkeys(map(statement_of, known))
        raise InputError(no_such("hunt", text, choices))
    if as_printed and not (found := [hunted for hunted in found if hunted.printed]):
        raise InputError(f"{key} has no separate printed form to hunt; leave out --as-printed")
    return found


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
