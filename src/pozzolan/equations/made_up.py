"""Made-up rows that keep an equation sensible between the tested mixes, and a little beyond them."""

from dataclasses import replace

import numpy as np

from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset
from pozzolan.models.knowledge import Knowledge, design_matrix
from pozzolan.models.knowledge.terms import DAYS

ROWS = 400
BEYOND = 0.5  # standard deviations. With none, some tables of benchmarks/equation.py had twice the error.


def knowledge_of(data: Dataset) -> Knowledge | None:
    """The built-in knowledge of strength, adapted to these rows, if it applies to them."""
    return Knowledge.fit(data, data.X, _days(data, data.X))


def made_up_rows(data: Dataset, knowledge: Knowledge | None) -> Dataset:
    """Tested rows with their numbers moved. The target changes only as the knowledge expects."""
    rng = np.random.default_rng(0)
    tested = data.take(rng.choice(len(data), ROWS))
    X = tested.X.copy()
    for i, (column, values) in enumerate(zip(data.schema.inputs, data.X.T, strict=True)):
        if i == data.schema.age:
            X[:, i] = rng.choice(values, ROWS) if knowledge else X[:, i]
        elif not column.categories and (spread := values.std()):
            X[:, i] += rng.uniform(size=ROWS) * (rng.choice(values, ROWS) - X[:, i])
            X[:, i] *= np.exp(rng.normal(size=ROWS) * BEYOND * spread / max(abs(values.mean()), spread))
    if knowledge is None:
        return replace(tested, X=X)
    before, after = (
        design_matrix(knowledge.ingredients, knowledge.names, each, _days(data, each)) @ knowledge.around
        for each in (tested.X, X)
    )
    return replace(tested, X=X, y=tested.y * np.exp(after - before))


def _days(data: Dataset, X: np.ndarray) -> np.ndarray:
    if (age := data.schema.age) is None:
        return np.full(len(X), data.schema.target.age or DAYS)
    unit = data.schema.inputs[age].unit
    return convert(X[:, age], unit, "days") if convertible(unit, "days") else X[:, age]
