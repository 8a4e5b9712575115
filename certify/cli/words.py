"""Words of a command line that Typer leaves as text."""

from typing import Any


def read_value(text: str) -> Any:
    """JSON if it starts like a list or an object; else a list if it has commas; else one word or number."""
    from certify.formats.jsontext import parse_json

    text = text.strip()
    if text[:1] in ("[", "{"):
        return parse_json(text)
    if "," in text:
        return [read_value(entry) for entry in text.removesuffix(",").split(",")]
    is_number = text.isascii() and text.isdigit() and len(text) < 19 and text == str(int(text))
    return int(text) if is_number else text


def is_count(text: str) -> bool:
    """Whether the text is a number of items."""
    return text.isascii() and text.isdigit() and len(text) < 10
