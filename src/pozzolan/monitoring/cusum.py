"""The cumulative sums that raise an alarm. Each result is judged only by the results before it.

This is the tabular form of the V-mask. The usual mask forgives a sixth of a standard deviation a result,
which suits small shifts. Forgiving half of the shift that matters is as quick, with far fewer false alarms.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

# In standard deviations. The allowance is half of an 8% shift at a scatter of 6%, and the limit then gives
# the run lengths that benchmarks/monitoring.py measures.
ALLOWANCE, LIMIT = 0.65, 4.3
# One design's own sum looks for a larger shift, since a plant has many designs to raise false alarms.
DESIGN_ALLOWANCE, DESIGN_LIMIT = 1.0, 6.0
HEADROOM = 3.5  # above its limit, where a sum stops so that a long shift does not hide the recovery
LARGEST = 3.5  # so that one mistyped result cannot raise an alarm
# A series' offset is learned until it is as sure as the mean of so many results. During an alarm only the
# first few count, or else the shift itself would be learned.
SETTLED, SETTLED_IN_ALARM = 20, 2
MEMORY = 300  # results, of the running estimate of the scatter
SMOOTHING = 0.1  # of the running mean that the scatter is measured from
# A level that has long been off by up to half the allowance is no news, and is forgiven as well.
SLIGHT, SLIGHT_MEMORY = ALLOWANCE / 2, 150


class Episode(NamedTuple):
    """Positions of results. The sum left zero at `start`. `end` is None while the alarm stands."""

    sign: int
    start: int
    raised: int
    end: int | None = None


@dataclass
class Cusum:
    """The sums for a fall and for a rise. An alarm stands until its sum is back at zero."""

    allowance: float
    limit: float
    episodes: list[Episode] = field(default_factory=list)
    standing: Episode | None = None
    _fall: float = 0
    _rise: float = 0
    _starts: dict[int, int] = field(default_factory=dict)

    def add(self, position: int, score: float, level: float = 0) -> None:
        """A `level` below zero is forgiven in the sum for a fall, and one above in that for a rise."""
        if not self._fall:
            self._starts[-1] = position
        if not self._rise:
            self._starts[1] = position
        fall = self._fall = max(self._fall - score - self.allowance + min(level, 0), 0)
        rise = self._rise = max(self._rise + score - self.allowance - max(level, 0), 0)
        if self.standing:
            self._fall, self._rise = min(fall, self.limit + HEADROOM), min(rise, self.limit + HEADROOM)
            if not (fall if self.standing.sign < 0 else rise):
                self.episodes[-1], self.standing = self.standing._replace(end=position), None
        elif fall > self.limit or rise > self.limit:
            sign = -1 if fall > rise else 1
            self.standing = Episode(sign, self._starts[sign], position)
            self.episodes.append(self.standing)


@dataclass(frozen=True, eq=False)
class Residuals:
    """The logarithm of measured over expected for each result, in the order of casting.

    `scatter` is a result's standard deviation, and `doubt` that of the offset of its `series`.
    The scatter was measured with `freedom` degrees of freedom, and the level wandered by `wander` of it.
    """

    values: np.ndarray
    scatter: np.ndarray
    doubt: np.ndarray
    series: np.ndarray
    designs: np.ndarray
    freedom: float
    wander: float = 0


@dataclass(frozen=True, eq=False)
class Chart:
    """`scores` are the residuals, less their series' offsets, over their standard deviations `spreads`.

    `inflation` is the scatter so far, over that which was expected.
    """

    scores: np.ndarray
    spreads: np.ndarray
    inflation: np.ndarray
    plant: Cusum
    designs: dict[int, Cusum]

    @property
    def deviations(self) -> np.ndarray:
        return self.scores * self.spreads


def draw_chart(residuals: Residuals) -> Chart:
    # A plant whose level always wandered a little is forgiven that much more.
    plant = Cusum(ALLOWANCE + residuals.wander / 2, LIMIT)
    designs = {
        design: Cusum(DESIGN_ALLOWANCE, DESIGN_LIMIT) for design in np.unique(residuals.designs).tolist()
    }
    offsets: dict[int, tuple[float, float]] = {}
    variance, weight, mean, level, charted = 1.0, min(residuals.freedom, MEMORY), 0.0, 0.0, []
    columns = (residuals.values, residuals.scatter, residuals.doubt, residuals.series, residuals.designs)
    for position, row in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        value, scatter, doubt, series, design = row
        offset, unsure = offsets.get(series, (0.0, doubt**2))
        noise = variance * scatter**2
        spread = math.sqrt(noise * (1 + 1 / weight) + unsure)
        score = (value - offset) / spread
        capped = min(max(score, -LARGEST), LARGEST)
        plant.add(position, capped, level)
        if not plant.standing:
            level = min(max(level + (capped - level) / SLIGHT_MEMORY, -SLIGHT), SLIGHT)
        # What the whole plant has lately shared is no news about one design.
        designs[design].add(position, capped - min(max(mean, min(capped, 0)), max(capped, 0)))
        is_alarm = plant.standing or designs[design].standing
        if unsure * (SETTLED_IN_ALARM if is_alarm else SETTLED) > noise:
            share = unsure / (unsure + noise)
            offsets[series] = offset + share * capped * spread, unsure * (1 - share)
        if unsure < noise:  # or else the result tells of its offset, and not of the scatter
            weight = min(weight + 1, MEMORY)
            variance *= 1 + ((capped - mean) ** 2 * (1 - SMOOTHING / 2) - 1) / weight
            mean += SMOOTHING * (capped - mean)
        charted.append((score, spread, math.sqrt(variance)))
    scores, spreads, inflation = np.array(charted).reshape(-1, 3).T
    return Chart(scores, spreads, inflation, plant, designs)
