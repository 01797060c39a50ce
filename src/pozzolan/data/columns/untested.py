"""Telling a strength of 0 that stands for "not tested" from concrete that had not set."""

import numpy as np
import pandas as pd

SET_BY = 3  # days. A retarded or slag-rich mix may truly have no strength before this.


def is_untested(strengths: np.ndarray, days: np.ndarray, mixes: np.ndarray, by_column: bool) -> np.ndarray:
    """The rows whose 0 is no result: the mix had strength later, or the 0 only fills an age's column.

    `by_column` says that each age had a column of its own, and that no exposure could explain a 0.
    """
    last_sound = pd.Series(np.where(strengths > 0, days, np.nan)).groupby(mixes).transform("max").to_numpy()
    return (strengths == 0) & (days >= SET_BY) & (by_column | (last_sound > days))
