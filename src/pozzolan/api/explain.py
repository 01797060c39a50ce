"""SHAP values and waterfall plots for the rows of a user's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pozzolan.api.predict import predict_table
from pozzolan.data.dataset import decode
from pozzolan.data.matching.conform import conform
from pozzolan.data.reading import Table, from_frame
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.explain.shapley import Explanation, explain
from pozzolan.figures.shap_plots import shap_waterfall
from pozzolan.figures.style import save_figure
from pozzolan.listener import Listener
from pozzolan.models.model import Model
from pozzolan.models.rounding import decimals_for, rounded_terms

if TYPE_CHECKING:
    import shap

ROWS_AT_ONCE = 100  # between two reports of progress


@dataclass(frozen=True, eq=False)
class Explained:
    """`table` is what `predict` gives, then the SHAP values. `rows` has each row's own explanation."""

    table: pd.DataFrame
    rows: list[Explanation]


def explain_table(model: Model, table: Table, listener: Listener) -> Explained:
    """Each row's prediction and SHAP values. For classes, they explain the predicted one's probability."""
    predicted, classes = predict_table(model, table), model.schema.target.classes
    X = _inputs(model, table)
    rows = []
    for start in range(0, len(X), ROWS_AT_ONCE):
        listener.progress("Explaining", start / len(X))
        by_label = _each_output(model, X[start : start + ROWS_AT_ONCE])
        for i, answer in enumerate(predicted["prediction"][start : start + ROWS_AT_ONCE]):
            each = by_label[answer if classes else None]
            rows.append(each.replace(X=each.X[[i]], values=each.values[[i]]))
    if not classes:
        bases = _bases(model, table, np.vstack([each.values for each in rows]))
        rows = [each.replace(base=base) for each, base in zip(rows, bases, strict=True)]
    terms = np.array([np.append(each.base, each.values) for each in rows])
    values = pd.DataFrame(
        rounded_terms(terms, decimals_for(model.data)),
        columns=["SHAP base", *(f"SHAP {name}" for name in model.schema.names)],
    )
    return Explained(pd.concat([predicted, values], axis=1), rows)


def shap_values(model: Model, mixes: pd.DataFrame | None = None) -> "shap.Explanation":
    """SHAP values of these mixes, or of the training rows, for the `shap` package's own plots.

    They have the shape (rows, inputs), in the target's unit. For classes they are probabilities, with the
    shape (rows, inputs, classes). Columns are found and converted as in `model.predict`.
    """
    try:
        import shap
    except ImportError:
        raise PozzolanError("This needs the shap package: pip install shap") from None
    schema = model.schema
    table = None if mixes is None else from_frame(mixes)
    X = _inputs(model, table) if table else model.data.X
    outputs = _each_output(model, X).values()
    values = np.stack([each.values for each in outputs], axis=-1)
    bases = np.tile([each.base for each in outputs], (len(X), 1))
    classes = list(schema.target.classes or ())
    if table and not classes:
        bases = _bases(model, table, values[..., 0])[:, None]
    return shap.Explanation(
        values if classes else values[..., 0],
        bases if classes else bases[:, 0],
        data=X,
        display_data=decode(schema, X).to_numpy(),
        feature_names=list(schema.names),
        output_names=classes or None,
    )


def _inputs(model: Model, table: Table) -> np.ndarray:
    return conform(model.lengthen(table), model.schema, model.precedent)[0]


def _bases(model: Model, table: Table, values: np.ndarray) -> np.ndarray:
    """What each row's SHAP values leave of its prediction.

    That is the average prediction, and the effect of all that is no input: the row's source, its season,
    an early result, or a material that training had no column for.
    """
    return model.predict(table)["prediction"].to_numpy() - values.sum(axis=1)


def _each_output(model: Model, X: np.ndarray) -> dict[str | None, Explanation]:
    """An explanation for each class, in order, or for a number just one, under None."""
    explanations, classes = explain(model, X), model.schema.target.classes
    if classes and len(classes) == 2:
        [second] = explanations
        explanations.insert(0, second.replace(values=-second.values, base=1 - second.base, label=classes[0]))
    return {each.label: each for each in explanations}


def save_waterfalls(schema: Schema, rows: list[Explanation], folder: Path, listener: Listener) -> None:
    """Saves a waterfall plot of each row, as row_1.png and so on."""
    for position, explanation in enumerate(rows):
        listener.progress("Drawing", position / len(rows))
        save_figure(shap_waterfall(schema, explanation, 0), folder / f"row_{position + 1}.png", dpi=300)
