"""Every family side by side: its scores, its search and its prediction for each row."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.figures.charts import dots, panels
from pozzolan.figures.labels import axis_label, family_name, unit_of
from pozzolan.figures.style import BLUE, INK, ORANGE, styled
from pozzolan.formats.document import decimals
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE, Choice, Family
from pozzolan.models.rounding import PROBABILITY_DECIMALS, decimals_for
from pozzolan.report.evidence import Evidence, Exhibit
from pozzolan.scoring.metrics import score
from pozzolan.search.selection import BLEND
from pozzolan.wording import listed, number


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    nested = len(evidence.tuning.selections) > 1
    of_last = " Training and cross-validation are those of the last search, on all rows." * nested
    yield Exhibit(
        "comparison",
        "Every metric of every family",
        "Training rows were fitted, and cross-validation (CV) chose the settings, so both tend to flatter. "
        f"The test, on {evidence.tested_on}, had no part in either.{of_last}",
        table=every_metric(evidence),
    )
    yield Exhibit(
        "settings",
        "Search ranges and chosen settings",
        "Under the learners' own names. A family's first trial has preset values, and the leaderboard counts "
        "its trials." + " The choices are those of the last search." * nested,
        table=settings(evidence),
    )
    twice = " A row is listed for each test of it, and again as a training row of the last fit." * nested
    rows, caveat = predictions(evidence), twice + evidence.about_refits
    if evidence.schema.target.classes:
        caption = f"The predicted class, and the probability given to it.{caveat}"
        yield Exhibit("predictions", "Each family's prediction for every row", caption, table=rows)
    else:
        caption = f"Each family on its training rows and on {evidence.tested_on}. The line marks no error."
        title = "Measured against predicted, for every family"
        yield Exhibit("predictions", title, caption + caveat, family_panels(evidence), rows)


def every_metric(evidence: Evidence) -> pd.DataFrame:
    return pd.DataFrame(
        {"Family": family_name(entry.family), "Rows": part}
        | {evidence.metric_label(name): value for name, value in scores.items()}
        for entry in evidence.evaluation.leaderboard
        for part, scores in (("Training", entry.train), ("CV", entry.cv), ("Test", entry.test))
    )


def settings(evidence: Evidence) -> pd.DataFrame:
    rows, candidates = [], evidence.tuning.served.candidates
    for entry in evidence.evaluation.leaderboard:
        label = family_name(entry.family)
        if entry.family == BLEND:
            weights = entry.settings.items()
            rows += [(label, f"weight of {family_name(name)}", "0 to 1", number(w)) for name, w in weights]
            continue
        ranges = search_ranges(FAMILIES[candidates[entry.family].family])
        for name in ranges | entry.settings:
            rows.append((label, name, ranges.get(name, ""), _value(entry.settings.get(name, "default"))))
    return pd.DataFrame(rows, columns=["Family", "Setting", "Range", "Chosen"])


def search_ranges(family: Family) -> dict[str, str]:
    """What a search may give each setting, in words."""
    ranges = {
        name: listed(each.options, joined_by="or")
        if isinstance(each, Choice)
        else f"{each.low:g} to {each.high:g}{', log scale' * each.log}"
        for name, each in family.searched.items()
    }
    efforts = [*family.efforts, *(each.final for each in family.upgrades)]
    for name in dict.fromkeys(name for effort in efforts for name in effort):
        values = dict.fromkeys(_value(effort.get(name, "default")) for effort in efforts)
        ranges[name] = f"{listed(values, joined_by='or')}, as time allows"
    if family.final_size:
        ranges[SIZE] = f"fixed; {family.sizes[-1]} during the search"
    elif family.sizes:
        ranges[SIZE] = listed(family.sizes, len(family.sizes), "or")
    return ranges


def predictions(evidence: Evidence) -> pd.DataFrame:
    """The test rows, and then the training rows."""
    data, found, tested = evidence.data, evidence.by_family(), evidence.evaluation.held_out.rows
    rows, labels = np.r_[tested, found.training_rows], np.array(data.schema.target.classes or ())
    columns = {
        "Row": data.origins[rows],
        "Used for": np.repeat(["Test", "Training"], [len(tested), len(found.training_rows)]),
        "Measured": labels[data.y[rows]] if len(labels) else data.y[rows],
    }
    for name in found.test:
        predicted, label = np.concatenate([found.test[name], found.training[name]]), family_name(name)
        if len(labels):
            columns[label] = labels[predicted.argmax(axis=1)]
            columns[f"{label}, probability"] = predicted.max(axis=1).round(PROBABILITY_DECIMALS)
        else:
            columns[label] = predicted.round(decimals_for(data))
    return pd.DataFrame(columns)


@styled()
def family_panels(evidence: Evidence) -> Figure:
    data, found, target = evidence.data, evidence.by_family(), evidence.schema.target
    parts: list[tuple[str, np.ndarray, Mapping[str, np.ndarray], dict]] = [
        ("Training", data.y[found.training_rows], found.training, {"color": ORANGE, "marker": "s"}),
        ("Test", evidence.evaluation.held_out.measured, found.test, {"color": BLUE, "marker": "o"}),
    ]
    height = 2.5 if len(found.test) <= 9 else 1.95  # up to sixteen panels fit on a page
    figure, grid = panels(len(found.test), 3 if len(found.test) <= 9 else 4, height, sharex=True, sharey=True)
    look = dots(sum(len(measured) for _, measured, *_ in parts) * len(grid))
    for axes, name in zip(grid, found.test, strict=True):
        lines = [f"R² and RMSE{f' ({unit_of(target)})' * bool(target.unit)}"]
        for part, measured, predicted, marks in parts:
            axes.scatter(measured, predicted[name], label=part, **look, **marks)
            scores = score(measured, predicted[name])
            rmse = scores["rmse"]
            lines.append(f"{part} {scores.get('r2', np.nan):z.3f}, {rmse:.{decimals(rmse)}f}")
        axes.axline((data.y[0], data.y[0]), slope=1, color=INK, linewidth=0.7)
        axes.text(0.03, 0.99, "\n".join(lines), size=6.5, va="top", transform=axes.transAxes, in_layout=False)
        axes.set_title(family_name(name))
    low, high = np.sort([*grid[0].get_xlim(), *grid[0].get_ylim()])[[0, -1]]
    grid[0].set(xlim=(low, high), ylim=(low, high))
    figure.supxlabel(axis_label(target, 70, ", measured"), fontsize=9)
    figure.supylabel(axis_label(target, 36 if len(grid) <= 3 else 70, ", predicted"), fontsize=9, ma="center")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, markerscale=2)
    return figure


def _value(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)
