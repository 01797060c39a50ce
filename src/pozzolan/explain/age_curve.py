"""One mix's prediction over the ages that were tested."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.schema import Column, Target
from pozzolan.errors import PozzolanError
from pozzolan.explain.effects import sweep
from pozzolan.models.model import Model

POINTS = 40


@dataclass(frozen=True, eq=False)
class AgeCurve:
    """`points` are indexed by age, and have `prediction`, `lower` and `upper`, or a column for each class."""

    age: Column
    target: Target
    confidence_level: float | None
    own_age: float
    points: pd.DataFrame


def over_age(model: Model, x: np.ndarray) -> AgeCurve:
    """Predicts the mix `x`, a row in the order of the model's inputs, at many ages and at its own."""
    if (age := model.schema.age) is None:
        raise PozzolanError("This model has no age among its inputs.")
    own = x[[age]][np.isfinite(x[[age]])]
    # A tree's prediction steps at the tested ages, so the curve must pass through them.
    known = np.union1d(own, sweep(model.data, age, POINTS))
    ages = np.union1d(known, (np.geomspace if known[0] > 0 else np.linspace)(known[0], known[-1], POINTS))
    X = np.tile(x, (len(ages), 1))
    X[:, age] = ages
    if classes := model.schema.target.classes:
        points = pd.DataFrame(model.estimate(X), ages, list(classes))
    else:
        points = pd.DataFrame(model.answer(X), ages).drop(columns="warning")
    level = model.intervals.confidence_level if model.intervals else None
    return AgeCurve(model.schema.inputs[age], model.schema.target, level, x[age], points)
