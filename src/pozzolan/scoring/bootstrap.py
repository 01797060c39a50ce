"""How sure a score is. Whole mixes are resampled, because the rows of one mix err together."""

import numpy as np
from scipy.special import chdtri

from pozzolan.record import Record
from pozzolan.scoring.metrics import loss, metrics_for, score
from pozzolan.wording import number

RESAMPLES = 1000
TAILS = (0.025, 0.975)
FEWEST_TO_RESAMPLE = 5
ENOUGH_TO_RESAMPLE = 30  # the usual rule of thumb. With fewer mixes, the bootstrap alone is too sure.


class Difference(Record):
    """One model's loss minus another's on the same rows, with a 95% interval. Below zero, it is better."""

    value: float
    low: float
    high: float

    @property
    def clearly_better(self) -> bool:
        return self.high < 0

    @property
    def clearly_worse(self) -> bool:
        return self.low > 0

    def __str__(self) -> str:
        return f"{number(self.value, '+')} (95% interval {number(self.low, '+')} to {number(self.high, '+')})"


def score_intervals(
    y: np.ndarray, predicted: np.ndarray, mixes: np.ndarray
) -> dict[str, tuple[float, float]]:
    """A 95% interval for every metric, or from a handful of mixes for the size of the errors alone."""
    weights = _resample(mixes)
    with np.errstate(all="ignore"):
        draws = {each.__name__: each(y, predicted, weights) for each in metrics_for(predicted)}
    finite = {name: values[np.isfinite(values)] for name, values in draws.items()}
    found = {name: tuple(np.quantile(values, TAILS)) for name, values in finite.items() if len(values)}
    if (count := len(np.unique(mixes))) >= ENOUGH_TO_RESAMPLE or predicted.ndim == 2:
        return found
    # Resampling cannot draw an error larger than the few that were seen. Normal errors give a wider interval.
    scores, (least, most) = score(y, predicted), np.sqrt(count / chdtri(count, TAILS))
    sizes = {
        name: (min(found[name][0], least * scores[name]), max(found[name][1], most * scores[name]))
        for name in ("rmse", "mae")
    }
    return sizes if count < FEWEST_TO_RESAMPLE else found | sizes


def compare(y: np.ndarray, predicted: np.ndarray, rival: np.ndarray, mixes: np.ndarray) -> Difference:
    weights, metric = _resample(mixes), metrics_for(predicted)[0]
    low, high = np.quantile(metric(y, predicted, weights) - metric(y, rival, weights), TAILS)
    return Difference(value=loss(y, predicted) - loss(y, rival), low=low, high=high)


def bias_interval(y: np.ndarray, predicted: np.ndarray, mixes: np.ndarray) -> tuple[float, float]:
    """A 95% interval for how far the results are above the predictions, as a share of those."""
    weights = _resample(mixes)
    low, high = np.quantile(weights @ y / (weights @ predicted) - 1, TAILS)
    return low, high


def _resample(mixes: np.ndarray) -> np.ndarray:
    """How often each row is drawn, in each resample."""
    distinct, mix_of_row = np.unique(mixes, return_inverse=True)
    count = len(distinct)
    resamples = RESAMPLES if len(mixes) < 5000 else RESAMPLES // 5
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), size=resamples)
    return draws[:, mix_of_row].astype(float)
