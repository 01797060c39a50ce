"""LightGBM's boosted trees, which grow leaf by leaf."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.models.family import Family, Range, Settings, monotone_constraints
from pozzolan.models.library import INSTALL_BOOSTING, Library
from pozzolan.models.training import Training


class _LightGBM(Library):
    name = module = "lightgbm"
    packages = ("lightgbm",)
    advice = f"{INSTALL_BOOSTING}. It also needs OpenMP: brew install libomp, or apt install libgomp1"

    def fit(self, learner: Any, F: np.ndarray, z: np.ndarray) -> Any:
        from lightgbm.basic import LightGBMError

        try:
            return learner.fit(F, z)
        except LightGBMError as error:
            raise ValueError(str(error).strip()) from error

    def predict(self, learner: Any, F: np.ndarray, classifies: bool) -> np.ndarray:
        return _predict(learner, F, classifies)

    def importances(self, learner: Any, features: int) -> np.ndarray:
        return _booster(learner).feature_importance("gain")

    # Python reads and writes the file, since LightGBM cannot open every path on Windows.
    def save(self, learner: Any, folder: Path) -> None:
        (folder / "learner.txt").write_bytes(_booster(learner).model_to_string().encode())

    def load(self, folder: Path, classifies: bool) -> Any:
        from lightgbm import Booster

        return Booster(model_str=(folder / "learner.txt").read_text("utf-8"))


def _booster(learner: Any) -> Any:
    """A fitted learner holds a booster, and a loaded learner is one."""
    return getattr(learner, "booster_", learner)


def _predict(learner: Any, F: np.ndarray, classifies: bool, size: int | None = None) -> np.ndarray:
    answer = _booster(learner).predict(F, num_iteration=size, num_threads=1)
    # Of two classes, it gives only the second's probability.
    return np.column_stack([1 - answer, answer]) if classifies and answer.ndim == 1 else answer


def _build(training: Training, settings: Settings, seed: int) -> Any:
    from lightgbm import LGBMClassifier, LGBMRegressor

    kind = LGBMClassifier if training.classifies else LGBMRegressor
    learner = kind(
        subsample_freq=1,  # without it, `subsample` does nothing
        monotone_constraints=monotone_constraints(training),
        random_state=seed,
        deterministic=True,
        force_col_wise=True,  # or else it times two methods, and takes the faster
        n_jobs=1,
        verbosity=-1,
    )
    if unknown := settings.keys() - learner.get_params().keys():  # LightGBM would ignore them
        raise TypeError(f"it has no setting '{min(unknown)}'")
    return learner.set_params(**settings)


def _first_rounds(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    return [_predict(learner, F, classifies, size) for size in sizes]


LIGHTGBM = Family(
    "lightgbm",
    "LightGBM",
    _build,
    {
        "learning_rate": Range(0.02, 0.3, start=0.06, log=True),
        "num_leaves": Range(4, 64, start=12, log=True),
        # LightGBM's own 20 rows a leaf would leave a table of a few dozen mixes almost unsplit.
        "min_child_samples": Range(2, 40, start=3, log=True),
        "subsample": Range(0.4, 1, start=0.8),
        "colsample_bytree": Range(0.2, 1, start=0.6),
        "reg_lambda": Range(0.1, 30, start=3.0, log=True),
    },
    sizes=(10, 25, 50, 100, 200, 400),
    stages=_first_rounds,
    detrends=True,
    monotone_in_age=True,
    monotone_in_water=True,
    library=_LightGBM(),
)
