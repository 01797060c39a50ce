"""How much a mix would gain, in each draw of its results."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pozzolan.campaign.aims import Known, Mixes
from pozzolan.campaign.forecasts import Forecasts

CHUNK_ROWS = 2048
OUT_OF_REACH = 0.1  # the chance of meeting the requirements, by judgement


@dataclass(frozen=True, eq=False)
class Judge:
    """Gains are counted from the worth `floor`. If the goal `is_far`, mixes score by how near they come."""

    forecasts: Forecasts
    floor: float
    is_far: bool = False

    def facing(self, options: Mixes) -> Self:
        """The judge for these options, when no mix has met the goal yet."""
        sample = options.take(list(range(min(len(options.X), CHUNK_ROWS))))
        chances = self.forecasts.aims.meets(self.forecasts.each(sample)).mean(axis=0)
        return replace(self, is_far=chances.max() < OUT_OF_REACH)

    def gains(self, mixes: Mixes, draws: np.ndarray) -> np.ndarray:
        """By draw and mix. A mix that misses a requirement gains nothing."""
        aims = self.forecasts.aims
        if not aims.objective:
            return np.zeros(draws.shape[1:])
        return np.nan_to_num(np.maximum(aims.worth(mixes, draws) - self.floor, 0) * aims.meets(draws))

    def scores(self, mixes: Mixes, draws: np.ndarray) -> np.ndarray:
        return np.exp(-self.forecasts.aims.miss(draws)) if self.is_far else self.gains(mixes, draws)

    def could_gain(self, mixes: Mixes) -> np.ndarray:
        aims = self.forecasts.aims
        if isinstance(aims.objective, Known):
            return aims.sign * aims.objective.of(mixes) > self.floor
        return np.ones(len(mixes.X), dtype=bool)

    def merits(self, mixes: Mixes) -> np.ndarray:
        """Each mix's expected score, if it alone were cast."""
        merits, rows = np.zeros(len(mixes.X)), np.flatnonzero(self.could_gain(mixes))
        for start in range(0, len(rows), CHUNK_ROWS):
            chunk = mixes.take(part := rows[start : start + CHUNK_ROWS])
            merits[part] = self.scores(chunk, self.forecasts.each(chunk)).mean(axis=0)
        return merits
