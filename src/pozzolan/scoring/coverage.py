"""How often intervals held on unseen rows."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.record import Record

BANDS = 4


class Coverage(Record):
    group: str
    rows: int
    covered: float
    width: float


def measure_coverage(
    data: Dataset, predicted: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> list[Coverage]:
    """Over all rows, then by age, then by band of the prediction, which is all that a user knows."""
    groups = {"all rows": np.ones(len(data), dtype=bool)}
    if (age := data.schema.age) is not None:
        groups |= _bands(data.schema.names[age], data.X[:, age])
    groups |= _bands("predicted", predicted)
    return [
        Coverage(
            group=name,
            rows=rows.sum(),
            covered=share_within(data.y[rows], lower[rows], upper[rows]),
            width=(upper - lower)[rows].mean(),
        )
        for name, rows in groups.items()
    ]


def share_within(y: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> float:
    return float(np.mean((lower <= y) & (y <= upper)))


def _bands(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    known = values[~np.isnan(values)]
    if not known.size:
        return {}
    band_of_row = np.digitize(values, np.quantile(known, np.arange(1, BANDS) / BANDS), right=True)
    bands = {}
    for band in range(BANDS):
        if (rows := (band_of_row == band) & ~np.isnan(values)).any():
            low, high = (f"{edge:.4g}" for edge in (values[rows].min(), values[rows].max()))
            bands[f"{name} {low}" if low == high else f"{name} {low} to {high}"] = rows
    return bands
