"""One look for every figure, readable in greyscale and with any colour vision."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

# After Okabe and Ito. Blue and orange differ in lightness too, so they stay apart without colour.
BLUE, ORANGE, GREY, PALE, INK = "#005a96", "#e69f00", "#7a7a7a", "#d3e3f0", "#222222"
COLOURS = (BLUE, ORANGE, "#009e73", INK, "#cc79a7", "#56b4e9", "#d55e00")
MARKERS, DASHES = "os^DvPX<>ph*d", ("-", "--", "-.", ":")
# In inches: one column of a journal's page, one and a half, and two. Elsevier gives them in millimetres.
WIDTHS = (90 / 25.4, 140 / 25.4, 190 / 25.4)
WIDTH = WIDTHS[-1]

# For the scripts that matplotlib's own font lacks: the first of each row that this machine has.
FALLBACK_FONTS = (
    ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "WenQuanYi Micro Hei"),
    ("Malgun Gothic", "Apple SD Gothic Neo"),
    ("Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari"),
    ("Noto Sans Thai", "Leelawadee UI", "Thonburi"),
    ("Arial Unicode MS",),
)
SETTINGS = {
    "text.parse_math": False,  # a header may hold dollar signs
    "text.color": INK,
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # left to itself, matplotlib measures every axis to place a title
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": f"cycler(color=[{BLUE!r}])",
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.markersize": 4,
    "image.cmap": "cividis",
    "pdf.fonttype": 42,  # TrueType, so that the text can be edited
    "svg.hashsalt": "pozzolan",  # the same figure gives the same file
}
SAVING: dict[str, Any] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}

# matplotlib keeps its settings in one global, so only one thread at a time may borrow it.
_BORROWING = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Decorates each function that makes a figure. The user's own settings are put back afterwards."""
    settings: Any = SETTINGS | {"font.family": _fonts()}
    with _BORROWING, matplotlib.style.context(settings, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


class _StyledFigure(Figure):
    @styled()
    def draw(self, renderer: RendererBase) -> None:
        """Ticks are made only as a figure is drawn, which may be by another library."""
        super().draw(renderer)


def new_figure(height: float = 3.8, width: float = WIDTH) -> Figure:
    """An empty figure that pyplot does not know of, at the nearest of `WIDTHS`. Sizes are in inches."""
    return _StyledFigure((min(WIDTHS, key=lambda each: abs(each - width)), height), layout="constrained")


def series(position: int) -> dict[str, Any]:
    """The look of one line among several, which differs from the others in more than colour."""
    choices = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {name: each[position % len(each)] for name, each in choices.items()}


@styled()
def render(figure: Figure, kind: str = "png", dpi: int = 150) -> bytes:
    """A figure as "png", "svg" or "pdf". It is laid out once, however often it is rendered."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    figure.savefig(image := io.BytesIO(), format=kind, dpi=dpi, **SAVING[kind])
    return image.getvalue()


def save_figure(figure: Figure, path: Path, dpi: int = 150) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(render(figure, path.suffix[1:], dpi))


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    found = ([name for name in names if name in installed][:1] for names in FALLBACK_FONTS)
    return ["DejaVu Sans", *(name for first in found for name in first)]
