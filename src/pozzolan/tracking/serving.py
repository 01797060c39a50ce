"""What MLflow calls to load one of our models. Stored models name this module, so it cannot move."""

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
        try:
            return self._model.predict(mixes)
        except PozzolanError as error:
            raise MlflowException.invalid_parameter_value(str(error)) from None


def _load_pyfunc(path: str) -> Served:
    return Served(Path(path))
