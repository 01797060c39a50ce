"""Which inputs the model leans on, and how its prediction follows them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.schema import Role
from pozzolan.explain.age_curve import AgeCurve, over_age
from pozzolan.explain.effects import dependence, output_ranges, some_rows, sweep
from pozzolan.explain.impurity import impurity_importance
from pozzolan.figures.charts import panels, ranked_bars, scale_x
from pozzolan.figures.effect_plots import curve_label, draw_over_age
from pozzolan.figures.labels import axis_label, family_name, headers_of, names_of, output_label, shorten, wrap
from pozzolan.figures.style import BLUE, INK, ORANGE, PALE, styled
from pozzolan.report.evidence import Evidence, Exhibit

PANELS = 9
ROWS, SURFACE_ROWS, SURFACE_STEPS = 100, 30, 14
Curves = Mapping[int, tuple[np.ndarray, np.ndarray]]
Surfaces = Mapping[tuple[int, int], tuple[list[np.ndarray], np.ndarray]]


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    if not evidence.ranked:
        return
    yield from _importances(evidence)
    data, predict, names = evidence.data, evidence.predict, headers_of(evidence.schema)
    label = output_label(data.schema.target, evidence.explanation.label, 50)

    X, curves = some_rows(data.X, ROWS), {}
    for i in evidence.ranked[:PANELS]:
        grid = sweep(data, i)
        curves[i] = grid, dependence(predict, X, [i], [grid])
    yield Exhibit(
        "partial_dependence",
        "Partial dependence",
        f"The mean prediction for {len(X)} rows as one input is swept, with the middle 80% of the rows "
        "shaded. The other inputs stay as they were, so some of these mixes would not fill a cubic metre. "
        "Ticks mark the deciles of the tested values.",
        one_way(data, curves, wrap(label, 54 if len(curves) > 3 else 28)),
        pd.DataFrame(
            {"Input": names[i], "Value": categories[int(x)] if categories else x, "Mean prediction": y}
            for i, (grid, rows) in curves.items()
            for categories in [data.schema.inputs[i].categories]
            for x, y in zip(grid, rows.mean(axis=0), strict=True)
        ),
    )
    surfaces = {}
    for i, j in combinations([i for i in evidence.ranked if not data.schema.inputs[i].categories][:3], 2):
        pair = (j, i) if j == data.schema.age else (i, j)
        grids = [sweep(data, each, SURFACE_STEPS) for each in pair]
        surfaces[pair] = grids, dependence(predict, X[:SURFACE_ROWS], pair, grids).mean(axis=0)
    if surfaces:
        yield Exhibit(
            "partial_dependence_pairs",
            "Two-way partial dependence",
            "The mean prediction as two of the leading numeric inputs are swept. Dots are tested rows, and "
            "far from them the surface is a guess.",
            two_way(data, surfaces, label.replace("\n", " ")),
        )
    if data.schema.age in evidence.ranked:
        # By composition alone, since a label may join unlike batches.
        tested = replace(data, mixes=find_mixes(data.schema, data.X))
        rows = well_tested_mixes(tested)
        origins = ", ".join(data.origins[rows])
        yield Exhibit(
            "age",
            "Prediction against age",
            f"Some of the mixes tested at most ages ({origins}). The model learned from their results, "
            "so this shows the shape of its curves and not its accuracy.",
            age_curves(tested, {row: over_age(evidence.model, data.X[row]) for row in rows}),
        )


def _importances(evidence: Evidence) -> Iterator[Exhibit]:
    schema = evidence.schema

    def ranking(name: str, caption: str, label: str, sizes: np.ndarray) -> Exhibit:
        table = pd.DataFrame({"Input": headers_of(schema), label: sizes}).sort_values(label, ascending=False)
        title = name.replace("_", " ").capitalize()
        return Exhibit(name, title, caption, ranked_bars(names_of(schema), sizes, label), table)

    are_few = evidence.evaluation.reliance and evidence.data.mix_count < MIN_MIXES
    rows = "its training rows" if are_few else evidence.tested_on
    yield ranking(
        "permutation_importance",
        f"How much worse the model does on {rows} when one input is shuffled.",
        f"Rise in {evidence.metric_label(evidence.evaluation.loss)}",
        np.array([evidence.evaluation.importance[name] for name in schema.names]),
    )
    trees = evidence.trees()
    for name, member in trees.items():
        yield ranking(
            "impurity_importance",
            f"Each input's share of the {member.library.importance} from splits in the best family of trees, "
            f"{family_name(name)}, refitted on the table's own columns alone. This measure favours inputs "
            "with many values.",
            f"Share of the {member.library.importance} (%)",
            100 * impurity_importance(member, len(schema.inputs)),
        )
    if not trees:
        yield Exhibit("impurity_importance", "Impurity importance", "No family of trees was tuned.")
    ranges = output_ranges(evidence.predict, evidence.data)
    yield ranking(
        "range_sensitivity",
        "How far the prediction moves as one input crosses its tested range, with the others at their means.",
        "Share of the summed ranges (%)",
        100 * ranges / (ranges.sum() or 1),
    )


def well_tested_mixes(data: Dataset) -> np.ndarray:
    """A row each of a low, a middling and a high mix, from the quarter that were tested at most ages."""
    rows = pd.DataFrame({"row": range(len(data)), "age": data.X[:, data.schema.age], "y": data.y})
    mixes = rows.groupby(data.mixes).agg({"row": "first", "age": "nunique", "y": "mean"})
    ranked = mixes[mixes["age"] >= mixes["age"].quantile(0.75)].sort_values("y")["row"].to_numpy()
    return pd.unique(ranked[(len(ranked) * np.array([0.1, 0.5, 0.9])).astype(int)])


@styled()
def one_way(data: Dataset, curves: Curves, label: str) -> Figure:
    figure, grid = panels(len(curves), sharey=True)
    for axes, (i, (values, rows)) in zip(grid, curves.items(), strict=True):
        low, high = np.quantile(rows, [0.1, 0.9], axis=0)
        if data.schema.inputs[i].categories:
            axes.bar(values, high - low, 0.5, low, color=PALE)
            axes.plot(values, rows.mean(axis=0), "o", color=BLUE)
        else:
            axes.fill_between(values, low, high, color=PALE)
            axes.plot(values, rows.mean(axis=0), color=BLUE)
            deciles = np.nanquantile(data.X[:, i], np.linspace(0.1, 0.9, 9))
            axes.vlines(deciles, 0, 0.05, INK, linewidth=0.6, transform=axes.get_xaxis_transform())
        axes.use_sticky_edges = False
        scale_x(axes, data.schema.inputs[i])
    figure.supylabel(label, fontsize=9, ma="center")
    return figure


@styled()
def two_way(data: Dataset, surfaces: Surfaces, label: str) -> Figure:
    figure, grid = panels(len(surfaces), height=2.9)
    every = np.concatenate([surface.ravel() for _, surface in surfaces.values()])
    levels = MaxNLocator(10).tick_values(every.min(), every.max() + 1e-9)
    X = some_rows(data.X, 400)
    for axes, ((i, j), (grids, surface)) in zip(grid, surfaces.items(), strict=True):
        filled = axes.contourf(*grids, surface.T, levels)
        axes.scatter(X[:, i], X[:, j], 4, "white", edgecolors=INK, linewidths=0.25, clip_on=False)
        scale_x(axes, data.schema.inputs[i])
        axes.set_ylabel(axis_label(data.schema.inputs[j], 22))
    figure.colorbar(filled, ax=grid, label=label, location="top", aspect=40, shrink=0.7)
    return figure


@styled()
def age_curves(data: Dataset, by_row: Mapping[int, AgeCurve]) -> Figure:
    age = data.schema.positions(Role.AGE)[0]
    figure, grid = panels(len(by_row), height=2.9, sharey=True)
    for axes, (row, curve) in zip(grid, by_row.items(), strict=True):
        draw_over_age(axes, curve)
        if not data.schema.target.classes:
            own = data.mixes == data.mixes[row]
            axes.plot(data.X[own, age], data.y[own], "D", color=ORANGE, mec=INK, mew=0.5, label="Measured")
        axes.set_title(shorten(data.origins[row], 24))
    grid[0].set_ylabel(curve_label(data.schema.target))
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
