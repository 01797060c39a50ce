"""What MLflow calls to load one of our models. Stored models name this module, so it cannot move."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.exceptions import MlflowException

from pozzolan.errors import PozzolanError
from pozzolan.learn.storage import load_model


class Served:
    def __init__(self, folder: Path) -> None:
        self._model = load_model(folder)

    def predict(self, mixes: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        if not len(mixes):
            raise MlflowException.invalid_parameter_value("The request has no rows.")
        try:
            return self._model.predict(mixes)
        except PozzolanError as error:
            raise MlflowException.invalid_parameter_value(str(error)) from None


def _load_pyfunc(path: str) -> Served:
    # MLflow put the model's copy of this package first on the path, where worker processes would find it.
    copy = Path(path).parents[1].resolve() / "code"
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != copy]
    return Served(Path(path))
