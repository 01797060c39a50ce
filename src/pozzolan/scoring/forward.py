"""Splitting a table that runs through time: the past trains, and the months that follow test."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.batch_tests import ages_in_days, number_batches
from pozzolan.scoring.folds import Split, Splitting

# Judgements. A shorter table has no months to look back on and forward to.
FEWEST_DAYS, FEWEST_BATCHES = 90, 50
FEWEST_TO_TRAIN = 15  # batches
CUTS = (0.5, 0.625, 0.75, 0.875)  # shares of the batches that were cast before each test


def runs_through_time(data: Dataset) -> bool:
    if data.dates is None or data.schema.target.classes or np.isfinite(data.dates).mean() <= 0.5:
        return False
    span = np.nanmax(data.dates) - np.nanmin(data.dates)
    return span >= FEWEST_DAYS and len(np.unique(dated_batches(data))) >= FEWEST_BATCHES


def dated_batches(data: Dataset, seed: int = 0) -> np.ndarray:
    """Numbers in the order of casting, with the undated batches first."""
    return number_batches(data.schema, data.X, None if data.dates is None else np.nan_to_num(data.dates))


class _Forward(Splitting):
    def splits(self, data: Dataset, seed: int) -> list[Split]:
        """A result trains only once it was known: a 28-day one, 28 days after its batch was cast."""
        if data.dates is None or not runs_through_time(data):
            return []
        batches, known_on = dated_batches(data), data.dates + ages_in_days(data.schema, data.X)
        cast = data.dates[np.unique(batches, return_index=True)[1]]
        cuts = np.unique(np.nanquantile(cast, CUTS, method="higher"))
        pairs = [
            (np.flatnonzero(known_on < start), np.flatnonzero((start <= data.dates) & (data.dates < end)))
            for start, end in zip(cuts, [*cuts[1:], np.inf], strict=True)
        ]
        return [
            (fit, held)
            for fit, held in pairs
            if len(np.unique(batches[fit])) >= FEWEST_TO_TRAIN and len(np.unique(data.mixes[fit])) > 1
        ]


FORWARD = _Forward(
    name="forward",
    label="later months",
    units="batches",
    holds_out="every batch cast after a date, while only the results known by that date are trained on",
    groups=dated_batches,
    keeps_mixes_whole=False,
)
