"""How a plant's strength has moved with time: a yearly wave, sudden steps and slow wander.

All three are terms of one Bayesian linear model of the logarithm of strength. Its evidence is the product of
the chances that it gave each result from those before it, so a term is kept only if it forecasts better.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from pozzolan.record import Array, Record

YEAR = 365.25
SHORTEST_SEASON = 300  # days of results, below which a wave cannot be told from a drift
PERIODS = 120
# Prior standard deviations, as shares of strength. They are judgements, checked by benchmarks/monitoring.py.
SLOPE = 0.02  # for one standard deviation of an input within a design
SEASON = 0.04
STEP = 0.08
WANDERS = (0, 0.015, 0.03, 0.06, 0.12)  # in a year
# The logarithm of the odds that each term must reach. A step pays for the choice of its date as well.
TERM_ODDS = 2.0
STEP_ODDS = 6.0
MOST_STEPS = 12


class Level(Record):
    """Logarithms of strength. `steps` and `wander` hold from each of `days` on, and both end at zero."""

    days: Array
    steps: Array
    wander: Array
    wave: Array

    @property
    def moves(self) -> bool:
        return bool(self.steps.any() or self.wander.any() or self.wave.any())

    def drift(self, dates: np.ndarray, wander: bool = True) -> np.ndarray:
        """The level on each date, less the latest. That of an undated row is taken to be the latest."""
        periods = np.maximum(np.searchsorted(self.days, dates, side="right") - 1, 0)
        return (self.steps + wander * self.wander)[periods]

    def season(self, dates: np.ndarray) -> np.ndarray:
        return np.nan_to_num(_waves(dates) @ self.wave)

    def at(self, dates: np.ndarray) -> np.ndarray:
        return self.drift(dates) + self.season(dates)


STEADY = Level(days=np.zeros(1), steps=np.zeros(1), wander=np.zeros(1), wave=np.zeros(2))


class _Fit(NamedTuple):
    evidence: float
    variances: np.ndarray
    steps: tuple[int, ...]


def fit_level(
    logs: np.ndarray, F: np.ndarray, groups: np.ndarray, dates: np.ndarray | None, tests_a_batch: float
) -> tuple[Level, np.ndarray]:
    """The level, and the slope of `logs` on each column of `F`. Each of the `groups` has its own mean."""
    days = np.zeros(1) if dates is None else _periods(dates)
    times = np.empty((len(logs), 0)) if dates is None else np.c_[_waves(dates), dates[:, None] >= days[1:]]
    Z, z = within(np.c_[F, times], groups), within(logs[:, None], groups)[:, 0]
    gram, moments, inputs = Z.T @ Z, Z.T @ z, F.shape[1]
    freedom = len(z) - len(np.unique(groups))
    slopes_only = np.r_[np.full(inputs, SLOPE**2), np.zeros(times.shape[1])]
    noise = max(z @ z / max(freedom, 1), 1e-6)
    best = _Fit(0, slopes_only, ())
    for _ in range(2):  # the first round's noise includes the level
        # The tests of one batch err together, so they count as one.
        precision, pull = gram / (noise * tests_a_batch), moments / (noise * tests_a_batch)
        if dates is not None:
            best = _choose_terms(precision, pull, slopes_only, inputs, days)
        weights = _posterior(precision, pull, best.variances)[1] @ pull
        noise = max(np.sum((z - Z @ weights) ** 2) / max(freedom - inputs, 1), 1e-6)
    if dates is None:
        return STEADY, weights
    changes = weights[inputs + 2 :]
    is_step = np.isin(np.arange(len(weights)), best.steps)[inputs + 2 :]
    steps, wander = (np.r_[0, np.cumsum(changes * kept)] for kept in (is_step, ~is_step))
    level = Level(
        days=days, steps=steps - steps[-1], wander=wander - wander[-1], wave=weights[inputs : inputs + 2]
    )
    return level, weights[:inputs]


def within(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each column less its mean in each group."""
    sizes, centred = np.bincount(groups)[groups], np.array(values, dtype=float, order="F")
    for column in centred.T:
        column -= np.bincount(groups, column)[groups] / sizes
    return centred


def _choose_terms(
    precision: np.ndarray, pull: np.ndarray, slopes_only: np.ndarray, inputs: int, days: np.ndarray
) -> _Fit:
    seasons = (0, SEASON) if days[-1] - days[0] >= SHORTEST_SEASON else (0,)
    fits = []
    for season, wander in product(seasons, WANDERS):
        variances = slopes_only.copy()
        variances[inputs:] = np.r_[season**2, season**2, wander**2 * np.diff(days) / YEAR]
        fit = _add_steps(precision, pull, variances, inputs + 2)
        fits.append(fit._replace(evidence=fit.evidence - TERM_ODDS * (bool(season) + bool(wander))))
    return max(fits, key=lambda fit: fit.evidence)


def _add_steps(precision: np.ndarray, pull: np.ndarray, variances: np.ndarray, first: int) -> _Fit:
    """Adds the likeliest step for as long as one is likely enough. Steps are the columns from `first` on."""
    steps: tuple[int, ...] = ()
    while True:
        evidence, covariance = _posterior(precision, pull, variances)
        # What each column could still explain, as in Tipping and Faul's fast sparse Bayesian learning.
        spread = 1 + STEP**2 * (np.diag(precision) - np.sum(precision @ covariance * precision, axis=1))
        gains = (STEP**2 * (pull - precision @ covariance @ pull) ** 2 / spread - np.log(spread))[first:] / 2
        if len(steps) == MOST_STEPS or gains.max(initial=0) < STEP_ODDS:
            return _Fit(evidence - STEP_ODDS * len(steps), variances, steps)
        steps += (first + int(gains.argmax()),)
        variances[steps[-1]] += STEP**2


def _posterior(precision: np.ndarray, pull: np.ndarray, variances: np.ndarray) -> tuple[float, np.ndarray]:
    """The logarithm of the evidence, but for a constant, and the covariance of the weights."""
    scales = np.outer(np.sqrt(variances), np.sqrt(variances))
    scaled = np.eye(len(pull)) + scales * precision
    covariance = scales * np.linalg.inv(scaled)
    return (pull @ covariance @ pull - np.linalg.slogdet(scaled)[1]) / 2, covariance


def _periods(dates: np.ndarray) -> np.ndarray:
    """The first day of each period. The latest periods are the shortest, since they matter most."""
    days = np.unique(dates)
    ago = np.linspace(1, 0, PERIODS) ** 2
    return days[np.unique(np.round((1 - ago) * (len(days) - 1)).astype(int))]


def _waves(dates: np.ndarray) -> np.ndarray:
    return np.column_stack([np.sin(2 * np.pi * dates / YEAR), np.cos(2 * np.pi * dates / YEAR)])
