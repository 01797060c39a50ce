"""What each input contributes to each prediction."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.data.schema import Schema
from pozzolan.explain.effects import some_rows
from pozzolan.explain.interactions import interactions
from pozzolan.explain.shapley import BACKGROUND_ROWS, Explanation
from pozzolan.figures.charts import dots, matrix, name_categories, name_rows, panels, scale_x
from pozzolan.figures.labels import amount, axis_label, headers_of, names_of, output_label
from pozzolan.figures.shap_plots import effect_label, leading, rows_of_inputs, shap_bar, shap_beeswarm
from pozzolan.figures.style import BLUE, GREY, INK, PALE, new_figure, styled
from pozzolan.report.evidence import Evidence, Exhibit
from pozzolan.wording import number

PANELS = 9
INTERACTING_INPUTS = 6
INTERACTING_ROWS = 80
Pairs = Mapping[tuple[int, int], np.ndarray]


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    if not evidence.ranked:
        yield Exhibit("shap", "SHAP values", "No input varies in this table, so there is nothing to explain.")
        return
    schema, explanation = evidence.schema, evidence.explanation
    headers = dict(zip(schema.names, headers_of(schema), strict=True))
    for i, each in enumerate(evidence.explanations, 1):
        suffix, of = (f"_class_{i}", f", class {each.label}") if len(evidence.explanations) > 1 else ("", "")
        average = amount(each.base, schema.target) if each.label is None else number(each.base)
        ranking = [(headers[name], size) for name, size in each.importance(schema).items()]
        yield Exhibit(
            f"shap_bar{suffix}",
            f"SHAP importance{of}",
            f"A SHAP value is how far an input moves one row's prediction from the average, "
            f"{average}. These are its mean sizes over {len(each.X)} rows.",
            shap_bar(schema, each),
            pd.DataFrame(ranking, columns=["Input", "Mean absolute SHAP value"]),
        )
        yield Exhibit(
            f"shap_beeswarm{suffix}",
            f"SHAP beeswarm{of}",
            "A dot for each row. Where light dots lie to the right, more of the input raises the prediction.",
            shap_beeswarm(schema, each),
            pd.DataFrame(each.values, columns=headers_of(schema)),
        )
    one_class = " From here on, figures follow the class that the inputs move most."
    caption = "How each input's SHAP values are spread." + one_class * (len(evidence.explanations) > 1)
    yield Exhibit("shap_violin", "SHAP violins", caption, violins(schema, explanation))
    caption = "Each column is one row of the table, in order of its prediction."
    yield Exhibit("shap_heat_map", "SHAP heat map", caption, heat_map(schema, explanation))
    yield Exhibit(
        "shap_dependence",
        "SHAP dependence",
        "Each leading input's SHAP values against its own. Scatter at one value comes from other inputs.",
        dependence_plots(schema, explanation, evidence.ranked[:PANELS]),
    )
    if len(positions := evidence.ranked[:INTERACTING_INPUTS]) > 1:
        X = some_rows(explanation.X, INTERACTING_ROWS)
        pairs = interactions(evidence.predict, X, some_rows(evidence.data.X, BACKGROUND_ROWS), positions)
        sizes = interaction_sizes(schema, pairs, positions)
        yield Exhibit(
            "shap_interactions",
            "SHAP interactions",
            f"What two of the leading inputs do together beyond their separate effects, estimated "
            f"for {len(X)} rows.",
            interaction_matrix(sizes, effect_label(schema, explanation, "Mean absolute interaction")),
            sizes.reset_index(names="Input", allow_duplicates=True),
        )
        yield Exhibit(
            "shap_strongest_interactions",
            "The strongest interactions",
            "Where light and dark dots slope differently, the effect of one input depends on the other.",
            strongest_pairs(schema, X, pairs, effect_label(schema, explanation, "Interaction")),
        )


def interaction_sizes(schema: Schema, pairs: Pairs, positions: Sequence[int]) -> pd.DataFrame:
    sizes = pd.DataFrame(np.nan, positions, positions)
    for (i, j), values in pairs.items():
        sizes.loc[i, j] = sizes.loc[j, i] = np.abs(values).mean().round(9)
    names = dict(enumerate(names_of(schema)))
    return sizes.rename(index=names, columns=names)


@styled()
def violins(schema: Schema, explanation: Explanation) -> Figure:
    figure, axes, shown = rows_of_inputs(schema, explanation)
    values = explanation.values[:, shown]
    if len(spread := np.flatnonzero(np.ptp(values, axis=0) > 1e-9)):
        parts: Any = axes.violinplot(
            values[:, spread], spread, orientation="horizontal", widths=0.8, showextrema=False, points=60
        )
        for body in parts["bodies"]:
            body.set(facecolor=PALE, edgecolor=BLUE, alpha=1, linewidth=0.8)
    axes.plot(np.median(values, axis=0), range(len(shown)), "|", color=INK, markersize=8, label="Median")
    axes.legend(loc="lower right")
    return figure


@styled()
def heat_map(schema: Schema, explanation: Explanation) -> Figure:
    shown, names = leading(explanation), names_of(schema)
    totals = explanation.base + explanation.values.sum(axis=1)
    values = explanation.values[np.argsort(totals)][:, shown].T
    height = max(1.6, 0.24 * len(shown))
    figure = new_figure(1.8 + height)
    top, axes = figure.subplots(2, sharex=True, height_ratios=(1, height))
    top.plot(np.sort(totals), color=INK, linewidth=1)
    top.set_title(output_label(schema.target, explanation.label))
    # One scale from dark to light, since the two ends of a diverging one are the same grey.
    limit = np.quantile(np.abs(values), 0.99) or 1
    cells = axes.imshow(values, aspect="auto", vmin=-limit, vmax=limit, interpolation="nearest")
    name_rows(axes, [names[i] for i in shown], len(names))
    axes.set_xlabel("Rows, by prediction")
    axes.locator_params("x", integer=True)
    figure.colorbar(cells, ax=axes, label=effect_label(schema, explanation), extend="both")
    return figure


@styled()
def dependence_plots(schema: Schema, explanation: Explanation, shown: Sequence[int]) -> Figure:
    figure, grid = panels(len(shown), sharey=True)
    for axes, i in zip(grid, shown, strict=True):
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.scatter(explanation.X[:, i], explanation.values[:, i], **dots(len(explanation.X)))
        scale_x(axes, schema.inputs[i])
    figure.supylabel(effect_label(schema, explanation), fontsize=9, ma="center")
    return figure


@styled()
def interaction_matrix(sizes: pd.DataFrame, label: str) -> Figure:
    return matrix(sizes, label, 0, sizes.max(axis=None) or 1, lambda size: number(float(f"{size:.2g}")))


@styled()
def strongest_pairs(schema: Schema, X: np.ndarray, pairs: Pairs, label: str) -> Figure:
    strongest = sorted(pairs, key=lambda pair: -np.abs(pairs[pair]).mean())[:4]
    figure, grid = panels(len(strongest), columns=2, height=2.3, sharey=True)
    for axes, pair in zip(grid, strongest, strict=True):
        # Ages are too skewed to read as colours.
        i, j = pair[::-1] if pair[1] == schema.age else pair
        axes.axhline(0, color=GREY, linewidth=0.6)
        points = axes.scatter(X[:, i], pairs[pair].round(9), 16, X[:, j], edgecolors=GREY, linewidths=0.3)
        scale_x(axes, schema.inputs[i])
        bar = figure.colorbar(points, label=axis_label(schema.inputs[j], 26))
        name_categories(bar.long_axis, schema.inputs[j])
    figure.supylabel(label, fontsize=9, ma="center")
    return figure
