"""What each new test should reach if nothing has changed, and how sure that is.

A model is off by a few percent for each design, always the same way. That offset is no news, so a batch of a
known design is held to what the design reached in training. The model speaks where the mix has changed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from pozzolan.data.mixes.batch_tests import BatchTests, amount_positions, kinds_of
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.designs import as_adjusted, find_clumps
from pozzolan.models.history import History
from pozzolan.models.model import Forecast, Model
from pozzolan.monitoring.scatter import Scatter

RETUNED = 0.2  # the largest change in an amount that leaves a design's offset worth keeping
# Doubts, as shares of strength. They are judgements: strength follows the cement about one for one.
DOUBT_OF_A_CHANGE = 0.7
LEAST_DOUBT_OF_A_NEW_MIX = 0.06
DOUBT_OF_A_NEW_AGE = 0.5


@dataclass(frozen=True, eq=False)
class Expectation:
    """`logs` of the expected strengths. The tests of one of the `series` share an error of about `doubt`."""

    logs: np.ndarray
    doubt: np.ndarray
    designs: np.ndarray
    series: np.ndarray


def expect(model: Model, history: History, scatter: Scatter, tests: BatchTests) -> Expectation:
    X, (designs, series, changes, is_batch) = tests.X, history.place(tests.X)
    usual = history.means(history.logs_at(model.level))[series]
    logs = usual + history.effect_of_inputs(X, series)
    doubt = scatter.of(usual, tests.ages, tests.counts) / np.sqrt(history.sizes[series])
    if (other := ~is_batch | (series < 0)).any():
        predicted, doubt_of_mix = _by_model(model, X[other])
        is_retuned = ((series >= 0) & (changes < RETUNED))[other]
        at_centres = _logs(model.estimate(history.centres[:, : len(model.schema.inputs)]))[series[other]]
        logs[other] = predicted + is_retuned * (usual[other] - at_centres)
        doubt_of_change = np.hypot(doubt[other], DOUBT_OF_A_CHANGE * changes[other])
        doubt[other] = np.where(is_retuned, doubt_of_change, doubt_of_mix)
        # The model knows nothing of an age that it was not trained at.
        is_new_age = ~is_trained_age(model, tests.ages)
        doubt[np.flatnonzero(other)[~is_retuned & is_new_age[other]]] = DOUBT_OF_A_NEW_AGE
    if not is_batch.all():
        designs[~is_batch] = history.designs.max() + 1 + _group(history, X[~is_batch])
    season = 0 if tests.dates is None else history.level.season(tests.dates)
    return Expectation(logs + season, doubt, designs, number_rows(designs, *kinds_of(history.schema, X).T))


def is_trained_age(model: Model, ages: np.ndarray) -> np.ndarray:
    trained = kinds_of(model.schema, model.data.X)[:, 0]
    return (trained.min() <= ages) & (ages <= trained.max())


def _by_model(model: Model, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The logarithm of each prediction, and its standard error. Each distinct row is predicted once."""
    _, firsts, of_row = np.unique(number_rows(*X.T), return_index=True, return_inverse=True)
    distinct = X[firsts, : len(model.schema.inputs)]
    forecast, doubt = Forecast(model, distinct), np.zeros(len(distinct))
    predicted = forecast.estimate
    if model.intervals:
        upper = forecast.bounds()[1]
        doubt = (_logs(upper) - _logs(predicted)) / norm.ppf(0.5 + model.intervals.confidence_level / 2)
    return _logs(predicted)[of_row], np.maximum(doubt, LEAST_DOUBT_OF_A_NEW_MIX)[of_row]


def _logs(strengths: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(strengths, 1e-6))


def _group(history: History, X: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the designs among batches of none that is known."""
    positions = amount_positions(history.schema)
    _, firsts, of_row = np.unique(number_rows(*X.T[positions]), return_index=True, return_inverse=True)
    return find_clumps(as_adjusted([history.schema.inputs[i] for i in positions], X[firsts][:, positions]))[
        of_row
    ]
