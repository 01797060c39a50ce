"""Which classes are mistaken for which."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.figures.charts import matrix
from pozzolan.figures.style import styled
from pozzolan.models.rounding import PROBABILITY_DECIMALS
from pozzolan.report.evidence import Evidence, Exhibit


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    held_out = evidence.evaluation.held_out
    counts = held_out.confusion()
    yield Exhibit(
        "confusion",
        "Confusion matrix",
        f"The model's answers on {evidence.tested_on}. Those on the diagonal are right.",
        confusion_matrix(counts),
        counts.reset_index(names="Measured", allow_duplicates=True),
    )
    right, actual, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    scores = {"Rows": actual, "Precision": right / called, "Recall": right / actual}
    yield Exhibit(
        "by_class",
        "Scores by class",
        "Precision is how often a call of the class was right, and recall how much of the class was found.",
        table=pd.DataFrame(scores | {"F1": 2 * right / (actual + called)}).reset_index(names="Class"),
    )
    yield Exhibit(
        "held_out",
        "Every held-out row",
        "With the probability given to the predicted class.",
        table=held_out.to_frame()
        .round(PROBABILITY_DECIMALS)
        .assign(origin=evidence.data.origins[held_out.rows]),
    )


@styled()
def confusion_matrix(counts: pd.DataFrame) -> Figure:
    figure = matrix(counts, "Rows", 0, counts.to_numpy().max(), str)
    figure.axes[0].set(xlabel="Predicted", ylabel="Measured")
    return figure
