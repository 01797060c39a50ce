"""Whether a model of strength behaves like concrete."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Role
from pozzolan.models.member import Predict

MIXES = 200
AGES = 12
TOLERANCE = 0.005  # of the mean strength: a smaller step is not one that a test could show


def physical_faults(predict: Predict, data: Dataset) -> dict[str, float]:
    """The share of these mixes whose strength dips with age, and that gain it from 5% more water alone."""
    if not data.schema.target.is_strength or data.schema.target.classes:
        return {}
    X = data.X[data.first_rows[:MIXES]]
    tolerance = TOLERANCE * data.y.mean()
    faults = {}
    if (age := data.schema.age) is not None and (tested := data.X[data.X[:, age] > 0, age]).size:
        grid = np.repeat(X, AGES, axis=0)
        grid[:, age] = np.tile(np.geomspace(tested.min(), tested.max(), AGES), len(X))
        curves = predict(grid).reshape(len(X), AGES)
        falls = np.maximum.accumulate(curves, axis=1) - curves
        faults["dips_with_age"] = float((falls.max(axis=1) > tolerance).mean())
    if water := data.schema.positions(Role.WATER, Role.WATER_BINDER):
        wetter = X.copy()
        wetter[:, water] *= 1.05
        faults["rises_with_water"] = float((predict(wetter) - predict(X) > tolerance).mean())
    return faults
