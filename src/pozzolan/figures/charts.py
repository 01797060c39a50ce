"""The layouts that several figures share."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from pozzolan.data.schema import Column, Role, Target
from pozzolan.figures.labels import axis_label, shorten
from pozzolan.figures.style import BLUE, INK, ORANGE, WIDTH, new_figure, styled
from pozzolan.wording import number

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


@styled()
def ranked_bars(names: Sequence[str], sizes: np.ndarray, label: str) -> Figure:
    shown = np.argsort(-sizes, kind="stable")[:MOST_ROWS]
    figure, axes = row_figure(len(shown))
    axes.barh(range(len(shown)), sizes[shown], 0.65)
    for place, size in enumerate(sizes[shown]):
        axes.text(
            max(size, 0), place, f" {number(round(size, 12))}", va="center", fontsize=8, in_layout=False
        )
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


def labels_in(column: Column | Target) -> tuple[str, ...] | None:
    return column.categories if isinstance(column, Column) else column.classes


def name_categories(axis: Axis, column: Column | Target) -> None:
    """Puts a column's labels, if it has any, in place of their positions. Of many, only some fit."""
    if labels := labels_in(column):
        places = range(0, len(labels), math.ceil(len(labels) / 8))
        shown = [shorten(labels[i], 14) for i in places]
        axis.set_ticks(places, shown, fontsize=7, **_slant(shown) if isinstance(axis, XAxis) else {})


def log_x(axes: Axes) -> None:
    """In plain numbers, since powers of ten are written as formulas."""
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=12))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())


def scale_x(axes: Axes, column: Column) -> None:
    """Makes the x axis that of an input, once it is drawn. Ages that span a decade are logarithmic."""
    low, high = axes.dataLim.intervalx
    if column.role == Role.AGE and 0 < 10 * low < high:
        log_x(axes)
    name_categories(axes.xaxis, column)
    axes.set_xlabel(axis_label(column, 24))


def dots(count: int) -> dict[str, Any]:
    """The look of a scatter. A crowd is fainter, and in an SVG is one image."""
    crowd = count > 600
    return {"s": 5 if crowd else 13, "alpha": 0.5 if crowd else 0.85, "linewidths": 0, "rasterized": crowd}


def matrix(table: pd.DataFrame, label: str, low: float, high: float, write: Callable[[float], str]) -> Figure:
    """A table as shaded cells. Each also holds its number, so that nothing rests on colour."""
    rows, columns = ([shorten(str(name), 26) for name in names] for names in table.axes)
    side, margin = max(2.6, 0.36 * len(table)), 0.075 * max(map(len, columns))
    figure = new_figure(side + 0.7 * margin + 0.6, min(WIDTH, 1.25 * side + margin + 1.3))
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("", [ORANGE, "white", BLUE] if low < 0 else ["white", BLUE])
    cells = axes.pcolormesh(table, cmap=colours, vmin=low, vmax=high, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        if np.isfinite(value):
            look: Any = {"color": "white" if value > 0.65 * high else INK, "ha": "center", "va": "center"}
            size = 6.5 if len(table) > 9 else 8
            axes.text(column + 0.5, row + 0.5, write(value), size=size, in_layout=False, **look)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, **_slant(columns))
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(cells, label=label, aspect=30)
    return figure


def interval_rows(
    axes: Axes, values: Sequence[float], spans: Sequence[tuple[float, float]], label: str
) -> None:
    """A dot with its interval on each row."""
    axes.hlines(range(len(values)), *np.transpose(spans), color=BLUE)
    axes.plot(values, range(len(values)), "o", color=BLUE, markersize=6, label=label)
    axes.grid(axis="x")


def _slant(labels: Sequence[str]) -> dict[str, Any]:
    fits = len(labels) * max(map(len, labels)) <= 18
    return {} if fits else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
