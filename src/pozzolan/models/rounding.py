"""How many decimals a prediction is written with. Python's own results keep them all."""

import math

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.models.model import Model

PROBABILITY_DECIMALS = 4


def decimals_for(data: Dataset) -> int:
    """Enough for four figures of the target's standard deviation and three of its small values.

    That is two or three decimals for a strength in MPa, and none in psi. For classes, a probability's.
    """
    if data.schema.target.classes:
        return PROBABILITY_DECIMALS
    small = np.quantile(np.abs(data.y[data.y != 0]), 0.1) if data.y.any() else 1
    spread = data.y.std() if np.ptp(data.y) else small
    return max(0, 3 - math.floor(math.log10(spread)), 2 - math.floor(math.log10(small)))


def rounded(answers: pd.DataFrame, model: Model) -> pd.DataFrame:
    """What `model.predict` gave, with each target's columns rounded for that target."""
    names = answers.loc[:, "prediction":].select_dtypes(float).columns
    decimals = dict.fromkeys(names, decimals_for(model.data))
    for other in model.further:
        own = (f"{other.schema.target.name} {key}" for key in ("prediction", "lower", "upper", "probability"))
        decimals |= dict.fromkeys(own, decimals_for(other.data))
    return answers.round(decimals)


def rounded_terms(terms: np.ndarray, decimals: int) -> np.ndarray:
    """Each row's terms rounded so that they add up to their rounded sum. Each is within one last digit."""
    return np.diff(terms.cumsum(axis=1).round(decimals), prepend=0).round(decimals) + 0.0
