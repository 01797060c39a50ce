"""The table that the model learned from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pozzolan.data.compiling.inspection import LISTED_ROWS, Finding
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Target
from pozzolan.figures.charts import labels_in, matrix, name_categories, panels
from pozzolan.figures.labels import axis_label, name_of, names_of, unit_of
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, PALE, styled
from pozzolan.report.evidence import Evidence, Exhibit

MOST_COLUMNS = 12
BINS = 20


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    data, inspection = evidence.data, evidence.inspection
    shown, which = drawn_columns(evidence)
    yield Exhibit(
        "statistics",
        "Statistics",
        f"The {len(data):,} rows that were used. The last line is the target.",
        table=statistics(data),
    )
    yield Exhibit("histograms", "Histograms", f"Rows by value.{which}", histograms(data, shown))
    if numeric := [i for i in shown if not labels_in(columns_of(data)[i][0])]:
        yield Exhibit(
            "box_plots",
            "Box plots",
            f"Median and quartiles. Whiskers reach the last value within 1.5 times the box.{which}",
            box_plots(data, numeric),
        )
    if len(numeric) > 1:
        every = correlations(data, range(len(columns_of(data))))
        yield Exhibit(
            "pearson",
            "Pearson correlations",
            f"Each pair over the rows that have both. Categories are left out.{which}",
            correlation_matrix(correlations(data, numeric)),
            every.reset_index(names="Column", allow_duplicates=True),
        )
    findings = [(each.message, each.count or None, fate(each), _where(each)) for each in inspection.findings]
    findings += [(f"Not an input: {line}", None, "", "") for line in inspection.not_inputs]
    findings += [(f"Doubt: {doubt}", None, "", "") for doubt in inspection.doubts]
    findings += [(note, None, "", "") for note in inspection.notes]
    table = pd.DataFrame(findings, columns=["Finding", "Rows", "Action", "Where"], dtype=object)
    table["Finding"] = table["Finding"].map(evidence.with_labels)
    caption = (
        "What was queried, set aside or assumed in reading the table." if findings else "Nothing to query."
    )
    yield Exhibit("audit", "Audit", caption, table=table if findings else None)


def fate(finding: Finding) -> str:
    return "left out" if finding.excluded else "kept" if finding.count else ""


def _where(finding: Finding) -> str:
    """As in "a.csv: 2, 7; b.csv: 3"."""
    by_file = groupby((row.rpartition(":") for row in finding.rows), key=lambda parts: parts[0])
    text = "; ".join(f"{file}: {', '.join(line for *_, line in rows)}" for file, rows in by_file)
    return text + ", …" * (len(finding.rows) == LISTED_ROWS < finding.count)


def drawn_columns(evidence: Evidence) -> tuple[list[int], str]:
    """Positions among the inputs and then the target, and a sentence if some are left out."""
    count = len(evidence.schema.inputs)
    shown = sorted(evidence.ranked[: MOST_COLUMNS - 1])
    which = f" Of the {count} inputs, the {len(shown)} that matter most to the model are drawn."
    return [*shown, count], which if len(shown) < count else ""


def columns_of(data: Dataset) -> list[tuple[Column | Target, np.ndarray]]:
    """The inputs and then the target, each with its known values."""
    columns: list[Column | Target] = [*data.schema.inputs, data.schema.target]
    pairs = zip(columns, [*data.X.T, data.y], strict=True)
    return [(column, values[~np.isnan(values)]) for column, values in pairs]


def statistics(data: Dataset) -> pd.DataFrame:
    rows = []
    for column, values in columns_of(data):
        row: dict[str, object] = {"Column": name_of(column), "Blank": len(data) - len(values)}
        if labels := labels_in(column):
            counts = pd.Series(np.bincount(values.astype(int), minlength=len(labels)), labels).nlargest(6)
            row["Commonest values"] = ", ".join(f"{label} ({count})" for label, count in counts.items())
        else:
            known = pd.Series(values)
            row |= {"Unit": unit_of(column), "Min": known.min(), "Median": known.median()}
            row |= {"Mean": known.mean(), "Max": known.max(), "SD": known.std(), "Skewness": known.skew()}
        rows.append(row)
    return pd.DataFrame(rows)


def correlations(data: Dataset, positions: Iterable[int]) -> pd.DataFrame:
    columns, names = columns_of(data), [*names_of(data.schema), name_of(data.schema.target)]
    numeric = [i for i in positions if not labels_in(columns[i][0])]
    return pd.DataFrame(np.column_stack([data.X, data.y]), columns=names).iloc[:, numeric].corr()


@styled()
def histograms(data: Dataset, shown: Sequence[int], synthetic: Dataset | None = None) -> Figure:
    """With `synthetic` rows, both kinds as shares of their own rows."""
    figure, grid = panels(len(shown), height=1.6)
    tables = [columns_of(each) for each in (data, synthetic) if each]
    looks: list[dict[str, Any]] = [
        {"label": "Real", "fill": True, "color": PALE if synthetic else BLUE, "edgecolor": BLUE},
        {"label": "Synthetic", "color": ORANGE, "linewidth": 1.6},
    ]
    for axes, i in zip(grid, shown, strict=True):
        column, samples = tables[0][i][0], [table[i][1] for table in tables]
        labels = labels_in(column)
        bins = min(BINS, 4 + len(data) // 8)
        # Each label gets a bar, with an empty bin between it and the next.
        around = np.add.outer(range(len(labels or ())), [-0.35, 0.35]).ravel()
        edges = around if labels else np.histogram_bin_edges(np.hstack(samples), bins)
        for values, look in zip(samples, looks, strict=False):
            scale = 100 / max(len(values), 1) if synthetic else 1
            axes.stairs(scale * np.histogram(values, edges)[0], edges, **look)
        name_categories(axes.xaxis, column)
        axes.set_xlabel(axis_label(column, 24))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    figure.supylabel("Share of rows (%)" if synthetic else "Rows", fontsize=9)
    if synthetic:
        figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


@styled()
def box_plots(data: Dataset, shown: Sequence[int]) -> Figure:
    figure, grid = panels(len(shown), height=0.95)
    columns = columns_of(data)
    for axes, i in zip(grid, shown, strict=True):
        column, values = columns[i]
        axes.boxplot(
            values,
            orientation="horizontal",
            widths=0.6,
            patch_artist=True,
            boxprops={"facecolor": PALE, "edgecolor": BLUE},
            medianprops={"color": INK, "linewidth": 1.5},
            flierprops={"markersize": 3, "markeredgecolor": GREY},
        )
        axes.set(xlabel=axis_label(column, 26), yticks=[])
        axes.spines.left.set_visible(False)
    return figure


@styled()
def correlation_matrix(table: pd.DataFrame) -> Figure:
    return matrix(table, "Pearson r", -1, 1, lambda r: f"{r:z.2f}")
