"""Knowing again, in a table that has grown or been saved anew, the very rows that a model was trained on."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.columns import MOST_CHOICES

# Of a column's largest value: what rounding does to a number that is saved in another unit.
ROUNDING = 0.0015
NEARLY_ALL = 0.95


def find_trained(earlier: Dataset, X: np.ndarray, y: np.ndarray, dates: np.ndarray | None) -> np.ndarray:
    """Which rows have a training row's inputs and result, and its date if both are dated."""
    old, new = np.c_[earlier.X, earlier.y], np.c_[X, y]
    units = ROUNDING * np.nan_to_num(abs(old)).max(axis=0) + 1e-12
    if is_dated := earlier.dates is not None and dates is not None:
        old, new, units = np.c_[old, earlier.dates], np.c_[new, dates], np.r_[units, 0.5]
    old, new = (np.nan_to_num(each / units, nan=-1e9) for each in (old, new))
    keys = number_rows(*old.T)
    firsts = np.unique(keys, return_index=True)[1]
    found = KDTree(old[firsts]).query(new, p=np.inf, distance_upper_bound=1)[1]
    is_found = found < len(firsts)
    if is_dated or not is_found.any():
        return is_found
    # Where a design's own amounts stand on many undated rows, a new result may equal an old one by chance.
    inputs = number_rows(*earlier.X.T)
    is_common = np.r_[np.bincount(inputs)[inputs[firsts]] > MOST_CHOICES, False][found]
    return is_found & (~is_common | _copied(keys, found))


def _copied(keys: np.ndarray, found: np.ndarray) -> np.ndarray:
    """The rows that are part of a copy of the whole training table, or of three of its rows in order."""
    counts = np.r_[np.bincount(keys), 0]
    once_each = pd.Series(found).groupby(found).cumcount().to_numpy() < counts[found]
    if once_each.sum() >= NEARLY_ALL * len(keys):
        return once_each
    old, new = (pd.MultiIndex.from_arrays([each[:-2], each[1:-1], each[2:]]) for each in (keys, found))
    return np.convolve(new.isin(old), np.ones(3)) > 0 if len(new) else np.zeros(len(found), dtype=bool)
