"""SHAP values as figures.

SHAP's own plots take seconds to import, draw through pyplot and read dollar signs as formulas.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from pozzolan.data.schema import Schema
from pozzolan.explain.shapley import Explanation
from pozzolan.figures.charts import MOST_ROWS, name_rows, ranked_bars, row_figure
from pozzolan.figures.labels import amount, before_numbers, names_of, output_label, shorten, with_unit
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, styled
from pozzolan.wording import number

WATERFALL_ROWS = 10


@styled()
def shap_bar(schema: Schema, explanation: Explanation) -> Figure:
    label = effect_label(schema, explanation, "Mean absolute SHAP value")
    return ranked_bars(names_of(schema), explanation.sizes, label)


@styled()
def shap_beeswarm(schema: Schema, explanation: Explanation) -> Figure:
    figure, axes, shown = rows_of_inputs(schema, explanation)
    values = explanation.values[:, shown]
    heights = np.arange(len(shown)) + np.apply_along_axis(_swarm, 0, values, np.ptp(values) / 70 or 1)
    ranks = pd.DataFrame(explanation.X[:, shown]).rank()
    levels = ((ranks - 0.5) / ranks.count()).to_numpy(copy=True)
    levels[:, [bool(schema.inputs[i].categories) for i in shown]] = np.nan
    known = np.isfinite(levels)
    axes.scatter(values[known], heights[known], 9, levels[known], vmin=0, vmax=1, linewidths=0)
    axes.scatter(values[~known], heights[~known], 9, GREY, marker="x", linewidths=0.6)
    bar = figure.colorbar(ScalarMappable(), ax=axes, aspect=40, pad=0.02)
    bar.set_ticks([0, 1], labels=["low", "high"])
    bar.set_label("Value of the input" + ("" if known.all() else "\n(× blank or a category)"), labelpad=-10)
    return figure


@styled()
def shap_waterfall(schema: Schema, explanation: Explanation, row: int) -> Figure:
    """From the average prediction to that of one row, one input at a time."""
    x, values, names = explanation.X[row], explanation.values[row], names_of(schema)
    order = np.argsort(-np.abs(values), kind="stable")
    shown = order if len(order) <= WATERFALL_ROWS else order[: WATERFALL_ROWS - 1]
    steps = list(values[shown])
    labels = [
        f"{before_numbers(shorten(names[i], 28))} = {shorten(amount(x[i], schema.inputs[i]), 16)}"
        for i in shown
    ]
    if len(rest := order[len(shown) :]):
        steps.append(values[rest].sum())
        labels.append(f"{len(rest)} other inputs")
    ends = explanation.base + np.cumsum(steps[::-1])[::-1]
    starts, places = ends - steps, np.arange(len(steps))

    figure, axes = row_figure(len(steps) + 1)
    axes.barh(places, steps, 0.65, starts, color=[BLUE if step >= 0 else ORANGE for step in steps])
    axes.vlines(starts[:-1], places[:-1], places[1:], GREY, linewidth=0.6)
    for place, (step, right) in enumerate(zip(steps, np.maximum(starts, ends), strict=True)):
        axes.text(right, place, f" {number(step, '+')}", va="center", fontsize=8, in_layout=False)
    low, high = min(ends.min(), explanation.base), max(ends.max(), explanation.base)
    span = high - low or 1
    axes.set_xlim(low - 0.04 * span, high + 0.2 * span)
    axes.axvline(explanation.base, color=GREY, linestyle=":", linewidth=1, zorder=0)
    axes.axvline(ends[0], color=INK, linewidth=0.8, zorder=0)
    axes.set_yticks(places, labels)
    axes.set_ylim(len(steps) - 0.4, -0.6)
    axes.set_title(f"From the average, {number(explanation.base)}, to {number(ends[0])}")
    axes.set_xlabel(output_label(schema.target, explanation.label, 46))
    return figure


def effect_label(schema: Schema, explanation: Explanation, text: str = "SHAP value") -> str:
    if explanation.label is None:
        return with_unit(text, schema.target)
    return f"{text}\n(probability of class {shorten(explanation.label, 16)})"


def leading(explanation: Explanation) -> np.ndarray:
    """The positions of the inputs that matter most."""
    return np.argsort(-explanation.sizes, kind="stable")[:MOST_ROWS]


def rows_of_inputs(schema: Schema, explanation: Explanation) -> tuple[Figure, Axes, np.ndarray]:
    shown, names = leading(explanation), names_of(schema)
    figure, axes = row_figure(len(shown) + 1)
    name_rows(axes, [names[i] for i in shown], len(names))
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.set_xlabel(effect_label(schema, explanation))
    return figure, axes, shown


def _swarm(values: np.ndarray, width: float) -> np.ndarray:
    """Offsets that stack the values within each `width` to either side of their line."""
    bins = pd.Series(np.round(values / width))
    turn = bins.groupby(bins).cumcount().to_numpy()
    return np.ceil(turn / 2) * (-1) ** turn * min(0.1, 0.8 / (turn.max() + 1))
