"""What all figures share: their look, and how they are saved."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from certify.core.errors import InputError
from certify.core.text import printable
from certify.formats.files import PathLike, source_name
from certify.formats.writing import atomic_output, check_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#666666"

# Without a date, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.hashsalt": "certify",
}


def check_plot(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, a figure that could not be saved."""
    check_output(path, inputs)
    if Path(path).suffix.lower() not in _METADATA:
        raise InputError(f"{source_name(path)}: the name of a plot must end in .png, .svg or .pdf")
    if find_spec("matplotlib") is None:
        raise InputError('plots need matplotlib: pip install ".[plot]"')


def literal(text: object, width: int = 70) -> str:
    """Users' text, cut to ``width`` characters, which matplotlib will not take for mathematics."""
    shown = printable(text)
    return (shown if len(shown) <= width else shown[: width - 1] + "…").replace("$", r"\$")


@contextmanager
def drawing(path: PathLike, size: tuple[float, float], inputs: Iterable[PathLike] = ()) -> Iterator["Figure"]:
    """Give a blank figure of ``size`` inches, and save it if the block succeeds. No window is opened."""
    check_plot(path, inputs)
    from matplotlib import style
    from matplotlib.figure import Figure

    suffix = Path(path).suffix.lower()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=size, dpi=150)
        figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.1)
        yield figure
        with atomic_output(path, inputs) as temporary:
            figure.savefig(temporary, format=suffix[1:], metadata=_METADATA[suffix])
