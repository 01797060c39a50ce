"""What is believed of one property of untested mixes: training's Gaussian process, with its doubt in full.

A few results cannot settle the hyperparameters, and a round is chosen for its best case, so the belief is a
mixture of processes that each start from another draw of the hyperparameters' prior.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg
from scipy.special import ndtri

from pozzolan.campaign.trends import TrendedSpace
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Schema
from pozzolan.models.features import Features
from pozzolan.models.gaussian_process.covariance import OWN, Rows
from pozzolan.models.gaussian_process.evidence import Evidence
from pozzolan.models.gaussian_process.posterior import Posterior, Predictive
from pozzolan.models.gaussian_process.space import Space
from pozzolan.models.knowledge import MIX_SCATTER, design_matrix
from pozzolan.models.knowledge.prior import Prior, shipped_priors
from pozzolan.models.knowledge.terms import DAYS, Ingredients
from pozzolan.models.training import Training

MOST_PAIRS = 8
PAIRS_TIMES_ROWS = 200  # many rows settle the hyperparameters, so fewer draws of them do
STEPS = 6  # as in training
FEW_MIXES = 20  # beyond this, the draws that processes start from close in on the prior's median
MOST_ROWS, TUNING_ROWS = 1500, 300
CHUNK_ROWS = 2048
# A few results understate the spread. By judgement it is this share of their mean, worth so many mixes.
USUAL_SPREAD, SPREAD_MIXES = 0.3, 4


@dataclass(frozen=True, eq=False)
class Belief:
    space: Space
    posteriors: list[Posterior]

    @classmethod
    def fit(cls, data: Dataset, others: np.ndarray, rng: np.random.Generator) -> Self:
        """`others` are rows to be forecast. They set the inputs' scales too, so that an input that no test
        has varied still leaves doubt."""
        data = data.take(np.arange(len(data))[-MOST_ROWS:])
        space = _space(data, np.vstack([data.X, others]))
        evidence = Evidence(
            space, data.X, space.scale.forward(data.y), data.mixes, space.number(data.sources)
        )
        posteriors = []
        for _ in range(np.clip(PAIRS_TIMES_ROWS // len(data), 1, MOST_PAIRS)):
            tuning = evidence.likelihood("none", np.sort(rng.permutation(len(data))[:TUNING_ROWS]))
            for start in tuning.draw_pair(min(1, np.sqrt(FEW_MIXES / data.mix_count)), rng):
                posteriors.append(Posterior(evidence, "none", tuning.optimise(STEPS, start)))
        return cls(space, posteriors)

    def each(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """`count` likely test results for each row, which say nothing of how rows go together.

        They are evenly spread quantiles, the same for every row, so that luck favours none.
        """
        scores = rng.permutation(ndtri((np.arange(count) + 0.5) / count))[:, None]
        turns, parts = np.arange(count) % len(self.posteriors), []
        for start in range(0, len(X), CHUNK_ROWS):
            forecasts = self._forecasts(X[start : start + CHUNK_ROWS])
            means = np.array([mean for mean, _ in forecasts])
            deviations = np.sqrt([forecast.variance() for _, forecast in forecasts])
            parts.append(self.space.scale.back(means[turns] + deviations[turns] * scores))
        return np.hstack(parts)

    def together(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """`count` joint draws of the rows' test results."""
        forecasts, draws = self._forecasts(X), []
        for (mean, forecast), turn in zip(
            forecasts, np.array_split(range(count), len(forecasts)), strict=True
        ):
            hyper = forecast.posterior.hyper
            scatter = np.sqrt(hyper.noise + hyper.variances[1, OWN]) * rng.standard_normal(
                (len(turn), len(X))
            )
            draws.append(mean + forecast.draw(len(turn), rng) + scatter)
        return self.space.scale.back(rng.permutation(np.vstack(draws)))

    def _forecasts(self, X: np.ndarray) -> list[tuple[np.ndarray, Predictive]]:
        rows = self.space.rows(X, np.zeros(len(X), dtype=int))
        return [(_mean(forecast := each.at(rows), rows), forecast) for each in self.posteriors]


@dataclass(frozen=True, eq=False)
class FirstGuess:
    """General knowledge alone, of a strength that has no result yet. `factor` turns MPa into its unit."""

    ingredients: Ingredients
    prior: Prior
    features: Features
    age: int | None
    factor: float

    @classmethod
    def of(cls, schema: Schema, X: np.ndarray) -> Self | None:
        target, features = schema.target, Features.fit(schema, X, engineered=True)
        is_compressive = target.is_strength and not read_header(target.name).has("other_strength")
        ingredients = Ingredients.find(schema, features.fill(X))
        if not (is_compressive and ingredients and convertible("MPa", target.unit)):
            return None
        prior = shipped_priors().unacquainted_with(ingredients, features.fill(X))
        return cls(ingredients, prior, features, schema.age, convert(1.0, "MPa", target.unit))

    def together(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        days = np.full(len(X), DAYS) if self.age is None else X[:, self.age]
        design = design_matrix(self.ingredients, self.prior.names, self.features.fill(X), days)
        logs = rng.multivariate_normal(self.prior.mean, self.prior.covariance, count) @ design.T
        return self.factor * np.exp(logs + MIX_SCATTER * rng.standard_normal((count, 1)))

    each = together


def _mean(forecast: Predictive, rows: Rows) -> np.ndarray:
    posterior = forecast.posterior
    whitened = linalg.solve_triangular(posterior.factor, posterior.evidence.residuals, lower=True)
    return rows.basis[:, 0] + whitened @ forecast.explained


def _space(data: Dataset, everywhere: np.ndarray) -> Space:
    training, features = Training.prepare(data), Features.fit(data.schema, everywhere, engineered=True)
    training = replace(training, features=features, F=features.transform(data.X))
    space = Space.fit(training, np.arange(len(data)))
    mixes = np.unique(space.ages.split(space.features.transform(everywhere))[0], axis=0)
    if (varies := np.ptp(mixes, axis=0) > 1e-9).any():
        mixes = mixes[:, varies]
        space = space.replace(
            columns=np.flatnonzero(varies), centre=mixes.mean(axis=0), spread=mixes.std(axis=0)
        )
    if space.knowledge:
        return space
    scale = space.scale
    usual = USUAL_SPREAD * abs(scale.mean) / (2 if scale.root else 1)
    own = scale.sd if np.ptp(data.y) else 0
    sd = np.sqrt(np.average([usual**2, own**2], weights=[SPREAD_MIXES, data.mix_count]))
    return TrendedSpace.of(space.replace(scale=scale.replace(sd=sd or 1)), data.schema, data.X, everywhere)
