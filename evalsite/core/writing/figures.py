"""The look of every figure, and its bytes as SVG, PDF or PNG.

    with new_figure(6, 3) as (figure, axes):
        axes.barh([shorten(name) for name in names], scores)
    svg = render(figure, "svg")

matplotlib keeps its style in one global, so drawing holds a lock and restores the caller's style after it.
"""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

ACCENT = "#1f5f8b"
CONTRAST = "#b4530a"
"""A second colour that stays apart from the accent for colour-blind readers."""
INK = "#22262b"
MUTED = "#6b7480"
FAINT = "#dde2e7"

# No dates or versions, so that the same figure is always the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
FORMATS = tuple(_METADATA)

# Tried in turn, where installed, for scripts that the bundled DejaVu Sans lacks.
_FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Bengali", "Noto Sans Tamil"),
    *("Noto Sans Thai", "Noto Sans Ethiopic", "WenQuanYi Zen Hei", "Droid Sans Fallback", "FreeSerif"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
)
NO_FONT = (
    "Boxes stand for letters that no font on this computer has.\n"
    "Install the Noto fonts where evalsite runs, or take the SVG."
)
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_lock = threading.RLock()


@cache
def _style() -> dict[str, Any]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {
        "font.family": [
            "DejaVu Sans",
            *(name for name in _FALLBACK_FONTS if name in installed),
            "sans-serif",
        ],
        "font.size": 9.5,
        "text.parse_math": False,
        "text.color": INK,
        "axes.prop_cycle": f"cycler(color={[ACCENT, CONTRAST, MUTED]})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": MUTED,
        "axes.labelcolor": INK,
        "axes.axisbelow": True,
        "axes.titlesize": 10.5,
        "axes.titlelocation": "left",
        "axes.titley": 1.0,
        "grid.color": FAINT,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "lines.linewidth": 1.4,
        "savefig.dpi": 200,
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        "svg.fonttype": "none",  # The browser has a font for every script.
        "svg.hashsalt": "evalsite",
    }


@contextmanager
def _styled() -> Iterator[None]:
    with _lock, style.context(["default", _style()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


@contextmanager
def new_figure(
    width: float = 6, height: float = 3.6, *, margins: tuple[float, float, float, float] | None = None
) -> Iterator[tuple[Figure, Axes]]:
    """Make a figure with one pair of axes, sized in inches. Draw on it inside the `with` block.

    The margins fit themselves to the labels. Fixed ones (left, bottom, right, top) save laying out twice.
    """
    with _styled():
        figure = Figure(figsize=(width, height), layout=None if margins else "constrained")
        if margins:
            left, bottom, right, top = margins
            figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
        yield figure, figure.add_subplot()


def shorten(text: str, length: int = 32) -> str:
    """Cut users' text to a label of one line that leaves room for the picture."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def render(figure: Figure, format: str) -> bytes:
    """Write the figure in one of `FORMATS`. A PDF or PNG with letters that no font here has says so at its foot."""
    with _styled():
        picture = _saved(figure, format)  # The ticks get their labels only now.
        if format == "svg":
            return _NOT_IN_XML.sub(b"", picture)
        if (letters := _letters(figure)) and not letters <= _drawable():
            note = figure.text(0, 0, NO_FONT, color=CONTRAST, fontsize=8, va="top")
            picture = _saved(figure, format, bbox_inches="tight")
            note.remove()
    return picture


def _saved(figure: Figure, format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, metadata=_METADATA[format], **options)
    return buffer.getvalue()


def _letters(figure: Figure) -> set[int]:
    text = "".join(each.get_text() for each in figure.findobj(Text))
    return {ord(letter) for letter in text if letter.isprintable() and not letter.isascii()}


@cache
def _drawable() -> frozenset[int]:
    paths = (
        font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _style()["font.family"]
    )
    return frozenset().union(*(font_manager.get_font(path).get_charmap() for path in paths))
