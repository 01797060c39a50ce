"""Outliers among a table's results."""

import numpy as np
from scipy.special import stdtrit


def grubbs_outliers(y: np.ndarray) -> np.ndarray:
    """The values that Grubbs' two-sided test at 5% rejects, one after another."""
    order = np.argsort(y)
    ranked = y[order] - np.median(y) if len(y) else y
    low, high = 0, len(y)
    while (n := high - low) > 2 and (sd := ranked[low:high].std(ddof=1)) > 0:
        mean = ranked[low:high].mean()
        below, above = mean - ranked[low], ranked[high - 1] - mean
        t = stdtrit(n - 2, 1 - 0.05 / (2 * n))
        if max(below, above) / sd <= (n - 1) * t / np.sqrt(n * (n - 2 + t**2)):
            break
        low, high = (low + 1, high) if below > above else (low, high - 1)
    outliers = np.ones(len(y), dtype=bool)
    outliers[order[low:high]] = False
    return outliers
