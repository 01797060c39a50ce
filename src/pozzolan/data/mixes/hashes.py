"""A hash of each mix that stays the same as its table changes, so that held-out mixes stay held out."""

import hashlib

import numpy as np
import pandas as pd

from pozzolan.data.columns.units import convert
from pozzolan.data.mixes import FOLDS
from pozzolan.data.mixes.columns import MixColumns, is_mass
from pozzolan.data.mixes.copies import three_figures
from pozzolan.data.schema import Column, Schema


def hash_mixes(schema: Schema, X: np.ndarray, columns: MixColumns, mixes: np.ndarray) -> np.ndarray:
    """Each mix takes the least hash among its rows, leaving out stray columns that vary within mixes."""
    hashes, repeated = np.zeros(len(mixes), dtype=np.uint64), np.bincount(mixes) > 1
    for i in columns.all:
        cells = _cell_hashes(schema.inputs[i], X[:, i])
        is_amount = columns.recognised and i in columns.amounts
        if is_amount or (pd.Series(cells).groupby(mixes).nunique() > 1).sum() <= repeated.sum() / 2:
            hashes += cells
    if not hashes.any():  # as with batches under unknown headers, where every column varies
        hashes = pd.util.hash_array(np.nansum(X[:, columns.amounts], axis=1))
    least = pd.Series(pd.util.hash_array(hashes) // 4, dtype=np.int64).groupby(mixes).min()
    # Mixes with the same values in different columns hash alike. Telling them apart in steps of the number of
    # folds leaves each in its fold when the other is added.
    return (least + FOLDS * least.groupby(least).cumcount()).loc[mixes].to_numpy()


def _cell_hashes(column: Column, values: np.ndarray) -> np.ndarray:
    """A hash of each rounded cell. That of a zero is zero, so that an unused ingredient changes nothing."""
    if column.categories:
        digests = b"".join(
            hashlib.sha256(text.casefold().encode()).digest()[:8] for text in column.categories
        )
        return np.frombuffer(digests + bytes(8), dtype="<u8")[np.nan_to_num(values, nan=-1).astype(int)]
    rounded = (
        np.floor(convert(values, column.unit, "kg/m3") + 0.5) if is_mass(column) else three_figures(values)
    )
    return pd.util.hash_array(np.where(np.isnan(rounded), np.inf, rounded + 0.0).view(np.uint64))
