"""How far predicted numbers are from measured ones."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pozzolan.data.schema import Target
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.figures.charts import dots
from pozzolan.figures.labels import axis_label, family_name, header_of, with_unit
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, new_figure, series, styled
from pozzolan.models.rounding import decimals_for
from pozzolan.report.evidence import Evidence, Exhibit
from pozzolan.scoring.metrics import ratio_scores
from pozzolan.wording import number

BANDS = {0.15: "--", 0.3: ":"}
MPA_EDGES = (1, 3, 5, 10)  # as papers on strength have them


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    evaluation, held_out = evidence.evaluation, evidence.evaluation.held_out
    rows = held_out.to_frame().assign(error=held_out.predicted - held_out.measured)
    yield Exhibit(
        "predicted",
        "Predicted against measured",
        f"The model on {evidence.tested_on}, each prediction with its interval.{_ratios(held_out)}",
        predicted_against_measured(held_out, evaluation.confidence_level),
    )
    yield Exhibit(
        "errors",
        "Error of each row",
        "Above zero, the model promised more than was measured.",
        errors_by_row(held_out),
        rows.round(decimals_for(evidence.data)).assign(origin=evidence.data.origins[held_out.rows]),
    )
    bands = error_bands(held_out)
    caption = "The held-out rows by the size of their error."
    yield Exhibit("error_bands", "Errors by band", caption, band_bars(bands), bands)
    yield Exhibit(
        "coverage",
        "How often the intervals held",
        f"They aim at {100 * evaluation.confidence_level:g}% of all rows. A small group strays by chance.",
        table=pd.DataFrame(
            [
                (_group(evidence, each.group), each.rows, 100 * each.covered, each.width)
                for each in evaluation.coverage
            ],
            columns=["Group", "Rows", "Held (%)", with_unit("Mean width", held_out.target)],
        ),
    )
    if (spread := held_out.measured.std()) > 0:
        points = taylor_points(held_out.measured, evidence.by_family().test)
        yield Exhibit(
            "taylor",
            "Taylor diagram",
            "The nearer to the star, the better: dashed arcs are the RMSE once the bias is taken out."
            + evidence.about_refits,
            taylor_diagram(points, spread, held_out.target),
            points,
        )


def error_bands(held_out: HeldOut) -> pd.DataFrame:
    errors = np.abs(held_out.predicted - held_out.measured)
    rounded = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, np.quantile(errors, 0.9) or 1)[1:]
    is_usual = held_out.target.unit == "MPa" and MPA_EDGES[0] < np.median(errors) < MPA_EDGES[-1]
    edges = MPA_EDGES if is_usual else tuple(rounded)
    names = [
        f"under {edges[0]:g}",
        *(f"{a:g} to {b:g}" for a, b in pairwise(edges)),
        f"{edges[-1]:g} or more",
    ]
    counts = np.bincount(np.digitize(errors, edges), minlength=len(names))
    label = with_unit("Absolute error", held_out.target)
    return pd.DataFrame({label: names, "Rows": counts, "Share (%)": 100 * counts / len(errors)})


def taylor_points(measured: np.ndarray, by_family: Mapping[str, np.ndarray]) -> pd.DataFrame:
    rows = [
        (family_name(name), np.corrcoef(measured, each)[0, 1] if np.ptp(each) else 0, each.std())
        for name, each in by_family.items()
    ]
    return pd.DataFrame(rows, columns=["Family", "Correlation", "Standard deviation"])


@styled()
def predicted_against_measured(held_out: HeldOut, confidence_level: float) -> Figure:
    figure = new_figure(4.7, 4.9)
    axes, x, y = figure.subplots(), held_out.measured, held_out.predicted
    look = dots(len(x))
    axes.scatter(x, y, zorder=3, label="Held-out row", **look)
    if held_out.lower is not None and held_out.upper is not None:
        label, crowd = f"Its {100 * confidence_level:g}% interval", look["rasterized"]
        axes.vlines(x, held_out.lower, held_out.upper, "#a9c6de", lw=0.7, label=label, rasterized=crowd)
    ends = np.array(
        [min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])]
    )
    axes.plot(ends, ends, color=INK, linewidth=0.9, label="No error")
    if x.min() >= 0:
        ends = ends.clip(0)
        for share, dashes in BANDS.items():
            axes.plot(ends, (1 + share) * ends, dashes, color=GREY, linewidth=0.9, label=f"±{share:.0%}")
            axes.plot(ends, (1 - share) * ends, dashes, color=GREY, linewidth=0.9)
    axes.set(xlim=ends, ylim=ends)
    axes.set_xlabel(axis_label(held_out.target, 56, ", measured"))
    axes.set_ylabel(axis_label(held_out.target, 56, ", predicted"))
    axes.legend(loc="upper left")
    return figure


@styled()
def errors_by_row(held_out: HeldOut) -> Figure:
    order = np.argsort(held_out.measured, kind="stable")
    measured, predicted = held_out.measured[order], held_out.predicted[order]
    figure, places = new_figure(4.2), np.arange(1, len(order) + 1)
    values, errors = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    values.plot(places, measured, color=INK, linewidth=1, label="Measured")
    values.scatter(places, predicted, label="Predicted", **dots(len(order)))
    values.set_ylabel(axis_label(held_out.target, 28))
    values.legend(loc="upper left")
    errors.stairs(predicted - measured, np.arange(len(order) + 1) + 0.5, fill=True, color=BLUE)
    errors.axhline(0, color=INK, linewidth=0.8)
    errors.set(xlabel="Held-out rows, by measured value", ylabel=with_unit("Error", held_out.target))
    errors.use_sticky_edges = False
    figure.align_ylabels()
    return figure


@styled()
def band_bars(bands: pd.DataFrame) -> Figure:
    figure = new_figure(2.6, 5)
    axes = figure.subplots()
    axes.bar_label(axes.bar(bands.iloc[:, 0], bands["Share (%)"], 0.65), fmt="{:.0f}%", fontsize=8, padding=2)
    axes.set(xlabel=bands.columns[0], ylabel="Share of rows (%)")
    axes.margins(y=0.12)
    return figure


@styled()
def taylor_diagram(points: pd.DataFrame, spread: float, target: Target) -> Figure:
    """`spread` is the standard deviation of the measurements."""
    figure, reach = new_figure(4.4), 1.2 * max(spread, points["Standard deviation"].max())
    axes: Any = figure.add_subplot(projection="polar")
    marks = [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
    if has_negative := points["Correlation"].min() < 0:
        marks = [-0.9, -0.6, -0.3, 0, 0.3, 0.6, 0.8, 0.9, 0.99]
    axes.set_xticks(np.arccos(marks), map(str, marks))
    axes.set(xlim=(0, np.pi if has_negative else np.pi / 2), ylim=(0, reach))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    turn = np.linspace(0, np.pi, 120)
    for error in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, spread)[1:]:
        arc = spread + error * np.exp(1j * turn)
        axes.plot(np.angle(arc), np.abs(arc), "--", color=GREY, linewidth=0.6)
        axes.annotate(number(error), (np.angle(arc[80]), np.abs(arc[80])), color=GREY, size=7, ha="right")
    axes.plot(0, spread, "*", color=ORANGE, mec=INK, markersize=13, clip_on=False, zorder=4, label="Measured")
    for i, (family, r, deviation) in enumerate(points.itertuples(index=False)):
        look = series(i) | {"linestyle": "", "markersize": 7, "fillstyle": "none", "markeredgewidth": 1.3}
        axes.plot(np.arccos(r), deviation, label=family, clip_on=False, **look)
    axes.text(
        np.pi / 4,
        (1.25 if has_negative else 1.14) * reach,
        "Correlation",
        rotation=-45,
        ha="center",
        va="center",
    )
    axes.set_xlabel(with_unit("Standard deviation", target), labelpad=-40 if has_negative else 20)
    figure.legend(loc="outside right upper")
    return figure


def _group(evidence: Evidence, group: str) -> str:
    """A band of ages was stored under the age's header."""
    if (position := evidence.schema.age) is None:
        return group
    age = evidence.schema.inputs[position]
    return header_of(age) + group.removeprefix(age.name) if group.startswith(f"{age.name} ") else group


def _ratios(held_out: HeldOut) -> str:
    if len(held_out.rows) < 2 or held_out.predicted.min() <= 0 or held_out.measured.min() <= 0:
        return ""
    ratios = ratio_scores(held_out.measured, held_out.predicted)
    return (
        f" Measured/predicted has a mean of {ratios['ratio_mean']:.3f}, and a coefficient of variation of "
        f"{ratios['ratio_cv']:.3f}."
    )
