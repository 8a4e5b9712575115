"""Exact, certified answers about set functions.

Names are imported on first use, so that a small job starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify import families, fourier, learners, strategies  # noqa: F401
    from certify.api.build import build as build
    from certify.api.check import Report as Report
    from certify.api.check import check as check
    from certify.api.check import classify as classify
    from certify.api.enumerate import enumerate as enumerate
    from certify.api.export import export as export
    from certify.api.extend import extend as extend
    from certify.api.find import find as find
    from certify.api.gap import gap as gap
    from certify.api.hunt import hunt as hunt
    from certify.api.learn import learn as learn
    from certify.api.lemma import lemma as lemma
    from certify.api.papers import papers as papers
    from certify.api.prove import prove as prove
    from certify.api.spectrum import spectrum as spectrum
    from certify.api.verify import Accepted as Accepted
    from certify.api.verify import verify as verify
    from certify.classes.beyond import Formula as Formula
    from certify.core.errors import CertifyError as CertifyError
    from certify.core.errors import InputError as InputError
    from certify.core.errors import Rejected as Rejected
    from certify.core.errors import Undecided as Undecided
    from certify.core.setfunction import SetFunction as SetFunction
    from certify.core.verdict import Verdict as Verdict
    from certify.engines.loading import load_engines as load_engines
    from certify.formats.reading import read as read
    from certify.formats.reading import read_all as read_all
    from certify.formats.writing import write as write

__version__ = "0.1.0"

_COMMANDS = "build check enumerate export extend find gap hunt learn lemma papers prove spectrum verify"
_HOMES = {
    **{name: f"api.{name}" for name in _COMMANDS.split()},
    **dict.fromkeys(["classify", "Report"], "api.check"),
    **dict.fromkeys(["CertifyError", "InputError", "Rejected", "Undecided"], "core.errors"),
    **dict.fromkeys(["read", "read_all"], "formats.reading"),
    "Accepted": "api.verify",
    "Formula": "classes.beyond",
    "SetFunction": "core.setfunction",
    "Verdict": "core.verdict",
    "load_engines": "engines.loading",
    "write": "formats.writing",
}
_PACKAGES = ("families", "fourier", "learners", "strategies")
# A star import must not hide the builtin.
__all__ = sorted(_HOMES.keys() - {"enumerate"})


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _PACKAGES:
            return import_module(f"certify.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'certify' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"certify.{_HOMES[name]}"), name)
        return value
