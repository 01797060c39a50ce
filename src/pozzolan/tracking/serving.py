"""What MLflow calls to load one of our models. Stored models name this module, so it cannot move."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from mlflow.exceptions import MlflowException

from pozzolan.errors import PozzolanError
from pozzolan.models.storage import load_model


class Served:
    def __init__(self, folder: Path) -> None:
        self._model = load_model(folder)

    def predict(self, mixes: Any, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """Where a mix is answered at several ages, `row` says which of the request's it is, from 1."""
        try:
            frame = _as_frame(mixes)
            answers = self._model.predict(frame.reset_index(drop=True))
        except PozzolanError as error:
            raise MlflowException.invalid_parameter_value(str(error)) from None
        if answers.columns[0] != "prediction" or len(answers) != len(frame):
            return answers.set_axis(answers.index + 1).rename_axis("row").reset_index()
        return answers.set_axis(frame.index)


def _as_frame(mixes: Any) -> pd.DataFrame:
    """MLflow passes `inputs` and `instances` on as they came: records, columns, or one mix."""
    if not isinstance(mixes, pd.DataFrame):
        try:
            if isinstance(mixes, dict):
                mixes = {header: np.atleast_1d(cells).tolist() for header, cells in mixes.items()}
            mixes = pd.DataFrame(list(mixes) if isinstance(mixes, np.ndarray) else mixes)
        except (TypeError, ValueError) as error:
            raise PozzolanError(f"The request is not a table: {error}.") from None
    if not len(mixes):
        raise PozzolanError("The request has no rows.")
    return mixes


def _load_pyfunc(path: str) -> Served:
    # MLflow put the model's copy of this package first on the path, where worker processes would find it.
    copy = Path(path).parents[1].resolve() / "code"
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != copy]
    return Served(Path(path))
