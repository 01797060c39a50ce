"""How good the winner is, by the scores that numbers and classes share."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.figures.charts import interval_rows, name_rows, panels, row_figure
from pozzolan.figures.labels import family_name
from pozzolan.figures.style import series, styled
from pozzolan.report import classes, errors
from pozzolan.report.evidence import MODEL, Evidence, Exhibit
from pozzolan.report.leaderboard import about_refitted_winner
from pozzolan.scoring.metrics import baseline_scores
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.wording import number


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    evaluation, held_out = evidence.evaluation, evidence.evaluation.held_out
    baseline = baseline_scores(held_out.measured, held_out.baseline)  # 0.1.0 stored a misleading ROC AUC
    of_class = ""
    if labels := evidence.schema.target.classes:
        which = f"those of class '{labels[1]}'" if len(labels) == 2 else "means over the classes"
        of_class = f" Precision, recall and F1 are {which}."
    yield Exhibit(
        "scores",
        f"Scores on {evidence.tested_on}",
        f"{held_out.extent}. The baseline always predicts {held_out.baseline_name} in the training "
        f"rows.{of_class}",
        table=pd.DataFrame(
            [
                (evidence.metric_label(name), value, *span, baseline.get(name))
                for name, value in evaluation.test.items()
                for span in [evaluation.test_intervals.get(name, (np.nan, np.nan))]
            ],
            columns=["Metric", MODEL, "95% from", "95% to", "Baseline"],
        ),
    )
    if evaluation.repeats:
        yield Exhibit(
            "repeats",
            "Scores over the repeated splits",
            "Each split had its own search. The splits share mixes, so their spread shows how much a score "
            "owes to the split, and is no confidence interval.",
            table=pd.DataFrame(
                [
                    (evidence.metric_label(name), *spread, *(each.get(name) for each in evaluation.repeats))
                    for name, spread in evaluation.spread.items()
                ],
                columns=["Metric", "Mean", "SD", *(f"Split {i + 1}" for i in range(len(evaluation.repeats)))],
            ),
        )
    yield from (classes if evidence.schema.target.classes else errors).exhibits(evidence)

    levels = strictness(evidence)
    yield Exhibit(
        "strictness_intervals",
        "Error at each level of strictness",
        "The less a held-out row has in common with the training rows, the larger the error tends to be. "
        "Papers mostly report random rows. Lines are 95% intervals.",
        strictness_plot(levels),
    )
    yield Exhibit("strictness", "How each level was measured", _about_levels(evidence), table=levels)
    folds = fold_scores(evidence)
    yield Exhibit(
        "folds",
        "Scores per fold",
        "The inner folds"
        + ", which chose the winner and so flatter it a little" * evidence.tuning.served.searched
        + ". They show how much a score owes to which rows were held out.",
        fold_plot(folds),
        folds,
    )


def strictness(evidence: Evidence) -> pd.DataFrame:
    rows, (loss, *others) = [], evidence.evaluation.test
    for name, level in evidence.levels.items():
        low, high = level.intervals[loss]
        is_test = name == evidence.splitting.name
        method = "The test, unseen by the search." if is_test else "The winner's settings, refitted by fold."
        rows.append(
            {"Held out": SPLITTINGS[name].label.capitalize(), evidence.metric_label(loss): level.scores[loss]}
            | {"95% from": low, "95% to": high}
            | {evidence.metric_label(other): level.scores.get(other) for other in others[:2]}
            | {"Method": f"{method} Holds out {SPLITTINGS[name].holds_out}."}
        )
    return pd.DataFrame(rows)


def fold_scores(evidence: Evidence) -> pd.DataFrame:
    metrics = list(evidence.evaluation.test)[:3]
    return pd.DataFrame(
        {"Family": family_name(name), "Fold": fold}
        | {evidence.metric_label(m): scores.get(m) for m in metrics}
        for name, folds in evidence.tuning.served.folds.items()
        for fold, scores in enumerate(folds, 1)
    )


@styled()
def strictness_plot(levels: pd.DataFrame) -> Figure:
    figure, axes = row_figure(len(levels) + 1)
    loss = levels.columns[1]
    interval_rows(axes, levels[loss], levels[["95% from", "95% to"]].to_numpy(), "")
    for place, value in enumerate(levels[loss]):
        axes.text(value, place - 0.17, number(value), ha="center", fontsize=8)
    name_rows(axes, list(levels["Held out"]))
    axes.set(xlabel=loss, xlim=(0, None))
    return figure


@styled()
def fold_plot(folds: pd.DataFrame) -> Figure:
    metrics = folds.columns[2:]
    figure, grid = panels(len(metrics), height=2.6)
    for axes, metric in zip(grid, metrics, strict=True):
        for i, (family, rows) in enumerate(folds.groupby("Family", sort=False)):
            axes.plot(rows["Fold"], rows[metric].astype(float), label=family, linewidth=1, **series(i))
        axes.set(xlabel="Fold", ylabel=metric, xticks=folds["Fold"].unique())
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, handlelength=3)
    return figure


def _about_levels(evidence: Evidence) -> str:
    text = (
        "Refits use up to five splits of the real rows. Their settings were chosen on "
        "many of those rows, and the test has its own rows, so small differences between levels mean little."
    )
    if like_for_like := about_refitted_winner(evidence):
        text += f" {like_for_like}"
    if "new_base" not in evidence.levels:
        text += (
            " A new base concrete needs columns of binder, and enough bases that mixes share, "
            "which this table lacks."
        )
    if "new_source" not in evidence.levels:
        text += " A new source needs a column of studies or plants, named by --source."
    return text
