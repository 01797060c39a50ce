"""Forecasting a batch's strength at the age that counts from its own early result."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from pozzolan.data.mixes import FOLDS
from pozzolan.data.mixes.batch_tests import at_age, kinds_of
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.models.features import Features
from pozzolan.models.history import History
from pozzolan.models.level import within

FEWEST_PAIRS = 10  # of an early and a later test of one batch, to set an interval by
# So many pairs' worth of belief that an early shortfall carries over in full, as plants assume.
PRIOR_PAIRS = 5
PENALTY = 10  # of the ridge that says how the gain in strength depends on the mix


class Forecasts(NamedTuple):
    """For the `rows` of batches that have an early result and are waiting for the later one."""

    rows: np.ndarray
    forecast: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


class Gain:
    """How the training batches went on from one kind of early test. `logs` has a value for every test."""

    def __init__(self, history: History, logs: np.ndarray, kind: np.ndarray) -> None:
        tests = history.tests
        is_alike = (tests.kinds[:, 1:] == kind[1:]).all(axis=1)
        early, later = (np.flatnonzero(is_alike & (tests.ages == age)) for age in (kind[0], history.age))
        _, first, second = np.intersect1d(tests.batches[early], tests.batches[later], return_indices=True)
        self._history, self._logs, self._early, self._later = history, logs, early[first], later[second]

    def __len__(self) -> int:
        return len(self._early)

    def of_known_designs(self) -> tuple[float, np.ndarray]:
        """How much of a batch's early lead over its design it keeps, and the errors of that rule."""
        series = self._history.series[self._early]
        sizes = np.bincount(series)[series]
        pairs = within(np.c_[self._logs[self._early], self._logs[self._later]], series)
        early, later = (pairs * np.sqrt(sizes / np.maximum(sizes - 1, 1))[:, None])[sizes > 1].T
        if len(early) < FEWEST_PAIRS:
            return 1.0, np.empty(0)
        prior = PRIOR_PAIRS * np.mean(early**2) + 1e-12
        carried = float(np.clip((early @ later + prior) / (early @ early + prior), 0, 1))
        # A new batch is not among those that gave its design's means, so it errs a little more.
        return carried, (later - carried * early) * np.sqrt(1 + 1 / sizes[sizes > 1])

    def of_new_mixes(self, X: np.ndarray, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The later logarithms of these early tests, and the errors of that rule on unseen mixes."""
        history, early = self._history, self._logs[self._early]
        designs, gains = history.designs[self._early], self._logs[self._later] - early
        if len(np.unique(designs)) < FOLDS:
            return logs, np.empty(0)
        known = history.tests.X[self._early]
        features = Features.fit(history.schema, known, engineered=True)

        def inputs(X: np.ndarray, logs: np.ndarray) -> np.ndarray:
            standard = (logs.clip(early.min(), early.max()) - early.mean()) / (early.std() or 1)
            return np.c_[features.transform(at_age(history.schema, X, history.age)), standard]

        # Batches of one design say little more about mixes than one of them does.
        ridge, F = Ridge(PENALTY * len(designs) / len(np.unique(designs))), inputs(known, early)
        errors = gains - cross_val_predict(ridge, F, gains, groups=designs, cv=GroupKFold(FOLDS))
        return logs + ridge.fit(F, gains).predict(inputs(X, logs)), errors


def forecast_from_early(
    history: History,
    logs: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    batches: np.ndarray,
    confidence_level: float,
    shift: np.ndarray | float = 0,
) -> Forecasts:
    """`y` is NaN in rows that have no result yet. `logs` are the history's tests at the model's level.

    `shift` is how far each row's level is known to be from that, as by the season.
    """
    kinds = kinds_of(history.schema, X)
    lots = number_rows(batches, *kinds.T[1:])
    is_early = (y > 0) & (kinds[:, 0] < history.age)
    is_early &= ~np.isin(lots, lots[(y > 0) & (kinds[:, 0] == history.age)])
    is_early &= kinds[:, 0] == pd.Series(kinds[:, 0] * is_early).groupby(lots).transform("max").to_numpy()
    found = np.full((2, lots.max() + 1), np.nan)
    shifts = np.broadcast_to(shift, len(X))
    for kind in np.unique(kinds[is_early], axis=0):
        if len(gain := Gain(history, logs, kind)) >= FEWEST_PAIRS:
            rows = np.flatnonzero(is_early & (kinds == kind).all(axis=1))
            early = pd.Series(np.log(y[rows]) - shifts[rows]).groupby(lots[rows]).transform("mean").to_numpy()
            found[:, lots[rows]] = _forecast(history, logs, gain, X[rows], early, confidence_level)
    rows = np.flatnonzero(np.isfinite(found[1, lots]))
    middle, half = found[0, lots[rows]] + shifts[rows], found[1, lots[rows]]
    return Forecasts(rows, *np.exp([middle, middle - half, middle + half]))


def _forecast(
    history: History, logs: np.ndarray, gain: Gain, X: np.ndarray, early: np.ndarray, confidence_level: float
) -> np.ndarray:
    def half_width(errors: np.ndarray) -> float:
        level = confidence_level * (1 + 1 / max(len(errors), 1))
        return np.quantile(abs(errors), min(level, 1)) if len(errors) else np.nan

    now, later = history.place(X), history.place(at_age(history.schema, X, history.age))
    (carried, errors), means = gain.of_known_designs(), history.means(logs)
    is_known = now.is_batch & (now.series >= 0) & (later.series >= 0) & bool(len(errors))
    forecast = means[later.series] + carried * (early - means[now.series])
    found = np.array([forecast, np.full(len(X), half_width(errors))])
    if not is_known.all():
        found[0, ~is_known], errors = gain.of_new_mixes(X[~is_known], early[~is_known])
        found[1, ~is_known] = half_width(errors)
    return found
