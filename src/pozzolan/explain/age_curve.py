"""One mix's prediction over the ages that were tested."""

import numpy as np
import pandas as pd

from pozzolan.errors import PozzolanError
from pozzolan.explain.effects import sweep
from pozzolan.models.model import Model

POINTS = 40


def over_age(model: Model, x: np.ndarray) -> pd.DataFrame:
    """Indexed by age, the mix's own among them: `prediction`, `lower` and `upper`, or a column per class."""
    if (age := model.schema.age) is None:
        raise PozzolanError("This model has no age among its inputs.")
    own = x[[age]][np.isfinite(x[[age]])]
    # A tree's prediction steps at the tested ages, so the curve must pass through them.
    known = np.union1d(own, sweep(model.data, age, POINTS))
    ages = np.union1d(known, (np.geomspace if known[0] > 0 else np.linspace)(known[0], known[-1], POINTS))
    X = np.tile(x, (len(ages), 1))
    X[:, age] = ages
    if classes := model.schema.target.classes:
        return pd.DataFrame(model.estimate(X), ages, list(classes))
    return pd.DataFrame(model.answer(X), ages).drop(columns="warning")
