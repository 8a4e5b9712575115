"""The exceptions that certify raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class CertifyError(Exception):
    """Base of every deliberate error."""


class InputError(CertifyError, ValueError):
    """A file, argument or function cannot be used as given."""


class Malformed(InputError):
    """A statement is wrong in its form, whatever the items are."""


class NotCovered(InputError):
    """A sound certificate of a kind that an exporter does not write."""


class TooLarge(InputError):
    """The job is past a stated limit, or past free memory."""


class Rejected(CertifyError):
    """A certificate does not establish its claim."""


class Unreadable(Rejected, InputError):
    """The data is not a certificate that this release can read."""


class Undecided(CertifyError):
    """No verdict was reached. A search raises it to give up; so does ``bool`` of an unknown verdict."""


class TimeUp(Undecided):
    """The time limit passed."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put ``place`` (a file, a line, a cell) in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise
