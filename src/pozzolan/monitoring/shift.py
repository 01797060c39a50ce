"""Reading a chart: whether the level has shifted, since when, by how much and in which designs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import chi2

from pozzolan.monitoring.cusum import ALLOWANCE, LARGEST, Chart, Episode, Residuals

LATEST = 100  # results that stand for the present
STILL = 30  # results that must still show a small shift, or else it has passed
UNLIKE = 0.01  # the chance below which the designs are taken to have shifted unequally
SURE = 3.5  # standard errors, for a shift that the sums let pass
CURRENT = 15  # a design's alarm lapses once the plant has had so many results a design without one of it


class Estimate(NamedTuple):
    """A logarithm of measured over expected, with its standard error."""

    value: float
    error: float


@dataclass(frozen=True, eq=False)
class Shift:
    """`since` is the position of the first shifted result, or None if the level holds.

    `results` are those that `size` was measured on, and `designs` are theirs.
    """

    since: int | None
    size: Estimate
    results: np.ndarray
    designs: list[int]
    is_general: bool = True


def find_shift(chart: Chart, residuals: Residuals) -> Shift:
    designs, everything = residuals.designs, np.arange(len(chart.scores))
    if episode := chart.plant.standing:
        return _in_which_designs(
            chart, designs, _onset(chart, chart.plant.episodes, everything), episode.sign
        )
    is_current = np.isin(designs, designs[-CURRENT * len(chart.designs) :])
    alarms = {
        d: sums for d, sums in chart.designs.items() if sums.standing and is_current[designs == d].any()
    }
    if alarms:
        sign = min(sums.episodes[-1].sign for sums in alarms.values())  # a fall comes before a rise
        own = {
            d: np.flatnonzero(designs == d) for d, sums in alarms.items() if sums.episodes[-1].sign == sign
        }
        results = np.concatenate([own[d][own[d] >= _onset(chart, alarms[d].episodes, own[d])] for d in own])
        latest = np.sort(results)[-LATEST:]
        return Shift(int(results.min()), estimate(chart, latest), latest, list(own), len(chart.designs) == 1)
    latest = everything[-LATEST:]
    size = _against_training(residuals, latest)
    notable = chart.plant.allowance * np.median(residuals.scatter[latest])
    of_late = np.sign(size.value) * _against_training(residuals, latest[-STILL:]).value
    if abs(size.value) > max(SURE * size.error, notable) and of_late > notable / 2:
        scores = (residuals.values / np.hypot(residuals.scatter, residuals.doubt)).clip(-LARGEST, LARGEST)
        since = _likeliest_start(np.sign(size.value) * scores)
        latest = everything[since:][-LATEST:]
        return Shift(since, _against_training(residuals, latest), latest, np.unique(designs[latest]).tolist())
    return Shift(None, estimate(chart, latest), latest, [])


def estimate(chart: Chart, results: np.ndarray) -> Estimate:
    """The weighted mean of these results' deviations. A wild one counts as no more than large."""
    values, spreads = chart.deviations[results], chart.spreads[results]
    middle = np.median(values)
    values = values.clip(middle - LARGEST * spreads, middle + LARGEST * spreads)
    return Estimate(float(np.average(values, weights=spreads**-2)), float(np.sum(spreads**-2) ** -0.5))


def _against_training(residuals: Residuals, results: np.ndarray) -> Estimate:
    """With no offset learned from the log, which would hide a shift that came with the first results."""
    _, firsts, series = np.unique(residuals.series[results], return_index=True, return_inverse=True)
    counts, scatter, doubt = np.bincount(series), residuals.scatter[results], residuals.doubt[results]
    largest = LARGEST * np.hypot(scatter, doubt)
    means = np.bincount(series, residuals.values[results].clip(-largest, largest)) / counts
    weights = 1 / (scatter[firsts] ** 2 / counts + doubt[firsts] ** 2)
    return Estimate(float(np.average(means, weights=weights)), float(weights.sum() ** -0.5))


def _onset(chart: Chart, episodes: list[Episode], results: np.ndarray) -> int:
    """The likeliest first result of the standing shift. It may reach back over alarms that lapsed."""
    last, earliest = episodes[-1], 0
    raised = last.raised
    for before in episodes[-2::-1]:
        assert before.end is not None
        between = chart.scores[results[(results >= before.raised) & (results < last.start)]]
        since_lapse = chart.scores[results[(results > before.end) & (results <= last.raised)]]
        has_lasted = (
            len(between)
            and len(since_lapse)
            and min(last.sign * between.mean(), last.sign * since_lapse.mean()) > ALLOWANCE / 2
        )
        if before.sign != last.sign or not has_lasted:
            earliest = before.end if before.sign == last.sign else before.raised
            break
        last = before
    results = results[results >= earliest]
    scores = last.sign * chart.scores[results].clip(-LARGEST, LARGEST)
    return int(results[_likeliest_start(scores, int(np.searchsorted(results, raised)) + 1)])


def _likeliest_start(scores: np.ndarray, among: int | None = None) -> int:
    """Where a rise in the mean of these scores most likely began, `among` so many of the first.

    A rise that is large enough to matter comes first. Over many results, even a trifling one is very likely.
    """
    counts = np.arange(len(scores), 0, -1)[:among]
    means = np.cumsum(scores[::-1])[::-1][:among] / counts
    return int(np.lexsort((means * np.sqrt(counts), means >= ALLOWANCE))[-1])


def _in_which_designs(chart: Chart, designs: np.ndarray, since: int, sign: int) -> Shift:
    """All of them, unless they clearly differ. Then it is those that are nearer the worst than to zero."""
    results = np.arange(since, len(designs))[-max(LATEST, 5 * len(chart.designs)) :]
    tested = np.unique(designs[results])
    values, errors = np.array([estimate(chart, results[designs[results] == d]) for d in tested]).T
    overall = estimate(chart, results)
    unlikeness, is_clear = np.sum(((values - overall.value) / errors) ** 2), sign * values > 2 * errors
    if len(tested) == 1 or chi2.sf(unlikeness, len(tested) - 1) > UNLIKE or not is_clear.any():
        return Shift(since, overall, results, tested.tolist())
    half = np.average(sign * values[is_clear], weights=errors[is_clear] ** -2) / 2
    shifted = tested[sign * values > np.maximum(half, 1.65 * errors)]
    own = results[np.isin(designs[results], shifted)]
    return Shift(since, estimate(chart, own), own, shifted.tolist(), len(shifted) == len(tested))
