"""The plant's own scatter, as its training rows show it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.models.history import History
from pozzolan.monitoring.cusum import LARGEST

# Until a plant shows its own: a cautious coefficient of variation, which counts as so many results.
USUAL_SCATTER, USUAL_FREEDOM = 0.08, 5
AGE_FREEDOM = 30  # results' worth of belief that the scatter is the same at every age
POWERS = (0, 0.5, 1)  # from a constant share of the strength to a constant number of MPa
BLOCK = 12  # results, whose means show whether the level wanders
MOST_WANDER = 0.5  # of the scatter. A level that moved further had shifted, and that is not to be forgiven.


@dataclass(frozen=True)
class Scatter:
    """Standard deviations of the logarithm of a single result whose expected logarithm is `typical`.

    `of_specimens` is the share of its variance that more specimens of one batch would average away.
    """

    usual: float = USUAL_SCATTER
    by_age: tuple[tuple[float, float], ...] = ()
    typical: float = 0
    power: float = 0
    of_specimens: float = 0
    freedom: float = USUAL_FREEDOM
    wander: float = 0

    @classmethod
    def measure(cls, history: History) -> Self:
        tests, kept = history.tests, history.repeated
        if not kept.any():
            return cls()
        sizes, ages, counts = history.sizes[history.series][kept], tests.ages[kept], tests.counts[kept]
        logs = history.logs_at(None)
        if tests.dates is not None:
            logs = logs - history.level.drift(tests.dates, wander=False)
        expected = history.means(logs)[history.series][kept]
        errors = (logs[kept] - expected) * np.sqrt(sizes / (sizes - 1))
        largest = LARGEST * 1.48 * np.median(abs(errors)) or np.inf
        errors = errors.clip(-largest, largest) + 1e-9

        specimens = (np.log(history.y) - tests.logs[tests.of_row]).clip(-largest, largest)
        repeats = specimens @ specimens / max(len(specimens) - len(tests), 1)
        of_batches = max(np.mean(errors**2 - repeats / counts), np.mean(errors**2) / 10)
        share = repeats / (repeats + of_batches)
        singles = errors**2 / (1 - share + share / counts)
        typical = expected.mean()

        def misfit(power: float) -> float:
            """Of normal errors. A constant share stands unless another power is clearly likelier."""
            return len(errors) / 2 * np.log(
                np.mean(singles * np.exp(2 * power * (expected - typical)))
            ) + 2 * bool(power)

        power = min(POWERS, key=misfit)
        singles = singles * np.exp(2 * power * (expected - typical))
        freedom = np.sum((1 - 1 / sizes)[ages == history.age])
        usual = (singles.mean() * freedom + USUAL_SCATTER**2 * USUAL_FREEDOM) / (freedom + USUAL_FREEDOM)
        at_ages = pd.Series(singles).groupby(ages)
        by_age = np.sqrt((at_ages.sum() + AGE_FREEDOM * usual) / (at_ages.size() + AGE_FREEDOM))
        wander = _wander(errors[ages == history.age]) if tests.dates is not None else 0
        return cls(usual**0.5, tuple(by_age.items()), typical, power, share, freedom + USUAL_FREEDOM, wander)

    def of(self, expected: np.ndarray, ages: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """For tests with these expected logarithms, ages and numbers of specimens."""
        at_age = pd.Series(ages).map(dict(self.by_age)).astype(float).fillna(self.usual).to_numpy()
        averaged = np.sqrt(1 - self.of_specimens + self.of_specimens / counts)
        return at_age * averaged * np.exp(-self.power * (expected - self.typical))


def _wander(errors: np.ndarray) -> float:
    """How far the means of runs of results vary beyond what chance explains, over the scatter."""
    if (blocks := len(errors) // BLOCK) < 5:
        return 0
    means = errors[: blocks * BLOCK].reshape(blocks, BLOCK).mean(axis=1) / errors.std()
    by_chance = (1 + 1.5 * np.sqrt(2 / blocks)) / BLOCK
    return min(max(means.var(ddof=1) - by_chance, 0) ** 0.5, MOST_WANDER)
