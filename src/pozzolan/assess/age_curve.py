"""One mix's prediction over the ages that were tested."""

import numpy as np
import pandas as pd

from pozzolan.errors import PozzolanError
from pozzolan.learn.model import Model

POINTS = 40


def over_age(model: Model, x: np.ndarray) -> pd.DataFrame:
    """Indexed by age, the mix's own among them: `prediction`, `lower` and `upper`, or a column per class."""
    if (age := model.schema.age) is None:
        raise PozzolanError("This model has no age among its inputs.")
    own = x[[age]][np.isfinite(x[[age]])]
    known = np.append(own, model.data.X[:, age])
    low, high = np.nanmin(known), np.nanmax(known)
    ages = np.union1d((np.geomspace if low > 0 else np.linspace)(low, high, POINTS), own)
    X = np.tile(x, (len(ages), 1))
    X[:, age] = ages
    if classes := model.schema.target.classes:
        return pd.DataFrame(model.estimate(X), ages, list(classes))
    return pd.DataFrame(model.answer(X), ages).drop(columns="warning")
