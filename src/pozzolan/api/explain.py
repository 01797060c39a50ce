"""SHAP values and waterfall plots for the rows of a user's file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.api.predict import predict_table
from pozzolan.assess.shapley import Explanation, explain
from pozzolan.data.conform import conform
from pozzolan.data.gathering import lengthen
from pozzolan.data.reading import Table
from pozzolan.data.schema import Schema
from pozzolan.learn.model import Model
from pozzolan.present.shap_plots import shap_waterfall
from pozzolan.present.style import save_figure
from pozzolan.stages.listener import Listener

ROWS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Explained:
    """`table` is what `predict` gives, then the SHAP values. `rows` has each row's own explanation."""

    table: pd.DataFrame
    rows: list[Explanation]


def explain_table(model: Model, table: Table, listener: Listener) -> Explained:
    """Of a class, what is explained is the probability of the one that is predicted."""
    predicted, classes = predict_table(model, table), model.schema.target.classes
    X, _ = conform(lengthen(table, model.schema), model.schema)
    rows = []
    for start in range(0, len(X), ROWS_AT_ONCE):
        listener.progress("Explaining", start / len(X))
        by_label = {each.label: each for each in explain(model, X[start : start + ROWS_AT_ONCE])}
        if classes and (second := by_label.get(classes[1])) and len(classes) == 2:
            by_label[classes[0]] = Explanation(
                X=second.X, values=-second.values, base=1 - second.base, label=classes[0]
            )
        for i, answer in enumerate(predicted["prediction"][start : start + ROWS_AT_ONCE]):
            each = by_label[answer if classes else None]
            rows.append(each.replace(X=each.X[[i]], values=each.values[[i]]))
    values = pd.DataFrame(
        [np.append(each.base, each.values) for each in rows],
        columns=["SHAP base", *(f"SHAP {name}" for name in model.schema.names)],
    )
    return Explained(pd.concat([predicted, values], axis=1), rows)


def save_waterfalls(schema: Schema, rows: list[Explanation], folder: Path, listener: Listener) -> None:
    """As row_1.png and so on, in place of those of an earlier run."""
    for stale in folder.glob("row_*.png"):
        stale.unlink()
    for position, explanation in enumerate(rows):
        listener.progress("Drawing", position / len(rows))
        save_figure(shap_waterfall(schema, explanation, 0), folder / f"row_{position + 1}.png", dpi=300)
