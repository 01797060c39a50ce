"""How a model's number moves as inputs are swept over their tested values."""

from collections.abc import Sequence

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.models.member import Predict

STEPS = 20


def some_rows(X: np.ndarray, count: int) -> np.ndarray:
    return X[np.random.default_rng(0).permutation(len(X))[:count]]


def varying(data: Dataset) -> list[int]:
    """The inputs that take more than one value."""
    return [i for i, values in enumerate(data.X.T) if len(np.unique(values[~np.isnan(values)])) > 1]


def sweep(data: Dataset, position: int, steps: int = STEPS) -> np.ndarray:
    """Every tested value of an input if they are few, and otherwise even steps over their range."""
    values = np.unique(data.X[~np.isnan(data.X[:, position]), position])
    if len(values) <= steps or data.schema.inputs[position].categories:
        return values
    spaced = np.geomspace if position == data.schema.age and values[0] > 0 else np.linspace
    return spaced(values[0], values[-1], steps)


def dependence(
    predict: Predict, X: np.ndarray, positions: Sequence[int], grids: Sequence[np.ndarray]
) -> np.ndarray:
    """Each row's prediction at each point of the grid. Its mean over rows is the partial dependence."""
    points = np.stack(np.meshgrid(*grids, indexing="ij"), axis=-1).reshape(-1, len(grids))
    varied = np.repeat(X, len(points), axis=0)
    varied[:, positions] = np.tile(points, (len(X), 1))
    return predict(varied).reshape(len(X), *map(len, grids))


def output_ranges(predict: Predict, data: Dataset) -> np.ndarray:
    """How far each input moves the prediction while the others stay at their means, as in Xu et al. 2021.

    A category stays at its commonest value.
    """
    centre = np.ma.masked_invalid(data.X).mean(axis=0).filled(np.nan)
    swept = varying(data)
    for i in swept:
        if data.schema.inputs[i].categories:
            centre[i] = np.bincount(data.X[~np.isnan(data.X[:, i]), i].astype(int)).argmax()
    ranges = np.zeros(len(centre))
    for i in swept:
        ranges[i] = np.ptp(dependence(predict, centre[None], [i], [sweep(data, i)]))
    return ranges
