"""About how much cement makes up for a shift in strength."""

import numpy as np
import pandas as pd

from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import BINDERS, Column, Role
from pozzolan.errors import PozzolanError
from pozzolan.models.history import History

# Abrams' law: the logarithm of strength falls in step with water over binder. The usual slope is a judgement,
# which counts as much as a few designs that are spread over the usual range.
USUAL_SLOPE, SLOPES = 2.1, (1.2, 3.5)
PRIOR_WEIGHT = 0.02


def cement_to_restore(history: History, X: np.ndarray, shift: float) -> tuple[Column, np.ndarray] | None:
    """The cement's column, and the change in it that would undo a logarithmic `shift` in each row's mix.

    The slope is that between the plant's own designs. A model's is no guide: where cement, sand and
    admixture always change together, it shares the credit among them. None if the inputs are not masses.
    """
    try:
        parts = Ingredients.of(history.schema)
    except PozzolanError:
        return None
    cements = [each for each in parts.each if each.role == Role.CEMENT]
    ratios = parts.water_binder(X)
    if not cements or not history.schema.target.is_strength or not (ratios > 0).all():
        return None
    cement = max(cements, key=lambda each: np.nansum(X[:, each.position]))
    wanted = np.maximum(ratios + shift / _slope(history, parts), ratios / 2)
    return cement.column, parts.total(X, *BINDERS) * (ratios / wanted - 1) / cement.kilograms


def _slope(history: History, parts: Ingredients) -> float:
    """With the share of additions held equal, since they count for less than cement."""
    at_age = history.tests.ages == history.age
    X = history.tests.X[at_age]
    rows = np.c_[parts.water_binder(X), parts.replacement(X) / 100, history.tests.logs[at_age]]
    designs = pd.DataFrame(rows).groupby(history.designs[at_age]).mean().to_numpy()
    designs = designs - designs.mean(axis=0)
    F, rest = designs[:, :2], designs[:, 2] + USUAL_SLOPE * designs[:, 0]
    correction = np.linalg.solve(F.T @ F + PRIOR_WEIGHT * np.eye(2), F.T @ rest)[0]
    return float(np.clip(USUAL_SLOPE - correction, *SLOPES))
