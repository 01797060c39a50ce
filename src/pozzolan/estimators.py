"""The default model and the mix-aware splitter for scikit-learn. Nothing here logs or stores anything."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from pozzolan.data.compiling import describe_inputs
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.reading import from_frame
from pozzolan.data.schema import BINDERS, Schema, Target
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.fitting import Fitter
from pozzolan.models.model import Model
from pozzolan.recipe.sections import Sampler, Search
from pozzolan.scoring.folds import BY_MIX, FINAL, Plan, deal, partition, splits
from pozzolan.scoring.splittings import choose_splitting
from pozzolan.search.few_mixes import skips_search
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.settings import checked
from pozzolan.workers.local import InlineWorker, LocalWorkers

MIN_MIXES = 3


class _Pozzolan(BaseEstimator):
    """Searches on all the rows that it is given, with mixes kept whole in its inner folds.

    With a DataFrame, the headers give the columns their roles. `budget`, in seconds, replaces `trials`,
    and then the result is not repeatable. `n_jobs` other than None fits in worker processes.
    A Portland concrete's strength can be learned from one mix up. Under 20, no search is made.
    Once fitted, `family_` names the winner, and `cv_scores_` has each family's scores on the inner folds.
    """

    def __init__(
        self,
        *,
        families: Sequence[str] = (),
        trials: int = 2,
        budget: float | None = None,
        sampler: Sampler = "fbio",
        confidence_level: float = 0.9,
        n_jobs: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.families = families
        self.trials = trials
        self.budget = budget
        self.sampler = sampler
        self.confidence_level = confidence_level
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.non_deterministic = self.budget is not None
        return tags

    def _check(self, X: Any, y: Any = "no_validation", reset: bool = False) -> pd.DataFrame:
        """Only a DataFrame may hold categories."""
        is_frame = isinstance(X, pd.DataFrame)
        checked = validate_data(
            self, X, y, reset=reset, dtype=None if is_frame else float, ensure_all_finite="allow-nan"
        )
        return X if is_frame else pd.DataFrame(checked[0] if reset else checked)

    def _matrix(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return conform(from_frame(self._check(X).set_axis(self._headers_, axis=1)), self.model_.schema)[0]

    def _fit(self, inputs: pd.DataFrame, y: np.ndarray, target: Target) -> Self:
        data = _dataset(inputs, y, target)
        splitting = choose_splitting(data, BY_MIX.name)
        groups = splitting.groups(data, self.random_state)
        limit = {"budget": self.budget} if self.budget else {"trials": self.trials}
        search = checked(Search, {"families": self.families, "sampler": self.sampler, **limit})
        if (count := len(np.unique(groups))) < MIN_MIXES and not skips_search(data, splitting, search):
            raise PozzolanError(
                f"Too few mixes: n_samples = {len(y)} holds {count}, not {MIN_MIXES}. Fewer will do only for "
                "a Portland concrete's strength, in a DataFrame whose headers name the cement and the water."
            )
        everything = partition(FINAL, data, np.zeros(len(data), dtype=bool), self.random_state, groups)
        problem = Problem(data, Plan((everything,), splitting), search.engineered, self.random_state)
        jobs = None if self.n_jobs == -1 else self.n_jobs
        with closing(InlineWorker() if self.n_jobs is None else LocalWorkers(jobs)) as workers:
            selection = tune(problem, search, create_studies(problem, search), workers).served
            fitter = Fitter(problem, workers, selection)
            members = fitter.members(selection.weights(), everything.train)
            residuals = fitter.calibration()() if selection.searched and not target.classes else None
            model = Model.around(data, members(), selection.weights())
        model = replace(model, domain=problem.domain(everything.train))
        level = self.confidence_level
        self.model_ = (
            model.calibrated(residuals, level) if selection.searched else model.with_own_intervals(level)
        )
        self.family_, self.cv_scores_, self._headers_ = selection.winner, selection.cv, inputs.columns
        return self


class PozzolanRegressor(RegressorMixin, _Pozzolan):
    __doc__ = _Pozzolan.__doc__

    def fit(self, X: Any, y: Any) -> Self:
        inputs = self._check(X, y, reset=True)
        return self._fit(inputs, column_or_1d(y, dtype=float), Target(name="_target"))

    def predict(self, X: Any) -> np.ndarray:
        matrix = self._matrix(X)
        return self.model_.estimate(matrix)

    def predict_interval(self, X: Any) -> np.ndarray:
        """A lower and an upper bound for each row."""
        matrix = self._matrix(X)
        return np.column_stack(self.model_.bounds(matrix))


class PozzolanClassifier(ClassifierMixin, _Pozzolan):
    __doc__ = _Pozzolan.__doc__

    def fit(self, X: Any, y: Any) -> Self:
        inputs = self._check(X, y, reset=True)
        check_classification_targets(y)
        self.classes_, positions = np.unique(column_or_1d(y), return_inverse=True)
        if len(self.classes_) < 2:
            raise PozzolanError("There is only one class, so there is nothing to learn.")
        return self._fit(inputs, positions, Target(name="_target", classes=tuple(map(str, self.classes_))))

    def predict_proba(self, X: Any) -> np.ndarray:
        matrix = self._matrix(X)
        return self.model_.estimate(matrix)

    def predict(self, X: Any) -> np.ndarray:
        chances = self.predict_proba(X)
        return self.classes_[chances.argmax(axis=1)]


class MixKFold(BaseCrossValidator):
    """K folds that keep each mix whole. Mixes are found from X, whose headers say which column is the age.

    Rows that share a label in `groups` are kept together too, as are near twins that give away each
    other's `y`.
    """

    def __init__(self, n_splits: int = 5, *, random_state: int = 0) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if groups is None and not (isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X)):
            raise PozzolanError(
                "Without headers, an age cannot be told from a mass. Pass a DataFrame, or groups."
            )
        results = np.zeros(len(X)) if y is None else np.asarray(y).reshape(len(X), -1)[:, 0]
        if not np.issubdtype(results.dtype, np.number):
            results = pd.factorize(results, sort=True)[0]
        data = _dataset(pd.DataFrame(X), results.astype(float), Target(name="_target"), groups)
        if not 2 <= self.n_splits <= data.mix_count:
            raise PozzolanError(f"n_splits must be from 2 to the number of mixes, {data.mix_count}.")
        return splits(deal(data, self.n_splits, self.random_state))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits


def _dataset(inputs: pd.DataFrame, y: np.ndarray, target: Target, groups: Any = None) -> Dataset:
    table = from_frame(inputs)
    schema = Schema(inputs=describe_inputs(table), target=target)
    # `y` has no header to go by. Beside binders, a quantity that is never negative is most likely a strength.
    if schema.positions(*BINDERS) and not target.classes and y.min() >= 0:
        schema = Schema(inputs=schema.inputs, target=Target(name=target.name, is_strength=True))
    X = conform(table, schema)[0]
    labels = None if groups is None else np.asarray(groups).astype(str).astype(object)
    blank = np.full(len(y), "", dtype=object)
    return Dataset(schema, X, y, find_mixes(schema, X, labels, y=y), blank, blank)
