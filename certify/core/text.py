"""Users' text, made safe to print."""

from collections.abc import Iterable


def printable(text: object) -> str:
    r"""Escape whatever a terminal would act on.

    >>> print(printable("a\x1b[2J"))
    a\x1b[2J
    """
    text = str(text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(text: object, width: int = 40) -> str:
    """Quote text in a message, cut to ``width`` characters."""
    text = str(text)
    return f'"{printable(text[:width])}{"…" if len(text) > width else ""}"'


def no_such(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that ``name`` is not one of ``known``, with the nearest match or else the whole list."""
    from difflib import get_close_matches

    known = list(known)
    close = get_close_matches(str(name)[:100], known, n=1)
    advice = f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(known)}."
    return f"there is no {kind} {quoted(name)}. {advice}"


def counted(count: int, noun: str) -> str:
    """Write "1 item" or "2 items"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
