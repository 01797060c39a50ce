"""Intervals for rows from a source that the model has not seen, from its errors on held-out sources."""

from collections.abc import Sequence

import numpy as np

from pozzolan.models.intervals import Intervals, Residuals
from pozzolan.scoring.folds import Split


def calibrate_for_new_sources(residuals: Residuals, usual: Intervals) -> Intervals:
    return Intervals.fit(residuals, usual.spacing, usual.confidence_level, usual.ceiling)


def share_covered(residuals: Residuals, splits: Sequence[Split], usual: Intervals) -> float:
    """How often such intervals hold, with each fold's calibrated on the other folds' sources alone."""
    folds = np.repeat(np.arange(len(splits)), [len(held) for _, held in splits])
    within = []
    for fold in range(len(splits)):
        own, wider = (
            residuals.take(folds == fold),
            calibrate_for_new_sources(residuals.take(folds != fold), usual),
        )
        lowers, uppers = zip(
            *(each.around(own.predicted, own.distances) for each in (usual, wider)), strict=True
        )
        within.append((np.minimum(*lowers) <= own.measured) & (own.measured <= np.maximum(*uppers)))
    return float(np.concatenate(within).mean())
