"""The layouts that several figures share."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from pozzolan.present.labels import number, shorten
from pozzolan.present.style import WIDTH, new_figure

MOST_ROWS = 15


def row_figure(rows: int) -> tuple[Figure, Axes]:
    """As tall as its rows need."""
    figure = new_figure(max(1.8, 0.8 + 0.27 * rows))
    return figure, figure.subplots()


def name_rows(axes: Axes, names: Sequence[str], total: int = 0) -> None:
    """Names the rows from the top down, and says so if they are only some of `total`."""
    axes.set_yticks(range(len(names)), [shorten(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    if total > len(names):
        axes.set_title(f"The leading {len(names)} of {total}")


def ranked_bars(names: Sequence[str], sizes: np.ndarray, label: str) -> Figure:
    shown = np.argsort(-sizes, kind="stable")[:MOST_ROWS]
    figure, axes = row_figure(len(shown))
    axes.barh(range(len(shown)), sizes[shown], 0.65)
    for place, size in enumerate(sizes[shown]):
        axes.text(max(size, 0), place, f" {number(size)}", va="center", fontsize=8, in_layout=False)
    name_rows(axes, [names[i] for i in shown], len(names))
    axes.use_sticky_edges = bool(sizes.max() > 0)
    axes.margins(x=0.15)
    axes.set_xlabel(label)
    return figure


def panels(count: int, columns: int = 3, height: float = 1.9, **sharing: bool) -> tuple[Figure, list[Axes]]:
    """A grid of small plots, each `height` inches tall."""
    columns = 2 if count == 4 else min(columns, count)
    rows = math.ceil(count / columns)
    figure = new_figure(0.3 + rows * height, WIDTH if count > 1 else 0.7 * WIDTH)
    grid: list[Axes] = []
    for place in range(count):
        shared = {name: grid[0] for name in sharing if grid}
        grid.append(axes := figure.add_subplot(rows, columns, place + 1, **shared))
        axes.locator_params(nbins=4)
    return figure, grid


def log_x(axes: Axes) -> None:
    """A logarithmic axis in plain numbers. Call it once the data is drawn."""
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 150 * low else (1, 3)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
