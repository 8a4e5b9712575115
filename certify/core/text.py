"""Users' text, made safe to print."""

from collections.abc import Iterable, Mapping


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
    """Say that ``name`` is not one of ``known``, with the nearest match, and the list unless it is long."""
    from difflib import get_close_matches

    known = list(known)
    close = get_close_matches(str(name)[:100], known, n=1)
    guess = f' Did you mean "{close[0]}"?' if close else ""
    choices = f" Choose from: {', '.join(known)}." if not close or len(known) <= 20 else ""
    return f"there is no {kind} {quoted(name)}.{guess}{choices}"


def counted(count: int, noun: str) -> str:
    """Write "1 item" or "2 items"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def html_table(
    head: Iterable[str], rows: Iterable[Iterable[str]], styles: Mapping[str, str] | None = None
) -> str:
    """A table for a notebook, in which all text stays text. ``styles`` gives CSS for cells by their text."""
    from html import escape

    def row(tag: str, cells: Iterable[str]) -> str:
        style = "text-align:left;white-space:pre-wrap;"
        return (
            "<tr>"
            + "".join(f'<{tag} style="{style}{(styles or {}).get(c, "")}">{escape(c)}</{tag}>' for c in cells)
            + "</tr>"
        )

    # The classes keep a notebook from reading dollar signs in names as mathematics.
    body = row("th", head) + "".join(row("td", cells) for cells in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'
